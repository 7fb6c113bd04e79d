"""Where dicecam's own files and the user's files live."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent


def bundled(*parts: str) -> Path:
    """A shipped file: inside the package when installed from a wheel, beside it in a checkout."""
    in_wheel = _PACKAGE / "bundled"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent).joinpath(*parts)


def user_path(typed: str | os.PathLike[str]) -> Path:
    """Expands a leading ~, which Windows shells leave to the program. "~rolls.csv" is just a name."""
    path = Path(typed)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def home() -> Path:
    """The folder for sets, settings and the roll log. It may not exist yet."""
    chosen = os.environ.get("DICECAM_HOME")
    return user_path(chosen) if chosen else user_data_path("dicecam", appauthor=False)
