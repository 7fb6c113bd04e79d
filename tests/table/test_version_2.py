"""A data folder that release 0.2 left in the middle of a hold, with a turn order and half a declared roll."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dicecam.session import Session
from dicecam.store.settings import load_settings
from tests.web.live_table import LiveTable

STORED = Path(__file__).with_name("version-2")


def rows(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return list(database.iterdump()), [
            json.loads(text) for (text,) in database.execute("SELECT record FROM rolls")
        ]


@pytest.fixture
def home(dicecam_home):
    return Path(shutil.copytree(STORED, dicecam_home))


def test_reading_it_changes_nothing_and_loses_no_field(home, cli):
    for old, new in zip(rows(STORED / "rolls.sqlite")[1], cli("log", "--json").records, strict=True):
        kept = {key: value for key, value in old.items() if key not in ("dice", "checksum")}
        assert {key: new[key] for key in kept} == kept
        for was, die in zip(old["dice"], new["dice"], strict=True):
            assert {**{key: die[key] for key in was}, "seen": bool(die["seen"])} == {
                **was,
                "seen": bool(was["seen"]),
            }
    assert (home / "rolls.sqlite").read_bytes() == (STORED / "rolls.sqlite").read_bytes()


def test_play_goes_on_where_it_stopped_and_a_copy_of_the_old_log_is_kept(home):
    table = LiveTable(home)
    table.start()
    try:
        state = table.viewer.get("/state").json()
        assert ([roll["roll"] for roll in state["rolls"]], state["table"]["open"]) == ([3, 2, 1], [])
        order = state["table"]["turn_order"]
        assert order["places"][order["turn"]]["name"] == "Skye"
        assert (
            table.api.post("/rolls", json={"dice": "4"}).json()["headline"].startswith("Zoë rolls 7 for Trap")
        )
        table.api.post("/do/reveal")
        assert [roll["total"] for roll in table.viewer.get("/rolls?count=2").json()] == [7, 7]
        players = table.api.get("/players").json()
        table.api.put("/players", json=[{**players[0], "name": "Sky"}, *players[1:]])
        phone = {"Authorization": f"Bearer {table.tokens.grants[0].token}"}
        assert table.stranger.get("/player", headers=phone).json()["has_turn"]
        assert {it["name"]: it["rolls"] for it in table.api.get("/review").json()["players"]}["Sky"] == 2
    finally:
        table.stop()
    assert rows(home / "rolls-version-2.sqlite") == rows(STORED / "rolls.sqlite")


def test_erasing_reaches_the_copy_that_was_made_before_the_upgrade(home):
    with closing(sqlite3.connect(home / "rolls.sqlite")) as old, old:
        # Not every SQLite wipes what it frees, so an earlier revision may still lie in the file.
        old.execute("PRAGMA secure_delete = OFF")
        old.execute("CREATE TABLE earlier AS SELECT a.record FROM rolls a, rolls b, rolls c")
        old.execute("INSERT INTO pictures (roll, number, jpeg) SELECT id, 7, 'a photo ' || id FROM rolls")
        old.execute("DROP TABLE earlier")
    first, *_, last = records = rows(home / "rolls.sqlite")[1]

    def stored():
        return b"".join(path.read_bytes() for path in home.glob("rolls*"))

    with closing(Session(home, load_settings())) as session:
        session.table.erase(last["id"])
        assert f'"id": "{last["id"]}"'.encode() not in stored()
        assert [f"a photo {it['id']}".encode() in stored() for it in (first, last)] == [True, False]
        session.log.erase_pictures()
        assert (b"a photo" in stored(), session.problems) == (False, [])
    assert rows(home / "rolls-version-2.sqlite")[1] == records[:-1]
