"""Reads a d4 from its sides, each laid flat. Its small, slanted numbers get lost in the unrolled cone."""

from collections.abc import Sequence

import numpy as np

from dicecam.picture import Array
from dicecam.vision.detection import Detection, Face
from dicecam.vision.marks import APEXES, MARK_INDEX
from dicecam.vision.networks import Network, softmax
from dicecam.vision.patches import d4_side, d4_side_facing

_APEXES = [MARK_INDEX[mark] for mark in APEXES]
_SEARCH = np.radians([-40, 0, 40])
_THIRDS = np.radians([0, 120, 240])
_LEGIBLE_FACING = 0.15
_CUTS_A_SIDE = 2
_TRUST_IN_A_SIDE, _TRUST_IN_THE_CONE = 0.8, 0.4
"""They look at the same ink, so their votes are not worth their sum."""


def read_d4_sides(network: Network, vertices: Sequence[tuple[Detection, Face]]) -> None:
    """Corrects the marks that the face reader gave to each vertex that may be a d4's top."""
    for die, vertex in vertices:
        assert vertex.marks is not None
        sides = _legible_sides(network, die, vertex)
        cuts = [(heading, cut) for heading in sides for cut in range(_CUTS_A_SIDE)]
        chances = softmax(_look(network, die, vertex, cuts)[0])
        numbers, no_d4 = chances[:, :-1], chances[:, -1:]
        votes = _TRUST_IN_A_SIDE * np.log(numbers + no_d4 / len(APEXES) + 1e-6).sum(axis=0) / _CUTS_A_SIDE
        cone = vertex.marks[_APEXES]
        is_d4 = max(cone.sum(), 1 - no_d4.mean())
        vertex.marks = vertex.marks * (1 - is_d4) / max(1 - cone.sum(), 1e-9)
        vertex.marks[_APEXES] = is_d4 * softmax(votes + _TRUST_IN_THE_CONE * np.log(cone + 1e-9))


def _legible_sides(network: Network, die: Detection, vertex: Face) -> Array:
    """Their headings. The poser does not say how a d4 is turned, so that is asked of a few rough cuts."""
    tries = np.arctan2(-vertex.lean[1], -vertex.lean[0]) + _SEARCH
    askew = _look(network, die, vertex, [(heading, 0) for heading in tries])[1] @ (1, 1j)
    headings = np.angle(askew @ np.exp(3j * tries)) / 3 + _THIRDS
    facings = np.array([d4_side_facing(vertex.lean, heading) for heading in headings])
    return np.asarray(headings[facings >= min(_LEGIBLE_FACING, facings.max())])


def _look(network: Network, die: Detection, vertex: Face, cuts: Sequence[tuple[float, int]]) -> list[Array]:
    patches = [d4_side(die.crops[-1 - cut % len(die.crops)], *vertex.cut(cut), turn) for turn, cut in cuts]
    return network(np.stack(patches))
