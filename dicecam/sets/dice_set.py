"""A set of dice, as an immutable value."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from dicecam.dice import COLOURS, Reading
from dicecam.errors import DicecamError
from dicecam.sets.die_kinds import DieKind
from dicecam.sets.examples import KeptExample
from dicecam.sets.fitting import specialist_for
from dicecam.text import choose_name, name_key, quoted
from dicecam.vision.deciding import Expected
from dicecam.vision.reader import Reader, SeenDie

MAX_KINDS = 100
MAX_EXAMPLES = 5000
MAX_EXAMPLES_A_KIND = 800
"""Fitting a kind takes memory in the square of its examples."""
EXAMPLES_KEPT_A_FACE = 40


@dataclass(frozen=True)
class DiceSet:
    name: str | None = None
    is_go_first: bool = False
    """It holds Go First dice and no others."""
    kinds: tuple[DieKind, ...] = ()
    examples: tuple[KeptExample, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        by_kind = Counter(example.kind for example in self.examples)
        for what, count, limit in (
            ("kinds of die", len(self.kinds), MAX_KINDS),
            ("examples", len(self.examples), MAX_EXAMPLES),
            ("examples of one die", max(by_kind.values(), default=0), MAX_EXAMPLES_A_KIND),
        ):
            if count > limit:
                raise DicecamError(f"a set holds at most {limit} {what}, not {count}")
        values = {kind.name: kind.values for kind in self.kinds}
        for name, value in self.counts:
            if value not in values.get(name, ()):
                raise DicecamError(f"there are examples of {quoted(name)} showing {value}, but no such face")

    @property
    def is_taught(self) -> bool:
        return bool(self.examples)

    @cached_property
    def counts(self) -> Counter[tuple[str, int]]:
        """How many examples there are for each kind's name and value."""
        return Counter((example.kind, example.value) for example in self.examples)

    @property
    def numberings(self) -> Mapping[str, str]:
        """The Go First numbering of each role."""
        return self._numberings_by(lambda kind: kind.go_first_role)

    def reader(self, tilt_degrees: float | None = None) -> Reader:
        # The general reader would file "teal" under blue or green, and hold it to that colour's numbering.
        plain_colours = all(kind.colour in COLOURS for kind in self.kinds if kind.numbering)
        hints = self._numberings_by(lambda kind: kind.colour) if plain_colours else {}
        return Reader(
            tilt_degrees=tilt_degrees,
            expected=Expected(self.is_go_first, hints),
            specialist=self._reading_step() if self.kinds else None,
        )

    def kind(self, name: str) -> DieKind:
        by_name = {kind.name: kind for kind in self.kinds}
        return by_name[choose_name(name, by_name, "die")]

    def find_kind(self, name: str) -> DieKind | None:
        return next((kind for kind in self.kinds if name_key(kind.name) == name_key(name)), None)

    def with_kind(self, kind: DieKind, replacing: str | None = None) -> Self:
        """Adds a kind, or changes the one called `replacing`, whose examples it inherits."""
        old = self.kind(replacing) if replacing else None
        if self.find_kind(kind.name) not in (None, old):
            raise DicecamError(f"the set already has a die called {quoted(kind.name)}")
        if old is None:
            return replace(self, kinds=(*self.kinds, kind))
        return replace(
            self,
            kinds=tuple(kind if each is old else each for each in self.kinds),
            examples=tuple(
                replace(it, kind=kind.name) if it.kind == old.name else it for it in self.examples
            ),
        )

    def without_kind(self, name: str) -> Self:
        old = self.kind(name)
        return replace(
            self,
            kinds=tuple(kind for kind in self.kinds if kind is not old),
            examples=tuple(example for example in self.examples if example.kind != old.name),
        )

    def with_examples(self, examples: Iterable[KeptExample]) -> Self:
        """An example replaces an older one of the same origin, or the oldest of a face that has plenty."""
        by_origin = {example.origin: example for example in (*self.examples, *examples)}
        by_face = defaultdict(list)
        for example in by_origin.values():
            by_face[example.kind, example.value].append(example)
        kept = (example for alike in by_face.values() for example in alike[-EXAMPLES_KEPT_A_FACE:])
        return replace(self, examples=tuple(kept))

    def _numberings_by(self, key: Callable[[DieKind], str | None]) -> dict[str, str]:
        pairs = {(name, kind.numbering) for kind in self.kinds if (name := key(kind)) and kind.numbering}
        names, letters = Counter(name for name, _ in pairs), Counter(letter for _, letter in pairs)
        # A table that mixes bought sets has no one answer, and then none is claimed.
        return {name: letter for name, letter in sorted(pairs) if names[name] == letters[letter] == 1}

    def _reading_step(self) -> Callable[[list[SeenDie]], list[Reading]]:
        specialist = specialist_for(self.kinds, self.examples) if self.examples else None
        taught = {name for name, _ in self.counts}
        # With no pictures to go by, a die is known by its shape and colour.
        roles = {(kind.shape, kind.colour): kind.role for kind in self.kinds if kind.name not in taught}

        def read(seen: list[SeenDie]) -> list[Reading]:
            readings = specialist(seen) if specialist else [die.reading for die in seen]
            return [
                replace(
                    die, role=die.role or roles.get((die.shape, die.colour), roles.get((die.shape, None)))
                )
                for die in readings
            ]

        return read
