"""JSON that shows when a byte of it has changed. SQLite checks its own structure, but not what is in it."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

_SEAL = b', "checksum": "%08x"}'
_SEAL_BYTES = len(_SEAL % 0)


def seal(fields: Mapping[str, Any]) -> str:
    """Still a JSON object, for those who open the log with other tools."""
    body = json.dumps(fields).encode()[:-1]
    return (body + _SEAL % zlib.crc32(body)).decode()


def unseal(text: bytes) -> dict[str, Any] | None:
    """None unless it is as it was sealed."""
    body = text[:-_SEAL_BYTES]
    return dict(json.loads(body + b"}")) if text[-_SEAL_BYTES:] == _SEAL % zlib.crc32(body) else None
