"""A game's checks, without its characters: all that a declaration must carry to be judged by itself."""

import json
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Annotated, Any, Self

from pydantic import model_validator

from dicecam.errors import DicecamError
from dicecam.rules.checks.check import Check, Several
from dicecam.rules.checks.holes import find_hole, may_have_a_hole
from dicecam.rules.limits import MAX_CHECK_PARTS, MAX_RULEBOOK_LENGTH, MAX_TALLY_STEPS
from dicecam.schema import EMPTY, Mistake, Named, Section, Text, blaming, parse_toml, typed, validate
from dicecam.text import choose_name, name_key

_FOLDER = files("dicecam.rules") / "games"
BUNDLED = tuple(
    sorted(it.name.removesuffix(".toml") for it in _FOLDER.iterdir() if it.name.endswith(".toml"))
)


def bundled_text(name: str) -> str:
    return (_FOLDER / f"{choose_name(name, BUNDLED, 'game')}.toml").read_text("utf-8")


class Rulebook(Section):
    game: Annotated[str, typed(lambda name: choose_name(name, BUNDLED, "game"))] = ""
    """The bundled game that it builds on."""
    checks: Named[Check] = EMPTY
    loose: Several[Text] | None = None

    @cached_property
    def all_checks(self) -> dict[str, Check]:
        """The first is the default. A file's own check replaces a bundled one of its name."""
        inherited = _bundled(self.game).all_checks if self.game else {}
        names = {name_key(name): name for name in inherited}
        return inherited | {names.get(name_key(name), name): check for name, check in self.checks.items()}

    @cached_property
    def loose_checks(self) -> list[str]:
        """What undeclared dice may be, in the order to try."""
        if self.loose is not None:
            return [choose_name(name, self.all_checks, "check") for name in self.loose]
        return _bundled(self.game).loose_checks if self.game else list(self.all_checks)[:1]

    @model_validator(mode="after")
    def _check_links(self) -> Self:
        if len(self.checks) > MAX_CHECK_PARTS:
            raise Mistake(f"there are too many: the limit is {MAX_CHECK_PARTS}", "checks")
        with blaming("loose"):
            _ = self.loose_checks
        for name, check in self.all_checks.items():
            for label, rule in check.follow_ups.items():
                with blaming("checks", name, "follow_ups", label):
                    following = self.all_checks[choose_name(rule.check or name, self.all_checks, "check")]
                    for key in rule.inputs:
                        choose_name(key, following.all_inputs, "input")
        return self

    def check_for_holes(self) -> None:
        doubtful = {name: check for name, check in self.checks.items() if may_have_a_hole(check)}
        for name, check in doubtful.items():
            if (hole := find_hole(check, 10 * MAX_TALLY_STEPS // len(doubtful))) is not None:
                problem = (
                    f"no result holds when {hole or 'the dice land'}: add one, or leave the last without when"
                )
                raise Mistake(problem, "checks", name, "results")


def rulebook_part(file: Mapping[str, Any]) -> dict[str, Any]:
    keys = {key.removesuffix("s"): key for key in Rulebook.model_fields}
    return {
        keys[key]: value for name, value in file.items() if (key := name_key(name).removesuffix("s")) in keys
    }


def rulebook_key(given: object) -> str:
    """A bundled game's name, or a file's own checks as JSON. Unlike the checks, that can be hashed."""
    if isinstance(given, Mapping) and given.keys() == {"game"}:
        given = given["game"]
    if isinstance(given, Mapping):
        key = json.dumps(given, ensure_ascii=False, separators=(",", ":"), default=str)
    else:
        key = str(given) if str(given).startswith("{") else choose_name(str(given), BUNDLED, "game")
    if len(key) > MAX_RULEBOOK_LENGTH:
        raise DicecamError(f"the checks are too long: the limit is {MAX_RULEBOOK_LENGTH:,} characters")
    return key


@lru_cache(maxsize=32)
def rulebook(key: str) -> Rulebook:
    if key in BUNDLED:
        return _bundled(key)
    try:
        return validate(Rulebook, json.loads(key or "{}"), "the game")
    except (ValueError, RecursionError):
        raise DicecamError("the game must be a bundled one's name, or a table of checks") from None


@cache
def _bundled(name: str) -> Rulebook:
    return validate(Rulebook, rulebook_part(parse_toml(bundled_text(name), name)), name)
