"""What a reader learns from play, on renders whose truth is known."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from dicecam import load_set
from dicecam.vision import Reader
from dicecam.vision.memory import Gallery, Settled, TableMemory
from dicecam.vision.studying import study
from dicecam.vision.weighing import weigh
from models.render.staging import Stage, StagedDie

VALUES = (5, 12, 20, 3, 14, 8, 19, 2, 16, 4)


def furnished(picture, shift=0):
    """Something that stays where it is, along the top of the picture."""
    shelf = cv2.resize(np.random.default_rng(0).integers(40, 215, (6, 50, 1), np.uint8), (640, 75))
    picture[:75] = np.roll(shelf, shift, axis=1)[..., None]
    return picture


@cache
def lone_d20(index, tilt=42):
    die = StagedDie("d20", VALUES[index], "blue", 170 + 33 * index, 190 + 45 * (index % 3), turn=53 * index)
    return furnished(Stage(tilt=tilt, die_pixels=84).picture([die]))


def answer(reader, picture, seen, go_first=False, **truth):
    settled = Settled(replace(seen, doubt=None, **truth), seen)
    reader.memory.keep(list(study(reader, picture, [settled], go_first).values()))


def after_throws(count):
    reader = Reader()
    for index in range(count):
        reader.read_resting([lone_d20(index)])
    return reader


def test_throws_of_one_die_teach_the_tilt_and_make_it_sure():
    reader = after_throws(4)
    learned = [reader.read_resting([lone_d20(index)])[0] for index in range(4, 10)]
    alone = [Reader().read(lone_d20(index))[0] for index in range(4, 10)]
    assert tuple(die.value for die in learned) == VALUES[4:]
    assert all(die.sure for die in learned)
    assert sum(die.confidence for die in learned) > sum(die.confidence for die in alone)
    assert all(die.value == value for die, value in zip(alone, VALUES[4:], strict=True) if die.sure)
    report = reader.memory.report()
    assert (report["known"], report["throws"]) == (True, 10)
    assert report["tilt_degrees"] == pytest.approx(42, abs=6)
    assert report["direction_degrees"] == pytest.approx(0, abs=12)


def test_a_die_that_is_left_lying_counts_once():
    reader = Reader()
    for _ in range(4):
        reader.read_resting([lone_d20(0)])
    assert reader.memory.throws == 1


def test_an_answer_says_which_face_was_up_until_it_is_taken_back():
    reader = Reader()
    (seen,) = reader.read_resting([lone_d20(0)])
    unanswered = reader.memory.tilt.degrees

    def tilt_after(value):
        reader.memory.dice.use(Gallery())
        assert reader.memory.about(lone_d20(1))[0].degrees == unanswered
        answer(reader, lone_d20(0), seen, value=value)
        return reader.memory.about(lone_d20(1))[0].degrees

    (die,) = Reader().see([lone_d20(0)])
    squarest = max(
        (face for face in die.detection.faces if face.marks is not None), key=lambda face: face.facing
    )
    assert tilt_after(VALUES[0]) == pytest.approx(42, abs=8)
    assert tilt_after(int(squarest.marks.argmax())) < 30


def test_the_pose_is_dropped_when_the_background_moves_and_not_when_the_light_changes():
    reader = after_throws(4)
    assert reader.memory.holds_for(cv2.convertScaleAbs(lone_d20(4), alpha=0.6))
    assert reader.memory.holds_for(furnished(lone_d20(4).copy(), shift=6))
    moved = furnished(lone_d20(4, tilt=0).copy(), shift=90)
    tilt, dice = reader.memory.about(moved)
    assert (tilt.is_settled, dice.size_range) == (False, None)
    reader.read_resting([moved])
    assert reader.memory.throws == 1
    assert reader.memory.dice.paints[0].throws == 5


def test_hands_over_a_plain_mat_are_not_taken_for_a_moved_camera():
    reader, stage = Reader(), Stage()
    for index, hand in enumerate([(90, 60), (60, 300), None, (90, 60)]):
        reader.read_resting([stage.picture([StagedDie("d12", 2 + index, "red", 560, 60 + 80 * index)], hand)])
    assert reader.memory.throws == 4


def test_the_memory_reads_the_same_once_it_has_been_stored():
    before, after = after_throws(4), Reader()
    after.memory = TableMemory.from_bytes(before.remembered())
    after.memory.keep(before.memory.dice.gallery.exemplars)
    assert after.memory.report() == before.memory.report()
    (first,), (second,) = before.look(lone_d20(5)), after.look(lone_d20(5))
    assert second.reading.confidence == pytest.approx(first.reading.confidence, abs=1e-4)
    assert not after.memory.holds_for(furnished(lone_d20(5).copy(), shift=90))


@pytest.mark.parametrize(
    ("good", "bad"), [(b'"version":1', b'"version":2'), (b'"belief":"', b'"belief":"AAAA')]
)
def test_a_damaged_memory_is_refused(good, bad):
    with pytest.raises(ValueError, match=r"."):
        TableMemory.from_bytes(after_throws(1).remembered().replace(good, bad))


def test_a_look_at_a_region_reads_only_the_dice_in_it():
    picture = Stage().picture([StagedDie("d8", 5, "red", 280, 180), StagedDie("d12", 4, "blue", 360, 180)])
    (die,) = Reader().look(picture, (330, 150, 400, 210))
    assert (die.reading.value, die.reading.sure) == (4, True)
    assert die.reading.box == pytest.approx(Reader().read(picture)[1].box, abs=4)


def test_a_sharp_look_outweighs_blurred_ones_and_two_clear_looks_that_differ_raise_a_question():
    reader = Reader()
    sharp, other = (Stage().picture([StagedDie("d12", value, "blue", 300, 180)]) for value in (12, 4))
    clear, blurred, changed = (
        reader.look(each)[0] for each in (sharp, cv2.GaussianBlur(sharp, (0, 0), 5), other)
    )
    assert not blurred.reading.sure
    assert not reader.pool([blurred] * 3).reading.sure
    assert reader.pool([blurred, clear, blurred]).reading.sure
    assert not reader.pool([clear, changed]).reading.sure


def test_a_numbering_on_a_new_colour_never_loses_its_colour_and_supports_a_faint_one():
    reader = load_set("go-first").reader()
    for index, value in enumerate((2, 10, 23, 34, 42, 26)):
        reader.read_resting([Stage().picture([StagedDie("B", value, "white", 100 + 80 * index, 180)])])
    assert reader.look(Stage().picture([StagedDie("B", 34, "red", 300, 180)]))[0].reading.colour == "red"
    faint = Stage().picture([StagedDie("B", 34, "grey", 300, 180)])
    (learned,), (alone,) = reader.look(faint), load_set("go-first").reader().look(faint)
    assert learned.reading.colour == "white"
    assert learned.belief.colours[1] > alone.belief.colours[1]


def test_a_blue_die_that_a_yellow_lamp_turns_black_is_asked_about_for_its_numbering():
    reader = load_set("go-first").reader()
    for index, (blue, black) in enumerate(zip((2, 10, 23, 34), (41, 14, 22, 35), strict=True)):
        dice = [StagedDie("B", blue, "blue", 100 + 80 * index, 100), StagedDie("A", black, "black", 300, 250)]
        reader.read_resting([Stage().picture(dice)])
    dark = Stage().picture([StagedDie("B", 34, "black", 200, 180), StagedDie("A", 27, "black", 400, 180)])
    assert [(die.reading.colour, die.reading.doubt) for die in reader.look(dark)] == [
        ("black", "colour"),
        ("black", None),
    ]


def test_a_duller_white_with_another_numbering_is_asked_about_until_a_player_says_what_it_is():
    def thrown(numbering, value, x, dullness=1.0):
        picture = Stage().picture([StagedDie(numbering, value, "white", x, 180)])
        is_die = picture.min(axis=2, keepdims=True) > 135
        pictures.append(np.where(is_die, picture * dullness, picture).astype(np.uint8))
        (die,) = reader.read_resting(pictures[-1:])
        return die

    reader, pictures = load_set("go-first").reader(), []
    assert thrown("B", 34, 100).sure
    dull = [thrown("C", value, 200 + 80 * index, 0.52) for index, value in enumerate((46, 36, 17))]
    assert [die.doubt for die in dull] == ["colour"] * 3
    answer(reader, pictures[-1], dull[-1], go_first=True, colour="blue")
    blue, white = thrown("C", 25, 500, 0.52), thrown("B", 23, 150)
    assert [(die.colour, die.sure) for die in (blue, white)] == [("blue", True), ("white", True)]


def test_the_faces_beside_the_top_settle_it_once_they_are_known():
    reader = Reader()
    for turn in (0, 40):
        dice = [StagedDie("d20", 14, "blue", 150 + 150 * at, 180 + turn, turn + 100 * at) for at in range(3)]
        reader.read_resting([Stage(die_pixels=110).picture(dice)])
    picture = Stage(die_pixels=110).picture([StagedDie("d20", 14, "blue", 320, 180)])
    cv2.circle(picture, (320, 177), 13, (235, 235, 235), -1)
    (die,) = reader.look(picture)
    unaided = weigh(die.detection, die.stance).answers()
    assert die.reading.value == 14
    assert 1 - die.answers.max() < 0.2 * (1 - unaided[die.answers.argmax()])


def test_a_bar_is_likelier_a_one_on_a_cube_that_has_shown_numerals_unless_its_like_has_shown_a_plus():
    def chance_of_one(*throws):
        reader = Reader()
        for kind, value, colour in [*throws, ("fate", -1, "red")]:
            picture = furnished(Stage(tilt=15).picture([StagedDie(kind, value, colour, 260, 180)]))
            (die,) = reader.look(picture, (0, 100, 640, 360))
            reader.learn(picture, [die])
        assert not die.reading.sure
        return die.answers.sum()

    alone = chance_of_one()
    assert chance_of_one(("d6", 4, "red")) > 5 * alone
    assert chance_of_one(("d6", 4, "blue")) < 2 * alone
    assert chance_of_one(("fate", 1, "red"), ("d6", 4, "red")) < 2 * alone


def test_same_camera_reads_each_picture_with_what_the_earlier_ones_taught(cli, tmp_path):
    with (tmp_path / "labels.jsonl").open("w") as labels:
        for place, index in enumerate([*range(1, 8), 0]):
            cv2.imwrite(str(tmp_path / f"{place}.png"), lone_d20(index))
            print(json.dumps({"image": f"{place}.png", "dice": [{"value": VALUES[index]}]}), file=labels)
    flags = ([], ["--same-camera"])
    (alone,), (learned,) = (cli("read", tmp_path, *flag, "--json").records[-1]["dice"] for flag in flags)
    assert (alone["sure"], learned["sure"], learned["value"]) == (False, True, VALUES[0])
    alone, learning = (cli("eval", tmp_path, *flag, "--json").record for flag in flags)
    assert learning["sure"] > alone["sure"]
    assert learning["confident_error_count"] == alone["confident_error_count"] == 0
