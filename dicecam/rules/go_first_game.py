"""A Go First game file: characters, weapons, creatures and obstacles."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dicecam.errors import DicecamError
from dicecam.rules.fields import dice_count, words
from dicecam.rules.game import Game, Story, check_distinct, check_kind, look_up
from dicecam.rules.section import Keys, Section
from dicecam.text import choose_name, find_name, name_key, quoted

_YES, _NO = ("true", "yes", "1"), ("false", "no", "0")


@dataclass(frozen=True)
class Weapon:
    attribute: str
    defence: str


@dataclass(frozen=True)
class Threat:
    """An attack entry or an obstacle's difficulty: so many red dice against an attribute."""

    attribute: str | None
    red: int


@dataclass(frozen=True)
class Creature:
    defences: Mapping[str, int]
    attacks: Mapping[str, Threat]
    blue: bool


@dataclass(frozen=True)
class Obstacle:
    threat: Threat
    story: Story


@dataclass(frozen=True)
class GoFirstGame(Game):
    rules: ClassVar[str] = "go-first"
    TABLES: ClassVar = ("characters", "weapons", "creatures", "obstacles")

    characters: Mapping[str, Mapping[str, int]]
    weapons: Mapping[str, Weapon]
    creatures: Mapping[str, Creature]
    obstacles: Mapping[str, Obstacle]

    @classmethod
    def read(cls, title: str, file: Keys) -> "GoFirstGame":
        characters = file.table("characters").each(_counts)
        attributes = _all_names(characters.values())
        creatures = file.table("creatures").each(lambda entry: _creature(entry, attributes))
        defences = _all_names(creature.defences for creature in creatures.values())
        weapons = file.table("weapons").each(
            lambda entry: entry.read(lambda text: _weapon(text, attributes, defences))
        )
        obstacles = file.table("obstacles").each(lambda entry: _obstacle(entry, attributes))
        check_distinct(file.table("creatures"), file.table("obstacles"))
        return cls(title, characters, weapons, creatures, obstacles)

    def to_json(self) -> dict[str, Any]:
        creatures = [
            {
                "name": name,
                "kinds": ["attack"] * bool(creature.defences) + ["defence"] * bool(creature.attacks),
                "using": list(creature.attacks),
            }
            for name, creature in self.creatures.items()
        ]
        obstacles = [{"name": name, "kinds": ["check"], "using": []} for name in self.obstacles]
        return {
            "rules": self.rules,
            "title": self.title,
            "who": list(self.characters),
            "stat": _all_names(self.characters.values()),
            "using": list(self.weapons),
            "against": creatures + obstacles,
        }

    def fill_in(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        if not fields.keys() & {"who", "using", "against", "stat"}:
            return dict(fields)
        names, found = self._opposition(fields)
        wanted = {**found, **fields}
        if "who" in fields or ("stat" in wanted and len(self.characters) == 1):
            names["who"], attributes = look_up(fields, "who", self.characters, "character")
            if "stat" in wanted or ("red" in wanted and "black" not in wanted):
                what = f"attribute of {names['who']}"
                names["stat"], found["black"] = look_up(wanted, "stat", attributes, what)
        return {**found, **fields, **names}

    def _opposition(self, fields: Mapping[str, Any]) -> tuple[dict[str, str], dict[str, Any]]:
        """The names in the file's spelling, and the fields that the opponent and the weapon lead to."""
        if "against" not in fields:
            if "using" not in fields:
                return {}, {}
            using, weapon = look_up(fields, "using", self.weapons, "weapon")
            return {"using": using}, {"kind": "attack", "stat": weapon.attribute}
        everything: dict[str, Creature | Obstacle] = {**self.creatures, **self.obstacles}
        against, opponent = look_up(fields, "against", everything, "creature or obstacle")
        if isinstance(opponent, Obstacle):
            check_kind(fields, against, "check")
            return {"against": against}, {
                "kind": "check",
                **_faced(opponent.threat),
                **opponent.story.fields(),
            }

        check_kind(fields, against, "attack", "defence")
        if (fields.get("kind") or self._attack_or_defence(fields, against, opponent)) == "defence":
            using, threat = look_up(fields, "using", opponent.attacks, f"attack of {against}")
            found = {"kind": "defence", "blue": opponent.blue, **_faced(threat)}
        else:
            using, weapon = look_up(fields, "using", self.weapons, "weapon")
            found = {"kind": "attack", "stat": weapon.attribute}
            if "red" not in fields:
                defence = choose_name(weapon.defence, opponent.defences, f"defence of {against}")
                found["red"] = opponent.defences[defence]
        return {"against": against, "using": using}, found

    def _attack_or_defence(self, fields: Mapping[str, Any], name: str, creature: Creature) -> str:
        """Whose weapon is named tells who is attacking."""
        if "using" in fields:
            using = choose_name(
                words(fields["using"]), [*self.weapons, *creature.attacks], "weapon or attack"
            )
            ours, theirs = find_name(using, self.weapons), find_name(using, creature.attacks)
            if not (ours and theirs):
                return "attack" if ours else "defence"
        raise DicecamError(f"say whether the roll against {name} is an attack or a defence")


def _faced(threat: Threat) -> dict[str, Any]:
    return {"red": threat.red, **({"stat": threat.attribute} if threat.attribute else {})}


def _all_names(tables: Iterable[Mapping[str, int]]) -> list[str]:
    return list({name_key(name): name for table in tables for name in table}.values())


def _known(name: str, names: list[str], what: str) -> str:
    """Catches a misspelling when the file is loaded, not in the middle of play."""
    return choose_name(words(name), names, what) if names else words(name)


def _counts(table: Section) -> Mapping[str, int]:
    return table.each(lambda entry: entry.read(dice_count))


def _weapon(text: str, attributes: list[str], defences: list[str]) -> Weapon:
    pairing = re.split(r"(?i) (?:v|vs|versus|against)\.? ", words(text))
    if len(pairing) != 2:
        raise DicecamError(f'write a weapon as "Physique v Fortitude", not {quoted(text)}')
    return Weapon(_known(pairing[0], attributes, "attribute"), _known(pairing[1], defences, "defence"))


def _threat(text: str, attributes: list[str]) -> Threat:
    match = re.fullmatch(
        r"(.*?) ?(?:\( ?(-?\d+) ?\)|(?<![^ ])(-?\d+))", unicodedata.normalize("NFKC", words(text))
    )
    if not match:
        raise DicecamError(
            f'write an attribute and a number of dice, as in "Physique (2)", not {quoted(text)}'
        )
    red = dice_count(match[2] or match[3])
    return Threat(_known(match[1], attributes, "attribute") if match[1] else None, red)


def _yes_or_no(text: str) -> bool:
    if name_key(text) not in _YES + _NO:
        raise DicecamError(f"write true or false, not {quoted(text)}")
    return name_key(text) in _YES


def _creature(entry: Section, attributes: list[str]) -> Creature:
    keys = entry.fixed_keys("defences", "attacks", "blue")
    attacks = keys.table("attacks").each(lambda attack: attack.read(lambda text: _threat(text, attributes)))
    return Creature(_counts(keys.table("defences")), attacks, bool(keys.optional("blue", _yes_or_no)))


def _obstacle(entry: Section, attributes: list[str]) -> Obstacle:
    def difficulty(text: str) -> Threat:
        threat = _threat(text, attributes)
        if threat.red == 0:
            raise DicecamError("an obstacle needs a difficulty of at least 1")
        return threat

    if not entry.is_table:
        return Obstacle(entry.read(difficulty), Story())
    keys = entry.fixed_keys("difficulty", *Story.KEYS)
    return Obstacle(keys.required("difficulty", difficulty, "Physique (2)"), Story.read(keys))
