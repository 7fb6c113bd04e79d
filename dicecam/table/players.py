"""The people at the table, and whose dice are whose."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.text import name_key, one_line, quoted

GM_ID = "gm"
_MOST_PLAYERS = 30

_Name = Annotated[str, AfterValidator(one_line), Field(min_length=1, max_length=100)]
_Names = Annotated[tuple[_Name, ...], Field(max_length=100)]


class Player(BaseModel):
    """A person or a character."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name
    id: Annotated[str, Field(max_length=400)] = ""
    """Made from their first name, so that rolls and phones from before there were ids are still theirs."""
    colours: _Names = ()
    dice: _Names = ()
    """Taught dice by name, or the name of a whole set."""
    gm: bool = False
    character: _Name | None = None
    """What the game file calls them, once they have another name."""
    dice_of_lone_set: tuple[str, ...] = Field(default=(), exclude=True)
    """Those that `dice` gives by their set's name, which a die does not carry while no other is in play."""


def id_for(name: str) -> str:
    return name_key(name) or name


def _seat(players: tuple[Player, ...]) -> tuple[Player, ...]:
    if len(players) > _MOST_PLAYERS:
        raise DicecamError(f"A table seats at most {_MOST_PLAYERS} players")
    owners: dict[tuple[str, str], Player] = {}
    for player in players:
        claims = {"name": [player.name], "colour": player.colours, "die": player.dice, "id": [player.id]}
        for what, word in ((what, word) for what, words in claims.items() for word in words if word):
            if owners.setdefault((what, word if what == "id" else name_key(word)), player) is not player:
                raise DicecamError(f"Two players have the {what} {quoted(word)}: give it to one of them")
    seated = list(players)
    for place, player in enumerate(seated):
        if not player.id:
            seated[place] = player.model_copy(update={"id": _free_id(player.name, seated)})
    return tuple(seated)


def _free_id(name: str, players: Sequence[Player]) -> str:
    new = id_for(name)
    while any(player.id == new for player in players):
        new += "+"
    return new


Players = Annotated[tuple[Player, ...], AfterValidator(_seat)]


def reseated(seated: Sequence[Mapping[str, Any]], before: Sequence[Player]) -> list[dict[str, Any]]:
    """A new list of players, in which each who was there before keeps their id and their character."""
    ids = {fields.get("id") for fields in seated if isinstance(fields.get("id"), str)}

    def continued(fields: Mapping[str, Any]) -> dict[str, Any]:
        name = str(fields.get("name"))
        namesakes = (it for it in before if id_for(it.name) == id_for(name) and it.id not in ids)
        was = next((it for it in before if it.id == fields["id"]) if fields.get("id") else namesakes, None)
        if was is None:
            return dict(fields)
        first_name = was.character or (was.name if id_for(was.name) != id_for(name) else None)
        return {**fields, "id": was.id, "character": fields.get("character") or first_name}

    return [continued(fields) for fields in seated]


def with_set_renamed(
    players: Sequence[Player], old: str, new: str, dice: Sequence[tuple[str, str]]
) -> list[dict[str, Any]]:
    """Everybody keeps just the dice that they had. `dice` are every set's, each after its set's new name."""

    def renamed(owned: str) -> list[str]:
        key = name_key(owned)
        # A die may be called what the set was or is, so such a die is named in full.
        namesakes = [f"{set_name}: {die}" for set_name, die in dice if name_key(die) == key]
        if key == name_key(old):
            return [new, *namesakes]
        return namesakes if namesakes and key == name_key(new) else [in_renamed_set(owned, old, new)]

    return [
        {**it.model_dump(), "dice": [name for each in it.dice for name in renamed(each)]} for it in players
    ]


def in_renamed_set(die: str, old: str, new: str) -> str:
    """For a die that may be named in full, as "SET: die"."""
    set_name, colon, own_name = die.partition(": ")
    return f"{new}: {own_name}" if colon and name_key(set_name) == name_key(old) else die


def with_id(player_id: str | None, players: Sequence[Player]) -> Player | None:
    """The id "gm" means whoever runs the game, even if they have no seat."""
    found = next((player for player in players if player.id == player_id), None)
    if found is None and player_id == GM_ID:
        return next((player for player in players if player.gm), Player(name="GM", id=GM_ID, gm=True))
    return found


def called(name: str | None, players: Sequence[Player]) -> Player | None:
    """A player's own name comes before a character's."""
    if not name:
        return None
    by_name = (player for player in players if id_for(player.name) == id_for(name))
    by_character = (
        player for player in players if player.character and id_for(player.character) == id_for(name)
    )
    return next(by_name, None) or next(by_character, None)


def anybody_called(name: str, players: Sequence[Player]) -> Player:
    """Somebody who has no seat is still somebody."""
    return called(name, players) or Player.model_construct(name=name, id=_free_id(name, players))


def owner_by_looks(reading: Reading, players: Sequence[Player]) -> Player | None:
    """A taught die's owner comes before the owner of its colour."""
    if owner := owner_of_taught(reading, players):
        return owner
    if reading.colour is None or reading.doubt in (Doubt.COLOUR, Doubt.MAYBE_NO_DIE):
        return None
    return next((each for each in players if name_key(reading.colour) in map(name_key, each.colours)), None)


def owner_of_taught(reading: Reading, players: Sequence[Player]) -> Player | None:
    """The player who was given this taught die, or its whole set."""
    if reading.name is None:
        return None
    # Where several sets are in play, a die is called "SET: die".
    set_name, _, own_name = reading.name.rpartition(": ")
    for name in (reading.name, own_name, set_name):
        for player in players:
            if name_key(name) in map(name_key, player.dice):
                return player
    return next((player for player in players if reading.name in player.dice_of_lone_set), None)
