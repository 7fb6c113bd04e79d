"""A check as a game file writes it: groups of dice, an ordered table of results, and follow-ups."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Self, TypeVar

from pydantic import BeforeValidator, Field, InstanceOf, model_validator

from dicecam.dice import FACES, Face, parse_symbols
from dicecam.rules.checks.expression import Formula, Measure, Template, parse_formula, parse_template
from dicecam.rules.checks.inputs import DIE, NOTATION, Input, Inputs, Number
from dicecam.rules.fields import items, plain
from dicecam.rules.limits import MAX_CHECK_PARTS, MAX_FACES
from dicecam.rules.typed import FATE
from dicecam.rules.verdict import Outcome, sentence
from dicecam.schema import EMPTY, Mistake, Named, Section, Text, YesNo, blaming, typed
from dicecam.text import choose_name, find_name, listed, name_key, quoted

T = TypeVar("T")

EVERY_DIE = "dice"
"""Stands for all the groups at once."""
TOTAL, MODIFIER, TARGET = "total", "modifier", "target"

FormulaText = Annotated[InstanceOf[Formula], typed(parse_formula)]
TemplateText = Annotated[InstanceOf[Template], typed(parse_template)]
Several = Annotated[
    tuple[T, ...],
    Field(max_length=MAX_CHECK_PARTS),
    BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
]
"""A list, of which a lone item needs no brackets."""
_Keys = tuple[str, ...]


def _faces(given: object) -> tuple[Face, ...]:
    faces = items(given, "[,;]")
    if not 1 <= len(faces) <= MAX_FACES:
        raise Mistake(f"a die has from 1 to {MAX_FACES} faces, not {len(faces)}")
    return tuple(int(it) if re.fullmatch(r"[+-]?\d{1,4}", it) else parse_symbols(it) for it in faces)


class Group(Section):
    die: Text = Field(examples=["d6"])
    """A shape, or the input that gives one."""
    count: FormulaText = parse_formula("1")
    faces: Annotated[tuple[Face, ...], BeforeValidator(_faces)] = ()
    explodes: YesNo = False

    @property
    def shape(self) -> str | None:
        return find_name(self.die, (*FACES, FATE))

    @property
    def symbols(self) -> set[str]:
        return {name_key(symbol) for face in self.faces if isinstance(face, tuple) for symbol in face}


def _group_in_full(entry: Any) -> Any:
    written = None if isinstance(entry, dict) else re.fullmatch(r"(\d*) ?(d\w+)(!*)", plain(entry))
    if written:
        return {"die": written[2], "count": written[1] or 1, "explodes": bool(written[3])}
    return entry if isinstance(entry, dict) else {"die": entry}


def _groups_in_full(entry: Any) -> Any:
    """A lone group needs no name."""
    is_named = isinstance(entry, dict) and not find_name("die", entry)
    return entry if is_named else {EVERY_DIE: entry}


class Remark(Section):
    when: FormulaText = parse_formula("true")
    say: TemplateText = Field(examples=["a match"])


class Result(Section):
    when: FormulaText = parse_formula("true")
    name: Text = ""
    outcome: Annotated[Outcome | None, typed(lambda text: choose_name(text, Outcome, "outcome"))] = None
    say: TemplateText | None = None


class FollowUpRule(Section):
    """It throws some dice `again`, or leads to another `check`, or to a `roll` in notation."""

    when: FormulaText = parse_formula("true")
    after: Several[Text] = ()
    """The results that it may follow. Any, if none is named."""
    label: Text = ""
    again: Several[FormulaText] = ()
    most: Annotated[Number, Field(ge=1)] | None = None
    check: Text = ""
    inputs: Named[FormulaText] = EMPTY
    roll: Text = ""
    """With inputs in braces: "{damage}"."""
    double_dice: YesNo = False

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if sum(map(bool, (self.again, self.check, self.roll))) != 1:
            raise Mistake("give a follow-up one of again, check and roll")
        return self

    @property
    def roll_inputs(self) -> list[str]:
        return re.findall(r"\{([^{}]*)\}", self.roll)


_Remarks = Several[Annotated[Remark, BeforeValidator(lambda it: it if isinstance(it, dict) else {"say": it})]]


class Check(Section):
    dice: Annotated[
        Named[Annotated[Group, BeforeValidator(_group_in_full)]], BeforeValidator(_groups_in_full)
    ] = Field(examples=["2d6"])
    inputs: Inputs = EMPTY
    values: Named[FormulaText] = EMPTY
    total: FormulaText | None = None
    results: Several[Result] = ()
    no_target: _Remarks = ()
    """What to say while a result cannot be told, for want of an input."""
    numbers: TemplateText | None = None
    remarks: _Remarks = ()
    deciding: Several[FormulaText] = ()
    follow_ups: Named[FollowUpRule] = EMPTY
    shared: YesNo = False

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each group's name, by the key that formulas know it by."""
        return {name_key(name): name for name in self.dice}

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """The values and the total, each after those that it needs."""
        own = {name_key(name): formula for name, formula in self.values.items()}
        own |= {TOTAL: self.total} if self.total else {}
        needs = {key: formula.names & own.keys() for key, formula in own.items()}
        try:
            return {key: own[key] for key in TopologicalSorter(needs).static_order()}
        except CycleError as error:
            circle = error.args[1][1:]
            name = find_name(circle[0], self.values)
            keys = ("values", name) if name else (TOTAL,)
            raise Mistake(f"{listed(circle)} cannot be worked out from itself", *keys) from None

    @cached_property
    def all_inputs(self) -> dict[str, Input]:
        """A formula that mentions the modifier or the target is enough to give the check one."""
        mentioned = {name for _, formula in self.every_formula() for name in all_names(formula)}
        usual = {MODIFIER: Input.model_validate({"default": 0}), TARGET: Input.model_validate({})}
        own = {name_key(name) if name_key(name) in usual else name: it for name, it in self.inputs.items()}
        return {name: it for name, it in usual.items() if name in mentioned} | own

    @cached_property
    def symbols(self) -> set[str]:
        return {symbol for group in self.dice.values() for symbol in group.symbols}

    @cached_property
    def sizing_inputs(self) -> list[str]:
        """Those without which the number of dice is not known."""
        counts = [group.count for group in self.dice.values()]
        ones = dict.fromkeys(map(name_key, self.all_inputs), 1)
        without = {name: {**ones, name_key(name): None} for name in self.all_inputs}
        return [name for name, values in without.items() if any(it.value(values) is None for it in counts)]

    @cached_property
    def coloured_groups(self) -> dict[str, str]:
        """The groups that shape and faces cannot tell apart, each with the shape that it usually has."""
        usual = {name_key(name): it.usual for name, it in self.all_inputs.items()}
        shapes = {
            name: (str(shape), group.faces)
            for name, group in self.dice.items()
            if (shape := group.shape or usual[name_key(group.die)])
        }
        return {name: kind[0] for name, kind in shapes.items() if list(shapes.values()).count(kind) > 1}

    def group_of(self, name: str) -> str | None:
        """The key of the group that a name such as "hope" or "dice.success" speaks of."""
        key = name.partition(".")[0]
        return key if key in self.groups or key == EVERY_DIE else None

    def scope_of(self, formula: Formula) -> str | None:
        """The group that a formula about one die is for."""
        return next(filter(None, map(self.group_of, formula.names)), None)

    def needed_by(self, formulas: Iterable[Formula]) -> tuple[list[Measure], dict[str, Formula]]:
        """What must be measured, and the values to work out in order. A group's bare name is its sum."""
        wanted = list(formulas)
        names = {name for formula in wanted for name in formula.names}
        for key, formula in reversed(self.formulas.items()):
            if key in names:
                names |= formula.names
                wanted.append(formula)
        measures = {measure for formula in wanted for measure in formula.measures}
        measures |= {Measure(name, "sum", parse_formula(name)) for name in names if self.group_of(name)}
        values = {key: formula for key, formula in self.formulas.items() if key in names}
        return sorted(measures, key=lambda measure: measure.key), values

    def every_formula(self) -> Iterator[tuple[_Keys, Formula]]:
        """Each that is worked out once the dice have landed, with the keys that lead to it."""
        yield from ((("values", name), formula) for name, formula in self.values.items())
        yield from [((TOTAL,), self.total)] if self.total else ()
        yield from ((("numbers",), formula) for formula in (self.numbers.formulas if self.numbers else ()))
        tables: Mapping[str, Iterable[Result | Remark]] = {
            "results": self.results,
            "no_target": self.no_target,
            "remarks": self.remarks,
        }
        for table, rows in tables.items():
            for n, row in enumerate(rows, 1):
                yield (table, str(n), "when"), row.when
                yield from (((table, str(n), "say"), it) for it in (row.say.formulas if row.say else ()))
        for name, rule in self.follow_ups.items():
            yield ("follow_ups", name, "when"), rule.when
            yield from ((("follow_ups", name, "inputs", key), it) for key, it in rule.inputs.items())

    def about_each_die(self) -> Iterator[tuple[_Keys, Formula]]:
        """The formulas that pick out dice from a finished roll."""
        yield from ((("deciding",), formula) for formula in self.deciding)
        for name, rule in self.follow_ups.items():
            yield from ((("follow_ups", name, "again"), formula) for formula in rule.again)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for table in ("dice", "inputs", "values", "follow_ups"):
            if len(getattr(self, table)) > MAX_CHECK_PARTS:
                raise Mistake(f"there are too many: the limit is {MAX_CHECK_PARTS}", table)
        if not self.dice or not (self.total or self.results):
            raise Mistake("give a check some dice, and a total or results")
        numbers = [name for name, it in self.all_inputs.items() if it.type not in (DIE, NOTATION)]
        for name in self.values:
            if find_name(name, (*self.all_inputs, *self.dice, EVERY_DIE, TOTAL)):
                raise Mistake("a group, an input or the total has this name: rename one", "values", name)
        for name, group in self.dice.items():
            self._check_group(name, group, numbers)
        known = [*numbers, *self.formulas]
        for keys, formula in self.every_formula():
            self._check_formula(formula, known, keys)
            for measure in formula.measures:
                self._check_about_a_die(measure.each, numbers, keys)
        for keys, formula in self.about_each_die():
            self._check_about_a_die(formula, known, keys)
        self._check_follow_ups()
        return self

    def _check_group(self, name: str, group: Group, numbers: list[str]) -> None:
        dice_inputs = [key for key, it in self.all_inputs.items() if it.type == DIE]
        with blaming("dice", name, "die"):
            choose_name(group.die, (*FACES, FATE, *dice_inputs), "die")
        with blaming("dice", name, "count"):
            for used in (*group.count.names, *(measure.key for measure in group.count.measures)):
                choose_name(used, numbers, "input")
        if name_key(name) == EVERY_DIE and len(self.dice) > 1:
            raise Mistake(f"{EVERY_DIE} means all the groups at once: rename this one", "dice", name)
        if group.explodes and (group.faces or group.shape == FATE):
            raise Mistake("only ordinary dice can explode", "dice", name, "explodes")

    def _check_formula(self, formula: Formula, known: list[str], keys: _Keys) -> None:
        with blaming(*keys):
            for name in sorted(formula.names):
                head, _, symbol = name.partition(".")
                if symbol and self.group_of(name):
                    choose_name(symbol, sorted(self.symbols), "symbol")
                else:
                    choose_name(head + symbol, (*known, *self.dice, EVERY_DIE), "name")

    def _check_about_a_die(self, formula: Formula, known: list[str], keys: _Keys) -> None:
        self._check_formula(formula, known, keys)
        if formula.measures or len({self.group_of(name) for name in formula.names} - {None}) != 1:
            groups = listed(dict.fromkeys((*self.dice, EVERY_DIE)), "or")
            raise Mistake(f"{quoted(formula.key)} looks at each die, so it names one of {groups}", *keys)

    def _check_follow_ups(self) -> None:
        results = [result.name for result in self.results if result.name]
        for name, rule in self.follow_ups.items():
            with blaming("follow_ups", name, "after"):
                for result in rule.after:
                    choose_name(result, results, "result")
            with blaming("follow_ups", name, "roll"):
                for used in rule.roll_inputs:
                    choose_name(used, self.all_inputs, "input")


def all_names(formula: Formula) -> set[str]:
    return {*formula.names, *(name for measure in formula.measures for name in measure.each.names)}


def check_label(name: str) -> str:
    """A check or a follow-up on a button: "Death save"."""
    return sentence(name.replace("-", " "))
