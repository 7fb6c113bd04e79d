"""A contact sheet of the dice that were missed, misread or asked about."""

import cv2
import numpy as np

from dicecam.evaluation.scoring import Comparison
from dicecam.picture import Picture
from dicecam.vision.draw import caption, describe, write_label
from dicecam.vision.patches import cut_crop

_TILE, _CAPTION, _COLUMNS = 160, 16, 10
_WRONG_AND_SURE, _WRONG, _ASKED, _PLAIN = (90, 90, 255), (40, 190, 255), (150, 230, 150), (235, 235, 235)


def needs_a_look(comparison: Comparison) -> bool:
    settled = comparison.right and comparison.sure
    return comparison.confident_error or (not settled and (comparison.scored or comparison.label is None))


def tile(picture: Picture, name: str, comparison: Comparison) -> Picture:
    label, reading = comparison.label, comparison.reading
    box = (reading and reading.box) or (label and label.box) or (0, 0, picture.shape[1], picture.shape[0])
    inside = np.clip(box, 0, np.array(picture.shape[1::-1] * 2) - 1).tolist()
    drawn = np.zeros((_TILE + 3 * _CAPTION, _TILE, 3), np.uint8)
    drawn[:_TILE] = cv2.resize(cut_crop(picture, inside), (_TILE, _TILE))
    truth = caption(label.colour, label.shape, label.shown) if label else "no die"
    paint = _WRONG_AND_SURE if comparison.confident_error else _ASKED if comparison.right else _WRONG
    lines = [
        (f"{name[-12:]} {truth}", _PLAIN),
        (describe(reading) if reading else "missed", paint),
        (f"{reading.confidence:.3f} {reading.doubt or ''}" if reading else "", paint),
    ]
    for row, (text, colour) in enumerate(lines, start=1):
        write_label(drawn, text, (0, _TILE + row * _CAPTION), 0.4, colour)
    return drawn


def contact_sheet(tiles: list[Picture]) -> Picture:
    blank = np.zeros((_TILE + 3 * _CAPTION, _TILE, 3), np.uint8)
    tiles = tiles + [blank] * (-len(tiles) % _COLUMNS if tiles else _COLUMNS)
    return np.vstack([np.hstack(tiles[at : at + _COLUMNS]) for at in range(0, len(tiles), _COLUMNS)])
