"""One table for one evening: its camera, light, mat, dice and players."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicecam.dice import GO_FIRST_FACES, ROLES
from dicecam.picture import Array
from dicecam.vision.kinds import KINDS
from models.render.glyphs import Font, pick_font
from models.render.markings import Markings, random_markings
from models.render.materials import Material, random_colour_name, random_material
from models.render.scene import Camera, Lighting, place
from models.render.solids import solid
from simulator import props
from simulator.props import Rng
from simulator.sprites import Sprite, solid_sprite

_DIE_UNITS = 1.35
_TUMBLING_POSES = 5
_PALE = 0.3
"""In linear light. Paler dice have black ink, and darker ones white."""
_POLYHEDRAL = ("d20", "d20", "d12", "d10", "d8", "d8", "d6", "d6", "pips", "d4")


@dataclass(frozen=True)
class Setting:
    """The ranges that a room is drawn from."""

    die_heights: tuple[float, float]
    """A die's width as a share of the picture's height."""
    most_tilt_degrees: float
    mat_shares: tuple[float, ...]
    """Of props.MATS."""
    plain_dice: bool


FAIR = Setting((0.115, 0.15), 25, (0.4, 0.2, 0.15, 0.25, 0), plain_dice=True)
POOR = Setting((0.1, 0.14), 40, (0.2, 0.2, 0.2, 0.2, 0.2), plain_dice=False)


@dataclass(frozen=True, eq=False)
class Die:
    kind: str
    colour: str
    markings: Markings
    material: Material


class Room:
    def __init__(
        self,
        rng: Rng,
        setting: Setting,
        size: tuple[int, int],
        fonts: Sequence[Sequence[Font]],
        held_out: bool,
    ) -> None:
        self._rng, self._setting, self._fonts = rng, setting, fonts
        self.size = np.array(size)
        self.die_width = rng.uniform(*setting.die_heights) * size[1]
        self.unit = unit = self.die_width / _DIE_UNITS
        tilt = np.radians(rng.uniform(0, setting.most_tilt_degrees))
        self._camera = Camera(*size, unit, rng.uniform(1, 1.5) * size[0] / unit, tilt)
        heading, slant = rng.uniform(0, 7), rng.uniform(0.5, 0.75)
        lamp = [slant * np.cos(heading), slant * np.sin(heading), np.sqrt(1 - slant**2), 0.6, 0.25, 0.2]
        self._lighting = Lighting(np.array([lamp]), ambient=rng.uniform(0.4, 0.6))
        self.mat_kind = str(rng.choice(props.MATS, p=setting.mat_shares))
        self.mat_kind = props.HELD_OUT_MATS.get(self.mat_kind, self.mat_kind) if held_out else self.mat_kind
        self.mat = props.mat(rng, self.mat_kind, size, unit, fonts)
        self.game = str(rng.choice(["go-first", "polyhedral", "pips"], p=[0.4, 0.4, 0.2]))
        self.dice = self._bag()
        self._tumbling: dict[Die, list[Sprite]] = {}
        self.hands = [props.hand(rng, 0.8 * unit) for _ in range(4)]
        self.cup = props.vessel(rng, 2.3 * self.die_width)

    def pool(self) -> list[Die]:
        """The dice for one roll."""
        rng = self._rng
        if self.game == "go-first":
            black, white, red, blue = self.dice
            special = [[], [white], [blue]][rng.integers(3)]
            return [black] * int(rng.integers(1, 4)) + [red] * int(rng.integers(1, 3)) + special
        count = rng.integers(1, 6) if self.game == "pips" else rng.choice([1, 1, 1, 2, 2, 3, 4])
        return [self.dice[index] for index in rng.integers(len(self.dice), size=count)]

    def rest(self, die: Die, at: Array) -> tuple[Sprite, int]:
        """The die lying at this pixel with a random face up, and that face's value."""
        top = int(self._rng.integers(len(die.markings.marks)))
        return self._sprite(die, at, top, lean=0), KINDS[die.kind].values[die.markings.marks[top]]

    def tumbling(self, die: Die) -> list[Sprite]:
        """The poses that the die goes through as it rolls."""
        if die not in self._tumbling:
            tops = self._rng.integers(len(die.markings.marks), size=_TUMBLING_POSES).tolist()
            self._tumbling[die] = [
                self._sprite(die, self.size / 2, top, self._rng.uniform(0.1, 0.6)) for top in tops
            ]
        return self._tumbling[die]

    def _sprite(self, die: Die, at: Array, top: int, lean: float) -> Sprite:
        thing = place(
            die.markings, die.material, top, self._camera.on_mat(*at), self._rng.uniform(0, 7), lean
        )
        return solid_sprite(self._camera, self._lighting, thing, at)

    def _bag(self) -> list[Die]:
        rng = self._rng
        font = pick_font(rng, self._fonts)
        if self.game == "go-first":
            numberings = rng.permutation(list(GO_FIRST_FACES))
            return [
                self._die(str(kind), colour, font) for kind, colour in zip(numberings, ROLES, strict=True)
            ]
        if self.game == "pips":
            return [self._die("pips", random_colour_name(rng), font) for _ in range(2)]
        return [self._die(kind, random_colour_name(rng), pick_font(rng, self._fonts)) for kind in _POLYHEDRAL]

    def _die(self, kind: str, colour: str, font: Font) -> Die:
        rng, shape = self._rng, solid(KINDS[kind].solid)
        markings = random_markings(rng, shape, kind, font)
        while markings.ornate or not set(markings.marks) <= set(KINDS[kind].values):
            markings = random_markings(rng, shape, kind, font)
        material = random_material(rng, colour, shape.name, shape.radius, kind == "pips")
        if self._setting.plain_dice or kind in GO_FIRST_FACES:
            ink = np.full_like(material.body, 0.02 if material.body.mean() > _PALE else 0.85)
            material = material._replace(
                second=material.body, ink=ink, clarity=0.0, metal=0.0, wear=0.0, ink_metal=0.0
            )
        return Die(kind, colour, markings, material)
