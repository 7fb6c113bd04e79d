"""Keeps a track for each die in view: finds new dice, and notes what hands do to the others."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Picture
from dicecam.tracking.scene import Scene
from dicecam.tracking.shots import Mask, Shot, blobs, centre_of, distance, grow, rounded, width_of
from dicecam.tracking.tracks import BESIDE, HELD, TOUCHED, Phase, Track

SAME_PLACE = 0.4
"""In die widths."""
PLAINLY_THROWN = 3
"""In shots that showed a die turning over by itself."""
_SEARCH_FLYING_EVERY_S = 0.12
_SWEEP_EVERY_S = 0.5
_THROW_ENDS_AFTER_S = 0.5
_TAKEN_AFTER_S = 0.15
_SETTLED_AFTER_S = 0.35
_CLEARING_S = 1.5
"""A hand that has taken one die may be clearing the whole mat, so that is told when it has finished."""
_FEWEST_PIXELS = 6
_HAND_LENGTH, _FINGERTIPS = 3, 0.75
"""In die widths."""
_PUT_BACK_WITHIN_S, _HAND_GONE_AFTER_S = 6.0, 0.55
_COVERED_FOR_S, _MOST_GONE = 1800.0, 40


class Follower:
    def __init__(self, first: Shot, find: Callable[[Picture, Box], dict[Box, bool]]) -> None:
        self.scene = Scene(first)
        self.tracks: list[Track] = []
        self.began_at: float | None = None
        """When the first die of the throw in progress was found."""
        self.tumbled_at = self.flew_at = -math.inf
        """When a die last changed its face, and when anything of a die's size last moved on its own."""
        self.tumbles = 0
        """In how many shots of the throw in progress a die has changed its face, clear of any hand."""
        self.vanished: Box | None = None
        """Where a die was last seen rolling with no other found near it afterwards."""
        self._find = find
        self._earlier: deque[Shot] = deque(maxlen=2)
        self._counts: list[int] = []
        self._searched_at = self._swept_at = self._dice_seen_at = self._taken_at = -math.inf

    def having(self, *phases: Phase) -> list[Track]:
        return [track for track in self.tracks if track.phase in phases]

    @property
    def rolling_free(self) -> list[Track]:
        return [track for track in self.having(Phase.ROLLING) if track.hand <= TOUCHED]

    @property
    def missing(self) -> int:
        """How many more dice were seen rolling than have landed. One count alone may be a blur's fault."""
        second_most = sorted([0, 0, *self._counts])[-2]
        return max(second_most - sum(not track.was_there for track in self.having(Phase.LANDED)), 0)

    @property
    def dice_roll(self) -> bool:
        return self.began_at is not None or self.flew_at == self.scene.shot.time_s

    @property
    def is_busy(self) -> bool:
        """Whether the next shots need examining even if nothing moves in them."""
        unsettled = self.having(Phase.ROLLING, Phase.LANDED) or self._away(Phase.KNOWN)
        return bool(unsettled or self.scene.motion.any() or self.scene.hands.any())

    @property
    def is_calm(self) -> bool:
        """No die has moved lately, and no hand is at one."""
        now = self.scene.shot.time_s
        return all(
            track.in_place and now - track.still_since > _THROW_ENDS_AFTER_S / 2
            for track in self.having(Phase.KNOWN)
        ) and (not self.scene.hands.any() or now - self._taken_at > _CLEARING_S)

    def step(self, shot: Shot) -> None:
        scene, previous = self.scene, self.scene.shot
        scene.advance(shot)
        if scene.camera_step is None:
            self._earlier.append(previous)
        else:
            self._earlier.clear()
        for track in self.tracks:
            track.follow(shot, scene.camera_step, scene.motion)
        self.drop_doubles()
        lost = [track for track in self.having(Phase.ROLLING) if not track.in_place]
        self.tracks = [track for track in self.tracks if track not in lost]
        is_steady = scene.swung_at < previous.time_s
        if is_steady and any(track.hand <= BESIDE and shot.clearance(track.box) > 0.2 for track in lost):
            self.tumbled_at, self.tumbles = shot.time_s, self.tumbles + 1
        scene.find_hands(self._in_view())
        self._search(self._worth_searching(bool(lost)))
        self._note_hands(shot.time_s - previous.time_s)
        self._note_vanished(lost)
        self._land()
        in_hand = [track for track in self.having(Phase.ROLLING) if track.hand > TOUCHED]
        resting = [track.box for track in self.having(Phase.LANDED, Phase.KNOWN) if track.in_place]
        scene.remember(resting, [track.box for track in self.rolling_free], [track.box for track in in_hand])
        self._note_flight()

    def sweep(self) -> bool:
        """Seeks dice wherever one may have come unnoticed, and says whether there are new ones."""
        scene, before = self.scene, len(self.tracks)
        self._search((scene.unsearched | scene.loose) & ~self._restless())
        self._note_hands(0)
        self._land()
        return len(self.tracks) > before

    def drop_doubles(self) -> None:
        """A die that was partly hidden may have been found afresh. Its first track has the better claim."""
        for track in self.having(Phase.ROLLING, Phase.LANDED):
            elders = (it for it in self.tracks if it.in_place and it.number < track.number)
            if any(_are_one_die(track, elder) for elder in elders if elder.may_be_die):
                self.tracks.remove(track)

    def add_strays(self) -> None:
        """Gives tracks to things of a die's size that came with the new dice, and that the finder missed."""
        scene, new = self.scene, [it for it in self.having(Phase.LANDED) if not (it.was_there or it.stray)]
        if not new:
            return
        widths = [width_of(track.box) for track in new]
        uncovered = [track.box for track in new if track.placed]
        for box in find_strays(scene, self._in_view(), max(scene.die_width, *widths), uncovered):
            if width_of(box) > min(widths) / 2 and scene.last_motion_in(box) > self._before_throw_s:
                track = Track(scene.shot, box, self._earlier)
                track.phase, track.stray, track.seen_clear = Phase.LANDED, True, True
                track.stills.append((scene.shot, box))
                self.tracks.append(track)

    def note_old_things(self, unread: list[Track]) -> None:
        """A miniature that was moved just before the throw did not come with the dice."""
        for track in unread:
            track.was_there |= track.in_place and self.scene.showed_before(track.box, self._before_throw_s)

    def let_go(self, at_once: bool = False) -> None:
        """Old dice that are neither in their places nor under a hand have left the mat."""
        scene, now = self.scene, self.scene.shot.time_s
        for track in self.having(Phase.KNOWN):
            # A blurred hand of the mat's own tint can go unseen for a shot or two.
            is_hand_lost = not scene.hands.any() and now - scene.hand_seen_at < _TAKEN_AFTER_S
            is_hidden = (track.hand > TOUCHED or is_hand_lost) and not track.vacated
            if not track.in_place and not is_hidden and (at_once or track.lifted):
                track.phase, self._taken_at = Phase.GONE, now
                track.stills.clear()
        is_stirring = scene.hands.any() or scene.motion.any()
        may_be_in_hand = not at_once and is_stirring and now - scene.hand_seen_at < _HAND_GONE_AFTER_S
        put_back_s = _PUT_BACK_WITHIN_S if may_be_in_hand else 0

        def remembered_for_s(track: Track) -> float:
            return put_back_s if track.has_left else _PUT_BACK_WITHIN_S if track.vacated else _COVERED_FOR_S

        remembered = [it for it in self.having(Phase.GONE) if now - it.seen_at < remembered_for_s(it)]
        self.tracks = remembered[-_MOST_GONE:] + [it for it in self.tracks if it.phase is not Phase.GONE]

    def end_throw(self) -> None:
        self.began_at, self.vanished, self._counts, self.tumbles = None, None, [], 0
        self.scene.unchecked = self.scene.shot.mask()

    @property
    def _before_throw_s(self) -> float:
        new = [
            track.same_since for track in self.having(Phase.LANDED) if not (track.was_there or track.stray)
        ]
        return min(self.began_at or math.inf, *new, self.scene.shot.time_s) - _THROW_ENDS_AFTER_S

    def _in_view(self) -> list[Box]:
        return [track.box for track in self.tracks if track.in_place]

    def _away(self, *phases: Phase) -> list[Track]:
        return [track for track in self.having(*phases) if not track.in_place]

    def _restless(self) -> Mask:
        return self.scene.restless(self.scene.shot.time_s if self.began_at is None else self.began_at)

    def _worth_searching(self, dice_roll: bool) -> Mask:
        """The finder is the main cost, so it runs only where something has changed, and not too often."""
        scene, now = self.scene, self.scene.shot.time_s
        changed = scene.unsearched & ~self._restless()
        moving = grow(scene.motion, 1)
        if now - self._swept_at >= _SWEEP_EVERY_S or not (moving & changed).any():
            wanted = (changed & ~moving) | (scene.loose & (changed | ~moving))
            if np.count_nonzero(wanted) >= _FEWEST_PIXELS:
                self._swept_at = now
                return wanted
        loose = (scene.loose | scene.islands) & grow(changed, 2)
        has_stopped = np.count_nonzero(loose & ~moving) > 0.2 * scene.die_pixels**2
        is_due = now - self._searched_at >= _SEARCH_FLYING_EVERY_S
        return loose if has_stopped or is_due or (dice_roll and self.having(Phase.LANDED)) else loose & False

    def _search(self, wanted: Mask) -> None:
        scene, shot = self.scene, self.scene.shot
        if np.count_nonzero(wanted) < _FEWEST_PIXELS:
            return
        region = shot.around([shot.box_of(*cv2.boundingRect(wanted.view(np.uint8)))], scene.die_width / 2)
        known = self._in_view()
        found = [
            box
            for box, is_likely in self._find(shot.picture, region).items()
            if is_likely or scene.is_new_and_lone(box)
            if all(distance(box, other) > SAME_PLACE for other in known)
        ]
        dice = [track.box for track in self.tracks if track.may_be_die] + found
        found = [box for box in found if not (_is_huddle(box, dice) or scene.is_a_fist(box))]
        scene.unsearched = scene.unsearched & ~(shot.mask([region]) & ~scene.motion)
        self._searched_at = shot.time_s
        self.tracks += [Track(shot, box, self._earlier) for box in found]
        if found:
            scene.find_hands(self._in_view())

    def _note_hands(self, step_s: float) -> None:
        scene, shot, dice = self.scene, self.scene.shot, self._in_view()
        for track in self.tracks:
            track.hand = (
                0 if track.phase is Phase.GONE or track.knocked else scene.hand_around(track.box, dice)
            )
            if not (track.in_place or track.has_left):
                track.vacated = track.vacated or scene.was_bared(track.box)
                track.has_left = track.vacated and scene.is_clear_around(track.box)
        away = self._away(Phase.LANDED, Phase.KNOWN)
        newcomers = [track for track in self.having(Phase.ROLLING, Phase.LANDED) if track.in_place]
        # There is no telling moving dice apart, so they count as out of sight when most of them are.
        out_of_sight = 2 * sum(track.hand <= HELD for track in newcomers) < len(away)
        step_s = min(step_s, _TAKEN_AFTER_S)
        for track in self.tracks:
            if track.in_place:
                track.handled = track.hand > TOUCHED
                # A palm of the mat's own tint comes and goes, while the sleeve and the fingers still show.
                track.on_palm |= track.hand > HELD and track.phase is Phase.ROLLING
                track.on_palm = track.on_palm and shot.share(scene.hands, track.box, _HAND_LENGTH) > 0
                if track.still_since < shot.time_s and not track.left_alone:
                    track.left_alone = not shot.share(scene.hands, track.box, _FINGERTIPS)
            elif track in away:
                track.knocked |= track.has_left and not track.handled and bool(self.rolling_free)
                covered = not track.knocked and (
                    shot.share(scene.hands, track.box) > 0.3 or track.hand > HELD
                )
                track.handled |= covered or track.hand > TOUCHED
                track.covered_s += step_s * covered
                track.unseen_s += step_s * out_of_sight
                track.tumbled_s += step_s * (self.flew_at > track.seen_at and not scene.hands.any())
                # With nothing rolling that could have knocked it, a hand that does not show has taken it.
                could_be_hit = self.rolling_free or shot.time_s - self.tumbled_at < _SETTLED_AFTER_S
                could_be_hit = could_be_hit or (scene.thawed and not scene.hands.any())
                was_brief = track.seen_at - track.same_since < _THROW_ENDS_AFTER_S
                only_paused = track.placed and was_brief and not track.left_alone
                track.handled |= track.phase is Phase.LANDED and not (could_be_hit or only_paused)
                is_in_the_open = not covered and track.covered_s < _TAKEN_AFTER_S
                was_knocked = is_in_the_open and (only_paused or could_be_hit)
                if track.phase is Phase.LANDED and (was_knocked or (only_paused and track.vacated)):
                    self.tracks = [other for other in self.tracks if other is not track]

    def _note_vanished(self, lost: list[Track]) -> None:
        others = self.having(Phase.ROLLING, Phase.LANDED)
        for track in lost:
            if track.hand <= TOUCHED and all(distance(track.box, other.box) > 2 for other in others):
                self.vanished = track.box

    def _land(self) -> None:
        scene, shot = self.scene, self.scene.shot
        for track in self.having(Phase.ROLLING):
            if track.has_stopped(shot.time_s):
                track.land(shot)
                tumbled = self.tumbled_at > track.same_since - _THROW_ENDS_AFTER_S
                # A die that slides a long way while nothing tumbles is one that the camera passes over.
                is_passed = track.slid > 1 or scene.swung_at > track.same_since - _THROW_ENDS_AFTER_S
                track.was_there = (is_passed and not tumbled) or scene.backdrop.has(shot, track.box)
                with_hand = track.hand > BESIDE and not tumbled
                track.placed = with_hand or shot.share(scene.hand_was_last, track.box) > 0.5
                is_new = not (track.was_there or track.placed)
                track.rolled = is_new and tumbled and self.tumbles >= PLAINLY_THROWN
                for earlier in self._away(Phase.LANDED):
                    if distance(earlier.box, track.box) < SAME_PLACE:
                        self.tracks.remove(earlier if track.hand <= TOUCHED else track)
                        break
        for track in self.tracks:
            wants_looks = track.phase is not Phase.KNOWN or not track.looks or not track.reading.sure
            is_clear = track.hand <= TOUCHED
            if track.in_place and wants_looks and (is_clear or not track.seen_clear):
                if is_clear and not track.seen_clear:
                    track.seen_clear, track.looks = True, []
                    if track.phase is not Phase.ROLLING:
                        track.stills.clear()
                if not track.stills or track.stills[-1][0] is not shot:
                    track.stills.append((shot, track.box))

    def _note_flight(self) -> None:
        scene, now = self.scene, self.scene.shot.time_s
        if scene.flying.any() and np.count_nonzero(scene.flying & ~self._restless()) >= _FEWEST_PIXELS:
            self.flew_at = now
        landed = self.having(Phase.LANDED)
        if self.rolling_free or landed:
            # The finder can take a fist for a die, so only those clear of any hand are counted.
            count = sum(track.hand <= BESIDE for track in self.rolling_free)
            count += sum(not track.placed and not track.was_there for track in landed)
            # An old die that another rolls past is found again as if it were new.
            count -= sum(not track.vacated and track.hand <= TOUCHED for track in self._away(Phase.KNOWN))
            self._dice_seen_at = now
            self.began_at = now if self.began_at is None else self.began_at
            if self._searched_at == now:
                self._counts = sorted([*self._counts, count])[-2:]
        elif self.began_at is not None and now - self._dice_seen_at > _THROW_ENDS_AFTER_S:
            self.end_throw()


def _are_one_die(track: Track, elder: Track) -> bool:
    """On a busy mat two boxes can each hold half of a die, which shows once both have been read."""
    apart = distance(track.box, elder.box)
    if apart < 2 * SAME_PLACE and track.looks and elder.looks:
        apart = min(apart, distance(*(rounded(it.looks[-1].belief.box) for it in (track, elder))))
    return apart < SAME_PLACE


def _is_huddle(box: Box, others: list[Box]) -> bool:
    """The finder can take several dice, or a tray with a hand in it, for one large die."""
    smaller = (centre_of(it) for it in others if width_of(it) < 0.6 * width_of(box))
    return sum(box[0] < x < box[2] and box[1] < y < box[3] for x, y in smaller) > 1


def find_strays(scene: Scene, dice: list[Box], die_width: float, uncovered: Sequence[Box] = ()) -> list[Box]:
    """Compact things that lie apart and were not taken for dice.

    What a hand has left counts only beside the dice that it has `uncovered`.
    """
    shot = scene.shot
    if not scene.loose.any():
        return []
    labels, stats = blobs(grow(scene.loose, 1))
    ghosts = scene.backdrop.ghosts(shot, scene.loose)
    left_by_hand = scene.hand_was_last & ~shot.mask(uncovered, 3)
    not_strays = set(labels[shot.mask(dice, 0.3) | left_by_hand | scene.motion | ghosts].tolist())
    boxes = [
        # The thumbnail's blur and the growing above each add a pixel all round.
        shot.box_of(left + 2, top + 2, width - 4, height - 4)
        for label, (left, top, width, height, area) in enumerate(stats.tolist())
        if label and label not in not_strays
        if min(width, height) > max(6, 0.65 * max(width, height)) and area > 0.6 * width * height
    ]
    return [box for box in boxes if shot.clearance(box) > 0.3 and width_of(box) < 1.8 * die_width]
