"""The running table: it takes events from any thread, stores each step, and then tells its listeners."""

import logging
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from dicecam.capture.pictures import encode_jpeg
from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State
from dicecam.store.database import IN_MEMORY
from dicecam.store.log import RollLog
from dicecam.store.saved_table import load_state, state_json
from dicecam.table import events
from dicecam.table.machine import advance
from dicecam.table.record import RollRecord
from dicecam.table.roll import Roll
from dicecam.table.state import TableState
from dicecam.table.step import Moment, Step
from dicecam.table.throws import brings_dice
from dicecam.tracking.throw import Throw

_STORED_PICTURE_SIDE = 1920

_log = logging.getLogger(__name__)

ThrowListener = Callable[[Throw], None]


@dataclass(frozen=True)
class Update:
    """Something that a page may show has changed. Its rolls are in the log already."""

    number: int
    state: TableState
    rolls: tuple[RollRecord, ...] = ()
    notes: tuple[str, ...] = ()
    """About dice that landed and belong to no roll."""


class Table:
    """One that `lasts` takes up the state that the log has saved. Any other starts afresh, at roll 1."""

    def __init__(self, standing: Declaration, log: RollLog | None = None, lasts: bool = False) -> None:
        self.lock = threading.RLock()
        self.log = log or RollLog(IN_MEMORY)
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
        self._lying: dict[int, Reading] = {}

    @property
    def in_play(self) -> Roll | None:
        return self.state.in_play

    @property
    def is_private(self) -> bool:
        """Whether the dice on the mat are not for the audience."""
        return self.state.holding or self.diverted_to is not None

    @property
    def lying(self) -> list[tuple[Reading, int | None]]:
        """The dice on the mat, as corrected, each with its id in the roll in play if it has one."""
        with self.lock:
            pool = {die.track: die for die in self.in_play.dice} if self.in_play else {}
            return [
                (replace(pool[track].reading, box=seen.box), pool[track].id)
                if track in pool
                else (seen, None)
                for track, seen in self._lying.items()
                if track in pool or seen.doubt is not Doubt.MAYBE_NO_DIE
            ]

    def subscribe(self, listener: Callable[[RollRecord], object]) -> None:
        """Each new or changed roll, held ones included, in order."""

        def pass_on(update: Update) -> None:
            for record in update.rolls:
                listener(record)

        self.listeners.append(pass_on)

    def apply(self, event: events.Event, jpeg: bytes | None = None) -> tuple[RollRecord, ...]:
        """Gives the rolls that changed. `jpeg` is the picture of a throw."""
        with self.lock:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            step = advance(self.state, event, Moment(now, secrets.token_hex(5)))
            records = tuple(roll.to_json() for roll in step.rolls)
            self._store(step, records, jpeg)
            self.state, self.notes = step.state, step.notes or (() if records else self.notes)
            changed = ", ".join(f"roll {record['roll']} is {record['state']}" for record in records)
            _log.debug("%s: %s", type(event).__name__, changed or f"the table is {step.state.phase}")
            self.tell(records, step.notes)
            return records

    def tell(self, rolls: tuple[RollRecord, ...] = (), notes: tuple[str, ...] = ()) -> None:
        """Also for changes that are no event, such as the camera's status."""
        with self.lock:
            self.updates += 1
            for listener in self.listeners:
                listener(Update(self.updates, self.state, rolls, notes))

    def take(self, throw: Throw) -> tuple[RollRecord, ...]:
        diversion = self._diversion
        may_be_kept = not diversion and (throw.thrown or throw.moved or throw.reread)
        jpeg = encode_jpeg(throw.picture, _STORED_PICTURE_SIDE) if may_be_kept else None
        with self.lock:
            self._lying = throw.lying
            self.notes = self.notes if throw.lying else ()
            if not diversion:
                return self.apply(events.Thrown(throw), jpeg)
            self.tell()
        if brings_dice(throw) or throw.reread:
            diversion(throw)
        return ()

    def forget_the_mat(self) -> None:
        """For a new tracker, which will say what it finds but not what has gone."""
        with self.lock:
            self._lying = {}
            self.apply(events.LostSight())

    def divert(self, listener: ThrowListener | None, purpose: str = "a calibration") -> None:
        """Until this is called with None, throws go to the listener and make no roll and no log entry."""
        with self.lock:
            if listener and self._diversion:
                raise DicecamError(f"The camera is in use for {self.diverted_to}: finish that first")
            self._diversion, self.diverted_to = listener, purpose if listener else None
            self.tell()

    def roll(self, roll_id: str) -> Roll:
        latest = self.state.roll
        return latest if latest and latest.id == roll_id else Roll.from_json(self.log.get(roll_id))

    def latest(self, before: str | None = None) -> Roll | None:
        """The last of this table's rolls that still stands."""
        records = self.log.newest_first(before, watched=not self._lasts)
        return next((self.roll(record["id"]) for record in records if not record["undone"]), None)

    def apply_to(self, roll_id: str, event_for: Callable[[Roll], events.Event]) -> RollRecord:
        """Applies an event to any roll, however old, and gives that roll."""
        with self.lock:
            self.apply(event_for(self.roll(roll_id)))
            return self.log.get(roll_id)

    def edit(self, roll_id: str, change: Callable[[Roll], Roll]) -> RollRecord:
        """Takes one of `corrections`."""
        return self.apply_to(roll_id, lambda roll: events.Correct(change(roll)))

    def enter(self, readings: Sequence[Reading]) -> RollRecord:
        """Gives the roll that the first of these dice went to."""
        with self.lock:
            begun = self.state.rolls_begun
            records = self.apply(events.Typed(tuple(readings)))
            was_ended = [each for each in records if each["undone"] or each["final"]]
            return next(each for each in records if each["roll"] > begun or each not in was_ended)

    def type(self, typed: Mapping[str, str]) -> RollRecord:
        """Takes the text for each side. Bare values are the dice that are wanted next."""
        with self.lock:
            roll, readings = self.in_play, None
            if roll and roll.verdict.state is State.WAITING:
                with suppress(DicecamError):
                    readings = roll.typed_dice(typed)
            return self.enter(readings or self.state.upcoming.typed_dice(typed))

    def declare(self, declaration: Declaration) -> str:
        """Gives the declaration's id."""
        with self.lock:
            self.apply(events.Declare(declaration))
            assert self.state.last_declared
            return self.state.last_declared.id

    def repeat(self) -> None:
        self.apply(events.Repeat())

    def cancel(self, declaration_id: str | None = None) -> None:
        self.apply(events.Cancel(declaration_id))

    def undo(self) -> RollRecord:
        with self.lock:
            latest = self.latest()
            if latest is None:
                raise DicecamError("There is no roll to undo")
            return self.set_undone(latest.id, True)

    def set_undone(self, roll_id: str, undone: bool) -> RollRecord:
        return self.apply_to(roll_id, events.Undo if undone else events.Restore)

    def pause(self, paused: bool) -> None:
        self.apply(events.Pause(paused))

    def hold(self) -> None:
        self.apply(events.Hold())

    def reveal(self) -> None:
        with self.lock:
            self.apply(events.Reveal(tuple(self.roll(record["id"]) for record in self.log.held())))

    def _store(self, step: Step, records: Sequence[RollRecord], jpeg: bytes | None) -> None:
        pictures: dict[tuple[str, int], bytes] = {}
        for new in step.pictures:
            found = (pictures.get(new.copy_of) or self.log.picture(*new.copy_of)) if new.copy_of else jpeg
            if found:
                pictures[new.roll, new.number] = found
        state = state_json(step.state) if self._lasts else None
        if records or (state and state != self._saved):
            self.log.save(*records, state=state, pictures=pictures, watched=not self._lasts)
            self._saved = state or self._saved
