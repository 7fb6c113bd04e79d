"""One running table, with the settings, set, game, camera and outputs that the console can change."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from dicecam.announce.discord import Discord
from dicecam.announce.outbox import Outbox
from dicecam.announce.text_file import TextFile
from dicecam.capture.videos import PlayedVideo, Video
from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.rules import Declaration, Game, declare, load_game, parse_game
from dicecam.session.feed import Feed
from dicecam.sets import load_set
from dicecam.store.log import RollLog
from dicecam.store.settings import Settings, save_settings
from dicecam.table.table import RollListener, Table
from dicecam.tracking.tracker import Tracker

_GAME_FILE = "game.toml"


class Session:
    """`folder` takes the log and what the console saves. `standing` declares a roll for every throw."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        game: Game | None = None,
        standing: Mapping[str, Any] | None = None,
        play: type[Video] = PlayedVideo,
        text_file: Path | None = None,
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.text_file = text_file or folder / "latest-roll.txt"
        self.closed = False
        self._problems: dict[str, str | None] = {}
        self._standing = dict(standing or {})
        self._outboxes: dict[str, Outbox] = {}
        self._configuring = threading.RLock()
        self.game = game or self._saved_game()
        self.dice_set = load_set(settings.set)
        self.table = Table(self.declaration(self._standing), RollLog(folder / "rolls.sqlite"))
        # A restart must not reveal what the GM was holding back.
        self.table.holding = bool(self.table.log.held())
        self.feed = Feed(self.table, self._make_tracker, play)
        self.announce_to("discord", _discord(settings))
        self.announce_to("text file", TextFile(self.text_file))

    @property
    def problems(self) -> list[str]:
        return [problem for problem in (self.table.log.problem, *self._problems.values()) if problem]

    def report(self, topic: str, problem: str | None) -> None:
        """Shows a problem in the console, until its topic is reported again with None."""
        with self.table.changing():
            self._problems[topic] = problem

    def declaration(self, fields: Mapping[str, Any]) -> Declaration:
        """The fields, with the table's habits and numbering."""
        usual = self.settings.rules or (self.game and self.game.rules)
        usual = usual or ("go-first" if self.dice_set.is_go_first else "total")
        numbering = self._standing.get("numbering", self.dice_set.numberings)
        fields = {**self.settings.habits, "numbering": numbering, **fields}
        game = self.game if self.game and self.game.rules == usual else None
        return declare(fields, game, default_rules=usual)

    def configure(self, changes: Mapping[str, Any]) -> None:
        """Changes settings, all or none, and saves them. Naming `set` loads it afresh."""
        with self._configuring:
            before, after = self.settings, self.settings.changed(changes)
            dice_set = load_set(after.set) if "set" in changes else self.dice_set
            discord = _discord(after)
            reopen = (after.source, after.camera) != (before.source, before.camera)
            if reopen:
                try:
                    self.feed.open(after.source, after.camera)
                except DicecamError:
                    self.feed.start(before.source, before.camera)
                    raise
            self.settings, self.dice_set = after, dice_set
            if reopen:
                self.feed.start(after.source, after.camera)
            elif "set" in changes or (after.view, after.tilt_degrees) != (before.view, before.tilt_degrees):
                self.feed.restart_tracking()
            if after.discord_webhook != before.discord_webhook:
                self.announce_to("discord", discord)
            if after.rules != before.rules:
                self._standing = {}
            self.table.stand(self.declaration(self._standing))
            self._save("settings", partial(save_settings, changes, self.folder))

    def use_game(self, text: str | None, name: str = "the game file") -> None:
        game = None if text is None else parse_game(text, name)
        path = self.folder / _GAME_FILE
        with self._configuring:
            self.game, self._standing = game, {}
            self.configure({"rules": game.rules} if game else {})
            self._save("game", partial(write_atomically, path, (text or "").encode()))

    def announce_to(self, name: str, send: RollListener | None) -> None:
        """Adds, replaces or removes the output of this name."""
        with self.table.changing():
            if old := self._outboxes.pop(name, None):
                self.table.roll_listeners.remove(old)
                old.close(wait_s=0)
            self._problems[name] = None
            if send:
                self._outboxes[name] = Outbox(send, partial(self.report, name))
                self.table.roll_listeners.append(self._outboxes[name])

    def close(self) -> None:
        self.closed = True
        self.feed.stop()
        for outbox in self._outboxes.values():
            outbox.close(wait_s=2)
        self.table.log.close()

    def _make_tracker(self) -> Tracker:
        return Tracker(self.dice_set.reader(self.settings.tilt_degrees), self.settings.view)

    def _saved_game(self) -> Game | None:
        path = self.folder / _GAME_FILE
        try:
            with suppress(OSError):
                return load_game(path) if path.stat().st_size else None
        except DicecamError as error:
            self._problems["game"] = str(error)
        return None

    def _save(self, topic: str, write: Callable[[], None]) -> None:
        try:
            write()
            self.report(topic, None)
        except DicecamError as error:
            self.report(topic, f"{error}. The change lasts until dicecam stops.")


def _discord(settings: Settings) -> Discord | None:
    return Discord(settings.discord_webhook) if settings.discord_webhook else None
