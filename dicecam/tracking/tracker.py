"""Follows each die by its place on the mat, and says what happened between one rest and the next."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from dicecam.capture.frames import Frame
from dicecam.dice import Box, Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.tracking.backdrop import find_strays
from dicecam.tracking.conditions import Advice
from dicecam.tracking.looks import Appearance, Look, View, distance
from dicecam.tracking.rest import Glimpse, RestWatcher
from dicecam.tracking.throw import Move, Throw, is_same_kind
from dicecam.vision import Reader

__all__ = ["Move", "Throw", "Tracker", "is_same_kind"]

_SAME_PLACE = 0.35
_LIFTED_AFTER_S = 0.3
"""Out of sight for this long after a hand touched it, or for twice as long with no hand seen."""
_track_numbers = itertools.count(1)


@dataclass(eq=False)
class _Track:
    reading: Reading
    box: Box
    appearance: Appearance
    number: int = field(default_factory=lambda: next(_track_numbers))
    handled: bool = False
    unseen_s: float = 0
    gone: bool = False
    """Off the mat, and remembered only while the hand that took it stays in view."""

    @property
    def lifted(self) -> bool:
        return self.gone or self.unseen_s >= _LIFTED_AFTER_S * (1 if self.handled else 2)


class Tracker:
    def __init__(self, reader: Reader, view: View) -> None:
        self._reader = reader
        self.view = view
        self.advice: list[Advice] = []
        self._watcher: RestWatcher | None = None
        self._size: tuple[int, ...] = ()
        self._tracks: list[_Track] = []
        self._reported: set[int] | None = None
        self._glimpsed_at = 0.0

    def feed(self, frame: Frame) -> Throw | None:
        """Something only at a rest where the dice on the mat have changed."""
        if self._watcher is None or frame.after_gap or frame.picture.shape != self._size:
            # Nobody saw what lies there now being thrown, so it makes no roll.
            self._watcher = RestWatcher(frame, self.view, self._reader.find)
            self._size = frame.picture.shape
            return None
        glimpse = self._watcher.feed(frame, [track.box for track in self._tracks if not track.gone])
        if glimpse is None:
            return None
        displaced, strangers = self._follow(glimpse)
        if not glimpse.stills:
            return None
        try:
            return self._settle(glimpse, displaced, strangers)
        except DicecamError as error:
            # A bucket of dice that is beyond the reader must not end the evening.
            return replace(self._report(glimpse.look, {}, []), problem=str(error))

    def _follow(self, glimpse: Glimpse) -> tuple[list[_Track], list[Box]]:
        """The tracks that are not in their place, and the boxes that no track accounts for."""
        look = glimpse.look
        step_s = min(look.time_s - self._glimpsed_at, _LIFTED_AFTER_S / 2)
        self._glimpsed_at = look.time_s
        displaced, strangers = [], glimpse.dice
        for track in self._tracks:
            if not track.gone and look.shows(track.appearance, track.box):
                track.handled, track.unseen_s = glimpse.is_touched(track.box), 0
                strangers = [box for box in strangers if distance(track.box, box) > _SAME_PLACE]
            else:
                track.handled = track.handled or glimpse.is_touched(track.box)
                displaced.append(track)
        # There is no telling moving dice apart, so they count as out of sight when most of them are.
        if 2 * len(strangers) < sum(not track.gone for track in displaced):
            for track in displaced:
                track.unseen_s += step_s
        return displaced, strangers

    def _settle(self, glimpse: Glimpse, displaced: list[_Track], strangers: list[Box]) -> Throw | None:
        arrivals = self._read(glimpse, displaced, strangers) if strangers else []
        placed = 2 * sum(glimpse.was_placed(each.box) for each in arrivals) > len(arrivals)

        def could_be(track: _Track, arrival: _Track) -> bool:
            if not track.gone and distance(track.box, arrival.box) < _SAME_PLACE / 2:
                return True
            hidden = not track.gone and glimpse.is_touched(track.box)
            return is_same_kind(track.reading, arrival.reading) and (placed or not (track.lifted or hidden))

        pairs = _pair_off(displaced, arrivals, could_be)
        if len(displaced) == len(self._tracks) and _were_scattered(pairs, len(arrivals)):
            pairs = {}
        for track, arrival in pairs.items():
            # A die that has not shifted, and has only become hard to read, has lost focus or light.
            if not arrival.reading.sure and distance(track.box, arrival.box) < _SAME_PLACE / 4:
                arrival.reading = track.reading
        moved = [_move(track, arrival) for track, arrival in pairs.items()]
        thrown = {
            each.number: each.reading
            for each in arrivals
            if each.reading.confidence and each not in pairs.values() and not glimpse.was_there(each.box)
        }
        for track in displaced:
            if track in pairs:
                pairs[track].number = track.number
            track.gone = track.gone or not glimpse.is_touched(track.box)
        forgotten = [each for each in displaced if each.gone and (thrown or not glimpse.hands.any())]
        self._tracks = [each for each in self._tracks if each not in pairs and each not in forgotten]
        self._tracks += arrivals

        # What a hand takes away is told once it has left: until then it may be clearing the whole mat.
        taken = not glimpse.hands.any() and self._lying().keys() != self._reported
        return self._report(glimpse.look, thrown, moved) if thrown or moved or taken else None

    def _lying(self) -> dict[int, Reading]:
        return {track.number: track.reading for track in self._tracks if not track.gone}

    def _report(self, look: Look, thrown: dict[int, Reading], moved: list[Move]) -> Throw:
        self._reported = set(self._lying())
        picture = self.view.unmirror(look.frame.picture)
        return Throw(picture, look.time_s, look.window, thrown, moved, self._lying())

    def _read(self, glimpse: Glimpse, displaced: list[_Track], strangers: list[Box]) -> list[_Track]:
        look = glimpse.look
        taken = [track.box for track in self._tracks if track not in displaced]
        readings = self._reader.read_resting(glimpse.stills)
        # What the detector finds and the reader rejects is followed too, so that it is examined only once.
        rejected = [Reading("d6", None, box=box, confidence=0, doubt=Doubt.MAYBE_NO_DIE) for box in strangers]
        if dice := [reading.box for reading in readings if reading.box]:
            # Having seen the bare mat, we can notice a die that the detector has missed.
            guess = Reading(readings[0].shape, None, confidence=0.5, doubt=Doubt.MAYBE_NO_DIE)
            strays = find_strays(look, glimpse.loose, dice + glimpse.found)
            readings = readings + [replace(guess, box=box) for box in strays]
        arrivals = []
        for reading in readings + rejected:
            box = reading.box
            if box and not glimpse.is_held(box) and all(distance(box, old) > _SAME_PLACE for old in taken):
                taken.append(box)
                arrivals.append(_Track(_in_full_picture(reading, box, look), box, look.appearance(box)))
        return arrivals


def _in_full_picture(reading: Reading, box: Box, look: Look) -> Reading:
    left, top = look.window[:2]
    return replace(reading, box=(box[0] + left, box[1] + top, box[2] + left, box[3] + top))


def _move(track: _Track, arrival: _Track) -> Move:
    return Move(track.number, track.reading, arrival.reading, track.handled, track.lifted)


def _were_scattered(pairs: dict[_Track, _Track], arrivals: int) -> bool:
    """More dice rolled off to new values than new dice could have knocked, as when a stream skips."""
    rolled = sum(
        _move(track, arrival).turned and not track.handled and distance(track.box, arrival.box) > 1
        for track, arrival in pairs.items()
    )
    return rolled > max(arrivals - len(pairs), len(pairs) / 2)


def _pair_off(
    tracks: Sequence[_Track], arrivals: Sequence[_Track], could_be: Callable[[_Track, _Track], bool]
) -> dict[_Track, _Track]:
    """Which arrival each track became: one that has not moved, else one with its value, else the nearest."""

    def unlikeliness(pair: tuple[_Track, _Track]) -> tuple[bool, bool, float]:
        apart = distance(pair[0].box, pair[1].box)
        return apart > _SAME_PLACE / 2, pair[0].reading.value != pair[1].reading.value, apart

    pairs: dict[_Track, _Track] = {}
    for track, arrival in sorted(itertools.product(tracks, arrivals), key=unlikeliness):
        if track not in pairs and arrival not in pairs.values() and could_be(track, arrival):
            pairs[track] = arrival
    return pairs
