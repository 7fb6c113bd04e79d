"""Reads the dice in a picture: the steps of this package, in order."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicecam.dice import NUMBERING_OF, Box, Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.picture import Array, Picture
from dicecam.vision.context import beliefs_about
from dicecam.vision.d4_sides import read_d4_sides
from dicecam.vision.deciding import Belief, Expected, decide, pooled
from dicecam.vision.detection import Detection, Face, read_faces
from dicecam.vision.finding import MOST_DICE, find_boxes, overlaps
from dicecam.vision.lamplight import balance_colours
from dicecam.vision.memory import Exemplar, KnownDice, Settled, TableMemory
from dicecam.vision.networks import Networks, shipped_networks
from dicecam.vision.presence import Appeared, detect_dice
from dicecam.vision.recognising import recognise
from dicecam.vision.tilt import Stance, Tilt
from dicecam.vision.weighing import ANSWERS, Evidence, weigh

__all__ = ["Reader", "SeenDie"]

_MAY_BE_TOP = 0.003
_BEYOND_DOUBT = 0.998
_CAREFUL_CUTS = 3
_LEGIBLE_FACING = 0.42
_LIKELY_A_DIE = 0.5
_UNMOVED_OVERLAP = 0.85


@dataclass(frozen=True)
class SeenDie:
    """A reading with what it rests on, for pooling, teaching and diagnosis."""

    reading: Reading
    detection: Detection
    stance: Stance
    belief: Belief

    @property
    def answers(self) -> Array:
        """The probability of each of ANSWERS."""
        return self.belief.answers[: len(ANSWERS)]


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
        self.memory = TableMemory(tilt_degrees)
        self._tilt_degrees = tilt_degrees
        self._expected = expected or Expected()
        self._specialist = specialist
        self.networks = networks or shipped_networks()
        self._lying: list[SeenDie] = []
        self._remembering = threading.RLock()  # Players' answers come from other threads.

    def read(self, picture: Picture) -> list[Reading]:
        """The dice in one picture (8-bit blue-green-red), left to right. Nothing is remembered."""
        return self.readings(self.see([picture]))

    def read_resting(self, frames: Sequence[Picture]) -> list[Reading]:
        """The dice in a few frames of one rest, read with what earlier calls taught of the table."""
        seen = self._look(frames, None)
        thrown = [die for die in seen if not _is_among(die, self._lying)]
        exemplars = [
            Exemplar.of(Settled(reading), die.detection, die.stance, self.networks.reader)
            for die, reading in zip(thrown, self.readings(thrown), strict=True)
        ]
        self.memory.keep([each for each in exemplars if each])
        if any(exemplars) and not all(die.reading.sure for die in seen):
            seen = self._look(frames, None)  # The sure dice of a throw may settle the others.
        self.learn(frames[-1], [die for die in seen if not _is_among(die, self._lying)])
        self._lying = seen
        return self.readings(seen)

    def find(self, picture: Picture, region: Box | None = None) -> list[Box]:
        """Where dice are, without reading them."""
        rows = find_boxes(self.networks.finder, _checked(picture), region, self.memory.dice.size_range)
        return [
            (round(a), round(b), round(c), round(d)) for a, b, c, d, score in rows if score >= _LIKELY_A_DIE
        ]

    def see(self, frames: Sequence[Picture], tilt: Tilt | None = None) -> list[SeenDie]:
        """The general reader's view, with no memory of the table. `tilt` learns from it."""
        seen = self._see(frames, tilt or Tilt(self._tilt_degrees), KnownDice())
        if tilt:
            tilt.learn([die.detection for die in seen], _size(frames[-1]))
        return seen

    def look(
        self,
        picture: Picture,
        region: Box | None = None,
        appeared: Appeared | None = None,
        spots: Sequence[Box] = (),
    ) -> list[SeenDie]:
        """The dice whose middles are in `region`, read with what the table has taught. Learns nothing.

        `appeared` says of a box whether the mat was bare there, which makes the thing likelier to be a die.
        `spots` are examined even if the finder overlooks them.
        """
        return self._look([picture], region, appeared, spots)

    def pool(self, looks: Sequence[SeenDie]) -> SeenDie:
        """One view from several looks at a die that has not moved. Its box is that of the last."""
        belief = pooled([look.belief for look in looks])
        clearest = max(looks, key=lambda look: look.reading.confidence)
        return replace(clearest, reading=decide(belief, self._expected), belief=belief)

    def readings(self, seen: list[SeenDie]) -> list[Reading]:
        """The last word on each die, once a taught set has had its say."""
        return self._specialist(seen) if self._specialist else [die.reading for die in seen]

    def learn(self, picture: Picture, thrown: Sequence[SeenDie]) -> None:
        """Call this once a throw, with the dice that it brought."""
        real = [die for die in thrown if die.reading.doubt not in (Doubt.MAYBE_NO_DIE, Doubt.CUT_OFF)]
        self._read_sides([die.detection for die in real])
        with self._remembering:
            self.memory.learn(picture, [die.detection for die in real])
            self.memory.dice.learn([(die.detection, self._numbering(die.reading)) for die in real])

    def remembered(self) -> bytes | None:
        """The memory of the table as it stands, for `TableMemory.from_bytes`."""
        with self._remembering:
            return self.memory.to_bytes()

    def _look(
        self,
        frames: Sequence[Picture],
        region: Box | None,
        appeared: Appeared | None = None,
        spots: Sequence[Box] = (),
    ) -> list[SeenDie]:
        with self._remembering:
            tilt, known = self.memory.about(_checked(frames[-1]))
            return self._see(frames, tilt, known, region, appeared, spots)

    def _see(
        self,
        frames: Sequence[Picture],
        tilt: Tilt,
        known: KnownDice,
        region: Box | None = None,
        appeared: Appeared | None = None,
        spots: Sequence[Box] = (),
    ) -> list[SeenDie]:
        size = _size([_checked(frame) for frame in frames][-1])
        dice = detect_dice(
            self.networks, frames, region, known.size_range, self._expected.fate, appeared, spots
        )
        if len(dice) > MOST_DICE:
            raise DicecamError(
                f"the picture seems to hold more than {MOST_DICE} dice, which is the most that dicecam reads"
            )
        if self._expected.go_first:
            balance_colours(self.networks.poser, dice)
        dice.sort(key=lambda die: die.box[0] + die.box[2])
        stances = tilt.stances(dice, size)
        evidence = self._gather_evidence(list(zip(dice, stances, strict=True)), len(frames), known)

        def believe(dice: list[Detection], evidence: list[Evidence]) -> list[Belief]:
            return beliefs_about(
                dice, stances, evidence, self._expected, known, size, self.networks.constants
            )

        beliefs = recognise(dice, stances, evidence, believe, known, self.networks.reader, self._expected)
        return [
            SeenDie(decide(belief, self._expected), die, stance, belief)
            for die, stance, belief in zip(dice, stances, beliefs, strict=True)
        ]

    def _gather_evidence(
        self, dice: list[tuple[Detection, Stance]], frames: int, known: KnownDice
    ) -> list[Evidence]:
        """Reads the top faces. Where those leave any doubt, reads them harder, and the side faces too."""
        reader, cuts = self.networks.reader, min(frames, _CAREFUL_CUTS)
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
        self._read_sides([die for die, _ in doubtful])
        d4s = [(die, stance) for die, stance in doubtful if die.solid == "d4"]
        read_d4_sides(self.networks.d4_reader, _faces(d4s, lambda _, top: top > _MAY_BE_TOP))
        for index, (die, stance) in zip(in_doubt, doubtful, strict=True):
            evidence[index] = weigh(die, stance, known.neighbours_of(die))
        return evidence

    def _read_sides(self, dice: list[Detection]) -> None:
        unread = [(die, face) for die in dice for face in die.faces if face.marks is None]
        read_faces(self.networks.reader, [each for each in unread if each[1].facing > _LEGIBLE_FACING])

    def _numbering(self, die: Reading) -> str | None:
        is_clear = self._expected.go_first and die.shape == "d12" and die.doubt in (None, Doubt.COLOUR)
        return NUMBERING_OF.get(die.value or 0) if is_clear and len(die.plausible) <= 1 else None


def _faces(
    dice: list[tuple[Detection, Stance]], wanted: Callable[[Face, float], bool]
) -> list[tuple[Detection, Face]]:
    return [
        (die, face)
        for die, stance in dice
        for face, top in zip(die.faces, stance.tops, strict=True)
        if wanted(face, top)
    ]


def _overlap(one: Reading, other: Reading) -> float:
    return float(overlaps(np.array([one.box, other.box]))[0, 1]) if one.box and other.box else 0.0


def _is_among(die: SeenDie, earlier: list[SeenDie]) -> bool:
    """A die that is left lying must not vote again at every throw, even if an unsure guess at it wavers."""
    return any(
        (old.reading.value == die.reading.value or die.reading.value in old.reading.plausible)
        and _overlap(old.reading, die.reading) > _UNMOVED_OVERLAP
        for old in earlier
    )


def _size(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def _checked(picture: Picture) -> Picture:
    if (
        not isinstance(picture, np.ndarray)
        or picture.dtype != np.uint8
        or picture.shape[2:] != (3,)
        or not picture.size
    ):
        raise DicecamError("a picture must be a height x width x 3 array of 8-bit blue, green and red")
    return picture
