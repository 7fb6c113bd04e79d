"""A report's file: a zip of JPEG frames, and report.json with the settings and the true dice."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, FiniteFloat

from dicecam.capture.frames import MAX_FRAME_PIXELS, Frame
from dicecam.capture.pictures import decode_picture
from dicecam.dice import face_words
from dicecam.errors import DicecamError
from dicecam.text import listed

VERSION = 1
MOST_FRAMES = 500
_INDEX = "report.json"
_MOST_BYTES = 300_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, AttributeError)


class ReportedDie(BaseModel):
    shape: str
    value: int | None
    colour: str | None = None
    symbols: tuple[str, ...] | None = None

    def __str__(self) -> str:
        face = self.value if self.symbols is None else self.symbols
        return f"{self.shape} {'unread' if face is None else face_words(face)}"


class Details(BaseModel):
    """All that is in report.json. It must hold no address, token or path, since people send it on."""

    version: int = VERSION
    dicecam: str
    weights: str
    times_s: Annotated[list[FiniteFloat], Field(min_length=1, max_length=MOST_FRAMES)]
    mirror: bool
    area: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None
    tilt_degrees: FiniteFloat | None
    set: str | None
    go_first: bool
    memory: str | None
    """What the reader had learned of the table."""
    declaration: dict[str, Any] = {}
    read: list[ReportedDie] = []
    truth: list[ReportedDie] | None = None
    """None if nobody has said what the dice showed."""


@dataclass(frozen=True)
class MisreadReport:
    details: Details
    jpegs: Sequence[bytes]
    """As filmed, one for each of `details.times_s`."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                    raise DicecamError(f"{path} holds over {_MOST_BYTES // 10**6} MB, so it is no report")
                fields = json.loads(archive.read(_INDEX))
                if fields.get("version", VERSION) != VERSION:
                    raise DicecamError(f"{path} is from a newer dicecam: upgrade this one to replay it")
                details = Details.model_validate(fields)
                return cls(details, [archive.read(_member(index)) for index in range(len(details.times_s))])
        except _DAMAGE:
            raise DicecamError(f"{path} is not a report of a misread, or it is damaged") from None
        except OSError as error:
            raise DicecamError(f"{path} cannot be read: {error.strerror}") from None

    def pack(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(_INDEX, self.details.model_dump_json(indent=1), zipfile.ZIP_DEFLATED)
            for index, jpeg in enumerate(self.jpegs):
                archive.writestr(_member(index), jpeg)
        return buffer.getvalue()

    def frames(self) -> Iterator[Frame]:
        for index, (jpeg, time_s) in enumerate(zip(self.jpegs, self.details.times_s, strict=True)):
            yield Frame(decode_picture(jpeg, f"the report's {_member(index)}", MAX_FRAME_PIXELS), time_s)


def is_report(source: str) -> bool:
    return source.strip().lower().endswith(".zip") and "://" not in source


def dice_words(dice: Sequence[ReportedDie]) -> str:
    return listed(dice) if dice else "no dice"


def _member(index: int) -> str:
    return f"frames/{index:03}.jpg"
