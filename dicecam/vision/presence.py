"""Which of the finder's boxes hold dice. The finder, the poser and the face reader each have a say."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from dicecam.dice import Box
from dicecam.picture import Picture
from dicecam.vision.constants import Signs, log_odds, weighed
from dicecam.vision.detection import Detection, examine_crops, read_faces
from dicecam.vision.finding import SizeRange, find_boxes, overlaps, shared_areas
from dicecam.vision.kinds import KINDS
from dicecam.vision.marks import MARK_INDEX, MINUS, OTHER, PIPS, SOLIDS
from dicecam.vision.networks import Networks
from dicecam.vision.patches import cut_crop

Appeared = Callable[[Box], bool]

_WORTH_ASKING = log_odds(0.4)
"""Under a half, since a missed die makes a total wrong."""
_NOT_WORTH_READING = log_odds(0.01)
"""Before its top face is read. A clear mark would not lift it to a question."""
_LOGIT_FOR_APPEARING = math.log(10)
"""Most false dice are print, or things that lie about. Far fewer turn up during a throw."""
_LOGIT_FOR_A_FATE_TABLE = math.log(sum(kind.share for kind in KINDS.values()) / KINDS["fate"].share)
_SCORE_OF_A_SPOT, _FOUND_ALREADY = 0.4, 0.25
"""For a box that the finder has overlooked; and an overlap."""
_PLAIN_LOGIT = log_odds(0.9)
SPECK_PIXELS = (24, 36)
"""Between these, numerals go from illegible to legible, and print stops passing for dice."""
_SIZES_ALIKE = 1.4
_SEVERAL_PIPS = [MARK_INDEX[mark] for mark in PIPS[1:]]
_NUMBERS_ON = {
    solid: [
        MARK_INDEX[mark]
        for name, kind in KINDS.items()
        if kind.solid == solid and name != "fate"
        for mark in kind.values
    ]
    for solid in SOLIDS
}
_NESTED, _SMALLEST_PART = 0.7, 0.03
"""Shares of a box's area. Nothing smaller on a die passes for another die."""


def detect_dice(
    networks: Networks,
    frames: Sequence[Picture],
    region: Box | None = None,
    sizes: SizeRange | None = None,
    fate: bool = False,
    appeared: Appeared | None = None,
    spots: Sequence[Box] = (),
) -> list[Detection]:
    """What is, or may be, a die in the last of `frames`. `sizes` are those of the table's dice."""
    weights, things = networks.constants.presence, examine_boxes(networks, frames, region, sizes, spots)

    def logit(thing: Detection, usual: SizeRange | None = None) -> float:
        box = tuple(thing.box.round().astype(int).tolist())
        prior = _LOGIT_FOR_APPEARING if appeared and appeared(box) else 0.0
        if fate and thing.solid == "d6":
            marks = thing.likeliest_top.marks
            prior += _LOGIT_FOR_A_FATE_TABLE * (1 if marks is None else float(marks[MINUS:].sum()))
        return prior + weighed(signs(thing, usual), weights)

    hopeful = [thing for thing in things if logit(thing) > _NOT_WORTH_READING]
    read_faces(networks.reader, [(thing, thing.likeliest_top) for thing in hopeful])
    usual = sizes or usual_size(hopeful, logit)
    light = np.log(np.median(frames[-1][::40, ::40].reshape(-1, 3), axis=0) + 12)
    for thing in hopeful:
        thing.die_logit, thing.light = logit(thing, usual), light
        thing.normal_error = math.radians(networks.constants.normal_error_degrees[thing.solid])
    _note_crowding(hopeful)
    return _without_parts([thing for thing in hopeful if thing.die_logit > _WORTH_ASKING])


def examine_boxes(
    networks: Networks,
    frames: Sequence[Picture],
    region: Box | None = None,
    sizes: SizeRange | None = None,
    spots: Sequence[Box] = (),
) -> list[Detection]:
    found = find_boxes(networks.finder, frames[-1], region, sizes)
    for spot in ([*box, _SCORE_OF_A_SPOT] for box in spots):
        if overlaps(np.vstack([spot, found]))[0, 1:].max(initial=0) < _FOUND_ALREADY:
            found = np.vstack([found, spot])
    crops = [[cut_crop(frame, row[:4]) for frame in frames] for row in found]
    return [thing for thing in examine_crops(networks.poser, crops, found) if thing.faces]


def usual_size(things: Sequence[Detection], logit: Callable[[Detection], float]) -> SizeRange | None:
    """Dice on one mat are much alike in size. None unless several plain ones are."""
    plain = np.sort([thing.size for thing in things if logit(thing) > _PLAIN_LOGIT])
    middle = float(plain[len(plain) // 2]) if len(plain) else 1.0
    return (middle, middle) if (np.abs(np.log(plain / middle)) < math.log(_SIZES_ALIKE)).sum() > 1 else None


def signs(thing: Detection, usual: SizeRange | None) -> Signs:
    """What speaks for or against its being a die. The marks count for nothing until they have been read."""
    marks, is_cube = thing.likeliest_top.marks, thing.solid == "d6"
    small = float(np.interp(thing.size, SPECK_PIXELS, (1, 0)))
    apart = max(usual[0] / thing.size, thing.size / usual[1]) / _SIZES_ALIKE if usual else 1
    pips = 0.0 if marks is None else float(marks[_SEVERAL_PIPS].max())
    return {
        "bias": 1.0,
        "finder": thing.finder_score,
        "poser": thing.poser_logit,
        "clear face": max(face.score for face in thing.faces),
        "cube": float(is_cube),
        "number": legibility(thing),
        "symbol": 0.0 if marks is None else float(marks[OTHER + 1 : MINUS].sum()),
        "speck": small,
        "speck of a cube": small * is_cube,
        "speck with pips": small * pips,
        "usual size": float(apart < 1),
        "odd size": min(math.log(max(apart, 1)), 1),
    }


def legibility(thing: Detection) -> float:
    """The chance of its likeliest solid, with the likeliest number that such a solid carries."""
    marks = thing.likeliest_top.marks
    return 0.0 if marks is None else float(thing.solids.max() * marks[_NUMBERS_ON[thing.solid]].max())


def _without_parts(things: list[Detection]) -> list[Detection]:
    """Drops a face taken for a small die, and a tray or a huddle of dice taken for a large one."""
    shared = shared_areas(np.array([thing.box for thing in things]).reshape(-1, 4))
    areas, logits = shared.diagonal(), np.array([thing.die_logit for thing in things])
    holds = (shared > _NESTED * areas) & (areas < _SMALLEST_PART * areas[:, None])
    is_tray = (holds & (logits > 0)).any(axis=1)
    kept: list[int] = []
    # A die has many parts that may each pass for a small die, so the larger of two needs less to win.
    for index in np.lexsort([-logits - np.log(areas), is_tray]).tolist():
        if (shared[index, kept] / np.minimum(areas[index], areas[kept])).sum() < _NESTED:
            kept.append(index)
    return [things[index] for index in kept]


def _note_crowding(things: list[Detection]) -> None:
    """The lower die of a pile is often too hidden to be reported, so every thing counts, by its chance."""
    shared = shared_areas(np.array([thing.box for thing in things]).reshape(-1, 4))
    areas = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    covered = shared / np.maximum(areas, areas[:, None]) * [thing.presence for thing in things]
    for thing, row in zip(things, covered, strict=True):
        thing.crowding = float(row.max())
