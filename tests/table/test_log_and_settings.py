import json
import sqlite3
from contextlib import closing

import pytest
from dicecam.table.table import Table

from dicecam.errors import DicecamError
from dicecam.rules import declare, parse_dice
from dicecam.store.log import RollLog
from dicecam.store.settings import Settings, load_settings, save_settings
from dicecam.table import corrections


@pytest.fixture
def log():
    with closing(RollLog(max_picture_bytes=250_000)) as log:
        yield log


def roll_a_d20(log, value=7):
    return Table(declare({}), log).enter(parse_dice(f"d20={value}"))


def saved_totals():
    with closing(RollLog()) as other:
        return [record["total"] for record in other.records()]


def test_a_roll_is_on_disk_before_anyone_is_told(log):
    table, found = Table(declare({}), log), []
    table.roll_listeners.append(lambda record: found.append(saved_totals()))
    table.enter(parse_dice("d20=17"))
    assert found == [[17]]


def test_a_roll_from_an_earlier_evening_can_be_corrected(log):
    roll_id = roll_a_d20(log)["id"]
    record = Table(declare({"rules": "go-first"}), log).edit(
        roll_id, lambda it: corrections.correct_die(it, 1, 1)
    )
    assert (record["headline"], record["corrected"], record["dice"][0]["seen"]["value"]) == (
        "Total 1",
        True,
        7,
    )
    assert saved_totals() == [1]


def test_the_oldest_pictures_make_way_and_their_rolls_stay(log):
    records = [{**roll_a_d20(log), "pictures": [[9, 9]]} for _ in range(4)]
    for record in records:
        log.save(record, bytes(100_000))
    assert [log.picture(record["id"], 0) is not None for record in records] == [False, False, True, True]
    assert len(saved_totals()) == 4


def test_rolls_made_on_a_full_disk_stay_in_play_and_are_saved_once_there_is_room(log):
    roll_a_d20(log, 1)
    log._connect().execute("PRAGMA max_page_count = 1")
    for value in range(2, 12):
        roll_a_d20(log, value)
    assert "disk is full" in log.problem
    assert [record["total"] for record in log.recent(3)] == [11, 10, 9]
    log._connect().execute("PRAGMA max_page_count = 10000")
    roll_a_d20(log, 12)
    assert log.problem is None
    assert saved_totals() == list(range(1, 13))


@pytest.mark.parametrize("cause", ["newer dicecam", "not a database"])
def test_a_log_that_cannot_be_used_is_reported_and_left_as_it_is(cli, log, cause):
    log.path.parent.mkdir()
    with closing(sqlite3.connect(log.path)) as database:
        database.execute("PRAGMA user_version = 2")
    if cause == "not a database":
        log.path.write_bytes(b"something else" * 100)
    before = log.path.read_bytes()
    roll_a_d20(log)
    assert cause in log.problem
    assert cause in cli("log").error
    assert log.path.read_bytes() == before


def test_settings_are_versioned_and_saved_one_change_at_a_time(dicecam_home):
    save_settings({"mirror": True, "tilt_degrees": 20})
    save_settings({"area": [0.1, 0, 0.9, 1], "tilt_degrees": None})
    stored = json.loads((dicecam_home / "settings.json").read_text())
    assert stored == {"version": 1, "area": [0.1, 0, 0.9, 1], "mirror": True}


def test_settings_as_notepad_saves_them(dicecam_home):
    dicecam_home.mkdir()
    (dicecam_home / "settings.json").write_text('{\r\n"Player color": "Red", "source": 1}', encoding="utf-16")
    assert (load_settings().player_colour, load_settings().source) == ("Red", "1")


def test_keywords_are_kept_in_their_standard_spelling():
    settings = Settings().changed({"rules": "Double Die", "sides": " COLOR ", "player_half": " "})
    assert (settings.rules, settings.sides, settings.player_half) == ("double-die", "colour", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"mirror": yes}', "line 2"),
        ('{"miror": true}', 'did you mean "mirror"'),
        ('{"area": [0.5, 0, 0.4, 1]}', "left, top, right and bottom"),
        ('{"rules": "poker"}', "unknown rules"),
        ('{"version": 2}', "version 1"),
        ('{"Version": 2, "novelty": 1}', "upgrade it"),
        pytest.param("[" * 50_000, "nested too deeply", id="deep"),
        pytest.param(f'{{"width": {"1" * 5000}}}', "too long", id="long"),
        ("[]", "between braces"),
    ],
)
def test_broken_settings_name_the_file_and_the_cause(dicecam_home, text, cause):
    dicecam_home.mkdir()
    (dicecam_home / "settings.json").write_text(text)
    with pytest.raises(DicecamError, match=f"settings.json.*{cause}"):
        load_settings()
