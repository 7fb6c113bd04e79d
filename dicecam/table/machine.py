"""The table's state machine. docs/architecture.md draws it."""

from dataclasses import replace
from typing import assert_never

from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State
from dicecam.table import arrivals, events, regrouping
from dicecam.table.players import claim
from dicecam.table.roll import Roll
from dicecam.table.state import Declared, Status, TableState
from dicecam.table.step import Moment, Step
from dicecam.table.throws import UNTRACKED
from dicecam.table.turns import TurnOrder


def advance(state: TableState, event: events.Event, moment: Moment) -> Step:
    """The next state, with the rolls to store and announce. An event that cannot be followed raises."""
    step = _follow(Step(state, moment), event)
    return step.setting(revision=state.revision + 1) if step.rolls or step.state != state else step


def _follow(step: Step, event: events.Event) -> Step:
    state = step.state
    match event:
        case events.Thrown(throw):
            return step if state.paused else arrivals.thrown(step, throw)
        case events.Typed(dice):
            return arrivals.typed(step, dice)
        case events.LostSight():
            return _lose_sight(step)
        case events.Declare(declaration):
            return _declare(step, declaration)
        case events.Change(declaration):
            return _change(step, declaration)
        case events.Repeat():
            if state.last_declared is None:
                raise DicecamError("Nothing has been declared yet, so there is nothing to repeat")
            return _declare(step, state.last_declared.declaration)
        case events.Cancel(declaration_id):
            is_meant = declaration_id is None or (state.declared and state.declared.id == declaration_id)
            return _cancel(step) if is_meant else step
        case events.Correct(roll):
            return _correct(step, roll)
        case events.Name(roll, declaration):
            return regrouping.name(step, roll, declaration)
        case events.Split(roll, die_ids):
            return regrouping.split(step, roll, [roll.die(die_id) for die_id in set(die_ids)])
        case events.Join(roll, into):
            return regrouping.join(step, roll, into)
        case events.Undo(roll):
            return step if roll.undone else _undo(step, roll)
        case events.Restore(roll):
            return _restore(step, roll) if roll.undone else step
        case events.Pause(paused):
            return step.setting(paused=paused)
        case events.Hold():
            # Dice thrown in secret must not join a verdict that the audience has.
            return step if state.holding else step.setting(holding=True, closes_at_s=None)
        case events.Reveal(held):
            for roll in held:
                step = step if roll.undone else step.publish(replace(roll, held=False))
            return step.setting(holding=False)
        case events.PassTurn(turns):
            return _end_turn(step).setting(turns=_turn_order(state).moved(turns))
        case events.GiveTurn(place):
            return _end_turn(step).setting(turns=_turn_order(state).at(place))
        case events.ClearOrder():
            return step.setting(turns=state.turns and replace(state.turns, places=(), earlier=None))
        case events.Configure(standing, players, initiative):
            return _set_standing(step, standing).setting(players=players, initiative=initiative)
        case _:
            assert_never(event)


def _lose_sight(step: Step) -> Step:
    roll = step.state.roll
    roll = roll and roll.updated(*(replace(die, track=UNTRACKED) for die in roll.dice if die.track))
    return step.setting(roll=roll, closes_at_s=None)


def _declare(step: Step, declaration: Declaration) -> Step:
    """For one roll: the one in play if its pool is short or wrong, or else the next."""
    roll = step.state.in_play
    if roll and _is_meant_for(roll, declaration):
        taken = replace(roll, declaration=declaration, declaration_id=step.moment.unique)
        return step.arm(declaration).play(taken)
    return step.move_on().arm(declaration)


def _is_meant_for(roll: Roll, declaration: Declaration) -> bool:
    """A roll that is complete, even if unsure, is over. So is one whose outcome is certain."""
    was, roller = roll.declaration, roll.verdict.who
    is_open = roll.verdict.state in (State.WAITING, State.IMPOSSIBLE) and not roll.verdict.certain
    if not is_open or declaration.rules != was.rules or (was.who and declaration.who not in (None, roller)):
        return False
    if roll.is_on_mat:
        return True
    # Adding a forgotten bonus half way through must not lose the dice that were typed, or picked up.
    names = ("kind", "using", "against", "label")
    is_same_roll = was.is_declared and all(getattr(was, it) == getattr(declaration, it) for it in names)
    is_same_pool = bool(was.pool) and was.pool == declaration.pool
    goes_on = replace(roll, declaration=declaration).verdict.state is State.WAITING
    return goes_on and (is_same_roll or is_same_pool)


def _change(step: Step, declaration: Declaration) -> Step:
    declared, roll = step.state.declared, step.state.in_play
    if declared is None:
        return _declare(step, declaration)
    if roll and roll.declaration_id == declared.id:
        return regrouping.name(step, roll, declaration)
    return step.setting(last_declared=replace(declared, declaration=declaration))


def _cancel(step: Step) -> Step:
    """Drops the declaration, and with it any dice thrown towards it, unless they have settled the outcome."""
    roll = step.state.in_play
    if roll and roll.verdict.certain:
        return step.move_on()
    step = step.mark_declared(Status.CANCELLED)
    return step.publish(replace(roll, undone=True)) if roll and not roll.decided else step


def _correct(step: Step, roll: Roll) -> Step:
    in_play = step.state.in_play
    if any(die.rethrow for die in roll.dice) and not (in_play and in_play.id == roll.id):
        raise DicecamError("Only the roll in play can take a rethrow: type the die's value instead")
    return step.publish(claim(roll, step.state.players))


def _undo(step: Step, roll: Roll) -> Step:
    """If it was the latest roll and was declared, it can be thrown again."""
    step = step.publish(replace(roll, undone=True))
    declared = step.state.last_declared
    if declared and declared.id == roll.declaration_id and step.state.in_play is None:
        return step.arm(declared.declaration, retry_of=roll.id)
    return step


def _restore(step: Step, roll: Roll) -> Step:
    if roll.joined_to:
        raise DicecamError("Its dice have joined another roll: split them off from that one instead")
    state = step.state
    roll = replace(roll.without_rethrows(), undone=False, held=roll.held and state.holding)
    retry = state.declared
    if retry and retry.status is Status.ARMED and retry.retry_of == roll.id and roll.declaration_id:
        return step.setting(last_declared=Declared(roll.declaration_id, roll.declaration)).play(roll)
    if retry and retry.id != roll.declaration_id and not state.in_play:
        step = step.setting(roll=None)  # The next dice belong to that declaration, and not to this roll.
    return step.publish(roll)


def _end_turn(step: Step) -> Step:
    roll = step.state.in_play
    return step.move_on() if roll and roll.verdict.certain else step.setting(closes_at_s=None)


def _turn_order(state: TableState) -> TurnOrder:
    if state.turn_order is None:
        raise DicecamError("There is no turn order yet: roll for one first")
    return state.turn_order


def _set_standing(step: Step, standing: Declaration) -> Step:
    if standing.rules != step.state.standing.rules:
        step = step.move_on().setting(last_declared=None)
    elif standing != step.state.standing and not step.state.declared:
        step = step.move_on()
    return step.setting(standing=standing)
