"""Turns the networks' scores into chances, on renders and photos that those networks were not trained on.

Each chance is a logistic regression. The renders are harsher and more cluttered than a table is, so their
examples are weighted to a table's rates, and the photos count for as much as half of the renders.
The chances of values are used as they come, since the best power to raise them to proved to be about 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from dicecam.capture.pictures import load_picture
from dicecam.evaluation.scoring import compare
from dicecam.picture import Array, Picture
from dicecam.vision import Reader
from dicecam.vision.constants import Constants, Signs, weighed
from dicecam.vision.context import signs_of_a_pile, signs_of_leaning
from dicecam.vision.detection import Detection, examine_crops, read_faces
from dicecam.vision.finding import overlaps
from dicecam.vision.labels import Label
from dicecam.vision.marks import MARK_INDEX, OTHER, SOLIDS
from dicecam.vision.networks import Networks
from dicecam.vision.patches import CROP_SIZE, crop_square, cut_crop, resized
from dicecam.vision.presence import SPECK_PIXELS, examine_boxes, legibility, signs, usual_size
from dicecam.vision.reader import SeenDie
from dicecam.vision.tilt import unit_normals
from models.render.studio import DieLabel, Sample
from models.training import trials
from models.training.datasets import decoded, load
from models.training.photos import located, split_photos

FIRST_GUESS = Constants(
    presence={"bias": -3.7, "finder": 6.0, "poser": 0.45, "number": 0.5, "speck": -3.0, "odd size": -3.0}
    | dict.fromkeys(
        ("clear face", "cube", "symbol", "speck of a cube", "speck with pips", "usual size"), 0.0
    ),
    stacked={"bias": -3.5, "poser": 0.7, "unseen": -2.0, "crowding": 4.0},
    cocked={"bias": -3.0, "tilt": 0.5},
    normal_error_degrees=dict.fromkeys(SOLIDS, 5.0),
)
"""Good enough to prepare the photos with, and for whatever a tiny run has too few dice to fit."""

# A table's rates are judgements. The first four are factors for the renders' own rates.
_CLUTTER, _KEYS_AND_TILES = 0.7, 0.3
_CUBES, _ILLEGIBLE_DICE = 2.0, 0.2
"""Nobody plays on with dice that cannot be read."""
_STACKED_AT_A_TABLE, _COCKED_AT_A_TABLE = 0.007, 0.05
"""As shares of the dice. A die whose top face the poser has lost looks cocked, and is as wrong."""
_WORTH_OF_THE_PHOTOS = 0.5

_SEED = 3_000_000
_ENOUGH = 30
_SAME_THING, _ANOTHER_THING = 0.5, 0.15
_REAL_NORMALS_ERR_MORE, _LEAST_NORMAL_ERROR = 1.15, 3.5
_PIP_SCENES_SHRUNK_BY = (1, 2, 3)
_FRAMES_A_PHOTO = 3
"""The photos of polyhedral dice are frames of videos, and neighbours are much alike."""


@dataclass(frozen=True)
class _Table:
    picture: Picture
    dice: list[DieLabel]
    labels: list[Label]
    photographed: bool


@dataclass(frozen=True)
class _Found:
    truth: DieLabel
    seen: SeenDie
    picture_size: tuple[int, int]
    photographed: bool


def fit_constants(work: Path, photos: Path | None, share: float = 1.0) -> None:
    networks = Networks(work / "weights")
    networks.constants = replace(
        FIRST_GUESS,
        presence=_presence(networks, _tables(networks, work, photos, share)),
        normal_error_degrees=_normal_errors(networks, load(work, "close-ups", validation=True)),
    )
    dice = list(_found(Reader(networks=networks), _tables(networks, work, photos, share)))
    # Each is fitted against flat dice alone, since a die in a pile may or may not look cocked.
    not_leaning = [die for die in dice if not die.truth.leaning]
    not_on_top = [die for die in dice if die.truth.leaning or not die.truth.stacked]
    replace(
        networks.constants,
        stacked=_rare_event(
            not_leaning,
            [signs_of_a_pile(die.seen.detection, die.picture_size) for die in not_leaning],
            _STACKED_AT_A_TABLE,
        )
        or FIRST_GUESS.stacked,
        cocked=_rare_event(
            not_on_top,
            [signs_of_leaning(die.seen.stance) for die in not_on_top],
            _COCKED_AT_A_TABLE,
        )
        or FIRST_GUESS.cocked,
    ).save(work / "weights")


def _tables(networks: Networks, work: Path, photos: Path | None, share: float) -> Iterator[_Table]:
    for table in trials.tables_to_fit_on(work, _SEED, share):
        yield _Table(decoded(table), table.dice, [trials.label_of(die) for die in table.dice], False)
    for index, (path, labelled) in enumerate(split_photos(photos, held_out=True) if photos else ()):
        if path.parent.name == "polyhedral" and index % _FRAMES_A_PHOTO:
            continue
        picture = load_picture(path)
        boxes = [box for label in labelled.dice if (box := located(networks, picture, label)) is not None]
        for by in _PIP_SCENES_SHRUNK_BY if path.parent.name == "pips" else (1,) * bool(boxes):
            labels = [
                label.model_copy(update={"box": tuple(box / by)})
                for label, box in zip(labelled.dice, boxes, strict=True)
            ]
            small = resized(picture, picture.shape[1] // by, picture.shape[0] // by)
            yield _Table(small, [DieLabel(box / by) for box in boxes], labels, True)


def _presence(networks: Networks, tables: Iterator[_Table]) -> Signs:
    rows, examples, rates = [], [], []
    for table in tables:
        things = examine_boxes(networks, [table.picture])
        read_faces(networks.reader, [(thing, thing.likeliest_top) for thing in things])
        usual = usual_size(things, lambda thing: weighed(signs(thing, None), FIRST_GUESS.presence))
        for thing in things:
            shared = overlaps(np.array([thing.box, *(die.box for die in table.dice)]))[0, 1:]
            die = table.dice[shared.argmax()] if shared.max(initial=0) >= _SAME_THING else None
            if die or shared.max(initial=0) <= _ANOTHER_THING:
                rows.append(signs(thing, usual))
                examples.append((bool(die), table.photographed))
                rates.append(1 if table.photographed else _rate_at_a_table(thing, die))
    is_die, photographed = np.array(examples, bool).reshape(-1, 2).T
    return _regression(rows, is_die, _weights(photographed) * rates) or FIRST_GUESS.presence


def _rate_at_a_table(thing: Detection, die: DieLabel | None) -> float:
    is_speck = thing.size < np.mean(SPECK_PIXELS)
    if die is None:
        return _KEYS_AND_TILES if thing.solid == "d6" and not is_speck else _CLUTTER
    has_no_number = MARK_INDEX[str(die.mark)] >= OTHER
    is_legible = (has_no_number or legibility(thing) > 0.5) and (die.kind == "pips" or not is_speck)
    return (_CUBES if die.solid == "d6" else 1) * (1 if is_legible else _ILLEGIBLE_DICE)


def _found(reader: Reader, tables: Iterator[_Table]) -> Iterator[_Found]:
    for table in tables:
        seen = {id(die.reading): die for die in reader.see([table.picture])}
        comparisons = compare(table.labels, [die.reading for die in seen.values()], False)
        for truth, each in zip(table.dice, comparisons, strict=False):
            if each.reading:
                seen[id(each.reading)].detection.crops.clear()  # Thousands of them would fill the memory.
                yield _Found(truth, seen[id(each.reading)], table.picture.shape[1::-1], table.photographed)


def _rare_event(dice: Sequence[_Found], rows: Sequence[Signs], rate: float) -> Signs | None:
    happened = np.array([die.truth.stacked for die in dice], bool)
    weights = _weights(np.array([die.photographed for die in dice], bool))
    weights[happened] = rate * weights.sum() / max(happened.sum(), 1)
    return _regression(rows, happened, weights)


def _weights(photographed: Array) -> Array:
    return np.where(
        photographed, _WORTH_OF_THE_PHOTOS * (~photographed).sum() / max(photographed.sum(), 1), 1
    )


def _regression(rows: Sequence[Signs], truths: Array, weights: Array) -> Signs | None:
    if min(truths.sum(), (~truths).sum()) < _ENOUGH:
        return None
    regression = LogisticRegression(C=30, fit_intercept=False, max_iter=2000)
    regression.fit([list(row.values()) for row in rows], truths, weights)
    return dict(zip(rows[0], regression.coef_[0].round(3).tolist(), strict=True))


def _normal_errors(networks: Networks, close_ups: list[Sample]) -> dict[str, float]:
    """The spread of the top face's normal along each axis, from the angle that nine in ten stay within."""
    angles: dict[str | None, list[float]] = {solid: [] for solid in SOLIDS}
    for sample, label in ((each, die) for each in close_ups for die in each.dice if not die.stacked):
        assert label.faces is not None
        (die,) = examine_crops(
            networks.poser, [[cut_crop(decoded(sample), label.box)]], np.array([[*label.box, 1]])
        )
        left, top, side = crop_square(label.box)
        for row in label.faces[label.faces[:, 8] > 0] if die.faces else ():
            centre = (row[:2] - (left, top)) * CROP_SIZE / side
            face = die.faces[np.argmin([np.hypot(*(each.centre - centre)) for each in die.faces])]
            found, true = unit_normals(np.array([face.lean, row[3:5]]))
            angles[label.solid].append(np.degrees(np.arccos(min(found @ true, 1))))
    to_spread = _REAL_NORMALS_ERR_MORE / float(np.sqrt(-2 * np.log(0.1)))
    return {
        solid: round(max(float(np.quantile(angles[solid], 0.9)) * to_spread, _LEAST_NORMAL_ERROR), 1)
        if len(angles[solid]) >= _ENOUGH
        else FIRST_GUESS.normal_error_degrees[solid]
        for solid in SOLIDS
    }
