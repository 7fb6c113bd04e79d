"""The geometry of dice, and of tokens and keys that are not dice. A d6 has an edge of about 1."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from dicecam.picture import Array

_GOLDEN = (1 + 5**0.5) / 2
_CIRCUMRADIUS = {"d4": 0.76, "d6": 0.84, "d8": 0.72, "d10": 0.72, "d12": 0.72, "d20": 0.75}


@dataclass(frozen=True)
class Solid:
    name: str
    vertices: Array
    normals: Array
    offsets: Array
    centres: Array
    """Each face's incentre."""
    ups: Array
    """In each face's plane, towards its furthest corner."""
    rights: Array
    outlines: tuple[Array, ...]
    """Each face's corners as (right, up), in inradii."""
    inradius: float
    """Of the first face."""

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.vertices, axis=1).max())

    @property
    def reach(self) -> float:
        """How far from a face's centre its texture reaches, in inradii."""
        return min(float(np.linalg.norm(self.outlines[0], axis=1).max()), 2.05)


@cache
def solid(name: str, stretch: float = 1.0) -> Solid:
    """`stretch` lengthens it along one axis: makers' d8s and d10s differ in this."""
    vertices = _vertices(name) * (1, 1, stretch)
    vertices *= _CIRCUMRADIUS.get(name, 0.8) / np.linalg.norm(vertices, axis=1).max()
    return hull(name, vertices)


def hull(name: str, vertices: Array) -> Solid:
    """The convex solid with these corners."""
    planes = np.unique(ConvexHull(vertices).equations.round(5) + 0.0, axis=0)
    planes = planes[np.argsort(-planes[:, 2], kind="stable")]
    normals, offsets = np.ascontiguousarray(planes[:, :3]), -planes[:, 3]
    faces = [
        _face(vertices[np.abs(vertices @ normal - offset) < 1e-3], normal)
        for normal, offset in zip(normals, offsets, strict=True)
    ]
    centres, ups, outlines, inradii = zip(*faces, strict=True)
    rights = np.cross(np.array(ups), normals)
    return Solid(
        name, vertices, normals, offsets, np.array(centres), np.array(ups), rights, outlines, inradii[0]
    )


def _face(corners: Array, normal: Array) -> tuple[Array, Array, Array, float]:
    middle = corners.mean(axis=0)
    up = corners[np.linalg.norm(corners - middle, axis=1).round(4).argmax()] - middle
    up /= np.linalg.norm(up)
    axes = np.stack([np.cross(up, normal), up])
    flat = (corners - middle) @ axes.T
    flat = flat[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))]
    edges = np.roll(flat, -1, axis=0) - flat
    outward = np.stack([edges[:, 1], -edges[:, 0]], axis=1) / np.linalg.norm(edges, axis=1, keepdims=True)
    # The incentre is equally far from every edge.
    system = np.column_stack([outward, np.ones(len(flat))])
    *incentre, inradius = np.linalg.lstsq(system, (outward * flat).sum(axis=1), rcond=None)[0]
    return middle + np.array(incentre) @ axes, up, (flat - incentre) / inradius, float(inradius)


def _vertices(name: str) -> Array:
    cube = np.array(list(product((-1.0, 1.0), repeat=3)))
    match name:
        case "d4":
            return np.asarray(cube[cube.prod(axis=1) > 0])
        case "d6":
            return cube
        case "d8":
            return np.vstack([np.eye(3), -np.eye(3)])
        case "d10":
            # At this height of the zigzag equator the four corners of each kite lie in one plane.
            height = (1 - np.cos(np.pi / 5)) / (1 + np.cos(np.pi / 5))
            return np.vstack([ring(5, 1, height), -ring(5, 1, height), [[0, 0, 1], [0, 0, -1]]])
        case "d12":
            return np.vstack([cube, _rectangles(1 / _GOLDEN, _GOLDEN)])
        case "d20":
            return _rectangles(1, _GOLDEN)
        case "token":
            return np.vstack([ring(20, 1, 0.12), ring(20, 1, -0.12)])
        case "key":
            return np.vstack([ring(4, 0.93, 0.08), ring(4, 1, -0.08)])
    raise ValueError(f"no solid is called {name}")


def ring(count: int, radius: float, height: float) -> Array:
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(count, height)])


def _rectangles(short: float, long: float) -> Array:
    corners = np.array([(0, a * short, b * long) for a, b in product((-1, 1), repeat=2)], dtype=float)
    return np.vstack([np.roll(corners, shift, axis=1) for shift in range(3)])
