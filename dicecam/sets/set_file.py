"""A set as one file. People swap these, so nothing in one is trusted, run or unpacked to disk.

docs/calibration.md describes the format.
"""

import io
import json
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from dicecam.dice import face_words, parse_symbols
from dicecam.errors import DicecamError
from dicecam.schema import parse_toml
from dicecam.sets.description import describe, read_description
from dicecam.sets.dice_set import MAX_EXAMPLES, DiceSet
from dicecam.sets.examples import PICTURE_SIDE, KeptExample
from dicecam.text import decode_text, quoted

SUFFIX = ".dicecam"
MAX_SET_BYTES = 100_000_000
"""Packed, and unpacked too."""
_MAX_TEXT_BYTES = 2_000_000
_MAX_PICTURE_BYTES = 200_000
_INDEX = "set.json"
_ZIP_START, _ZIP_ENTRY = b"PK", b"PK\x01\x02"

_Pixel = Annotated[float, Field(ge=-PICTURE_SIDE, le=2 * PICTURE_SIDE)]


class _Entry(BaseModel):
    die: str
    value: int | None = None
    face: Annotated[str, Field(max_length=500)] | None = None
    picture: str
    top: tuple[_Pixel, _Pixel] | None = None
    origin: Annotated[str, Field(max_length=100)] | None = None
    foreseen: bool = False

    @classmethod
    def of(cls, example: KeptExample, picture: str) -> "_Entry":
        face = example.face
        shown = {"value": face} if isinstance(face, int) else {"face": face_words(face)}
        more = {"top": example.top, "origin": example.origin, "foreseen": example.foreseen}
        return cls.model_validate({"die": example.kind, "picture": picture, **shown, **more})

    def with_picture(self, jpeg: bytes) -> KeptExample:
        face = parse_symbols(self.face or "") if self.value is None else self.value
        return KeptExample(self.die, face, jpeg, self.top, self.origin or self.picture, self.foreseen)


_ENTRIES = TypeAdapter(Annotated[list[_Entry], Field(max_length=MAX_EXAMPLES)])


def pack(dice_set: DiceSet) -> bytes:
    buffer, entries = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, each in enumerate(dice_set.examples, start=1):
            picture = f"examples/{number:04}.jpg"
            # A bare ZipInfo has a fixed date, so equal sets are equal files.
            archive.writestr(zipfile.ZipInfo(picture), each.jpeg)
            entries.append(_Entry.of(each, picture).model_dump(exclude_defaults=True))
        index = json.dumps({**describe(dice_set), "examples": entries}, ensure_ascii=False).encode()
        archive.writestr(zipfile.ZipInfo(_INDEX), index, zipfile.ZIP_DEFLATED)
    if len(index) > _MAX_TEXT_BYTES or buffer.tell() > MAX_SET_BYTES:
        raise DicecamError("the set is too large for one file: split its dice between two sets")
    return buffer.getvalue()


def read_set(path: Path, name: str) -> DiceSet:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SET_BYTES + 1)
    except OSError as error:
        raise DicecamError(f"{path} cannot be read: {error.strerror}") from None
    return unpack(data, name, str(path))


def unpack(data: bytes, name: str, source: str) -> DiceSet:
    """A taught set's archive, or a description in TOML. `source` is what errors call the file."""
    if not data:
        raise DicecamError(f"{source} is empty")
    is_archive = data.startswith(_ZIP_START)
    _check_size(len(data), MAX_SET_BYTES if is_archive else _MAX_TEXT_BYTES, source)
    if not is_archive:
        return _from_toml(data, name, source)
    # zipfile builds an object for every entry before any can be counted.
    if data.count(_ZIP_ENTRY) > 2 * MAX_EXAMPLES:
        raise DicecamError(f"{source} holds too many files: a set has at most {MAX_EXAMPLES} examples")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _from_archive(archive, name, source)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as error:
        raise DicecamError(f"{source} is damaged or cut short ({error})") from None


def _from_toml(data: bytes, name: str, source: str) -> DiceSet:
    try:
        text = decode_text(data, source)
    except DicecamError:
        raise DicecamError(f"{source} is damaged, or is not a set of dice") from None
    return read_description(parse_toml(text, source), name, source)


def _from_archive(archive: zipfile.ZipFile, name: str, source: str) -> DiceSet:
    index = json.loads(_extract(archive, _INDEX, _MAX_TEXT_BYTES, source))
    listed_examples = index.pop("examples", []) if isinstance(index, dict) else []
    dice_set = read_description(index, name, source)
    try:
        entries = _ENTRIES.validate_python(listed_examples)
    except ValidationError as error:
        place = ".".join(map(str, ("examples", *error.errors()[0]["loc"])))
        raise DicecamError(f"{source} is damaged, at {place} in its {_INDEX}") from None
    examples, unpacked_bytes = [], 0
    for entry in entries:
        jpeg = _extract(archive, entry.picture, _MAX_PICTURE_BYTES, source)
        unpacked_bytes += len(jpeg)
        _check_size(unpacked_bytes, MAX_SET_BYTES, f"{source}, unpacked,")
        examples.append(entry.with_picture(jpeg))
    try:
        return replace(dice_set, examples=tuple(examples))
    except DicecamError as error:
        raise DicecamError(f"{source}: {error}") from None


def _extract(archive: zipfile.ZipFile, member: str, max_bytes: int, source: str) -> bytes:
    try:
        info = archive.getinfo(member)
    except KeyError:
        raise DicecamError(f"{source} is damaged, or is not a set: it has no {quoted(member)}") from None
    # Python can stop inflating at a limit, which it cannot do for bzip2 or LZMA.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise DicecamError(f"{source} is compressed in a way that sets are not")
    with archive.open(info) as file:
        data = file.read(max_bytes + 1)
    _check_size(len(data), max_bytes, f"{quoted(member)} in {source}")
    return data


def _check_size(size: int, max_bytes: int, what: str) -> None:
    if size > max_bytes:
        raise DicecamError(f"{what} is too large: the limit is {max_bytes / 1_000_000:g} MB")
