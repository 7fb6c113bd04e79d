"""Tables of rolls, for a GM who is setting a difficulty."""

from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import Any

from dicecam.errors import DicecamError
from dicecam.rules.declaration import Declaration
from dicecam.rules.declaring import declare, gather_fields
from dicecam.rules.double_die import SHAPES
from dicecam.rules.game import Game
from dicecam.rules.limits import MAX_TABLE_POOL
from dicecam.rules.verdict import GM, PLAYER


def odds_table(
    fields: Mapping[str, Any], game: Game | None = None, *, largest: int = 6
) -> list[list[Declaration]]:
    """One row for each pool that the player may have, and in it one roll for each of the opponent's.

    A side that `fields` fixes does not vary, unless both are fixed: then the opponent's does.
    """
    if not 1 <= largest <= MAX_TABLE_POOL:
        raise DicecamError(f"a table goes up to between 1 and {MAX_TABLE_POOL} dice a side, not {largest}")
    given = gather_fields(fields, game, default_rules="go-first")
    choices: dict[str, list[Any]]
    if given["rules"] == "go-first":
        choices = {"black": [*range(1, largest + 1)], "red": [*range(1, largest + 1)]}
    elif given["rules"] == "double-die":
        choices = {PLAYER: [*combinations_with_replacement(SHAPES[PLAYER], 2)], GM: _gm_dice(given)}
    else:
        raise DicecamError("a table is for an attack, a check, a defence, a challenge or a contest")
    ours, theirs = choices
    rows = [given[ours]] if ours in given else choices[ours]
    columns = [given[theirs]] if theirs in given and ours not in given else choices[theirs]
    return [[declare({**given, ours: row, theirs: column}) for column in columns] for row in rows]


def _gm_dice(given: Mapping[str, Any]) -> list[tuple[str, ...]]:
    if "improvised" in given:
        return [(general,) for general in SHAPES[GM]]
    if given.get("kind") == "contest":
        return [*combinations_with_replacement(SHAPES[GM], 2)]
    return [(shape, shape) for shape in SHAPES[GM]]
