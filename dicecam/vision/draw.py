"""Marks readings on a picture."""

from collections.abc import Iterable

import cv2

from dicecam.dice import Face, Reading, face_words
from dicecam.picture import Picture

_SURE, _UNSURE, _INK = (120, 230, 90), (40, 190, 255), (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotate(picture: Picture, readings: Iterable[Reading]) -> Picture:
    """A copy with each die outlined and labelled. An unsure die's label ends in a question mark."""
    marked = picture.copy()
    for reading in readings:
        if reading.box is None:
            continue
        left, top, right, bottom = reading.box
        paint, scale = _SURE if reading.sure else _UNSURE, max(0.4, (right - left) / 170)
        cv2.rectangle(marked, (left, top), (right, bottom), paint, max(1, round(scale * 3)))
        write_label(marked, describe(reading), (left, top), scale, paint)
    return marked


def describe(reading: Reading) -> str:
    return caption(reading.colour, reading.shape, reading.face) + ("" if reading.sure else "?")


def caption(colour: str | None, shape: str | None, face: Face | None) -> str:
    return " ".join(filter(None, (colour, shape, None if face is None else face_words(face))))


def write_label(
    picture: Picture, text: str, above: tuple[int, int], scale: float, paint: tuple[int, int, int]
) -> None:
    """Dark text on a strip of `paint`, kept inside the picture."""
    thickness = max(1, round(scale * 1.6))
    (width, height), descent = cv2.getTextSize(text, _FONT, scale, thickness)
    left = max(0, min(above[0], picture.shape[1] - width - 4))
    bottom = max(above[1], height + descent + 2)
    cv2.rectangle(
        picture, (left, bottom - height - descent - 2), (left + width + 4, bottom), paint, cv2.FILLED
    )
    cv2.putText(picture, text, (left + 2, bottom - descent), _FONT, scale, _INK, thickness, cv2.LINE_AA)
