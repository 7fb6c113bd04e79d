"""Step 3: accounts for whatever is not mat or hand, as a thing that keeps its place or as one in flight."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Picture
from dicecam.tracking.appearance import ALIKE, GRAINY, IDENTICAL, Appearance
from dicecam.tracking.scene import MOMENT_S, Scene
from dicecam.tracking.shots import Mask, Shot, are_one_thing, blobs, centre_of, distance, grow, width_of
from dicecam.tracking.things import Origin, State, Thing

Find = Callable[[Picture, Box], dict[Box, bool]]
"""What looks at all like a die in a region, and whether it is likely to be one."""

REST_S = 0.12
"""How long a die must lie still. Players pick dice up half a second after they stop."""
_STILL = 0.025
"""A shift, in die widths."""
_TOUCHED, _COVERED, _HELD = 0.08, 0.25, 0.45
"""Shares that a hand takes up: of a box, and for the last, of the box with its surroundings."""
_HAND_SPEED = 10
"""In die widths a second."""
_LEEWAY = 0.07
_SPECK = 0.25
"""Of a die's box. A smaller patch is no die."""
_LARGEST = 2.5
"""In die widths."""
_IN_HAND_FOR_S = 6.0
_MOST_BURIED = 40


@dataclass(frozen=True)
class Flight:
    """One shot in which things moved by themselves, clear of any hand."""

    time_s: float
    step_s: float
    boxes: list[Box]
    new_dice: int
    """At least so many new dice were in view, moving or not."""


class Ledger:
    def __init__(self, first: Shot, find: Find, numbers: Iterator[int]) -> None:
        self.scene = Scene(first)
        self.things: list[Thing] = []
        self.flights: deque[Flight] = deque(maxlen=200)
        """Those since the last throw was told."""
        self.fumbled_at = -math.inf
        """When something last moved that was not seen in flight, as at the edge of a hand."""
        self.unseen = first.mask()
        """Where a die that was asked about may lie, under a hand."""
        self._find, self._numbers = find, numbers
        self._earlier: deque[Shot] = deque(maxlen=2)
        self._loose = first.mask()
        """What moves, and is not in the ledger."""
        self._swept_at = -math.inf

    @property
    def arrivals(self) -> list[Thing]:
        """What has come to rest since the last throw was told."""
        return [it for it in self.things if not it.is_told and it.state is not State.MOVING]

    @property
    def on_mat(self) -> list[Thing]:
        """What explains the pixels in its box. A tray or a print that was taken for a die does not."""
        largest = _LARGEST * self.scene.die_width
        return [
            it
            for it in self.things
            if it.is_in_place
            if it.is_die
            or not it.is_told
            or (it.origin is not Origin.WAS_THERE and width_of(it.box) < largest)
        ]

    @property
    def absent(self) -> list[Thing]:
        return [it for it in self.things if it.state in (State.COVERED, State.GONE)]

    @property
    def flew_at(self) -> float:
        return self.flights[-1].time_s if self.flights else -math.inf

    def flight_s(self, until_s: float) -> float:
        """For how long things had lately been moving by themselves."""
        return sum(it.step_s for it in self.flights if it.time_s > until_s - 3 * MOMENT_S)

    @property
    def is_throw_on(self) -> bool:
        is_waiting = any(not it.is_told and it.was_clear for it in self.things)
        return is_waiting or self.scene.now - max(self.flew_at, self.fumbled_at) < REST_S

    @property
    def is_busy(self) -> bool:
        """Whether the next shots need examining even if nothing moves in them."""
        scene = self.scene
        is_unsearched = scene.unknown.any() or (scene.unsearched & scene.detail).any()
        return bool(
            self.is_throw_on
            or self.absent
            or self.flights
            or is_unsearched
            or scene.hands.any()
            or self._loose.any()
        )

    def step(self, shot: Shot, is_wanted: bool) -> bool:
        """False if nothing has happened."""
        scene = self.scene
        # What has only ever been seen at a hand is part of it, until it has lain there for a while.
        apart = [it.box for it in self.on_mat if it.was_clear or (it.is_likely and it.calm_s > 2 * MOMENT_S)]
        likely = [it.box for it in self.on_mat if it.is_likely or it.is_die]
        if not scene.advance(shot, apart, likely, self.is_busy or is_wanted):
            for thing in self.things:
                if thing.is_in_place:
                    thing.seen_at = scene.now
            return False
        if scene.camera_step is None:
            self._earlier.append(scene.previous)
        else:
            self._earlier.clear()
        resting = {
            it: it.appearance.centre for it in self.things if it.is_told and it.is_in_place and it.is_die
        }
        lost = [thing for thing in self.things if not self._follow(thing)]
        shifts = [it.appearance.centre - centre for it, centre in resting.items() if it not in lost]
        if scene.camera_step is None and len(shifts) > 1:
            # On a plain mat, nothing but the dice shows that the camera moves.
            scene.drift(np.median([*shifts, np.zeros(2)], axis=0))
        self._account_for_the_rest()
        for thing in [it for it in lost if it in self.things]:
            self._note_absence(thing)
        self._settle()
        self.unseen &= scene.hands
        spared = shot.mask([it.box for it in self.on_mat if it.is_worth_keeping], 0.3)
        furniture = scene.ghosts | scene.learn(spared | grow(self.unseen, scene.die_cells), shot.mask(likely))
        for thing in self.absent:
            if thing.is_told and thing.state is State.COVERED and shot.share(furniture, thing.box) > _COVERED:
                thing.state = State.BURIED
        return True

    def sweep(self) -> bool:
        """Seeks dice wherever one may have come unnoticed, and says whether there are new ones."""
        before = len(self.things)
        self._search(self._unsearched())
        self._settle()
        return len(self.things) > before

    def let_go(self, is_throw_told: bool) -> None:
        """Forgets what has left. While a hand is in the picture, it may still put a die back."""
        scene = self.scene
        hand_at = scene.covered_at[~scene.restless(scene.now)].max(initial=-math.inf)
        for thing in self.absent:
            is_settled = is_throw_told or (
                scene.now - max(thing.seen_at, self.flew_at) > MOMENT_S and scene.now - hand_at > REST_S
            )
            is_under_hand = scene.shot.share(scene.hands, thing.box) > _TOUCHED
            if thing.is_told and thing.state is State.GONE:
                if is_settled or scene.now - thing.seen_at > _IN_HAND_FOR_S:
                    self.things.remove(thing)
            elif (
                thing.is_told
                and not is_under_hand
                and (is_throw_told or scene.now - max(thing.seen_at, hand_at) > _IN_HAND_FOR_S / 2)
            ):
                thing.state = State.BURIED
        for thing in [it for it in self.things if it.state is State.BURIED][:-_MOST_BURIED]:
            self.things.remove(thing)
        while self.flights and (is_throw_told or scene.now - self.flights[0].time_s > _IN_HAND_FOR_S / 2):
            self.flights.popleft()

    def _boxes(self) -> list[Box]:
        return [it.box for it in self.on_mat if it.seen_at == self.scene.now]

    def _follow(self, thing: Thing) -> bool:
        """Whether it is at or close to where it was, with the same face."""
        scene, shot, appearance = self.scene, self.scene.shot, thing.appearance
        if scene.camera_step is not None:
            appearance.move_to(scene.camera_step @ (*appearance.centre, 1))
        elif (
            thing.is_told
            and scene.moved_at[shot.region(thing.box, 0.2)].max(initial=-math.inf) < scene.previous.time_s
        ):
            thing.seen_at = scene.now if thing.is_in_place else thing.seen_at
            return thing.is_in_place
        likeness, shift = appearance.match(shot)
        # Grain or flicker spoils the likeness of a die that nothing has stirred.
        is_left_alone = thing.is_in_place and not shot.share(scene.motion, thing.box)
        is_thrown_there = thing.state in (State.GONE, State.BURIED) and self._flew_to(
            thing.box, thing.seen_at, 2
        )
        # In a clean picture, a 4 that has become a 5 is still much alike.
        usual = appearance.usual_likeness or ALIKE + _LEEWAY
        least = max(min(usual - _LEEWAY, ALIKE if thing.is_told else 1), ALIKE - 2 * _LEEWAY)
        if likeness < (GRAINY if is_left_alone else least) or is_thrown_there:
            return False
        appearance.move_to(appearance.centre + shift)
        if thing.is_in_place:
            thing.calm_s += _calm(likeness, shift, thing.box) * (scene.now - thing.seen_at)
        else:
            thing.state = State.RESTING
        if likeness < least:
            thing.stills.clear()
        appearance.usual_likeness = min(appearance.usual_likeness or 1, likeness)
        has_slid = np.hypot(*shift) > _STILL * width_of(thing.box)
        if likeness > ALIKE and not thing.is_touched and (has_slid or thing.state is State.MOVING):
            appearance.renew(shot)
        thing.seen_at = scene.now
        return True

    def _note_absence(self, thing: Thing) -> None:
        scene, shot, box = self.scene, self.scene.shot, thing.box
        is_covered = thing.is_touched = shot.share(scene.hands, box) > _COVERED
        if thing.is_in_place:
            # Between shots that are far apart, a hand may have come from anywhere, and may have gone again.
            reach = 0.25 + _HAND_SPEED * max(scene.step_s - REST_S, 0) * (not self._is_flying)
            is_at_hand = (
                shot.share(scene.hands | scene.hands_before, box, reach) > _TOUCHED / (4 * reach) ** 2
            )
            thing.by_hand = is_at_hand or scene.step_s > 4 * MOMENT_S
            if not thing.is_told and self._has_moved_on(thing, is_covered):
                self.things.remove(thing)
                self.fumbled_at = scene.now if thing.is_likely and thing.was_clear else self.fumbled_at
                return
            if thing.state is State.MOVING:
                thing.origin = self._origin(thing)
            thing.state, thing.bare_at = State.COVERED, math.inf
        thing.by_hand |= is_covered and thing.state is State.COVERED and not self._is_flying
        neighbours = shot.mask((it for it in self._boxes() if not are_one_thing(it, box)), 0.15)
        foreign = scene.hands | scene.ghosts | ((scene.things | scene.detail) & ~neighbours)
        is_in_view = scene.is_registered and shot.clearance(box) > -0.5
        if thing.state is State.COVERED and not is_in_view and scene.is_registered:
            thing.state = State.BURIED if thing.is_told else State.GONE
        elif thing.state is State.COVERED and is_in_view and shot.share(foreign, box) < _TOUCHED:
            thing.state, thing.bare_at = State.GONE, scene.now

    def _has_moved_on(self, thing: Thing, is_covered: bool) -> bool:
        """Whether a new thing only paused. Otherwise a hand has taken or hidden it, and it still counts."""
        scene = self.scene
        if not thing.was_clear or thing.origin is Origin.WAS_THERE:
            return thing.origin is not Origin.ROLLED or not is_covered
        if thing.state is State.MOVING:
            is_slow_camera = scene.step_s > REST_S
            return not (
                is_covered and (thing.calm_s >= REST_S / 2 or (is_slow_camera and not self._is_flying))
            )
        return not is_covered and scene.shot.share(self._loose, thing.box, 2) > 0

    @property
    def _is_flying(self) -> bool:
        return self.flew_at == self.scene.now

    def _unsearched(self) -> Mask:
        scene = self.scene
        self._swept_at = scene.now
        if not scene.is_registered:
            return scene.hands | scene.things  # The mat may be about to be learned afresh.
        is_hand_moving = np.count_nonzero(scene.hands & scene.motion) > self._least_cells
        busy = grow(scene.motion, 1) | (grow(scene.hands, 2) & is_hand_moving)
        changed = scene.unsearched & (scene.detail | scene.things) & ~scene.shot.mask(self._boxes(), 0.3)
        scene.unsearched &= busy
        wanted, scene.unknown = (changed | scene.unknown) & ~busy, scene.unknown & busy
        return np.asarray(wanted & (np.count_nonzero(wanted) > 2))

    def _account_for_the_rest(self) -> None:
        """The finder is the main cost, so it looks only at what is as it was in the shot before."""
        scene, shot = self.scene, self.scene.shot
        staying = [it for it in self.on_mat if it.seen_at == scene.now]
        restless = scene.restless(min((it.since_s for it in self.arrivals), default=scene.now))
        wanted = self._unsearched() if scene.now - self._swept_at >= MOMENT_S / 2 else shot.mask()
        near_hand, signs = grow(scene.hands | scene.hands_before, 1), scene.detail | grow(scene.motion, 1)
        self._loose, stopped, flying = shot.mask(), [], []
        for patch, box in self._patches(scene.things & ~shot.mask([it.box for it in staying], 0.15)):
            least = np.count_nonzero(patch) / 8
            is_at_hand = np.count_nonzero(patch & near_hand) > least or shot.clearance(box) < _STILL
            if np.count_nonzero(patch & signs) < least:
                continue
            likeness = Appearance(shot, box).match(scene.previous)[0]
            if likeness > (ALIKE if (patch & scene.motion).any() else GRAINY):
                stopped += [] if is_at_hand else [box]
                wanted = wanted | patch
                continue
            # A plain counter has nothing on it to match, but it does not fly for that.
            if np.count_nonzero(patch & restless) > 4 * least or scene.is_unchanged(box):
                continue
            self._loose |= patch
            if is_at_hand:
                self.fumbled_at = scene.now
            else:
                flying.append(box)
                wanted = wanted | (patch & (scene.step_s > REST_S / 1.5))
        self._search(wanted)
        for box in stopped:
            is_apart = shot.share(shot.mask(self._boxes(), 0.15), box) < _HELD
            if (
                is_apart
                and shot.share(scene.detail, box) > _TOUCHED
                and not shot.share(scene.hands, box, 0.6)
            ):
                self._enter(box)  # The finder sees no die there.
        if flying and scene.is_registered and scene.now - scene.carried_at > REST_S:
            landed = sum(not it.is_told and it.was_clear and it.is_likely for it in staying)
            knocked = sum(it.is_told and it.seen_at < scene.now and self._may_fly(it) for it in self.things)
            narrowest = max(0.6 * scene.die_width, 0.4 * max(map(width_of, flying)))
            whole = sum(width_of(box) > narrowest and not shot.share(scene.hands, box, 0.6) for box in flying)
            self.flights.append(
                Flight(scene.now, min(scene.step_s, MOMENT_S), flying, whole + landed - knocked)
            )

    def _search(self, wanted: Mask) -> None:
        scene, shot = self.scene, self.scene.shot
        if not wanted.any():
            return
        region = shot.around([shot.box_of(*cv2.boundingRect(wanted.view(np.uint8)))], scene.die_width / 2)
        found = {
            box: is_likely
            for box, is_likely in self._find(shot.picture, region).items()
            if shot.share(wanted | scene.things, box) > (_TOUCHED if is_likely else 0.5)
            if not any(
                are_one_thing(box, it.box)
                for it in self.things
                if it.is_in_place and it.seen_at == scene.now and (it.is_likely or it.is_die or not is_likely)
            )
        }
        # What was only a patch is now known better.
        self.things = [
            it
            for it in self.things
            if it.is_likely or it.is_die or not any(are_one_thing(it.box, box) for box in found)
        ]
        dice = [*found, *(it.box for it in self.things if it.is_in_place and it.is_die)]
        for box, is_likely in found.items():
            is_coming_into_view = scene.camera_step is not None and shot.clearance(box) < _STILL
            is_between = not is_likely and shot.share(shot.mask(self._boxes()), box) > _HELD
            is_huddle = _count_within(box, dice) > (shot.share(scene.things, box) > _HELD)
            if not (is_huddle or is_coming_into_view or is_between):
                self._enter(box, is_likely).is_boxed = True
                if is_likely and shot.share(scene.things, box) > _HELD:
                    scene.die_width = (scene.die_width + width_of(box)) / 2

    def _enter(self, box: Box, is_likely: bool = False) -> Thing:
        """Earlier shots may show that it had already stopped."""
        shot = self.scene.shot
        thing = Thing(next(self._numbers), Appearance(shot, box), shot.time_s, shot.time_s, is_likely)
        for before in reversed(self._earlier):
            likeness, shift = thing.appearance.match(before)
            if likeness < ALIKE or thing.since_s - before.time_s > MOMENT_S:
                break
            thing.calm_s += _calm(likeness, shift, box) * (thing.since_s - before.time_s)
            thing.since_s = before.time_s
            if likeness >= IDENTICAL:
                thing.stills.appendleft((before, box))
        self.things.append(thing)
        return thing

    def _may_fly(self, thing: Thing) -> bool:
        was_just_there = thing.seen_at > self.scene.now - MOMENT_S
        return thing.may_be_die and thing.state is not State.BURIED and (was_just_there or not thing.by_hand)

    def _settle(self) -> None:
        scene, shot = self.scene, self.scene.shot
        for thing in self.arrivals:
            has_landed = (
                thing.is_likely and thing.was_clear and (thing.origin is Origin.ROLLED or not self._is_flying)
            )
            if (thing.state is State.GONE and not has_landed) or self._is_double(thing):
                self.things.remove(thing)  # It had only paused in the hand that has now thrown it.
        outlined = scene.detail | scene.hands
        for thing in [it for it in self.things if it.is_in_place]:
            is_faded = shot.share(outlined, thing.box) < _TOUCHED and not (thing.is_likely or thing.is_die)
            if is_faded or self._is_double(thing):
                self.things.remove(thing)
                continue
            thing.is_touched = shot.share(scene.hands, thing.box, 0.1) > _TOUCHED
            if not (thing.is_touched or thing.was_clear):
                thing.was_clear, thing.looks = True, []
                if thing.state is State.RESTING:
                    thing.stills.clear()
                    thing.appearance.renew(shot)
            is_held = thing.is_touched and shot.share(scene.hands, thing.box, 0.6) > _HELD
            if thing.state is State.MOVING and thing.calm_s >= REST_S and not is_held and scene.is_registered:
                thing.state, thing.origin = State.RESTING, self._origin(thing)
            is_wanted = not thing.is_told or scene.now >= thing.next_look_at
            is_kept = bool(thing.stills) and thing.stills[-1][0] is shot
            if is_wanted and not is_kept and not (thing.is_touched and thing.was_clear):
                thing.stills.append((shot, thing.box))

    def _is_double(self, thing: Thing) -> bool:
        """A die that was partly hidden may have been found afresh. The first entry has the better claim."""
        elders = (
            it
            for it in self.things[: self.things.index(thing)]
            if it.is_in_place and (it.may_be_die or not it.is_told)
        )
        return not thing.is_told and any(are_one_thing(it.box, thing.box) for it in elders)

    def _origin(self, thing: Thing) -> Origin:
        scene, shot, lately = self.scene, self.scene.shot, thing.since_s - MOMENT_S
        # A strong line on the mat can outweigh a pale die beside it, so the network must agree.
        is_scenery = scene.mat.has(shot, thing.box) and shot.share(scene.things, thing.box) < _COVERED
        if self._flew_to(thing.box, max(lately, scene.carried_at), 1.5) and not is_scenery:
            return Origin.ROLLED
        if scene.carried_at > lately:
            was_thrown = sum(it.new_dice > 0 and it.time_s > lately - 3 * MOMENT_S for it in self.flights) > 0
            return Origin.APPEARED if was_thrown else Origin.WAS_THERE
        if thing.is_in_place and is_scenery:
            return Origin.WAS_THERE
        return (
            Origin.PLACED
            if shot.share(scene.covered_at > lately, thing.box, 0.1) > _TOUCHED
            else Origin.APPEARED
        )

    def _flew_to(self, box: Box, since_s: float, widths: float) -> bool:
        recent = (it for it in self.flights if it.time_s > since_s)
        return any(distance(box, other) < widths for it in recent for other in it.boxes)

    @property
    def _least_cells(self) -> float:
        return _SPECK * self.scene.die_cells**2

    def _patches(self, mask: Mask) -> Iterator[tuple[Mask, Box]]:
        if mask.any():
            labels, stats = blobs(mask)
            for label, (*rectangle, cells) in enumerate(stats.tolist()):
                if label and cells >= self._least_cells:
                    yield labels == label, self.scene.shot.box_of(*rectangle)


def _calm(likeness: float, shift: np.ndarray, box: Box) -> float:
    """How much a shot counts towards rest. Grain, or a moving surface, hides whether a die still turns."""
    return 1 if likeness >= IDENTICAL and np.hypot(*shift) < _STILL * width_of(box) else 0.5


def _count_within(box: Box, others: list[Box]) -> int:
    """The finder can take several dice, or one and the scenery round it, for one large die."""
    smaller = (centre_of(it) for it in others if width_of(it) < 0.6 * width_of(box))
    return sum(box[0] < x < box[2] and box[1] < y < box[3] for x, y in smaller)
