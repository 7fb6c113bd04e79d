"""Reading a game: a bundled one by its name, or a file with its version and the system that it is for."""

import os
from pathlib import Path
from typing import Annotated

from dicecam.errors import DicecamError
from dicecam.paths import user_path
from dicecam.rules.checks.editing import with_character
from dicecam.rules.checks.game import CheckGame
from dicecam.rules.checks.rulebook import BUNDLED, rulebook_part
from dicecam.rules.declaring import SYSTEMS
from dicecam.rules.fields import whole_number
from dicecam.rules.game import Game
from dicecam.rules.games import dnd5e_actor
from dicecam.rules.limits import MAX_ACTOR_BYTES, MAX_GAME_FILE_BYTES
from dicecam.schema import Section, parse_toml, typed, validate
from dicecam.text import choose_name, decode, find_name, listed, name_key, read_bytes, read_text

FORMAT_VERSION = 2
"""Version 2 only added checks, so a version 1 file is read as it is."""
_GAMES = {name: system.game for name, system in SYSTEMS.items() if system.game}


def _version(text: str) -> int:
    if not 1 <= (version := whole_number(text, "the version")) <= FORMAT_VERSION:
        raise DicecamError(
            f"this dicecam reads up to version {FORMAT_VERSION}: upgrade it, or correct the version"
        )
    return version


class _Header(Section):
    """Read before the rest, since a newer version may have tables that this one would refuse."""

    version: Annotated[int, typed(_version)] = FORMAT_VERSION
    rules: Annotated[str, typed(lambda rules: choose_name(rules, _GAMES, "rules"))] = ""


def bundled_games() -> dict[str, Game]:
    return {name: load_game(name) for name in BUNDLED}


def load_game(path: str | Path) -> Game:
    """From a file, from a Foundry actor, or by a bundled game's name."""
    if Path(path).suffix.lower() == ".json":
        text, notes = with_actor("", read_text(path, MAX_ACTOR_BYTES), str(path))
        return validate(CheckGame, parse_toml(text, str(path)), str(path)).noting(notes)
    if bundled_name(path):
        return parse_game(text_to_edit(path), str(path))
    return parse_game(read_text(path, MAX_GAME_FILE_BYTES), str(path)).read_from(user_path(path).absolute())


def with_actor(text: str, actor: str, source: str) -> tuple[str, list[str]]:
    """A game file's text with a Foundry actor as one more character, and words for what was left out."""
    text = text if text.strip() else f'game = "{dnd5e_actor.GAME}"\n'
    game = parse_game(text)
    if not isinstance(game, CheckGame) or game.game != dnd5e_actor.GAME:
        raise DicecamError(f"an actor can only join a game that builds on {dnd5e_actor.GAME}")
    sheet, notes = dnd5e_actor.read_actor(actor, source)
    if known := game.character(sheet.name):
        # What the table added by hand outlasts a second import.
        old = game.written(known)
        sheet.variables |= {
            key: it for key, it in old.variables.items() if not find_name(key, sheet.variables)
        }
        sheet.rolls |= {key: it for key, it in old.rolls.items() if not find_name(key, sheet.rolls)}
    text = with_character(text, sheet.name, sheet)
    parse_game(text, source)
    return text, notes


def bundled_name(path: str | Path) -> str | None:
    """A bare word that names no file is taken for a bundled game."""
    if isinstance(path, Path) or not name_key(path).isalnum() or os.path.isfile(path):  # noqa: PTH113
        return None
    return choose_name(path, BUNDLED, "game or file")


def text_to_edit(path: str | Path) -> str:
    if name := bundled_name(path):
        return f'game = "{name}"\n'
    text, doubt = decode(read_bytes(path, MAX_GAME_FILE_BYTES), str(path))
    if doubt:  # Saving it again would make garbled names permanent.
        raise DicecamError(doubt)
    return text


def parse_game(text: str, source: str = "the game file") -> Game:
    """`source` is what error messages call the text."""
    if len(text) > MAX_GAME_FILE_BYTES:
        raise DicecamError(f"{source} is too large: the limit is {MAX_GAME_FILE_BYTES / 1_000_000:g} MB")
    file = parse_toml(text, source)
    header = {key: file.pop(key) for key in list(file) if name_key(key) in _Header.model_fields}
    rules = validate(_Header, header, source, text).rules or (
        CheckGame.rules if rulebook_part(file) else None
    )
    if not rules:
        choices = listed((f'"{name}"' for name in _GAMES if name != CheckGame.rules), "or")
        raise DicecamError(f'{source}: start the file with rules = {choices}, or with game = "NAME"')
    return validate(_GAMES[rules], file, source, text)
