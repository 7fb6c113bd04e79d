"""All that one camera has learned of one table, and the form in which it is kept between evenings."""

from collections.abc import Sequence
from typing import Literal, Self, TypedDict

import numpy as np
from pydantic import BaseModel, ConfigDict

from dicecam.picture import Array, Picture
from dicecam.vision.memory.known_dice import KnownDice
from dicecam.vision.memory.landmarks import Landmarks
from dicecam.vision.sighting import Sighting
from dicecam.vision.tilt import Tilt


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


class TableMemory:
    def __init__(self, tilt_degrees: float | None = None) -> None:
        self._tilt_degrees = tilt_degrees
        self.forget()

    def forget(self) -> None:
        self.tilt = Tilt(self._tilt_degrees)
        self.dice = KnownDice()
        self.throws = 0
        self._landmarks: Landmarks | None = None

    def holds_for(self, picture: Picture) -> bool:
        """False if the background shows that the camera has moved since the last throw."""
        return self._landmarks is None or self._landmarks.follow(Landmarks.of(picture)) is not None

    def learn(self, picture: Picture, dice: Sequence[Sighting]) -> None:
        """Learns the pose from a throw, and first forgets everything if the camera has moved."""
        now = Landmarks.of(picture, [die.box for die in dice])
        followed = self._landmarks and self._landmarks.follow(now)
        if self._landmarks and not followed:
            self._tilt_degrees = None
            self.forget()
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
