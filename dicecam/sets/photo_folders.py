"""What a folder of photos says is in each photo: by a labels.jsonl, or by the names of its sub-folders."""

import re
from dataclasses import dataclass
from pathlib import Path

from dicecam.capture.pictures import pictures_in
from dicecam.errors import DicecamError
from dicecam.rules import fields
from dicecam.sets.markings import Marking, symbols_in
from dicecam.vision.labels import LABELS_FILE, Label, load_labels

_SHAPE = re.compile(r"(?<![^\W_])d(?:100|10|12|20|4|6|8)(?![^\W_])", re.IGNORECASE)
# A hyphen after a word joins, as in "d6-3". Only one that stands alone before the number is a minus.
_FACE_FOLDER = re.compile(r"(?P<words>.*?)(?P<value>(?:(?<![^\s=_])-)?(?<!\d)\d{1,6})")
_FILLER = re.compile(r"\b(face|side|value|number|top|up|shows|showing)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class NamedDie:
    """What is known of one die in a photo."""

    label: Label
    name: str | None = None

    @property
    def marking(self) -> Marking:
        label = self.label
        if label.value is None:
            return Marking(symbols_in(label.face or ""))
        return Marking(label.value, label.face and fields.plain(label.face))


@dataclass(frozen=True)
class Photo:
    path: Path
    dice: list[NamedDie]


def photos_in(folder: Path) -> list[Photo]:
    if not folder.is_dir():
        raise DicecamError(f"there is no folder {folder}")
    if not (folder / LABELS_FILE).exists():
        return [Photo(path, [_named_by_folders(path, folder)]) for path in pictures_in(folder)]
    return [
        Photo(folder / labelled.image, [NamedDie(label, label.name) for label in labelled.dice])
        for labelled in load_labels(folder)
    ]


def _named_by_folders(path: Path, root: Path) -> NamedDie:
    """The photo's own folder names the face. Any other words on the way to it name the die."""
    folders = path.parent.relative_to(root).parts
    if not folders:
        raise DicecamError(
            f"{path} is not labelled: put each photo in a sub-folder named after its face, such as"
            f" {root / '6'}, or add a {LABELS_FILE}"
        )
    last = fields.plain(folders[-1])
    match = _FACE_FOLDER.fullmatch(last)
    if match is None and len(folders) > 1 and not _SHAPE.search(last):
        return _named(_tidy(" ".join(folders[:-1])), face=last)
    if match is None or any(shape.end() == len(last) for shape in _SHAPE.finditer(last)):
        raise DicecamError(
            f"the name of {path.parent} does not end in a face: call it 6, or skull=6 for a logo worth 6."
            " Symbols go inside a folder for their die, as in red d6/hit+hit"
        )
    words, logo = match["words"].strip(), None
    if words.endswith("="):
        before, shape, after = _split_at_shape(words[:-1])
        words, logo = f"{before} {shape}", _tidy(after) or None
    name = _tidy(" ".join([*folders[:-1], _FILLER.sub("", _tidy(words))]))
    return _named(name, int(match["value"]), logo)


def _named(name: str, value: int | None = None, face: str | None = None) -> NamedDie:
    return NamedDie(Label(shape=_split_at_shape(name)[1] or None, value=value, face=face), name or None)


def _split_at_shape(text: str) -> tuple[str, str, str]:
    found = _SHAPE.search(text)
    return (text[: found.start()], found[0], text[found.end() :]) if found else ("", "", text)


def _tidy(words: str) -> str:
    return " ".join(words.replace("_", " ").split()).strip(" -.")
