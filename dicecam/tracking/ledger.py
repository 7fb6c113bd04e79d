"""Step 3: accounts for whatever is not mat or hand, as a thing that keeps its place or as a trail."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicecam.dice import Box
from dicecam.errors import DicecamError
from dicecam.tracking.absence import COVERED, TOUCHED, look_at_place
from dicecam.tracking.account import MOMENT_S, PATIENCE_S, REST_S, Account, State, Trail
from dicecam.tracking.appearance import ALIKE, GRAINY, IDENTICAL, Appearance
from dicecam.tracking.examining import Examiner
from dicecam.tracking.followed import Followed
from dicecam.tracking.scene import Scene
from dicecam.tracking.shots import (
    SAME_SIZE,
    SAME_TINT,
    Shot,
    are_one_thing,
    centre_of,
    distance,
    grow,
    shifted,
    width_of,
)
from dicecam.tracking.trails import linked, tint_of

_HAND_SPEED = 20
"""In die widths a second."""
_REMEMBERED_S, _MOST_BURIED = 6.0, 40


class Ledger:
    def __init__(
        self, first: Shot, examiner: Examiner, numbers: Iterator[int], known: list[Followed]
    ) -> None:
        """It looks for the `known` things where they were. Whatever else lies there is part of the mat."""
        self.scene, self.things = Scene(first), known
        for thing in known:
            thing.is_in_mat = True
        self._examiner, self._numbers = examiner, numbers
        self._trails: list[Trail] = []
        self._hands = self._hands_before = first.mask()
        self._searched_at = -math.inf

    @property
    def is_busy(self) -> bool:
        """Whether something moves, or has only just stopped."""
        is_unread = any(
            it.is_in_place and not it.is_read and it.since_s > self.scene.now - MOMENT_S for it in self.things
        )
        return is_unread or any(it.seen_at == self.scene.now for it in self._trails)

    def step(self, shot: Shot) -> Account:
        scene, problem = self.scene, None
        # A repeated picture does not show that dice have stopped.
        if not (scene.registrar.is_repeat(shot) and self._is_unsettled):
            scene.advance(shot, shot.mask(it.box for it in self.things if it.is_in_place))
            self._account_for(shot)
            try:
                self._read()
            except DicecamError as error:  # A bucket of dice must not end the evening.
                problem = str(error)
            self._tidy()
        for thing in self.things:
            if thing.reading.box != (box := self._examiner.in_full_picture(shot, thing.box)):
                thing.reading = replace(thing.reading, box=box)
        return Account(
            shot.time_s,
            scene.now,
            [*self.things],
            self._trails,
            self._hands,
            scene.furniture,
            shot.scale,
            scene.stirred_at,
            scene.swung_at,
            problem,
        )

    def _is_rolling(self, time_s: float) -> bool:
        return any(it.seen_at == time_s and not it.is_touched for it in self._trails)

    @property
    def _is_unsettled(self) -> bool:
        is_settling = any(it.state is State.SETTLING and not it.is_touched for it in self.things)
        return is_settling or self._is_rolling(self.scene.now)

    def _account_for(self, shot: Shot) -> None:
        scene = self.scene
        if scene.camera_step is not None:
            self._trails = [replace(it, box=shifted(it.box, scene.camera_step)) for it in self._trails]
        resting = {it: centre_of(it.box) for it in self.things if it.state is State.RESTING and it.is_die}
        lost = [thing for thing in self.things if not self._follow(thing)]
        shifts = [centre_of(it.box) - centre for it, centre in resting.items() if it not in lost]
        if scene.camera_step is None and len(shifts) > 1 and np.any(shifts):
            # On a plain mat, nothing but the dice shows that the camera moves.
            scene.drift(np.median([*shifts, np.zeros(2)], axis=0))
        staying = [it for it in self.things if it not in lost]
        # The network takes a die that fills the picture for a hand.
        dice = shot.mask(it.box for it in staying if it.is_die and not it.is_in_mat)
        self._hands_before, self._hands = self._hands, scene.segments.hands & ~dice
        for thing in [it for it in lost if it.is_in_place]:
            self._lose(thing)
        self._follow_spots(staying)
        for thing in [*self.things]:
            if thing.is_in_place:
                self._settle(thing)
            elif thing.state is not State.GONE and scene.is_registered:
                look_at_place(thing, scene, self._hands, self.things, self._is_rolling(scene.now))

    def _follow(self, thing: Followed) -> bool:
        """Whether it is at or close to where it was, with the same face."""
        scene, shot, segments = self.scene, self.scene.shot, self.scene.segments
        if scene.camera_step is not None:
            thing.move_to(scene.camera_step @ (*thing.appearance.centre, 1))
        if thing.state is State.GONE:
            return False
        # A camera may creep too slowly for any motion to show.
        is_checked = not thing.is_in_place or (thing.is_read and thing.checked_at > scene.now - MOMENT_S)
        if is_checked and not scene.is_stirred(thing.box):
            thing.seen_at = scene.now if thing.is_in_place else thing.seen_at
            return thing.is_in_place
        if not (thing.is_in_mat or shot.share(segments.things | segments.hands, thing.box, -0.2)):
            # A blur is much like any patch of shade, so it takes more to overrule the segmenter.
            has_its_hue = np.ptp(tint_of(shot, thing.box) - thing.last_tint) < SAME_TINT
            return bool(has_its_hue) and thing.follow(shot, ALIKE if thing.is_die else IDENTICAL)
        if not thing.is_in_place or shot.share(scene.motion, thing.box):
            return thing.follow(shot)
        # Grain, flicker or blur spoils the likeness of a die that nothing has stirred.
        spot = next((it for it in segments.spots if are_one_thing(it, thing.box)), None)
        if spot and thing.is_die and distance(spot, thing.box) > COVERED and not thing.follow(shot):
            thing.move_to(centre_of(spot))  # The picture has crept further than its looks are sought.
        return thing.follow(shot, -1 if spot and distance(spot, thing.box) <= COVERED else GRAINY)

    def _lose(self, thing: Followed) -> None:
        """It was in its place in the shot before. Its trail sets out from there."""
        scene, shot, box = self.scene, self.scene.shot, thing.box
        # Between shots that are far apart, a hand may have come from anywhere, and may have gone again.
        step_s = scene.now - scene.previous.time_s
        unseen_s = 0 if self._is_rolling(scene.previous.time_s) else max(step_s - REST_S, 0)
        reach = COVERED + _HAND_SPEED * unseen_s
        near = shot.share(self._hands | self._hands_before, box, reach)
        thing.by_hand = near > TOUCHED * (COVERED / reach) ** 2 or step_s > PATIENCE_S
        trail = replace(thing.trail, box=box, seen_at=thing.seen_at, is_touched=thing.by_hand, velocity=0)
        if thing.since_s < thing.seen_at - 2 * MOMENT_S:
            trail = replace(trail, began_s=thing.seen_at, sources=frozenset(), flown=0, pushed=0, leap=0)
        # At a few frames a second, two shots may be all there is of a die before a hand covers it.
        is_snatched = (
            shot.share(self._hands, box) > COVERED and thing.was_clear and thing.calm_s >= REST_S / 2
        )
        if thing.state is State.SETTLING and not is_snatched:
            self.things.remove(thing)
        else:
            thing.state, thing.bare_at = State.COVERED, math.inf
            trail = replace(trail, sources=trail.sources | {thing.number})
        self._trails = [*self._trails, trail]

    def _follow_spots(self, staying: list[Followed]) -> None:
        """A spot that looks as it did in the shot before becomes a thing."""
        scene, shot = self.scene, self.scene.shot
        spots = [
            self._sighting(box, score)
            for box, score in scene.segments.spots.items()
            if not any(it.explains(box) for it in staying)
        ]
        trails = [
            trail
            for trail in self._trails
            if not any(it.number in trail.sources and it.explains(trail.box) for it in staying)
        ]
        since_s = min(scene.now - MOMENT_S / 2, scene.previous.time_s)
        is_steady = scene.now - scene.swung_at > REST_S
        seen, self._trails = linked([it for it in trails if it.seen_at >= since_s], spots, is_steady)
        self._trails += [it for it in trails if scene.now - 2 * MOMENT_S < it.seen_at < since_s]
        for trail in seen:
            appearance, box = Appearance(shot, trail.box), trail.box
            is_still = trail.began_s < scene.now and not (trail.velocity or shot.share(scene.motion, box))
            if is_still or appearance.match(scene.previous, scene.camera_step)[0] > ALIKE:
                self._enter(trail, appearance)
            elif trail.flown > 1 or shot.share(scene.restless(), box) < COVERED:
                self._trails.append(trail)

    def _sighting(self, box: Box, score: float = 0) -> Trail:
        now, shot = self.scene.now, self.scene.shot
        is_touched = shot.share(self._hands, box, 0.5) > TOUCHED / 2 or shot.clearance(box) < 0
        return Trail(box, now, now, score, tint_of(shot, box), is_touched)

    def _enter(self, trail: Trail, appearance: Appearance) -> None:
        scene, box, number = self.scene, trail.box, next(self._numbers)
        is_in_mat = self._is_in_mat(scene.shot, box)
        thing = Followed(
            number, box, trail, scene.now, scene.now, appearance.face, is_in_mat, appearance=appearance
        )
        thing.look_back(scene.previous, scene.camera_step)
        self.things.append(thing)

    def _is_in_mat(self, shot: Shot, box: Box) -> bool:
        """A strong line on the mat can outweigh a pale die beside it, so the network must agree."""
        return shot.share(self.scene.segments.things, box) < COVERED and self.scene.mat.has(shot, box)

    def _settle(self, thing: Followed) -> None:
        scene, shot = self.scene, self.scene.shot
        thing.is_touched = shot.share(self._hands, thing.box, 0.15) > TOUCHED
        thing.came_into_view |= thing.trail.began_s - MOMENT_S < scene.swung_at < thing.since_s + MOMENT_S
        if not (thing.is_touched or thing.was_clear):
            thing.start_afresh(shot)
        if not (thing.is_read and scene.is_stirred(thing.box)):
            thing.last_tint = tint_of(shot, thing.box)
        if thing.state is State.SETTLING and thing.calm_s >= REST_S and scene.is_registered:
            scores = (score for box, score in scene.segments.spots.items() if are_one_thing(box, thing.box))
            thing.trail = replace(thing.trail, score=max(scores, default=thing.trail.score / 2))
            thing.state = State.RESTING
        has_better = thing.is_touched and thing.was_clear and (thing.stills or thing.looks)
        if scene.now >= thing.next_look_at and not has_better:
            thing.stills.append((shot, thing.box))

    def _read(self) -> None:
        """Dice are read together, once none is rolling. The same look seeks those that came unnoticed."""
        scene, shot, unsearched = self.scene, self.scene.shot, []
        waiting_since = scene.now - 2 * MOMENT_S if self._is_unsettled else math.inf
        shown = (it for it in self.things if it.stills and it.state is not State.SETTLING)
        due = [it for it in shown if not it.is_in_place or it.since_s <= waiting_since]
        is_time = scene.now - self._searched_at > MOMENT_S and not self._is_rolling(scene.now)
        if is_time or any(not it.looks for it in due):
            self._searched_at = scene.now
            wanted = scene.take_unsearched(shot.mask((it.box for it in self.things if it.is_in_place), 0.3))
            unsearched = [shot.box_around(grow(wanted, 4))] if wanted.any() else []
        for box in self._examiner.read(due, shot, unsearched, self._is_in_mat, self.things):
            if any(it.is_in_place and are_one_thing(it.box, box) for it in self.things):
                continue
            if shot.share(scene.motion, box) > TOUCHED:
                scene.unknown |= shot.mask([box])
            elif not self._is_part_of_a_hand(box):
                self._enter(self._sighting(box), Appearance(shot, box))

    def _is_part_of_a_hand(self, box: Box) -> bool:
        """A die that fills the picture passes for a hand, but what also dwarfs the other dice is a book."""
        shot, widths = self.scene.shot, [width_of(it.box) for it in self.things if it.reading.sure]
        is_outsized = width_of(box) > SAME_SIZE * max(widths, default=math.inf)
        return shot.share(self._hands & (is_outsized | ~shot.mask([box], 0.15)), box, 0.6) > TOUCHED

    def _tidy(self) -> None:
        """Forgets doubles, specks that have faded and what left long ago, and renews the mat."""
        scene, shot, kept = self.scene, self.scene.shot, list[Followed]()
        for thing in self.things:
            is_double = thing.is_in_place and any(it.is_in_place and thing.is_double_of(it) for it in kept)
            is_speck = thing.is_read and not (thing.may_be_die or thing.has_rolled)
            has_faded = is_speck and shot.share(scene.segments.things | self._hands, thing.box) < TOUCHED
            has_left = thing.state is State.GONE and scene.now - thing.seen_at > _REMEMBERED_S
            thing.shown_in = thing.shown_in if scene.now - thing.since_s < _REMEMBERED_S else None
            kept += [] if is_double or has_faded or has_left else [thing]
        too_many = [it for it in kept if it.is_out_of_reach][:-_MOST_BURIED]
        self.things = [it for it in kept if it not in too_many]
        new = (it for it in self.things if it.is_in_place and not it.is_in_mat)
        scene.learn(
            shot.mask((it.box for it in new if it.may_be_die or it.has_rolled or not it.is_read), 0.3),
            shot.mask((it.box for it in self.things if it.state is State.COVERED and it.is_die), 0.5),
        )
