"""Whose roll it is."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.rules import Declaration
from dicecam.rules.turn_order.initiative import INITIATIVE
from dicecam.rules.verdict import GM
from dicecam.table.players import Player, anybody_called, called, owner_by_looks, owner_of_taught, with_id
from dicecam.table.roll import PoolDie, Roll
from dicecam.table.state import CONSOLE_SEAT, ORDER_SEAT


def signed(die: PoolDie, player: Player | None) -> PoolDie:
    """The die as this player's, whatever it looks like: it fell in their tray, or they said so."""
    return replace(die, owner=player.name, owner_id=player.id, is_signed=True) if player else die


def claim(roll: Roll, players: Sequence[Player]) -> Roll:
    """The roll with each die's owner, and with its own if its declaration or its dice point to one player."""
    roll = replace(roll, dice=tuple(_with_owner(die, players) for die in roll.dice))
    if roll.declaration.kind == INITIATIVE:
        # The GM throws for several creatures, so the rules must know those dice from a player's.
        roll = roll.updated(
            *(replace(it, group=GM if is_gm(it.owner_id, players) else None) for it in roll.dice)
        )
    telling = [] if roll.is_order else [die for die in roll.counted if _tells_roller(roll, die, players)]
    # Whoever lends a die afterwards, the roll stays the first roller's.
    rollers = {die.owner_id: die.owner for die in [die for die in telling if not die.came_from] or telling}
    rollers = {key: name for key, name in rollers.items() if not is_gm(key, players)} or rollers
    roller_id, roller = rollers.popitem() if len(rollers) == 1 else (None, None)
    named = called(roll.declaration.who, players)
    return replace(roll, roller=roller, player=named.id if named else roll.asker or roller_id)


def tied_to(roll: Roll, die: PoolDie, players: Sequence[Player]) -> str | None:
    """The id of the player whose roll one of its dice makes it. The GM's side makes it nobody's."""
    if die.owner_id is None or (die.is_signed and not is_gm(die.owner_id, players)):
        return die.owner_id
    side, declaration = roll.side_of(die), roll.declaration
    is_a_part = declaration.colour_gives_part(side) and not (
        die.is_signed or owner_of_taught(die.reading, players)
    )
    return None if is_a_part or declaration.is_opposing(side) else die.owner_id


def is_gm(player_id: str | None, players: Sequence[Player]) -> bool:
    player = with_id(player_id, players)
    return player is not None and player.gm


def seat_of(declaration: Declaration, players: Sequence[Player]) -> str:
    """Whose declaration it is. Each seat has one at a time."""
    if declaration.who:
        return anybody_called(declaration.who, players).id
    return ORDER_SEAT if declaration.is_order else CONSOLE_SEAT


def under_own_name(declaration: Declaration, players: Sequence[Player]) -> Declaration:
    """A game file may still know a player by their old name."""
    player = called(declaration.who, players)
    is_renamed = player and player.character and player.name != declaration.who
    return declaration.model_copy(update={"who": player.name}) if player and is_renamed else declaration


def _tells_roller(roll: Roll, die: PoolDie, players: Sequence[Player]) -> bool:
    return die.is_signed if roll.declaration.is_shared else tied_to(roll, die, players) is not None


def _with_owner(die: PoolDie, players: Sequence[Player]) -> PoolDie:
    if die.is_signed or die.is_claimed:
        return die
    owner = owner_by_looks(die.reading, players)
    return replace(
        die, owner=owner.name if owner else None, owner_id=owner.id if owner else None, is_claimed=True
    )
