"""Go First turn order: one die a player, highest first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Annotated

from pydantic import BeforeValidator

from dicecam.dice import GO_FIRST_FACES, Doubt
from dicecam.errors import DicecamError
from dicecam.rules import go_first_dice
from dicecam.rules.candidate import Candidate, Scene, ask_about
from dicecam.rules.declaration import Declaration
from dicecam.rules.fields import ROLES, items, role_of
from dicecam.rules.go_first_dice import label, labelled
from dicecam.rules.verdict import PoolDice, State, Verdict, impossible, unsure, waiting
from dicecam.text import choose_name, listed

TURN_ORDER = "turn-order"


def _players(value: object) -> tuple[str, ...]:
    roles = tuple(choose_name(role_of(item), ROLES, "Go First colour") for item in items(value))
    if len(roles) < 2 or len(set(roles)) < len(roles):
        raise DicecamError("a turn order takes 2 to 4 dice of different colours, such as black,red")
    return roles


class TurnOrder(Declaration):
    players: Annotated[tuple[str, ...], BeforeValidator(_players)] = ()

    @property
    def pool(self) -> tuple[PoolDice, ...]:
        return tuple(PoolDice(role, "d12", 1) for role in self.players)

    @property
    def pool_words(self) -> str:
        return ", ".join(f"1 {role}" for role in self.players) or "one die for each player"

    @property
    def has_odds(self) -> bool:
        return True

    @property
    def assumption(self) -> str | None:
        return go_first_dice.numbering_assumption(self.numbering)

    def odds(self) -> dict[str, Fraction]:
        players = self.players or ROLES
        numbering = go_first_dice.full_numbering(self.numbering)
        faces = ([(value, role) for value in GO_FIRST_FACES[numbering[role]]] for role in players)
        ways = Counter(tuple(role for _, role in sorted(throw, reverse=True)) for throw in product(*faces))
        return {", ".join(order): Fraction(ways[order], ways.total()) for order in permutations(players)}

    def _candidates(self, scene: Scene) -> list[Candidate]:
        # A colour only names a player here, so any colour will do.
        seen = {go_first_dice.seen_role(die) for die in scene.dice if die.doubt is not Doubt.MAYBE_NO_DIE}
        others = sorted(role for role in seen if role and role not in ROLES)
        return go_first_dice.go_first_candidates(scene.dice, [*ROLES, *others])

    def _decide(self, dice: Sequence[Candidate]) -> Verdict:
        return decide_order(dice, self.numbering, players_known=bool(self.players))

    def _summary(self, dice: Sequence[Candidate]) -> str:
        return go_first_dice.by_colour(dice)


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
    return Verdict(
        State.DECIDED,
        f"Turn order: {', '.join(labelled(die) for die in ranked)}",
        order=tuple(label(die) for die in ranked),
        deciding=(ranked[0].index,),
    )
