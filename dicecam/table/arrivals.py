"""Dice arrive, thrown or typed: they amend the roll in play, or begin the next."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.dice import Reading
from dicecam.errors import DicecamError
from dicecam.rules import State
from dicecam.table import belonging, regrouping, throws
from dicecam.table.players import claim
from dicecam.table.roll import Arrival, Roll
from dicecam.table.step import NewPicture, Step
from dicecam.tracking.throw import Throw

STRAGGLER_S = 3
"""For this long after a verdict, a die that lands still joins the roll."""


def thrown(step: Step, throw: Throw) -> Step:
    before = step.state.roll
    if before is None:
        return _begin(step, throw)
    if before.undone:
        return _begin(step.setting(roll=throws.follow_dice(before, throw)), throw)
    is_closed = belonging.is_closed(before, throw, step.state.closes_at_s, step.state.players)
    roll = throws.amend(before, throw, is_closed, step.state.players)
    if roll is None:
        step = step.setting(roll=throws.follow_dice(before, throw))
        return _begin(step, throw)
    if not roll.dice:
        return _begin(_start_again(step, before), throw)
    if roll.pictures != before.pictures:
        return _land(step, claim(roll, step.state.players), throw)
    if len(roll.dice) != len(before.dice):
        return step.play(claim(replace(roll, time_s=throw.time_s), step.state.players))
    if [die.rethrow for die in roll.dice] != [die.rethrow for die in before.dice]:
        return step.play(roll)
    return step.setting(roll=roll)


def typed(step: Step, dice: Sequence[Reading]) -> Step:
    """The rest of a roll that is waiting for them, or else a roll of their own."""
    if not dice:
        raise DicecamError("Type at least one die")
    arrivals: list[Arrival] = [(None, reading) for reading in dice]
    roll = step.state.in_play
    if roll is None or not belonging.takes_typed(roll, arrivals):
        step = _leave_for(step, arrivals)
        roll = step.next_roll()
    if not roll.declaration.pool:
        # Typing is not limited by the dice that the table owns.
        roll = replace(roll, declaration=roll.declaration.model_copy(update={"one_set": False}))
    roll = claim(roll.with_throw(arrivals), step.state.players)
    if not roll.counted:
        raise DicecamError("; ".join(roll.verdict.notes))
    if roll.verdict.state is State.IMPOSSIBLE and not regrouping.spare_dice(roll):
        raise DicecamError(roll.verdict.headline)
    return regrouping.play_apart(step, roll)


def _begin(step: Step, throw: Throw) -> Step:
    arrivals: list[Arrival] = list(throw.thrown.items())
    if not throws.brings_dice(throw):
        return step
    begun = _leave_for(step, arrivals)
    roll = throws.with_picture(begun.next_roll().with_throw(arrivals), throw)
    if not roll.counted:
        return replace(step, notes=roll.verdict.notes)
    return _land(begun, claim(roll, step.state.players), throw)


def _land(step: Step, roll: Roll, throw: Throw) -> Step:
    """Plays a roll that this throw has begun or changed. Its first verdict starts the time for stragglers."""
    step = regrouping.play_apart(step.keeping(NewPicture(roll.id, len(roll.pictures) - 1)), roll)
    in_play = step.state.in_play
    if not (in_play and in_play.is_complete):
        return step.setting(closes_at_s=None)
    closes_at_s = step.state.closes_at_s
    return step.setting(closes_at_s=throw.time_s + STRAGGLER_S if closes_at_s is None else closes_at_s)


def _leave_for(step: Step, arrivals: Sequence[Arrival]) -> Step:
    """Ends the roll in play, because these dice begin the next."""
    roll = step.state.in_play
    if roll is None or roll.decided or roll.verdict.certain:
        return step.move_on()
    is_another_try = roll.verdict.state is State.IMPOSSIBLE or belonging.is_whole_roll(roll, arrivals)
    return _start_again(step, roll) if is_another_try else step.move_on()


def _start_again(step: Step, roll: Roll) -> Step:
    """A declared roll that is thrown afresh is struck out, so that its declaration gives one roll only."""
    declared = step.state.declared
    if declared is None or declared.id != roll.declaration_id:
        return step.move_on()
    return step.publish(replace(roll, undone=True)).move_on().arm(declared.declaration)
