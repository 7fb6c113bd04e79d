"""Reading a game file: its version, and which system it is for."""

from pathlib import Path

from dicecam.errors import DicecamError
from dicecam.rules.double_die_game import DoubleDieGame
from dicecam.rules.fields import whole_number, words
from dicecam.rules.game import Game
from dicecam.rules.go_first_game import GoFirstGame
from dicecam.rules.limits import MAX_GAME_FILE_BYTES
from dicecam.rules.section import Section
from dicecam.rules.typed_toml import parse_toml
from dicecam.text import choose_name, name_key, read_text

FORMAT_VERSION = 1
_GAMES: dict[str, type[GoFirstGame] | type[DoubleDieGame]] = {
    game.rules: game for game in (GoFirstGame, DoubleDieGame)
}
_HEADER = ("version", "rules", "title")


def load_game(path: str | Path) -> Game:
    return parse_game(read_text(path, MAX_GAME_FILE_BYTES), str(path))


def parse_game(text: str, source: str = "the game file") -> Game:
    """`source` is what error messages call the text."""
    if len(text) > MAX_GAME_FILE_BYTES:
        raise DicecamError(f"{source} is too large: the limit is {MAX_GAME_FILE_BYTES / 1_000_000:g} MB")
    file = Section(parse_toml(text, source), source)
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
