"""Teaches a set from a folder of photos."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from dicecam.capture.pictures import load_picture
from dicecam.dice import COLOURS, FACES, GO_FIRST_FACES, Face, face_words
from dicecam.errors import DicecamError
from dicecam.picture import Array, Picture
from dicecam.sets.dice_set import EXAMPLES_KEPT_A_FACE, DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.examples import KeptExample, digest
from dicecam.sets.fitting import Progress
from dicecam.sets.markings import Marking, markings_text, parse_markings
from dicecam.sets.photo_folders import NamedDie, Photo
from dicecam.text import find_name, name_key
from dicecam.vision.labels import Label, match
from dicecam.vision.reader import Reader, SeenDie
from dicecam.vision.teaching import example_at, example_of

Warn = Callable[[str], None]
_CLOSE_UP_MARGIN = 0.5
_PART_OF_A_DIE = 0.4


@dataclass(frozen=True)
class _Found:
    die: NamedDie
    example: KeptExample
    """Its kind is filled in once all the photos have been seen."""
    seen_shape: str | None


def teach_from_photos(dice_set: DiceSet, photos: Iterable[Photo], warn: Warn, progress: Progress) -> DiceSet:
    """A photo that cannot be used is reported and does not lose the others."""
    reader = Reader()
    by_kind: dict[str, list[_Found]] = defaultdict(list)
    for photo in photos:
        try:
            for found in _find_dice(reader, photo, warn):
                by_kind[name_key(_name(found.die))].append(found)
        except DicecamError as error:
            warn(str(error) if str(photo.path) in str(error) else f"{photo.path}: {error}")
        progress(1)
    if not by_kind:
        raise DicecamError("no die with a known face was found in the photos, so nothing was taught")
    is_new = not dice_set.kinds
    labels = [found.die.label for alike in by_kind.values() for found in alike if not found.die.label.faces]
    has_own_numberings = dice_set.is_go_first and not dice_set.is_usual_go_first
    go_first = dice_set.is_usual_go_first or any(it.shape == "d12" and (it.value or 0) > 12 for it in labels)
    for alike in by_kind.values():
        described = _with_listed_faces(_describe(alike, go_first), alike, warn)
        kind = dice_set.find_kind(described.name)
        if kind is None:
            kind, dice_set = described, dice_set.with_kind(described)
        else:
            kind = kind.with_markings(described.markings)
            dice_set = dice_set.with_kind(kind, replacing=kind.name)
        examples = (
            replace(it.example, kind=kind.name, face=kind.face_named(face_words(it.example.face)))
            for it in alike
        )
        dice_set = dice_set.with_examples(examples)
        if max(Counter(it.example.face for it in alike).values()) > EXAMPLES_KEPT_A_FACE:
            warn(f"only the last {EXAMPLES_KEPT_A_FACE} examples of each face of {kind.name} are kept")
    is_go_first = has_own_numberings or (
        (is_new or dice_set.is_go_first) and all(it.numbering for it in dice_set.kinds)
    )
    return replace(dice_set, is_go_first=is_go_first)


def _find_dice(reader: Reader, photo: Photo, warn: Warn) -> Iterator[_Found]:
    picture = load_picture(photo.path)
    seen = reader.see([picture])
    labels = [die.label for die in photo.dice]
    matched = {label: seen[die] for label, die in match(labels, [die.reading for die in seen]).items()}
    photo_digest = digest(picture.tobytes())
    for index, die in enumerate(photo.dice):
        label, sighted = die.label, matched.get(index)
        if label.shown is None or label.cocked:
            continue
        if label.box is None:
            sighted = _subject(reader, picture, seen) if len(labels) == 1 else None
        elif sighted and _area(sighted.detection.box) < _PART_OF_A_DIE * _area(label.box):
            sighted = None  # A large symbol was taken for the die.
        face = die.marking.face
        if sighted:
            example = example_of(sighted)
        elif box := _box_within(label, picture):
            example = example_at(picture, box)
        else:
            cause = "was not found" if len(labels) == 1 or label.box else "needs a box, being one of several"
            warn(f"{photo.path}: the die showing {face_words(face)} {cause}")
            continue
        foreseen = sighted is not None and sighted.reading.sure and sighted.reading.face == face
        kept = replace(KeptExample.of(example, f"{photo_digest}-{index}"), face=face, foreseen=foreseen)
        yield _Found(die, kept, sighted.reading.shape if sighted else None)


def _subject(reader: Reader, picture: Picture, seen: list[SeenDie]) -> SeenDie | None:
    """The die that a photo of one die is of."""
    size = np.array(picture.shape[1::-1])
    if not any(die.detection.presence > 0.9 for die in seen):
        # A die that fills its photo is found only once it has some room around it.
        margin = round(_CLOSE_UP_MARGIN * size.min())
        padded = cv2.copyMakeBorder(picture, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        if close_up := reader.see([padded]):
            seen, size = close_up, size + 2 * margin

    def prominence(die: SeenDie) -> float:
        box = die.detection.box
        off_centre = np.hypot(*((box[:2] + box[2:]) / size - 1))
        return float(die.detection.presence * min(box[2:] - box[:2]) / (1 + off_centre))

    return max(seen, key=prominence, default=None)


def _area(box: Sequence[float] | Array) -> float:
    return float((box[2] - box[0]) * (box[3] - box[1]))


def _box_within(label: Label, picture: Picture) -> tuple[int, int, int, int] | None:
    if label.box is None:
        return None
    left, top, right, bottom = (round(edge) for edge in np.clip(label.box, 0, picture.shape[1::-1] * 2))
    return (left, top, right, bottom) if min(right - left, bottom - top) >= 4 else None


def _name(die: NamedDie) -> str:
    return die.name or f"{die.label.colour or ''} {die.label.shape or ''}"


def _describe(alike: list[_Found], go_first: bool) -> DieKind:
    """Among `go_first` dice, a d12 that has shown only a 7 is one of them."""
    die, shown = alike[0].die, list(dict.fromkeys(found.die.marking for found in alike))
    shape = die.label.shape or _likeliest_shape({it.face for it in shown}, [it.seen_shape for it in alike])
    if shape == "d10":
        shown = [replace(marking, face=10) if marking.face == 0 else marking for marking in shown]
    numbers = sorted({marking.face for marking in shown if isinstance(marking.face, int)})
    symbols = [marking for marking in shown if isinstance(marking.face, tuple)]
    numberings = list(GO_FIRST_FACES.values()) if shape == "d12" else []
    usual = [] if symbols else [*numberings * go_first, FACES[shape], *numberings]
    values = next((faces for faces in usual if set(numbers) <= set(faces)), numbers)
    logos = {marking.face: marking.logo for marking in shown if marking.logo}
    named_colours = (find_name(word, COLOURS) for word in (die.name or "").split())
    colour = die.label.colour or next(filter(None, named_colours), None)
    markings = (*(Marking(value, logos.get(value)) for value in values), *symbols)
    return describe_die(die.name, shape, colour, markings_text(markings))


def _with_listed_faces(guess: DieKind, alike: list[_Found], warn: Warn) -> DieKind:
    """Photos cannot tell which faces are repeated or were never up, but the latest label may."""
    faces = next(filter(None, (found.die.label.faces for found in reversed(alike))), None)
    if faces is None:
        return guess
    try:
        kind = replace(guess, markings=parse_markings(faces))
        for found in alike:
            kind.face_named(face_words(found.example.face))
    except DicecamError as error:
        warn(f'a label\'s "faces" is not used: {error}')
        return guess
    return kind


def _likeliest_shape(values: set[Face], seen_shapes: list[str | None]) -> str:
    """The general reader's usual answer, among the shapes that have enough faces."""

    def likelihood(shape: str) -> tuple[bool, int, int]:
        faces = FACES[shape]
        solid = ("d10", "d100") if shape in ("d10", "d100") else (shape,)
        # A photo of every face of a die is worth more than the look of an ornate one.
        votes = (
            sum(seen in solid for seen in seen_shapes) + len(seen_shapes) * (values == set(faces)) * 3 // 4
        )
        return len(faces) >= len(values), votes, len(values & set(faces))

    return max(FACES, key=likelihood)
