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
        self._pieces = [_piece(rng, rng.uniform(0.3, 0.65)) for _ in range(40)]
        self._limbs = [_piece(rng, rng.uniform(0.13, 0.36)) for _ in range(60)]

    def pick(self, at: Array, key_share: float) -> list[Placed]:
        """The parts of a token, a key, a marble, a playing piece or a figurine."""
        rng, choice = self._rng, self._rng.random()
        if rng.random() < key_share:
            return [self._placed(self._keys, at)]
        if choice < 0.35:
            return [self._placed(self._tokens, at)]
        if choice < 0.43:
            marble = self._placed([Markings(solid("d20"), np.zeros((20, 2, 2), np.uint8), ())], at)
            return [place(marble.markings, marble.material._replace(corner_radius=0.56), 0, at, 0)]
        if choice < 0.62:
            return [self._placed(self._pieces, at, rounded=True)]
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


def _piece(rng: _Rng, size: float) -> Markings:
    """A blank brick, peg or cone."""
    if rng.random() < 0.55:
        # Never a cube, which is what a Fate die is with a blank on top.
        vertices = _CUBE * rng.permutation(
            [rng.uniform(0.3, 0.55), rng.uniform(0.35, 1.1), rng.uniform(0.9, 1.2)]
        )
    else:
        height = rng.uniform(0.3, 1.2)
        vertices = np.vstack([ring(12, rng.uniform(0.3, 1), height), ring(12, 1, -height)])
    shape = hull("piece", vertices * size)
    return Markings(shape, np.zeros((len(shape.normals), 2, 2), np.uint8), ())
