"""Saving a roll's video with the button's route and with the command, and replaying it."""

import io
import json
import os
import time
import zipfile
from dataclasses import replace

import pytest

from dicecam.capture.frames import Frame
from dicecam.capture.pictures import encode_jpeg
from dicecam.misreads.clips import THROWS_KEPT, Clip
from dicecam.misreads.report import MisreadReport
from dicecam.rules import parse_dice
from dicecam.table import corrections
from dicecam.tracking.recording import RecordedFrame
from tests.filming import FPS, Film, picture
from tests.tracking.playing import BLACK, RED
from tests.web.live_table import LiveTable

WIN = "Player wins: black 41 beats red 36"


@pytest.fixture
def watched(cli, tmp_path, monkeypatch):
    """A mirrored film that `watch` has announced."""
    monkeypatch.chdir(tmp_path)
    film = Film().throw(BLACK, RED).save(tmp_path / "film.avi", mirrored=True)
    return cli("watch", film, "--set", "go-first", "--mirror", "--json").record


def test_a_report_replays_with_its_own_settings_and_says_whether_the_dice_are_now_right(cli, watched):
    right = cli("report", "--showed", "41, 36", "--json").record["file"]
    wrong = cli("report", watched["roll"], "--showed", "d12=41 d12=39", "--out", "wrong", "--json").record[
        "file"
    ]
    replay = cli("watch", right).out
    assert replay.startswith(WIN)
    assert replay.endswith("The dice showed d12 41 and d12 36. This replay reads them right.\n")
    assert cli("watch", wrong).out.endswith("This replay does not read them right.\n")
    assert len(cli("log", "--json").records) == 1


def test_a_report_that_cannot_be_made_says_why(cli, watched, dicecam_home):
    assert "no recent roll" in cli("report", "7").error
    assert "cannot show 9" in cli("report", "--showed", "d6=9").error
    assert "does not say what the dice showed" in cli("report").err
    (clip,) = (dicecam_home / "clips").iterdir()
    newer = Clip(
        [],
        [RecordedFrame(encode_jpeg(picture()[:8, :8]), 0)],
        MisreadReport.load(clip).details.model_copy(update={"times_s": [0]}),
    )
    # The clock is set back ten minutes.
    os.utime(clip, (time.time() + 600,) * 2)
    for number in range(THROWS_KEPT):
        replace(newer, names=[f"newer-{number}"]).save(dicecam_home)
    assert f"last {THROWS_KEPT} throws" in cli("report").error


@pytest.mark.parametrize(
    ("index", "words"),
    [
        (None, "not a report"),
        ("[]", "not a report"),
        ('{"version": 1}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
)
def test_a_file_that_is_no_report_is_refused(cli, tmp_path, index, words):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("report.json" if index else "notes.txt", index or "")
    assert words in cli("watch", tmp_path / "other.zip").error


def test_the_console_downloads_the_corrected_truth_and_no_secret(dicecam_home):
    live = LiveTable(dicecam_home)
    live.start()
    try:
        session = live.session
        session.configure({"sets": "go-first"})
        for number, frame in enumerate(Film().throw(BLACK, RED).frames):
            session.feed.see(Frame(frame, number / FPS))
        roll = session.table.in_play
        red = next(die for die in roll.dice if die.reading.colour == "red")
        session.table.edit(roll.id, lambda it: corrections.correct_die(it, red.id, 43))
        live.wait_until(lambda: live.api.get(f"/rolls/{roll.id}/report").is_success)
        saved = live.api.get(f"/rolls/{roll.id}/report").content
        assert live.viewer.get(f"/rolls/{roll.id}/report").status_code in (401, 403)
        typed = session.table.enter(parse_dice("8", "black") + parse_dice("3", "red"))
        assert "typed in" in live.api.get(f"/rolls/{typed['id']}/report").json()["error"]
    finally:
        live.stop()
    text = zipfile.ZipFile(io.BytesIO(saved)).read("report.json").decode()
    details = json.loads(text)
    assert [sorted(die["value"] for die in details[key]) for key in ("read", "truth")] == [[36, 41], [41, 43]]
    assert live.tokens.control not in text
    assert str(dicecam_home) not in text
