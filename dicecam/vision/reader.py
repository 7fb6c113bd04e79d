"""Reads the dice in a picture: the steps of this package, in order."""

from collections.abc import Callable, Sequence

import numpy as np

from dicecam.dice import Box, Reading
from dicecam.errors import DicecamError
from dicecam.picture import Picture
from dicecam.vision.deciding import Expected, SeenDie, decide
from dicecam.vision.finding import MOST_DICE, find_boxes
from dicecam.vision.networks import Networks, shipped_networks
from dicecam.vision.sifting import sight_dice
from dicecam.vision.sighting import Face, Sighting, read_faces
from dicecam.vision.tilt import Stance, Tilt
from dicecam.vision.weighing import Evidence, weigh

__all__ = ["Reader", "SeenDie"]

_MAY_BE_TOP = 0.003
_BEYOND_DOUBT = 0.998
_CAREFUL_CUTS = 3
_LEGIBLE_FACING = 0.42
_LIKELY_A_DIE = 0.5


class Reader:
    """Get one from `DiceSet.reader()`, or call `Reader()` for any ordinary or Go First die."""

    def __init__(
        self,
        *,
        tilt_degrees: float | None = None,
        expected: Expected | None = None,
        specialist: Callable[[list[SeenDie]], list[Reading]] | None = None,
        networks: Networks | None = None,
    ) -> None:
        self._tilt_degrees = tilt_degrees
        self._expected = expected or Expected()
        self._specialist = specialist
        self._networks = networks or shipped_networks()
        self._camera = Tilt(tilt_degrees)

    def read(self, picture: Picture) -> list[Reading]:
        """The dice in one picture (8-bit blue-green-red), left to right. Nothing is remembered."""
        return self._readings(self.see([picture]))

    def read_resting(self, frames: Sequence[Picture]) -> list[Reading]:
        """The dice in a few frames of one rest. The camera's tilt is remembered for the next call."""
        return self._readings(self.see(frames, self._camera))

    def find(self, picture: Picture) -> list[Box]:
        """Where dice are, without reading them."""
        rows = find_boxes(self._networks.finder, _checked(picture))
        return [
            (round(a), round(b), round(c), round(d)) for a, b, c, d, score in rows if score >= _LIKELY_A_DIE
        ]

    def see(self, frames: Sequence[Picture], tilt: Tilt | None = None) -> list[SeenDie]:
        """The general reader's view, before any taught set has its say. `tilt` learns from it."""
        frames = [_checked(frame) for frame in frames]
        size = (frames[-1].shape[1], frames[-1].shape[0])
        dice = sight_dice(self._networks, frames)
        if len(dice) > MOST_DICE:
            raise DicecamError(
                f"the picture seems to hold more than {MOST_DICE} dice, which is the most that dicecam reads"
            )
        dice.sort(key=lambda die: die.box[0] + die.box[2])
        stances = (tilt or Tilt(self._tilt_degrees)).observe(dice, size)
        evidence = self._gather_evidence(list(zip(dice, stances, strict=True)), len(frames))
        return decide(dice, stances, evidence, self._expected, size)

    def _gather_evidence(self, dice: list[tuple[Sighting, Stance]], frames: int) -> list[Evidence]:
        """Reads the top faces. Where those leave any doubt, reads them harder, and the side faces too."""
        reader, cuts = self._networks.reader, min(frames, _CAREFUL_CUTS)
        read_faces(
            reader,
            _faces(dice, lambda face, top: top > _MAY_BE_TOP and (cuts > 1 or face.marks is None)),
            cuts,
        )
        evidence = [weigh(*die) for die in dice]
        in_doubt = [index for index, each in enumerate(evidence) if each.answers().max() < _BEYOND_DOUBT]
        doubtful = [dice[index] for index in in_doubt]
        if cuts < _CAREFUL_CUTS:
            read_faces(reader, _faces(doubtful, lambda _, top: top > 0.1), _CAREFUL_CUTS)
        read_faces(
            reader, _faces(doubtful, lambda face, _: face.marks is None and face.facing > _LEGIBLE_FACING)
        )
        for index in in_doubt:
            evidence[index] = weigh(*dice[index])
        return evidence

    def _readings(self, seen: list[SeenDie]) -> list[Reading]:
        return self._specialist(seen) if self._specialist else [die.reading for die in seen]


def _faces(
    dice: list[tuple[Sighting, Stance]], wanted: Callable[[Face, float], bool]
) -> list[tuple[Sighting, Face]]:
    return [
        (die, face)
        for die, stance in dice
        for face, top in zip(die.faces, stance.tops, strict=True)
        if wanted(face, top)
    ]


def _checked(picture: Picture) -> Picture:
    if (
        not isinstance(picture, np.ndarray)
        or picture.dtype != np.uint8
        or picture.shape[2:] != (3,)
        or not picture.size
    ):
        raise DicecamError("a picture must be a height x width x 3 array of 8-bit blue, green and red")
    return picture
