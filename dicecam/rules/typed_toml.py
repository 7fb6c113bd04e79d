"""TOML as people type and paste it, for game files and sets."""

import re
import tomllib
import unicodedata
from typing import Any

from dicecam.errors import DicecamError
from dicecam.text import quoted

# Strings and comments are matched only so that nothing inside them is taken for a name.
_TOKEN = re.compile(
    r'''(?P<keep> """.*?""" | \'\'\'.*?\'\'\' | "(?:\\.|[^"\\\n])*"? | '[^'\n]*'? | \#[^\n]* )
      | [\u201c\u201d\u201e] (?P<curly> [^\u201c\u201d\n"]* ) [\u201c\u201d]
      | (?P<code_fence> ``` \w* )
      | (?P<odd_space> [^\S\n] )
      | (?P<bare> [^\s"\#=.,\[\]{}] [^\n"\#=.,\[\]{}]* ) (?P<ending> [=.\]]? )''',
    re.VERBOSE | re.DOTALL,
)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """`source` is what error messages call the text."""
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    try:
        return tomllib.loads(_TOKEN.sub(_as_toml, text))
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        if place is None:
            problem = "it is nested too deeply" if isinstance(error, RecursionError) else error
            last_line = text.rstrip().count("\n") + 1
            raise DicecamError(f"{source}, by line {last_line}: not valid TOML: {problem}") from None
        line = text.split("\n")[int(place[1]) - 1]
        problem = str(error)[: place.start()]
        hint = ': put text in straight quotes, as in "d6"' if problem == "Invalid value" else ""
        raise DicecamError(f"{source}, line {place[1]}: {problem} in {quoted(line)}{hint}") from None


def _as_toml(token: re.Match[str]) -> str:
    """Mends what people write and TOML refuses: curly quotes, and bare names with spaces or accents."""
    if token["curly"] is not None:
        return f'"{token["curly"]}"'
    if token["code_fence"]:
        return ""  # Left on a file that was pasted from a chat.
    if token["odd_space"]:
        return token["odd_space"] if token["odd_space"] == "\r" else " "
    if not token["ending"]:
        return token[0]
    name = token["bare"].rstrip()
    return (name if re.fullmatch(r"[A-Za-z0-9_+:-]+", name) else f'"{name}"') + token["ending"]
