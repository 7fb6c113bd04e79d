"""Reading a game file's TOML."""

import re
import tomllib
from pathlib import Path
from typing import Any

from dicecam.errors import DicecamError
from dicecam.rules.double_die_game import DoubleDieGame
from dicecam.rules.fields import whole_number, words
from dicecam.rules.game import Game
from dicecam.rules.go_first_game import GoFirstGame
from dicecam.rules.limits import MAX_GAME_FILE_BYTES
from dicecam.rules.section import Section
from dicecam.text import choose_name, name_key, quoted, read_text

FORMAT_VERSION = 1
_GAMES: dict[str, type[GoFirstGame] | type[DoubleDieGame]] = {
    game.rules: game for game in (GoFirstGame, DoubleDieGame)
}
_HEADER = ("version", "rules", "title")

# Strings and comments are matched only so that nothing inside them is taken for a name.
_TOKEN = re.compile(
    r'''(?P<keep> """.*?""" | \'\'\'.*?\'\'\' | "(?:\\.|[^"\\\n])*"? | '[^'\n]*'? | \#[^\n]* )
      | [\u201c\u201d\u201e] (?P<curly> [^\u201c\u201d\n"]* ) [\u201c\u201d]
      | (?P<code_fence> ``` \w* )
      | (?P<odd_space> [^\S\n] )
      | (?P<bare> [^\s"\#=.,\[\]{}] [^\n"\#=.,\[\]{}]* ) (?P<ending> [=.\]]? )''',
    re.VERBOSE | re.DOTALL,
)


def load_game(path: str | Path) -> Game:
    return parse_game(read_text(path, MAX_GAME_FILE_BYTES), str(path))


def parse_game(text: str, source: str = "the game file") -> Game:
    """`source` is what error messages call the text."""
    if len(text) > MAX_GAME_FILE_BYTES:
        raise DicecamError(f"{source} is too large: the limit is {MAX_GAME_FILE_BYTES / 1_000_000:g} MB")
    file = Section(_parse_toml(text.removeprefix("\ufeff"), source), source)
    header = {name_key(entry.name): entry for entry in file.entries()}
    if "version" in header:
        header["version"].read(_check_version)
    if "rules" not in header:
        raise file.error('start the file with rules = "go-first" or rules = "double-die"')
    game = _GAMES[header["rules"].read(lambda rules: choose_name(rules, _GAMES, "rules"))]
    keys = file.fixed_keys(*_HEADER, *game.TABLES)
    return game.read(keys.optional("title", words) or "", keys)


def _check_version(text: str) -> None:
    if whole_number(text, "the version") != FORMAT_VERSION:
        raise DicecamError(f"this dicecam reads version {FORMAT_VERSION}: upgrade it, or correct the version")


def _parse_toml(text: str, source: str) -> dict[str, Any]:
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
