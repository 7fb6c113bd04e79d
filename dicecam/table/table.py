"""The table: the roll in play, and everything that people can do to it. Safe to call from any thread."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from dicecam.capture.pictures import encode_jpeg
from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.picture import Picture
from dicecam.rules import Declaration, State
from dicecam.store.log import RollLog
from dicecam.table import throws
from dicecam.table.roll import Record, Roll
from dicecam.tracking.tracker import Throw

_STORED_PICTURE_SIDE = 1920
_UNDO_DEPTH = 200

RollListener = Callable[[Record], None]
ThrowListener = Callable[[Throw], None]


class Table:
    """Listeners are called with the table locked, so they must hand slow work to another thread."""

    def __init__(self, standing: Declaration, log: RollLog) -> None:
        self.lock = threading.RLock()
        self.log = log
        self.roll_listeners: list[RollListener] = []
        """Told of each new or changed roll, once it is in the log."""
        self.change_listeners: list[Callable[[], None]] = []
        """Told after anything that may have changed what a page shows."""
        self.standing = standing
        """What is played when nothing has been declared."""
        self.declared: Declaration | None = None
        self.last_declared: Declaration | None = None
        self.paused = False
        self.holding = False
        self.diverted_to: ThrowListener | None = None
        self._in_play: Roll | None = None
        self._rolls_begun = 0
        self._lying: dict[int, Reading] = {}

    @property
    def lying(self) -> list[tuple[Reading, int | None]]:
        """The dice on the mat, as corrected, each with its id in the roll in play if it has one."""
        with self.lock:
            pool = {die.track: die for die in self._in_play.dice} if self._in_play else {}
            return [
                (replace(pool[track].reading, box=seen.box), pool[track].id)
                if track in pool
                else (seen, None)
                for track, seen in self._lying.items()
                if track in pool or seen.doubt is not Doubt.MAYBE_NO_DIE
            ]

    @property
    def in_play(self) -> Roll | None:
        """The roll that the next throw may amend."""
        return self._in_play

    def take(self, throw: Throw) -> None:
        with self.changing():
            self._lying = throw.lying
            if self.diverted_to and throws.brings_dice(throw):
                self.diverted_to(throw)
            if self.paused or self.diverted_to:
                return
            before = self._in_play
            self._in_play = roll = before and throws.amend(before, throw)
            if roll is None and throws.brings_dice(throw):
                roll = throws.begin(self._new_roll(), throw)
                self._play(roll, throw.picture)
            elif roll and before and roll.pictures != before.pictures:
                self._play(roll, throw.picture)
            elif roll and before and len(roll.dice) != len(before.dice):
                self._play(replace(roll, time_s=throw.time_s))

    def enter(self, readings: Sequence[Reading]) -> Record:
        """Typed dice: the rest of a roll that is waiting for them, or else a roll of their own."""
        with self.changing():
            typed = [(None, reading) for reading in readings]
            roll = self._in_play
            if not roll or roll.verdict.state is not State.WAITING or throws.is_whole_roll(roll, typed):
                roll = self._new_roll()
            if not roll.declaration.pool:
                # Typing is not limited by the dice that the table owns.
                roll = replace(roll, declaration=roll.declaration.model_copy(update={"one_set": False}))
            roll = throws.with_dice(roll, typed)
            if roll.verdict.state is State.IMPOSSIBLE:
                raise DicecamError(roll.verdict.headline)
            return self._play(roll)

    def declare(self, declaration: Declaration) -> None:
        """For one roll: the one in play if its pool is short or wrong, or else the next."""
        with self.changing():
            self.declared = self.last_declared = declaration
            roll, self._in_play = self._in_play, None
            if roll and throws.takes_declaration(roll, declaration):
                self._play(replace(roll, declaration=declaration))

    def repeat(self) -> None:
        if self.last_declared is None:
            raise DicecamError("Nothing has been declared yet, so there is nothing to repeat")
        self.declare(self.last_declared)

    def cancel(self) -> None:
        """Drops the declaration, and with it any dice thrown towards it."""
        with self.changing():
            self.declared = None
            if self._in_play and not self._in_play.decided:
                self._publish(replace(self._in_play, undone=True))
                self._in_play = None

    def stand(self, declaration: Declaration) -> None:
        with self.changing():
            if declaration.rules != self.standing.rules:
                self.declared = self.last_declared = None
            if declaration != self.standing and not self.declared:
                self._in_play = None
            self.standing = declaration

    def edit(self, roll_id: str, change: Callable[[Roll], Roll]) -> Record:
        """Applies one of `corrections` to any roll, however old."""
        with self.changing():
            if self._in_play and self._in_play.id == roll_id:
                return self._play(change(self._in_play))
            roll = change(Roll.from_json(self.log.get(roll_id)))
            if any(die.rethrow for die in roll.dice):
                raise DicecamError("Only the roll in play can take a rethrow: type the die's value instead")
            return self._publish(roll).to_json()

    def undo(self) -> Record:
        """Strikes out the latest roll that still stands. If it was declared, it can be thrown again."""
        with self.changing():
            latest = next((each for each in self.log.recent(_UNDO_DEPTH) if not each["undone"]), None)
            if latest is None:
                raise DicecamError("There is no roll to undo")
            return self.set_undone(latest["id"], True)

    def set_undone(self, roll_id: str, undone: bool) -> Record:
        with self.changing():
            roll = Roll.from_json(self.log.get(roll_id))
            if self._in_play and self._in_play.id == roll_id:
                roll, self._in_play = self._in_play, None
                if undone and roll.declaration is self.last_declared:
                    self.declared = self.last_declared
            return self._publish(replace(roll, undone=undone)).to_json()

    def pause(self, paused: bool) -> None:
        with self.changing():
            self.paused = paused

    def hold(self) -> None:
        with self.changing():
            self.holding = True

    def reveal(self) -> None:
        with self.changing():
            self.holding = False
            for record in self.log.held():
                self.edit(record["id"], lambda roll: replace(roll, held=False))

    def divert(self, listener: ThrowListener | None) -> None:
        """Until this is called with None, throws go to the listener and make no roll and no log entry."""
        with self.changing():
            self.diverted_to = listener
            self._in_play = None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Wraps any change that the pages should hear of."""
        with self.lock:
            yield
            for listener in self.change_listeners:
                listener()

    def _new_roll(self) -> Roll:
        return Roll(self.declared or self.standing, self._rolls_begun + 1)

    def _play(self, roll: Roll, picture: Picture | None = None) -> Record:
        self._rolls_begun = max(self._rolls_begun, roll.number)
        if roll.decided:
            self.declared = None
        # A verdict that the audience has seen stays in view when it is corrected.
        is_known = self._in_play and self._in_play.id == roll.id and self._in_play.decided and picture is None
        self._in_play = self._publish(
            replace(roll, held=roll.held or (self.holding and not is_known)), picture
        )
        return self._in_play.to_json()

    def _publish(self, roll: Roll, picture: Picture | None = None) -> Roll:
        roll = replace(roll, revision=roll.revision + 1)
        record = roll.to_json()
        self.log.save(record, None if picture is None else encode_jpeg(picture, _STORED_PICTURE_SIDE))
        for listener in self.roll_listeners:
            listener(record)
        return roll
