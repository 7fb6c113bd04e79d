"""The game and rules in play, and the declarations that are made under them."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from dicecam.dice import Doubt
from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.rules import Declaration, Form, Game, declaration_form, declare, load_game, parse_game
from dicecam.rules.checks.editing import with_character
from dicecam.rules.checks.game import CheckGame
from dicecam.rules.checks.rulebook import BUNDLED
from dicecam.rules.checks.sheet import CharacterSheet
from dicecam.rules.fields import by_group
from dicecam.rules.game_file import text_to_edit, with_actor
from dicecam.rules.games import dnd5e_actor
from dicecam.rules.verdict import GM, PLAYER
from dicecam.session.configuration import Configuration, SettingsChange
from dicecam.session.dice import DiceInPlay
from dicecam.session.status import Status
from dicecam.table.players import called
from dicecam.table.roll import Roll
from dicecam.text import choose_name, find_name, name_key, one_line


class GameInPlay:
    """`standing` declares a roll for every throw, until the rules or the game change.

    The setting `game` names a bundled game, whose characters are kept in games/NAME.toml. Without it, the
    game is the file that was last loaded. So a change of game loses nobody.
    """

    def __init__(
        self,
        folder: Path,
        configuration: Configuration,
        status: Status,
        dice: DiceInPlay,
        game: Game | None,
        standing: Mapping[str, Any],
        use_saved: bool,
    ) -> None:
        self._folder = folder
        self._configuration = configuration
        self._status = status
        self._dice = dice
        self._standing = dict(standing)
        self._numbering = self._standing.pop("numbering", None)
        self._loaded = game if game and not game.bundled else self._kept_or_none(None) if use_saved else None
        bundled = (
            game.bundled
            if game
            else find_name(configuration.settings.game or "", BUNDLED)
            if use_saved
            else None
        )
        self._game = (bundled and self._kept_or_none(bundled)) or game or self._loaded
        self._path = (game and game.path) or self._path_of(bundled)
        configuration.react(self._react)

    @property
    def game(self) -> Game | None:
        """A game is set aside while the table plays other rules than its own."""
        return self._game if self._game and self._game.rules == self.rules else None

    @property
    def rules(self) -> str:
        by_dice = self._dice.set.usual_rules or "total"
        return self._configuration.settings.rules or (self._game.rules if self._game else by_dice)

    @property
    def standing(self) -> Declaration:
        return self.declaration(self._standing)

    def declaration(self, fields: Mapping[str, Any]) -> Declaration:
        """The fields, with the table's habits and what the rules need to know of its dice."""
        numbering = {"numbering": self._numbering} if self._numbering else {}
        habits = {**self._configuration.settings.habits, **self._dice.set.habits, **numbering}
        return declare({**habits, **fields}, self.game, default_rules=self.rules)

    def form(self, values: Mapping[str, Any]) -> Form:
        return declaration_form(
            {**values, "colours": self._dice.set.habits["colours"]}, self.game, default_rules=self.rules
        )

    def use(self, text: str | None, name: str = "the game file", doubt: str | None = None) -> None:
        """Plays by this game file, or with None by no game. The console shows a `doubt` about its text."""
        game = None if text is None else parse_game(text, name)
        with self._configuration.lock:
            self._loaded = game
            self._status.report("the game's text", doubt)
            self._status.save("game", partial(write_atomically, self._path_of(None), (text or "").encode()))
            self._configuration.change({"game": None})

    def hear_answers(self, before: Roll, after: Roll) -> None:
        """Saying which group a die is in also says it of that colour, so that nobody is asked twice."""
        roles = [{die.id: die.reading.role for die in roll.dice} for roll in (before, after)]
        if not isinstance(self.game, CheckGame) or all(
            roles[0].get(id, it) == it for id, it in roles[1].items()
        ):
            return
        groups = self.game.coloured_groups.keys() - {PLAYER, GM}
        clear = (die for die in after.counted if die.reading.doubt is not Doubt.COLOUR)
        seen = {(side, die.reading.colour) for die in clear if (side := after.side_of(die)) in groups}
        uses = Counter(colour for _, colour in seen)
        told = [(side, colour) for side, colour in sorted(seen, key=str) if colour and uses[colour] == 1]
        keys, colours = set(map(name_key, groups)), {colour for _, colour in told}
        with self._configuration.lock:
            kept = [it for it in self.standing.groups if it[0] not in keys or it[1] not in colours]
            self._configuration.change({"groups": by_group((*kept, *told))})

    def character(self, name: str) -> CharacterSheet:
        game = self._editable
        return game.written(game.character(name) or choose_name(name, game.characters, "character"))

    def edit(self, was: str | None, sheet: CharacterSheet | None) -> None:
        """Adds, changes or with None removes a character in the game's file. Their player stays theirs."""
        with self._configuration.lock:
            players = self._configuration.settings.players
            self._rewrite(with_character(self._text(), was, sheet))
            if sheet and (player := called(was, players)) and name_key(sheet.name) != name_key(was or ""):
                renamed = player.model_copy(update={"character": one_line(sheet.name)})
                seated = [(renamed if it is player else it).model_dump() for it in players]
                self._configuration.change({"players": seated})

    def import_actor(self, actor: str, source: str) -> list[str]:
        """A table that has no game of checks yet takes up the actor's. Gives words for what was left out."""
        with self._configuration.lock:
            if not isinstance(self.game, CheckGame):
                dnd5e_actor.read_actor(actor, source)
                self._configuration.change({"game": dnd5e_actor.GAME})
            text, notes = with_actor(self._text(), actor, source)
            self._rewrite(text)
            return notes

    @property
    def _editable(self) -> CheckGame:
        if not isinstance(self.game, CheckGame):
            raise DicecamError("Characters are edited here under a bundled game, or a file that has checks")
        return self.game

    def _text(self) -> str:
        """From the file as it is now, since its owner may have edited it meanwhile."""
        game = self._editable
        if not (game.bundled or self._path.is_file()):
            raise DicecamError(f"The game's file is gone from {self._path}: load it again")
        return text_to_edit(self._path if self._path.is_file() else game.game)

    def _rewrite(self, text: str) -> None:
        game = parse_game(text, "the game").read_from(self._path)
        write_atomically(self._path, text.encode(), private=False)
        self._game = game
        if not self._path.is_relative_to(self._folder / "games"):
            self._loaded = game
        try:
            self.declaration(self._standing)
        except DicecamError:
            self._standing.clear()
        self._configuration.change({})

    def _react(self, change: SettingsChange) -> None:
        if change.alters("rules"):
            change.then(self._standing.clear)
        if "game" in change.named:
            name = change.after.game
            game = self._kept(name) if name else self._loaded
            change.then(
                partial(
                    self._take_up, game, (game and game.path) or self._path_of(name), "rules" in change.named
                )
            )

    def _take_up(self, game: Game | None, path: Path, has_rules: bool) -> None:
        """A set that only the last game needed goes with it: under `fate`, every d6 is a Fate die."""
        settings, was = self._configuration.settings, self._game
        self._game, self._path, self._standing = game, path, {}
        changes: dict[str, Any] = {}
        old, new = (each and each.needed_set for each in (was, game))
        if isinstance(game, CheckGame) and not self._dice.set.fits(game.rules):
            changes["sets"] = new
        elif old != new:
            changes["sets"] = [*(it for it in settings.sets if it not in (old, new)), *filter(None, [new])]
        if not has_rules and (game or settings.rules == CheckGame.rules):
            changes["rules"] = game and game.rules
        self._configuration.change(changes)

    def _path_of(self, bundled: str | None) -> Path:
        if bundled is None:
            return self._folder / "game.toml"
        return self._folder / "games" / f"{choose_name(bundled, BUNDLED, 'game')}.toml"

    def _kept(self, bundled: str | None) -> Game | None:
        with suppress(OSError):
            if (path := self._path_of(bundled)).stat().st_size:
                return load_game(path)
        return parse_game(f'game = "{bundled}"') if bundled else None

    def _kept_or_none(self, bundled: str | None) -> Game | None:
        """A damaged file must not keep the table from opening."""
        try:
            return self._kept(bundled)
        except DicecamError as error:
            self._status.report("game", str(error))
            return None
