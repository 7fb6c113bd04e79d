"""`dicecam dataset`: from logged rolls to a folder that `eval` and `calibrate --from` take."""

from contextlib import closing
from dataclasses import replace

from dicecam.capture.pictures import encode_jpeg
from dicecam.dice import Doubt
from dicecam.rules import declare
from dicecam.store.log import RollLog
from dicecam.table.corrections import correct_die
from dicecam.table.roll import PoolDie, Roll
from dicecam.vision import Reader
from dicecam.vision.labels import load_labels
from tests.filming import HEIGHT, WIDTH, go_first, picture

DICE = (go_first("black", 41, 0), go_first("white", 7, 2), go_first("red", 36, 4))


def logged(name, change=lambda roll: roll, counted=slice(None), mat=(0, 0, WIDTH, HEIGHT), **more):
    """A roll of those of the dice in the picture that are `counted`."""
    readings = Reader().read(picture(DICE))[counted]
    dice = tuple(PoolDie(number, reading, picture=0) for number, reading in enumerate(readings))
    roll = Roll(declare({"rules": "go-first"}), 1, dice, name, pictures=((WIDTH, HEIGHT),), mat=mat, **more)
    with closing(RollLog()) as log:
        log.save(change(roll).to_json(), pictures={(name, 0): encode_jpeg(picture(DICE))})


def confirmed(roll):
    return correct_die(roll, 0, roll.die(0).reading.value)


def test_checked_rolls_are_exported_measured_and_taught(cli, tmp_path):
    logged("nobody looked")
    assert "confirmed or corrected" in cli("dataset", tmp_path / "mine").error
    logged("confirmed", confirmed)
    logged("corrected", lambda roll: correct_die(roll, 2, 37))
    logged("undone", confirmed, undone=True)
    logged("secret", confirmed, held=True)

    assert cli("dataset", tmp_path / "mine", "--json").record["rolls"] == 2

    figures = cli("eval", tmp_path / "mine", "--set", "go-first", "--json").record
    assert (figures["dice"], figures["right"], figures["confident_error_count"]) == (6, 0.8333, 1)
    taught = cli("calibrate", "ours", "--from", tmp_path / "mine", "--json").record
    assert taught["numberings"] == {"black": "A", "white": "B", "red": "C"}
    assert "in use" in cli("dataset", tmp_path / "mine").error
    assert cli("dataset", tmp_path / "all", "--all", "--json").record["rolls"] == 3


def test_only_the_watched_area_is_kept_and_dice_that_nobody_vouched_for_have_no_face(cli, tmp_path):
    def doubted(roll):
        return replace(roll, corrected=True).updated(
            replace(roll.die(0), reading=replace(roll.die(0).reading, doubt=Doubt.VALUE))
        )

    logged("beside another", confirmed, counted=slice(2, 3), mat=(240, 0, WIDTH, HEIGHT))
    logged("unsure", doubted)

    cli("dataset", tmp_path / "mine")

    assert [[die.value for die in it.dice] for it in load_labels(tmp_path / "mine")] == [
        [36, None],
        [None, 7, 36],
    ]
    figures = cli("eval", tmp_path / "mine", "--json").record
    assert (figures["right"], figures["found"], figures["confident_error_count"]) == (1, 1, 0)
