"""The notation: typed, thrown die by die, and its odds against icepool."""

from fractions import Fraction

import icepool
import pytest
from dice_builders import doubtful, held
from hypothesis import given, settings
from hypothesis import strategies as st

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import PoolDice, declare, judge


def typed(notation, values, **fields):
    roll = declare({"notation": notation, **fields})
    return judge(roll.typed_dice({"dice": values}), roll)


def seen(shape, value, colour="red"):
    return Reading(shape, value, colour, box=(0, 0, 9, 9))


def thrown(notation, *throws, **fields):
    dice = [(number, die) for number, throw in enumerate(throws) for die in throw]
    roll = declare({"notation": notation, **fields})
    return judge([die for _, die in dice], roll, throws=[number for number, _ in dice])


@pytest.mark.parametrize(
    ("notation", "values", "total"),
    [
        ("1d6 + -1", "3", 2),
        ("1d6 \u2013 1", "3", 2),
        ("2W6", "3,4", 7),
        ("2d6", "3 + 4", 7),
        ("4d6d1", "1,4,5,6", 15),
        ("1d20+5 adv", "3,17", 22),
        ("d20+d4 dis", "3,17,2", 5),
        ("(1d8+3)*2", "5", 16),
        ("3d6/2", "1,2,4", 3),
        ("(d4-4)/2", "1", -2),
        ("d6!", "6,6,2", 14),
        ("2d6!>=5", "5,1,6,4", 16),
        ("d6!+d4", "6,2,3", 11),
        ("3d6!kh2", "6,1,2,5", 11),
        ("2d6r1", "1,3,1,4", 7),
        ("2d6r<3", "3,2,2,5", 8),
        ("2d6r<=3", "3,4,5", 9),
        ("2d6r1r2", "1,2,3,4", 7),
        ("2d6ro<3", "1,3,2", 5),
        ("4d6r1d1", "1,2,5,6,3", 14),
        ("5d10cs>=8", "1,8,10,4,9", 3),
        ("3d10cs<=4", "4,5,1", 2),
        ("2d10!cs>=8", "10,3,8", 2),
        ("4dF+2", "1,0,-1,1", 3),
        ("4dF", "+ - - 0", -1),
        ("4dF", "d6=1,dF=-1,dF=+,d6=0", 1),
        ("d2", "3", 1),
        ("2d3", "3,6", 5),
        ("d66", "3,4", 34),
        ("d00", "70", 70),
        ("d100", "d10=7,d10=3", 73),
        ("d100", "7,0", 70),
        ("d100", "70,3", 73),
        ("d100", "73", 73),
        ("d100", "100", 100),
        ("d100", "d10=0,d10=0", 100),
        ("5d10>=8", "1,1,2,2,3", 9),
        ("/r 1d6[fire] + 1d6[cold]", "5,2", 7),
    ],
)
def test_totals(notation, values, total):
    verdict = typed(notation, values)
    assert (verdict.state, verdict.total) == ("decided", total)


@pytest.mark.parametrize(
    ("notation", "value", "outcome", "natural"),
    [
        ("d20+11 dc 10 nocrit", 1, "success", 1),
        ("d20+11 dc 10", 1, "critical-failure", 1),
        ("d20 dc 25 nocrit", 20, "failure", 20),
        ("d20 vs 25 crit 19", 19, "critical-success", None),
        ("d20 crit 19 vs 15", 18, "success", None),
        ("d20 <= 10", 20, "failure", 20),
        ("d20+5", 20, None, 20),
        ("d20+5", 1, None, 1),
        (None, "d20=20,d6=1", None, 20),
        (None, "d20=20,d20=1", None, None),
    ],
)
def test_naturals_and_criticals(notation, value, outcome, natural):
    verdict = typed(notation, str(value))
    assert (verdict.outcome, verdict.natural) == (outcome, natural)
    assert natural is None or f"natural {natural}" in verdict.headline


@pytest.mark.parametrize("notation", ["1d20+5 # Stealth roll", "1d20[Stealth roll]+5"])
def test_a_label_and_the_modifiers_reach_the_verdict(notation):
    verdict = typed(notation, "11,3", modifier=-2, advantage="Advantage", who="Skye")
    assert (verdict.label, verdict.modifiers) == ("Stealth roll", ("+5", "-2", "advantage"))
    assert verdict.headline == "Skye rolls 14 for Stealth roll on 2d20kh1+3"
    assert (verdict.deciding, verdict.dropped) == ((0,), (1,))


@pytest.mark.parametrize(("notation", "warns"), [("5d10>=8", True), ("5d10>=11", False), ("d10>=8", False)])
def test_a_target_that_other_tools_would_count_successes_for(notation, warns):
    stored = declare(declare({"notation": notation}).to_json())
    assert ["5d10cs>=8" in warning for warning in stored.warnings] == [True] * warns


@pytest.mark.parametrize(
    ("notation", "words"),
    [
        ("2d6+x", 'at character 5, "x" is not understood'),
        ("[fire] 2d6)", 'at character 11, "\\)"'),
        ("10d6 d4", "at character 6"),
        ("d4+2d7", "at character 5, a d7"),
        ("d20cs>19", "write crit 19"),
        ("d6 crit 19", "crit is for one kept d20"),
        ("d20 crit 1", "2 to 20"),
        ("2d6 adv", "needs a single d20"),
        ("d20 adv dis", "once"),
        ("d6r<7", "for ever"),
        ("d6!>=1", "for ever"),
        ("d6r<6!", "for ever"),
        ("d6/0", "divide by a number"),
        ("6/d6", "divide by a number"),
        ("d6+d3", "which d6 is which"),
        ("d100!", "two dice"),
        ("4d6!d1", "say how many to keep"),
        ("13d6r1kh3", "limit is 12"),
        ("d6*999999999*999999999", "too large"),
    ],
)
def test_an_error_points_at_the_place(notation, words):
    with pytest.raises(DicecamError, match=words):
        declare({"notation": notation})


@pytest.mark.parametrize(
    ("notation", "values", "numbers"),
    [
        ("2d6ro<3-1", "3,1,2", "3 + 2 - 1 on 2d6ro<3-1"),
        ("d20+5 adv vs 13", "2,17", "17 + 5 = 22 against 13"),
        ("d8*2", "4", "on d8*2"),
        (None, "d20=17 d8=5", "17 + 5"),
        (None, "d20=17", ""),
        (None, "d100=70 d10=0", ""),
    ],
)
def test_the_working_shows_only_the_dice_that_count(notation, values, numbers):
    assert typed(notation, values).parts.numbers == numbers


def test_a_reroll_is_asked_for_and_takes_the_place_of_the_old_die():
    first = [seen("d6", 1), seen("d6", 5)]
    waiting = thrown("2d6ro<3", first)
    assert (waiting.waiting_for, waiting.asked) == ("the d6 showing 1 to be thrown again", True)
    assert (waiting.rethrow, waiting.missing) == ((0,), (PoolDice(None, "d6", 1),))
    done = thrown("2d6ro<3", first, [seen("d6", 2)])
    assert (done.total, done.replaced, done.deciding) == (7, (0,), (1, 2))
    assert thrown("2d6ro<3", first, [seen("d6", 2)], [seen("d6", 6)]).extra == (3,)


def test_the_first_throw_is_made_whole_before_a_reroll_is_asked_for():
    verdict = thrown("2d6ro<3", [seen("d6", 1)])
    assert (verdict.waiting_for, verdict.rethrow) == ("1 more d6", ())


def test_each_explosion_is_asked_for():
    assert thrown("2d6!", [seen("d6", 6), seen("d6", 6)]).waiting_for == "2 more d6"
    assert thrown("d6!", [seen("d6", 2), seen("d6", 6), seen("d6", 6)]).total == 14


def test_doubt_is_settled_before_it_can_call_for_a_die():
    assert held(thrown("2d6! vs 2", [seen("d6", 3), doubtful("red", 2, 6, shape="d6")])) == [1]
    assert thrown("2d6! vs 2", [seen("d6", 3), doubtful("red", 2, 3, shape="d6")]).outcome == "success"
    assert thrown("d6r<3", [doubtful("red", 1, 2, shape="d6")], [seen("d6", 4)]).total == 4
    assert held(thrown("d6!", [seen("d6", 3), doubtful("red", 6, doubt=Doubt.MAYBE_NO_DIE, shape="d6")])) == [
        1
    ]


@pytest.mark.parametrize(("notation", "shape"), [("d100", "d10"), ("d66", "d6")])
def test_tens_are_told_by_colour_or_by_being_thrown_first(notation, shape):
    red, blue = seen(shape, 5), seen(shape, 3, "blue")
    assert thrown(notation, [red]).state == "waiting"
    assert (thrown(notation, [red], [blue]).total, thrown(notation, [blue], [red]).total) == (53, 35)
    assert thrown(notation, [red], [blue], tens_colour="blue").total == 35
    assert thrown(notation, [red, blue], tens_colour="red").total == 53
    assert "may be the tens or the units" in thrown(notation, [red, blue]).headline
    assert thrown(notation, [red, seen(shape, 5, "blue")]).total == 55


def test_a_bonus_die_joins_the_notation():
    roll = declare({"notation": "d20+5 vs 15 # Stealth", "modifier": 1}).adding("d4")
    assert (roll.pool_words, roll.label) == ("d20+d4+6 vs 15", "Stealth")


DEPTH = 12
"""Explosions that icepool follows. Every target here is below what that many would give."""


@st.composite
def terms(draw, sides):
    """A term in notation, and the same as icepool's die."""
    count, plain = draw(st.integers(1, 3)), icepool.d(sides)
    reroll = draw(st.sampled_from(["", "", "r1", "ro<3", "r<=2"]))
    low = [1] if reroll == "r1" else [1, 2]
    die = plain.reroll(low, depth=1 if "o" in reroll else "inf") if reroll else plain
    explode = draw(st.sampled_from(["", "", "!", f"!>={sides}", f"!>={sides - 1}"])) if sides > 4 else ""
    top = range(int(explode[3:] or sides), sides + 1) if explode else ()
    end = draw(st.sampled_from(["", "cs>=4", "cs<=2"] + ([] if explode else ["kh1", "kl1", f"kh{count}"])))
    score = {"cs>=4": lambda face: int(face >= 4), "cs<=2": lambda face: int(face <= 2)}.get(
        end, lambda face: face
    )
    if explode and end == "cs<=2":
        die = die.reroll(top, depth="inf").map(score)
    elif explode:
        die = die.map(
            lambda face: score(face) + icepool.Again if face in top else score(face),
            again_depth=DEPTH,
            again_end=999,
        )
    else:
        die = die.map(score)
    keep = {"kh": die.highest, "kl": die.lowest}.get(end[:2])
    return f"{count}d{sides}{reroll}{explode}{end}", keep(count, int(end[2:])) if keep else count @ die


@settings(max_examples=60)
@given(terms(6), terms(4), st.sampled_from("+-*"), st.integers(-3, 3), st.integers(1, 2), st.integers(-2, 3))
def test_the_chance_of_reaching_a_target_agrees_with_icepool(one, other, sign, modifier, divisor, target):
    other = ("d4", icepool.d4) if sign == "*" else other
    both = {"+": one[1] + other[1], "-": one[1] - other[1], "*": one[1] * other[1]}[sign]
    target += 0 if sign == "-" else 0 if "cs" in one[0] else 9
    if sign == "-" and "!" in one[0] and "cs" in one[0]:
        target -= 12
    roll = declare({"notation": f"({one[0]}{sign}{other[0]}{modifier:+})/{divisor} vs {target}"})
    assert roll.odds()["success"] == ((both + modifier) // divisor).probability(">=", target)
    assert declare(roll.to_json()) == roll


@pytest.mark.parametrize(
    ("notation", "die"),
    [
        ("4dF+2", 4 @ icepool.Die([-1, 0, 1]) + 2),
        ("2d3", 2 @ icepool.d3),
        ("d2", icepool.d2),
        ("d66", 10 * icepool.d6 + icepool.d6),
        ("d00", 10 * icepool.d10 - 10),
        ("4d6ro1d1", icepool.d6.reroll([1], depth=1).highest(4, 3)),
        ("4d6kh2cs>=5", icepool.d6.map(lambda face: int(face >= 5)).highest(4, 2)),
        ("3d6!kh2", icepool.d6.explode_to_pool(3, depth=2).highest(2).sum()),
    ],
)
def test_every_total_agrees_with_icepool(notation, die):
    assert declare({"notation": notation}).odds() == {str(total): die.probability(total) for total in die}


def test_exploding_dice_have_exact_totals_and_an_exact_tail():
    odds = declare({"notation": "2d6!+1"}).odds()
    *totals, tail = odds
    die = 2 @ icepool.d6.explode(depth=DEPTH) + 1
    assert [odds[total] for total in totals] == [die.probability(int(total)) for total in totals]
    assert odds[tail] == die.probability(">=", int(tail.removesuffix(" or more"))) < Fraction(1, 1000)
    assert declare({"notation": "d6! vs 601"}).odds()["success"] == Fraction(1, 6**100)


@pytest.mark.parametrize("notation", ["d6! vs 999999999", "d6!-d8! vs 0", "d20*1000+d12*50+d10*7+d8*100000"])
def test_a_roll_whose_odds_are_out_of_reach_can_still_be_played(notation):
    roll = declare({"notation": notation})
    with pytest.raises(DicecamError, match="there are no odds"):
        roll.odds()
    assert not roll.has_odds
    assert judge(roll.typed_dice({"dice": "1 " * len(roll.pool)}), roll).state == "decided"
