"""Draws random labelled pictures: close-ups of one die, and whole tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from dicecam.picture import Array
from dicecam.vision.kinds import KINDS
from models.render.clutter import draw_oddment
from models.render.decoys import Decoys
from models.render.glyphs import font_families, pick_font
from models.render.markings import Markings, random_markings
from models.render.materials import random_colour, random_colour_name, random_material
from models.render.scene import (
    Camera,
    Lighting,
    Placed,
    against,
    lean_on,
    place,
    render,
    stack,
    visible_faces,
)
from models.render.sensor import photograph
from models.render.solids import solid
from models.render.surroundings import Surroundings

PILES_AT_A_TABLE = 0.012
_CAMOUFLAGE_SHARE = 0.2
_EXTRAS_FOR_FINDER = {"pips": 0.16, "fate": 0.06, "d4": 0.06}
"""A rounded cube with a few dots or none has the least to be found by."""
_EXTRAS_IN_CLOSE_UPS = {"pips": 0.11, "d6": 0.05, "fate": 0.01, "d4": 0.1}
_SMALLEST_CLOSE_UPS = {"pips": 22, "fate": 30, "d6": 34, "d4": 44, "d20": 48}
"""In pixels, of which the die takes about two thirds. Below these, nobody could read it."""
_BOXY_SHARE, _BOXY_SHARE_FOR_FINDER = 0.18, 0.02
"""At the finder's scale a key, a brick and a d6 look the same, so telling them apart is the poser's job."""
_PILE_SHARE, _LEANING_SHARE = 0.17, 0.3
"""Far above life: with less, the poser learns only to look past whatever is under a die."""
_MIXED_SIZES_SHARE = 0.4
"""Otherwise the finder learns that all dice are one size, and a few small false ones hide the real ones."""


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
    stacked: bool = False
    """It lies on another die, under one, or against one."""
    leaning: bool = False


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
    kind: str | None = None
    colour: str | None = None
    stacked: bool = False
    leaning: bool = False


class Studio:
    """Keeps a stock of markings and mats, since making them costs more than drawing with them."""

    def __init__(
        self, seed: int, held_out_fonts: bool = False, stock: int = 900, mostly: str | None = None
    ) -> None:
        """`mostly` names a kind of die that is to make up about nineteen in twenty."""
        self.rng = rng = np.random.default_rng(seed)
        fonts = font_families(held_out_fonts)
        shares = np.array([2000 if name == mostly else kind.share for name, kind in KINDS.items()])
        kinds = [str(kind) for kind in rng.choice(list(KINDS), stock, p=shares / shares.sum())]
        self._dice: list[tuple[str, Markings]] = []
        for kind in kinds:
            name = KINDS[kind].solid
            stretch = float(
                rng.choice({"d8": [0.93, 1, 1, 1, 1.07], "d10": [0.9, 1, 1, 1.08, 1.2]}.get(name, [1]))
            )
            self._dice.append((kind, random_markings(rng, solid(name, stretch), kind, pick_font(rng, fonts))))
        self._by_kind = {kind: [die for die in self._dice if die[0] == kind] for kind in KINDS}
        self._decoys = Decoys(rng, fonts)
        self._around = Surroundings(rng, fonts, stock // 6)

    def close_up(self) -> Sample:
        choice = self.rng.random()
        if choice < 0.04:
            return self._too_far_away()
        if choice < 0.055:
            return self._too_near()
        if choice < 0.165:
            return self._close_up_of_no_die()
        return self.close_up_of_a_die(_PILE_SHARE)

    def close_up_of_a_die(self, pile_share: float = 0) -> Sample:
        rng = self.rng
        subject = self._die(np.zeros(2), _EXTRAS_IN_CLOSE_UPS)
        shape = subject.placed.markings.solid
        size = self._close_up_size(_SMALLEST_CLOSE_UPS.get(str(subject.kind), 40))
        camera = self._close_camera(size, shape.radius * {"d4": 1.15, "d6": 1.25}.get(shape.name, 1.35))
        mat = self._around.mat(camera)
        if rng.random() < _CAMOUFLAGE_SHARE / 4:
            subject = self._camouflaged(subject, mat)
        things = [subject]
        if rng.random() < pile_share:
            things = self._pile(subject)[:: rng.choice([1, -1], p=[0.8, 0.2])]
        # The camera looks at the origin, so slide the subject until its middle is on that line.
        position = things[0].placed.position
        slide = camera.eye[:2] * position[2] / camera.eye[2] - position[:2]
        for thing in things:
            thing.placed.position[:2] += slide
        things += self._neighbours(position[:2], things[0].placed)
        canvas, boxes = render(mat, camera, self._around.lighting(camera), [thing.placed for thing in things])
        label = self._label(things[0], boxes[0], camera, size / camera.width)
        return Sample(photograph(rng, canvas, (size, size), self._around.exposure()), [label])

    def _close_up_of_no_die(self) -> Sample:
        """As small as the smallest die, or else whatever is blurred passes for one."""
        rng, size, choice = self.rng, self._close_up_size(_SMALLEST_CLOSE_UPS["pips"]), self.rng.random()
        camera = self._close_camera(size, rng.uniform(0.75, 1.1))
        things = self._decoy(np.zeros(2), _BOXY_SHARE) if choice < 0.45 else []
        placed = [thing.placed for thing in things + self._neighbours(np.zeros(2))]
        canvas, _ = render(self._around.mat(camera), camera, self._around.lighting(camera), placed)
        middle, unit = np.full(2, camera.width / 2), camera.pixels_per_unit
        if 0.45 < choice < 0.72:
            self._around.print_emblem(canvas, middle, unit * rng.uniform(0.5, 0.7))
        elif 0.72 < choice < 0.8:
            draw_oddment(rng, canvas, middle, unit * 0.8)
        elif 0.8 < choice < 0.87:
            self._around.hand_reaching(canvas, middle, unit * rng.uniform(0.25, 0.9), rng.uniform(2, 7))
        return Sample(photograph(rng, canvas, (size, size), self._around.exposure()), [])

    def _close_up_size(self, smallest: int) -> int:
        return min(int(np.exp(self.rng.uniform(np.log(smallest), np.log(150)))), 128)

    def _close_camera(self, size: int, radius: float) -> Camera:
        rng, drawn = self.rng, min(max(size * 5 // 4, 100), 140)
        tilt = np.radians(rng.uniform(8, 70) if rng.random() < 0.62 else abs(rng.normal(0, 20)) % 58)
        return Camera(
            drawn, drawn, drawn / (2 * radius), np.exp(rng.uniform(1.15, 3.6)), tilt, rng.uniform(0, 7)
        )

    def _neighbours(self, at: Array, touched: Placed | None = None) -> list[_Thing]:
        rng, things = self.rng, []
        for angle in (
            rng.uniform(0, 7) + np.arange(rng.choice([0, 1, 2, 3], p=[0.47, 0.28, 0.16, 0.09])) * 1.7
        ):
            beside = at + np.array([np.cos(angle), np.sin(angle)]) * rng.uniform(1.12, 1.65)
            if rng.random() < 0.15:
                things += self._decoy(beside, _BOXY_SHARE)
                continue
            die = self._die(beside)
            # Thrown dice often touch, and one that is partly hidden so is in no pile.
            if touched and rng.random() < 0.55:
                die = replace(die, placed=against(die.placed, touched, angle, rng.uniform(0.95, 1.08)))
            things.append(die)
        return things

    def _too_far_away(self) -> Sample:
        """A stretch of table with small dice or none, which the finder may take for one large die."""
        camera = Camera(
            112, 112, self.rng.uniform(6, 24), 40, self.rng.uniform(0, 0.7), self.rng.uniform(0, 7)
        )
        return Sample(self.table(camera, (96, 96), int(self.rng.integers(8))).jpeg, [])

    def _too_near(self) -> Sample:
        """A part of a die that fills the picture. A fleck or a stroke on it may pass for a pip."""
        rng = self.rng
        camera = self._close_camera(96, rng.uniform(0.12, 0.3))
        die = self._die(rng.uniform(-0.4, 0.4, 2), {"d6": 0.4}).placed
        die.position[:2] += camera.eye[:2] * die.position[2] / camera.eye[2]
        canvas, _ = render(self._around.mat(camera), camera, self._around.lighting(camera), [die])
        return Sample(photograph(rng, canvas, (96, 96), self._around.exposure()), [])

    def table(
        self,
        camera: Camera,
        size: tuple[int, int],
        count: int,
        for_finder: bool = False,
        pile_share: float = PILES_AT_A_TABLE,
    ) -> Sample:
        """Up to `count` dice, some touching, among things that are not dice."""
        rng, mat, things = self.rng, self._around.cluttered_mat(camera), []
        camouflage = for_finder and rng.random() < _CAMOUFLAGE_SHARE
        for index, spot in enumerate(self._spots(camera, count + rng.poisson(0.7))):
            if index >= count:
                things += self._decoy(spot, _BOXY_SHARE_FOR_FINDER if for_finder else _BOXY_SHARE)
                continue
            die = self._die(spot, _EXTRAS_FOR_FINDER if for_finder else None)
            if camouflage and rng.random() < 0.7:
                die = self._camouflaged(die, mat)
            things += self._pile(die) if rng.random() < pile_share else [die]
        layers, lighting, labels = [(camera, things)], self._around.lighting(camera), []
        if for_finder and camera.pixels_per_unit > 24 and rng.random() < _MIXED_SIZES_SHARE:
            layers.insert(0, self._smaller_dice(camera, things))
        for view, layer in layers:
            mat, in_layer = self._painted(mat, view, lighting, layer, size)
            labels += in_layer
        exposure = self._around.exposure()
        conditions = {"tilt": float(np.degrees(camera.tilt)), "exposure": exposure}
        return Sample(photograph(rng, mat, size, exposure), labels, conditions)

    def small_table(self) -> Sample:
        """A corner of a table as the finder sees it. Some have dice too small or too large for it."""
        rng = self.rng
        unit = np.exp(
            rng.uniform(*np.log([(9.5, 52), (3.5, 7), (70, 260)][rng.choice(3, p=[0.83, 0.08, 0.09])]))
        )
        drawn = 200 if unit < 22 else 144
        tilt = np.radians(abs(rng.normal(0, 34)) % 66)
        distance = rng.uniform(1.6, 4) * 144 / min(unit, 20)
        camera = Camera(drawn, drawn, unit * drawn / 144, distance, tilt, rng.uniform(0, 7))
        most = min(3 + int(150 / unit), 12) * (2 if rng.random() < 0.15 else 1)
        count = 1 if unit > 60 else int(rng.integers(0, most))
        return self.table(camera, (144, 144), count, for_finder=True)

    def evening(
        self, camera: Camera, size: tuple[int, int], throws: int, colours: Mapping[str, str] | None = None
    ) -> list[Sample]:
        """One table's dice, thrown again and again under one camera and lamp. Half the throws are of one die.

        `colours` gives the kinds of die and the colour of each. Otherwise there are five of any sort.
        """
        rng, mat, lighting = self.rng, self._around.cluttered_mat(camera), self._around.lighting(camera)
        exposure, sensor, anywhere = self._around.exposure(), int(rng.integers(2**32)), np.zeros(2)
        owned = [self._die(anywhere, {kind: 1}, colour) for kind, colour in (colours or {}).items()]
        owned, samples = owned or [self._die(anywhere) for _ in range(5)], []
        for _ in range(throws):
            count = 1 if rng.random() < 0.5 else int(rng.integers(2, len(owned) + 1))
            things = []
            for index, spot in zip(rng.permutation(len(owned)), self._spots(camera, count), strict=False):
                die = owned[index].placed
                top = int(rng.integers(len(die.markings.marks)))
                landed = place(die.markings, die.material, top, spot, rng.uniform(0, 7))
                things.append(replace(owned[index], placed=landed))
            canvas, labels = self._painted(mat, camera, lighting, things, size)
            samples.append(Sample(photograph(np.random.default_rng(sensor), canvas, size, exposure), labels))
        return samples

    def _painted(
        self, mat: Array, camera: Camera, lighting: Lighting, things: list[_Thing], size: tuple[int, int]
    ) -> tuple[Array, list[DieLabel]]:
        canvas, boxes = render(mat, camera, lighting, [thing.placed for thing in things])
        return canvas, [
            self._label(thing, box, camera, size[0] / camera.width)
            for thing, box in zip(things, boxes, strict=True)
            if thing.kind and min(box[2:] - box[:2]) > 0.3 * camera.pixels_per_unit
        ]

    def _smaller_dice(self, camera: Camera, larger: list[_Thing]) -> tuple[Camera, list[_Thing]]:
        """Dice to lie between `larger`, and the further camera that makes them small."""
        scale = self.rng.uniform(9, 15) / camera.pixels_per_unit
        further = replace(
            camera, pixels_per_unit=camera.pixels_per_unit * scale, distance=camera.distance / scale
        )
        return further, [
            self._die(spot)
            for spot in self._spots(further, int(self.rng.integers(3, 14)))
            if all(np.hypot(*(spot * scale - thing.placed.position[:2])) > 1.1 for thing in larger)
        ]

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

    def _die(self, at: Array, extras: Mapping[str, float] | None = None, colour: str | None = None) -> _Thing:
        """`extras` are the chances of drawing a hard kind, over and above its usual share."""
        rng = self.rng
        favoured = (self._by_kind[kind] for kind, chance in (extras or {}).items() if rng.random() < chance)
        stock = next(favoured, None) or self._dice
        kind, markings = stock[rng.integers(len(stock))]
        is_white = rng.random() < (0.5 if markings.ornate else 0.25 if kind == "pips" else 0.06)
        colour = colour or ("white" if is_white else random_colour_name(rng))
        material = random_material(rng, colour, markings.solid.name, markings.solid.radius, kind == "pips")
        placed = place(markings, material, int(rng.integers(len(markings.marks))), at, rng.uniform(0, 7))
        return _Thing(placed, kind, None if markings.ornate else colour)

    def _pile(self, upper: _Thing) -> list[_Thing]:
        """`upper`, and the die that it lies on or leans against."""
        rng, placed = self.rng, upper.placed
        if rng.random() < _LEANING_SHARE:
            lower = self._die(placed.position[:2].copy())
            return [
                replace(upper, placed=lean_on(placed, lower.placed, rng), stacked=True, leaning=True),
                lower,
            ]
        at = placed.position[:2] + rng.uniform(-0.35, 0.35, 2)
        while (lower := self._die(at)).kind == "d4":
            pass
        stack(placed, lower.placed)
        return [replace(upper, stacked=True), replace(lower, stacked=True)]

    def _decoy(self, at: Array, boxy_share: float) -> list[_Thing]:
        return [_Thing(part) for part in self._decoys.pick(at, boxy_share)]

    def _camouflaged(self, thing: _Thing, mat: Array) -> _Thing:
        """In the mat's own colour, so that little but its marks and its shadow give it away."""
        body = (
            np.median(mat[::6, ::6], axis=(0, 1))
            * self.rng.uniform(0.75, 1.4)
            * self.rng.uniform(0.92, 1.08, 3)
        )
        ink = random_colour(self.rng, "black" if body.mean() > 0.15 else "white")
        material = thing.placed.material._replace(body=body, second=body, ink=ink, clarity=0.0, metal=0.0)
        return replace(thing, colour=None, placed=replace(thing.placed, material=material))

    def _label(self, thing: _Thing, box: Array, camera: Camera, shrink: float) -> DieLabel:
        markings = thing.placed.markings
        faces = visible_faces(camera, thing.placed)
        faces[:, :3] *= shrink
        return DieLabel(
            box * shrink,
            markings.solid.name,
            thing.colour,
            faces,
            thing.kind,
            markings.marks[thing.placed.top],
            markings.band,
            thing.stacked,
            thing.leaning,
        )
