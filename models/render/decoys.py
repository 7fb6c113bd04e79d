"""Solid things that are not dice. They are shaded as dice are, so that shading alone proves nothing."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from dicecam.picture import Array
from models.render.glyphs import Font, pick_font
from models.render.markings import Lettering, Markings, plain_markings
from models.render.materials import random_colour_name, random_material
from models.render.scene import Placed, place
from models.render.solids import hull, ring, solid

_Rng = np.random.Generator
_CUBE = np.array(list(product((-1.0, 1.0), repeat=3)))


class Decoys:
    def __init__(self, rng: _Rng, fonts: Sequence[Sequence[Font]]) -> None:
        self._rng = rng

        def lettered(name: str) -> list[Markings]:
            texts = [*(str(number) for number in rng.integers(0, 21, 12)), *"AKSEW", *"    "]
            styles = [Lettering(pick_font(rng, fonts), rng.uniform(0.5, 1.2), np.pi / 4) for _ in texts]
            return [plain_markings(solid(name), [t], s, rng) for t, s in zip(texts, styles, strict=True)]

        self._tokens, self._keys = lettered("token") + lettered("token"), lettered("key")
        self._bricks = [_piece(_brick(rng), rng.uniform(0.3, 0.65)) for _ in range(22)]
        self._pegs = [_piece(_peg(rng), rng.uniform(0.3, 0.65)) for _ in range(18)]
        self._limbs = [_piece(form(rng), rng.uniform(0.13, 0.36)) for form in (_brick, _peg) * 30]

    def pick(self, at: Array, boxy_share: float) -> list[Placed]:
        """The parts of a key or a brick, which are boxy, or of a token, a marble, a peg or a figurine."""
        rng, choice = self._rng, self._rng.random()
        if rng.random() < boxy_share:
            is_key = choice < 2 / 3
            return [self._placed(self._keys if is_key else self._bricks, at, rounded=not is_key)]
        if choice < 0.39:
            return [self._placed(self._tokens, at)]
        if choice < 0.48:
            marble = self._placed([Markings(solid("d20"), np.zeros((20, 2, 2), np.uint8), ())], at)
            return [place(marble.markings, marble.material._replace(corner_radius=0.56), 0, at, 0)]
        if choice < 0.58:
            return [self._placed(self._pegs, at, rounded=True)]
        return self._figurine(at)

    def _figurine(self, at: Array) -> list[Placed]:
        rng, parts = self._rng, list[Placed]()
        for _ in range(rng.integers(3, 9)):
            part = self._placed(self._limbs, at + rng.normal(0, 0.24, 2), rounded=True)
            material = part.material
            if parts and rng.random() < 0.6:
                material = parts[-1].material._replace(
                    edge_radius=material.edge_radius, corner_radius=material.corner_radius
                )
            parts.append(place(part.markings, material, 0, part.position[:2], *rng.uniform(0, 7, 2)))
            parts[-1].position[2] += rng.uniform(0, 0.5)
        return parts

    def _placed(self, stock: list[Markings], at: Array, rounded: bool = False) -> Placed:
        rng = self._rng
        markings = stock[rng.integers(len(stock))]
        shape = markings.solid
        material = random_material(rng, random_colour_name(rng), shape.name, shape.radius, pips=False)
        if rounded:
            edge = shape.offsets.min() * rng.uniform(0.05, 0.9) * 2 / max(len(shape.offsets) - 4, 2)
            material = material._replace(edge_radius=edge, corner_radius=shape.radius * rng.uniform(0.75, 1))
        return place(markings, material, 0, at, rng.uniform(0, 7))


def _brick(rng: _Rng) -> Array:
    """Never a cube, which is what a Fate die is with a blank on top."""
    sides = [rng.uniform(0.3, 0.55), rng.uniform(0.35, 1.1), rng.uniform(0.9, 1.2)]
    return np.asarray(_CUBE * rng.permutation(sides))


def _peg(rng: _Rng) -> Array:
    height = rng.uniform(0.3, 1.2)
    return np.vstack([ring(12, rng.uniform(0.3, 1), height), ring(12, 1, -height)])


def _piece(vertices: Array, size: float) -> Markings:
    shape = hull("piece", vertices * size)
    return Markings(shape, np.zeros((len(shape.normals), 2, 2), np.uint8), ())
