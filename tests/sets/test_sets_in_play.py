"""What a taught set does at the table: symbols, real faces, roles, and several sets at once."""

from contextlib import closing
from dataclasses import replace

import pytest

from dicecam.dice import Doubt, Reading, face_words
from dicecam.rules import declare, judge
from dicecam.session import Session
from dicecam.sets import DiceSet, load_set
from dicecam.sets.die_kinds import describe_die
from dicecam.sets.lesson import Answer, Lesson
from dicecam.sets.library import rename_set, save_set
from dicecam.sets.merging import merged
from dicecam.store.settings import Settings
from tests.filming import go_first, picture, plain
from tests.sets.teaching_photos import (
    GO_FIRST,
    SYMBOLS,
    WHOLE_MAT,
    all_faces,
    label,
    labelled_folder,
    read,
    save,
)
from tests.sets.test_set_files import VERSION_1


def taught_go_first(colours, roles):
    lesson = Lesson(DiceSet("ours", is_go_first=True))
    dice = tuple(replace(die, colour=colour) for die, colour in zip(GO_FIRST, colours, strict=True))
    lesson.show(picture(dice), WHOLE_MAT)
    answers = zip(lesson.proposals(), dice, roles, strict=True)
    lesson.confirm(
        [Answer(id=at, value=die.value, colour=die.colour, role=role) for at, die, role in answers]
    )
    return lesson.dice_set


def test_symbols_are_learned_from_one_example_each_and_an_untaught_one_is_asked_about(cli, tmp_path):
    dice = all_faces("purple", turn=0, kind="symbols")
    labels = [label(die, shape="d6", value=None, face=SYMBOLS[die.value - 1]) for die in dice[:5]]
    assert cli("calibrate", "signs", "--from", labelled_folder(tmp_path, [(dice, labels)])).status == 0
    cli("sets", "cancels", "signs", "hit/miss")

    *known, stranger = read(cli, tmp_path, all_faces("purple", 130, 3, "symbols"), "--set", "signs")

    assert [face_words(die["symbols"]) for die in known] == list(SYMBOLS[:5])
    assert {die["value"] for die in known} == {None} and not stranger["sure"]
    roll = cli("read", save(tmp_path / "roll.jpg", picture(dice[:4])), "--set", "signs", "--json").record
    assert roll["symbols"] == {"hit": 3, "surge": 1} and "3 hit, 1 surge" in roll["headline"].lower()


def test_a_taught_die_brings_its_own_faces_to_notation_double_die_and_odds(cli, tmp_path):
    dice = (plain("logo", 1, "purple", 2), plain("logo", 5, "purple", 4))
    photo, skull = save(tmp_path / "roll.jpg", picture(dice)), ("--set", VERSION_1, "--json")

    assert cli("read", photo, "--roll", "2d6+1", *skull).record["total"] == 6
    # Its faces are 0 and 2 to 6, so only 0+0, 0+2 and 2+0 fall short.
    assert cli("odds", "2d6>=3", *skull).record["odds"]["failure"] == "1/12"
    challenge = ("challenge", "--player", "d6=0,d6=5", "--gm", "d8=2,d8=2")
    assert cli("resolve", *challenge, *skull).record["player_total"] == 5


@pytest.mark.parametrize("light", [1, 0.6, 0.35])
def test_green_in_the_role_of_black_never_falls_back_to_white(light):
    ours = taught_go_first(("green", "white", "red", "blue"), ("black", "white", "red", "blue"))
    # 47 is on the numbering that the blue die carries.
    dice = (go_first("green", 45, 0, turn=40), go_first("green", 47, 2), go_first("red", 30, 3))

    readings = ours.reader().read((picture(dice) * light).astype("uint8"))

    assert len(readings) == 3
    assert all(die.role == "black" or die.doubt is Doubt.COLOUR for die in readings[:2])
    assert light < 1 or [die.role for die in readings] == ["black", "black", "red"]
    assert judge(readings, declare({"rules": "go-first", **ours.habits})).outcome in ("success", None)


def test_purple_in_the_role_of_red_is_called_by_both_words():
    ours = taught_go_first(("black", "white", "purple", "blue"), ("black", "white", "red", "blue"))
    check = declare({"kind": "check", "black": 1, "red": 1, **ours.habits})
    black, purple = ours.reader().read(picture((go_first("black", 44, 0), go_first("purple", 30, 3))))

    assert "purple (red)" in judge([black], check).headline
    assert "purple (red) 30" in judge([black, purple], check).headline


def test_a_go_first_set_with_two_reds_and_no_black_is_saved_with_a_warning(cli):
    save_set(taught_go_first(("black", "white", "red", "blue"), ("black", "white", "red", "blue")))

    warnings = cli("sets", "edit", "ours", "black d12", "--role", "red").err

    assert '"black d12" and "red d12" share the role of red' in warnings
    assert "No die has the role of black" in warnings


def test_each_player_brings_a_set_and_their_dice_keep_their_own_faces(cli, tmp_path):
    yellow = all_faces("yellow", turn=0)
    labels = [label(die, value=10 * die.value, colour="yellow", name="skull") for die in yellow]
    assert cli("calibrate", "Bo", "--from", labelled_folder(tmp_path, [(yellow, labels)])).status == 0
    table = merged([replace(load_set(VERSION_1), name="Ann"), load_set("Bo")])

    readings = table.reader().read(picture((plain("logo", 1, "purple", 0), plain("d6", 3, "yellow", 4))))

    assert [(die.name, die.value) for die in readings] == [("Ann: skull", 0), ("Bo: skull", 30)]
    assert readings[1].kind_id == f"{load_set('Bo').id}/skull"


def test_only_faces_that_every_such_die_shares_go_into_the_odds():
    one, other = describe_die("a", "d6", faces="1,1,2,2,3,3", role="gm"), describe_die("b", "d6")
    assert DiceSet(kinds=(one, other)).habits["faces"] == {"gm d6": (1, 1, 2, 2, 3, 3)}


def test_the_fate_set_counts_its_dice_from_minus_one_to_one(cli):
    assert cli("odds", "4d6>=4", "--set", "fate", "--json").record["odds"]["success"] == "1/81"


def test_choosing_a_set_changes_rules_that_cannot_use_it_and_renaming_it_does_not(dicecam_home):
    save_set(DiceSet("plain", kinds=(describe_die(None, "d6", "red"),), id="0" * 20))

    with closing(Session(dicecam_home, Settings(rules="double-die"))) as session:

        def rules_after(**changes):
            session.configure(changes)
            return session.table.state.standing.rules

        assert rules_after(sets=["plain"]) == "double-die"
        assert rules_after(sets=["go-first"]) == "go-first"
        assert rules_after(rules="turn-order") == rules_after(sets=["go-first", "plain"]) == "turn-order"
        assert rules_after(sets=["fate"]) == "total"
        assert rules_after(sets=["plain"], rules="go-first") == "go-first"
        session.dice.follow(*rename_set("plain", "other"))
        assert (session.dice_set.name, rules_after()) == ("other", "go-first")


@pytest.mark.parametrize("owned", ["mine", "mine: red d8"])
def test_a_player_keeps_their_dice_when_their_set_is_renamed_or_is_the_only_one_in_play(dicecam_home, owned):
    save_set(DiceSet("mine", kinds=(describe_die(None, "d8", "red", None),)))
    settings = Settings(sets=["mine", "fate"], players=[{"name": "Skye", "dice": [owned]}])
    with closing(Session(dicecam_home, settings)) as session:

        def roller():
            return session.table.enter([Reading("d8", 3, "red", name=session.dice_set.kinds[0].name)])["who"]

        assert roller() == "Skye"
        session.configure({"sets": ["mine"]})
        assert roller() == "Skye"
        session.dice.follow(*rename_set("mine", "Sunny"))
        assert roller() == "Skye"


@pytest.mark.parametrize("new_name", ["bones", "dragon"])
def test_renaming_a_set_gives_no_die_to_another_player_or_group(dicecam_home, new_name):
    """A die and a set can have the same name."""
    for name, dice in (("skull", ["moon"]), ("gifts", ["skull", "dragon", "star"])):
        save_set(DiceSet(name, kinds=tuple(describe_die(die, "d12", die) for die in dice)))
    players = [{"name": "Ann", "dice": ["skull"]}, {"name": "Bo", "dice": ["dragon"]}]
    settings = Settings(sets=["skull", "gifts"], players=players, groups={"hope": "skull: moon"})
    with closing(Session(dicecam_home, settings)) as session:

        def owners():
            dice = (Reading("d12", 3, name=kind.name) for kind in session.dice_set.kinds)
            return [session.table.enter([die])["who"] for die in dice]

        assert owners() == ["Ann", "Ann", "Bo", None]
        session.dice.follow(*rename_set("skull", new_name))
        assert owners() == ["Ann", "Ann", "Bo", None]
        assert session.table.state.standing.groups == (("hope", f"{new_name}: moon"),)


def test_go_first_dice_of_another_numbering_are_taught_and_played():
    odd, even = (", ".join(map(str, range(start, 25, 2))) for start in (1, 2))
    kinds = (describe_die(None, "d12", "black", odd), describe_die(None, "d12", "red", even))
    lesson = Lesson(DiceSet("ours", is_go_first=True, kinds=kinds))
    throw = picture((go_first("black", 23, 0), go_first("red", 14, 3)))
    lesson.show(throw, WHOLE_MAT)
    answers = zip(lesson.proposals(), kinds, (23, 14), strict=True)
    lesson.confirm([Answer(id=at, name=kind.name, value=value) for at, kind, value in answers])
    ours = lesson.dice_set

    verdict = judge(ours.reader().read(throw), declare({"rules": "go-first", **ours.habits}))

    assert [kind.faces for kind in ours.kinds] == [kind.faces for kind in kinds]
    assert (verdict.headline, verdict.warnings) == ("Player wins: black 23 beats red 14", ())
