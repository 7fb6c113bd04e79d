"""Labelled pictures: the labels.jsonl format, and which reported die belongs to which label."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError, model_validator

from dicecam.dice import Reading
from dicecam.errors import DicecamError
from dicecam.text import find_name, read_text

LABELS_FILE = "labels.jsonl"
_MOST_BYTES = 50_000_000


class _Typed(BaseModel, frozen=True):
    @model_validator(mode="before")
    @classmethod
    def _with_our_keys(cls, given: object) -> object:
        """Other keys are passed over, so "Value" or "color" would be lost without a word."""
        if not isinstance(given, dict):
            return given
        return {find_name(key, cls.model_fields) or key: value for key, value in given.items()}


class Label(_Typed, frozen=True):
    """One die. A missing field is unknown."""

    box: tuple[float, float, float, float] | None = None
    shape: str | None = None
    value: int | None = None
    colour: str | None = None
    ornate: bool | None = None
    cocked: bool | None = None


class LabelledPicture(_Typed, frozen=True):
    image: str
    dice: list[Label]


def load_labels(folder: Path) -> list[LabelledPicture]:
    path = folder / LABELS_FILE
    if not path.is_file():
        raise DicecamError(
            f"{folder} has no {LABELS_FILE}" if folder.is_dir() else f"there is no folder {folder}"
        )
    pictures = []
    for number, line in enumerate(read_text(path, _MOST_BYTES).split("\n"), start=1):
        try:
            pictures += [LabelledPicture.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(str(key) for key in fault["loc"])
            raise DicecamError(
                f"{path}, line {number}: {where + ': ' if where else ''}{fault['msg']}"
            ) from None
    if not pictures:
        raise DicecamError(f"{path} lists no pictures")
    return pictures


def match(labels: Sequence[Label], readings: Sequence[Reading]) -> dict[int, int]:
    """Label index to reading index, one to one: the nearest in the label's box, or the most confident."""
    pairs = []
    for label_index, label in enumerate(labels):
        for reading_index, reading in enumerate(readings):
            if label.box is None or reading.box is None:
                pairs.append(((1, -reading.confidence), label_index, reading_index))
                continue
            corners, centre = np.reshape(label.box, (2, 2)), np.reshape(reading.box, (2, 2)).mean(axis=0)
            if (corners[0] <= centre).all() and (centre <= corners[1]).all():
                pairs.append(
                    ((0, float(np.hypot(*(centre - corners.mean(axis=0))))), label_index, reading_index)
                )
    matched: dict[int, int] = {}
    for _, label_index, reading_index in sorted(pairs):
        if label_index not in matched and reading_index not in matched.values():
            matched[label_index] = reading_index
    return matched
