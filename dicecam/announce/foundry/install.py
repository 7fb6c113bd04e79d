"""Copies the module to where Foundry looks for modules."""

from pathlib import Path

import platformdirs

from dicecam.errors import DicecamError
from dicecam.files import write_atomically

MODULE = Path(__file__).parent / "module"


def install(folder: Path | None = None) -> Path:
    """`folder` is Foundry's user data folder, its Data folder, or any folder that is to hold modules."""
    if folder is None:
        folder = platformdirs.user_data_path("FoundryVTT", appauthor=False)
        if not (folder / "Data").is_dir():
            raise DicecamError(
                f"Foundry has no data in {folder}. Give the User Data Path that its configuration shows"
            )
    if not folder.is_dir():
        raise DicecamError(f"{folder} is not a folder")
    if (folder / "Data").is_dir():
        folder = folder / "Data" / "modules"
    elif folder.resolve().name == "Data":
        folder = folder / "modules"
    for file in MODULE.iterdir():
        write_atomically(folder / "dicecam" / file.name, file.read_bytes(), private=False)
    return folder / "dicecam"
