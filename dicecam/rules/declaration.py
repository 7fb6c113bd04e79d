"""What is being played, and the steps of judging that every system shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict

from dicecam.dice import Box, Reading
from dicecam.rules.candidate import Candidate, Scene
from dicecam.rules.fields import Colours, Numbering, Words, one_of
from dicecam.rules.limits import MAX_DICE_JUDGED
from dicecam.rules.pool import fit_pool
from dicecam.rules.verdict import Outcome, PoolDice, Verdict, impossible, waiting
from dicecam.text import listed


class Declaration(BaseModel, ABC):
    """The rules in play, the table's habits and, if one was declared, the roll. Made by `declare`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    rules: str
    kind: str | None = None

    who: Words = None
    using: Words = None
    against: Words = None
    on_success: Words = None
    on_failure: Words = None
    cost: Words = None

    # The table's habits are accepted under any rules, so that changing the rules need not clear them.
    sides: Annotated[str, one_of("way of telling the sides apart", "colour", "half", "order")] = "colour"
    player_colour: Colours = ()
    player_half: Annotated[str, one_of("half of the mat", "left", "right", "top", "bottom")] = "left"
    numbering: Numbering = ()
    one_set: bool = False

    @property
    @abstractmethod
    def pool(self) -> tuple[PoolDice, ...]:
        """The dice to roll. Empty when the roll is inferred from whatever lands."""

    @property
    @abstractmethod
    def pool_words(self) -> str:
        """The dice to roll, in words: "3 black, 1 white, 2 red"."""

    @property
    def has_odds(self) -> bool:
        """Whether the pool is known well enough for `odds`."""
        return bool(self.pool)

    @abstractmethod
    def odds(self) -> dict[str, Fraction]:
        """The exact chance of each outcome, turn order or total."""

    @property
    def assumption(self) -> str | None:
        """What `odds` had to assume, to be shown with them."""
        return None

    @property
    def warnings(self) -> tuple[str, ...]:
        """Advice that this roll goes against."""
        return ()

    @property
    def title(self) -> str:
        """The roll in a few words: "Skye: attack with Sword against Goblin"."""
        roll = self.kind or f"{self.rules} roll"
        roll += f" with {self.using}" if self.using else ""
        roll += f" against {self.against}" if self.against else ""
        return f"{self.who}: {roll}" if self.who else roll

    def to_json(self) -> dict[str, Any]:
        """The fields from which `declare` makes an equal declaration, with no need of the game file."""
        return {"rules": self.rules, **self.model_dump(mode="json", exclude_defaults=True)}

    @abstractmethod
    def _candidates(self, scene: Scene) -> list[Candidate]:
        """What each die may be under these rules."""

    @abstractmethod
    def _decide(self, dice: Sequence[Candidate]) -> Verdict:
        """The verdict on dice that all belong to the roll and, if there is a pool, complete it."""

    @abstractmethod
    def _summary(self, dice: Sequence[Candidate]) -> str:
        """The dice in words."""

    def _story(self, outcome: Outcome, plain_words: str) -> str:
        """How a headline opens: in the game's words, as far as the declaration has any."""
        who = self.who or "The player"
        succeeded = outcome in (Outcome.SUCCESS, Outcome.CRITICAL_SUCCESS)
        own_words = self.on_success if succeeded else self.on_failure
        if own_words:
            critical = outcome in (Outcome.CRITICAL_SUCCESS, Outcome.CRITICAL_FAILURE)
            return f"{plain_words + '! ' if critical else ''}{who} {own_words}"
        return self._named_story(outcome, who) if self.who or self.against else plain_words

    def _named_story(self, outcome: Outcome, who: str) -> str:
        verb = "succeeds" if outcome in (Outcome.SUCCESS, Outcome.CRITICAL_SUCCESS) else "fails"
        critically = "critically " if outcome in (Outcome.CRITICAL_SUCCESS, Outcome.CRITICAL_FAILURE) else ""
        return f"{who} {critically}{verb}{f' against {self.against}' if self.against else ''}"

    def _headline(self, outcome: Outcome, plain_words: str, numbers: str) -> str:
        failed = outcome in (Outcome.FAILURE, Outcome.CRITICAL_FAILURE)
        cost = f" ({self.cost})" if failed and self.cost else ""
        return f"{self._story(outcome, plain_words)}: {numbers}{cost}"


def judge(
    dice: Sequence[Reading],
    declaration: Declaration,
    *,
    mat: Box | None = None,
    throws: Sequence[int] | None = None,
    owners: Sequence[str | None] | None = None,
    final: bool = False,
) -> Verdict:
    """The verdict on all the dice of one roll. Whatever the camera saw, this does not raise.

    `mat` is the watched area, for sides told by halves. `throws` gives each die the number of the throw
    that brought it, for sides told by order; without it, all the dice landed together.
    """
    if len(dice) > MAX_DICE_JUDGED:
        return impossible(f"{len(dice)} dice are too many for one roll: the limit is {MAX_DICE_JUDGED}")
    seen = declaration._candidates(Scene(dice, mat, throws))
    # Something that may be no die, and could not be one of this roll's, is just clutter.
    candidates = [die for die in seen if not (die.problem and die.optional)]
    verdict = _refuse_strangers(candidates)
    if verdict is None and declaration.pool:
        candidates, verdict = fit_pool(candidates, declaration.pool, declaration.pool_words)
    if verdict is None:
        verdict = declaration._decide(candidates) if candidates else waiting("dice")
    sides = {die.index: die.side for die in candidates}
    return replace(
        verdict,
        kind=verdict.kind or declaration.kind,
        who=declaration.who,
        summary=declaration._summary(candidates),
        sides=tuple(sides.get(index) for index in range(len(dice))),
        warnings=declaration.warnings + verdict.warnings,
    )


def _refuse_strangers(dice: Sequence[Candidate]) -> Verdict | None:
    problems = {die.index: die.problem for die in dice if die.problem}
    return impossible(listed(sorted(set(problems.values()))), *problems) if problems else None
