"""Open rolls follow a change of the table's rules, habits and players."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.rules import HABITS, Declaration
from dicecam.table import events
from dicecam.table.owning import claim
from dicecam.table.players import Player, called, with_id
from dicecam.table.roll import PoolDie
from dicecam.table.state import ORDER_SEAT, TableState
from dicecam.table.step import Step
from dicecam.table.turns import OrderPlace


def configure(step: Step, event: events.Configure) -> Step:
    before, standing = step.state, event.standing
    if standing.undeclared(None).own_fields != before.standing.undeclared(None).own_fields:
        step = step.close(lambda _: True).setting(last_declared=())
    elif standing.own_fields != before.standing.own_fields:
        step = step.close(lambda play: play.declarer is None)
    gone = {player.id for player in before.players} - {player.id for player in event.players}
    step = step.close(lambda play: play.declarer in gone)
    step = step.setting(standing=standing, players=event.players, initiative=event.initiative)

    for play in (play for play in step.state.plays if play.is_open or play.seat == ORDER_SEAT):
        roll = play.roll
        dice = tuple(_followed(die, play.is_open, event.players) for die in roll.dice)
        declaration = _following(roll.declaration, before, event)
        followed = claim(replace(roll, declaration=declaration, dice=dice), event.players)
        step = step if followed == roll else step.put(replace(play, roll=followed))
    return step.setting(
        last_declared=tuple(
            replace(each, declaration=_following(each.declaration, before, event))
            for each in step.state.last_declared
            if each.seat not in gone
        ),
        orders=tuple(
            replace(order, places=tuple(_renamed(seat, before, event) for seat in order.places))
            for order in step.state.orders
        ),
    )


def _following(declaration: Declaration, before: TableState, now: events.Configure) -> Declaration:
    """A habit that the declaration gave for itself stays as it was given."""
    if now.initiative and before.initiative == declaration.model_copy(update={"who": None}):
        declaration = now.initiative.model_copy(update={"who": declaration.who})
    changes = {
        habit: getattr(now.standing, habit)
        for habit in HABITS
        if getattr(declaration, habit) == getattr(before.standing, habit) != getattr(now.standing, habit)
    }
    was = called(declaration.who, before.players)
    if was and (player := with_id(was.id, now.players)) and player.name != was.name:
        changes["who"] = player.name
    return declaration.model_copy(update=changes) if changes else declaration


def _followed(die: PoolDie, is_open: bool, players: Sequence[Player]) -> PoolDie:
    """It gets its owner's present name. In an open roll, its looks are gone by afresh."""
    owner = with_id(die.owner_id, players)
    return replace(die, owner=owner.name if owner else die.owner, is_claimed=not is_open)


def _renamed(seat: OrderPlace, before: TableState, now: events.Configure) -> OrderPlace:
    was, player = with_id(seat.player, before.players), with_id(seat.player, now.players)
    return replace(seat, name=seat.name.replace(was.name, player.name, 1)) if was and player else seat
