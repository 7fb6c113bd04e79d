"""Notices motion, and decides when the dice have come to rest. The detector runs only after motion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicecam.capture.frames import Frame
from dicecam.dice import Box
from dicecam.picture import Picture
from dicecam.tracking.backdrop import Backdrop, find_hands
from dicecam.tracking.looks import Look, Mask, View, grow, shrink

REST_S = 0.23
"""How long dice must lie still. Players pick them up half a second after they stop."""
_ROCKING_S = 0.12
"""How much longer to wait while a die trembles in its place. It may be the camera that does."""
_PATIENCE_S = 1.0
"""How much longer to wait for stray motion to end, or for a hand to get out of the way."""
_FURNITURE_AFTER_S = 5.0
"""A hand that stays motionless for this long was a tray or a book."""
_IDLE_STEP_S = 0.095
_AWAKE_STEP_S = 0.06
_LONGEST_ON_GLANCES_S = 0.5
_TOUCHING = 0.12
_HOLDING = 0.4


@dataclass(frozen=True)
class Glimpse:
    """The mat at one moment, during motion or just after it."""

    look: Look
    found: list[Box]
    hands: Mask
    loose: Mask
    """What is neither mat nor hand."""
    hand_was_last: Mask
    """Where the last thing to move was a hand, and not a die on its own."""
    last_clear: Look
    """The last rest with no hand in view."""
    stills: Sequence[Picture] = ()
    """Up to three pictures of the dice at rest, or none while they are not."""

    @property
    def dice(self) -> list[Box]:
        return [box for box in self.found if not self.is_held(box)]

    def is_held(self, box: Box) -> bool:
        return self._hand_around(box) > _HOLDING

    def is_touched(self, box: Box) -> bool:
        over = self.hands[self.look.region(box)]
        return self._hand_around(box) > _TOUCHING or bool(over.sum() > _TOUCHING * over.size)

    def was_placed(self, box: Box) -> bool:
        return bool(self.hand_was_last[self.look.region(box)].mean() > 0.5)

    def was_there(self, box: Box) -> bool:
        return self.last_clear.shows(self.look.appearance(box), box)

    def _hand_around(self, box: Box) -> float:
        region = self.look.region(box, 0.6)
        if not self.hands[region].any():
            return 0
        around = self.hands[region][~self.look.mask([box, *self.found], 0.1)[region]]
        return float(around.mean()) if around.size else 1


class RestWatcher:
    """Watches from one frame on, through one view."""

    def __init__(self, first: Frame, view: View, find: Callable[[Picture], list[Box]]) -> None:
        look = Look(first, view)
        self._find = find
        self._view = view
        self._backdrop = Backdrop(look)
        self._recent = [look]
        self._last_motion = self._last_clear = self._last_examined = look
        self._awake = True  # to find the dice that are lying there already
        self._reach = look.mask([])
        self._hand_was_last = look.mask([])
        self._loose = look.mask([])
        self._hand_moved_at = self._dice_moved_at = self._stray_moved_at = look.time_s - REST_S

    def feed(self, frame: Frame, known: list[Box]) -> Glimpse | None:
        """None while nothing is going on. `known` is where dice were last seen lying."""
        previous = self._recent[-1]
        if frame.time_s - previous.time_s < (_AWAKE_STEP_S if self._awake else _IDLE_STEP_S):
            return None
        look = Look(frame, self._view)
        self._recent.append(look)
        while look.time_s - self._recent[1].time_s >= REST_S:
            del self._recent[0]
        examined_lately = look.time_s - self._last_examined.time_s < _LONGEST_ON_GLANCES_S
        if not self._awake and examined_lately and look.seems_unchanged_since(self._last_examined):
            return None
        self._last_examined = look
        # Against the last look that moved, so that a slow creep adds up.
        moved = look.moved_since(self._last_motion)
        if moved is not None:
            self._last_motion, self._awake = look, True
        if not self._awake:
            return None

        if self._reach.any() and look.time_s - self._hand_moved_at > _FURNITURE_AFTER_S:
            self._accept_as_mat(previous, known)
        glimpse = self._glimpse(look, moved)
        quiet_s = look.time_s - self._last_motion.time_s
        if not self._is_rest(glimpse, known):
            self._awake = quiet_s < 2 * (REST_S + _PATIENCE_S)
            return glimpse
        self._awake = quiet_s < REST_S
        if not glimpse.hands.any():
            self._accept_as_mat(look, glimpse.found)
        middle = self._recent[len(self._recent) // 2]
        stills = dict.fromkeys([self._recent[1], middle, look])
        return replace(glimpse, stills=[still.picture for still in stills])

    def _accept_as_mat(self, look: Look, dice: list[Box]) -> None:
        self._backdrop.learn(look, dice)
        self._last_clear = look
        self._hand_was_last = look.mask([])

    def _glimpse(self, look: Look, moved: Mask | None) -> Glimpse:
        found = self._find(look.picture)
        foreign = self._backdrop.foreign(look)
        hands = find_hands(look, foreign, found)
        # A die at the fingertips moves with the hand, and not on its own.
        reach = hands | look.mask([box for box in found if hands[look.region(box, 0.2)].any()])
        near_hand = grow(reach | self._reach, 3)
        loose = grow(shrink(foreign, 1), 1)
        self._hand_was_last = self._hand_was_last | near_hand
        if moved is not None:
            on_its_own = moved & ~near_hand & (loose | self._loose | look.mask(found))
            self._hand_was_last &= ~grow(on_its_own, 2) | near_hand
            # A tumbling die is often too blurred for the detector.
            if np.count_nonzero(on_its_own & ~look.mask(found, 0.3)) > 5:
                self._stray_moved_at = look.time_s
        if not hands.any() or (moved is not None and (moved & near_hand).any()):
            self._hand_moved_at = look.time_s
        self._reach, self._loose = reach, loose
        return Glimpse(look, found, hands, loose & ~hands, self._hand_was_last, self._last_clear)

    def _is_rest(self, glimpse: Glimpse, known: list[Box]) -> bool:
        now, dice = glimpse.look.time_s, glimpse.dice
        if now - self._recent[0].time_s < REST_S or not all(self._has_lain_still(box) for box in dice):
            self._dice_moved_at = now
            return False
        new = [box for box in dice if not glimpse.was_there(box)]
        hand_in_the_way = bool(new) and any(glimpse.is_touched(box) for box in new + known)
        if hand_in_the_way or now - self._stray_moved_at < REST_S / 2:
            return now - self._dice_moved_at > _PATIENCE_S
        # The stills are taken from the second look on, and must all show the same faces.
        shifted = glimpse.look.moved_since(self._recent[1])
        rocking = shifted is not None and bool((shifted & glimpse.look.mask(new)).any())
        return not rocking or now - self._dice_moved_at > _ROCKING_S

    def _has_lain_still(self, box: Box) -> bool:
        *earlier, look = self._recent
        if self._last_motion.time_s <= earlier[0].time_s:
            return True
        appearance = look.appearance(box)
        return all(each.shows(appearance, box) for each in earlier)
