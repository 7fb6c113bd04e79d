"""The options that declare a roll. A command that watches dice takes them all like this:

@app.command()
@with_option_groups
def watch(source: str, roll: RollOptions) -> None:
    declaration = roll.declaration(default_rules="go-first", numbering=learned)
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, make_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dicecam.cli.output import warn
from dicecam.rules import Declaration, Game, Habits, declare, load_game


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


Text = str | None
Repeated = list[str] | None
RollArgument = Annotated[
    Repeated,
    typer.Argument(
        metavar="ROLL",
        help="attack, check, defence, turn-order, initiative, challenge, contest, or notation such as 2d6+3.",
        show_default=False,
    ),
]


@dataclass(frozen=True)
class NameOptions:
    """Everything about a roll but its dice. Most fields are named as `declare` names them."""

    rules: Annotated[Text, option("--rules", "RULES", "go-first, double-die, turn-order or total.")] = None
    game_file: Annotated[Text, option("--game", "GAME", "A name from `dicecam games`, or a game file.")] = (
        None
    )
    who: Annotated[Text, option("--who", "NAME", "The character who rolls.")] = None
    using: Annotated[Text, option("--using", "NAME", "The check, named roll, weapon, skill or attack.")] = (
        None
    )
    against: Annotated[Text, option("--against", "NAME", "The creature, NPC, obstacle or target.")] = None
    stat: Annotated[Text, option("--stat", "NAME", "Roll this attribute or stat, not the usual one.")] = None
    competence: Annotated[Text, option("--competence", "NAME", "The NPC's specific competence.")] = None
    improvised: Annotated[Text, option("--improvised", "DIE", "For an NPC with no fitting competence.")] = (
        None
    )
    bonus: Annotated[Repeated, option("--bonus", "N", "The player's bonus: 2, 3 or 4. Repeatable.")] = None
    penalty: Annotated[Repeated, option("--penalty", "N", "The player's penalty. Repeatable.")] = None
    gm_bonus: Annotated[Repeated, option("--gm-bonus", "N", "The GM's bonus. Repeatable.")] = None
    gm_penalty: Annotated[Repeated, option("--gm-penalty", "N", "The GM's penalty. Repeatable.")] = None
    inputs: Annotated[Repeated, option("--with", "NAME=VALUE", "An input of a check. Repeatable.")] = None
    modifier: Annotated[Text, option("--modifier", "N", "Add this to a total.")] = None
    target: Annotated[Text, option("--target", "N", "What a total must reach.")] = None
    advantage: Annotated[
        Text, option("--advantage", "WHICH", "adv or dis: two d20, of which one is kept.")
    ] = None
    bonuses: Annotated[Text, option("--bonuses", "LIST", "For initiative: red=2,blue=-1.")] = None
    assignment: Annotated[Text, option("--numbering", "LIST", "Such as black=A,white=B,red=C,blue=D.")] = None

    @cached_property
    def game(self) -> Game | None:
        if self.game_file is None:
            return None
        game = load_game(self.game_file)
        warn(*game.warnings)
        return game

    def with_needed_set(self, sets: Sequence[str]) -> list[str]:
        """The camera reads Fate dice only under their set, so a game may name it."""
        needed = self.game and self.game.needed_set
        return list(dict.fromkeys([*sets, needed] if needed else sets))

    def fields(self) -> dict[str, Any]:
        """What was typed, as fields for `declare`."""
        typed = {name: value for name, value in asdict(self).items() if value not in (None, False, [], ())}
        typed = {name: _as_utf8(value) if isinstance(value, str) else value for name, value in typed.items()}
        typed.pop("game_file", None)
        if "assignment" in typed:
            typed["numbering"] = typed.pop("assignment")
        return {**roll_fields(typed.pop("roll", "")), **typed}

    def declaration(self, default_rules: str = "total", **fallbacks: Any) -> Declaration:
        """`fallbacks` are fields from elsewhere, such as a set's numbering. Typed options beat them."""
        return declare({**fallbacks, **self.fields()}, self.game, default_rules=default_rules)


@dataclass(frozen=True)
class PoolOptions(NameOptions):
    """Adds the dice to roll."""

    black: Annotated[Text, option("--black", "N", "How many black dice.")] = None
    red: Annotated[Text, option("--red", "N", "How many red dice.")] = None
    blue: Annotated[bool, typer.Option("--blue", help="The enemy adds a blue die.")] = False
    players: Annotated[Text, option("--players", "COLOURS", "The dice of a turn order: black,red.")] = None
    player: Annotated[Text, option("--player", "DICE", "The player's dice: d6,d8.")] = None
    gm: Annotated[Text, option("--gm", "DICE", "The GM's dice: 2d6.")] = None


def _habit_option(name: str) -> tuple[str, Any, Any]:
    habit, flag = Habits.model_fields[name], f"--{name.replace('_', '-')}"
    if habit.annotation is bool:
        return name, Annotated[bool, typer.Option(flag, help=habit.description)], False
    return name, Annotated[Text, option(flag, str(habit.title), str(habit.description))], None


if TYPE_CHECKING:
    _PoolAndHabits = PoolOptions
else:
    _PoolAndHabits = make_dataclass(
        "PoolAndHabits", map(_habit_option, Habits.model_fields), bases=(PoolOptions,), frozen=True
    )


@dataclass(frozen=True)
class RollOptions(_PoolAndHabits):
    """Adds what a camera needs to know."""

    roll: Annotated[Text, option("--roll", "ROLL", "A kind such as attack, or notation such as 2d6+3.")] = (
        None
    )

    def fields(self) -> dict[str, Any]:
        typed = super().fields()
        sides = "half" if "player_half" in typed else "colour" if "player_colour" in typed else None
        return ({"sides": sides} if sides else {}) | typed

    def declaration(self, default_rules: str = "total", **fallbacks: Any) -> Declaration:
        # Each of these habits means something under one kind of rules only.
        if "sides" in (typed := self.fields()):
            default_rules = "double-die"
        elif "one_set" in typed:
            default_rules = "go-first"
        return super().declaration(default_rules, **fallbacks)


def habits_of(set_name: str | None) -> dict[str, Any]:
    """What a set of dice tells the rules, such as its numberings and its unusual faces."""
    if set_name is None:
        return {}
    from dicecam.sets import load_set

    return dict(load_set(set_name).habits)


def _as_utf8(argument: str) -> str:
    """In an ASCII locale, Python leaves the bytes of an accented name undecoded."""
    try:
        return argument.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeError:
        return argument


def roll_fields(roll: str) -> dict[str, str]:
    """A kind of roll, a notation, or the word "total" and a notation."""
    if not re.search(r"(?i)[\d%]|\b(df|adv|dis)", roll):
        return {"kind": roll} if roll else {}
    return {"kind": "total", "notation": re.sub(r"(?i)^\s*total\b", "", roll).strip()}
