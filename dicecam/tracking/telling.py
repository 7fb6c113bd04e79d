"""Puts a rest's outcome into a `Throw`: the dice thrown, those moved, and what has to be asked."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from dicecam.dice import Doubt, Move, Reading
from dicecam.tracking import decide
from dicecam.tracking.assign import Assignment, assign, show_one_face
from dicecam.tracking.examining import Examiner
from dicecam.tracking.ledger import REST_S, Ledger
from dicecam.tracking.scene import MOMENT_S
from dicecam.tracking.shots import SAME_PLACE, Shot, are_one_thing, distance, rounded, width_of
from dicecam.tracking.things import Origin, State, Thing
from dicecam.tracking.throw import Throw
from dicecam.tracking.unread import doubt_the_unread

_LONGEST_BETWEEN_LOOKS_S = 8.0
_MUCH_SURER = 0.4


class Teller:
    def __init__(self, examiner: Examiner, numbers: Iterator[int]) -> None:
        self._examiner, self._numbers = examiner, numbers
        self._lying: dict[int, Reading] = {}
        """As last told."""
        self._stand_ins: dict[int, Reading] = {}
        """Dice that were asked about without having been seen at rest."""
        self._are_counted = False
        self._hidden_at = self._fresh_at = -math.inf
        self._is_frozen = False

    def is_frozen(self, ledger: Ledger, shot: Shot) -> bool:
        """A repeated picture does not show that dice have stopped. If it lasts, they are asked about."""
        scene = ledger.scene
        if not (scene.registrar.is_repeat(shot) and (self._is_frozen or decide.is_rolling(ledger))):
            self._is_frozen, self._fresh_at = False, shot.time_s
            return False
        self._is_frozen = True
        return shot.time_s - self._fresh_at < decide.PATIENCE_S

    def wants_a_look(self, ledger: Ledger, now: float) -> bool:
        return bool(self._stand_ins) or any(
            it.is_in_place and it.is_told and now >= it.next_look_at for it in ledger.things
        )

    def news(self, ledger: Ledger) -> Throw | None:
        # Until one has been seen apart from a hand, they may all be in it.
        if any(it.was_clear or it.origin is Origin.ROLLED for it in ledger.arrivals):
            return None if decide.is_in_progress(ledger) else self._weigh(ledger)
        if ledger.is_throw_on:
            return None
        if lost := self._lost_in_flight(ledger):
            return lost
        reread = self._look_again(ledger)
        ledger.let_go(is_throw_told=False)
        withdrawn = self._give_up_stand_ins(ledger)
        moved = self._slid(ledger)
        if reread or withdrawn or moved is not None or self._lying.keys() != self._now_lying(ledger).keys():
            return replace(self._tell(ledger, {}, moved or [], reread), withdrawn=withdrawn)
        return None

    def give_up(self, ledger: Ledger) -> Throw:
        for thing in ledger.things:
            thing.is_told, thing.next_look_at = True, math.inf
            thing.stills.clear()
        ledger.let_go(is_throw_told=True)
        return self._tell(ledger, {}, [], [])

    def _weigh(self, ledger: Ledger) -> Throw | None:
        """Everything has stopped. Tells the throw, unless waiting may make it surer."""
        has_found_more = ledger.sweep()
        # What had arrived may have proved to be a part of something that has not yet stopped.
        if not ledger.arrivals or (has_found_more and decide.is_in_progress(ledger)):
            return None
        came = [it for it in decide.landed(ledger) if it.origin is not Origin.WAS_THERE]
        gap = decide.gap(ledger, came, len(ledger.arrivals)) if came else None
        if gap and decide.may_close(gap, ledger, came):
            return None
        picture = self._read(ledger, ledger.arrivals)
        landed = ledger.arrivals
        buried = (it for it in ledger.things if it.state is State.BURIED)
        unearthed = [
            it
            for it in buried
            if any(distance(it.box, new.box) < 1 for new in landed if new.origin is not Origin.ROLLED)
        ]
        flight_s = ledger.flight_s(min((it.since_s for it in came), default=ledger.scene.now))
        lying = sum(it.is_told and it.is_in_place and it.is_die for it in ledger.things)
        assignment = assign(ledger.absent + unearthed, landed, flight_s, lying)
        new = [it for it in landed if assignment.is_new(it)]
        if decide.more_looks_may_help(ledger, new):
            return None
        return self._conclude(ledger, assignment, came, picture)

    def _read(self, ledger: Ledger, landed: Sequence[Thing]) -> Shot:
        """Gives the shot that shows most of them."""
        view, is_first = self._examiner.view, not any(it.looks for it in landed)
        shots = [shot for it in landed for shot, _ in reversed(it.stills)]
        self._examiner.read(landed, most_looks=2 if is_first else 1, check_mirror=is_first)
        if self._examiner.view != view:
            for thing in ledger.things:
                if thing.is_told and thing.may_be_die:
                    thing.looks, thing.next_look_at = [], -math.inf
        # On a busy mat two boxes can each hold half of a die, which shows once both have been read.
        read = [it for it in ledger.things if it.looks and it.is_in_place]
        for index, thing in enumerate(read):
            if not thing.is_told and any(_are_read_as_one(thing, other) for other in read[:index]):
                ledger.things.remove(thing)
        return max(shots, key=shots.count, default=ledger.scene.shot)

    def _conclude(
        self, ledger: Ledger, assignment: Assignment, came: Sequence[Thing], picture: Shot
    ) -> Throw | None:
        scene, landed = ledger.scene, ledger.arrivals
        for thing in doubt_the_unread(ledger, [it for it in landed if assignment.is_new(it)]):
            self._examiner.note_unread(width_of(thing.box))
        _doubt_what_turned_up(landed, assignment)
        found = sum(it.may_be_die or (it.is_likely and it.origin is not Origin.ROLLED) for it in landed)
        gap = decide.gap(ledger, came, found) if came else None
        risk_of_gap = gap.risk if gap else 0
        is_unsure = 1 - (1 - risk_of_gap) * (1 - assignment.risk) > decide.MOST_RISK
        least = (
            min(decide.MOST_RISK, assignment.risk)
            if is_unsure and assignment.risk > risk_of_gap / 2
            else math.inf
        )
        close = sorted(
            (each for each, risk in assignment.rivals.items() if risk >= least), key=len, reverse=True
        )
        rivals = {thing: each for each in close for thing in each}
        was = {new: old for new, old in assignment.was.items() if rivals.get(new) != (new,)}
        between = was.keys() & was.values()
        # A die that was moved twice before it could be told is one die.
        was = {new: was.get(old, old) for new, old in was.items() if new not in between}
        ledger.things = [it for it in ledger.things if it not in between]
        moved, reread = self._carry_over(ledger, was)
        new = [
            it
            for it in ledger.arrivals
            if it.origin is not Origin.WAS_THERE and not (it in was and was[it].is_told)
        ]
        is_throw = any(it.is_die for it in new)
        thrown = [it for it in new if is_throw and (it.is_die or (it.may_be_die and it.was_clear))]
        thrown.sort(key=lambda it: it.box)
        for thing in thrown:
            if thing in rivals:
                _doubt_newness(thing, rivals[thing], thrown)
            elif self._is_frozen or not thing.was_clear or thing.calm_s < REST_S / 2:
                thing.reading = replace(thing.reading, doubt=Doubt.HIDDEN, plausible=())
        if len(ledger.flights) < 3 and not any(it.origin is Origin.ROLLED for it in thrown):
            for thing in thrown[: len(self._stand_ins)]:
                thing.number = self._stand_ins.popitem()[0]
                thrown.remove(thing)
                reread.append(thing)
        self._examiner.learn(picture, thrown)
        for thing in landed:
            thing.is_told = True
            thing.stills.clear()
            thing.next_look_at = math.inf
            if thing not in rivals:
                self._plan_look(thing, scene.now)
        if widths := [width_of(it.box) for it in landed if it.reading.sure]:
            scene.die_width = median(widths)
        readings = {it.number: self._reading(scene.shot, it) for it in thrown}
        if thrown:
            self._stand_ins = {}
            if gap and is_unsure and gap.risk >= assignment.risk / 2 and any(it.is_die for it in thrown):
                readings |= self._stand_in(ledger, gap, thrown[0].reading.shape)
        taken = {it.number: readings[it.number] for it in thrown if not it.is_in_place}
        ledger.let_go(is_throw_told=bool(thrown))
        if any(it.may_be_die or it.origin is Origin.ROLLED for it in landed):
            ledger.flights.clear()
        if not (thrown or moved or reread) and self._lying.keys() == self._now_lying(ledger).keys():
            return None
        throw = self._tell(ledger, readings, moved, reread, picture)
        # Dice that are already in a hand are told as gone only afterwards.
        self._lying |= taken
        waited_s = max(decide.waited_s(ledger, thrown) - REST_S, 0) if thrown else 0
        return replace(throw, lying=dict(self._lying), waited_s=waited_s)

    def _carry_over(self, ledger: Ledger, was: dict[Thing, Thing]) -> tuple[list[Move], list[Thing]]:
        """Gives arrivals their old numbers. Says which have moved, and which can only now be read."""
        shot, moved, reread = ledger.scene.shot, [], []
        for new, old in was.items():
            ledger.things = [it for it in ledger.things if it is not old]
            new.number = old.number
            has_stayed = distance(old.box, new.box) < SAME_PLACE / 2
            if not old.is_told:
                new.origin = old.origin
            elif has_stayed and old.may_be_die and new.reading.sure and not old.reading.sure:
                reread.append(new)
            elif has_stayed and (show_one_face(old, new) or not new.reading.sure):
                new.reading, new.looks = old.reading, old.looks  # Only the light or the focus has changed.
            elif old.may_be_die:
                tumbled = new.origin is not Origin.PLACED and not show_one_face(old, new)
                lifted = (
                    old.by_hand and not tumbled and not has_stayed and new.since_s - old.seen_at > MOMENT_S
                )
                before, after = self._reading(shot, old), self._reading(shot, new)
                moved.append(Move(old.number, before, after, bool(old.by_hand), bool(lifted), tumbled))
        return moved, reread

    def _lost_in_flight(self, ledger: Ledger) -> Throw | None:
        """Dice were seen rolling, and none at rest."""
        scene, counts = ledger.scene, sorted(it.new_dice for it in ledger.flights)
        quiet_s = scene.now - ledger.flew_at
        if (
            len(counts) < 3
            or counts[-3] < 1
            or quiet_s < (decide.PATIENCE_S if scene.hands.any() else 2 * MOMENT_S)
        ):
            return None
        doubt = Doubt.HIDDEN if scene.covered_at.max() >= ledger.flew_at else Doubt.CUT_OFF
        self._stand_ins = {}
        readings = self._stand_in(ledger, decide.Gap(1, counts[-3], doubt, scene.hands, True), "d6")
        ledger.let_go(is_throw_told=True)
        return self._tell(ledger, readings, [], [])

    def _stand_in(self, ledger: Ledger, gap: decide.Gap, shape: str) -> dict[int, Reading]:
        reading = Reading(shape, None, confidence=0.5, doubt=gap.doubt)
        self._stand_ins = {next(self._numbers): reading for _ in range(gap.count)}
        ledger.unseen, self._are_counted, self._hidden_at = gap.where.copy(), gap.is_counted, ledger.scene.now
        return self._stand_ins

    def _give_up_stand_ins(self, ledger: Ledger) -> frozenset[int]:
        """Once all that was covered has been seen. Gives those that were only feared."""
        if decide.room_for_a_die(ledger, ledger.unseen).any():
            self._hidden_at = ledger.scene.now
        if ledger.scene.now - self._hidden_at < MOMENT_S:
            return frozenset()
        given_up, self._stand_ins = self._stand_ins, {}
        ledger.unseen = ledger.scene.shot.mask()
        return frozenset(() if self._are_counted else given_up)

    def _plan_look(self, thing: Thing, now: float) -> None:
        """An unsure die gets more looks for as long as it lies there, ever further apart."""
        wait_s = min((now - thing.since_s + MOMENT_S) / 2, _LONGEST_BETWEEN_LOOKS_S)
        thing.next_look_at = now + wait_s if thing.may_be_die and not thing.reading.sure else math.inf

    def _look_again(self, ledger: Ledger) -> list[Thing]:
        due = {it: it.reading for it in ledger.things if it.is_told and it.stills and not self._is_frozen}
        self._examiner.read(list(due), most_looks=1)
        for thing in due:
            thing.stills.clear()
            self._plan_look(thing, ledger.scene.now)
        return [thing for thing, before in due.items() if _is_news(before, thing.reading)]

    def _slid(self, ledger: Ledger) -> list[Move] | None:
        """None unless dice now rest elsewhere in the picture. If only the camera has moved, they have not."""
        scene, moved = ledger.scene, {}
        for thing in ledger.things:
            before = self._lying.get(thing.number)
            if (
                before
                and before.box
                and thing.is_in_place
                and not scene.shot.share(scene.motion, thing.box, 1)
            ):
                after = self._reading(scene.shot, thing)
                if after.box and distance(before.box, after.box) > SAME_PLACE:
                    moved[Move(thing.number, before, after, by_hand=True, lifted=False)] = thing
        touched = scene.covered_at > scene.now - 2 * MOMENT_S
        return (
            [move for move, it in moved.items() if scene.shot.share(touched, it.box, 0.5)] if moved else None
        )

    def _reading(self, shot: Shot, thing: Thing) -> Reading:
        return replace(thing.reading, box=self._examiner.in_full_picture(shot, thing.box))

    def _now_lying(self, ledger: Ledger) -> dict[int, Reading]:
        there = (it for it in ledger.things if it.is_told and it.may_be_die and it.state is not State.BURIED)
        return {it.number: self._reading(ledger.scene.shot, it) for it in there} | self._stand_ins

    def _tell(
        self,
        ledger: Ledger,
        thrown: dict[int, Reading],
        moved: list[Move],
        reread: list[Thing],
        picture: Shot | None = None,
    ) -> Throw:
        shot, view = ledger.scene.shot, self._examiner.view
        shown = (picture or shot).frame.picture
        self._lying = self._now_lying(ledger)
        read_again = {it.number: self._reading(shot, it) for it in reread}
        return Throw(
            view.unmirror(shown),
            shot.time_s,
            view.window(shown),
            thrown,
            moved,
            dict(self._lying),
            reread=read_again,
        )


def _doubt_what_turned_up(landed: Sequence[Thing], assignment: Assignment) -> None:
    """A die that seems to have been there all along, and is first seen during a throw, may be part of it."""
    thrown_s = min((it.since_s for it in landed if it.is_die and assignment.is_new(it)), default=math.inf)
    for thing in landed:
        is_unknown = thing.origin is Origin.WAS_THERE and thing not in assignment.was
        if is_unknown and thing.is_die and thing.since_s > thrown_s - MOMENT_S:
            thing.origin, thing.reading = Origin.APPEARED, replace(thing.reading, doubt=Doubt.MAYBE_NO_DIE)


def _doubt_newness(thing: Thing, rivals: Sequence[Thing], thrown: Sequence[Thing]) -> None:
    """It may be an old die. Then its rival was thrown instead, or nothing was. No look can settle that."""
    values = tuple(it.reading.value for it in (thing, *rivals) if it.reading.value is not None)
    is_extra = len(rivals) == 1 and any(it.is_die and it is not thing for it in thrown)
    plausible = (
        tuple(dict.fromkeys(values)) if len(rivals) > 1 and all(it.reading.sure for it in rivals) else ()
    )
    thing.reading = replace(
        thing.reading, doubt=Doubt.MAYBE_NO_DIE if is_extra else Doubt.VALUE, plausible=plausible
    )


def _are_read_as_one(thing: Thing, other: Thing) -> bool:
    boxes = (rounded(it.looks[-1].belief.box) for it in (thing, other))
    return distance(thing.box, other.box) < 2 * SAME_PLACE and are_one_thing(*boxes)


def _is_news(before: Reading, after: Reading) -> bool:
    """A doubt that has gone, or that has become a much better question. A wavering guess is no news."""
    return (
        after.sure and (not before.sure or before.face != after.face)
    ) or after.confidence > before.confidence + _MUCH_SURER
