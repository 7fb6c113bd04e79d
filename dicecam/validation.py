"""Pydantic's refusals, in words for people."""

from collections.abc import Mapping
from typing import Any

from dicecam.text import listed, quoted

_ADVICE = {
    "less_than_equal": "the most is {le:g}",
    "greater_than_equal": "the least is {ge:g}",
    "less_than": "it must be below {lt:g}",
    "greater_than": "it must be above {gt:g}",
    "string_too_long": "the limit is {max_length} letters",
    "string_too_short": "it takes at least {min_length} letters",
    "too_long": "the limit is {max_length} of them",
    "too_short": "it takes at least {min_length}",
    "finite_number": "give a number",
    "literal_error": "choose {expected}",
    "enum": "choose {expected}",
    "value_error": "{error}",
}
_ADVICE_BY_TYPE = {
    "int": "give a whole number",
    "float": "give a number",
    "bool": "give true or false",
    "string": "give some text",
    "list": "give a list",
    "tuple": "give a list",
    "dict": "give names with their values",
    "model": "give names with their values",
}


def refusal(error: Mapping[str, Any], names: Mapping[str, str] | None = None) -> str:
    """One of `ValidationError.errors()` as a sentence. `names` has what people call some of the fields."""
    kind, fields = error["type"], [part for part in error["loc"] if isinstance(part, str)]
    name = (names or {}).get(fields[-1], fields[-1].replace("_", " ")) if fields else "entry"
    if kind == "missing":
        return f"the {name} is {'incomplete' if isinstance(error['loc'][-1], int) else 'missing'}"
    if kind == "extra_forbidden":
        return f"there is nothing here called {quoted(fields[-1])}"
    advice = _ADVICE.get(kind) or _ADVICE_BY_TYPE.get(kind.partition("_")[0], "check how it is written")
    given = error["input"]
    if given == "":
        return f"the {name} cannot be empty"
    shown = quoted(listed(given) if isinstance(given, list | tuple) else given)
    return f"the {name} cannot be {shown}: {advice.format_map(error.get('ctx', {}))}"
