"""One die of one throw, kept to know it by. It is a picture, so it outlives the networks that read it."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PrivateAttr, field_validator

from dicecam.dice import COLOURS, FACES, FATE_FACES, GO_FIRST_FACES, NUMBERING_OF, Doubt, Reading
from dicecam.picture import Array, Picture
from dicecam.vision.detection import Detection, Face, read_faces
from dicecam.vision.kinds import KINDS
from dicecam.vision.likeness import flattened, unit
from dicecam.vision.marks import MARK_INDEX, MARKS
from dicecam.vision.memory.colouring import Colouring
from dicecam.vision.networks import Network
from dicecam.vision.patches import CROP_SIZE
from dicecam.vision.tilt import Stance

_CUTS = 3
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 90]
_NO_TOP_FACE = (Doubt.COCKED, Doubt.CUT_OFF, Doubt.HIDDEN)
_ANOTHER_TOP, _MISREAD = 0.01, 0.002
"""Two reasons why an answer may differ from the camera's reading."""
_CLEARLY_THE_TOP = 0.8

Colour = Literal[COLOURS]  # type: ignore[valid-type]
_Mark = Literal[MARKS]  # type: ignore[valid-type]


@dataclass(frozen=True)
class Settled:
    """A die as its roll now has it."""

    reading: Reading
    seen: Reading | None = None
    """What the camera read, if somebody has corrected or confirmed it."""

    @property
    def answered_colour(self) -> str | None:
        now, seen = self.reading, self.seen
        is_settled = seen and seen.doubt is Doubt.COLOUR and now.doubt is not Doubt.COLOUR
        return now.colour if seen and (is_settled or now.colour != seen.colour) else None

    @property
    def marks(self) -> list[int]:
        """Those that its top face may carry. Empty unless it is known to lie with a number up."""
        now = self.reading
        if not now.sure or (self.seen and self.seen.doubt in _NO_TOP_FACE):
            return []
        is_fate = now.faces == FATE_FACES
        kinds = [it for name, it in KINDS.items() if it.shape == now.shape and (name == "fate") == is_fate]
        return [
            MARK_INDEX[mark] for kind in kinds for mark, value in kind.values.items() if value == now.value
        ]


class Features(NamedTuple):
    sectors: Array
    """A row of unit length for each cut of the face."""
    ink: Array


def features_of(reader: Network, crop: Picture, face: Face, cuts: int) -> Features:
    sectors = reader(np.stack([face.patch(crop, face.band, cut) for cut in range(cuts)]))[1]
    # What is the same all the way round a face is the die's material, and says nothing of its mark.
    return Features(unit(sectors - sectors.mean(axis=1, keepdims=True)), flattened(crop, face))


class TopFace(BaseModel):
    centre: tuple[FiniteFloat, FiniteFloat]
    radius: Annotated[FiniteFloat, Field(gt=0)]
    lean: tuple[FiniteFloat, FiniteFloat]
    band: Literal["face", "apex", "base"]
    mark: _Mark
    read_as: _Mark
    """By the networks alone."""
    value: int
    answered: bool


class ColourAnswer(BaseModel):
    colour: Colour
    asked: bool
    """Otherwise it corrected a colour that the camera was sure of."""
    numbering: Literal[tuple(GO_FIRST_FACES)] | None = None  # type: ignore[valid-type]
    """Of a Go First die."""


class Exemplar(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    jpeg: bytes
    shape: Literal[tuple(FACES)]  # type: ignore[valid-type]
    colouring: Colouring
    top: TopFace | None = None
    colour_answer: ColourAnswer | None = None
    _features: Features | None = PrivateAttr(None)

    @classmethod
    def of(
        cls, settled: Settled, die: Detection, stance: Stance, reader: Network, go_first: bool = False
    ) -> Self | None:
        """None if the die teaches nothing."""
        top, answer = _top_face(settled, die, stance, reader), _colour_answer(settled, go_first)
        if not top and not answer:
            return None
        jpeg = cv2.imencode(".jpg", die.crops[-1], _JPEG)[1].tobytes()
        shape, colouring = settled.reading.shape, Colouring.of(die)
        return cls(jpeg=jpeg, shape=shape, colouring=colouring, top=top, colour_answer=answer)

    @property
    def solid(self) -> str:
        return KINDS[self.shape].solid

    @property
    def is_answer(self) -> bool:
        return bool(self.colour_answer or (self.top and self.top.answered))

    def features(self, reader: Network) -> Features:
        """Worked out when they are first wanted, which for most exemplars is never."""
        if self._features is None:
            assert self.top
            face = Face(np.array(self.top.centre), self.top.radius, np.array(self.top.lean), 1, 0)
            face.band = self.top.band
            self._features = features_of(reader, _decoded(self.jpeg), face, _CUTS)
        return self._features

    @field_validator("jpeg")
    @classmethod
    def _is_a_crop(cls, jpeg: bytes) -> bytes:
        _decoded(jpeg)
        return jpeg


def faces_showing(settled: Settled, die: Detection) -> Array:
    """For each face, the chance that it carries the settled value, by the networks alone."""
    marks = list(set(settled.marks))
    return np.array([0.0 if face.marks is None else face.marks[marks].sum() for face in die.faces])


def _top_face(settled: Settled, die: Detection, stance: Stance, reader: Network) -> TopFace | None:
    marks, answered, value = settled.marks, settled.seen is not None, settled.reading.value
    if not marks or value is None:
        return None
    if answered:
        read_faces(reader, [(die, face) for face in die.faces if face.marks is None])
    showing = faces_showing(settled, die)
    odds = (stance.tops + _ANOTHER_TOP * answered) * (showing + _MISREAD)
    best = int(odds.argmax())
    face = die.faces[best]
    # A reading that only memory made sure must not teach, or an early mistake would confirm itself.
    if (
        face.marks is None
        or odds[best] < _CLEARLY_THE_TOP * odds.sum()
        or not (answered or showing[best] > 0.5)
    ):
        return None
    return TopFace(
        centre=face.centre.tolist(),
        radius=face.radius,
        lean=face.lean.tolist(),
        band=face.band,  # type: ignore[arg-type]
        mark=MARKS[marks[face.marks[marks].argmax()]],
        read_as=MARKS[face.marks.argmax()],
        value=value,
        answered=answered,
    )


def _colour_answer(settled: Settled, go_first: bool) -> ColourAnswer | None:
    now, colour = settled.reading, settled.answered_colour
    if colour not in COLOURS or not settled.seen:
        return None
    numbering = NUMBERING_OF.get(now.value or 0) if go_first and now.sure and now.shape == "d12" else None
    return ColourAnswer(colour=colour, asked=settled.seen.doubt is Doubt.COLOUR, numbering=numbering)


def _decoded(jpeg: bytes) -> Picture:
    crop = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if crop is None or crop.shape[:2] != (CROP_SIZE, CROP_SIZE):
        raise ValueError("it is not a picture of a die")
    return crop
