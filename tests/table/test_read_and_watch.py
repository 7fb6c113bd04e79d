import csv
import io
import json
import math
from contextlib import closing

import cv2
import pytest

from benchmarks.degraded_clips import marks_of, unencoded
from dicecam.capture.pictures import encode_jpeg, load_picture
from dicecam.cli import serve
from dicecam.paths import bundled
from dicecam.rules import declare, parse_dice
from dicecam.session import Session
from dicecam.store.settings import Settings
from tests.filming import Film, go_first, picture

DICE = (go_first("black", 41, 0), go_first("red", 36, 3))


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "photos" / "roll 1.jpg"
    path.parent.mkdir()
    path.write_bytes(encode_jpeg(picture(DICE)))
    return path


@pytest.fixture
def film(tmp_path):
    return Film().throw(*DICE).save(tmp_path / "film.avi")


def test_one_bad_picture_in_a_folder_does_not_lose_the_others(cli, photo):
    (photo.parent / "roll 0.jpg").write_bytes(b"not a picture")
    run = cli("read", photo.parent, photo, "--set", "go-first", "--json")
    assert "roll 0.jpg is not a picture" in run.error
    assert [json.loads(line)["outcome"] for line in run.out.splitlines()] == [None, "success", "success"]


def test_wildcards_that_the_shell_left_alone_are_expanded(cli, photo):
    assert cli("read", photo.parent / "*.jpg", "--json").record["image"] == str(photo)
    assert "*.png" in cli("read", photo.parent / "*.png").error


def test_one_set_implies_the_go_first_rules(cli, photo):
    assert cli("read", photo, "--one-set").out.startswith("waiting for a pool size")


def test_serve_with_go_first_dice_sets_aside_the_game_that_the_console_saved(
    cli, film, dicecam_home, monkeypatch
):
    dicecam_home.mkdir()
    (dicecam_home / "game.toml").write_bytes(bundled("samples", "games", "double-die.toml").read_bytes())
    played = []
    monkeypatch.setattr(
        serve, "_run", lambda session, *_, **__: played.append(session.table.state.standing.rules)
    )
    cli("serve", film, "--port", 0)
    cli("serve", film, "--port", 0, "--set", "go-first")
    assert played == ["double-die", "go-first"]


def test_a_greyscale_picture_says_that_colours_are_unknown(cli, photo):
    photo.write_bytes(encode_jpeg(cv2.cvtColor(picture(DICE), cv2.COLOR_BGR2GRAY)))
    record = cli("read", photo, "--set", "go-first", "--json").record
    assert [die["colour"] for die in record["dice"]] == [None, None]
    assert record["outcome"] is None
    assert "greyscale" in record["warnings"][0]


def test_annotate_saves_a_marked_copy_and_never_the_original(cli, photo, tmp_path):
    run = cli("read", photo, "--set", "go-first", "--annotate", tmp_path / "marked")
    assert run.out == "Player wins: black 41 beats red 36   (black 41, red 36)\n"
    assert cv2.absdiff(load_picture(tmp_path / "marked" / "roll 1-annotated.jpg"), picture(DICE)).max() > 100
    assert "would overwrite" in cli("read", photo, "--annotate", photo).error


def test_watch_prints_logs_and_writes_the_text_file(cli, film, tmp_path):
    text_file = tmp_path / "obs.txt"
    record = cli(
        "watch", film, "--set", "go-first", "--who", "=Zoë", "--text-file", text_file, "--json"
    ).record
    assert (record["roll"], record["outcome"]) == (1, "success")
    assert text_file.read_text(encoding="utf-8") == record["headline"]
    assert cli("log", "--json").record == record
    (row,) = csv.DictReader(io.StringIO(cli("log", "--csv").out.removeprefix("\ufeff")))
    assert (row["who"], row["summary"]) == ("'=Zoë", "black 41, red 36")


def test_watch_counts_from_1_and_leaves_the_consoles_table_alone(cli, film, dicecam_home):
    with closing(Session(dicecam_home, Settings())) as session:
        own = session.table.enter(parse_dice("d20=17"))
        session.table.hold()
        session.table.declare(declare({"notation": "2d6"}))
        record = cli("watch", film, "--set", "go-first", "--json").record
        assert (record["roll"], record["outcome"], record["held"]) == (1, "success", False)
        assert session.table.undo()["id"] == own["id"]
    with closing(Session(dicecam_home, Settings())) as session:
        assert session.table.state.holding
        assert session.table.state.declared


def test_an_unwritable_home_is_reported_and_play_goes_on(cli, film, dicecam_home):
    dicecam_home.write_text("a file where the folder should be")
    run = cli("watch", film, "--set", "go-first", "--json")
    assert run.record["outcome"] == "success"
    assert "not being saved" in run.err


def test_the_demo_video_gives_its_four_rolls(cli):
    records = cli("watch", bundled("samples", "demo.mp4"), "--set", "go-first", "--json").records
    outcomes = ["success", "failure", "critical-success", "critical-failure"]
    assert [(record["roll"], record["outcome"]) for record in records] == list(enumerate(outcomes, 1))
    rests = [1.93, 6.27, 10.47, 14.53]
    # The last creep of a die is too slight to see, so a verdict may come two frames before its true rest.
    assert all(-0.15 <= record["time_s"] - rest <= 0.4 for record, rest in zip(records, rests, strict=True))


@pytest.mark.parametrize("condition", ["fps-5", "mirrored"])
def test_a_hand_that_sweeps_a_tray_takes_no_die_out_of_the_roll(shared, condition):
    clip = shared / "photos" / "check" / "throws" / "five-d6-b.mp4"
    (mark,) = marks_of(unencoded(clip, condition), clip, math.inf)
    assert mark.result == "right without asking"


@pytest.mark.parametrize(
    ("name", "rolls"), [("dim-light", [1, 1, 2]), ("five-d6-a", [1]), ("five-d6-b", [1])]
)
def test_real_throws_are_announced_once_promptly_and_rightly(cli, shared, name, rolls):
    video = shared / "photos" / "check" / "throws" / f"{name}.mp4"
    records = cli("watch", video, "--json").records
    assert [record["roll"] for record in records] == rolls
    for record, rest in zip(records, json.loads(video.with_suffix(".json").read_text()), strict=True):
        # A fast die that stops dead may be a frozen picture, and is believed after half a second.
        assert -0.1 <= record["time_s"] - rest["rest_s"] <= 0.5
        assert sorted(die["value"] for die in record["dice"]) == sorted(die["value"] for die in rest["dice"])
