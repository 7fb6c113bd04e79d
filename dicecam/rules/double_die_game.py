"""A Double Die game file: the game's stats and skills, characters, NPCs and obstacles."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Any, ClassVar

from dicecam.errors import DicecamError
from dicecam.rules.double_die import challenge_problem, shape_problem
from dicecam.rules.fields import shape, shapes, words
from dicecam.rules.game import Game, Story, check_distinct, check_kind, look_up
from dicecam.rules.section import Keys, Section
from dicecam.rules.verdict import GM, PLAYER
from dicecam.text import choose_name, listed, name_key, quoted

_ADVISED_COUNTS = (4, 5)


@dataclass(frozen=True)
class Npc:
    general: str
    competences: Mapping[str, str]


@dataclass(frozen=True)
class Obstacle:
    dice: tuple[str, ...]
    skill: str | None
    story: Story


@dataclass(frozen=True)
class DoubleDieGame(Game):
    rules: ClassVar[str] = "double-die"
    TABLES: ClassVar = ("stats", "characters", "npcs", "obstacles")

    stats: Mapping[str, tuple[str, ...]]
    """Each stat with its skills."""
    characters: Mapping[str, Mapping[str, str]]
    npcs: Mapping[str, Npc]
    obstacles: Mapping[str, Obstacle]

    @classmethod
    def read(cls, title: str, file: Keys) -> "DoubleDieGame":
        stats = _stats(file.table("stats"))
        skills = [skill for own in stats.values() for skill in own]
        characters = file.table("characters").each(partial(_character, names=[*stats, *skills]))
        obstacles = file.table("obstacles").each(partial(_obstacle, skills=skills))
        check_distinct(file.table("npcs"), file.table("obstacles"))
        return cls(title, stats, characters, file.table("npcs").each(_npc), obstacles)

    @property
    def warnings(self) -> tuple[str, ...]:
        advice = []
        if len(self.stats) not in _ADVISED_COUNTS:
            advice.append(f"4 or 5 stats are advised, and this game has {len(self.stats)}")
        counts = {stat: len(skills) for stat, skills in self.stats.items()}
        if len(set(counts.values())) > 1 or not set(counts.values()) <= set(_ADVISED_COUNTS):
            have = listed(f"{stat} has {count}" for stat, count in counts.items())
            advice.append(f"4 or 5 skills are advised, the same number for every stat: {have}")
        return tuple(advice)

    @property
    def _stat_of_skill(self) -> dict[str, str]:
        return {skill: stat for stat, skills in self.stats.items() for skill in skills}

    def to_json(self) -> dict[str, Any]:
        npcs = [
            {"name": name, "kinds": ["contest"], "competence": list(npc.competences)}
            for name, npc in self.npcs.items()
        ]
        obstacles = [{"name": name, "kinds": ["challenge"], "competence": []} for name in self.obstacles]
        return {
            "rules": self.rules,
            "title": self.title,
            "who": list(self.characters),
            "stat": list(self.stats),
            "using": list(self._stat_of_skill),
            "against": npcs + obstacles,
        }

    def fill_in(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        names, found = self._opposition(fields) if "against" in fields else ({}, {})
        if "competence" in fields and "competence" not in names:
            raise DicecamError('only an NPC has a competence: name one with "against"')
        wanted = {**found, **fields}
        if "who" in fields or ("using" in wanted and len(self.characters) == 1):
            names["who"], sheet = look_up(fields, "who", self.characters, "character")
            if "using" in wanted or ("player" not in fields and wanted.keys() & {"against", "stat"}):
                names["using"], usual_stat = look_up(wanted, "using", self._stat_of_skill, "skill")
                names["stat"], _ = look_up({"stat": usual_stat, **fields}, "stat", self.stats, "stat")
                if "player" not in fields:
                    found["player"] = [
                        _die_for(names[part], names["who"], sheet) for part in ("stat", "using")
                    ]
        return {**found, **fields, **names}

    def _opposition(self, fields: Mapping[str, Any]) -> tuple[dict[str, str], dict[str, Any]]:
        """The names in the file's spelling, and the fields that the NPC or obstacle leads to."""
        everything: dict[str, Npc | Obstacle] = {**self.npcs, **self.obstacles}
        against, opponent = look_up(fields, "against", everything, "NPC or obstacle")
        names = {"against": against}
        if isinstance(opponent, Obstacle):
            check_kind(fields, against, "challenge")
            skill = {"using": opponent.skill} if opponent.skill else {}
            return names, {"kind": "challenge", "gm": opponent.dice, **skill, **opponent.story.fields()}

        check_kind(fields, against, "contest")
        if "competence" in fields:
            if "improvised" in fields:
                raise DicecamError("give a competence or an improvised die, not both")
            what = f"competence of {against}"
            names["competence"], die = look_up(fields, "competence", opponent.competences, what)
            return names, {"kind": "contest", "gm": (opponent.general, die)}
        if not fields.keys() & {"improvised", "gm"}:
            # Even a lone competence is not assumed: whether it fits is the GM's call.
            options = (
                f"a competence ({listed(opponent.competences, 'or')}) or " if opponent.competences else ""
            )
            raise DicecamError(f"for {against}, give {options}an improvised die such as d4")
        return names, {"kind": "contest", "gm": (opponent.general,)}


def _die_for(name: str, who: str, sheet: Mapping[str, str]) -> str:
    if name not in sheet:
        raise DicecamError(
            f'{who} has no die for {name}: add a line such as {quoted(name)} = "d4" to the game file'
        )
    return sheet[name]


def _stats(table: Section) -> Mapping[str, tuple[str, ...]]:
    stats = table.each(_skills)
    if not stats:
        raise table.error('name the game\'s stats and their skills, as in Strength = ["Brawn", "Endurance"]')
    taken = {name_key(stat) for stat in stats}
    for entry in table.entries():
        for skill in stats[entry.name]:
            if name_key(skill) in taken:
                raise entry.error(f"{quoted(skill)} is already a stat or a skill: rename one")
            taken.add(name_key(skill))
    return stats


def _skills(entry: Section) -> tuple[str, ...]:
    typed = entry.value if isinstance(entry.value, list) else entry.read(re.compile("[,;]").split)
    skills = (Section(skill, entry.source, entry.keys).read(words) for skill in typed)
    return tuple(skill for skill in skills if skill)


def _die(side: str, text: str) -> str:
    if problem := shape_problem(side, shape(text)):
        raise DicecamError(problem)
    return shape(text)


def _character(table: Section, names: list[str]) -> Mapping[str, str]:
    sheet = {}
    for entry in table.entries():
        with entry.blamed():
            name = choose_name(entry.name, names, "stat or skill")
        if name in sheet:
            raise entry.error(f"{name} is given twice: remove one")
        sheet[name] = entry.read(partial(_die, PLAYER))
    return MappingProxyType(sheet)


def _npc(entry: Section) -> Npc:
    keys = entry.fixed_keys("general", "competences")
    gm_die = partial(_die, GM)
    return Npc(
        keys.required("general", gm_die, "d6"), keys.table("competences").each(lambda die: die.read(gm_die))
    )


def _difficulty(text: str) -> tuple[str, ...]:
    dice = shapes(text)
    if len(dice) != 2:
        raise DicecamError(f"a challenge takes two dice of one size, such as 2d6, not {quoted(text)}")
    if problem := challenge_problem(dice) or shape_problem(GM, dice[0]):
        raise DicecamError(problem)
    return dice


def _obstacle(entry: Section, skills: list[str]) -> Obstacle:
    if not entry.is_table:
        return Obstacle(entry.read(_difficulty), None, Story())
    keys = entry.fixed_keys("difficulty", "skill", *Story.KEYS)
    skill = keys.optional("skill", lambda name: choose_name(name, skills, "skill"))
    return Obstacle(keys.required("difficulty", _difficulty, "2d6"), skill, Story.read(keys))
