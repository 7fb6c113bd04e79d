"""From plain fields, as a form or a command line gives them, to a declaration."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from dicecam.errors import DicecamError
from dicecam.rules.declaration import Declaration
from dicecam.rules.double_die import DoubleDieRoll
from dicecam.rules.game import Game
from dicecam.rules.go_first import GoFirstRoll
from dicecam.rules.total import TotalRoll
from dicecam.rules.turn_order import TURN_ORDER, TurnOrder
from dicecam.text import choose_name, find_name, quoted

_SYSTEMS: dict[str, type[Declaration]] = {
    "go-first": GoFirstRoll,
    "double-die": DoubleDieRoll,
    TURN_ORDER: TurnOrder,
    "total": TotalRoll,
}
RULES = tuple(_SYSTEMS)

KINDS = {
    "attack": "go-first",
    "check": "go-first",
    "defence": "go-first",
    "challenge": "double-die",
    "contest": "double-die",
    TURN_ORDER: TURN_ORDER,
    "total": "total",
}
"""Each kind of roll, with the rules that it belongs to."""

_OTHER_NAMES = {"skill check": "check", "defend": "defence", "order": TURN_ORDER}
_FIELDS = {name for system in _SYSTEMS.values() for name in system.model_fields}


def declare(
    fields: Mapping[str, Any], game: Game | None = None, *, default_rules: str = "total"
) -> Declaration:
    """What is being played. With a game, the names in `who`, `using` and `against` fill in the rest.

    Empty fields count as left out. `default_rules` applies when neither the fields nor the game imply any.
    """
    given = gather_fields(fields, game, default_rules)
    rules = given["rules"]
    system = _SYSTEMS[rules]
    if misplaced := sorted(given.keys() - system.model_fields.keys()):
        name = misplaced[0].replace("_", "-")
        raise DicecamError(f"{name} does not apply under the rules {rules}: leave it out")
    try:
        return system.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise DicecamError(f"{first['loc'][0]} cannot be {quoted(first['input'])}: {first['msg']}") from None


def gather_fields(fields: Mapping[str, Any], game: Game | None, default_rules: str) -> dict[str, Any]:
    """The fields that were given or follow from them, before they are checked as a whole."""
    given = {
        choose_name(str(name), sorted(_FIELDS), "field"): value
        for name, value in fields.items()
        if not _is_empty(value)
    }
    if "kind" in given:
        typed = str(given["kind"])
        other_name = find_name(typed, _OTHER_NAMES)
        given["kind"] = _OTHER_NAMES[other_name] if other_name else choose_name(typed, KINDS, "kind of roll")
    rules = _choose_rules(given, game.rules if game else default_rules)
    if game and rules == game.rules:
        given = game.fill_in(given)
    if given.get("blue") is True and rules == "go-first":
        given.setdefault("kind", "defence")
    if rules in KINDS:
        given["kind"] = rules
    return {**given, "rules": rules}


def _is_empty(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or value is False or (isinstance(value, list | tuple | Mapping) and not value)


def _choose_rules(given: Mapping[str, Any], usual: str) -> str:
    stated = choose_name(str(given["rules"]), RULES, "rules") if "rules" in given else None
    if kind := given.get("kind"):
        # A turn order is one of Go First's rolls as well as rules of its own.
        if stated not in (None, KINDS[kind]) and (stated, kind) != ("go-first", TURN_ORDER):
            raise DicecamError(
                f"{kind} is a roll of the rules {KINDS[kind]}, not {stated}: change one of them"
            )
        return KINDS[kind]
    if stated:
        return stated
    usual = choose_name(usual, RULES, "rules")
    named = given.keys() - {"rules"}
    fitting = [rules for rules in (usual, *RULES) if named <= _SYSTEMS[rules].model_fields.keys()]
    return fitting[0] if fitting else usual
