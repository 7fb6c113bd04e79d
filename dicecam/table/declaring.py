"""Each person's declaration: making it, changing it, repeating it and dropping it."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State
from dicecam.table import events, regrouping
from dicecam.table.audience import EVERYBODY, Audience, is_site
from dicecam.table.owning import claim, seat_of, under_own_name
from dicecam.table.players import Player
from dicecam.table.roll import Roll
from dicecam.table.state import CONSOLE_SEAT, Declared, Play, TableState
from dicecam.table.step import Step

_MOST_DECLARATIONS = 100


def seat_for(event: events.Declare, players: Sequence[Player]) -> str:
    return event.seat or event.asker or seat_of(event.declaration, players)


def declare(step: Step, event: events.Declare) -> Step:
    """For one roll: that person's open one if its pool is short or wrong, or else their next."""
    state, unique = step.state, step.moment.unique
    declaration, seat = under_own_name(event.declaration, state.players), seat_for(event, state.players)
    audience = event.audience or step.audience
    new = claim(
        step.blank(declaration, declaration_id=unique, asker=event.asker, audience=audience), state.players
    )
    meant = next((play for play in reversed(state.open) if _is_meant_for(play, new, seat)), None)
    step = step.close(
        lambda play: play != meant and _gives_way(play, seat, state) and _is_known_to(play, event.audience)
    )
    if sum(play.is_declared for play in step.state.plays) >= _MOST_DECLARATIONS:
        raise DicecamError(f"{_MOST_DECLARATIONS} declarations are waiting already: cancel some")
    if meant:
        taken = replace(meant.roll, declaration=declaration, declaration_id=unique, asker=event.asker)
        new = claim(taken, state.players)
    step = step.put(Play(new, seat, touched=state.revision + 1))
    if is_site(audience):
        return step
    others = [each for each in state.last_declared if each.seat != seat][-_MOST_DECLARATIONS:]
    return step.setting(last_declared=(*others, Declared(seat, unique, declaration, audience, event.asker)))


def change(step: Step, declaration: Declaration, declaration_id: str | None) -> Step:
    state = step.state
    play = state.declared_as(declaration_id) if declaration_id else state.declared
    if play is None and declaration_id:
        raise DicecamError("That declaration has had its verdict, or has been cancelled")
    if play is None or (not play.roll.dice and play.roll.audience != step.audience):
        return declare(step.drop(play) if play else step, events.Declare(declaration))
    declaration = under_own_name(declaration, state.players)
    is_same_person = (
        declaration.who == play.roll.declaration.who
        and declaration.is_order == play.roll.declaration.is_order
    )
    seat = play.seat if is_same_person else seat_of(declaration, state.players)
    step = step.close(lambda other: other != play and other.is_declared and other.seat == seat)
    roll = replace(play.roll, asker=play.roll.asker if is_same_person else None)
    changed = Declared(seat, roll.declaration_id or "", declaration, step.audience, roll.asker)
    others = (each for each in state.last_declared if each.seat != seat and each.id != changed.id)
    step = step.setting(last_declared=(*others, changed)).move(replace(play, roll=roll, declarer=seat))
    if roll.dice:
        return regrouping.name(step, roll, declaration)
    return step.put(
        replace(play, roll=claim(replace(roll, declaration=declaration), state.players), declarer=seat)
    )


def repeat(step: Step, seat: str | None) -> Step:
    last = next((each for each in reversed(step.state.last_declared) if seat in (None, each.seat)), None)
    if last is None:
        raise DicecamError("Nothing has been declared yet, so there is nothing to repeat")
    return declare(step, events.Declare(last.declaration, asker=last.asker))


def cancel(step: Step, event: events.Cancel) -> Step:
    """Drops a declaration, and with it any dice thrown towards it, unless they have settled the outcome."""
    state = step.state
    known = replace(state, plays=tuple(play for play in state.plays if _is_known_to(play, event.audience)))
    play = (
        (state.play(event.id) or state.declared_as(event.id)) if event.id else known.latest_open(event.seat)
    )
    if play is None or not play.is_open:
        return step
    roll = play.roll
    if not roll.dice or roll.verdict.certain:
        return step.close(lambda each: each == play)
    return step.publish(roll.without_rethrows() if roll.decided else replace(roll, undone=True))


def _is_known_to(play: Play, audience: Audience | None) -> bool:
    """A phone cannot drop what the GM has declared for its player in secret."""
    roll = play.roll
    return audience != EVERYBODY or not roll.held or roll.asker is not None or roll.shown is not None


def _gives_way(play: Play, seat: str, state: TableState) -> bool:
    """A verdict that calls for another roll, such as damage, waits until that person throws."""
    if not play.is_open and state.has_order_of(play.roll):
        return False
    is_theirs = play.seat == seat or (not play.is_open and play.roll.player == seat)
    return is_theirs and (play.is_open or not any(not each.again for each in play.roll.follow_ups))


def _is_meant_for(play: Play, new: Roll, seat: str) -> bool:
    """A roll that is complete, even if unsure, is over. So is one whose outcome is certain."""
    roll, was, declaration = play.roll, play.roll.declaration, new.declaration
    is_theirs = play.seat == seat or (
        play.declarer is None and (play.seat == CONSOLE_SEAT or seat == CONSOLE_SEAT)
    )
    is_short_or_wrong = (
        roll.dice and roll.verdict.state in (State.WAITING, State.IMPOSSIBLE) and not roll.verdict.certain
    )
    if not (
        is_theirs and is_short_or_wrong and roll.audience == new.audience and declaration.rules == was.rules
    ):
        return False
    state = replace(roll, declaration=declaration).verdict.state
    if roll.is_on_mat or (was.one_set and not was.pool):
        return state is not State.IMPOSSIBLE or (play.seat == seat and roll.verdict.state is State.IMPOSSIBLE)
    # Adding a forgotten bonus half way through must not lose the dice that were typed, or picked up.
    names = ("kind", "using", "against", "label")
    is_same_roll = was.is_declared and all(getattr(was, it) == getattr(declaration, it) for it in names)
    is_same_pool = bool(was.pool) and was.pool == declaration.pool
    return state is State.WAITING and (is_same_roll or is_same_pool)
