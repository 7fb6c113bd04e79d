"""A declaration's fields in an address, as a Stream Deck sends them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote, unquote_plus, urlencode

_PLUSES = re.compile(r"\[[^\]]*\]|#.*|\s*\+[+\s]*")
"""A label is matched whole, so that the pluses in it are taken for spaces."""
_ENDS_A_TERM = re.compile(r"([\d)\]!%]|\d[a-z]+|\b(df|adv|dis))$", re.IGNORECASE)
_BEGINS_A_TERM = re.compile(r"[\d(]|[dw][\d%f]", re.IGNORECASE)
_LONGEST_NOTATION = 1000


def fields_in(query: str) -> dict[str, Any]:
    """A name that is given twice makes a list, as in `bonus=2&bonus=4`."""
    given = defaultdict(list)
    for raw_name, _, text in (pair.partition("=") for pair in query.split("&") if pair):
        name = unquote_plus(raw_name)
        given[name].append(_notation(text) if name.lower() == "notation" else unquote_plus(text))
    fields = {name: ",".join(texts) for name, texts in given.items() if name != "token"}
    return {name: {"true": True, "false": False}.get(text, text) for name, text in fields.items()}


def query_for(fields: Mapping[str, Any]) -> str:
    """The reverse of `fields_in`."""
    return urlencode(
        {name: "true" if it is True else it for name, it in fields.items()}, True, quote_via=quote
    )


def _notation(raw: str) -> str:
    """In an address a plus stands for a space, but people type `1d20+5+d4` and mean a sum."""
    if "%2b" in raw.lower() or len(raw) > _LONGEST_NOTATION:
        return unquote_plus(raw)
    text = unquote(raw)

    def meant(pluses: re.Match[str]) -> str:
        if pluses[0][0] in "[#":
            return pluses[0].replace("+", " ")
        is_sum = _ENDS_A_TERM.search(text, 0, pluses.start()) and _BEGINS_A_TERM.match(text, pluses.end())
        return "+" if is_sum else " "

    return _PLUSES.sub(meant, text)
