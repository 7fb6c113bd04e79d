"""The two secrets that open the server: one to control the table, and one only to watch it."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.text import read_text

_VERSION = 1
_SHORTEST = 16


def _new_token() -> str:
    return secrets.token_urlsafe(18)


@dataclass(frozen=True)
class Tokens:
    control: str = field(default_factory=_new_token, repr=False)
    view: str = field(default_factory=_new_token, repr=False)


def load_tokens(path: Path) -> Tokens:
    """Made on first use and then kept, so that addresses pasted into OBS or a Stream Deck go on working."""
    if not path.exists():
        tokens = Tokens()
        write_atomically(path, json.dumps({"version": _VERSION, **asdict(tokens)}, indent=2).encode())
        return tokens
    try:
        stored = json.loads(read_text(path, 10_000))
        tokens = Tokens(str(stored["control"]), str(stored["view"]))
        distinct = tokens.control != tokens.view and min(len(tokens.control), len(tokens.view)) >= _SHORTEST
        if stored["version"] == _VERSION and distinct:
            return tokens
    except (ValueError, LookupError, TypeError):
        pass
    raise DicecamError(f"{path} is damaged: delete it to get new tokens")
