"""Puts solids on a mat in front of a camera, and says exactly where every face ended up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from dicecam.picture import Array
from dicecam.vision.marks import MARK_INDEX
from models.render.markings import Markings
from models.render.materials import Material
from models.render.shader import NOISE, Body, View, shade

FACE_FIELDS = ("x", "y", "radius", "lean_x", "lean_y", "up_x", "up_y", "mark", "is_top")
_PATCH_RADIUS = {"d4": 2.1, "d6": 1.15, "d8": 1.4, "d10": 1.3, "d12": 1.12, "d20": 1.4}
"""How much of a face the reader sees, in inradii."""


@dataclass(frozen=True)
class Camera:
    """Looks at the mat's origin, leaning back by `tilt` radians, so that tops move up the picture."""

    width: int
    height: int
    pixels_per_unit: float
    distance: float
    tilt: float
    roll: float = 0.0

    @cached_property
    def axes(self) -> Array:
        """Rows: right, down and forward."""
        cos, sin = np.cos(self.tilt), np.sin(self.tilt)
        return np.asarray(spin(self.roll) @ np.array([[1, 0, 0], [0, -cos, -sin], [0, sin, -cos]]))

    @cached_property
    def eye(self) -> Array:
        return np.asarray(-self.axes[2] * self.distance)

    @cached_property
    def matrix(self) -> Array:
        focal = self.pixels_per_unit * self.distance
        return np.asarray(
            np.array([[focal, 0, self.width / 2], [0, focal, self.height / 2], [0, 0, 1]]) @ self.axes
        )

    @cached_property
    def mat_to_picture(self) -> Array:
        return np.column_stack([self.matrix[:, :2], -self.matrix @ self.eye])

    def project(self, points: Array) -> Array:
        seen = (points - self.eye) @ self.matrix.T
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def on_mat(self, x: float, y: float) -> Array:
        point = np.linalg.solve(self.mat_to_picture, (x, y, 1))
        return np.asarray(point[:2] / point[2])


@dataclass(frozen=True)
class Lighting:
    lamps: Array
    """As in shader.View."""
    ambient: float
    shadow_softness: float = 0.08


@dataclass(frozen=True)
class Placed:
    markings: Markings
    material: Material
    rotation: Array
    position: Array
    top: int
    """Indexes the marks."""


def spin(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]])


def place(
    markings: Markings, material: Material, top: int, at: Array, yaw: float, lean: float = 0.0
) -> Placed:
    """Rests a solid on the mat with mark `top` up. `lean` cocks it by so many radians."""
    solid = markings.solid
    up = _directions(markings)[top]
    across = np.cross(up, (0.3, 0.5, 0.81))
    across /= np.linalg.norm(across)
    tipped = np.array([[1, 0, 0], [0, np.cos(lean), -np.sin(lean)], [0, np.sin(lean), np.cos(lean)]])
    rotation = spin(yaw) @ tipped @ np.stack([across, np.cross(up, across), up])
    height = -(solid.vertices @ rotation[2]).min()
    return Placed(markings, material, rotation, np.array([*at, height]), top)


def stack(upper: Placed, lower: Placed) -> None:
    """Lifts `upper` onto the top of `lower`."""
    upper.position[2] += 2 * lower.position[2]


def lean_on(upper: Placed, lower: Placed, rng: np.random.Generator) -> Placed:
    """`upper`, tipped up on one side, and slid over `lower` until they touch."""
    heading, lean = rng.uniform(0, 7), rng.uniform(0.35, 0.75)
    tipped = np.array([[np.cos(lean), 0, np.sin(lean)], [0, 1, 0], [-np.sin(lean), 0, np.cos(lean)]])
    rotation = spin(heading) @ tipped @ upper.rotation
    height = -(upper.markings.solid.vertices @ rotation[2]).min() + rng.uniform(0, 0.3)
    return against(replace(upper, rotation=rotation, position=np.array([0, 0, height])), lower, heading, 0.9)


def against(upper: Placed, lower: Placed, heading: float, apart: float) -> Placed:
    """`upper`, slid to one side of `lower`. They just touch if `apart` is 1."""
    rotation, start, away = (
        upper.rotation,
        np.array([*lower.position[:2], upper.position[2]]),
        spin(heading)[:, 0],
    )
    corners, fixed = upper.markings.solid.vertices @ rotation.T, _corners(lower)
    # Two convex solids are apart once any face of either has all of the other beyond it.
    normals = np.vstack(
        [-upper.markings.solid.normals @ rotation.T, lower.markings.solid.normals @ lower.rotation.T]
    )
    normals = normals[normals @ away > 0.05]
    overlaps = (fixed @ normals.T).max(axis=0) - ((corners + start) @ normals.T).min(axis=0)
    return replace(upper, position=start + away * apart * (overlaps / (normals @ away)).min())


def render(
    mat: Array, camera: Camera, lighting: Lighting, things: Sequence[Placed]
) -> tuple[Array, list[Array]]:
    """The linear-light picture of `things` on `mat` (already in the camera's view), and their boxes."""
    canvas = mat * cv2.merge([_light_on_mat(camera, lighting, things)] * 3)
    boxes = [np.zeros(4)] * len(things)
    distances = [np.linalg.norm(thing.position - camera.eye) for thing in things]
    for index in np.argsort(distances)[::-1]:
        boxes[index] = _paint(canvas, camera, lighting, things[index])
    return canvas, boxes


def visible_faces(camera: Camera, die: Placed) -> Array:
    """A row of FACE_FIELDS for each face that the camera sees. A d4's faces are its vertices."""
    markings, solid = die.markings, die.markings.solid
    is_d4 = solid.name == "d4"
    normals = _directions(markings) @ die.rotation.T
    centres = (solid.vertices * 0.72 if is_d4 else solid.centres) @ die.rotation.T + die.position
    ups = (np.cos(markings.turn) * solid.ups - np.sin(markings.turn) * solid.rights) @ die.rotation.T
    if is_d4:
        ups = _towards_best_seen_face(normals, camera)
    points = camera.project(centres)
    radii = solid.inradius * _PATCH_RADIUS[solid.name] * camera.pixels_per_unit * camera.distance
    radii /= (centres - camera.eye) @ camera.axes[2]
    seen_normals = normals @ camera.axes.T
    seen_ups = camera.project(centres + 0.01 * ups) - points
    marks = [MARK_INDEX[mark] for mark in markings.marks]
    is_top = np.arange(len(marks)) == die.top
    rows = np.column_stack([points, radii, seen_normals[:, :2], seen_ups, marks, is_top])
    return np.asarray(rows[-seen_normals[:, 2] > (0.1 if is_d4 else 0.28)], np.float32)


def _towards_best_seen_face(vertices: Array, camera: Camera) -> Array:
    """At right angles to each vertex of a d4. Its faces point away from the other vertices."""
    furthest = (vertices @ camera.axes[2] - 9 * np.eye(4)).argmax(axis=1)
    return np.asarray(-vertices[furthest] - vertices / 3)


def _directions(markings: Markings) -> Array:
    solid = markings.solid
    return solid.vertices / solid.radius if solid.name == "d4" else solid.normals


def _corners(thing: Placed) -> Array:
    solid = thing.markings.solid
    rounded = solid.vertices * min(1.0, thing.material.corner_radius / solid.radius + 0.04)
    return np.asarray(rounded @ thing.rotation.T + thing.position)


def _light_on_mat(camera: Camera, lighting: Lighting, things: Sequence[Placed]) -> Array:
    """Each lamp's light less its shadows; the ambient light is dimmed close to each solid."""
    total = np.zeros((camera.height // 2, camera.width // 2), np.float32)
    sources = [(lamp[:3], lamp[3] * lamp[2], lighting.shadow_softness) for lamp in lighting.lamps]
    corners = [_corners(thing) for thing in things]
    for direction, strength, softness in [*sources, (np.array([0, 0, 1.0]), lighting.ambient, 0.13)]:
        lit = np.ones_like(total)
        for thing, points in zip(things, corners, strict=True):
            shadow = camera.project(points - np.outer(points[:, 2] / direction[2], direction))
            hull = cv2.convexHull((shadow * 8).clip(-30000, 30000).astype(np.int32))
            cv2.fillConvexPoly(lit, hull, 0.15 + 0.5 * thing.material.clarity, cv2.LINE_8, 4)
        total += cv2.GaussianBlur(lit, (0, 0), max(softness * camera.pixels_per_unit / 2, 0.4)) * float(
            strength
        )
    return cv2.resize(total, (camera.width, camera.height))


def _paint(canvas: Array, camera: Camera, lighting: Lighting, thing: Placed) -> Array:
    solid, rotation = thing.markings.solid, thing.rotation
    outline = camera.project(solid.vertices @ rotation.T + thing.position)
    limits = (camera.width, camera.height)
    (left, top), (right, bottom) = np.clip([outline.min(axis=0), outline.max(axis=0) + 1], 0, limits).astype(
        int
    )
    reach = solid.reach * solid.inradius
    body = Body(
        solid.normals,
        solid.offsets,
        solid.centres,
        solid.rights,
        solid.ups,
        thing.markings.textures,
        thing.markings.depths,
        reach,
    )
    view = View(
        (camera.eye - thing.position) @ rotation,
        np.linalg.inv(camera.matrix).T @ rotation,
        rotation[2].copy(),
        np.column_stack([lighting.lamps[:, :3] @ rotation, lighting.lamps[:, 3:]]),
        lighting.ambient,
    )
    material = thing.material._replace(corner_radius=min(thing.material.corner_radius, solid.radius * 1.02))
    return np.array(shade(canvas, (left, top, right, bottom), body, material, view, NOISE))
