"""The roll log, on a sound disk and on a full or failing one."""

import csv
import io
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from dicecam.rules import declare, parse_dice
from dicecam.session import Session
from dicecam.session.table import Table
from dicecam.store.export import csv_lines
from dicecam.store.log import RollLog
from dicecam.store.settings import Settings
from dicecam.table import corrections
from dicecam.table.recording import record_of, roll_of

PAGE = 4096
ROLLS = 200


@pytest.fixture
def log():
    with closing(RollLog(max_picture_bytes=250_000)) as log:
        yield log


@pytest.fixture
def table(log):
    return Table(declare({}), log, lasts=True)


@pytest.fixture(scope="module")
def long_log(tmp_path_factory):
    """The bytes of a log of 200 rolls. Every tenth is too long for one page, and the first has a picture."""
    path = tmp_path_factory.mktemp("log") / "rolls.sqlite"
    short, long = (roll_of(Table(declare({})).enter(parse_dice("d20=7 " * it))) for it in (1, 12))
    rolls = [replace(short if it % 10 else long, number=it, id=f"{it:012}") for it in range(1, ROLLS + 1)]
    with closing(RollLog(path)) as log:
        log.save(pictures={(rolls[0].id, 0): b"a picture"})
        log.save(*(record_of(roll) for roll in rolls))
    return path.read_bytes()


@pytest.fixture
def stored(log):
    def store(data):
        log.path.parent.mkdir()
        log.path.write_bytes(data)
        return data

    return store


def roll(table, value=7):
    return table.enter(parse_dice(f"d20={value}"))


def saved_totals():
    with closing(RollLog()) as other:
        return [record["total"] for record in other.records()]


def fill_the_disk(log, pages=1):
    log._connect(writing=True).execute(f"PRAGMA max_page_count = {pages}")


def test_a_roll_and_the_table_are_on_disk_before_anyone_is_told(table):
    found = []

    def look(_):
        with closing(RollLog()) as other:
            found.append((saved_totals(), Table(declare({}), other, lasts=True).in_play.number))

    table.subscribe(look)
    roll(table, 17)
    assert found == [([17], 1)]


def test_a_roll_is_not_saved_without_the_table(table, log):
    roll(table, 1)
    with closing(sqlite3.connect(log.path)) as other:
        other.execute("CREATE TRIGGER fail BEFORE INSERT ON state BEGIN SELECT raise(ABORT, 'no room'); END")
    roll(table, 2)
    assert saved_totals() == [1]


def test_the_oldest_pictures_make_way_and_their_rolls_stay(table, log):
    ids = [roll(table)["id"] for _ in range(4)]
    for roll_id in ids:
        log.save(pictures={(roll_id, 0): bytes(100_000)})
    assert [log.picture(roll_id, 0) is not None for roll_id in ids] == [False, False, True, True]
    assert len(saved_totals()) == 4


def test_the_dice_that_are_counted_follow_corrections_undo_and_holds(table, log):
    table.edit(roll(table, 1)["id"], lambda it: corrections.correct_die(it, 1, 2))
    roll(table, 3)
    table.undo()
    table.hold()
    roll(table, 4)
    assert [value for *_, value, _, _ in log.dice_of_shape("d20")] == [2]
    table.reveal()
    assert [value for *_, value, _, _ in log.dice_of_shape("d20")] == [2, 4]


def test_rolls_made_on_a_full_disk_are_read_like_the_rest_and_saved_once_there_is_room(table, log):
    first = roll(table, 1)
    fill_the_disk(log)
    ids = [roll(table, value)["id"] for value in range(2, 12)]
    table.edit(first["id"], lambda it: corrections.correct_die(it, 1, 20))
    assert "disk is full" in log.problems[0]
    assert len(saved_totals()) < 11
    totals = [20, *range(2, 12)]
    assert [record["total"] for record in log.records()] == totals
    assert [record["total"] for record in log.recent(99)] == totals[::-1]
    assert [record["total"] for record in log.recent(99, before=ids[-2])] == totals[-3::-1]
    fill_the_disk(log, pages=10_000)
    roll(table, 12)
    assert (log.problems, saved_totals()) == ([], [*totals, 12])


def test_a_newer_log_is_reported_and_left_as_it_is(cli, log):
    log.path.parent.mkdir()
    with closing(sqlite3.connect(log.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = log.path.read_bytes()
    log.check()
    roll(Table(declare({}), log, lasts=True))
    assert "newer dicecam" in log.problems[0]
    assert "newer dicecam" in cli("log").error
    assert log.path.read_bytes() == before


def zeroed(data, page):
    return data[: page * PAGE] + bytes(PAGE) + data[(page + 1) * PAGE :]


@pytest.mark.parametrize(
    ("damage", "fewest"),
    [
        (lambda data: zeroed(data, len(data) // PAGE // 2), ROLLS - 3),
        # These lead to all the others, so only rolls that lie on one page can still be found.
        (lambda data: zeroed(data, 1), ROLLS * 9 // 10),
        (lambda data: zeroed(data, 0), ROLLS * 9 // 10),
        (lambda data: data[: len(data) // 2 + 100], ROLLS * 4 // 10),
        (lambda data: b"something else" * 100, 0),
    ],
    ids=["a page", "the rolls' first page", "the header", "cut short", "junk"],
)
def test_a_damaged_log_gives_every_roll_that_can_be_saved(
    cli, long_log, stored, dicecam_home, damage, fewest
):
    damaged = stored(damage(long_log))
    run = cli("log", "--csv")
    numbers = [int(row["roll"]) for row in csv.DictReader(io.StringIO(run.out))]
    assert fewest <= len(numbers) < ROLLS
    assert numbers == sorted(set(numbers))
    assert "damaged" in run.err
    assert [path.name for path in dicecam_home.iterdir()] == ["rolls.sqlite"]

    with closing(Session(dicecam_home, Settings())) as session:
        (aside,) = dicecam_home.glob("rolls-damaged-*")
        assert aside.read_bytes() == damaged
        assert aside.name in session.problems[0]
        assert roll(session.table, 19)["roll"] == max(numbers, default=0) + 1
    assert saved_totals()[len(numbers) :] == [19]


def test_a_log_that_was_cut_to_nothing_is_reported_once(cli, stored):
    assert "was empty" not in cli("log").err
    stored(b"")
    assert "rolls.sqlite was empty" in cli("log").err
    assert "was empty" not in cli("log").err


def test_mending_keeps_the_pictures_and_the_table(long_log, stored, log):
    stored(long_log)
    Table(declare({}), log, lasts=True).hold()
    log.close()
    log.path.write_bytes(zeroed(log.path.read_bytes(), len(long_log) // PAGE // 2))
    log.check()
    assert "was damaged" in log.problems[0]
    assert log.picture(f"{1:012}", 0) == b"a picture"
    assert Table(declare({}), log, lasts=True).state.holding


@pytest.mark.parametrize("changed", [b'"total": 8', b'"total"; 7', b'"tota\xff": 7'])
def test_a_roll_with_a_changed_byte_is_reported_and_the_rest_are_served(long_log, stored, log, changed):
    at = long_log.index(b'"total": 7', long_log.index(b'{"roll": 199,'))
    stored(long_log[:at] + changed + long_log[at + len(changed) :])
    assert [record["roll"] for record in log.recent(3)] == [200, 198, 197]
    assert log.problems == ["In the log, roll 199 is damaged, and is left out"]


def test_a_damaged_table_still_keeps_held_rolls_back(table, log):
    table.hold()
    roll(table)
    log.close()
    log.path.write_bytes(log.path.read_bytes().replace(b'"holding": true', b'"holding": null'))
    assert Table(declare({}), log, lasts=True).state.holding
    assert "saved table is damaged" in log.problems[0]


def test_erasing_says_that_it_cannot_reach_a_damaged_copy(table, log):
    first, second = roll(table), roll(table)
    (aside := log.path.with_stem("rolls-damaged-1")).write_bytes(b"what is left of the rolls")
    table.erase(first["id"])
    assert log.problems == [f"{aside} may still hold what has been erased. Delete that file"]
    aside.unlink()
    table.erase(second["id"])
    assert log.problems == []


def test_held_rolls_are_in_the_json_and_leave_no_gap_in_the_spreadsheet(cli, table):
    roll(table, 1)
    before = cli("log", "--csv", "--last", 1).out
    table.hold()
    roll(table, 2)
    assert cli("log", "--csv", "--last", 1).out == before
    assert [(it["total"], it["held"]) for it in cli("log", "--json").records] == [(1, False), (2, True)]


def test_the_spreadsheet_says_where_each_roll_came_from(cli, table):
    table.edit(roll(table, 11)["id"], lambda it: corrections.correct_die(it, 1, 17))
    roll(table)
    rows = csv.DictReader(io.StringIO(cli("log", "--csv").out))
    assert [(it["origin"], it["seen"]) for it in rows] == [
        ("corrected", "d20 11 corrected to 17"),
        ("typed", ""),
    ]


def test_a_roll_held_on_a_full_disk_is_revealed(table, log):
    table.hold()
    fill_the_disk(log)
    for value in range(1, 9):
        roll(table, value)
    table.reveal()
    assert [record["held"] for record in log.records()] == [False] * 8


def test_numbers_go_on_after_those_of_watch(table, log):
    roll(table)
    watching = Table(declare({}), log)
    assert [roll(watching)["roll"] for _ in range(3)] == [1, 2, 3]
    assert roll(Table(declare({}), log, lasts=True))["roll"] == 4


@pytest.mark.parametrize("words", ["=1+1", " @home", "-2", "\tx"])
def test_no_cell_of_the_spreadsheet_is_a_formula(table, words):
    text = io.StringIO()
    text.writelines(csv_lines([{**roll(table), "who": words}]))
    assert next(csv.DictReader(io.StringIO(text.getvalue())))["who"] == f"'{words}"
