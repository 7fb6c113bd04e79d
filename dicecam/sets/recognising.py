"""The last step of reading under a set: says which of its dice each one is, and what follows from that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dicecam.dice import COLOURS, Doubt, Reading
from dicecam.rules.fields import role_of
from dicecam.sets.cancelling import Pairs
from dicecam.sets.die_kinds import DieKind
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching import Specialist

_CLEAR_COLOUR = 0.85


@dataclass(frozen=True)
class Recogniser:
    kinds: Sequence[DieKind]
    untaught: Sequence[DieKind]
    cancels: Pairs
    only_go_first: bool
    specialist: Specialist | None
    kind_ids: Mapping[str, str]

    def __call__(self, seen: list[SeenDie]) -> list[Reading]:
        return [replace(it, kind_id=self.kind_ids.get(it.name or "")) for it in map(self._read, seen)]

    def _read(self, die: SeenDie) -> Reading:
        reading, name = self.specialist.read(die) if self.specialist else (die.reading, None)
        if name:
            return self._with_faces(reading, next(kind for kind in self.kinds if kind.name == name))
        if self.only_go_first and any(
            kind.go_first_role != role_of(kind.colour or "") for kind in self.kinds
        ):
            return self._with_role_of_its_colour(die)
        return self._by_description(reading)

    def _with_faces(self, reading: Reading, kind: DieKind) -> Reading:
        return replace(reading, faces=kind.unusual_faces, cancels=self.cancels if kind.has_symbols else ())

    def _by_description(self, reading: Reading) -> Reading:
        """With no pictures to go by, a die is known by its shape and colour."""
        same_shape = [kind for kind in self.untaught if kind.shape == reading.shape]
        alike = [kind for kind in same_shape if kind.colour == reading.colour]
        alike = alike or [kind for kind in same_shape if kind.colour is None]
        if not alike:
            return reading
        kind, name = alike[-1], alike[0].name if len(alike) == 1 else None
        reading = replace(reading, role=kind.role)
        if kind.has_symbols and not (reading.sure and reading.value in kind.faces):
            reading = replace(reading, value=None, plausible=(), doubt=reading.doubt or Doubt.VALUE)
        elif reading.value not in kind.faces:
            return reading
        return self._with_faces(replace(reading, name=name), kind)

    def _with_role_of_its_colour(self, die: SeenDie) -> Reading:
        """In a set whose colours take other roles, a die must never fall back to its colour's usual one."""
        # Not the reading's colour, which leans to the usual Go First colours.
        reading, chances = die.reading, die.detection.colours
        colour = COLOURS[chances.argmax()]
        roles = {kind.go_first_role for kind in self.kinds if kind.colour == colour}
        if len(roles) == 1 and reading.colour and chances.max() >= _CLEAR_COLOUR:
            return replace(reading, colour=colour, role=roles.pop())
        if reading.doubt not in (None, Doubt.VALUE, Doubt.SHAPE):
            return reading
        plausible = reading.plausible or (() if reading.value is None else (reading.value,))
        return replace(reading, doubt=Doubt.COLOUR, plausible=plausible)
