"""Where dicecam's own files and the user's files live."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent


def bundled(*parts: str) -> Path:
    """A shipped file: inside the package when installed from a wheel, beside it in a checkout."""
    in_wheel = _PACKAGE / "bundled"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent).joinpath(*parts)


def home() -> Path:
    """The folder for sets, settings and the roll log. It may not exist yet."""
    chosen = os.environ.get("DICECAM_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("dicecam", appauthor=False)
