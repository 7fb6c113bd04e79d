"""Turns a network's map of cells into the things that the cells vote for."""

import numpy as np

from dicecam.picture import Array
from dicecam.vision.networks import sigmoid


def count_votes(cells: Array, stride: int, least_score: float, reach: float) -> Array:
    """A row for each thing, best first: score, x, y, then the map's other channels, averaged.

    The map's channels are a score's logit, the x and y offsets to a centre, a log size, and any others.
    Cells agree when their centres are within `reach` sizes of each other.
    """
    rows, columns = np.nonzero(cells[0] > np.log(least_score / (1 - least_score)))
    votes = cells[:, rows, columns].T.astype(np.float64)
    votes[:, 0] = sigmoid(votes[:, 0])
    votes[:, 1:3] = (votes[:, 1:3] + np.column_stack([columns, rows]) + 0.5) * stride
    votes = votes[np.argsort(-votes[:, 0])]
    centres, reaches = votes[:, 1] + 1j * votes[:, 2], np.exp(votes[:, 3]) * stride * reach
    things, uncounted = [], np.ones(len(votes), bool)
    for best in range(len(votes)):
        if uncounted[best]:
            agreeing = uncounted & (np.abs(centres - centres[best]) < reaches[best])
            weights = votes[agreeing, 0] ** 3
            things.append([votes[best, 0], *(weights @ votes[agreeing, 1:] / weights.sum())])
            uncounted &= ~agreeing
    return np.array(things).reshape(-1, len(cells))
