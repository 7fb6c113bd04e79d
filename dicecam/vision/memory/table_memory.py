"""All that one camera has learned of one table, and the form in which it is kept between evenings."""

from collections import deque
from collections.abc import Sequence
from copy import copy
from typing import Literal, NamedTuple, Self, TypedDict

import numpy as np
from pydantic import BaseModel, ConfigDict

from dicecam.dice import Doubt
from dicecam.picture import Array, Picture
from dicecam.vision.detection import Detection
from dicecam.vision.memory.exemplar import Exemplar, Settled, faces_showing
from dicecam.vision.memory.gallery import Gallery, surplus
from dicecam.vision.memory.known_dice import KnownDice
from dicecam.vision.memory.landmarks import Landmarks
from dicecam.vision.tilt import Tilt

_ANSWERS_ON_THE_POSE = 8


class PoseReport(TypedDict):
    known: bool
    throws: int
    tilt_degrees: int | None
    direction_degrees: int | None
    field_of_view_degrees: int | None
    summary: str


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    version: Literal[1] = 1
    throws: int
    belief: bytes
    detail: bytes
    confirmed: list[list[bool]]
    thumbnail_width: int
    dice: KnownDice


class _AnsweredTop(NamedTuple):
    exemplar: Exemplar
    die: Detection
    tops: Array
    size: tuple[int, int]


class TableMemory:
    _landmarks: Landmarks | None

    def __init__(self, tilt_degrees: float | None = None) -> None:
        self._tilt_degrees = tilt_degrees
        self.dice = KnownDice()
        self._forget_the_pose()

    def forget(self) -> None:
        """All but the gallery, which is kept by whoever gave it."""
        self._forget_the_pose()
        self.forget_the_dice()

    def forget_the_dice(self) -> None:
        gallery, self.dice = self.dice.gallery, KnownDice()
        self.dice.use(gallery)

    def about(self, picture: Picture) -> tuple[Tilt, KnownDice]:
        """What is known of a picture. A moved camera sees the same dice, at another angle and size."""
        if not self.holds_for(picture):
            return Tilt(), self.dice.model_copy(update={"sizes": []})
        tilt = copy(self.tilt)
        standing = set(map(id, self.dice.gallery.exemplars)) if self._answered_tops else set()
        for exemplar, die, tops, size in self._answered_tops.copy():  # Answers come from other threads.
            if id(exemplar) in standing:
                tilt.learn_top(die, tops, size)
        return tilt, self.dice

    def keep(self, exemplars: Sequence[Exemplar]) -> None:
        """For a reader with no log to follow."""
        every = [*self.dice.gallery.exemplars, *exemplars]
        dropped = set(surplus(every))
        self.dice.use(Gallery([each for index, each in enumerate(every) if index not in dropped]))

    def note_top(self, picture: Picture, settled: Settled, die: Detection, exemplar: Exemplar) -> None:
        """The answer to a question says which face was up, for as long as its exemplar is in the gallery."""
        if not settled.seen or settled.seen.doubt not in (Doubt.VALUE, Doubt.SHAPE):
            return
        showing = faces_showing(settled, die)
        if showing.max() > 0.5 and self.holds_for(picture):
            size = picture.shape[1], picture.shape[0]
            self._answered_tops.append(_AnsweredTop(exemplar, die, showing / showing.sum(), size))

    def holds_for(self, picture: Picture) -> bool:
        """False if the background shows that the camera has moved since the last throw."""
        return self._landmarks is None or self._landmarks.follow(Landmarks.of(picture)) is not None

    def learn(self, picture: Picture, dice: Sequence[Detection]) -> None:
        """Learns the pose from a throw, and first forgets the old one if the camera has moved."""
        now = Landmarks.of(picture, [die.box for die in dice])
        followed = self._landmarks and self._landmarks.follow(now)
        if self._landmarks and not followed:
            self._tilt_degrees = None
            self._forget_the_pose()
        self._landmarks = followed or now
        self.tilt.learn(dice, (picture.shape[1], picture.shape[0]))
        self.throws += bool(dice)

    def report(self) -> PoseReport:
        tilt, throws = self.tilt, f"{self.throws} throw{'s' * (self.throws != 1)}"
        known = self.throws > 0 and tilt.is_settled
        summary = (
            f"The camera is tilted {tilt.degrees:.0f} degrees from straight down, going by {throws}."
            if known
            else "The camera's tilt is not known yet. It is learned from the first few throws."
        )
        return {
            "known": known,
            "throws": self.throws,
            "tilt_degrees": round(tilt.degrees) if known else None,
            "direction_degrees": round(tilt.direction_degrees) if known else None,
            "field_of_view_degrees": round(tilt.field_of_view_degrees) if known else None,
            "summary": summary,
        }

    def to_bytes(self) -> bytes | None:
        """None until there is something to keep."""
        if self._landmarks is None:
            return None
        stored = _Stored(
            throws=self.throws,
            belief=self.tilt.belief.astype("<f4").tobytes(),
            detail=self._landmarks.detail.tobytes(),
            confirmed=self._landmarks.confirmed.tolist(),
            thumbnail_width=self._landmarks.detail.shape[1],
            dice=self.dice,
        )
        return stored.model_dump_json().encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError if the data is damaged."""
        stored, memory = _Stored.model_validate_json(data), cls()
        belief: Array = np.frombuffer(stored.belief, "<f4").reshape(memory.tilt.belief.shape)
        if not (belief >= 0).all() or not 0.99 < belief.sum() < 1.01:
            raise ValueError("the pose is not a set of probabilities")
        memory.tilt.belief, memory.dice, memory.throws = belief.astype(float), stored.dice, stored.throws
        detail = np.frombuffer(stored.detail, np.int8).reshape(-1, stored.thumbnail_width)
        memory._landmarks = Landmarks(detail, np.array(stored.confirmed))
        return memory

    def _forget_the_pose(self) -> None:
        self.tilt = Tilt(self._tilt_degrees)
        self.throws = 0
        self.dice.sizes = []
        self._landmarks = None
        self._answered_tops: deque[_AnsweredTop] = deque(maxlen=_ANSWERS_ON_THE_POSE)
