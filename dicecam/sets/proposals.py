"""What dicecam takes each die for, for the user to confirm or correct."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dicecam.dice import COLOURS, NUMBERING_OF, ROLES, Doubt, Face, Reading
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.examples import KeptExample
from dicecam.sets.markings import Marking
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching import Specialist

_POOR_EXAMPLES = (Doubt.MAYBE_NO_DIE, Doubt.CUT_OFF, Doubt.COCKED)
_WELL_READ = 0.8

Looks = tuple[str, str | None]
"""The shape and colour that the general reader gives a die."""


@dataclass(frozen=True)
class Specimen:
    """A die that could become an example."""

    example: KeptExample
    reading: Reading
    seen: SeenDie | None
    """None if the reader does not find it."""
    corrected: bool = False
    """Its reading is already a person's."""
    asked: tuple[tuple[str, Face], ...] = ()
    """The dice and faces that the user had been asked for when it was put down."""

    @property
    def looks(self) -> Looks:
        return self.reading.shape, self.reading.colour


@dataclass(frozen=True)
class Proposal:
    specimen: Specimen
    kind: DieKind
    """One of the set's, or a suggestion for a new one."""
    face: Face | None
    doubt: Doubt | None
    confidence: float = 0
    """The reader's own. It is 0 for a face that is proposed only because it was asked for."""

    @property
    def worth_teaching(self) -> bool:
        return self.face is not None and self.doubt not in _POOR_EXAMPLES

    def foresees(self, kind: DieKind, face: Face) -> bool:
        """Whether the die was read right without help, and not by a narrow margin."""
        return (self.kind.name, self.face) == (kind.name, face) and self.confidence >= _WELL_READ


def propose(
    specimens: Sequence[Specimen],
    dice_set: DiceSet,
    specialist: Specialist | None,
    called: Mapping[Looks, str],
) -> list[Proposal]:
    """`called` is what the user last named a die of such looks. It serves until there are examples enough."""
    proposals = [_propose(each, dice_set, specialist, called.get(each.looks, "")) for each in specimens]
    return _with_spare_roles(proposals, dice_set) if dice_set.is_usual_go_first else proposals


def _propose(specimen: Specimen, dice_set: DiceSet, specialist: Specialist | None, called: str) -> Proposal:
    reading, kind = specimen.reading, None
    revised, name = specialist.read(specimen.seen) if specimen.seen and specialist else (reading, None)
    if specimen.corrected and reading.name:
        # At a table with several sets, a die's name starts with its set's.
        kind = dice_set.find_kind(reading.name.removeprefix(f"{dice_set.name}: "))
    if name and kind is None:
        kind = dice_set.kind(name)
        if not specimen.corrected:
            reading = revised
        elif kind.shape != reading.shape or kind.colour not in (None, reading.colour):
            kind = None  # Which die it is was the very thing that had to be corrected.
    if kind is None:
        suggestion = _suggest(specimen, dice_set.is_usual_go_first)
        known = dice_set.find_kind(suggestion.name) or dice_set.find_kind(called)
        kind = known or _look_alike(suggestion, dice_set) or suggestion
    if specimen.corrected and reading.symbols is not None:
        kind = kind.with_markings([Marking(reading.symbols)])
    # The value of a Go First die decides its numbering, so it stands even if it contradicts the kind.
    if reading.face in kind.faces or (dice_set.is_usual_go_first and reading.value in NUMBERING_OF):
        return Proposal(
            specimen, kind, reading.face, reading.doubt, 0 if specimen.corrected else reading.confidence
        )
    return Proposal(specimen, kind, None, reading.doubt)


def as_asked(
    proposals: Sequence[Proposal], asked: Sequence[tuple[DieKind, Face]], were_placed: bool
) -> list[Proposal]:
    """A die that is not well read is taken for the die and face that were asked for.

    Of dice that were thrown, that holds only for one that seems to show a picture. Like dice take their faces
    from left to right.
    """
    spare, placed, unclear = list(asked), list(proposals), []
    for index, proposal in enumerate(proposals):
        if proposal.face is not None and proposal.worth_teaching and (proposal.kind, proposal.face) in spare:
            spare.remove((proposal.kind, proposal.face))
        elif proposal.doubt is not Doubt.CUT_OFF:
            unclear.append(index)
    # What may be no die comes last, so that a fingertip never takes a face from a die.
    unclear.sort(key=lambda index: proposals[index].doubt is Doubt.MAYBE_NO_DIE)
    for may_be in (_may_show, _may_be_mistaken_for, _seems_a_picture) if were_placed else (_seems_a_picture,):
        for index in list(unclear):
            if own := next((each for each in spare if may_be(proposals[index], *each)), None):
                spare.remove(own)
                unclear.remove(index)
                doubt = proposals[index].doubt
                doubt = Doubt.VALUE if doubt is Doubt.MAYBE_NO_DIE or own[1] in own[0].pictured else doubt
                placed[index] = Proposal(proposals[index].specimen, *own, doubt)
    return placed


def _seems_a_picture(proposal: Proposal, kind: DieKind, face: Face) -> bool:
    """With no numeral to go by, the reader may doubt that a die lies flat, or that it is a die at all."""
    may_be_this_die = proposal.kind.shape == kind.shape or proposal.doubt is Doubt.MAYBE_NO_DIE
    return face in kind.pictured and may_be_this_die and not proposal.worth_teaching


def _may_show(proposal: Proposal, kind: DieKind, face: Face) -> bool:
    # A logo can pass for a numeral, however surely that is read.
    return proposal.kind == kind and (proposal.doubt is not None or face in kind.pictured)


def _may_be_mistaken_for(proposal: Proposal, kind: DieKind, _: Face) -> bool:
    shapes = {proposal.kind.shape, kind.shape}
    return proposal.doubt is not None and (len(shapes) == 1 or shapes == {"d10", "d100"})


def _look_alike(suggestion: DieKind, dice_set: DiceSet) -> DieKind | None:
    """A known kind of its colour, or else one that was described and has yet to be shown."""
    same_shape = [kind for kind in dice_set.kinds if kind.shape == suggestion.shape]
    same_colour = (kind for kind in same_shape if kind.colour == suggestion.colour)
    taught = {name for name, _ in dice_set.counts}
    # A marbled or metal die's colour is often named otherwise than its owner names it.
    not_yet_shown = (
        kind
        for kind in same_shape
        if kind.name not in taught and not (kind.numbering and kind.colour in COLOURS)
    )
    return next(same_colour, None) or next(not_yet_shown, None)


def _suggest(specimen: Specimen, go_first: bool) -> DieKind:
    reading, colour = specimen.reading, specimen.reading.colour
    if go_first and colour and specimen.seen and not specimen.corrected:
        # Expecting Go First dice, the reader leans to their usual colours, and these may be any.
        colour = COLOURS[specimen.seen.detection.colours.argmax()]
    value = reading.value or 0
    if go_first or (reading.shape == "d12" and value > 12):
        return describe_die(None, "d12", colour, NUMBERING_OF.get(value))
    return describe_die(None, reading.shape, colour)


def _with_spare_roles(proposals: list[Proposal], dice_set: DiceSet) -> list[Proposal]:
    """Black, white, red and blue dice keep their own roles, and other colours share out the rest."""
    kinds = [*dice_set.kinds, *(proposal.kind for proposal in proposals if proposal.worth_teaching)]
    roles = {kind.name: kind.go_first_role for kind in kinds}
    # Green stands in for white, so a new green die gives way to one that has that role already.
    new_green = [kind.name for kind in kinds if kind.colour == "green" and kind not in dice_set.kinds]
    if any(role == "white" and name not in new_green for name, role in roles.items()):
        roles.update(dict.fromkeys(new_green))
    spare = (role for role in ROLES if role not in roles.values())
    for name in roles:
        roles[name] = roles[name] or next(spare, None)
    return [replace(each, kind=replace(each.kind, role=roles.get(each.kind.name))) for each in proposals]
