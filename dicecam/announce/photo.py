"""A photo of a roll's dice and of nothing else: each die is cut from the picture that it was read in."""

import io
from collections.abc import Callable

from PIL import Image

from dicecam.table.record import RollRecord

Pictures = Callable[[str, int], bytes | None]
"""Gives the JPEG of a roll's picture, by the roll's id and the picture's number, if it is still kept."""

_TILE = 160
_COLUMNS = 5
_MOST_DICE = 40
_MARGIN = 1.25
_BACKGROUND = (30, 31, 34)


def photo_of(record: RollRecord, pictures: Pictures) -> bytes | None:
    """None when the camera saw none of the dice."""
    tiles = []
    for number, (full_width, _) in enumerate(record["pictures"]):
        boxes = [die["box"] for die in record["dice"] if die["picture"] == number and die["box"]]
        if boxes and (jpeg := pictures(record["id"], number)):
            picture = Image.open(io.BytesIO(jpeg))
            # Boxes are in the camera's pixels, and the picture may have been stored smaller.
            scale = picture.width / full_width
            tiles += [_cut(picture, [scale * side for side in box]) for box in boxes]
    return _side_by_side(tiles[:_MOST_DICE]) if tiles else None


def _cut(picture: Image.Image, box: list[float]) -> Image.Image:
    left, top, right, bottom = box
    x, y = (left + right) / 2, (top + bottom) / 2
    half = max(1, _MARGIN * max(right - left, bottom - top) / 2)
    square = picture.crop((x - half, y - half, x + half, y + half))
    return square.resize((_TILE, _TILE), Image.Resampling.LANCZOS)


def _side_by_side(tiles: list[Image.Image]) -> bytes:
    rows = -(-len(tiles) // _COLUMNS)
    columns = -(-len(tiles) // rows)
    sheet = Image.new("RGB", (_TILE * columns, _TILE * rows), _BACKGROUND)
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (_TILE * (index % columns), _TILE * (index // columns)))
    jpeg = io.BytesIO()
    sheet.save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()
