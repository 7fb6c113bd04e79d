"""Draws random labelled pictures: close-ups of one die, and whole tables."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from dicecam.picture import Array
from dicecam.vision.kinds import KINDS
from models.render.clutter import draw_hand, draw_oddment
from models.render.glyphs import font_families, pick_font
from models.render.markings import Lettering, Markings, plain_markings, random_markings
from models.render.materials import random_colour, random_colour_name, random_material
from models.render.mats import MAT_SIZE, random_mat
from models.render.scene import Camera, Lighting, Placed, place, render, visible_faces
from models.render.sensor import photograph
from models.render.solids import solid

_CAMOUFLAGE_SHARE = 0.2


@dataclass(frozen=True)
class DieLabel:
    box: Array
    solid: str | None = None
    colour: str | None = None
    faces: Array | None = None
    """Rows of scene.FACE_FIELDS."""
    kind: str | None = None
    mark: str | None = None
    band: str | None = None


@dataclass(frozen=True)
class Sample:
    jpeg: bytes
    dice: list[DieLabel]
    """A close-up has one, or none when what is in its middle is no die."""
    conditions: dict[str, float] = field(default_factory=dict)
    photographed: bool = False
    """In a photograph only the top face is labelled."""


@dataclass(frozen=True)
class _Thing:
    placed: Placed
    kind: str | None
    colour: str


class Studio:
    """Keeps a stock of markings and mats, since making them costs more than drawing with them."""

    def __init__(self, seed: int, held_out_fonts: bool = False, stock: int = 900) -> None:
        self.rng = rng = np.random.default_rng(seed)
        fonts = font_families(held_out_fonts)
        shares = np.array([kind.share for kind in KINDS.values()])
        kinds = [str(kind) for kind in rng.choice(list(KINDS), stock, p=shares / shares.sum())]
        self._dice: list[tuple[str, Markings]] = []
        for kind in kinds:
            name = KINDS[kind].solid
            stretch = float(
                rng.choice({"d8": [0.93, 1, 1, 1, 1.07], "d10": [0.9, 1, 1, 1.08, 1.2]}.get(name, [1]))
            )
            self._dice.append((kind, random_markings(rng, solid(name, stretch), kind, pick_font(rng, fonts))))
        self._tokens = [
            plain_markings(
                solid(name), [text], Lettering(pick_font(rng, fonts), rng.uniform(0.5, 1.2), np.pi / 4), rng
            )
            for name in ("token", "token", "key")
            for text in [*(str(number) for number in rng.integers(0, 21, 8)), "A", "K", "S", " ", " ", " "]
        ]
        self._mats = [random_mat(rng, fonts) for _ in range(stock // 6)]

    def close_up(self) -> Sample:
        rng = self.rng
        if rng.random() < 0.045:
            return self._too_far_away()
        is_die = rng.random() < 0.94
        subject = self._die(np.zeros(2)) if is_die else self._token(np.zeros(2))
        tilt = np.radians(rng.uniform(5, 62) if rng.random() < 0.55 else abs(rng.normal(0, 20)) % 58)
        radius = subject.placed.markings.solid.radius
        size = min(
            int(np.exp(rng.uniform(np.log({"d4": 88, "d20": 76}.get(str(subject.kind), 52)), np.log(150)))),
            128,
        )
        drawn = min(max(size * 5 // 4, 100), 140)
        scale = drawn / (2 * radius) / {"d4": 1.15, "d6": 1.25}.get(subject.placed.markings.solid.name, 1.35)
        camera = Camera(drawn, drawn, scale, np.exp(rng.uniform(1.6, 3.6)), tilt, rng.uniform(0, 7))
        # The camera looks at the origin, so slide the subject until its middle is on that line.
        at = camera.eye[:2] * subject.placed.position[2] / camera.eye[2]
        subject.placed.position[:2] = at
        things = [subject] if is_die or rng.random() < 0.45 else []
        for angle in rng.uniform(0, 7) + np.arange(rng.choice([0, 1, 2, 3], p=[0.62, 0.24, 0.1, 0.04])) * 1.7:
            beside = at + np.array([np.cos(angle), np.sin(angle)]) * rng.uniform(1.2, 1.7)
            things.append(self._die(beside) if rng.random() < 0.85 else self._token(beside))
        canvas, boxes = render(
            self._mat(camera), camera, self._lighting(camera), [thing.placed for thing in things]
        )
        middle = np.full(2, drawn / 2)
        if not is_die and not any(thing is subject for thing in things):
            if (choice := rng.random()) < 0.35:
                draw_oddment(rng, canvas, middle, scale * 0.8)
            elif choice < 0.6:
                self._hand_reaching(canvas, middle, scale * rng.uniform(0.25, 0.9), rng.uniform(2, 7))
        labels = [self._label(subject, boxes[0], camera, size / drawn)] if is_die else []
        return Sample(photograph(rng, canvas, (size, size), self._exposure()), labels)

    def _too_far_away(self) -> Sample:
        """A stretch of table with small dice or none, which the finder may take for one large die."""
        camera = Camera(
            112, 112, self.rng.uniform(8, 24), 40, self.rng.uniform(0, 0.7), self.rng.uniform(0, 7)
        )
        return Sample(self.table(camera, (96, 96), int(self.rng.integers(8))).jpeg, [])

    def table(self, camera: Camera, size: tuple[int, int], count: int, camouflage: bool = False) -> Sample:
        """Up to `count` dice, some touching, among things that are not dice."""
        rng = self.rng
        spots = self._spots(camera, count + rng.poisson(0.7))
        things = [self._die(spot) if index < count else self._token(spot) for index, spot in enumerate(spots)]
        mat, unit = self._mat(camera), camera.pixels_per_unit
        if camouflage:
            things = [self._camouflaged(thing, mat) if rng.random() < 0.7 else thing for thing in things]
        for _ in range(rng.poisson(0.5)):
            draw_oddment(rng, mat, rng.uniform(0, mat.shape[1::-1]), unit)
        if rng.random() < 0.12:
            self._hand_reaching(mat, rng.uniform(0, mat.shape[1::-1]), unit, 4)
        canvas, boxes = render(mat, camera, self._lighting(camera), [thing.placed for thing in things])
        labels = [
            self._label(thing, box, camera, size[0] / camera.width)
            for thing, box in zip(things, boxes, strict=True)
            if thing.kind and min(box[2:] - box[:2]) > 0.3 * unit
        ]
        exposure = self._exposure()
        conditions = {"tilt": float(np.degrees(camera.tilt)), "exposure": exposure}
        return Sample(photograph(rng, canvas, size, exposure), labels, conditions)

    def small_table(self) -> Sample:
        """A corner of a table, at the scale at which the detector sees it."""
        rng = self.rng
        unit = np.exp(rng.uniform(np.log(11), np.log(52))) if rng.random() < 0.86 else rng.uniform(3.5, 9)
        drawn = 200 if unit < 22 else 144
        tilt = np.radians(abs(rng.normal(0, 26)) % 55)
        camera = Camera(
            drawn,
            drawn,
            unit * drawn / 144,
            rng.uniform(1.3, 4) * 144 / min(unit, 20),
            tilt,
            rng.uniform(0, 7),
        )
        return self.table(
            camera,
            (144, 144),
            int(rng.integers(0, min(3 + int(150 / unit), 12))),
            rng.random() < _CAMOUFLAGE_SHARE,
        )

    def _spots(self, camera: Camera, count: int) -> list[Array]:
        rng, spots, huddle = self.rng, list[Array](), self.rng.uniform(0, 0.8)
        for _ in range(count * 3):
            if spots and rng.random() < huddle:
                angle = rng.uniform(0, 7)
                spot = spots[rng.integers(len(spots))] + np.array(
                    [np.cos(angle), np.sin(angle)]
                ) * rng.uniform(1.15, 1.5)
            else:
                spot = camera.on_mat(rng.uniform(0, camera.width), rng.uniform(0, camera.height))
            if len(spots) < count and all(np.hypot(*(spot - other)) > 1.15 for other in spots):
                spots.append(spot)
        return spots

    def _die(self, at: Array) -> _Thing:
        kind, markings = self._dice[self.rng.integers(len(self._dice))]
        return self._placed(markings, kind, int(self.rng.integers(len(markings.marks))), at)

    def _token(self, at: Array) -> _Thing:
        if self.rng.random() < 0.85:
            return self._placed(self._tokens[self.rng.integers(len(self._tokens))], None, 0, at)
        blank = solid("d20")
        marble = self._placed(Markings(blank, np.zeros((20, 2, 2), np.uint8), ()), None, 0, at)
        round_material = marble.placed.material._replace(corner_radius=0.56)
        return _Thing(place(marble.placed.markings, round_material, 0, at, 0), None, marble.colour)

    def _placed(self, markings: Markings, kind: str | None, top: int, at: Array) -> _Thing:
        colour = random_colour_name(self.rng) if self.rng.random() < 0.94 else "white"
        if markings.ornate and self.rng.random() < 0.5:
            colour = "white"
        material = random_material(
            self.rng, colour, markings.solid.name, markings.solid.radius, kind == "pips"
        )
        return _Thing(place(markings, material, top, at, self.rng.uniform(0, 7)), kind, colour)

    def _camouflaged(self, thing: _Thing, mat: Array) -> _Thing:
        """In the mat's own colour, so that little but its marks and its shadow give it away."""
        body = (
            np.median(mat[::6, ::6], axis=(0, 1))
            * self.rng.uniform(0.75, 1.4)
            * self.rng.uniform(0.92, 1.08, 3)
        )
        ink = random_colour(self.rng, "black" if body.mean() > 0.15 else "white")
        material = thing.placed.material._replace(body=body, second=body, ink=ink, clarity=0.0, metal=0.0)
        return replace(thing, placed=replace(thing.placed, material=material))

    def _label(self, thing: _Thing, box: Array, camera: Camera, shrink: float) -> DieLabel:
        markings = thing.placed.markings
        faces = visible_faces(camera, thing.placed)
        faces[:, :3] *= shrink
        colour = None if markings.ornate else thing.colour
        return DieLabel(
            box * shrink,
            markings.solid.name,
            colour,
            faces,
            thing.kind,
            markings.marks[thing.placed.top],
            markings.band,
        )

    def _hand_reaching(self, canvas: Array, target: Array, unit: float, reach: float) -> None:
        heading = self.rng.uniform(0, 7)
        draw_hand(
            self.rng,
            canvas,
            target - np.array([np.cos(heading), np.sin(heading)]) * reach * unit,
            heading,
            unit,
        )

    def _mat(self, camera: Camera) -> Array:
        rng = self.rng
        texels_per_unit = np.exp(rng.uniform(-1.1, 0.6)) * min(camera.pixels_per_unit, 70)
        to_mat = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), texels_per_unit)
        to_mat[:, 1] *= -1  # A texture's rows run down, and the mat's y runs up.
        to_mat[:, 2] = rng.uniform(0.2, 0.8, 2) * MAT_SIZE
        matrix = np.vstack([to_mat, (0, 0, 1)]) @ np.linalg.inv(camera.mat_to_picture)

        def any_mat() -> Array:
            mat, flags = self._mats[rng.integers(len(self._mats))], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(
                mat, matrix, (camera.width, camera.height), None, flags, cv2.BORDER_WRAP
            )

        seen = any_mat()
        if rng.random() < 0.2:  # The edge of a mat, a tray or a sheet of paper.
            (x, y), (width, height) = (rng.uniform((0, 0.5), (1, 2), (2, 2)).T * camera.width).tolist()
            corners = cv2.boxPoints(((x, y), (width, height), rng.uniform(0, 90)))
            inside = cv2.fillConvexPoly(np.zeros(seen.shape[:2], np.uint8), corners.astype(np.int32), 1)
            seen = cv2.copyTo(any_mat(), inside, seen)
        return np.square(cv2.transform(seen.astype(np.float32), np.diag(rng.uniform(0.85, 1.05, 3) / 255)))

    def _lighting(self, camera: Camera) -> Lighting:
        rng = self.rng
        directions = np.column_stack([rng.normal(0, 0.7, (2, 2)), np.ones(2)])
        if rng.random() < 0.22:  # Where the top faces mirror it: glare is the commonest cause of misreading.
            directions[0] = camera.eye * (-1, -1, 1) / camera.distance + rng.normal(0, 0.1, 3)
        elif rng.random() < 0.15:  # A flash, or a ring light.
            directions[0] = camera.eye / camera.distance + rng.normal(0, 0.08, 3)
        directions[:, 2] = directions[:, 2].clip(0.3)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        ambient, key_share = rng.uniform(0.15, 0.85), rng.uniform(0.5, 1)
        strengths = (1.1 - ambient) * np.array([key_share, 1 - key_share]) / np.sqrt(directions[:, 2])
        sizes = rng.uniform(0.07, 0.45, 2)
        glares = rng.uniform(0.1, 1, 2) * strengths * 0.25 / sizes
        return Lighting(
            np.column_stack([directions, strengths, sizes, glares]), ambient, rng.uniform(0.02, 0.22)
        )

    def _exposure(self) -> float:
        spread = 0.9 if self.rng.random() < 0.25 else 0.3
        return float(np.exp(np.clip(self.rng.normal(-0.2, spread), -2.3, 1.3)))
