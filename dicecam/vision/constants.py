"""The thresholds and fitted numbers that belong to one set of weights, and ship beside them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from dicecam.errors import DicecamError

CONSTANTS_FILE = "constants.json"
_VERSION = 1


@dataclass(frozen=True)
class Constants:
    """models/training/fitting.py says how each is fitted."""

    presence: dict[str, float]
    """The weight of each of sifting's signs in the log odds that a thing is a die."""
    normal_error_degrees: dict[str, float]
    """How far the poser's normal of a top face is usually off, for each solid."""
    sure: float
    """The least probability of a value that is used without asking."""
    sure_colour: float
    surely_a_die: float
    maybe_stacked: float

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / CONSTANTS_FILE
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("version") == _VERSION:
                return cls(**fields)
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            pass
        raise DicecamError(
            f"{path} is missing, or is not a version {_VERSION} file of the weights' constants"
        )

    def save(self, folder: Path) -> None:
        (folder / CONSTANTS_FILE).write_text(
            json.dumps({"version": _VERSION, **asdict(self)}, indent=2) + "\n"
        )
