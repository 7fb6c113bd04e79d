"""The steps of judging that every system shares."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import NamedTuple

from dicecam.dice import Box, Doubt, Reading
from dicecam.rules.candidate import Candidate, Landing, ask_about
from dicecam.rules.declaration import Declaration, FollowUp, Outlook
from dicecam.rules.limits import MAX_DICE_JUDGED
from dicecam.rules.verdict import (
    Headline,
    Outcome,
    State,
    Verdict,
    chance_of_success,
    impossible,
    percent,
    waiting,
)
from dicecam.text import listed

_WORST_TO_BEST = (
    Outcome.CRITICAL_FAILURE,
    Outcome.FAILURE,
    Outcome.PARTIAL,
    Outcome.SUCCESS,
    Outcome.CRITICAL_SUCCESS,
)


@dataclass(frozen=True)
class Luck:
    """What a roll gave, among all that it could have."""

    chances: tuple[Fraction, ...]
    """Of each possible result, from the worst for the roller to the best."""
    place: int
    """Which of them came up."""
    chance: Fraction | None
    """Of success, for a roll that could fail."""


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
    that brought it; without it, all the dice landed together. `owners` names the players in a turn order.
    `final` says that no more dice will come, which turns a certain outcome into the verdict.
    """
    roll, counted, verdict = weigh(Landing(dice, mat, throws, owners), declaration, final)
    if verdict.state is not State.WAITING or roll is None:
        return verdict
    roll = roll.model_copy(update={"kind": verdict.kind})
    outlook = roll.outlook(counted, verdict)
    if outlook is None:
        return verdict
    if outlook.certain and final:
        return _closed(verdict, outlook.closing or roll.verdict(outlook.certain, outlook.so_far))
    return _with_outlook(verdict, roll, outlook)


class Weighed(NamedTuple):
    roll: Declaration | None
    """What the dice were taken for. None if they may be several rolls."""
    counted: list[Candidate]
    verdict: Verdict


def weigh(landing: Landing, declaration: Declaration, final: bool = False) -> Weighed:
    """The dice that count and the verdict on them, with no look ahead."""
    if len(landing.dice) > MAX_DICE_JUDGED:
        problem = f"{len(landing.dice)} dice are too many for one roll: the limit is {MAX_DICE_JUDGED}"
        return Weighed(None, [], impossible(problem))
    ways = [_weigh_as(landing, roll) for roll in declaration.meanings(landing, final)]
    if len(ways) == 1:
        return ways[0]
    undecided = (way.verdict for way in ways if way.verdict.state is not State.DECIDED)
    verdict = next(undecided, None) or _either([way.verdict for way in ways], declaration)
    return Weighed(None, ways[0].counted, replace(verdict, modifiers=declaration.modifiers))


def _either(verdicts: Sequence[Verdict], declaration: Declaration) -> Verdict:
    """For dice thrown with advantage or with disadvantage, say. Only what the verdicts share is kept."""
    first = verdicts[0]
    differing = [it.name for it in fields(Verdict) if len({getattr(each, it.name) for each in verdicts}) > 1]
    if "headline" not in differing:
        return first
    is_one_result = first.outcome is not None and "result" not in differing
    title = (
        first.parts.title if is_one_result else listed(dict.fromkeys(it.parts.title for it in verdicts), "or")
    )

    def way(verdict: Verdict) -> str:
        said = (verdict.parts.numbers,) if is_one_result else (verdict.parts.title, verdict.parts.numbers)
        implied = listed(words for words in verdict.modifiers if words not in declaration.modifiers)
        return f"{': '.join(filter(None, said))} with {implied}"

    ways = ", or ".join(map(way, verdicts))
    subject = declaration.title if declaration.using or declaration.against else declaration.who
    headline = ". ".join(filter(None, (subject, f"{title}: {ways}" if is_one_result else ways)))
    blank = Verdict(State.DECIDED, headline, parts=Headline(title, first.parts.story, ways))
    return replace(first, **{name: getattr(blank, name) for name in differing})


def _weigh_as(landing: Landing, declaration: Declaration) -> Weighed:
    throws, owners = landing.throws or [0] * len(landing.dice), landing.owners or [None] * len(landing.dice)
    seen = [
        replace(die, throw=throws[die.index], owner=owners[die.index])
        for die in declaration.candidates(landing)
        # Something that may be no die, and could not be one of this roll's, is just clutter.
        if not (die.problem and die.optional)
    ]
    strays, dice = [die for die in seen if die.stray], [die for die in seen if not die.stray]
    verdict = _refuse_misfits(dice) or _ask_if_thrown(dice, declaration)
    if verdict is None:
        dice, verdict = declaration.fit(dice)
    if verdict is None:
        verdict = declaration.decide(dice) if dice else waiting("dice")
    sides = {die.index: die.side for die in dice}
    told = replace(
        verdict,
        kind=verdict.kind or declaration.kind,
        who=declaration.who,
        label=declaration.label,
        modifiers=declaration.modifiers,
        summary=declaration.summary(dice),
        sides=tuple(sides.get(index) for index in range(len(landing.dice))),
        strays=tuple(die.index for die in strays),
        notes=tuple(dict.fromkeys(f"{die.problem}, and is ignored" for die in strays)),
        warnings=declaration.warnings + verdict.warnings,
    )
    return Weighed(declaration, dice, told)


def follow_ups(
    dice: Sequence[Reading],
    declaration: Declaration,
    *,
    mat: Box | None = None,
    throws: Sequence[int] | None = None,
) -> tuple[FollowUp, ...]:
    """What the game lets follow these dice, likeliest first. Nothing unless they are decided."""
    roll, counted, verdict = weigh(Landing(dice, mat, throws), declaration)
    return tuple(roll.follow_ups(counted, verdict)) if roll and verdict.state is State.DECIDED else ()


def luck(
    dice: Sequence[Reading],
    declaration: Declaration,
    *,
    mat: Box | None = None,
    throws: Sequence[int] | None = None,
) -> Luck | None:
    """A finished roll against its exact odds. None with no verdict, no odds, or no better and worse."""
    landing = Landing(dice, mat, throws)
    verdict = judge(dice, declaration, mat=mat, throws=throws, final=True)
    if verdict.state is not State.DECIDED:
        return None
    roll, counted, _ = weigh(landing, declaration, final=True)
    odds = roll.odds_of(counted, verdict) if roll else None
    if odds and verdict.outcome:
        outcomes = [outcome for outcome in _WORST_TO_BEST if odds.get(outcome) or outcome is verdict.outcome]
        chances = tuple(odds.get(outcome, Fraction()) for outcome in outcomes)
        return Luck(chances, outcomes.index(verdict.outcome), chance_of_success(odds))
    if odds and verdict.total is not None:
        # The last total of exploding dice is "31 or more".
        reached = sum(int(total.split()[0]) <= verdict.total for total in odds)
        return Luck(tuple(odds.values()), max(0, reached - 1), None)
    return None


def _refuse_misfits(dice: Sequence[Candidate]) -> Verdict | None:
    problems = {die.index: die.problem for die in dice if die.problem}
    return impossible(listed(sorted(set(problems.values()))), *problems) if problems else None


def _ask_if_thrown(dice: Sequence[Candidate], declaration: Declaration) -> Verdict | None:
    """Dice that may only have been moved must be settled first if they are the whole roll, or too many."""
    maybes = [die for die in dice if die.die.doubt is Doubt.MAYBE_MOVED]
    are_too_many = 0 < sum(each.count for each in declaration.pool) < len(dice)
    return ask_about(maybes) if maybes and (len(maybes) == len(dice) or are_too_many) else None


def _with_outlook(verdict: Verdict, roll: Declaration, outlook: Outlook) -> Verdict:
    chance = chance_of_success(outlook.odds) if outlook.odds else None
    if outlook.certain:
        name = outlook.closing.parts.title.lower() if outlook.closing else roll.outcome_name(outlook.certain)
        return replace(
            verdict,
            headline=f"a certain {name}: {outlook.so_far or roll.pool_words}",
            parts=replace(verdict.parts, title=f"Certain {name}", numbers=outlook.so_far),
            chance=Fraction(outlook.certain.succeeded) if roll.has_odds else None,
            certain=outlook.certain,
        )
    numbers = ": ".join(filter(None, (outlook.so_far, outlook.needs)))
    aside = "" if chance is None else f"{percent(chance, 0)} to {roll.goal}"
    parts = replace(verdict.parts, numbers=numbers, aside=aside)
    return replace(verdict, parts=parts, chance=chance, needs=outlook.needs)


def _closed(waited: Verdict, decided: Verdict) -> Verdict:
    return replace(
        waited,
        state=State.DECIDED,
        headline=decided.headline,
        parts=decided.parts,
        outcome=decided.outcome,
        result=decided.result,
        missing=(),
        waiting_for=None,
        asked=False,
        rethrow=(),
    )
