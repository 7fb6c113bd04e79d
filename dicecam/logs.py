"""The diagnostic log: dicecam.log in the data folder, and standard error under --verbose."""

import logging
import re
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

_FILE_BYTES = 1_000_000
_OLD_FILES = 2
_HIDDEN = "[hidden]"
_SHORTEST_SECRET = 8
# Any part of an address but its host may be a password or a key.
_ADDRESS = re.compile(r"\b([a-z][a-z0-9+]{1,10}://)(?:\S*@)?([^\s/?#]*)\S*", re.IGNORECASE)
_TOKEN = re.compile(r"(token=|Bearer )\S+")

# Not the root logger: httpx would write each webhook's address into the file.
_logger = logging.getLogger("dicecam")
_secrets: set[str] = set()


def hide(*secrets: str | None) -> None:
    """Keeps these out of the log, even where an error quotes them."""
    _secrets.update(secret for secret in secrets if secret and len(secret) >= _SHORTEST_SECRET)


def log_to_file(folder: Path) -> None:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    _add(_QuietFile(folder / "dicecam.log", "a", _FILE_BYTES, _OLD_FILES, "utf-8", delay=True))


def be_verbose() -> None:
    if _logger.level != logging.DEBUG:
        _logger.setLevel(logging.DEBUG)
        _add(logging.StreamHandler(sys.stderr))


def reset() -> None:
    """Logs nowhere, until one of the functions above is called."""
    for handler in list(_logger.handlers):
        _logger.removeHandler(handler)
        handler.close()
    _logger.addHandler(logging.NullHandler())
    _logger.setLevel(logging.INFO)


def _add(handler: logging.Handler) -> None:
    handler.setFormatter(_WithoutSecrets("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    _logger.addHandler(handler)


class _WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in sorted(_secrets, key=len, reverse=True):
            text = text.replace(secret, _HIDDEN)
        return _TOKEN.sub(rf"\1{_HIDDEN}", _ADDRESS.sub(r"\1\2", text))


class _QuietFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """The roll log reports a full or read-only disk, so this one need not print a traceback."""
