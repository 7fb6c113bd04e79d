"""`dicecam calibrate --from`, on rendered photos, with the shipped networks."""

import numpy as np
import pytest

from dicecam.sets import load_set
from dicecam.sets.photo_folders import photos_in
from models.render import staging
from models.render.materials import linear
from tests.filming import go_first, picture, plain
from tests.sets.teaching_photos import (
    all_faces,
    folder_for_each_face,
    label,
    labelled_folder,
    read,
    save,
)


def examples_of(die):
    return {face["value"]: face["examples"] for face in die["grid"]}


def test_a_folder_for_each_face_teaches_what_the_faces_stand_for(cli, tmp_path):
    folder = folder_for_each_face(
        tmp_path / "photos", lambda value: {1: "skull=0"}.get(value, str(value)), "logo"
    )

    summary = cli("calibrate", "Würfel", "--from", folder, "--json").record

    (die,) = summary["dice"]
    assert (die["shape"], die["faces"]) == ("d6", "skull=0, 2, 3, 4, 5, 6")
    assert set(examples_of(die).values()) == {3}
    assert summary["tested"] == 18 and summary["right"] >= 15
    unseen = all_faces("purple", turn=130, shift=3, kind="logo")
    assert [it["value"] for it in read(cli, tmp_path, unseen, "--set", "WÜRFEL")] == [0, 2, 3, 4, 5, 6]


def test_only_labelled_dice_are_taught_and_the_others_read_as_before(cli, tmp_path):
    others = (plain("d20", 17, "red", 6), plain("d8", 3, "white", 7))
    scenes = [all_faces("purple", turn, shift) for shift, turn in enumerate((0, 25))]
    labelled = [(dice + others, [label(die, colour="Plum") for die in dice]) for dice in scenes]

    summary = cli("calibrate", "plum", "--from", labelled_folder(tmp_path, labelled), "--json").record

    assert [(die["name"], sum(examples_of(die).values())) for die in summary["dice"]] == [("Plum d6", 12)]
    unseen = (plain("d6", 4, "purple", 2, turn=10), plain("d20", 12, "red", 0), plain("d6", 2, "yellow", 4))
    taught, *rest = read(cli, tmp_path, unseen, "--set", "plum")
    assert (taught["colour"], taught["value"]) == ("Plum", 4)
    assert rest == read(cli, tmp_path, unseen)[1:]


def test_the_estimate_is_from_held_out_examples_and_names_confused_faces(cli, tmp_path):
    """A fit would reproduce these contradictory labels perfectly, and only a fair test shows them up."""
    scenes = [all_faces("purple", turn, shift) for shift, turn in enumerate((0, 25, 70))]
    labels = [[label(die) for die in dice] for dice in scenes]
    labels[0][0]["value"] = 5
    folder = labelled_folder(tmp_path, zip(scenes, labels, strict=True))

    summary = cli("calibrate", "muddled", "--from", folder, "--json").record

    assert summary["right"] < summary["tested"] == 18
    assert {"die": "d6", "value": 5, "face": "5", "read_as": 1, "count": 1} in summary["confused"]
    assert any("d6 showing 5 taken for 1" in sentence for sentence in summary["summary"])


def test_calibrating_again_adds_new_photos_only_and_afresh_starts_over(cli, tmp_path):
    def examples(turns, *options):
        folder = folder_for_each_face(tmp_path / str(turns), turns=turns)
        return cli("calibrate", "mine", "--from", folder, "--json", *options).record["examples"]

    assert examples((0,)) == 6
    assert examples((0, 25)) == 12
    assert examples((0,), "--afresh") == 6


def test_labelled_go_first_dice_make_a_go_first_set(cli, tmp_path):
    dice = (go_first("black", 44, 0), go_first("red", 41, 3))
    folder = labelled_folder(tmp_path, [(dice, [label(it, shape="d12", colour=it.colour) for it in dice])])

    summary = cli("calibrate", "ours", "--from", folder, "--json").record

    assert summary["go_first"] and summary["numberings"] == {"black": "D", "red": "A"}


def test_bad_photos_are_named_and_do_not_lose_the_rest(cli, tmp_path):
    folder = folder_for_each_face(tmp_path / "photos", turns=(0,))
    (folder / "3" / "torn.jpg").write_bytes(b"not a picture")
    save(folder / "4" / "bare mat.jpg", picture())

    run = cli("calibrate", "mine", "--from", folder, "--json")

    assert run.record["examples"] == 6
    assert "torn.jpg is not a picture" in run.err and "bare mat.jpg: the die showing 4 was not" in run.err


def test_an_interruption_leaves_the_old_set_intact(cli, tmp_path, dicecam_home, monkeypatch):
    folder = folder_for_each_face(tmp_path / "photos", turns=(0,))
    assert cli("calibrate", "mine", "--from", folder).status == 0
    before = load_set("mine")
    folder_for_each_face(folder, turns=(0, 25))

    def press_control_c(_):
        raise KeyboardInterrupt

    # At the last moment, with the new file written but not yet in place.
    monkeypatch.setattr("os.fsync", press_control_c)
    monkeypatch.setattr("dicecam.sets.fitting._keep", lambda *_: None)
    assert "interrupted" in cli("calibrate", "mine", "--from", folder).error

    assert load_set("mine") == before
    assert [path.name for path in (dicecam_home / "sets").iterdir()] == ["mine.dicecam"]


@pytest.mark.parametrize(
    ("folders", "name", "shape", "face"),
    [
        ("6", None, None, "6"),
        ("Face 06", None, None, "6"),
        ("face_3", None, None, "3"),
        ("-1", None, None, "-1"),
        ("d8-3", "d8", "d8", "3"),
        ("D20_17", "d20", "d20", "17"),
        ("d6_-1", "d6", "d6", "-1"),
        ("d100/00", "d100", "d100", "0"),
        ("Gold d6/crossed swords = 6", "Gold d6", "d6", "crossed swords=6"),
        ("d6 skull=1", "d6", "d6", "skull=1"),
        ("dragon/4", "dragon", None, "4"),
    ],
)
def test_folder_names_as_people_write_them(tmp_path, folders, name, shape, face):
    save(tmp_path / folders / "photo.JPG", picture())
    ((die,),) = [photo.dice for photo in photos_in(tmp_path)]
    assert (die.name, die.label.shape, str(die.marking)) == (name, shape, face)


@pytest.mark.parametrize(
    ("photo", "cause"),
    [
        (None, "there is no folder"),
        ("loose.jpg", "put each photo in a sub-folder"),
        ("skull/a.jpg", "skull=6"),
        ("d20/a.jpg", "does not end in a face"),
    ],
)
def test_a_folder_that_names_no_faces_is_refused(cli, tmp_path, photo, cause):
    if photo:
        save(tmp_path / "photos" / photo, picture())
    assert cause in cli("calibrate", "mine", "--from", tmp_path / "photos").error
    assert [each["name"] for each in cli("sets", "--json").records] == ["go-first", "fate"]


def test_two_similar_colours_are_told_apart(cli, tmp_path, monkeypatch):
    paints = {"navy": linear(225, 0.8, 0.42), "cobalt": linear(215, 0.8, 0.68)}
    monkeypatch.setattr(staging, "typical_colour", lambda name: paints.get(name, np.ones(3)))
    scenes = [all_faces(colour, turn=0) for colour in paints]
    labelled = [(dice, [label(die, colour=die.colour) for die in dice]) for dice in scenes]
    assert cli("calibrate", "blues", "--from", labelled_folder(tmp_path, labelled)).status == 0
    unseen = tuple(plain("d6", n + 1, colour, n, turn=77) for n, colour in enumerate([*paints] * 2))

    assert [die["colour"] for die in read(cli, tmp_path, unseen)] == ["blue"] * 4
    assert [die["colour"] for die in read(cli, tmp_path, unseen, "--set", "blues")] == [*paints] * 2
