"""Pairs of symbols that cancel one for one, and how people write them: "success/failure, hit/block"."""

import re

from dicecam.errors import DicecamError
from dicecam.rules import fields
from dicecam.sets.markings import symbols_in
from dicecam.text import quoted

Pairs = tuple[tuple[str, str], ...]
_MOST_PAIRS = 20


def parse_pairs(typed: str) -> Pairs:
    items = [item.strip() for item in re.split("[,;]", fields.plain(typed), maxsplit=_MOST_PAIRS)]
    if len(items) > _MOST_PAIRS:
        raise DicecamError(f"a set has at most {_MOST_PAIRS} cancelling pairs")
    return tuple(dict.fromkeys(_parse_pair(item) for item in items if item))


def pairs_text(pairs: Pairs) -> str:
    return ", ".join("/".join(pair) for pair in pairs)


def _parse_pair(item: str) -> tuple[str, str]:
    names = re.split(r" ?[/=:] ?| (?:vs\.?|v|cancels) ", item)
    symbols = [symbols_in(name) for name in names] if len(names) == 2 and all(names) else []
    if [len(each) for each in symbols] != [1, 1] or symbols[0] == symbols[1]:
        raise DicecamError(f"write two symbols that cancel as success/failure, not {quoted(item)}")
    return symbols[0][0], symbols[1][0]
