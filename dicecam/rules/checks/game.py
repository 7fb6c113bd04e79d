"""A game file of checks: its own or a bundled game's, with characters who roll them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, ModelWrapValidatorHandler, PrivateAttr, model_validator

from dicecam.errors import DicecamError
from dicecam.rules.checks.check import MODIFIER, TARGET, check_label
from dicecam.rules.checks.form import by_name
from dicecam.rules.checks.inputs import Number, named_values
from dicecam.rules.checks.roll import CheckRoll
from dicecam.rules.checks.rulebook import Rulebook, bundled_text, rulebook_key, rulebook_part
from dicecam.rules.checks.sheet import CharacterSheet, NamedRollEntry, Sheet, written
from dicecam.rules.declaration import Fields, NamedRoll
from dicecam.rules.form import FormBuilder
from dicecam.rules.game import Game
from dicecam.rules.limits import MAX_VARIABLES
from dicecam.rules.total.parser import parse_notation
from dicecam.schema import EMPTY, Mistake, Named, Section, Text, blaming, parse_toml, validate
from dicecam.text import choose_name, find_name, name_key, words

OTHER_KINDS = ("total", "initiative")
"""What a table may roll beside its game's checks."""
_INHERITED = ("title", "about", "set")
_ALSO_INPUTS = ("advantage", "bonus")
"""Fields of other rules, which a check takes as inputs of those names."""


class Character(Section):
    variables: Named[Text] = EMPTY
    rolls: Named[NamedRollEntry] = EMPTY


def _variables_apart(entry: Any) -> Any:
    """Every line of a character but its rolls is a variable."""
    if not isinstance(entry, dict):
        return entry
    tables = {key: it for key, it in entry.items() if isinstance(it, dict)}
    variables = {key: it for key, it in entry.items() if key not in tables}
    return {"variables": variables, **tables} if variables else tables


class CheckGame(Game, Rulebook):
    rules: ClassVar[str] = "checks"

    about: Text = ""
    set: Text = ""
    """The built-in set of dice that it needs."""
    variables: Named[Text] = EMPTY
    """Those that every character has."""
    characters: Named[Annotated[Character, BeforeValidator(_variables_apart)]] = EMPTY
    rolls: Named[NamedRollEntry] = EMPTY
    """Those that anybody with the right variables can make."""
    targets: Named[Number] = EMPTY

    _key: str = PrivateAttr("")
    _notes: tuple[str, ...] = PrivateAttr(())

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, file: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        game = handler(file)
        if game.base:
            game = game.model_copy(
                update={it: getattr(game, it) or getattr(game.base, it) for it in _INHERITED}
            )
        if not game.all_checks:
            raise Mistake('name a bundled game, as in game = "pbta", or add a table such as [checks.move]')
        with blaming("checks"):
            game._key = rulebook_key(rulebook_part(file))
        game.check_for_holes()
        game._check_characters()
        return game

    def _check_characters(self) -> None:
        for table in ("variables", "rolls"):
            if len(getattr(self, table)) > MAX_VARIABLES:
                raise Mistake(f"there are too many: the limit is {MAX_VARIABLES}", table)
        for name, entry in self.rolls.items():
            # Characters need not all have its variables, but a roll that nobody can make is a mistake.
            if not any(self._can_roll(who, entry) for who in (None, *list(self.characters)[:MAX_VARIABLES])):
                with blaming("rolls", name):
                    self.sheet(next(iter(self.characters), None)).fields(entry)
        for who, character in self.characters.items():
            sheet = self.sheet(who)
            for name in character.variables:
                with blaming("characters", who, name):
                    sheet.variable(name)
            for name, entry in character.rolls.items():
                with blaming("characters", who, "rolls", name):
                    sheet.fields(entry)

    @cached_property
    def base(self) -> "CheckGame | None":
        return bundled_game(self.game) if self.game else None

    @property
    def bundled(self) -> str | None:
        return self.game if self.path is None and self.model_fields_set == {"game", *_INHERITED} else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._notes

    def noting(self, notes: Iterable[str]) -> Self:
        self._notes = tuple(notes)
        return self

    def written(self, who: str) -> CharacterSheet:
        character = self.characters[who]
        rolls: dict[str, Any] = {name: written(entry) for name, entry in character.rolls.items()}
        return CharacterSheet(name=who, variables=dict(character.variables), rolls=rolls)

    @property
    def needed_set(self) -> str | None:
        return self.set or None

    @property
    def coloured_groups(self) -> dict[str, str]:
        checks = self.all_checks.values()
        return {name: shape for check in checks for name, shape in check.coloured_groups.items()}

    def sheet(self, character: str | None) -> Sheet:
        own = self.characters[character].variables if character else {}
        return Sheet(self.all_checks, self.base.variables if self.base else {}, self.variables, own)

    def rolls_for(self, character: str | None) -> dict[str, Mapping[str, str]]:
        own = self.characters[character].rolls if character else {}
        taken = {name_key(name) for name in own}
        common = {name: it for name, it in self.rolls.items() if name_key(name) not in taken}
        return {**own, **{name: it for name, it in common.items() if self._can_roll(character, it)}}

    def to_json(self) -> dict[str, Any]:
        sheets = (self.rolls, *(character.rolls for character in self.characters.values()))
        rolls = {name_key(name): name for sheet in (*sheets, self.all_checks) for name in sheet}
        groups = self.coloured_groups
        return {
            "rules": self.rules,
            "title": self.title,
            "game": self.game or None,
            "about": self.about,
            "who": list(self.characters),
            "stat": [],
            "using": list(rolls.values()),
            "against": [{"name": name, "kinds": [], "target": it} for name, it in self.targets.items()],
            "checks": {name: list(check.all_inputs) for name, check in self.all_checks.items()},
            "groups": [{"name": name, "key": name_key(name), "shape": it} for name, it in groups.items()],
            "set": self.needed_set,
        }

    def rephrase(self, fields: Fields) -> dict[str, Any]:
        given = dict(fields)
        is_for_other_rules = given.keys() - {*CheckRoll.model_fields, *_ALSO_INPUTS}
        if (
            is_for_other_rules
            or given.get("rules", self.rules) != self.rules
            or find_name(str(given.get("kind")), OTHER_KINDS)
        ):
            return given
        if "kind" in given and find_name(str(given["kind"]), ("init", "order", "turn-order")) is None:
            given.setdefault("using", given.pop("kind"))
        if also := {it: given.pop(it) for it in _ALSO_INPUTS if it in given}:
            lone = {name: it[-1] if isinstance(it, list | tuple) else it for name, it in also.items()}
            given["inputs"] = {**dict(named_values(given.get("inputs") or {})), **lone}
        return given

    def fill_in(self, fields: Fields) -> dict[str, Any]:
        if fields.get("kind") == "initiative":
            return {**({"bonuses": bonuses} if (bonuses := self._initiative_bonuses()) else {}), **fields}
        if "kind" in fields or (
            "game" in fields and ("check" in fields or rulebook_key(fields["game"]) != self._key)
        ):
            return dict(fields)
        who = self.character(words(fields.get("who", "")))
        names = {"who": who} if who else {}
        found = self._named(fields, who, names)
        if "notation" in found:
            # Damage is never judged against a foe's target.
            return {**{name: it for name, it in fields.items() if name != "game"}, **names, **found}
        if "check" in found:
            check = self.all_checks[found["check"]]
            given = named_values(fields.get("inputs") or {})
            found["inputs"] |= {find_name(name, check.all_inputs) or name: value for name, value in given}
            foe = find_name(words(fields.get("against", "")), self.targets)
            if (
                "against" in fields
                and self.targets
                and not (foe or TARGET in fields or TARGET in found["inputs"])
            ):
                choose_name(words(fields["against"]), self.targets, "target")
            names |= {"against": foe} if foe else {}
            if foe and TARGET in check.all_inputs and TARGET not in fields:
                found["inputs"].setdefault(TARGET, self.targets[foe])
        return {**fields, **names, **found, "game": self._key}

    def form(self, form: FormBuilder) -> Fields | None:
        return by_name(self, form)

    def rolls_of(self, character: str) -> Iterator[NamedRoll]:
        return (NamedRoll(name, {"using": name}) for name in self.rolls_for(character))

    def plain_rolls(self) -> Iterator[NamedRoll]:
        yield from (NamedRoll(name, {"using": name}) for name in self.rolls_for(None))
        yield from (NamedRoll(check_label(name), {"using": name}) for name in self.all_checks)

    def _named(self, fields: Fields, who: str | None, names: dict[str, str]) -> dict[str, Any]:
        """What `using` leads to. Loose dice stay loose until something is said that only a check can use."""
        if not fields.keys() & {"using", "check", "inputs", TARGET, "against"}:
            return {}
        typed = words(fields.get("check") or fields.get("using") or next(iter(self.all_checks)))
        rolls = self.rolls_for(who) if "using" in fields and "check" not in fields else {}
        if who is None and not find_name(typed, (*rolls, *self.all_checks)) and self.characters:
            if "who" in fields or len(self.characters) > 1:
                typed_who = words(fields.get("who", ""))
                if any(find_name(typed, each.rolls) for each in self.characters.values()):
                    if not typed_who:
                        raise DicecamError(f'say whose {typed} this is, with "who"')
                    choose_name(typed_who, self.characters, "character")
            else:
                who = names["who"] = next(iter(self.characters))
                rolls = self.rolls_for(who)
        name = choose_name(typed, (*self.all_checks, *rolls), f"roll of {who}" if who else "check")
        names |= {"using": name} if "using" in fields and "check" not in fields else {}
        return self.sheet(who).fields(rolls.get(name, {"check": name}))

    def _can_roll(self, character: str | None, entry: Mapping[str, str]) -> bool:
        with suppress(DicecamError):
            return bool(self.sheet(character).fields(entry))
        return False

    def _initiative_bonuses(self) -> dict[str, int]:
        bonuses = {}
        for who, character in self.characters.items():
            rolls = {**self.rolls, **character.rolls}
            with suppress(DicecamError):
                roll = self.sheet(who).fields(rolls[choose_name("initiative", rolls, "roll")])
                notation = roll.get("notation")
                bonuses[who] = (
                    parse_notation(notation).sum.modifier if notation else roll["inputs"].get(MODIFIER, 0)
                )
        return bonuses


@cache
def bundled_game(name: str) -> CheckGame:
    """The bundled file itself. A game in play builds on it, so that its declarations need only its name."""
    return validate(CheckGame, parse_toml(bundled_text(name), name), name)
