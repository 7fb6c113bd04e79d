"""A parsed notation: terms of dice, the arithmetic between them, and what the total is measured against."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from dicecam.dice import FACES
from dicecam.rules.typed import FATE
from dicecam.rules.verdict import Outcome

T = TypeVar("T")
Operation = Callable[[int, int], int]
Bounds = tuple[int, int]

PERCENTILE = "d100"
THROWN_AS: dict[str, tuple[str, ...]] = {
    **{shape: (shape,) for shape in FACES},
    PERCENTILE: (PERCENTILE, "d10"),
    "d00": (PERCENTILE,),
    "d2": ("d6",),
    "d3": ("d6",),
    "d66": ("d6", "d6"),
    FATE: (FATE,),
}
"""The real dice behind each die of the notation. Two are tens and units."""

_DIVISORS = {"d2": 3, "d3": 2}
_COMPARISONS = {"": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPERATIONS: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Condition(NamedTuple):
    comparison: str
    """Empty for equality."""
    number: int

    def holds(self, face: int) -> bool:
        return bool(_COMPARISONS[self.comparison](face, self.number))

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"


@dataclass(frozen=True)
class Term:
    """Like dice. Each is rerolled, then explodes; then some are kept; then they are added or counted."""

    die: str
    count: int = 1
    rerolls: tuple[Condition, ...] = ()
    once: bool = False
    explodes: bool = False
    explodes_on: Condition | None = None
    """None for the die's highest face."""
    keep: int | None = None
    lowest: bool = False
    successes: Condition | None = None

    @property
    def shapes(self) -> tuple[str, ...]:
        return THROWN_AS[self.die]

    @property
    def is_pair(self) -> bool:
        return len(self.shapes) == 2

    @property
    def asks_for_dice(self) -> bool:
        return bool(self.rerolls) or self.explodes

    @property
    def is_one_d20(self) -> bool:
        return self.die == "d20" and (self.keep or self.count) == 1 and not (self.explodes or self.successes)

    def face(self, shown: int) -> int:
        """What the real die stands for: a d3 is half a d6, rounded up."""
        return -(-shown // _DIVISORS.get(self.die, 1))

    def is_rerolled(self, face: int) -> bool:
        return any(condition.holds(face) for condition in self.rerolls)

    def is_explosion(self, face: int, highest: int) -> bool:
        return self.explodes and (self.explodes_on or Condition("", highest)).holds(face)

    def score(self, face: int) -> int:
        return int(self.successes.holds(face)) if self.successes else face

    def __str__(self) -> str:
        rerolls = "".join(f"{'ro' if self.once else 'r'}{condition}" for condition in self.rerolls)
        explosion = f"!{self.explodes_on or ''}" if self.explodes else ""
        keep = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep else ""
        successes = f"cs{self.successes}" if self.successes else ""
        return f"{self.count if self.count > 1 else ''}{self.die}{rerolls}{explosion}{keep}{successes}"


@dataclass(frozen=True)
class Product:
    left: "Sum"
    sign: str
    right: "Sum"

    def __str__(self) -> str:
        is_chain = self.left.lone is not None
        left = str(self.left) if is_chain or self.left.is_number else f"({self.left})"
        right = (
            str(self.right)
            if isinstance(self.right.lone, Term) or self.right.is_number
            else f"({self.right})"
        )
        return f"{left}{self.sign}{right}"


@dataclass(frozen=True)
class Sum:
    parts: tuple[tuple[str, Term | Product], ...] = ()
    """Each with its sign."""
    modifier: int = 0

    @property
    def lone(self) -> Term | Product | None:
        return (
            self.parts[0][1]
            if len(self.parts) == 1 and self.parts[0][0] == "+" and not self.modifier
            else None
        )

    @property
    def is_number(self) -> bool:
        return not self.parts and self.modifier >= 0

    def terms(self) -> Iterator[Term]:
        for _, part in self.parts:
            yield from [part] if isinstance(part, Term) else (*part.left.terms(), *part.right.terms())

    def plus(self, sign: str, other: "Sum") -> "Sum":
        """Like dice that count alike become one term, since a camera cannot tell them apart."""
        parts = list(self.parts)
        for own_sign, part in other.parts:
            signed = "+" if own_sign == sign else "-"
            for n, (old_sign, old) in enumerate(parts):
                if (
                    old_sign == signed
                    and isinstance(old, Term)
                    and isinstance(part, Term)
                    and _merges(old, part)
                ):
                    parts[n] = (signed, replace(old, count=old.count + part.count))
                    break
            else:
                parts.append((signed, part))
        return Sum(tuple(parts), OPERATIONS[sign](self.modifier, other.modifier))

    def fold(
        self, terms: Mapping[Term, T], number: Callable[[int], T], apply: Callable[[Operation, T, T], T]
    ) -> T:
        """The arithmetic, done on anything that can stand for a number, such as bounds or odds."""
        total = number(self.modifier)
        for sign, part in self.parts:
            if isinstance(part, Term):
                value = terms[part]
            else:
                left, right = (side.fold(terms, number, apply) for side in (part.left, part.right))
                value = apply(OPERATIONS[part.sign], left, right)
            total = apply(OPERATIONS[sign], total, value)
        return total

    def bounds(self, terms: Mapping[Term, Bounds]) -> Bounds:
        def at_the_corners(operation: Operation, left: Bounds, right: Bounds) -> Bounds:
            corners = [operation(one, other) for one in left for other in right]
            return min(corners), max(corners)

        return self.fold(terms, lambda number: (number, number), at_the_corners)

    def __str__(self) -> str:
        modifier = f"{self.modifier:+}" if self.modifier or not self.parts else ""
        return ("".join(f"{sign}{part}" for sign, part in self.parts) + modifier).removeprefix("+")


def _merges(one: Term, other: Term) -> bool:
    return one.keep is None and replace(one, count=other.count) == other


@dataclass(frozen=True)
class Notation:
    sum: Sum
    target: int | None = None
    comparison: str = "vs"
    """Or "<=". It stays ">=" only where other tools would count successes."""
    critical_from: int | None = 20
    label: str = ""

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(self.sum.terms())

    @property
    def d20(self) -> Term | None:
        """The one kept d20, whose natural 20 or 1 is remarked."""
        return next(
            (term for term in self.terms if term.is_one_d20 and ("-", term) not in self.sum.parts), None
        )

    @property
    def critical_term(self) -> Term | None:
        """That d20, where a natural 20 or 1 decides the roll."""
        has_criticals = self.target is not None and self.comparison != "<=" and self.critical_from
        return self.d20 if has_criticals and ("+", self.d20) in self.sum.parts else None

    @property
    def looks_like_counting(self) -> bool:
        """As 5d10>=8 does, whose target fits on one die."""
        (term, *others), target = self.terms, self.target
        if others or target is None or term.successes or (term.keep or term.count) < 2:
            return False
        return self.comparison != "vs" and target <= term.face(max(FACES.get(term.shapes[0], [0])))

    def outcome(self, natural: int, rest: int) -> Outcome:
        """`natural` is the critical term's value, or 0 with none. `rest` is the rest of the total."""
        assert self.target is not None
        if natural and natural >= (self.critical_from or 0):
            return Outcome.CRITICAL_SUCCESS
        if natural == 1:
            return Outcome.CRITICAL_FAILURE
        total = natural + rest
        made = total <= self.target if self.comparison == "<=" else total >= self.target
        return Outcome.SUCCESS if made else Outcome.FAILURE

    def __str__(self) -> str:
        """Without the label, which a declaration keeps in a field of its own."""
        target = "" if self.target is None else f" {self.comparison} {self.target}"
        criticals = {20: "", None: " nocrit"}.get(self.critical_from, f" crit {self.critical_from}")
        return f"{self.sum}{target}{criticals}"
