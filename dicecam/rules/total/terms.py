"""One term of a notation with the dice that landed for it: which count, and which it still wants."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicecam.rules.candidate import Candidate, Slot, numbers_on
from dicecam.rules.total.notation import PERCENTILE, Bounds, Term
from dicecam.text import find_name


def percentile(tens: int, units: int) -> int:
    """A tens die with a d10, whose 10 is printed 0. Two zeros make 100."""
    return tens + units % 10 or 100


@dataclass(frozen=True)
class Landed:
    term: Term
    dice: Sequence[Candidate] = ()
    """Those that stand."""
    unthrown: int = 0
    """Dice still wanted, from the first throw or from explosions."""
    rethrow: Sequence[Candidate] = ()
    replaced: Sequence[Candidate] = ()
    extra: Sequence[Candidate] = ()
    in_question: Sequence[Candidate] = ()
    """Unsure dice that decide which dice are wanted next."""

    @property
    def wanted(self) -> int:
        return self.unthrown + len(self.rethrow)

    def faces(self, die: Candidate) -> set[int]:
        return set(map(self.term.face, die.values))

    def bounds(self) -> Bounds:
        """Once no more dice are wanted."""
        if self.term.keep is None:
            scores = [{*map(self.term.score, self.faces(die)), *[0] * die.optional} for die in self.dice]
            return sum(map(min, scores)), sum(map(max, scores))
        low, high = sorted((self._kept_score(), self._kept_score(*self.dice)))
        return low, high

    def naturals(self) -> set[int]:
        """Every value that a term which keeps one die may have."""
        low, high = self.bounds()
        values = {face for die in self.dice for face in self.faces(die)}
        return {value for value in values if low <= value <= high} if self.term.keep else values

    def unsettled(self) -> list[Candidate]:
        """The unsure dice that may change the term. One that is dropped whatever it shows does not."""
        low, high = self.bounds()
        unsure = [die for die in self.dice if die.varies and low != high]
        if self.term.keep is None:
            return [it for it in unsure if it.optional or len(set(map(self.term.score, self.faces(it)))) > 1]
        return [die for die in unsure if self._kept_score(die) != self._kept_score()] or unsure

    def kept(self) -> list[Candidate]:
        real = [die for die in self.dice if not die.optional]
        real.sort(key=lambda die: max(die.values) if self.term.lowest else -min(die.values))
        return real[: self.term.keep]

    def _kept_score(self, *at_best: Candidate) -> int:
        """With these dice as likely to be kept as they can be, and the others as unlikely."""
        best, worst = (min, max) if self.term.lowest else (max, min)
        hopeful = {die.index for die in at_best}
        faces = [
            (best if die.index in hopeful else worst)(self.faces(die))
            for die in self.dice
            if die.index in hopeful or not die.optional
        ]
        return sum(map(self.term.score, sorted(faces, reverse=not self.term.lowest)[: self.term.keep]))


@dataclass(frozen=True)
class LandedPair(Landed):
    """Tens and units."""

    tens_colours: Sequence[str] = ()

    def tens(self) -> list[Candidate]:
        """The dice that may be the tens: told by shape, by colour or by being thrown first."""
        if marked := [die for die in self.dice if die.die.shape == PERCENTILE]:
            return marked
        coloured = [
            die for die in self.dice if die.die.colour and find_name(die.die.colour, self.tens_colours)
        ]
        if 0 < len(coloured) < max(2, len(self.dice)):
            return coloured
        first = min((die.arrival for die in self.dice), default=None)
        return [die for die in self.dice if die.arrival == first]

    def value(self, tens: int, units: int, *, is_tens_die: bool) -> int:
        if self.term.die != PERCENTILE:
            return 10 * tens + units
        return percentile(tens if is_tens_die else tens % 10 * 10, units)

    def values(self) -> set[int]:
        return {
            self.value(ten, unit, is_tens_die=tens.die.shape == PERCENTILE)
            for tens in self.tens()
            for units in self.dice
            if units is not tens and units.die.shape != PERCENTILE
            for ten in tens.values
            for unit in units.values
        }

    def bounds(self) -> Bounds:
        return min(self.values()), max(self.values())

    def unsettled(self) -> list[Candidate]:
        if len(self.values()) == 1:
            return []
        if unsure := [die for die in self.dice if die.varies]:
            return unsure
        doubt = "may be the tens or the units: throw the units again, or say which colour is the tens"
        either = {Slot("tens", None): frozenset[int](), Slot("units", None): frozenset[int]()}
        return [replace(die, options=either, side_doubt=doubt) for die in self.dice]


def in_order_thrown(term: Term, dice: Sequence[Candidate]) -> list[Candidate]:
    """Of dice that landed together, those that call for another come first."""
    return sorted(dice, key=lambda die: (die.arrival, not any(_calls_for(term, die)), sorted(die.values)))


def follow(term: Term, dice: Sequence[Candidate]) -> Landed:
    """Takes the dice in the order thrown. The first throw is made whole before any die is rerolled."""
    if not term.asks_for_dice:
        return Landed(term, dice, max(0, term.count - sum(not die.optional for die in dice)))
    # Each place that waits for a die holds the die that it replaces, if any.
    places: deque[Candidate | None] = deque([None] * term.count)
    standing, replaced, extra, in_question = [], [], [], []
    for die in in_order_thrown(term, dice):
        if not die.fixed:
            in_question.append(die)
        elif not places:
            extra.append(die)
        else:
            if old := places.popleft():
                replaced.append(old)
            calls = _calls_for(term, die, may_reroll=not (old and term.once))
            in_question += [die] if len(calls) > 1 else []
            if "reroll" in calls:
                places.append(die)
            else:
                standing.append(die)
                places += [None] if "explosion" in calls else []
    rethrow = [die for die in places if die]
    return Landed(term, standing, len(places) - len(rethrow), rethrow, replaced, extra, in_question)


def _calls_for(term: Term, die: Candidate, may_reroll: bool = True) -> set[str]:
    """What the die may lead to: "reroll", "explosion" or ""."""
    highest = term.face(max(numbers_on(die.die), default=0))
    return {
        "reroll" if may_reroll and term.is_rerolled(face) else "explosion" * term.is_explosion(face, highest)
        for face in map(term.face, die.values)
    }
