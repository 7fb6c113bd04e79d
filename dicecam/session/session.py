"""One running table, with the settings, dice, game, camera and outputs that the console can change."""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dicecam import logs
from dicecam.announce.discord import parse_address
from dicecam.announce.outbox import Outbox, Send
from dicecam.announce.outputs import Outputs
from dicecam.capture.sources import names_a_file, open_source
from dicecam.capture.videos import PlayedVideo, Video
from dicecam.errors import DicecamError
from dicecam.files import clear_drafts, write_atomically
from dicecam.misreads.clips import Clip
from dicecam.rules import Declaration, Form, Game, declaration_form, declare, load_game, parse_game
from dicecam.session.feed import Feed
from dicecam.session.learning import Learning
from dicecam.session.table import Table, Update
from dicecam.session.workers import Workers
from dicecam.sets import load_sets
from dicecam.store.log import RollLog
from dicecam.store.settings import Settings, save_settings
from dicecam.table import events
from dicecam.table.record import RollRecord
from dicecam.table.roll import Roll
from dicecam.table.throws import brings_dice
from dicecam.tracking.throw import Throw
from dicecam.tracking.tracker import Tracker

_GAME_FILE = "game.toml"

_log = logging.getLogger(__name__)


class Session:
    """`folder` takes the log and what the console saves. `standing` declares a roll for every throw.

    One that is not `serving` logs its rolls and leaves the rest alone, so it can run beside one that is.
    """

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        game: Game | None = None,
        standing: Mapping[str, Any] | None = None,
        play: type[Video] = PlayedVideo,
        text_file: Path | None = None,
        serving: bool = True,
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.text_file = text_file or folder / "latest-roll.txt"
        self.closed = False
        self.status: dict[str, object] = {}
        self._problems: dict[str, str | None] = {}
        self._standing = dict(standing or {})
        self._numbering = self._standing.pop("numbering", None)
        self._outboxes: dict[str, Outbox] = {}
        self._settings_listeners: list[Callable[[Settings, Settings], None]] = []
        self._configuring = threading.RLock()
        self._game = game or (self._saved_game() if serving else None)
        self.dice_set = load_sets(settings.sets)
        logs.hide(*settings.secrets)
        if settings.discord_webhook:
            parse_address(settings.discord_webhook)
        standing_declaration = self.declaration(self._standing)

        self._folder_lock = _lock_folder(folder) if serving else None
        clear_drafts(folder, below=True)
        clear_drafts(self.text_file.parent)
        self.log = RollLog(folder / "rolls.sqlite")
        if serving:
            self.log.check()
        self.table = Table(standing_declaration, self.log, lasts=serving)
        self.workers = Workers(self.report)
        self._keep_clip = self.workers.queue_for("keeping a throw's video", partial(Clip.save, home=folder))
        self.table.subscribe(self._announce)
        self.outputs = Outputs(
            folder,
            announce_to=self.announce_to,
            report=self.report,
            picture=self.log.picture,
            text_file=self.text_file if serving else text_file,
            saved=serving,
        )
        self.outputs.use_discord(settings.discord_webhook)
        self._set_the_table()
        self._learning: Learning | None = None
        connect = partial(open_source, play=play, has_pages=serving)
        self.feed = Feed(self.table, self.workers, connect, self._make_tracker, self._take)

    @property
    def game(self) -> Game | None:
        """A game is set aside while the table plays other rules than its own."""
        return self._game if self._game and self._game.rules == self._rules else None

    @property
    def problems(self) -> list[str]:
        return [*self.log.problems, *filter(None, list(self._problems.values()))]

    def report(self, topic: str, problem: str | None) -> None:
        """Shows a problem in the console, until its topic is reported again with None."""
        if problem != self._problems.get(topic):
            _log.info("%s: %s", topic, problem or "mended")
            self._problems[topic] = problem
            self.table.tell()

    def show(self, topic: str, value: object) -> None:
        """Puts JSON in the console's `status`, or takes it out with None."""
        with self.table.lock:
            if value != self.status.get(topic):
                self.status = {key: it for key, it in {**self.status, topic: value}.items() if it is not None}
                self.table.tell()

    def follow(self, name: str, listener: Callable[[Update], object]) -> None:
        """The listener gets every update in order, on a thread of its own. Held rolls are among them."""
        self.table.listeners.append(self.workers.queue_for(name, listener))

    def announce_to(self, name: str, send: Send | None) -> None:
        """Adds, replaces or removes the output of this name. It gets no roll that is held."""
        with self.table.lock:
            if old := self._outboxes.pop(name, None):
                old.close(wait_s=0)
            if send:
                self._outboxes[name] = Outbox(send, partial(self.report, name))
        self.report(name, None)

    def on_settings(self, listener: Callable[[Settings, Settings], None]) -> None:
        """The listener gets the settings before and after each change."""
        self._settings_listeners.append(listener)

    def declaration(self, fields: Mapping[str, Any]) -> Declaration:
        """The fields, with the table's habits and what the rules need to know of its dice."""
        numbering = {"numbering": self._numbering} if self._numbering else {}
        habits = {**self.settings.habits, **self.dice_set.habits, **numbering}
        return declare({**habits, **fields}, self.game, default_rules=self._rules)

    def form(self, values: Mapping[str, Any]) -> Form:
        return declaration_form(values, self.game, default_rules=self._rules)

    def correct(self, roll_id: str, change: Callable[[Roll], Roll]) -> RollRecord:
        """Takes one of `corrections`. The reader learns from it too."""
        before = self.table.roll(roll_id)
        record = self.table.edit(roll_id, change)
        if self._learning:
            self._learning.hear_answers(before, self.table.roll(roll_id))
        return record

    def configure(self, changes: Mapping[str, Any]) -> None:
        """Changes settings, all or none, and saves them. Naming `set` or `sets` loads the dice afresh."""
        with self._configuring:
            before, after = self.settings, self.settings.changed(changes)
            logs.hide(*after.secrets)
            new_dice = bool({"set", "sets"} & changes.keys())
            dice_set = load_sets(after.sets) if new_dice else self.dice_set
            if after.discord_webhook:
                parse_address(after.discord_webhook)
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
            elif (
                new_dice or after.view != self.feed.tracker.view or after.tilt_degrees != before.tilt_degrees
            ):
                self.feed.restart_tracking()
            if after.discord_webhook != before.discord_webhook:
                self.outputs.use_discord(after.discord_webhook)
            if after.rules != before.rules:
                self._standing = {}
            self._set_the_table()
            self._save("settings", partial(save_settings, changes, self.folder))
            for listener in self._settings_listeners:
                listener(before, after)

    def use_game(self, text: str | None, name: str = "the game file") -> None:
        game = None if text is None else parse_game(text, name)
        path = self.folder / _GAME_FILE
        with self._configuring:
            self._game, self._standing = game, {}
            self.configure({"rules": game.rules} if game else {})
            self._save("game", partial(write_atomically, path, (text or "").encode()))

    def close(self) -> None:
        self.closed = True
        self.feed.stop()
        if self._learning:
            self._learning.save()
        for outbox in list(self._outboxes.values()):
            outbox.close()
        self.outputs.close()
        self.workers.stop()
        self.log.close()
        if self._folder_lock:
            self._folder_lock.release()

    @property
    def _rules(self) -> str:
        by_dice = "go-first" if self.dice_set.is_go_first else "total"
        return self.settings.rules or (self._game.rules if self._game else by_dice)

    def _set_the_table(self) -> None:
        standing, initiative = self.declaration(self._standing), self.declaration({"kind": "initiative"})
        self.table.apply(events.Configure(standing, self.settings.players, initiative))

    def _announce(self, record: RollRecord) -> None:
        for outbox in () if record["held"] else self._outboxes.values():
            outbox(record)

    def _make_tracker(self) -> Tracker:
        if self._learning:
            self._learning.save()
        source, tilt_degrees = self.settings.source, self.settings.tilt_degrees
        camera = None if names_a_file(source) else source
        tracker = Tracker(self.dice_set.reader(tilt_degrees), self.settings.view)
        self._learning = Learning(tracker, self.folder, camera, partial(self.show, "pose"))
        self._learning.recall(tilt_degrees)
        return tracker

    def _take(self, throw: Throw) -> None:
        changed, tracker = self.table.take(throw), self.feed.tracker
        if clip := Clip.of(throw, changed, tracker, self.dice_set, self.settings.tilt_degrees):
            self._keep_clip(clip)
        if self._learning and brings_dice(throw):
            self._learning.note_change()
        view = tracker.view
        # The tracker turns a mirrored picture round by itself. It must not wait here for a change of camera.
        if self._folder_lock and view != self.settings.view and self._configuring.acquire(blocking=False):
            try:
                self.configure({"mirror": view.mirror, "area": view.area})
            finally:
                self._configuring.release()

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


def _lock_folder(folder: Path) -> FileLock:
    """Two tables cannot share one saved state. The system drops the lock when its process dies."""
    lock = FileLock(folder / "serve.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise DicecamError(
            f"Another dicecam is serving from {folder}: stop it, or give this one its own DICECAM_HOME"
        ) from None
    except (OSError, NotImplementedError):
        _log.warning("%s cannot be locked", folder)
    return lock
