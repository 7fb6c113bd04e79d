"""The running table: it takes events from any thread, stores each step, and then tells its listeners."""

import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any

from dicecam.capture.pictures import encode_jpeg
from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import Declaration
from dicecam.session.mats import Lying, TrayContents
from dicecam.store.changes import Change
from dicecam.store.database import IN_MEMORY
from dicecam.store.log import RollLog
from dicecam.store.saved_table import load_state, state_json
from dicecam.table import corrections, events
from dicecam.table.audience import Audience, is_site
from dicecam.table.machine import advance
from dicecam.table.record import RollRecord
from dicecam.table.recording import public_view, record_of, roll_of
from dicecam.table.roll import Roll
from dicecam.table.state import TableState
from dicecam.table.step import Moment, Step
from dicecam.table.trays import MAIN, MatChange, Tray
from dicecam.table.typed_text import typed_event
from dicecam.tracking.throw import Throw

_STORED_PICTURE_SIDE = 1920
_DEALS_REMEMBERED = 200

_log = logging.getLogger(__name__)

ThrowListener = Callable[[Throw], None]


@dataclass(frozen=True)
class Update:
    """Something that a page may show has changed. It is in the log already."""

    number: int
    state: TableState
    rolls: tuple[RollRecord, ...] = ()
    """Whole, secrets included."""
    changes: tuple[Change, ...] = ()
    """What the public may hear of them."""
    erased: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """About dice that landed and belong to no roll."""


class Table:
    """One that `lasts` takes up the state that the log has saved. Any other starts afresh, at roll 1."""

    def __init__(self, standing: Declaration, log: RollLog | None = None, lasts: bool = False) -> None:
        self.lock = threading.RLock()
        self.log = log or RollLog(IN_MEMORY)
        self.log.is_watching = not lasts
        self.state = load_state(self.log, standing) if lasts else TableState(standing)
        self.listeners: list[Callable[[Update], None]] = []
        """Called with the table locked, so they only put the update in a queue."""
        self.updates = 0
        self.diverted_to: str | None = None
        self.notes: tuple[str, ...] = ()
        """About the dice of the latest throw, if they made no roll."""
        self._lasts = lasts
        self._saved = state_json(self.state)
        self._diversion: ThrowListener | None = None
        self._mats: dict[str, TrayContents] = {}
        self._dealt = deque([(0, self.state.latest)], maxlen=_DEALS_REMEMBERED)
        """Which roll last took dice, by the revision from which it had."""

    @property
    def in_play(self) -> Roll | None:
        return self.state.in_play

    def hides(self, tray: Tray = MAIN) -> bool:
        """Whether what lies in the tray is not for the audience."""
        state, is_diverted = self.state, self.diverted_to is not None and tray.id == MAIN.id
        is_awaited = any(is_site(play.roll.audience) for play in state.open)
        return state.holding or tray.secret or is_diverted or is_awaited or self._mat(tray.id).has_secrets

    def lying_in(self, tray_id: str = MAIN.id) -> list[Lying]:
        with self.lock:
            return self._mat(tray_id).lying([play.roll for play in self.state.plays if not play.roll.undone])

    def subscribe(self, listener: Callable[[RollRecord], object]) -> None:
        """Each new or changed roll, held ones included, in order."""

        def pass_on(update: Update) -> None:
            for record in update.rolls:
                listener(record)

        self.listeners.append(pass_on)

    def apply(self, event: events.Event) -> tuple[RollRecord, ...]:
        """Gives the rolls that changed."""
        return self._commit(event)[1]

    def tell(self, **news: Any) -> None:
        """Takes the fields of an `Update`. Also for what is no event, such as a camera's status."""
        with self.lock:
            self.updates += 1
            for listener in self.listeners:
                listener(Update(self.updates, self.state, **news))

    def take(self, throw: Throw, tray: Tray = MAIN, with_picture: bool = True) -> tuple[RollRecord, ...]:
        diversion = self._diversion if tray.id == MAIN.id else None
        with self.lock:
            self._mat(tray.id).see(throw.lying)
            self.notes = self.notes if throw.lying else ()
            if not diversion:
                thrown = self._mat(tray.id).with_secrets_kept(throw.thrown, self._revealed_with(throw, tray))
                event = events.Thrown(_without_pictures(replace(throw, thrown=thrown), tray))
                return self._commit(event, throw if with_picture else None)[1]
            self.tell()
        diversion(throw)
        return ()

    def forget_the_mat(self, tray: Tray = MAIN) -> None:
        """For a new tracker, which will say what it finds but not what has gone."""
        with self.lock:
            self._mats.pop(tray.id, None)
            self.lose_sight(tray)

    def lose_sight(self, tray: Tray = MAIN) -> None:
        self.apply(events.LostSight(tray.id))

    def divert(self, listener: ThrowListener | None, purpose: str = "a calibration") -> None:
        """Until this is called with None, the main tray's throws go to the listener and make no roll."""
        with self.lock:
            if listener and self._diversion:
                raise DicecamError(f"The camera is in use for {self.diverted_to}: finish that first")
            self._diversion, self.diverted_to = listener, purpose if listener else None
            self.tell()

    def roll(self, roll_id: str) -> Roll:
        play = self.state.play(roll_id)
        return play.roll if play and play.roll.dice else roll_of(self.log.get(roll_id))

    def latest(self, seen: int | None = None) -> Roll | None:
        """The roll that last took dice, of those that stand. With `seen`, as of that revision."""
        known = [
            roll_id for revision, roll_id in self._dealt if roll_id and (seen is None or revision <= seen)
        ]
        unheard_of = {roll_id for _, roll_id in self._dealt} - set(known)
        logged = (
            record["id"] for record in self.log.newest_first(own=True) if record["id"] not in unheard_of
        )
        rolls = (self.roll(it) for it in chain(reversed(known), logged) if self.log.has(it))
        return next((roll for roll in rolls if not roll.undone), None)

    def apply_to(self, roll_id: str, event_for: Callable[[Roll], events.Event]) -> RollRecord:
        """Applies an event to any roll, however old, and gives that roll."""
        with self.lock:
            self.apply(event_for(self.roll(roll_id)))
            return self.log.get(roll_id)

    def edit(self, roll_id: str, change: Callable[[Roll], Roll]) -> RollRecord:
        """Takes one of `corrections`."""
        return self.apply_to(roll_id, lambda roll: events.Correct(change(roll)))

    def enter(self, readings: Sequence[Reading], who: str | None = None) -> RollRecord:
        """Gives the roll that the first of these dice went to."""
        return self._enter(events.Typed(tuple(readings), who))

    def type(self, typed: Mapping[str, str], who: str | None = None, into: str | None = None) -> RollRecord:
        """Takes the text for each side. Bare values are the dice that are wanted next."""
        with self.lock:
            return self._enter(typed_event(self.state, typed, who, into))

    def declare(
        self,
        declaration: Declaration,
        audience: Audience | None = None,
        seat: str | None = None,
        asker: str | None = None,
    ) -> str:
        """Gives the declaration's id. `events.Declare` explains the arguments."""
        return self._commit(events.Declare(declaration, audience, seat, asker))[0].moment.unique

    def cancel(self, declaration_id: str | None = None) -> None:
        self.apply(events.Cancel(declaration_id))

    def undo(self, seen: int | None = None) -> RollRecord:
        with self.lock:
            latest = self.latest(seen)
            if latest is None:
                raise DicecamError("There is no roll to undo")
            return self.set_undone(latest.id, True)

    def set_undone(self, roll_id: str, undone: bool) -> RollRecord:
        return self.apply_to(roll_id, events.Undo if undone else events.Restore)

    def leave_out(self, roll_id: str, die_id: int) -> RollRecord:
        with self.lock:
            roll = self.roll(roll_id)
            die = roll.die(die_id)
            if roll.dice == (die,) and not (die.reading.sure or corrections.replaced_by(roll, die)):
                return self.set_undone(roll_id, True)
            return self.edit(roll_id, lambda roll: corrections.remove_die(roll, die_id))

    def split(self, roll_id: str, die_ids: Sequence[int]) -> RollRecord:
        """Gives the roll that the dice went to."""
        with self.lock:
            roll, source = self.roll(roll_id), None
            if die_ids and (came_from := roll.die(die_ids[0]).came_from):
                with suppress(DicecamError):
                    source = self.roll(came_from)
            return self.apply(events.Split(roll, tuple(die_ids), source))[-1]

    def join(self, roll_id: str, into: str | None = None) -> RollRecord:
        """Without `into`, they go to the roll before, unless that is another player's and has not failed."""
        with self.lock:
            roll = self.roll(roll_id)
            earlier = (it for it in self.log.newest_first(roll_id, own=True) if not it["undone"])
            before = next(earlier, None)
            if (
                before
                and roll.player
                and before["player"] not in (None, roll.player)
                and before["outcome"] != "failure"
            ):
                before = next((it for it in earlier if it["player"] == roll.player), before)
            if not (into := into or (before["id"] if before else None)):
                raise DicecamError("There is no earlier roll to join")
            return self.apply_to(into, lambda other: events.Join(roll, other))

    def erase(self, roll_id: str) -> tuple[str, ...]:
        """Rolls that were joined to it hold the same dice, so they go too. Gives the ids of all."""
        with self.lock:
            ids, into = [roll_id], self.log.get(roll_id)["joined_to"]
            if into and self.log.has(into):
                raise DicecamError(
                    f"Its dice are in roll {self.log.get(into)['roll']}: split them off, or erase that one"
                )
            for each in ids:
                with suppress(DicecamError):
                    ids += {die["came_from"] for die in self.log.get(each)["dice"] if die["came_from"]} - set(
                        ids
                    )
            self.apply(events.Erase(tuple(ids)))
            return tuple(ids)

    def pause(self, paused: bool) -> None:
        self.apply(events.Pause(paused))

    def hold(self) -> None:
        self.apply(events.Hold())

    def reveal(self) -> None:
        with self.lock:
            held = []
            for roll_id in self.state.secrets:
                with suppress(DicecamError):  # One that is damaged in the log must not keep the hold on.
                    held.append(self.roll(roll_id))
            self.apply(events.Reveal(tuple(held)))

    def _mat(self, tray_id: str) -> TrayContents:
        return self._mats.setdefault(tray_id, TrayContents(tray_id))

    def _revealed_with(self, throw: Throw, tray: Tray) -> set[str]:
        """The held rolls of these dice that get out no later than this throw does."""
        is_held, secret = self.state.holding or tray.secret, self._mat(tray.id).secret
        rolls = {secret.get(track) for track in throw.thrown if is_held}
        return {it for it in self.state.secrets if it in rolls and not self.roll(it).undone}

    def _enter(self, typed: events.Typed) -> RollRecord:
        step, records = self._commit(typed)
        return next(record for record in records if record["id"] == step.dealt[0])

    def _commit(self, event: events.Event, throw: Throw | None = None) -> tuple[Step, tuple[RollRecord, ...]]:
        with self.lock:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            step = advance(self.state, event, Moment(now, secrets.token_hex(5), time.monotonic()))
            records = tuple(
                record_of(roll) if roll.held or not roll.shown else roll.shown for roll in step.rolls
            )
            tray_id = event.change.tray.id if isinstance(event, events.Thrown) else None
            for mat in self._mats.values():
                mat.follow(step, mat.tray == tray_id)
            changes = self._changes(step, records, isinstance(event, events.Reveal | events.Disclose))
            state = state_json(step.state) if self._lasts else None
            if records or step.erased or (state and state != self._saved):
                pictures = self._pictures(step, throw, tray_id)
                self.log.save(*records, state=state, pictures=pictures, changes=changes, erased=step.erased)
                self._saved = state or self._saved
            notes = tuple(it.words for _, it in step.aside if it.reading.doubt is not Doubt.MAYBE_NO_DIE)
            self.state, self.notes = step.state, notes or (() if records else self.notes)
            self._dealt += ((step.state.revision, roll_id) for roll_id in step.dealt)
            changed = ", ".join(f"roll {record['roll']} is {record['state']}" for record in records)
            _log.debug("%s: %s", type(event).__name__, changed or f"the table is {step.state.phase}")
            self.tell(rolls=records, changes=changes, erased=step.erased, notes=notes)
            return step, records

    def _changes(self, step: Step, records: Sequence[RollRecord], is_revealed: bool) -> tuple[Change, ...]:
        """What is news is decided here, once, for every output."""
        log, changes = self.log, list[Change]()
        for record in filter(None, (public_view(each) for each in records if each["id"] in step.told)):
            roll_id, before = record["id"], log.public(record["id"])
            was_decided = (before and before["state"] == "decided") or log.was_news(roll_id)
            is_news = record["state"] == "decided" and not (record["undone"] or was_decided)
            is_live = (
                (is_revealed and not was_decided)
                or not before
                or roll_id in (*step.dealt, step.state.public.in_play)
            )
            changes.append(Change(log.last_change + len(changes) + 1, roll_id, record, is_news, is_live))
        for roll_id in filter(log.public, step.erased):
            changes.append(Change(log.last_change + len(changes) + 1, roll_id, None))
        return tuple(changes)

    def _pictures(self, step: Step, throw: Throw | None, tray_id: str | None) -> dict[tuple[str, int], bytes]:
        @cache
        def of_the_throw(*showing: str) -> bytes:
            assert throw and tray_id
            return encode_jpeg(
                self._mat(tray_id).without_secrets(throw.picture, showing), _STORED_PICTURE_SIDE
            )

        pictures: dict[tuple[str, int], bytes] = {}
        for new in step.pictures:
            if new.copy_of is None and throw:
                pictures[new.roll, new.number] = of_the_throw(
                    *{new.roll} & set(self._mat(tray_id or "").secret.values())
                )
            elif new.copy_of and (found := pictures.get(new.copy_of) or self.log.picture(*new.copy_of)):
                pictures[new.roll, new.number] = found
        return pictures


def _without_pictures(throw: Throw, tray: Tray) -> MatChange:
    height, width = throw.picture.shape[:2]
    return MatChange(
        tray,
        throw.time_s,
        throw.mat,
        (width, height),
        throw.thrown,
        throw.lying,
        throw.moved,
        throw.reread,
        throw.withdrawn,
        throw.waited_s,
    )
