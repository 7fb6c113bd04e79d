"""Keeps a track for each die in view: finds new dice, and notes what hands do to the others."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from dicecam.dice import Box
from dicecam.tracking.scene import Scene
from dicecam.tracking.searching import FEWEST_PIXELS, Find, Searcher, find_strays
from dicecam.tracking.shots import SAME_PLACE, Mask, Shot, are_one_thing, distance, rounded, width_of
from dicecam.tracking.tracks import BESIDE, HELD, TOUCHED, UNCLEAR_REST_S, Phase, Track

PLAINLY_THROWN = 3
"""In shots that showed a die turning over by itself."""
_THROW_ENDS_AFTER_S = 0.5
_TAKEN_AFTER_S, _LONGEST_STEP_S = 0.15, 0.5
_SETTLED_AFTER_S = 0.35
_CLEARING_S = 1.5
"""A hand that has taken one die may be clearing the whole mat, so that is told when it has finished."""
_HAND_LENGTH, _FINGERTIPS = 3, 0.75
"""In die widths."""
_PUT_BACK_WITHIN_S, _HAND_GONE_AFTER_S = 6.0, 0.55
_COVERED = 0.3
_MOST_SIGHTINGS = 200
_COVERED_FOR_S, _MOST_GONE = 1800.0, 40


class Follower:
    def __init__(self, first: Shot, find: Find) -> None:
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
        self._searcher = Searcher(self.scene, find)
        self._earlier: deque[Shot] = deque(maxlen=2)
        self._sightings: list[tuple[list[Track], int]] = []
        """For each search during the throw, the dice in view, and how many of them may be old ones."""
        self._dice_seen_at = self._taken_at = -math.inf

    def having(self, *phases: Phase) -> list[Track]:
        return [track for track in self.tracks if track.phase in phases]

    @property
    def rolling_free(self) -> list[Track]:
        return [track for track in self.having(Phase.ROLLING) if track.hand <= TOUCHED]

    @property
    def missing(self) -> int:
        """How many more dice were seen rolling than have landed. One count alone may be a blur's fault."""
        counts = (sum(not track.was_there for track in seen) - old for seen, old in self._sightings)
        second_most = sorted([0, 0, *counts])[-2]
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
        self._land_covered(lost)
        wanted = self._searcher.worth_searching(self._restless(), bool(lost and self.having(Phase.LANDED)))
        if self.having(Phase.LANDED):
            # The last die may spin on between the others, where nothing else would show it.
            wanted = wanted | shot.mask(track.box for track in lost if track.hand <= BESIDE)
        self._search(wanted)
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

    def let_go(self, thrown: Sequence[Track] = ()) -> None:
        """Dice that are neither in their places nor under a hand have left. A throw settles that at once."""
        scene, now = self.scene, self.scene.shot.time_s
        for track in self.having(Phase.KNOWN):
            # A blurred hand of the mat's own tint can go unseen for a shot or two.
            is_hand_lost = not scene.hands.any() and now - scene.hand_seen_at < _TAKEN_AFTER_S
            is_hidden = (track.hand > TOUCHED or is_hand_lost) and not track.vacated
            if not track.in_place and not is_hidden and (thrown or track.lifted):
                track.phase, self._taken_at = Phase.GONE, now
                track.stills.clear()
        is_stirring = scene.hands.any() or scene.motion.any()
        may_be_in_hand = is_stirring and now - scene.visited_at < _HAND_GONE_AFTER_S

        def remembered_for_s(track: Track) -> float:
            if track.has_left:
                return _PUT_BACK_WITHIN_S if may_be_in_hand and (not thrown or track in thrown) else 0
            return _PUT_BACK_WITHIN_S if track.vacated else _COVERED_FOR_S

        remembered = [it for it in self.having(Phase.GONE) if now - it.seen_at < remembered_for_s(it)]
        self.tracks = remembered[-_MOST_GONE:] + [it for it in self.tracks if it.phase is not Phase.GONE]

    def end_throw(self) -> None:
        self.began_at, self.vanished, self._sightings, self.tumbles = None, None, [], 0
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

    def _search(self, wanted: Mask) -> None:
        scene = self.scene
        found = [Track(scene.shot, box, self._earlier) for box in self._searcher.search(wanted, self.tracks)]
        for track in found:
            track.was_there = scene.backdrop.has(scene.shot, track.box)
        if found:
            self.tracks += found
            scene.find_hands(self._in_view())

    def _note_hands(self, step_s: float) -> None:
        scene, dice = self.scene, self._in_view()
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
        for track in self.tracks:
            if track.in_place:
                self._note_hand_at(track)
        for track in away:
            # It may have left only at the end of a long step, unless it was away at its start too.
            was_away = track.seen_at < scene.shot.time_s - step_s - 1e-6
            track.unseen_s += out_of_sight * min(step_s, _LONGEST_STEP_S if was_away else _TAKEN_AFTER_S)
            self._note_absence(track, min(step_s, _TAKEN_AFTER_S))

    def _note_hand_at(self, track: Track) -> None:
        shot, hands = self.scene.shot, self.scene.hands
        track.handled = track.hand > TOUCHED
        # A palm of the mat's own tint comes and goes, while the sleeve and the fingers still show.
        track.on_palm |= track.hand > HELD and track.phase is Phase.ROLLING
        track.on_palm = track.on_palm and shot.share(hands, track.box, _HAND_LENGTH) > 0
        if track.still_since < shot.time_s and not track.left_alone:
            track.left_alone = not shot.share(hands, track.box, _FINGERTIPS)

    def _note_absence(self, track: Track, step_s: float) -> None:
        """Why a die is not in its place. One of this throw that has only moved on is found again."""
        shot, hands = self.scene.shot, self.scene.hands
        track.knocked |= track.has_left and not track.handled and bool(self.rolling_free)
        covered = not track.knocked and (shot.share(hands, track.box) > _COVERED or track.hand > HELD)
        track.handled |= covered or track.hand > TOUCHED
        track.covered_s += step_s * covered
        track.tumbled_s += step_s * (self.flew_at > track.seen_at and not hands.any())
        if track.phase is not Phase.LANDED:
            return
        dice_roll = self.rolling_free or shot.time_s - self.tumbled_at < _SETTLED_AFTER_S
        could_be_hit = dice_roll or (self.scene.freezing.has_thawed and not hands.any())
        was_brief = track.seen_at - track.same_since < _THROW_ENDS_AFTER_S
        only_paused = track.placed and was_brief and not track.left_alone
        # With nothing rolling that could have knocked it, a hand that does not show has taken it.
        track.handled |= not (could_be_hit or only_paused)
        is_in_the_open = not covered and track.covered_s < _TAKEN_AFTER_S
        if (is_in_the_open and (only_paused or could_be_hit)) or (only_paused and track.vacated):
            self.tracks.remove(track)

    def _note_vanished(self, lost: list[Track]) -> None:
        others = self.having(Phase.ROLLING, Phase.LANDED)
        for track in lost:
            if track.hand <= TOUCHED and all(distance(track.box, other.box) > 2 for other in others):
                self.vanished = track.box

    def _land_covered(self, lost: list[Track]) -> None:
        """With few frames a second, a hand may cover a die just before it would have counted as landed."""
        for track in lost:
            had_lain = track.left_alone and track.seen_at - track.same_since >= UNCLEAR_REST_S
            if had_lain and self.scene.shot.share(self.scene.hands, track.box) > _COVERED:
                track.phase, track.landed_at = Phase.LANDED, track.seen_at
                self.tracks.append(track)

    def _land(self) -> None:
        scene, shot = self.scene, self.scene.shot
        any_lie_free = any(track.left_alone and not track.was_there for track in self.having(Phase.LANDED))
        for track in self.having(Phase.ROLLING):
            # A prop can pass for a hand, so a die that lies dead still beside thrown ones is not left out.
            is_dead_still = any_lie_free and shot.time_s - track.still_since > _THROW_ENDS_AFTER_S
            if is_dead_still or track.has_stopped(shot.time_s):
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
        if scene.flying.any() and np.count_nonzero(scene.flying & ~self._restless()) >= FEWEST_PIXELS:
            self.flew_at = now
        landed = self.having(Phase.LANDED)
        if self.rolling_free or landed:
            # The finder can take a fist for a die, so only those clear of any hand are counted.
            seen = [track for track in self.rolling_free if track.hand <= BESIDE]
            seen += [track for track in landed if not track.placed]
            # An old die that another rolls past is found again as if it were new.
            old = sum(not track.vacated and track.hand <= TOUCHED for track in self._away(Phase.KNOWN))
            self._dice_seen_at = now
            self.began_at = now if self.began_at is None else self.began_at
            if self._searcher.searched_at == now:
                self._sightings = [*self._sightings[-_MOST_SIGHTINGS:], (seen, old)]
        elif self.began_at is not None and now - self._dice_seen_at > _THROW_ENDS_AFTER_S:
            self.end_throw()


def _are_one_die(track: Track, elder: Track) -> bool:
    """On a busy mat two boxes can each hold half of a die, which shows once both have been read."""
    if are_one_thing(track.box, elder.box):
        return True
    if track.looks and elder.looks and distance(track.box, elder.box) < 2 * SAME_PLACE:
        return are_one_thing(*(rounded(it.looks[-1].belief.box) for it in (track, elder)))
    return False
