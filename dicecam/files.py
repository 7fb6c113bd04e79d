"""Writing a file so that a reader, or a crash, sees the old contents or the new and nothing between."""

import os
import tempfile
from pathlib import Path

from dicecam.errors import DicecamError


def write_atomically(path: Path, data: bytes) -> None:
    """The file is readable by its owner only, since some hold tokens."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".dicecam-")
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DicecamError(f"{path} cannot be written: {error.strerror}") from None
