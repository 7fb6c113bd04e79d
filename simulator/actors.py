"""Sprites that are in the picture for a while, and how they move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dicecam.picture import Array, Picture
from simulator.sprites import Sprite

_SHUTTER_S = 1 / 90
_SETTLING_S = 0.12
_POSES_A_SECOND = 22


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
        at = self._at(time_s)
        self.sprite.paste(picture, at, at - self._at(time_s - _SHUTTER_S))

    def _at(self, time_s: float) -> Array:
        progress = np.interp(time_s, [stop_s for stop_s, _ in self.route], range(len(self.route)))
        index = min(int(progress), len(self.route) - 2)
        start, end = self.route[index][1], self.route[index + 1][1]
        return np.asarray(start + (end - start) * (1 - np.cos(np.pi * (progress - index))) / 2)


@dataclass(eq=False)
class Tumbling:
    """A die that slows down along a curve, turning over until it rocks into its last pose."""

    poses: Sequence[Sprite]
    at_rest: Sprite
    origin: Array
    target: Array
    start_s: float
    end_s: float
    curve: float

    def draw(self, picture: Picture, time_s: float) -> None:
        left_s, at = self.end_s - time_s, self.at(time_s)
        pose = self.poses[int(_POSES_A_SECOND * (time_s + self.curve)) % len(self.poses)]
        sprite = self.at_rest if left_s < _SETTLING_S else pose
        sprite.turned(700 * left_s**1.3).paste(picture, at, at - self.at(time_s - _SHUTTER_S))

    def at(self, time_s: float) -> Array:
        left = ((self.end_s - time_s) / (self.end_s - self.start_s)) ** 1.7
        way = self.origin - self.target
        return np.asarray(self.target + way * left + way[::-1] * (-1, 1) * self.curve * left * (1 - left))
