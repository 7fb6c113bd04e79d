"""What one term of a notation may come to, on the mat and in the odds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dicecam.dice import FACES
from dicecam.rules import chances
from dicecam.rules.candidate import Candidate
from dicecam.rules.notation import PERCENTILE, Term


def percentile(tens: int, units: int) -> int:
    """A tens die with a d10, whose 10 is printed 0. Two zeros make 100."""
    return tens + units % 10 or 100


def distribution(term: Term) -> chances.Distribution:
    faces = FACES[term.shape]
    if term.shape == PERCENTILE:
        ways = Counter(percentile(tens, units) for tens in faces for units in FACES["d10"])
    elif term.keeps_all:
        ways = chances.added([Counter(faces)] * term.count)
    else:
        ways = chances.kept(sorted(faces, reverse=not term.keep_lowest), term.count, term.keep)
    return ways if term.sign > 0 else chances.negated(ways)


@dataclass(frozen=True)
class RolledTerm:
    """A term with the dice that landed for it."""

    term: Term
    dice: Sequence[Candidate]

    def bounds(self) -> tuple[int, int]:
        if self.term.keep == 1:
            ends = [min(self.single_values()), max(self.single_values())]
        else:
            ends = [self._kept_sum([end(self._values(die)) for die in self.dice]) for end in (min, max)]
        low, high = sorted(self.term.sign * end for end in ends)
        return low, high

    def single_values(self) -> set[int]:
        """Every value that a term which keeps one die may have."""
        if self.term.shape == PERCENTILE:
            tens, units = (self._values_of(shape) for shape in self.term.shapes)
            return {percentile(ten, unit) for ten in tens for unit in units}
        values = self._values_of(self.term.shape)
        if self.term.keeps_all:
            return values
        if self.term.keep_lowest:
            ceiling = min(max(self._values(die)) for die in self.dice)
            return {value for value in values if value <= ceiling}
        floor = max(min(self._values(die)) for die in self.dice)
        return {value for value in values if value >= floor}

    def unsettled(self) -> list[Candidate]:
        """The unsure dice that may change the term. One that is dropped whatever it shows does not."""
        if self.term.keeps_all:
            low, high = self.bounds()
            return [die for die in self.dice if die.varies and low != high]
        worst, best = (max, min) if self.term.keep_lowest else (min, max)
        at_worst = [worst(self._values(die)) for die in self.dice]
        return [
            die
            for n, die in enumerate(self.dice)
            if self._kept_sum([*at_worst[:n], best(self._values(die)), *at_worst[n + 1 :]])
            != self._kept_sum(at_worst)
        ]

    def kept_dice(self) -> list[Candidate]:
        real = [die for die in self.dice if not die.optional]
        if self.term.keeps_all:
            return real
        real.sort(key=lambda die: max(die.values) if self.term.keep_lowest else -min(die.values))
        return real[: self.term.keep]

    def _values(self, die: Candidate) -> frozenset[int]:
        # Not being there is like showing a value that adds nothing, or is never kept.
        absent = max(FACES[self.term.shape]) if self.term.keep_lowest else 0
        return die.values | {absent} if die.optional else die.values

    def _values_of(self, shape: str) -> set[int]:
        return {value for die in self.dice if die.die.shape == shape for value in die.values}

    def _kept_sum(self, values: list[int]) -> int:
        if self.term.keeps_all:
            return sum(values)
        return sum(sorted(values, reverse=not self.term.keep_lowest)[: self.term.keep])
