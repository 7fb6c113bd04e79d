"""Sprites that are in the picture for a while, and how they move."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dicecam.picture import Array, Picture
from simulator.sprites import Sprite

_SHUTTER_S = 1 / 90


class Actor(Protocol):
    start_s: float
    end_s: float

    def draw(self, picture: Picture, time_s: float) -> None: ...


@dataclass(eq=False)
class Lying:
    sprite: Sprite
    at: Array
    start_s: float
    end_s: float = math.inf
    height: float = 0.0
    identity: int = field(default_factory=itertools.count(1).__next__)
    """The same for as long as the thing stays on the mat, wherever it is moved."""

    def draw(self, picture: Picture, time_s: float) -> None:
        self.sprite.paste(picture, np.round(self.at))


@dataclass(eq=False)
class Gliding:
    """A hand, or something in one, that eases from each stop on its route to the next."""

    sprite: Sprite
    route: Sequence[tuple[float, Array]]
    start_s: float = field(init=False)
    end_s: float = field(init=False)

    def __post_init__(self) -> None:
        self.start_s, self.end_s = self.route[0][0], self.route[-1][0]

    def draw(self, picture: Picture, time_s: float) -> None:
        at = self.at(time_s)
        self.sprite.paste(picture, at, at - self.at(time_s - _SHUTTER_S))

    def at(self, time_s: float) -> Array:
        progress = np.interp(time_s, [stop_s for stop_s, _ in self.route], range(len(self.route)))
        index = min(int(progress), len(self.route) - 2)
        start, end = self.route[index][1], self.route[index + 1][1]
        return np.asarray(start + (end - start) * (1 - np.cos(np.pi * (progress - index))) / 2)


@dataclass(eq=False)
class Tumbling:
    """A die on its path, drawn afresh in each pose."""

    pose_at: Callable[[float], tuple[Sprite, Array]]
    pixel_at: Callable[[float], Array]
    start_s: float
    end_s: float

    def draw(self, picture: Picture, time_s: float) -> None:
        sprite, at = self.pose_at(time_s)
        earlier_s = max(time_s - _SHUTTER_S, self.start_s)
        sprite.paste(picture, at, self.pixel_at(time_s) - self.pixel_at(earlier_s))
