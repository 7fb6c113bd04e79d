"""Pairs of thumbnails for the segmenter: a mat with things on it, and the mat as it was remembered."""

from dataclasses import dataclass, field
from typing import Self, TypeVar

import cv2
import numpy as np

from dicecam.picture import Array, Picture
from dicecam.vision.kinds import KINDS
from models.render import hands
from models.render.clutter import draw_oddment
from models.render.decoys import Decoys
from models.render.glyphs import font_families, pick_font
from models.render.markings import random_markings
from models.render.materials import linear, random_colour_name, random_material
from models.render.mats import any_colour, random_mat, smooth_noise
from models.render.scene import Camera, Lighting, Placed, place, render
from models.render.solids import solid

SIDE = 128
MAT, THING, HAND = range(3)
_MOST_THINGS = 20
_SIZE = (SIDE, SIDE)
_SPRITE, _SPRITE_UNIT = 96, 26
_KINDS = ("pips", "pips", "d4", "d4", "d6", "d8", "d10", "d12", "d12", "d20", "d20")
_NEEDED, _ALLOWED = 0.5, 0.15
"""How much of a thing must show for it to have to be found, and for that to be no mistake."""
_Rng = np.random.Generator
_Item = TypeVar("_Item")
_Sprite = tuple[Array, Array]
"""Its colour and outline as four channels, and its shadow."""


@dataclass
class _Canvas:
    picture: Array
    owners: Array = field(default_factory=lambda: np.zeros(_SIZE, np.uint8))
    """MAT or HAND for each pixel, or HAND + the number of a thing, counted from 1."""
    things: list[tuple[Array, float, float]] = field(default_factory=list)
    """The centre, width and whole area of each."""

    def emptied(self) -> Self:
        """What it shows counts as mat."""
        return type(self)(self.picture.copy())

    def cover(self, colour: Array, alpha: Array, owner: int, window: tuple[slice, ...] = ()) -> None:
        self.picture[window] = cv2.blendLinear(colour, self.picture[window], alpha, 1 - alpha)
        self.owners[window][alpha > 0.35] = owner

    def shade(self, alpha: Array, depth: Array, window: tuple[slice, ...] = ()) -> None:
        self.picture[window] *= cv2.merge([1 - alpha * each for each in depth.tolist()])

    def labels(self) -> tuple[Array, Array]:
        """A class for every other pixel, and a row for each thing as the finder has them."""
        shown = np.bincount(self.owners.ravel(), minlength=HAND + 1 + len(self.things))[HAND + 1 :]
        rows = np.zeros((_MOST_THINGS, 6), np.float32)
        for row, (centre, width, area), pixels in zip(rows, self.things, shown, strict=False):
            row[:] = pixels > _ALLOWED * area, *centre, width, width, pixels < _NEEDED * area
        owners = self.owners[::2, ::2]
        return np.where(owners > HAND, THING, owners).astype(np.uint8), rows


class Changes:
    """Keeps a stock of mats, dice and hands, since making them costs more than drawing with them."""

    def __init__(self, rng: _Rng, stock: int) -> None:
        self._rng, self._fonts = rng, font_families(held_out=False)
        self._mats = [cv2.pyrDown(random_mat(rng, self._fonts)) for _ in range(stock)]
        self._dice = [sprite for _ in range(stock) for sprite in self._dice_of_one_set()]
        decoys = Decoys(rng, self._fonts)
        self._others = [self._sprite(decoys.pick(np.zeros(2), 0.2)) for _ in range(stock // 4 + 1)]
        self._hands = [hands.random_hand(rng) for _ in range(stock // 2 + 1)]
        self._hands += [hands.flat_hand(rng) for _ in range(stock // 6)]
        self._grain = rng.standard_normal((4 * SIDE, 4 * SIDE, 3), np.float32)

    def pair(self) -> tuple[Picture, Picture, Array, Array]:
        """The picture, the mat, and the labels."""
        rng = self._rng
        width = float(
            np.exp(rng.uniform(*np.log([(10, 26), (5, 10), (26, 56)][rng.choice(3, p=[0.74, 0.16, 0.1])])))
        )
        shared = _Canvas(self._mat())
        if rng.random() < 0.3:  # Darker towards a corner.
            shared.shade((self._noise(3) / 2).clip(0, 1), np.full(3, rng.random()))
        self._furnish(shared, width, dice=0.2, hand=0.03, other=0.2)
        now, before = shared.emptied(), shared.emptied()
        if rng.random() < 0.3:
            self._furnish(before, width, dice=0.6, hand=0.45, other=0.2)
            if rng.random() < 0.3:  # Only a part of it was learned.
                share = (self._noise(4) * 3 + 0.5).clip(0, 1)
                before.picture = cv2.blendLinear(before.picture, shared.picture, share, 1 - share)
        if rng.random() < 0.08:
            self._add_restless(now, before)
        if before.things and rng.random() < 0.4:  # A die lands where another has left its mark.
            self._add_thing(
                now, self._any(self._dice), before.things[0][0] + rng.normal(0, width / 2, 2), width
            )
        self._furnish(now, width, dice=0.75, hand=0.65, other=0.15)
        if rng.random() < 0.05:
            self._add_shifted_hand(now, before, self._hand_unit(width))
        exposure = np.exp(rng.uniform(-1.1, 0.3) * (rng.random() < 0.4) + rng.normal(0, 0.1, 3))
        grain = 0.2 + 6 * rng.random() ** 4
        seen = self._filmed(self._relit(now.picture), exposure, grain)
        remembered = self._relit(before.picture) if rng.random() < 0.2 else before.picture
        if rng.random() < 0.08:  # It was overexposed when it was learned.
            remembered = np.minimum(remembered, rng.uniform(170, 255, 3).astype(np.float32))
        return (
            seen,
            self._filmed(self._misplaced(remembered), exposure, grain * rng.uniform(0.4, 1)),
            *now.labels(),
        )

    def _any(self, stock: list[_Item]) -> _Item:
        return stock[self._rng.integers(len(stock))]

    def _hand_unit(self, width: float) -> float:
        return float(np.clip(width * self._rng.uniform(0.5, 1.3), 4, 26))

    def _furnish(self, canvas: _Canvas, width: float, dice: float, hand: float, other: float) -> None:
        rng, spots = self._rng, list[Array]()
        if rng.random() < other:
            self._add_other(canvas, width)
        middle, spread, huddle = rng.uniform(20, SIDE - 20, 2), rng.uniform(1.3, 4), rng.random() ** 2
        is_like_mat, alike = rng.random() < 0.2, 2 * rng.integers(len(self._dice) // 2) * (rng.random() < 0.3)
        for _ in range(rng.integers(1, min(3 + int(150 / width), 14)) * (rng.random() < dice)):
            at = (middle + rng.normal(0, spread * width, 2)) % (SIDE + width / 2) - width / 4
            if spots and rng.random() < huddle:
                at = self._any(spots) + self._way() * width * rng.uniform(0.6, 1.2)
            if all(np.hypot(*(at - spot)) > 0.55 * width for spot in spots):
                spots.append(at)
                sprite = self._dice[alike + rng.integers(2)] if alike else self._any(self._dice)
                self._add_thing(canvas, sprite, at, width, is_like_mat)
        for _ in range((rng.random() < hand) * (1 + (rng.random() < 0.1))):
            self._add_hand(canvas, self._hand_unit(width), width, spots)

    def _way(self) -> Array:
        heading = self._rng.uniform(0, 2 * np.pi)
        return np.array([np.cos(heading), np.sin(heading)])

    def _mat(self) -> Array:
        rng = self._rng
        mat = self._surface()
        if rng.random() < 0.3:  # The mat's edge, or a tray's.
            corners = self._corners(rng.uniform(30, 98, 2), rng.uniform(70, 220, 2))
            inside = cv2.fillConvexPoly(np.zeros(_SIZE, np.float32), corners, 1)
            mat = cv2.blendLinear(mat, self._surface(), inside, 1 - inside)
            for _ in range(rng.integers(3)):
                cv2.polylines(mat, [corners], True, any_colour(rng).tolist(), int(rng.integers(1, 9)))
        return mat

    def _corners(self, centre: Array, size: Array) -> Array:
        turn = self._rng.uniform(0, 90) * (self._rng.random() < 0.6)
        return cv2.boxPoints((centre.tolist(), size.tolist(), turn)).astype(np.int32)

    def _surface(self) -> Array:
        rng = self._rng
        if rng.random() < 0.4:
            shading = 1 + 0.1 * rng.random() ** 2 * self._noise(4)
            return np.asarray(cv2.merge([shading * each for each in any_colour(rng).tolist()]))
        matrix = cv2.getRotationMatrix2D(
            rng.uniform(0, SIDE, 2).tolist(), rng.uniform(0, 360), rng.uniform(0.6, 1.8)
        )
        return cv2.warpAffine(self._any(self._mats), matrix, _SIZE, borderMode=cv2.BORDER_REFLECT).astype(
            np.float32
        )

    def _noise(self, cells: int) -> Array:
        return smooth_noise(self._rng, cells, cells, _SIZE)

    def _dice_of_one_set(self) -> list[_Sprite]:
        rng, kind = self._rng, str(self._rng.choice(_KINDS))
        shape = solid(KINDS[kind].solid)
        markings = random_markings(rng, shape, kind, pick_font(rng, self._fonts))
        material = random_material(rng, random_colour_name(rng), shape.name, shape.radius, kind == "pips")
        return [
            self._sprite(
                [place(markings, material, int(rng.integers(4)), np.zeros(2), rng.uniform(0, 7), lean)]
            )
            for lean in (0, rng.uniform(0, 0.7))
        ]

    def _sprite(self, parts: list[Placed]) -> _Sprite:
        """With the thing in the middle, _SPRITE_UNIT wide."""
        rng = self._rng
        camera, slant = (
            Camera(_SPRITE, _SPRITE, _SPRITE_UNIT / 1.3, 20, rng.uniform(0, 0.9)),
            rng.uniform(0.1, 0.85),
        )
        lamp = [*(slant * self._way()), np.sqrt(1 - slant**2), 0.6, 0.25, rng.uniform(0, 0.5)]
        lighting = Lighting(np.array([lamp]), rng.uniform(0.25, 0.7), rng.uniform(0.02, 0.2))
        dark, light = (
            render(np.full((_SPRITE, _SPRITE, 3), level, np.float32), camera, lighting, parts)[0]
            for level in (0, 0.3)
        )
        through, outline = (light - dark).mean(axis=2), (dark.sum(axis=2) > 0).astype(np.float32)
        shadow = 1 - np.sqrt((through / through.max()).clip(0, 1))
        left, top, width, height = cv2.boundingRect(outline.astype(np.uint8))
        scale = _SPRITE_UNIT / max((width + height) / 2, 1)
        matrix = np.column_stack(
            [scale * np.eye(2), _SPRITE / 2 - scale * np.array([left + width / 2, top + height / 2])]
        )
        layers = (np.dstack([255 * np.sqrt(light.clip(0, 1)), outline]), shadow)
        body, shadow = (cv2.warpAffine(it, matrix, (_SPRITE, _SPRITE)) for it in layers)
        return body, shadow

    def _add_thing(
        self,
        canvas: _Canvas,
        sprite: _Sprite,
        at: Array,
        width: float,
        is_like_mat: bool = False,
        is_held: bool = False,
    ) -> None:
        rng = self._rng
        width *= rng.uniform(0.87, 1.15)
        corner, end = np.clip([at - 1.8 * width, at + 1.8 * width], 0, SIDE).astype(int)
        if (end - corner).min() < 3:
            return
        scale, window = width / _SPRITE_UNIT, (slice(corner[1], end[1]), slice(corner[0], end[0]))
        matrix: Array = cv2.getRotationMatrix2D((_SPRITE / 2,) * 2, rng.uniform(0, 360), scale)
        matrix[:, 2] += at - corner - _SPRITE / 2
        body, shadow = sprite
        if scale < 0.7:
            body = cv2.blur(body, (round(1 / scale) | 1,) * 2)
        body, shadow = (cv2.warpAffine(it, matrix, (end - corner).tolist()) for it in (body, shadow))
        colour, alpha = cv2.cvtColor(body, cv2.COLOR_BGRA2BGR), cv2.extractChannel(body, 3)
        if is_like_mat and (alpha > 0.5).any():
            own, mats = (np.median(it[alpha > 0.5], axis=0) for it in (colour, canvas.picture[window]))
            colour = (colour - own) * np.float32(rng.uniform(0.6, 1)) + mats * np.float32(
                rng.uniform(0.85, 1.15)
            )
        area = 0.7 * width**2
        if rng.random() < 0.25:
            smear = self._smear(width * rng.uniform(0.2, 1.5))
            colour, alpha, shadow = (
                cv2.filter2D(it, -1, smear) for it in (colour * alpha[..., None], alpha, shadow)
            )
            colour = colour / (alpha[..., None] + np.float32(1e-3))
        canvas.shade(shadow, np.full(3, rng.uniform(0.2, 1.2)), window)
        canvas.things += [] if is_held else [(at, width, area)]
        canvas.cover(colour, alpha.clip(0, 1), HAND + (0 if is_held else len(canvas.things)), window)

    def _smear(self, length: float) -> Array:
        reach = int(min(length, 24) / 2) + 1
        end = np.round(reach * self._way()).astype(int)
        kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
        cv2.line(kernel, (reach - end).tolist(), (reach + end).tolist(), 1)
        return np.asarray(kernel / kernel.sum())

    def _posed_hand(self, unit: float, spots: list[Array]) -> tuple[Array, Array]:
        """Its layers and its palm. It may touch one of the spots, or only just be in the picture."""
        rng, choice = self._rng, self._rng.random()
        layers, tips = self._any(self._hands)
        matrix: Array = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), unit / hands.UNIT)
        forward, tip = matrix[:, 0] * hands.UNIT / unit, matrix[:, :2] @ tips[rng.integers(len(tips))]
        if spots and choice < 0.35:
            target = self._any(spots) - forward * unit * rng.uniform(0, 1.3) + rng.normal(0, unit / 3, 2)
        elif choice > 0.75:
            target = SIDE / 2 * (1 - forward / np.abs(forward).max()) + forward * unit * rng.uniform(-1, 4)
        else:
            target = rng.uniform(0, SIDE, 2) + forward * unit * rng.uniform(0, 6)
        matrix[:, 2] = target - tip
        is_shrunk = unit < 0.6 * hands.UNIT
        return cv2.warpAffine(cv2.blur(layers, (2, 2)) if is_shrunk else layers, matrix, _SIZE), matrix @ (
            *hands.PALM,
            1,
        )

    def _coloured(self, layers: Array, mat: Array) -> tuple[Array, Array]:
        """A hand's colours and its outline. It may wear a glove, and that may be of the mat's colour."""
        rng, (shading, alpha, sleeve, nails) = self._rng, cv2.split(layers)
        skin = 255 * np.sqrt(linear(rng.uniform(-5, 30), rng.uniform(0.12, 0.65), rng.uniform(0.15, 1)))
        like_mat = mat[::8, ::8].mean(axis=(0, 1)) * np.exp(rng.uniform(-0.6, 0.6) + rng.normal(0, 0.06, 3))
        paint = [skin, like_mat, any_colour(rng)][rng.choice(3, p=[0.67, 0.18, 0.15])]
        colour = cv2.transform(
            cv2.merge([np.ones_like(alpha), nails]),
            np.column_stack([paint, (any_colour(rng) - paint) * rng.random()]),
        )
        if sleeve.any():
            colour = cv2.blendLinear(self._surface(), colour, sleeve, 1 - sleeve)
        # Skin is redder in its shade, and a hand that is lit from the camera looks flat.
        contrast = rng.uniform(0, 0.4) if rng.random() < 0.15 else rng.uniform(0.6, 1.8)
        powers = contrast * (1 + rng.uniform(0, 0.2) * np.array([1, 0.5, -1]))
        return colour * cv2.exp(cv2.transform(cv2.log(cv2.max(shading, 0.15)), powers[:, None])), alpha

    def _add_hand(self, canvas: _Canvas, unit: float, width: float, spots: list[Array]) -> None:
        rng = self._rng
        layers, palm = self._posed_hand(unit, spots)
        colour, alpha = self._coloured(layers, canvas.picture)
        if rng.random() < 0.08:  # It holds a cup.
            for radius in rng.uniform(2.3, 3.6) * unit * np.array([1, 0.85]):
                cup = cv2.circle(np.zeros_like(alpha), palm.astype(int).tolist(), int(radius), 1, cv2.FILLED)
                canvas.cover(self._surface(), cup, HAND)
        self._cast_shadow(canvas, alpha, unit)
        if rng.random() < 0.14:
            return  # Only its shadow is in the picture.
        smear = self._smear(unit * rng.uniform(0.2, 1.5)) if rng.random() < 0.3 else None
        if smear is not None:
            colour, alpha = cv2.filter2D(colour, -1, smear), cv2.filter2D(alpha, -1, smear)
        canvas.cover(colour, alpha.clip(0, 1), HAND)
        for _ in range(rng.integers(1, 6) * (rng.random() < 0.3)):
            at = palm + rng.normal(0, 1.1 * unit, 2)
            if (at > 0).all() and (at < SIDE).all():  # A die beside the palm has been let go.
                self._add_thing(
                    canvas, self._any(self._dice), at, width, is_held=alpha[int(at[1]), int(at[0])] > 0.5
                )

    def _add_shifted_hand(self, now: _Canvas, before: _Canvas, unit: float) -> None:
        """It lay still for so long that it joined the mat."""
        colour, alpha = self._coloured(self._posed_hand(unit, [])[0], now.picture)
        now.cover(colour, alpha, HAND)
        matrix = np.column_stack([np.eye(2), self._way() * self._rng.uniform(3, 16)])
        colour, alpha = (
            cv2.warpAffine(it, matrix, _SIZE, borderMode=cv2.BORDER_REPLICATE) for it in (colour, alpha)
        )
        before.cover(colour, alpha, HAND)

    def _add_restless(self, *canvases: _Canvas) -> None:
        """A screen or a candle, which is never the same twice and hides nothing."""
        rng = self._rng
        at, size = rng.uniform(0, SIDE, 2), rng.uniform(20, 90, 2)
        at[rng.integers(2)] = rng.choice([0, SIDE]) + rng.normal(0, 8)
        corners, is_screen, bezel = self._corners(at, size), rng.random() < 0.65, int(rng.integers(4))
        inside, wax = cv2.fillConvexPoly(np.zeros(_SIZE, np.float32), corners, 1), rng.uniform(130, 240, 3)
        for canvas in canvases:
            if is_screen:
                blots = cv2.resize(
                    rng.uniform(0, 255, (*rng.integers(4, 28, 2), 3)).astype(np.float32), _SIZE
                )
                canvas.cover(blots if rng.random() < 0.6 else self._surface(), inside, MAT)
                cv2.polylines(canvas.picture, [corners] * bool(bezel), True, (15, 15, 15), bezel + 1)
            else:
                wick, radius = at.clip(6, SIDE - 6), int(size[0] / 8)
                cv2.circle(
                    canvas.picture, wick.astype(int).tolist(), radius, np.sort(wax).tolist(), cv2.FILLED
                )
                flame = (wick + rng.normal(0, radius / 4, 2)).astype(int).tolist()
                cv2.circle(canvas.picture, flame, radius // 3 + 1, (240, 255, 255), cv2.FILLED)

    def _add_other(self, canvas: _Canvas, width: float) -> None:
        """A cup or a book, which hide dice as a hand does, or a counter, a figure or a pencil."""
        rng, alpha, choice = self._rng, np.zeros(_SIZE, np.float32), self._rng.random()
        at, width = rng.uniform(0, SIDE, 2), min(width, 26)
        if choice < 0.25:
            return self._add_thing(canvas, self._any(self._others), at, width * rng.uniform(0.7, 1.3))
        if choice < 0.33:
            before, light = canvas.picture, np.square(canvas.picture / 255)
            draw_oddment(rng, light, at, width / 1.35)
            canvas.picture = 255 * np.sqrt(light.clip(0))
            canvas.owners[np.ptp(np.log((canvas.picture + 5) / (before.clip(0) + 5)), axis=2) > 0.08] = (
                HAND + len(canvas.things) + 1
            )
            return canvas.things.append((at, width, 3 * width**2))  # Either answer will do.
        is_large = choice > 0.5
        size = (
            rng.uniform(max(2.8 * width, 42), 160, 2)
            if is_large
            else width * rng.uniform(0.6, 1.4) * rng.uniform(0.85, 1.15, 2)
        )
        if rng.random() < 0.5:
            size[1] = size[0] * rng.uniform(0.8, 1)
            cv2.ellipse(alpha, (at.tolist(), size.tolist(), rng.uniform(0, 180)), 1, cv2.FILLED)
        else:
            cv2.fillConvexPoly(alpha, self._corners(at, size), 1)
        self._cast_shadow(canvas, alpha, 4 if is_large else 1)
        canvas.things += [] if is_large else [(at, size.mean(), 0.7 * size.prod())]
        return canvas.cover(self._mat(), alpha, HAND + (0 if is_large else len(canvas.things)))

    def _cast_shadow(self, canvas: _Canvas, alpha: Array, unit: float) -> None:
        rng = self._rng
        for _ in range(rng.choice(3, p=[0.15, 0.72, 0.13])):
            shift = rng.normal(0, unit * rng.uniform(0.3, 2.5), (2, 1))
            matrix = np.hstack([np.eye(2) + rng.normal(0, 0.06, (2, 2)), shift])
            shadow = cv2.warpAffine(alpha, matrix, _SIZE, borderMode=cv2.BORDER_REPLICATE)
            softness = (int(1 + 2.5 * unit * rng.random() ** 2),) * 2
            depth = rng.uniform(0.1, 0.68) * np.exp(rng.normal(0, 0.13, 3))
            canvas.shade(cv2.blur(cv2.blur(shadow, softness), softness), depth.clip(0, 0.85))

    def _relit(self, picture: Array) -> Array:
        rng, cells = self._rng, int(self._rng.integers(2, 7))
        logs: Array = rng.normal(0, 0.07) + rng.normal(0, 0.03, 3)
        for channels in (1, 3):
            logs = logs + rng.normal(0, 0.2 * rng.random() ** 4, (cells, cells, channels))
        gains = cv2.resize(np.exp(logs).astype(np.float32), _SIZE, interpolation=cv2.INTER_CUBIC)
        if rng.random() < 0.12:
            bands = np.sin(np.arange(SIDE) / rng.uniform(4, 14) + rng.uniform(0, 7)) * rng.uniform(0.03, 0.25)
            gains = gains * (1 + bands.astype(np.float32))[:, None, None]
        if rng.random() < 0.06:  # Somebody leans over the table.
            gains = (
                gains
                * (1 - rng.uniform(0.2, 0.6) * (self._noise(3) * rng.uniform(1, 12)).clip(0, 1))[..., None]
            )
        glare = self._noise(3).clip(0)[..., None] * rng.uniform(0, 45, 3) if rng.random() < 0.06 else 0
        return np.asarray(picture * gains + glare, np.float32)

    def _misplaced(self, picture: Array) -> Array:
        """As after a motion of the camera that was measured badly, or not at all."""
        rng = self._rng
        error = rng.choice([0, 0.5, 1.2, 4], p=[0.52, 0.26, 0.15, 0.07])
        matrix: Array = cv2.getRotationMatrix2D(
            (SIDE / 2,) * 2, rng.normal(0, error / 2), 1 + rng.normal(0, error / 100)
        )
        matrix[:, 2] += rng.normal(0, error, 2)
        return cv2.warpAffine(picture, matrix, _SIZE, borderMode=cv2.BORDER_REPLICATE)

    def _filmed(self, picture: Array, exposure: Array, grain: float) -> Picture:
        rng = self._rng
        top, left = rng.integers(3 * SIDE, size=2)
        noise = cv2.transform(
            self._grain[top : top + SIDE, left : left + SIDE], grain * (0.5 * np.eye(3) + 0.5)
        )
        softness = np.exp(rng.uniform(-0.1, 1.4)) if rng.random() < 0.13 else rng.uniform(0.55, 0.85)
        picture = cv2.GaussianBlur(cv2.transform(picture, np.diag(exposure)) + noise, (0, 0), softness)
        filmed = cv2.convertScaleAbs(cv2.max(picture, 0))
        if rng.random() < 0.08:
            jpeg = cv2.imencode(".jpg", filmed, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 92))])[1]
            return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        return filmed
