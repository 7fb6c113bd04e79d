"""Turns a network's map of cells into the things that the cells vote for."""

import math

import numpy as np

from dicecam.picture import Array
from dicecam.vision.networks import sigmoid


def count_votes(cells: Array, stride: int, least_score: float, reach: float) -> Array:
    """A row for each thing, best first: score, x, y, then the map's other channels, averaged.

    The map's channels are a score's logit, the x and y offsets to a centre, a log size, and any others.
    Cells agree when their centres are within `reach` sizes of each other.
    """
    rows, columns = np.nonzero(cells[0] > math.log(least_score / (1 - least_score)))
    order = np.argsort(-cells[0, rows, columns])
    rows, columns = rows[order], columns[order]
    votes = cells[:, rows, columns].astype(np.float64)
    votes[0], votes[1], votes[2] = sigmoid(votes[0]), votes[1] + columns + 0.5, votes[2] + rows + 0.5
    centres, reaches = votes[1] + 1j * votes[2], np.exp(votes[3]) * reach
    leaders: list[int] = []
    parties, uncounted = np.full(len(order), -1), np.arange(len(order))
    while len(uncounted):
        leader = uncounted[0]
        agreeing = np.abs(centres[uncounted] - centres[leader]) <= reaches[leader]
        parties[uncounted[agreeing]] = len(leaders)
        leaders.append(leader)
        uncounted = uncounted[~agreeing]
    weights = (parties == np.arange(len(leaders))[:, None]) * votes[0] ** 3
    things: Array = weights @ votes.T / weights.sum(axis=1, keepdims=True)
    things[:, 0] = votes[0, leaders]
    things[:, 1:3] *= stride
    return things
