"""Reads physical dice with a webcam and announces the result. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError

if TYPE_CHECKING:
    from dicecam.capture.pictures import load_picture
    from dicecam.rules import declare, judge, load_game
    from dicecam.sets import load_set

__all__ = ["DicecamError", "Doubt", "Reading", "declare", "judge", "load_game", "load_picture", "load_set"]

# Imported on first use, so that a program that only wants the rules never loads OpenCV.
_HOMES = {
    "declare": "dicecam.rules",
    "judge": "dicecam.rules",
    "load_game": "dicecam.rules",
    "load_picture": "dicecam.capture.pictures",
    "load_set": "dicecam.sets",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'dicecam' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
