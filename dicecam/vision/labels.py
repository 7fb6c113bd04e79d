"""Labelled pictures: the labels.jsonl format, and which reported die belongs to which label."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    FiniteFloat,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from dicecam.dice import COLOURS, FACES, Face, Reading, parse_symbols
from dicecam.errors import DicecamError
from dicecam.text import find_name, listed, name_key, one_line, quoted, read_text

LABELS_FILE = "labels.jsonl"
_MOST_BYTES = 50_000_000
_WANTED = {
    "image": "the name of a picture, in quotes",
    "dice": 'a list of dice, as in [{"shape": "d6", "value": 4}]',
    "box": "four ordinary numbers: left, top, right and bottom",
    "value": "a whole number",
    **dict.fromkeys(("shape", "colour", "face", "name"), "text in quotes"),
    **dict.fromkeys(("ornate", "cocked"), "true or false"),
}


class _Typed(BaseModel, frozen=True):
    @model_validator(mode="before")
    @classmethod
    def _with_our_keys(cls, given: object) -> object:
        """Other keys are passed over, so "Value" or "color" would be lost without a word."""
        if not isinstance(given, dict):
            return given
        return {find_name(key, cls.model_fields) or key: value for key, value in given.items()}


def _shape(typed: str) -> str | None:
    shape = re.sub(r"^(1?d)?", "d", name_key(typed))
    if typed.strip() and shape not in FACES:
        raise DicecamError(f"{quoted(typed)} is not a die: write {listed(FACES, 'or')}")
    return shape if typed.strip() else None


def _words(typed: str) -> str | None:
    return one_line(typed) or None


def _colour(typed: str) -> str | None:
    return find_name(typed, COLOURS) or _words(typed)


def _as_text(given: object) -> str | None:
    """Whatever another program keeps under this key is no reason to refuse the file."""
    items = given if isinstance(given, list) else [given]
    return ", ".join(str(item) for item in items if item is not None) or None


class Label(_Typed, frozen=True):
    """One die, in dicecam's own spelling: "D10", "Gray" and 0 become d10, grey and 10.

    A missing field is unknown.
    """

    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    shape: Annotated[str, AfterValidator(_shape)] | None = None
    faces: Annotated[str | None, BeforeValidator(_as_text)] = None
    """Every side of a die whose faces are not the usual ones, as in "1, 1, 2, 2, 3, 3"."""
    value: int | None = None
    colour: Annotated[str, AfterValidator(_colour)] | None = None
    face: Annotated[str, AfterValidator(_words)] | None = None
    """Symbols, as in "success+advantage" or "blank". Beside a value, it names a logo that is worth it."""
    name: Annotated[str, AfterValidator(_words)] | None = None
    """What a set calls the die."""
    ornate: bool | None = None
    cocked: bool | None = None

    @field_validator("value")
    @classmethod
    def _zero_is_ten(cls, value: int | None, info: ValidationInfo) -> int | None:
        has_zero = "0" in re.findall(r"\d+", info.data.get("faces") or "")
        return 10 if (info.data.get("shape"), value) == ("d10", 0) and not has_zero else value

    @property
    def shown(self) -> Face | None:
        """What is on top, to be compared with `Reading.face`."""
        return parse_symbols(self.face) if self.value is None and self.face else self.value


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
            raise DicecamError(f"{path}, line {number}: {_cause(error)}") from None
        except DicecamError as error:
            raise DicecamError(f"{path}, line {number}: {error}") from None
    if not pictures:
        raise DicecamError(f"{path} lists no pictures")
    return pictures


def _cause(error: ValidationError) -> str:
    keys = [key for key in error.errors()[0]["loc"] if key in _WANTED]
    if not keys:
        return 'write one picture a line, as in {"image": "1.jpg", "dice": [{"shape": "d6", "value": 4}]}'
    return f'"{keys[-1]}" must be {_WANTED[str(keys[-1])]}'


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
