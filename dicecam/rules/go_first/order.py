"""Go First turn order: one die a player, highest first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product

from dicecam.dice import GO_FIRST_FACES, ROLES
from dicecam.rules.candidate import Candidate, ask_about, shown
from dicecam.rules.go_first import dice as go_first_dice
from dicecam.rules.go_first.dice import label, labelled, role_name
from dicecam.rules.verdict import Headline, Place, State, Verdict, impossible, unsure, waiting
from dicecam.text import listed

TURN_ORDER = "turn-order"


def order_odds(players: Sequence[str], known: go_first_dice.Assignment) -> dict[str, Fraction]:
    numbering = go_first_dice.full_numbering(known)
    faces = ([(value, role) for value in GO_FIRST_FACES[numbering[role]]] for role in players)
    ways = Counter(tuple(role for _, role in sorted(throw, reverse=True)) for throw in product(*faces))
    return {", ".join(order): Fraction(ways[order], ways.total()) for order in permutations(players)}


def decide_order(
    dice: Sequence[Candidate], numbering: go_first_dice.Assignment, *, players_known: bool
) -> Verdict:
    verdict = _check_players(dice, players_known) or _rank(dice)
    warnings = go_first_dice.cross_check(dice, numbering)
    if verdict.state is State.DECIDED:
        warnings += go_first_dice.shared_numberings(dice)
    return replace(verdict, kind=TURN_ORDER, warnings=warnings)


def _check_players(dice: Sequence[Candidate], players_known: bool) -> Verdict | None:
    counts = Counter(die.side for die in dice if die.fixed)
    if doubled := [die for die in dice if die.fixed and counts[die.side] > 1]:
        colours = listed(sorted({label(die) for die in doubled}))
        problem = f"a turn order takes one die of each colour, and there is more than one {colours}"
        return impossible(problem, *(die.index for die in doubled))
    present = sum(not die.optional for die in dice)
    if present > len(ROLES):
        return impossible(f"a turn order takes 2 to 4 dice, not {present}")
    if len(dice) < 2:
        return waiting("another player's die")
    may_add_a_player = not players_known and present < len(ROLES)
    unknown = [
        die
        for die in dice
        if (may_add_a_player and die.sides - counts.keys() if die.optional else not die.fixed)
    ]
    if unknown:
        return ask_about(unknown)
    return waiting("another player's die") if present < 2 else None


def _rank(dice: Sequence[Candidate]) -> Verdict:
    if tied := go_first_dice.clashes(dice):
        return unsure(*(hold for holds in tied.values() for hold in holds))
    players = [die for die in dice if die.fixed]
    # Something that may be a second die of a colour may be the one that counts.
    values: dict[str | None, set[int]] = defaultdict(set)
    for die in dice:
        for slot, possible in die.options.items():
            values[slot.side] |= possible
    close = {
        side
        for pair in combinations((die.side for die in players), 2)
        if max(min(values[side]) for side in pair) <= min(max(values[side]) for side in pair)
        for side in pair
    }
    if close:
        return ask_about(die for die in dice if die.varies and die.sides & close)
    ranked = sorted(players, key=lambda die: -min(die.values))
    owners = Counter(die.owner for die in ranked)
    names = [die.owner if die.owner and owners[die.owner] == 1 else label(die) for die in ranked]
    results = (f"{name} {shown(die.die)}" for name, die in zip(names, ranked, strict=True))
    return Verdict(
        State.DECIDED,
        f"Turn order: {', '.join(results)}",
        parts=Headline("Turn order", f"{names[0]} goes first", ", ".join(map(labelled, ranked))),
        order=tuple(map(role_name, ranked)),
        ranking=tuple(
            Place(name, die.die.colour or die.side, die.die.value if die.die.sure else None, die.index)
            for name, die in zip(names, ranked, strict=True)
        ),
        deciding=(ranked[0].index,),
    )
