"""Decides when a throw is over, and tells it: the dice thrown, those moved, and what has to be asked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from dicecam.dice import Doubt, Move, Reading
from dicecam.tracking import decide
from dicecam.tracking.account import MOST_RISK, NO_DIE, PATIENCE_S, REST_S, Account, State, Thing
from dicecam.tracking.assign import Assignment, assign
from dicecam.tracking.roster import Roster
from dicecam.tracking.shots import SAME_PLACE, distance, width_of
from dicecam.tracking.signs import Rest
from dicecam.tracking.stand_ins import StandIns
from dicecam.tracking.throw import Throw
from dicecam.vision.deciding import SMALLEST_READABLE

_NO_PICTURE = np.zeros((1, 1, 3), np.uint8)


class Teller:
    """It never sees a picture, so its throws have none."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self.roster, self._history, self._numbers = Roster(numbers), decide.History(), numbers
        self._lying: dict[int, Reading] = {}
        """As last told."""
        self._stand_ins = StandIns({})
        self._die_width: float | None = None

    def hear(self, account: Account) -> Throw | None:
        self._history.note(account)
        self.roster.note(account)
        arrivals = [it for it in account.things if it not in self.roster and _has_arrived(it)]
        if account.problem:
            for thing in arrivals:
                self.roster.add(thing, NO_DIE)
            self._history.flights.clear()
            return replace(self._tell(), problem=account.problem)
        return self._weigh(arrivals) if arrivals or self._history.flights else self._tend()

    def _weigh(self, arrivals: list[Thing]) -> Throw | None:
        """Tells the throw, unless waiting may make it surer."""
        history, account = self._history, self._history.account
        if any(
            it.is_in_place and not it.is_read and it.since_s > account.time_s - PATIENCE_S for it in arrivals
        ):
            return None
        rest = Rest(
            arrivals,
            self.roster.absent(arrivals)
            + [it for it in arrivals if (it.is_die or it.has_rolled) and not it.is_in_place],
            sum(it in self.roster and it.is_in_place and it.is_die for it in account.things),
            history.flight_s(min((it.since_s for it in arrivals), default=account.time_s)),
            self._die_width,
            [it for it in arrivals if it.came_into_view and history.was_touched(it)],
        )
        assignment = assign(rest)
        gap = decide.gap(history, [*{*assignment.was, *assignment.thrown}], assignment.thrown)
        return (
            None
            if decide.should_wait(history, rest, assignment, gap)
            else self._conclude(rest, assignment, gap)
        )

    def _conclude(self, rest: Rest, assignment: Assignment, gap: decide.Gap) -> Throw | None:
        history, thrown = self._history, assignment.thrown
        moved, reread = self._carry_over(rest, assignment)
        readings = self._number(rest, assignment)
        reread |= {it: readings.pop(it) for it in [*readings] if self._stand_ins.dice.pop(it, None)}
        if widths := [width_of(it.box) for it in rest.arrivals if it.reading.sure]:
            self._die_width = median(widths)
        history.flights.clear()
        missing = max(gap.counted, bool(readings)) * (gap.risk > MOST_RISK)
        if not (readings or missing):
            return self._tell(moved=moved, reread=reread) if moved or reread else self._tend()
        shape = (thrown[0].reading if thrown else NO_DIE).shape
        unseen = Reading(shape, None, confidence=0.5, doubt=gap.doubt)
        self._stand_ins = StandIns({next(self._numbers): unseen for _ in range(missing)}, gap)
        self.roster.let_go(history.account, history.covered_at.max(), with_a_throw=True)
        waited_s = min((history.account.time_s - it.since_s - REST_S for it in thrown), default=0)
        return self._tell(readings | self._stand_ins.dice, moved, reread, max(waited_s, 0))

    def _carry_over(self, rest: Rest, assignment: Assignment) -> tuple[list[Move], dict[int, Reading]]:
        """Enters the arrivals in the roster. Gives the old dice that have moved, and those now legible."""
        for thing in rest.arrivals:
            # What is covered is judged again, since it may yet be seen to be a die.
            if thing.state is not State.COVERED or thing in assignment.was.values():
                self.roster.add(thing, thing.reading if thing.is_in_place else NO_DIE)
        moved, reread = list[Move](), dict[int, Reading]()
        for new, old in assignment.was.items():
            change = None if new in assignment.thrown else self.roster.carry_over(old, new)
            moved += [change] if isinstance(change, Move) else []
            reread |= {self.roster.number_of(new) or 0: change} if isinstance(change, Reading) else {}
        return moved, reread

    def _number(self, rest: Rest, assignment: Assignment) -> dict[int, Reading]:
        """The thrown dice from left to right, under the numbers by which the table is to know them."""
        thrown, readings = sorted(assignment.thrown, key=lambda it: it.box), {}
        certain = [it for it in thrown if it not in assignment.rivals]
        # With no flight, it is a hand that has uncovered the dice that were asked about.
        found = [] if rest.flight_s or any(it.has_rolled for it in thrown) else [*self._stand_ins.dice]
        for thing in thrown:
            rivals, old = assignment.rivals.get(thing, ()), assignment.may_have_been.get(thing, thing)
            reading, number = _as_thrown(thing, certain, rivals), found.pop() if found else thing.number
            if reading.doubt is Doubt.MAYBE_MOVED and old not in rest.arrivals:
                number = self.roster.hand_on(old) or number  # Thrown or not, it is that die.
            readings[number] = reading
            self.roster.add(thing, reading, number, may_settle=not (rivals and thing.is_die))
        return readings

    def _tend(self) -> Throw | None:
        """Between throws: dice that have left, slid or become legible, and those that were only feared."""
        history, account = self._history, self._history.account
        self.roster.let_go(account, history.covered_at.max())
        reread, withdrawn, lying = self.roster.reread(), self._stand_ins.give_up(history), self.roster.lying()
        slid = {
            number: thing
            for thing in (account.things if account.stirred_at < account.time_s else ())
            if (number := self.roster.number_of(thing)) in lying and number in self._lying
            if distance(self._lying[number].box or thing.box, thing.reading.box or thing.box) > SAME_PLACE
        }
        # If no hand was there, it is the camera that has moved.
        moved = [
            Move(it, self._lying[it], lying[it], True, False) for it in slid if history.was_touched(slid[it])
        ]
        if reread or withdrawn or slid or self._lying.keys() != lying.keys() | self._stand_ins.dice.keys():
            return replace(self._tell(moved=moved, reread=reread), withdrawn=withdrawn)
        return None

    def _tell(
        self,
        thrown: dict[int, Reading] | None = None,
        moved: Sequence[Move] = (),
        reread: dict[int, Reading] | None = None,
        waited_s: float = 0,
    ) -> Throw:
        # Dice that are already in a hand are told as gone only afterwards.
        self._lying = (thrown or {}) | (reread or {}) | self.roster.lying() | self._stand_ins.dice
        time_s, lying = self._history.account.time_s, dict(self._lying)
        return Throw(
            _NO_PICTURE,
            time_s,
            (0, 0, 1, 1),
            thrown or {},
            [*moved],
            lying,
            reread=reread or {},
            waited_s=waited_s,
        )


def _has_arrived(thing: Thing) -> bool:
    """What has left by itself had only paused, and what was only ever seen at a hand is mostly part of it."""
    if thing.is_in_place:
        return thing.state is State.RESTING and (thing.was_clear or thing.is_die)
    return (thing.was_clear or (thing.is_die and thing.has_rolled)) and (thing.by_hand or thing.is_in_mat)


def _as_thrown(thing: Thing, certain: Sequence[Thing], rivals: Sequence[Thing]) -> Reading:
    """Its reading, with the doubts that are left by the way in which it came."""
    reading, dice = thing.reading, [it for it in certain if it.is_die and it is not thing]
    # What may be no die starts no roll, so if it came alone, the question is what it shows.
    unreal = Doubt.MAYBE_NO_DIE if dice else Doubt.VALUE
    if not thing.may_be_die:
        doubt = Doubt.TOO_SMALL if width_of(thing.box) < SMALLEST_READABLE else unreal
        return replace(
            reading, shape=(dice[0].reading if dice else reading).shape, confidence=0.5, doubt=doubt
        )
    if len(rivals) > 1:  # It may be an old die, and then its rival was thrown instead.
        values = dict.fromkeys(it.reading.value for it in (thing, *rivals) if it.reading.value is not None)
        return replace(
            reading, doubt=Doubt.VALUE, plausible=tuple(values) * all(it.reading.sure for it in rivals)
        )
    if rivals and thing.is_die:
        plausible = (reading.value,) if reading.sure and reading.value is not None else reading.plausible
        return replace(reading, doubt=Doubt.MAYBE_MOVED, plausible=plausible)
    if not thing.is_die and (rivals or not dice):
        return replace(reading, doubt=unreal, plausible=())
    return reading if thing.was_clear else replace(reading, doubt=Doubt.HIDDEN, plausible=())
