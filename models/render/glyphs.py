"""Digits, letters and logos as ink masks, from the fonts that models/fonts.txt installs."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from dicecam.picture import Array

Font = str | None
"""A font file, or None for the font inside Pillow, which every machine has."""

_FONT_FOLDER = Path("/usr/share/fonts")
_NOT_FOR_DIGITS = (
    "awesome",
    "symbol",
    "d050000",
    "math",
    "initials",
    "keyboard",
    "biolinum_k",
    "hairline",
    "thin",
    "emoji",
)
HELD_OUT_FAMILIES = ("cabin", "carlito", "charis", "clear", "karla", "pagella", "p052", "oxygen", "tuffy")
"""Only the synthetic test set uses these."""
_DIGIT_HEIGHT = 56


@cache
def font_families(held_out: bool) -> tuple[tuple[str, ...], ...]:
    """Fonts grouped by family, so that a family with many weights is not drawn more often."""
    families: dict[str, list[str]] = {}
    for path in sorted(_FONT_FOLDER.rglob("*.[ot]tf")):
        name = path.name.lower()
        if any(word in name for word in _NOT_FOR_DIGITS):
            continue
        if any(word in name for word in HELD_OUT_FAMILIES) == held_out and _has_digits(str(path)):
            family, style = _loaded(str(path)).getname()
            slanted = any(word in str(style) for word in ("Italic", "Oblique"))
            if not slanted or style == "Bold Italic":
                families.setdefault(" ".join(str(family).split()[:3]), []).append(str(path))
    if not families:
        raise SystemExit("No fonts found: install the packages in models/fonts.txt")
    return tuple(tuple(files) for files in families.values())


def pick_font(rng: np.random.Generator, families: Sequence[Sequence[Font]]) -> Font:
    family = families[int(rng.integers(len(families)))]
    return family[int(rng.integers(len(family)))]


@lru_cache(maxsize=20000)
def glyph(font: Font, text: str) -> Array:
    """The text, cropped to its ink."""
    typeface = _loaded(font)
    left, top, right, bottom = typeface.getbbox(text)
    canvas = Image.new("L", (int(right - left) + 8, int(bottom - top) + 8))
    ImageDraw.Draw(canvas).text((4 - left, 4 - top), text, fill=255, font=typeface)
    return np.asarray(canvas.crop(canvas.getbbox()))


@cache
def logos() -> tuple[Array, ...]:
    """Pictograms in a fixed, shuffled order."""
    font = next(_FONT_FOLDER.rglob("Symbola*.ttf"))
    codes = [
        *range(0x1F400, 0x1F43E),
        *range(0x1F330, 0x1F350),
        *range(0x2654, 0x2668),
        *range(0x2690, 0x269D),
    ]
    codes += [
        *range(0x2620, 0x2630),
        *range(0x2720, 0x274C),
        *range(0x1F5E1, 0x1F5E4),
        *range(0x1F479, 0x1F481),
    ]
    return tuple(glyph(str(font), chr(code)) for code in np.random.default_rng(0).permutation(codes))


@lru_cache(maxsize=1024)
def _loaded(font: Font) -> ImageFont.FreeTypeFont:
    typeface = ImageFont.truetype(font, _DIGIT_HEIGHT) if font else ImageFont.load_default(_DIGIT_HEIGHT)
    assert isinstance(typeface, ImageFont.FreeTypeFont)
    return typeface


def _has_digits(font: str) -> bool:
    return glyph(font, "3").tobytes() != glyph(font, "8").tobytes()
