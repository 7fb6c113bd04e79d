"""A Go First game file: characters, weapons, creatures and obstacles."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from dicecam.errors import DicecamError
from dicecam.rules.declaration import Fields, NamedRoll
from dicecam.rules.fields import dice_count
from dicecam.rules.form import FormBuilder
from dicecam.rules.game import BARE_DIFFICULTY, Game, Obstacle, check_distinct, check_kind, look_up, speller
from dicecam.schema import EMPTY, Mistake, Named, Section, YesNo, typed
from dicecam.text import choose_name, find_name, name_key, quoted, words


@dataclass(frozen=True)
class Weapon:
    attribute: str
    defence: str


@dataclass(frozen=True)
class Threat:
    """An attack entry or an obstacle's difficulty: so many red dice against an attribute."""

    attribute: str | None
    red: int

    @property
    def fields(self) -> dict[str, Any]:
        return {"red": self.red, **({"stat": self.attribute} if self.attribute else {})}


def _weapon(text: str) -> Weapon:
    pairing = re.split(r"(?i) (?:v|vs|versus|against)\.? ", words(text))
    if len(pairing) != 2:
        raise DicecamError(f'write a weapon as "Physique v Fortitude", not {quoted(text)}')
    return Weapon(*pairing)


def _threat(text: str) -> Threat:
    match = re.fullmatch(
        r"(.*?) ?(?:\( ?(-?\d+) ?\)|(?<![^ ])(-?\d+))", unicodedata.normalize("NFKC", words(text))
    )
    if not match:
        raise DicecamError(
            f'write an attribute and a number of dice, as in "Physique (2)", not {quoted(text)}'
        )
    return Threat(match[1] or None, dice_count(match[2] or match[3]))


def _has_dice(threat: Threat) -> Threat:
    if threat.red == 0:
        raise Mistake("an obstacle needs a difficulty of at least 1")
    return threat


Counts = Named[Annotated[int, typed(dice_count)]]


class Creature(Section):
    defences: Counts = EMPTY
    attacks: Named[Annotated[Threat, typed(_threat)]] = EMPTY
    blue: YesNo = False


class GoFirstObstacle(Obstacle):
    difficulty: Annotated[Threat, typed(_threat), AfterValidator(_has_dice), Field(examples=["Physique (2)"])]


class GoFirstGame(Game):
    rules: ClassVar[str] = "go-first"

    characters: Named[Counts] = EMPTY
    weapons: Named[Annotated[Weapon, typed(_weapon)]] = EMPTY
    creatures: Named[Creature] = EMPTY
    obstacles: Named[Annotated[GoFirstObstacle, BARE_DIFFICULTY]] = EMPTY

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        attributes = _all_names(self.characters.values())
        defences = _all_names(creature.defences for creature in self.creatures.values())
        check_attribute, check_defence = speller(attributes, "attribute"), speller(defences, "defence")
        for attribute, *keys in self._attributes_named():
            if attribute and attributes:
                check_attribute(attribute, *keys)
        for name, weapon in self.weapons.items() if defences else ():
            check_defence(weapon.defence, "weapons", name)
        check_distinct(self.creatures, "creatures", self.obstacles)
        return self

    def _attributes_named(self) -> Iterator[tuple[str | None, ...]]:
        """Each with the keys that lead to it."""
        for name, creature in self.creatures.items():
            for attack, threat in creature.attacks.items():
                yield threat.attribute, "creatures", name, "attacks", attack
        yield from ((weapon.attribute, "weapons", name) for name, weapon in self.weapons.items())
        yield from ((each.difficulty.attribute, "obstacles", name) for name, each in self.obstacles.items())

    def form(self, form: FormBuilder) -> Fields | None:
        who = form.choice("who", "Who", list(self.characters))
        against = form.choice("against", "Against", [*self.creatures, *self.obstacles], optional=True)
        if against is None:
            return None
        fields = {"who": who, "against": against}
        if creature := self.creatures.get(against):
            moves = {
                "attack": list(self.weapons) if creature.defences else [],
                "defence": list(creature.attacks),
            }
            fields["kind"] = form.choice(
                "kind", "Roll", {kind: kind.title() for kind in moves if moves[kind]}
            )
            if fields["kind"] is None:
                return None
            label = "With" if fields["kind"] == "attack" else "Its attack"
            using = fields["using"] = form.choice("using", label, moves[fields["kind"]])
            usual = (self.weapons[using] if fields["kind"] == "attack" else creature.attacks[using]).attribute
        else:
            usual = self.obstacles[against].difficulty.attribute
        others = [name for name in self.characters.get(who, ()) if not find_name(name, [usual or ""])]
        label = "Another attribute" if usual else "Attribute"
        return {**fields, "stat": form.choice("stat", label, others, optional=bool(usual), modifier=True)}

    def rolls_of(self, character: str) -> Iterator[NamedRoll]:
        def has(attribute: str | None) -> bool:
            return bool(attribute and find_name(attribute, self.characters[character]))

        for name, creature in self.creatures.items():
            for using, weapon in self.weapons.items():
                if has(weapon.attribute) and find_name(weapon.defence, creature.defences):
                    yield NamedRoll(f"{using} v {name}", {"kind": "attack", "using": using, "against": name})
            for using, threat in creature.attacks.items():
                if has(threat.attribute):
                    fields = {"kind": "defence", "using": using, "against": name}
                    yield NamedRoll(f"Defend v {name}'s {using}", fields)
        for name, obstacle in self.obstacles.items():
            if has(obstacle.difficulty.attribute):
                yield NamedRoll(name, {"against": name})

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

    def fill_in(self, fields: Fields) -> dict[str, Any]:
        if not fields.keys() & {"who", "using", "against", "stat"} or fields.get("kind") == "turn-order":
            return dict(fields)
        names, found = self._opposition(fields)
        wanted = {**found, **fields}
        is_the_only_one = "who" not in fields and "stat" in wanted and len(self.characters) == 1
        if self.has_character(fields, "black") or is_the_only_one:
            names["who"], attributes = look_up(fields, "who", self.characters, "character")
            if "stat" in wanted or ("red" in wanted and "black" not in wanted):
                what = f"attribute of {names['who']}"
                names["stat"], found["black"] = look_up(wanted, "stat", attributes, what)
        return {**found, **fields, **names}

    def _opposition(self, fields: Fields) -> tuple[dict[str, str], dict[str, Any]]:
        """The names in the file's spelling, and the fields that the opponent and the weapon lead to."""
        if "against" not in fields:
            if "using" not in fields:
                return {}, {}
            using, weapon = look_up(fields, "using", self.weapons, "weapon")
            return {"using": using}, {"kind": "attack", "stat": weapon.attribute}
        everything: dict[str, Creature | GoFirstObstacle] = {**self.creatures, **self.obstacles}
        against, opponent = look_up(fields, "against", everything, "creature or obstacle")
        if isinstance(opponent, GoFirstObstacle):
            check_kind(fields, against, "check")
            return {"against": against}, {"kind": "check", **opponent.difficulty.fields, **opponent.story}

        check_kind(fields, against, "attack", "defence")
        if (fields.get("kind") or self._attack_or_defence(fields, against, opponent)) == "defence":
            using, threat = look_up(fields, "using", opponent.attacks, f"attack of {against}")
            found = {"kind": "defence", "blue": opponent.blue, **threat.fields}
        else:
            using, weapon = look_up(fields, "using", self.weapons, "weapon")
            found = {"kind": "attack", "stat": weapon.attribute}
            if "red" not in fields:
                defence = choose_name(weapon.defence, opponent.defences, f"defence of {against}")
                found["red"] = opponent.defences[defence]
        return {"against": against, "using": using}, found

    def _attack_or_defence(self, fields: Fields, name: str, creature: Creature) -> str:
        """Whose weapon is named tells who is attacking."""
        if "using" in fields:
            using = choose_name(
                words(fields["using"]), [*self.weapons, *creature.attacks], "weapon or attack"
            )
            ours, theirs = find_name(using, self.weapons), find_name(using, creature.attacks)
            if not (ours and theirs):
                return "attack" if ours else "defence"
        raise DicecamError(f"say whether the roll against {name} is an attack or a defence")


def _all_names(tables: Iterable[Mapping[str, int]]) -> list[str]:
    return list({name_key(name): name for table in tables for name in table}.values())
