"""Whose roll dice go to, when people do not take turns."""

from dataclasses import replace

import pytest

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import declare
from dicecam.table import corrections, events
from dicecam.table.trays import Tray
from tests.table.mat import Mat, black, d, red

PLAYERS = [
    {"name": "Skye", "colours": ["green"]},
    {"name": "Marek", "colours": ["purple"]},
    {"name": "Zoë", "colours": ["pink"]},
    {"name": "Imani", "colours": ["orange"]},
    {"name": "Di", "colours": ["yellow"], "gm": True},
]
ATTACK = {"kind": "attack", "black": 1, "red": 1}
WHITE = Reading("d12", 18, "white")


def cocked(die):
    return replace(die, doubt=Doubt.COCKED)


def waiting(mat):
    return [(play.roll.judged_as.who, play.waits_for) for play in mat.state.open]


def two_attacks():
    return Mat(PLAYERS).declare(who="Skye", notation="d20+1").declare(who="Marek", notation="d20+5")


@pytest.mark.parametrize(
    ("colour", "roll", "left"),
    [
        ("green", ("Skye", 11), ["Marek"]),
        ("purple", ("Marek", 15), ["Skye"]),
        ("white", ("Skye", 11), ["Marek"]),
        ("pink", ("Zoë", 10), ["Skye", "Marek"]),
        ("yellow", ("Di", 10), ["Skye", "Marek"]),
    ],
)
def test_a_die_goes_to_its_owner_and_one_that_is_nobodys_to_the_oldest(colour, roll, left):
    mat = two_attacks().restart().throw(d(20, 10, colour))
    assert (mat.told("who", "total"), [who for who, _ in waiting(mat)]) == ([(1, *roll)], left)


def test_two_players_dice_in_one_throw_go_each_to_their_own():
    mat = two_attacks().throw(d(20, 3, "purple"), d(20, 10, "green"))
    assert sorted(roll[1:] for roll in mat.told("who", "total")) == [("Marek", 8), ("Skye", 11)]


def test_where_nothing_tells_whose_die_is_which_the_table_asks():
    mat = two_attacks().throw(d(20, 3), d(20, 10))
    assert (mat.last["state"], mat.last["rival"]) == ("unsure", "Marek: d20+5")
    mat.restart().table.split(mat.last["id"], [1])
    assert mat.told("who", "total") == [(1, "Skye", 11), (2, "Marek", 8)]
    assert two_attacks().throw(d(20, 3), d(20, 3)).told("who", "total") == [(1, "Skye", 4), (2, "Marek", 8)]


def test_a_new_declaration_replaces_only_that_persons():
    mat = two_attacks().declare(who="skye", notation="d8").declare(notation="d4")
    assert waiting(mat) == [("Marek", "d20+5"), ("skye", "d8"), (None, "d4")]
    assert waiting(mat.do(events.Cancel(seat="marek"))) == [("skye", "d8"), (None, "d4")]


def test_typed_dice_go_to_whoever_is_said_to_have_thrown_them():
    mat = two_attacks()
    assert mat.table.type({"dice": "10"}, who="Marek")["total"] == 15
    assert mat.table.type({"dice": "d20=10"}, who="A guest")["who"] == "A guest"
    assert waiting(mat) == [("Skye", "d20+1")]


def test_the_gms_dice_go_to_the_attack_that_has_waited_longest():
    mat = Mat(PLAYERS, rules="go-first").declare(who="Skye", **ATTACK).throw(black(29), WHITE).clear()
    mat.declare(who="Zoë", **ATTACK).throw(black(8), replace(WHITE, value=2)).throw(red(3)).throw(red(46))
    assert mat.told("who", "outcome") == [(1, "Skye", "success"), (2, "Zoë", "failure")]


def test_a_whole_pool_is_not_broken_up_for_an_attack_that_waits():
    mat = Mat(PLAYERS, rules="go-first").declare(who="Skye", **ATTACK).throw(black(29), WHITE).clear()
    mat.declare(who="Zoë", **ATTACK).throw(black(8), WHITE, red(3))
    assert (mat.told("who", "state"), waiting(mat)) == (
        [(1, "Skye", "waiting"), (2, "Zoë", "decided")],
        [("Skye", "1 more red")],
    )


def test_one_roll_spans_a_players_tray_and_the_gms_but_not_another_players():
    mat = Mat(PLAYERS, rules="go-first").at(Tray("a", "skye")).throw(black(29), WHITE).clear()
    mat.at(Tray("b", "marek")).throw(red(6)).at(Tray("c", "gm")).throw(red(3))
    assert mat.told("who", "outcome") == [(1, "Skye", "success"), (2, "Marek", None)]


def test_a_die_that_is_thrown_again_stays_on_record_and_in_the_count():
    mat = Mat().declare(notation="d20 vs 10").throw(d(20, 2)).edit(1, corrections.ask_for_rethrow, 1)
    record = mat.clear().throw(d(20, 20)).restart().log.get(mat.last["id"])
    assert record["headline"].endswith("(rethrown, was 2)")
    assert (record["origin"], record["seen_summary"]) == ("corrected", "white d20 rethrown, was 2")
    assert [(die["value"], die["picture"]) for die in (*record["earlier_dice"], *record["dice"])] == [
        (2, 0),
        (20, 1),
    ]
    assert sorted(row[6] for row in mat.log.dice_of_shape("d20")) == [2, 20]


def cocked_3d6():
    return Mat().declare(notation="3d6+4").throw(d(6, 1), d(6, 2), cocked(d(6, 3)))


@pytest.mark.parametrize("first", [1, 2])
def test_a_declaration_lasts_through_a_rethrow_in_parts(first):
    mat, dice = cocked_3d6().clear(), [d(6, 4), d(6, 5), d(6, 6)]
    assert mat.throw(*dice[:first]).last["state"] == "waiting"
    assert mat.wait(9).throw(*dice[first:]).told("total") == [(1, 19)]


def test_one_die_replaces_a_cocked_one_that_was_picked_up_alone_or_asked_for():
    assert cocked_3d6().lift(cocked(d(6, 3))).throw(d(6, 4)).told("total") == [(1, 11)]
    assert cocked_3d6().edit(1, corrections.ask_for_rethrow, 3).clear().throw(d(6, 4)).last["total"] == 11


def test_dice_that_are_picked_up_for_the_rest_of_a_pool_still_count():
    mat = Mat().declare(notation="3d6").throw(d(6, 1), cocked(d(6, 3))).clear()
    assert mat.throw(d(6, 4), d(6, 5)).told("total") == [(1, 10)]
    mat = Mat().declare(notation="3d6").throw(d(6, 1), cocked(d(6, 3))).throw(d(6, 5)).clear()
    assert mat.throw(d(6, 4)).told("total") == [(1, 10)]


def test_a_lone_cocked_die_is_thrown_again_before_another_declaration_gets_one():
    mat = two_attacks().throw(cocked(d(20, 3))).clear().throw(d(20, 10))
    assert mat.told("who", "total") == [(1, "Skye", 11)]


def test_a_double_die_bonus_lasts_through_a_rethrow_in_parts():
    players, gms = (d(6, 3, "blue"), d(8, 4, "blue")), (d(6, 5, "red"), d(6, 4, "red"))
    mat = Mat(rules="double-die").declare(player="d6,d8", gm="2d6", bonus=[2], player_colour="blue")
    mat.throw(*players, gms[0], cocked(gms[1])).clear().throw(*players).throw(*gms)
    assert mat.told("player_total", "gm_total", "outcome") == [(1, 9, 9, "success")]


def test_with_one_set_only_the_throw_in_question_is_made_again():
    mat = Mat(rules="go-first").declare(kind="check", black=2, red=2, one_set=True)
    mat.throw(black(22), red(3)).clear().throw(cocked(black(8)), red(25)).clear().throw(black(41), red(6))
    assert mat.told("summary", "kind") == [(1, "black 22 41, red 3 6", "check")]


def test_a_value_that_is_typed_for_a_cocked_die_completes_the_declared_roll():
    assert cocked_3d6().clear().type("5").told("total", "origin") == [(1, 12, "typed")]


@pytest.mark.parametrize("doubt", [Doubt.VALUE, Doubt.COCKED, Doubt.CUT_OFF])
def test_a_die_of_another_shape_is_no_rethrow(doubt):
    mat = Mat().throw(d(20, 5), replace(d(20, 9), doubt=doubt)).clear().throw(d(12, 7))
    assert mat.told("state", "total") == [(1, "unsure", None), (2, "decided", 7)]


def with_a_bonus_die():
    mat = Mat().declare(notation="d20+2 vs 15").throw(d(20, 11)).wait(20).throw(d(4, 3))
    return mat.do(events.Join(mat.roll(2), mat.roll(1)))


def test_a_bonus_die_that_is_split_off_leaves_the_table_as_it_was():
    mat = with_a_bonus_die().restart()
    mat.table.split(mat.roll(1).id, [2])
    assert (mat.told("total", "outcome"), waiting(mat)) == ([(1, 13, "failure"), (2, 3, None)], [])
    assert mat.wait(20).throw(d(4, 1)).told("total")[-1] == (3, 1)


def test_a_bonus_die_belongs_to_that_one_roll_and_stays_in_it():
    assert waiting(with_a_bonus_die().do(events.Repeat())) == [(None, "d20+2 vs 15")]
    assert with_a_bonus_die().name(1, notation="d20+2 vs 17").told("total", "outcome") == [(1, 16, "failure")]


@pytest.mark.parametrize("again", [False, True])
def test_an_open_or_repeated_roll_follows_a_change_of_the_players_colour(again):
    dice = d(6, 6, "red"), d(6, 5, "red"), d(6, 1, "blue"), d(6, 2, "blue")
    mat = Mat(rules="double-die", player_colour="blue").declare(player="2d6", gm="2d6", player_colour="blue")
    if again:
        mat.throw(*dice).clear()
    mat.do(events.Configure(declare({"rules": "double-die", "player_colour": "red"})))
    assert (mat.do(events.Repeat()) if again else mat).throw(*dice).last["outcome"] == "success"


def test_a_late_white_die_joins_a_pool_that_still_lies():
    def lost():
        return Mat(rules="go-first").throw(black(8), red(36)).wait(5)

    assert lost().throw(replace(WHITE, value=47)).told("outcome") == [(1, "critical-success")]
    assert lost().clear().throw(WHITE).told("state") == [(1, "decided"), (2, "waiting")]
    assert lost().throw(black(41)).told("state") == [(1, "decided"), (2, "waiting")]


def test_with_one_set_a_pool_of_several_throws_can_be_named_afterwards():
    mat = Mat(rules="go-first", one_set=True).throw(black(41), red(3)).clear().wait(9).throw(black(8)).clear()
    mat.throw(black(1), red(6)).name(1, kind="check", black=3, red=2, one_set=True)
    assert mat.told("summary", "outcome") == [(1, "black 41 8 1, red 3 6", "success")]


def order(mat):
    return [seat.name for seat in mat.state.turn_order.places]


def test_initiative_gathers_the_d20s_that_fell_just_before():
    mat = Mat(PLAYERS).throw(d(20, 5, "green"), d(20, 9, "purple")).wait(1.5)
    mat.throw(d(20, 1, "pink"), d(20, 20, "orange"), d(20, 7, "yellow"))
    assert (order(mat), len(mat.rolls)) == (["Imani", "Marek", "Di", "Skye", "Zoë"], 1)


def test_three_saves_in_the_middle_of_a_fight_are_three_rolls():
    dice = d(20, 5, "green"), d(20, 9, "purple"), d(20, 1, "pink")
    mat = Mat(PLAYERS).throw(*dice).clear().wait(60).throw(*dice)
    assert mat.told("who", "total")[1:] == [(2, "Skye", 5), (3, "Marek", 9), (4, "Zoë", 1)]


def test_a_player_who_asks_for_a_place_gets_one_with_anybodys_die_even_in_the_second_round():
    mat = Mat(PLAYERS)
    for who, value in (("Skye", 5), ("Marek", 9)):
        mat.declare(kind="initiative", who=who).clear().throw(d(20, value))
    mat.do(events.PassTurn(3)).wait(60).throw(d(8, 1, "green")).restart()
    mat.declare(kind="initiative", who="Zoë").clear().throw(d(20, 19))
    turns = mat.state.turn_order
    assert (order(mat), order(mat)[turns.turn], turns.round) == (["Zoë", "Marek", "Skye"], "Skye", 2)
    assert waiting(mat.declare(kind="initiative", who="Skye").throw(d(20, 2))) == [
        (None, "another player's die")
    ]


def fight():
    mat = Mat(PLAYERS).throw(d(20, 5, "green"), d(20, 9, "purple"), d(20, 1, "pink"))
    return mat.do(events.PassTurn(4)).clear().wait(60)


def begun_again_by_skye(mat):
    return mat.declare(kind="initiative", who="Skye").throw(d(20, 12, "green"))


@pytest.mark.parametrize(
    "slip",
    [
        lambda mat: begun_again_by_skye(mat).undo(),
        lambda mat: begun_again_by_skye(mat).throw(d(20, 3, "pink")).wait(9).type("d6=1").undo().undo(),
        lambda mat: mat.declare(kind="initiative").do(events.Cancel()),
    ],
    ids=["one die", "a whole order", "no dice"],
)
def test_a_new_order_that_is_taken_back_leaves_the_fight_as_it_was(slip):
    mat = fight()
    before = mat.state.turn_order
    assert (slip(mat).restart().state.turn_order, waiting(mat)) == (before, [])
    mat.clear().declare(kind="initiative", who="Imani").throw(d(20, 7, "orange"))
    assert (order(mat), mat.state.turn_order.round) == (["Marek", "Imani", "Skye", "Zoë"], 2)


def test_an_order_collects_no_more_dice_once_there_is_a_newer_one():
    mat = Mat(PLAYERS).declare(kind="initiative").throw(d(20, 5, "green"), d(20, 9, "purple")).clear()
    mat.declare(kind="initiative").throw(d(20, 2, "green"), d(20, 3, "pink")).wait(9)
    assert mat.throw(d(20, 7, "pink")).told("kind")[2:] == [(3, "total")]


@pytest.mark.parametrize("is_declared", [True, False])
def test_each_of_the_gms_dice_has_a_place_in_an_initiative(is_declared):
    mat = Mat(PLAYERS).declare(kind="initiative") if is_declared else Mat(PLAYERS)
    mat.throw(d(20, 5, "green"), d(20, 9, "yellow"), d(20, 1, "yellow"), d(20, 3, "pink"))
    assert order(mat.restart()) == ["Di", "Skye", "Zoë", "Di 2"]
    assert order(mat.edit(1, corrections.correct_die, 3, 4)) == ["Di", "Skye", "Di 2", "Zoë"]


def test_the_gms_later_dice_break_a_tie_straggle_in_or_ask_for_a_place():
    mat = Mat(PLAYERS).declare(kind="initiative")
    mat.throw(d(20, 5, "green"), d(20, 9, "yellow"), d(20, 5, "yellow")).clear().wait(9)
    assert waiting(mat) == [(None, "Skye and Di 2 to throw again")]
    mat.throw(d(20, 20, "yellow")).throw(d(20, 2, "green")).throw(d(20, 1, "yellow"))
    assert order(mat) == ["Di", "Di 2", "Skye", "Di 3"]
    assert mat.wait(9).throw(d(20, 18, "yellow")).told("kind") == [(1, "initiative"), (2, "total")]
    mat.declare(kind="initiative", who="Di").throw(d(20, 15, "yellow"), d(20, 7, "yellow"))
    assert order(mat) == ["Di 4", "Di", "Di 5", "Di 2", "Skye", "Di 3"]


def test_a_players_two_dice_are_too_many_for_an_initiative():
    dice = d(20, 5, "green"), d(20, 9, "green"), d(20, 1, "yellow")
    assert Mat(PLAYERS).declare(kind="initiative").throw(*dice).last["state"] == "impossible"
    assert Mat(PLAYERS).throw(*dice, d(20, 2, "pink")).told("who") == [(1, "Skye"), (2, "Di"), (3, "Zoë")]


def test_two_of_the_gms_dice_that_tie_are_thrown_again_together():
    mat = Mat(PLAYERS).declare(kind="initiative")
    # Only dice that have a place in the picture can have landed together.
    nine, one, two = (replace(d(20, value, "yellow"), box=(0, 0, 1, 1)) for value in (9, 1, 2))
    assert order(mat.throw(d(20, 5, "green"), nine, nine).clear().throw(one, two)) == ["Di 2", "Di", "Skye"]


def test_the_gms_die_is_on_no_side_once_its_initiative_is_named_as_something_else():
    mat = Mat(PLAYERS).throw(d(20, 5, "yellow"), d(20, 9, "purple"), d(20, 1, "pink")).name(1)
    assert [die["group"] for roll in mat.rolls for die in roll["dice"]] == [None] * 3


def test_an_order_that_has_ended_leaves_play():
    assert [it.roll.number for it in fight().do(events.ClearOrder()).type("d6=1").state.plays] == [2]


def test_an_order_that_is_undone_and_restored_keeps_its_turn():
    mat = fight()
    before = mat.state.turn_order
    assert mat.undo().state.turn_order is None
    assert mat.restore(1).state.turn_order == before


def test_undo_strikes_out_the_roll_that_the_page_showed():
    mat = Mat().type("d6=1")
    seen = mat.state.revision
    assert mat.type("d6=2").table.undo(seen)["total"] == 1


def test_typed_dice_for_one_open_roll_go_to_no_other():
    mat = two_attacks()
    mareks = mat.state.open[1].roll.id
    with pytest.raises(DicecamError, match="not in this roll"):
        mat.table.type({"dice": "d6=3"}, into=mareks)
    assert mat.table.type({"dice": "3"}, into=mareks)["total"] == 8


def test_a_die_that_a_hand_may_have_hidden_leaves_the_roll_when_it_was_not_there():
    hidden = Reading("d6", None, doubt=Doubt.HIDDEN)
    mat = Mat().throw(d(6, 3), hidden)
    assert (mat.last["state"], mat.withdraw(hidden).last["total"]) == ("unsure", 3)


@pytest.mark.parametrize(
    ("players", "tray", "total"),
    [(PLAYERS[:2], Tray(), 15), (PLAYERS[:2], Tray("a", "skye"), 10), (PLAYERS, Tray(), 10)],
)
def test_the_consoles_declaration_is_for_anybody_only_where_nothing_tells_the_gms_dice(players, tray, total):
    assert Mat(players).declare(notation="d20+5").at(tray).throw(d(20, 10, "green")).last["total"] == total


def test_everybody_taps_initiative_first_and_no_tap_is_left_waiting():
    mat = Mat(PLAYERS)
    for who in ("Imani", "Skye", "Marek"):
        mat.declare(kind="initiative", who=who)
    mat.throw(d(20, 3, "orange")).throw(d(20, 9, "green"), d(20, 5, "purple"))
    assert (order(mat), waiting(mat)) == (["Skye", "Marek", "Imani"], [])


def test_a_declared_order_collects_past_somebody_elses_roll():
    mat = Mat(PLAYERS).declare(kind="initiative").throw(d(20, 9, "green"), d(20, 5, "purple")).wait(9)
    mat.declare(who="Zoë", notation="d20").throw(d(20, 1, "pink")).wait(9).throw(d(20, 20, "orange"))
    assert order(mat) == ["Imani", "Skye", "Marek"]


def test_undoing_a_roll_that_took_a_bonus_die_brings_its_declaration_back():
    assert waiting(with_a_bonus_die().undo()) == [(None, "d20+2 vs 15")]


def test_a_die_that_is_typed_into_a_complete_roll_is_a_bonus():
    mat = Mat().declare(notation="d20 vs 12").throw(d(20, 10)).edit(1, corrections.add_dice, [d(4, 3)])
    assert mat.told("total", "outcome") == [(1, 13, "success")]


def test_a_rethrow_that_was_asked_for_before_a_hold_is_made_in_secret():
    mat = Mat().throw(d(20, 2)).edit(1, corrections.ask_for_rethrow, 1).do(events.Hold()).clear()
    assert (mat.throw(d(20, 15)).told("total", "held"), mat.last["shown"]["total"]) == ([(1, 15, True)], 2)


def test_two_who_asked_for_places_can_throw_together():
    mat = Mat(PLAYERS).declare(kind="initiative", who="Skye").declare(kind="initiative", who="Marek")
    assert (order(mat.throw(d(20, 9, "purple"), d(20, 5, "green"))), waiting(mat)) == (["Marek", "Skye"], [])


def test_an_old_roll_keeps_its_roller_when_the_colours_change_hands():
    mat = Mat(PLAYERS).throw(d(20, 7, "green")).wait(9).throw(d(6, 1, "green"))
    skye, marek, *_ = mat.state.players
    swapped = (
        skye.model_copy(update={"colours": marek.colours}),
        marek.model_copy(update={"colours": skye.colours}),
    )
    mat.do(events.Configure(mat.state.standing, swapped)).edit(1, corrections.correct_die, 1, 8)
    assert mat.told("who", "total")[0] == (1, "Skye", 8)


def test_a_secret_die_goes_to_the_secret_declaration_before_a_public_roll_that_asked():
    mat = Mat().declare(who="Ann", notation="2d6").throw(d(6, 1)).do(events.Hold()).declare(notation="d6+9")
    assert mat.throw(d(6, 2)).told("total") == [(1, None), (2, 11)]


def test_a_second_tap_does_not_take_over_dice_that_it_has_no_place_for():
    mat = Mat().declare(who="Zoë", notation="3d6").throw(d(6, 1), d(6, 2)).declare(who="Zoë", notation="2d4")
    assert waiting(mat) == [("Zoë", "2d4")]


def test_saves_that_were_taken_for_initiative_can_be_made_separate_rolls():
    mat = Mat(PLAYERS).throw(d(20, 5, "green"), d(20, 9, "purple"), d(20, 1, "pink")).name(1)
    assert (mat.told("who", "total"), mat.state.turn_order) == (
        [(1, "Skye", 5), (2, "Marek", 9), (3, "Zoë", 1)],
        None,
    )


def test_a_die_that_was_joined_twice_is_still_in_one_roll_when_it_is_split_off():
    mat = Mat().type("d6=3").type("d6=4").type("d6=5")
    mat.do(events.Join(mat.roll(3), mat.roll(2))).do(events.Join(mat.roll(2), mat.roll(1)))
    for die in (3, 2):
        mat.table.split(mat.roll(1).id, [die])
    assert sorted(record["total"] for record in mat.rolls) == [3, 4, 5]


def test_undo_strikes_out_the_roll_that_last_took_dice():
    mat = Mat(PLAYERS).declare(who="Skye", notation="2d6").throw(d(6, 1, "green")).throw(d(20, 9, "purple"))
    assert mat.throw(d(6, 2, "green")).restart().undo().told("who") == [(2, "Marek")]
