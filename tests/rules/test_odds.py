"""Odds against published values, and against icepool, which shares no code with them."""

from fractions import Fraction
from itertools import permutations

import icepool
import pytest
from icepool import d

from dicecam.dice import GO_FIRST_FACES
from dicecam.errors import DicecamError
from dicecam.rules import declare, odds_table

ROLES = ("black", "white", "red", "blue")


def odds(**fields):
    return declare(fields).odds()


def possible(chances):
    return {name: chance for name, chance in chances.items() if chance}


def chances_of(die):
    return {str(outcome): Fraction(ways, die.denominator()) for outcome, ways in die.items()}


def test_reference_values():
    assert odds(kind="attack", black=3, red=2) == {
        "success": Fraction(31427, 62208),
        "critical-success": Fraction(3481, 20736),
        "failure": Fraction(10169, 31104),
    }
    assert odds(player="d6,d8", gm="2d6")["success"] == Fraction(1123, 1728)
    assert odds(player="d10,d6", gm="d6,d4")["success"] == Fraction(77, 96)


@pytest.mark.parametrize(
    ("players", "orders", "chance"),
    [
        (None, 24, Fraction(864, 20736)),
        ("black,red,blue", 6, Fraction(1, 6)),
        ("white,red", 2, Fraction(1, 2)),
    ],
)
def test_every_turn_order_is_equally_likely(players, orders, chance):
    assert list(odds(kind="turn-order", players=players).values()) == [chance] * orders


def test_the_numbering_matters_in_a_pool():
    wins = [
        1 - odds(kind="attack", black=5, red=5, numbering=dict(zip(ROLES, letters, strict=True)))["failure"]
        for letters in permutations("ABCD")
    ]
    assert (f"{float(min(wins)):.1%}", f"{float(max(wins)):.1%}") == ("50.1%", "59.1%")


def test_an_assumed_numbering_is_stated():
    assert "black A, white B, red C, blue D" in declare({"kind": "check"}).assumption
    assert "white B, red C, blue D" not in declare({"kind": "check", "numbering": "black=B"}).assumption
    assert declare({"kind": "check", "numbering": "black=d, green=c, red=b"}).assumption is None


@pytest.mark.parametrize("letters", ["ABCD", "DCBA", "CADB"])
@pytest.mark.parametrize(
    ("kind", "counts"),
    [
        ("attack", (0, 1, 1, 0)),
        ("attack", (20, 1, 20, 0)),
        ("check", (3, 0, 2, 0)),
        ("defence", (2, 0, 4, 0)),
        ("defence", (20, 0, 20, 1)),
    ],
)
def test_go_first_agrees_with_icepool(kind, counts, letters):
    names = dict(zip(letters, ("success", "critical-success", "failure", "critical-failure"), strict=True))
    owner = {value: names[letter] for letter, faces in GO_FIRST_FACES.items() for value in faces}
    dice = [
        icepool.Die(GO_FIRST_FACES[letter]).highest(n) for letter, n in zip(letters, counts, strict=True) if n
    ]
    expected = chances_of(icepool.highest(*dice).map(owner))
    numbering = dict(zip(ROLES, letters, strict=True))
    ours = odds(kind=kind, black=counts[0], red=counts[2], blue=bool(counts[3]), numbering=numbering)
    assert possible(ours) == expected


def test_every_double_die_pairing_agrees_with_icepool():
    rolls = [roll for row in odds_table({"kind": "contest", "bonus": [2, 4], "gm_bonus": 3}) for roll in row]
    assert len(rolls) == 15 * 21
    for roll in rolls:
        player, gm = (sum(d(int(shape[1:])) for shape in dice) for dice in (roll.player, roll.gm))
        assert roll.odds()["success"] == (player + 4 >= gm + 3).probability(True)


@pytest.mark.parametrize(
    ("notation", "die"),
    [
        ("2d6+3", 2 @ d(6) + 3),
        ("4d6kl3", d(6).lowest(4, 3)),
        ("20d10kh7-2d4", d(10).highest(20, 7) - 2 @ d(4)),
        ("d8-3d6kl2", d(8) - d(6).lowest(3, 2)),
        ("d100", d(100)),
        ("3d6 vs 11", (3 @ d(6) >= 11).if_else("success", "failure")),
        ("d100 <= 45", (d(100) <= 45).if_else("success", "failure")),
    ],
)
def test_totals_agree_with_icepool(notation, die):
    assert odds(notation=notation) == chances_of(die)


def test_criticals_agree_with_icepool():
    def outcome(natural, extra):
        plain = "success" if natural + extra + 5 >= 15 else "failure"
        return {20: "critical-success", 1: "critical-failure"}.get(natural, plain)

    assert odds(notation="2d20kh1+d4+5 vs 15") == chances_of(icepool.map(outcome, d(20).highest(2), d(4)))


def test_a_table_varies_what_is_left_open():
    def pools(**fields):
        return [[(roll.black, roll.red) for roll in row] for row in odds_table(fields, largest=2)]

    assert pools(kind="check") == [[(1, 1), (1, 2)], [(2, 1), (2, 2)]]
    assert pools(kind="check", black=5) == pools(kind="check", black=5, red=9) == [[(5, 1), (5, 2)]]
    assert pools(kind="check", red=9) == [[(1, 9)], [(2, 9)]]


@pytest.mark.parametrize("fields", [{}, {"kind": "attack"}, {"player": "d6,d8"}])
def test_odds_need_a_pool(fields):
    assert not declare(fields).has_odds
    with pytest.raises(DicecamError, match="odds need"):
        odds(**fields)
