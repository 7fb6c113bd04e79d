"""Go First attacks, skill checks and defences: the single highest die decides."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Self

from pydantic import model_validator

from dicecam.errors import DicecamError
from dicecam.rules import go_first_dice
from dicecam.rules.candidate import Candidate, Scene, ask_about
from dicecam.rules.chances import highest_die_odds
from dicecam.rules.declaration import Declaration
from dicecam.rules.fields import ROLES, Count, Words
from dicecam.rules.go_first_dice import label, labelled, slot
from dicecam.rules.pool import fit_pool
from dicecam.rules.turn_order import decide_order
from dicecam.rules.verdict import Outcome, PoolDice, State, Verdict, impossible, unsure, waiting

_OUTCOMES = {
    "black": Outcome.SUCCESS,
    "white": Outcome.CRITICAL_SUCCESS,
    "red": Outcome.FAILURE,
    "blue": Outcome.CRITICAL_FAILURE,
}
_PLAYERS, _OPPONENTS = {"black", "white"}, {"red", "blue"}
_SPECIAL_DIE = {"attack": "white", "defence": "blue"}
_ROLL_NAMES = {"attack": "an attack", "check": "a skill check", "defence": "a defence"}

_PLAIN_WORDS: dict[str | None, dict[Outcome, str]] = {
    None: {Outcome.SUCCESS: "Player wins", Outcome.FAILURE: "Opponent wins"},
    "check": {Outcome.SUCCESS: "SUCCESS", Outcome.FAILURE: "FAILURE"},
    "attack": {Outcome.SUCCESS: "HIT", Outcome.FAILURE: "MISS", Outcome.CRITICAL_SUCCESS: "CRITICAL HIT"},
    "defence": {
        Outcome.SUCCESS: "DEFENDED",
        Outcome.FAILURE: "ENEMY HITS",
        Outcome.CRITICAL_FAILURE: "ENEMY CRITICAL HIT",
    },
}
_STORIES: dict[tuple[str | None, Outcome], str] = {
    ("attack", Outcome.SUCCESS): "{who} hits {enemy}{weapon}",
    ("attack", Outcome.FAILURE): "{who} misses {enemy}{weapon}",
    ("attack", Outcome.CRITICAL_SUCCESS): "CRITICAL HIT! {who} hits {enemy}{weapon}",
    ("defence", Outcome.SUCCESS): "{who} fends off {enemy}",
    ("defence", Outcome.FAILURE): "{who} is hit by {enemy}{weapon}",
    ("defence", Outcome.CRITICAL_FAILURE): "ENEMY CRITICAL HIT! {who} is hit by {enemy}{weapon}",
}


class GoFirstRoll(Declaration):
    black: Count = None
    red: Count = None
    blue: bool = False
    stat: Words = None

    @model_validator(mode="after")
    def _check_pool(self) -> Self:
        if self.blue and self.kind != "defence":
            raise DicecamError("only a defence has a blue die: leave it out, or declare a defence")
        if (self.black is None) != (self.red is None):
            colour, owner = ("red", "opponent") if self.red is None else ("black", "character")
            raise DicecamError(
                f"give the number of {colour} dice as well, or name the {owner} in a game file"
            )
        if self.black == 0 and self.kind != "attack":
            raise DicecamError("the player has no dice: this roll needs at least 1 black")
        if self.red == 0 and not self.blue:
            raise DicecamError("the opponent has no dice: this roll needs at least 1 red")
        return self

    @property
    def pool(self) -> tuple[PoolDice, ...]:
        if self.black is None or self.red is None:
            return ()
        counts = (self.black, int(self.kind == "attack"), self.red, int(self.blue))
        return tuple(PoolDice(role, "d12", count) for role, count in zip(ROLES, counts, strict=True) if count)

    @property
    def pool_words(self) -> str:
        if self.pool:
            return ", ".join(f"{dice.count} {dice.side}" for dice in self.pool)
        special = ", 1 white" if self.kind == "attack" else ", 1 blue" if self.blue else ""
        return f"black and red dice{special}"

    @property
    def assumption(self) -> str | None:
        return go_first_dice.numbering_assumption(self.numbering)

    def odds(self) -> dict[str, Fraction]:
        if not self.pool:
            raise DicecamError("odds need a pool: give the number of black dice and of red dice")
        numbering = go_first_dice.full_numbering(self.numbering)
        counts = {dice.side: dice.count for dice in self.pool}
        wins = highest_die_odds({numbering[role]: counts.get(role, 0) for role in ROLES})
        roles = [role for role in ROLES if role in counts or role in ("black", "red")]
        return {_OUTCOMES[role].value: wins[numbering[role]] for role in roles}

    def _candidates(self, scene: Scene) -> list[Candidate]:
        dice = go_first_dice.go_first_candidates(scene.dice)
        return [self._for_this_kind(die) for die in dice] if self.kind else dice

    def _for_this_kind(self, die: Candidate) -> Candidate:
        assert self.kind
        allowed = die.within(map(slot, ("black", "red", _SPECIAL_DIE.get(self.kind, "red"))))
        if allowed.options or die.problem:
            return allowed
        return replace(
            die, problem=f"{_ROLL_NAMES[self.kind]} has no {label(die)} die: take it out of the roll"
        )

    def _decide(self, dice: Sequence[Candidate]) -> Verdict:
        counts = Counter(die.side for die in dice if die.fixed)
        if not self.pool:
            if counts["white"] and counts["blue"]:
                return self._infer_turn_order(dice)
            dice = [_without_second_special(die, counts) for die in dice]
        kind = self.kind or next((kind for kind, role in _SPECIAL_DIE.items() if counts[role]), None)
        verdict = (None if self.pool else self._check_inferred(dice, counts)) or self._highest(dice, kind)
        return replace(verdict, kind=kind, warnings=go_first_dice.cross_check(dice, self.numbering))

    def _infer_turn_order(self, dice: Sequence[Candidate]) -> Verdict:
        one_of_each = [PoolDice(role, "d12", 1) for role in ROLES]
        fitted, verdict = fit_pool(dice, one_of_each, "one die of each colour")
        if verdict is None:
            return decide_order(fitted, self.numbering, players_known=True)
        if verdict.state is State.UNSURE:
            return verdict
        return impossible(
            "white and blue are never in one roll: white is for an attack and blue for a defence."
            " For a turn order roll one die of each colour, or choose the rules turn-order",
            *(die.index for die in dice if die.fixed and die.side in _SPECIAL_DIE.values()),
        )

    def _check_inferred(self, dice: Sequence[Candidate], counts: Counter[str | None]) -> Verdict | None:
        """Whether dice that nobody counted beforehand make a whole roll."""
        for kind, role in _SPECIAL_DIE.items():
            if counts[role] > 1:
                alike = (die.index for die in dice if die.fixed and die.side == role)
                return impossible(f"{_ROLL_NAMES[kind]} has one {role} die, not {counts[role]}", *alike)
        if self.kind is None and _may_be_turn_order(dice, counts):
            return ask_about(die for die in dice if not die.fixed)
        if self.one_set:
            return waiting("a pool size: with one set, declare how many black and red dice the roll has")
        return self._check_both_sides(dice)

    def _check_both_sides(self, dice: Sequence[Candidate]) -> Verdict | None:
        # What to wait for, with the roles that would do for it.
        needs = {"white": {"white"}} if self.kind == "attack" else {"black": _PLAYERS}
        needs["red"] = _OPPONENTS
        if self.blue:
            needs["blue"] = {"blue"}
        if absent := [name for name, roles in needs.items() if not any(die.sides & roles for die in dice)]:
            return waiting(" and ".join(absent), *(PoolDice(role, "d12", 1) for role in absent))
        for roles in needs.values():
            if not any(not die.optional and die.sides <= roles for die in dice):
                return ask_about(die for die in dice if die.sides & roles)
        return None

    def _highest(self, dice: Sequence[Candidate], kind: str | None) -> Verdict:
        # Some die is sure to show this much, so nothing below it can decide.
        floor = max(min(die.values) for die in dice if not die.optional)
        lowest_win: dict[str | None, int] = {}
        for die in dice:
            for (role, _), values in die.options.items():
                if winning := [value for value in values if value >= floor]:
                    lowest_win[role] = min(*winning, lowest_win.get(role, winning[0]))
        if len(lowest_win) > 1:
            tied = go_first_dice.clashes(dice).get(floor, [])
            return unsure(*tied, *(die.hold() for die in dice if _may_tip(die, lowest_win)))

        role = str(next(iter(lowest_win)))
        winner = _best(dice, {role})
        loser = _best(dice, _OPPONENTS if role in _PLAYERS else _PLAYERS)
        outcome = _OUTCOMES[role]
        # A special die that won tells the kind, even if its colour was only worked out from the rest.
        kind = kind or next((kind for kind, special in _SPECIAL_DIE.items() if special == role), None)
        inferred = self.model_copy(update={"kind": kind})
        headline = inferred._headline(
            outcome, _PLAIN_WORDS[kind][outcome], f"{labelled(winner)} beats {labelled(loser)}"
        )
        return Verdict(State.DECIDED, headline, outcome, deciding=(winner.index,))

    def _named_story(self, outcome: Outcome, who: str) -> str:
        story = _STORIES.get((self.kind, outcome))
        if story is None:
            return super()._named_story(outcome, who)
        weapon = f" with {self.using}" if self.using else ""
        return story.format(who=who, enemy=self.against or "the enemy", weapon=weapon)

    def _summary(self, dice: Sequence[Candidate]) -> str:
        return go_first_dice.by_colour(dice)


def _without_second_special(die: Candidate, counts: Counter[str | None]) -> Candidate:
    """Beside a sure white or blue die, a die of doubtful colour is black, red or what it looks like."""
    if die.fixed or not (counts["white"] or counts["blue"]):
        return die
    may_complete_turn_order = counts.total() < len(ROLES) and max(counts.values()) == 1
    ruled_out = {role for role in _SPECIAL_DIE.values() if counts[role] or not may_complete_turn_order}
    return die.within(
        option for option in die.options if option == die.seen_as or option.side not in ruled_out
    )


def _may_be_turn_order(dice: Sequence[Candidate], counts: Counter[str | None]) -> bool:
    if any(count > 1 for count in counts.values()) or sum(not die.optional for die in dice) > len(ROLES):
        return False
    unfilled = set(ROLES) - counts.keys()
    fillers = [die for die in dice if not die.fixed and die.sides & unfilled]
    return len(fillers) >= len(unfilled) and all(
        any(role in die.sides for die in fillers) for role in unfilled
    )


def _may_tip(die: Candidate, lowest_win: dict[str | None, int]) -> bool:
    """Whether the die may pass, or fall short of, another colour's winning number."""
    return die.varies and any(
        max(values) >= value
        for (own_role, _), values in die.options.items()
        for role, value in lowest_win.items()
        if role != own_role
    )


def _best(dice: Sequence[Candidate], roles: set[str]) -> Candidate:
    """The die that most surely is a side's highest."""
    return max(
        (die for die in dice if die.sides & roles),
        key=lambda die: (not die.optional, die.sides <= roles, min(die.values), die.die.sure, labelled(die)),
    )
