"""The people at the table, and whose dice are whose."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules.verdict import PLAYER
from dicecam.table.roll import PoolDie, Roll
from dicecam.text import name_key, one_line, quoted

_MOST_PLAYERS = 30

_Name = Annotated[str, AfterValidator(one_line), Field(min_length=1, max_length=100)]
_Names = Annotated[tuple[_Name, ...], Field(max_length=100)]


class Player(BaseModel):
    """A person or a character."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name
    colours: _Names = ()
    dice: _Names = ()
    """Taught dice by name, or the name of a whole set."""
    gm: bool = False


def _check_distinct(players: tuple[Player, ...]) -> tuple[Player, ...]:
    if len(players) > _MOST_PLAYERS:
        raise DicecamError(f"A table seats at most {_MOST_PLAYERS} players")
    owners: dict[tuple[str, str], Player] = {}
    for player in players:
        claims = {"name": [player.name], "colour": player.colours, "die": player.dice}
        for what, word in ((what, word) for what, words in claims.items() for word in words):
            if owners.setdefault((what, name_key(word)), player) is not player:
                raise DicecamError(f"Two players have the {what} {quoted(word)}: give it to one of them")
    return players


Players = Annotated[tuple[Player, ...], AfterValidator(_check_distinct)]


def owner_of(reading: Reading, players: Sequence[Player]) -> Player | None:
    """A taught die's owner comes before the owner of its colour."""
    if owner := _owner_by_name(reading, players):
        return owner
    if reading.colour is None or reading.doubt in (Doubt.COLOUR, Doubt.MAYBE_NO_DIE):
        return None
    return next((each for each in players if name_key(reading.colour) in map(name_key, each.colours)), None)


def claim(roll: Roll, players: Sequence[Player]) -> Roll:
    """The roll with each die's owner, and with a roller if the dice point to one player."""
    if not players:
        return roll
    owners = {die.id: owner_of(die.reading, players) for die in roll.dice}
    sides = dict(zip(owners, roll.verdict.sides, strict=False))

    def tells_roller(die: PoolDie) -> bool:
        # Where a die's colour is its part in the rules, as under Go First, everybody throws that colour.
        return sides.get(die.id) in (None, PLAYER) or _owner_by_name(die.reading, players) is not None

    rollers = {owner for die in roll.counted if tells_roller(die) and (owner := owners[die.id])}
    rollers = {player for player in rollers if not player.gm} or rollers
    is_one = len(rollers) == 1 and not roll.declaration.is_order and not roll.verdict.ranking
    dice = tuple(replace(die, owner=owner.name if (owner := owners[die.id]) else None) for die in roll.dice)
    return replace(roll, dice=dice, roller=rollers.pop().name if is_one else None)


def _owner_by_name(reading: Reading, players: Sequence[Player]) -> Player | None:
    """The player who was given this taught die, or its whole set."""
    if reading.name is None:
        return None
    # Where several sets are in play, a die is called "SET: die".
    set_name, _, own_name = reading.name.rpartition(": ")
    for name in (reading.name, own_name, set_name):
        for player in players:
            if name_key(name) in map(name_key, player.dice):
                return player
    return None
