"""The table's state machine: one pure step for each event."""

from dataclasses import replace
from typing import assert_never

from dicecam.errors import DicecamError
from dicecam.table import (
    arrivals,
    configuring,
    confirming,
    declaring,
    events,
    mat,
    regrouping,
    secrecy,
    striking,
)
from dicecam.table.audience import CONSOLE, EVERYBODY
from dicecam.table.owning import claim
from dicecam.table.roll import Roll
from dicecam.table.state import TableState
from dicecam.table.step import Moment, Step
from dicecam.table.turns import TurnOrder


def advance(state: TableState, event: events.Event, moment: Moment) -> Step:
    """The next state, with the rolls to store and announce. An event that cannot be followed raises."""
    is_secret = state.holding or (isinstance(event, events.Thrown) and event.change.tray.secret)
    step = _follow(Step(state, moment, CONSOLE if is_secret else EVERYBODY), event)
    step = secrecy.update_public(state, step, event)
    has_changed = step.rolls or step.erased or step.state != state
    return step.setting(revision=state.revision + 1) if has_changed else step


def _follow(step: Step, event: events.Event) -> Step:
    state = step.state
    match event:
        case events.Thrown(change):
            return arrivals.thrown(step, change)
        case events.Typed(dice, who, into):
            return arrivals.typed(step, dice, who, into)
        case events.LostSight(tray):
            return mat.lose_sight(step, tray)
        case events.Declare():
            return declaring.declare(step, event)
        case events.Change(declaration, declaration_id):
            return declaring.change(step, declaration, declaration_id)
        case events.Repeat(seat):
            return declaring.repeat(step, seat)
        case events.Cancel():
            return declaring.cancel(step, event)
        case events.Correct(roll):
            return _correct(step, roll)
        case events.Name(roll, declaration):
            return regrouping.name(step, roll, declaration)
        case events.Split(roll, die_ids, source):
            return regrouping.split(step, roll, [roll.die(die_id) for die_id in sorted(set(die_ids))], source)
        case events.Join(roll, into):
            return regrouping.join(step, roll, into)
        case events.Undo(roll):
            return step if roll.undone else striking.undo(step, roll)
        case events.Restore(roll):
            return striking.restore(step, roll) if roll.undone else step
        case events.Erase(roll_ids):
            return striking.erase(step, roll_ids)
        case events.Pause(paused):
            return step.setting(paused=paused)
        case events.Hold():
            return step.setting(holding=True)
        case events.Reveal(held):
            return secrecy.reveal(step, held)
        case events.Disclose(roll):
            return secrecy.disclose(step, roll)
        case events.PassTurn(turns):
            return _with_order(_end_turn(step), _turn_order(state).moved(turns))
        case events.GiveTurn(place):
            return _with_order(_end_turn(step), _turn_order(state).at(place))
        case events.ClearOrder():
            order = state.turn_order
            return _with_order(_end_turn(step), replace(order, is_ended=True)) if order else step
        case events.Configure():
            return configuring.configure(step, event)
        case _:
            assert_never(event)


def _correct(step: Step, roll: Roll) -> Step:
    if any(die.rethrow for die in roll.dice) and (roll.undone or not step.state.play(roll.id)):
        raise DicecamError("Only a roll in play can take a rethrow: type the die's value instead")
    roll = claim(roll, step.state.players)
    return confirming.settle(step, roll) or step.publish(roll)


def _end_turn(step: Step) -> Step:
    step = step.close(lambda play: play.roll.dice and play.roll.verdict.certain)
    plays = (
        play if play.is_open else replace(play, settled=None, takes_latecomers=False)
        for play in step.state.plays
    )
    return step.setting(plays=tuple(plays))


def _turn_order(state: TableState) -> TurnOrder:
    if state.turn_order is None:
        raise DicecamError("There is no turn order yet: roll for one first")
    return state.turn_order


def _with_order(step: Step, order: TurnOrder) -> Step:
    return step.setting(orders=tuple(order if it.roll == order.roll else it for it in step.state.orders))
