"""Turns the real training photos into samples. The networks supply missing boxes and face positions."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from dicecam.capture.pictures import load_picture
from dicecam.picture import Array, Picture
from dicecam.vision.detection import examine_crops, read_faces
from dicecam.vision.finding import find_boxes
from dicecam.vision.kinds import KINDS
from dicecam.vision.labels import LABELS_FILE, Label, LabelledPicture
from dicecam.vision.marks import MARK_INDEX, SOLIDS
from dicecam.vision.networks import Networks
from dicecam.vision.patches import CROP_SIZE, crop_square, cut_crop, resized
from dicecam.vision.tilt import Tilt
from models.render.studio import DieLabel, Sample
from models.training.datasets import VALIDATION_CHUNK, save

HELD_OUT_DICE = (
    "d4-blue-pearl",
    "d6-purple-pearl",
    "d8-pink-pearl",
    "d10-green-pearl",
    "d12-navy-copper",
    "d20-purple-speckle",
)
_PARTS = ("polyhedral", "pips", "casino")
_HELD_OUT_PIP_SCENES = 10
"""One in this many."""
_TABLE_SIZE = 144
_Photo = tuple[Picture, list[DieLabel]]


def split_photos(folder: Path, held_out: bool) -> Iterator[tuple[Path, LabelledPicture]]:
    for part in _PARTS:
        for index, line in enumerate((folder / part / LABELS_FILE).read_text("utf-8").splitlines()):
            is_held_out = (
                json.loads(line)["die"] in HELD_OUT_DICE
                if part == "polyhedral"
                else index % _HELD_OUT_PIP_SCENES == 0
            )
            if is_held_out == held_out:
                labelled = LabelledPicture.model_validate_json(line)
                yield folder / part / labelled.image, labelled


def prepare_photos(work: Path, folder: Path) -> None:
    if (work / f"real-tables-{VALIDATION_CHUNK + 1}.pickle").exists():
        return
    networks, rng = Networks(work / "weights"), np.random.default_rng(0)
    for chunk in (VALIDATION_CHUNK, VALIDATION_CHUNK + 1):
        photos: list[_Photo] = []
        for path, labelled in split_photos(folder, held_out=chunk == VALIDATION_CHUNK):
            picture, kind = load_picture(path), None if path.parent.name == "polyhedral" else "pips"
            dice = [_die_label(networks, picture, label, kind or str(label.shape)) for label in labelled.dice]
            if all(dice):
                photos.append((picture, [die for die in dice if die]))
        close_ups = [_close_up(picture, die) for picture, dice in photos for die in dice]
        close_ups += [sample for photo in photos[::4] if (sample := _background(rng, photo))]
        save(work / f"real-close-ups-{chunk}.pickle", close_ups)
        weights = np.array([len(dice) for _, dice in photos]) ** 0.7
        quartets = rng.choice(len(photos), (len(photos) // 2, 4), p=weights / weights.sum())
        save(
            work / f"real-tables-{chunk}.pickle",
            [_mosaic(rng, [photos[at] for at in four]) for four in quartets],
        )
        print(
            f"{len(photos)} photos, {sum(d.faces is not None for _, dice in photos for d in dice)} top faces"
        )


def located(networks: Networks, picture: Picture, label: Label) -> Array | None:
    """Its box. A die that is labelled without one is alone in its photo, and large."""
    if label.box:
        return np.array(label.box)
    found = find_boxes(networks.finder, picture)
    found = found[(found[:, 4] > 0.3) & (found[:, 2] - found[:, 0] > 0.07 * picture.shape[1])]
    return found[(found[:, 4] * (found[:, 2] - found[:, 0]) ** 0.3).argmax(), :4] if len(found) else None


def _die_label(networks: Networks, picture: Picture, label: Label, kind: str) -> DieLabel | None:
    if (box := located(networks, picture, label)) is None:
        return None
    marks = [mark for mark, value in KINDS[kind].values.items() if value == label.value]
    solid = KINDS[kind].solid
    face, band = (marks and _top_face(networks, picture, box, solid, marks[0])) or (None, None)
    return DieLabel(box, solid, label.colour, face, kind, band=band)


def _top_face(
    networks: Networks, picture: Picture, box: Array, solid: str, mark: str
) -> tuple[Array, str] | None:
    """The face that shows the labelled mark, or that plainly lies on top though it cannot be read yet."""
    (die,) = examine_crops(networks.poser, [[cut_crop(picture, box)]], np.array([[*box, 1]]))
    if not die.faces:
        return None
    die.die_logit, die.solids = 9, np.array(SOLIDS) == solid
    read_faces(networks.reader, [(die, face) for face in die.faces])
    (stance,) = Tilt().stances([die], (picture.shape[1], picture.shape[0]))
    legible = np.array([face.marks[MARK_INDEX[mark]] for face in die.faces if face.marks is not None])
    agreement = (legible + 0.02) * (stance.tops + 0.02)
    if agreement.max() < 0.8 * agreement.sum() or agreement.max() < 0.018:
        return None
    face, (left, top, side) = die.faces[agreement.argmax()], crop_square(box.tolist())
    centre = face.centre * side / CROP_SIZE + (left, top)
    row = [*centre, face.radius * side / CROP_SIZE, *face.lean, 0, 0, MARK_INDEX[mark], 1]
    return np.array([row], np.float32), face.band


def _close_up(picture: Picture, die: DieLabel) -> Sample:
    margin = (die.box[2:] - die.box[:2]).max() * 0.08
    wider = (die.box + margin * np.array([-1, -1, 1, 1])).tolist()
    left, top, side = crop_square(wider)
    scale, faces = CROP_SIZE / side, None
    if die.faces is not None:
        faces = die.faces.copy()
        faces[:, :3] = (faces[:, :3] - (left, top, 0)) * scale
    box = (die.box - (left, top, left, top)) * scale
    return Sample(
        _jpeg(cut_crop(picture, wider)),
        [DieLabel(box, die.solid, die.colour, faces, die.kind, band=die.band)],
        photographed=True,
    )


def _background(rng: np.random.Generator, photo: _Photo) -> Sample | None:
    picture, dice = photo
    side = rng.uniform(0.08, 0.3) * min(picture.shape[:2])
    corner = rng.uniform(0, np.array(picture.shape[1::-1]) - side)
    if any((corner < die.box[2:]).all() and (corner + side > die.box[:2]).all() for die in dice):
        return None
    return Sample(_jpeg(cut_crop(picture, [*corner, *(corner + side)])), [], photographed=True)


def _mosaic(rng: np.random.Generator, photos: list[_Photo]) -> Sample:
    """Four photos in the quarters of one picture, each shrunk to the scale at which the finder works."""
    half, mosaic, labels = _TABLE_SIZE // 2, np.zeros((_TABLE_SIZE, _TABLE_SIZE, 3), np.uint8), []
    for (picture, dice), origin in zip(photos, [(0, 0), (half, 0), (0, half), (half, half)], strict=True):
        chosen = dice[rng.integers(len(dice))].box
        size = np.exp(rng.uniform(np.log(15), np.log(60)))
        scale = min(size / (chosen[2:] - chosen[:2]).max(), 1)
        small = resized(picture, round(picture.shape[1] * scale), round(picture.shape[0] * scale))
        corner = ((chosen[:2] + chosen[2:]) / 2 * scale - rng.uniform(size / 2, half - size / 2, 2)).round()
        shift = np.column_stack([np.eye(2), -corner])
        quarter = cv2.warpAffine(small, shift, (half, half), borderMode=cv2.BORDER_REPLICATE)
        mosaic[origin[1] : origin[1] + half, origin[0] : origin[0] + half] = quarter
        boxes = [(die.box.reshape(2, 2) * scale - corner).clip(0, half) for die in dice]
        labels += [DieLabel((box + origin).ravel()) for box in boxes if min(box[1] - box[0]) > 0.3 * size]
    return Sample(_jpeg(mosaic), labels, photographed=True)


def _jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture)[1].tobytes()
