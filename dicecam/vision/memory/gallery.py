"""The exemplars of one table, and what they say of a die that the networks alone are unsure of."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicecam.picture import Array
from dicecam.vision.detection import CUTS, Detection, Face
from dicecam.vision.likeness import ink_correlations, turned_cosines
from dicecam.vision.marks import MARK_INDEX, MARKS, SOLIDS
from dicecam.vision.memory.colouring import SAME_PAINT, Colouring, Palette
from dicecam.vision.memory.exemplar import ColourAnswer, Exemplar, TopFace, features_of
from dicecam.vision.memory.matching import Match, MatchWeights, matches_of, shipped_weights
from dicecam.vision.networks import Network
from dicecam.vision.tilt import Stance

MOST_EXEMPLARS = 1500
_MAY_BE_THE_SAME_PAINT, _MAY_BE_THE_SAME_SOLID = 2 * SAME_PAINT, 0.01
_COMPARED_OF_EACH_MARK = 8
_INK_SHARE = 0.45
_MAY_BE_TOP = 0.01
_BEYOND_DOUBT = 0.998
_CLEAR_MARK, _ANSWERS_ERR = 0.9, 1e-4
_ODDS_OF_EACH_THROW, _MOST_THROWS_COUNTED = 4, 5
"""A die in a known paint is likelier to be one that has been thrown than a new shape of that set."""


class Recognition(NamedTuple):
    die: Detection
    """A copy, so that what the die showed by itself is kept."""
    corrections: int
    """How many more answers have said that the networks misread this face than that they did not."""


@dataclass(frozen=True)
class Gallery:
    exemplars: Sequence[Exemplar] = ()
    """Oldest first."""

    def distances(self, die: Colouring) -> Array:
        return self._palette.distances(die)

    @cached_property
    def colour_answers(self) -> dict[int, ColourAnswer]:
        """By the exemplar's place."""
        return {index: it.colour_answer for index, it in enumerate(self.exemplars) if it.colour_answer}

    def recognise(self, die: Detection, stance: Stance, reader: Network) -> Recognition | None:
        """None if the gallery adds nothing."""
        if not self.exemplars:
            return None
        weights, distances = shipped_weights(), self.distances(Colouring.of(die))
        kin, faces, die_logit = self.kin_of(die, distances), list(die.faces), die.die_logit
        corrections = np.zeros(len(faces), int)
        is_clear = min(die.presence, die.solids.max()) > _BEYOND_DOUBT
        for index in np.flatnonzero(stance.tops > _MAY_BE_TOP):
            face = faces[index]
            if face.marks is None or not kin:
                continue
            if is_clear and face.marks.max() > _BEYOND_DOUBT and not _has_misled(face.marks, kin):
                continue
            likeness = likeness_to(kin, die, face, reader)
            marks, corrections[index] = _revised(face.marks, kin, likeness, weights)
            faces[index] = replace(face, marks=marks)
            die_logit += stance.tops[index] * weights.presence(likeness.max())
        if is_clear and all(new is old for new, old in zip(faces, die.faces, strict=True)):
            return None
        throws = np.bincount(self._solids[distances < SAME_PAINT], minlength=len(SOLIDS))
        solids = die.solids * (1 + _ODDS_OF_EACH_THROW * throws.clip(max=_MOST_THROWS_COUNTED))
        die = replace(die, faces=faces, solids=solids / solids.sum(), die_logit=float(die_logit))
        return Recognition(die, int(corrections[stance.tops.argmax()]))

    def kin_of(self, die: Detection, distances: Array) -> list[Exemplar]:
        """Faces of what may be this die: of each mark the latest few, answers first."""
        may_be = (distances < _MAY_BE_THE_SAME_PAINT) & (die.solids[self._solids] > _MAY_BE_THE_SAME_SOLID)
        by_mark = defaultdict(list)
        for exemplar in (self.exemplars[index] for index in np.flatnonzero(may_be).tolist()):
            if exemplar.top:
                by_mark[exemplar.top.mark].append(exemplar)
        ranked = (sorted(each, key=lambda it: it.is_answer) for each in by_mark.values())
        return [exemplar for each in ranked for exemplar in each[-_COMPARED_OF_EACH_MARK:]]

    @cached_property
    def _palette(self) -> Palette:
        return Palette([each.colouring for each in self.exemplars])

    @cached_property
    def _solids(self) -> Array:
        return np.array([SOLIDS.index(each.solid) for each in self.exemplars], int)


def surplus(exemplars: Sequence[Exemplar]) -> list[int]:
    """Which to drop to keep the bound: old ones of the commonest faces, and answers last."""
    if len(exemplars) <= MOST_EXEMPLARS:
        return []
    newer, ranks = Counter[object](), []
    for index, each in reversed(list(enumerate(exemplars))):
        face = each.shape, np.argmax(each.colouring.colours), each.top and each.top.mark, each.is_answer
        newer[face] += 1
        ranks.append((newer[face] / (_COMPARED_OF_EACH_MARK if each.is_answer else 1), -index))
    return [-index for _, index in sorted(ranks)[MOST_EXEMPLARS:]]


def likeness_to(kin: Sequence[Exemplar], die: Detection, face: Face, reader: Network) -> Array:
    """At the best turn. The networks' features and plain correlation err in different ways."""
    mine, theirs = features_of(reader, die.crops[-1], face, len(CUTS)), [it.features(reader) for it in kin]
    cosines = turned_cosines(mine.sectors, np.concatenate([each.sectors for each in theirs]))
    by_features = cosines.max(axis=(0, 1)).reshape(len(kin), -1).max(axis=1)
    by_ink = ink_correlations(mine.ink, np.array([each.ink for each in theirs]))
    return np.asarray((1 - _INK_SHARE) * by_features + _INK_SHARE * by_ink)


def marks_of(kin: Sequence[Exemplar]) -> Array:
    return np.array([MARK_INDEX[_top(each).mark] for each in kin])


def _revised(
    own: Array, kin: Sequence[Exemplar], likeness: Array, weights: MatchWeights
) -> tuple[Array, int]:
    """A face's chances, and its `corrections`."""
    marks, read = marks_of(kin), int(own.argmax())
    read_alike = np.array([_top(each).read_as == MARKS[read] for each in kin])
    votes = Counter(
        int(marks[at])
        for at in np.flatnonzero(read_alike & [_top(each).answered for each in kin])
        if weights.is_same_face(Match.of(likeness[at], likeness[(marks != marks[at]) & ~read_alike]))
    )
    confirmations = votes.pop(read, 0)
    rival, count = max(votes.items(), key=lambda vote: vote[1], default=(read, 0))
    corrections = count - confirmations
    # Likeness alone could not mend a clear misreading, which unchecked rolls have taught as well.
    if corrections > (own[read] < _CLEAR_MARK):
        return _ANSWERS_ERR * own + (1 - _ANSWERS_ERR) * np.eye(len(own))[rival], corrections
    return weights.revise(own, matches_of(marks, likeness)), corrections


def _has_misled(own: Array, kin: Sequence[Exemplar]) -> bool:
    """Whether a face that was read like this one has turned out to be another."""
    return any(_top(each).mark != _top(each).read_as == MARKS[own.argmax()] for each in kin)


def _top(exemplar: Exemplar) -> TopFace:
    assert exemplar.top
    return exemplar.top
