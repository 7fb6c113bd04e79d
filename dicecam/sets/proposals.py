"""What dicecam takes each die for, for the user to confirm or correct."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dicecam.dice import COLOURS, Doubt, Reading
from dicecam.rules.fields import ROLES
from dicecam.rules.go_first_dice import NUMBERING_OF
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.examples import KeptExample
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching import Specialist

_POOR_EXAMPLES = (Doubt.MAYBE_NO_DIE, Doubt.CUT_OFF, Doubt.COCKED)
_UNLIKELY_COLOUR = 0.1

Looks = tuple[str, str | None]
"""The shape and colour that the general reader gives a die."""


@dataclass(frozen=True)
class Specimen:
    """A die that could become an example."""

    example: KeptExample
    """Its kind and value are the user's to give."""
    reading: Reading
    seen: SeenDie | None
    """None if the reader does not find it."""
    corrected: bool = False
    """Its reading is already a person's."""

    @property
    def looks(self) -> Looks:
        return self.reading.shape, self.reading.colour


@dataclass(frozen=True)
class Proposal:
    specimen: Specimen
    kind: DieKind
    """One of the set's, or a suggestion for a new one."""
    value: int | None
    doubt: Doubt | None

    @property
    def worth_teaching(self) -> bool:
        return self.value is not None and self.doubt not in _POOR_EXAMPLES


def propose(
    specimens: Sequence[Specimen],
    dice_set: DiceSet,
    specialist: Specialist | None,
    called: Mapping[Looks, str],
) -> list[Proposal]:
    """`called` is what the user last named a die of such looks. It serves until there are examples enough."""
    proposals = [_propose(each, dice_set, specialist, called.get(each.looks, "")) for each in specimens]
    return _with_spare_roles(proposals, dice_set) if dice_set.is_go_first else proposals


def _propose(specimen: Specimen, dice_set: DiceSet, specialist: Specialist | None, called: str) -> Proposal:
    reading, kind = specimen.reading, None
    if specimen.seen and specialist and (name := specialist.identify([specimen.seen])[0]):
        kind = dice_set.kind(name)
        if not specimen.corrected:
            reading = specialist([specimen.seen])[0]
        elif kind.shape != reading.shape or kind.colour not in (None, reading.colour):
            kind = None  # Which die it is was the very thing that had to be corrected.
    if kind is None:
        suggestion = _suggest(specimen, dice_set.is_go_first)
        known = dice_set.find_kind(suggestion.name) or dice_set.find_kind(called)
        kind = known or _look_alike(suggestion, dice_set) or suggestion
    # The value of a Go First die decides its numbering, so it stands even if it contradicts the kind.
    fits = reading.value in kind.values or (dice_set.is_go_first and reading.value in NUMBERING_OF)
    return Proposal(specimen, kind, reading.value if fits else None, reading.doubt)


def _look_alike(suggestion: DieKind, dice_set: DiceSet) -> DieKind | None:
    """A known kind that nothing seen rules out."""
    same_shape = [kind for kind in dice_set.kinds if kind.shape == suggestion.shape]
    same_colour = (kind for kind in same_shape if kind.colour == suggestion.colour)
    taught = {name for name, _ in dice_set.counts}
    not_yet_shown = (kind for kind in same_shape if kind.name not in taught and kind.colour not in COLOURS)
    return next(same_colour, None) or next(not_yet_shown, None)


def _suggest(specimen: Specimen, go_first: bool) -> DieKind:
    reading, colour = specimen.reading, specimen.reading.colour
    if go_first and colour and specimen.seen and not specimen.corrected:
        # Expecting Go First dice, the reader leans to their usual colours, and these may be any.
        chances = specimen.seen.sighting.colours
        if chances[COLOURS.index(colour)] < _UNLIKELY_COLOUR:
            colour = COLOURS[chances.argmax()]
    value = reading.value or 0
    if go_first or (reading.shape == "d12" and value > 12):
        return describe_die(None, "d12", colour, NUMBERING_OF.get(value))
    return describe_die(None, reading.shape, colour)


def _with_spare_roles(proposals: list[Proposal], dice_set: DiceSet) -> list[Proposal]:
    """Black, white, red and blue dice keep their own roles, and other colours share out the rest."""
    kinds = [*dice_set.kinds, *(proposal.kind for proposal in proposals if proposal.worth_teaching)]
    roles = {kind.name: kind.go_first_role for kind in kinds}
    spare = (role for role in ROLES if role not in roles.values())
    for name in roles:
        roles[name] = roles[name] or next(spare, None)
    return [replace(each, kind=replace(each.kind, role=roles.get(each.kind.name))) for each in proposals]
