"""Looks again at dice whose truth is settled, to make exemplars of them."""

from collections.abc import Sequence

import numpy as np

from dicecam.picture import Picture
from dicecam.vision.labels import Label, match
from dicecam.vision.memory import Exemplar, Settled
from dicecam.vision.reader import Reader


def study(reader: Reader, picture: Picture, dice: Sequence[Settled], go_first: bool) -> dict[int, Exemplar]:
    """By the die's place in `dice`. One that this picture does not show, as under a hand, teaches nothing."""
    boxes = np.array([die.reading.box for die in dice])
    region = (*boxes.min(axis=0)[:2].tolist(), *boxes.max(axis=0)[2:].tolist())
    seen = reader.look(picture, region, appeared=lambda _: True)
    exemplars = {}
    for place, found in match(
        [Label(box=box) for box in boxes.tolist()], [it.reading for it in seen]
    ).items():
        die = seen[found]
        if exemplar := Exemplar.of(dice[place], die.detection, die.stance, reader.networks.reader, go_first):
            exemplars[place] = exemplar
            reader.memory.note_top(picture, dice[place], die.detection, exemplar)
    return exemplars
