"""Whatever lands, with no notation: numbers are added and symbols are counted."""

from collections import Counter
from collections.abc import Sequence

from dicecam.dice import FACES, Doubt, Reading
from dicecam.rules import chances
from dicecam.rules.candidate import Candidate, Slot, may_show_any_face, numbers_on
from dicecam.rules.chances import Distribution
from dicecam.rules.total.notation import PERCENTILE
from dicecam.rules.total.terms import percentile


def any_die(index: int, die: Reading) -> Candidate:
    """A die counts as what it shows, since a user's dice may carry any numbers. Symbols count as 0."""
    values = {die.value or 0} if die.sure else {die.value, *die.plausible}
    if may_show_any_face(die):
        values.update(numbers_on(die) or FACES["d20"])
    slot = Slot(None, die.shape)
    return Candidate(
        index, die, slot, {slot: frozenset(value for value in values if value is not None) or frozenset({0})}
    )


def unsettled(dice: Sequence[Candidate]) -> list[Candidate]:
    return [
        die
        for die in dice
        if die.varies
        or _may_change_pairing(die, dice)
        or (die.die.has_symbols and not _shows_surely(die.die))
    ]


def add_up(dice: Sequence[Candidate]) -> tuple[int | None, tuple[str, ...]]:
    """The total, or None if no die shows a number, and any warning."""
    numbered = [die for die in dice if die.die.symbols is None]
    total = sum(min(die.values) for die in numbered)
    tens, units = _tens_and_units(numbered)
    if len(tens) == len(units) == 1:
        pair = min(tens[0].values), min(units[0].values)
        return total + percentile(*pair) - sum(pair), ()
    if tens and units:
        return total, ("there is no telling which d10 goes with a tens die, so each counts on its own",)
    return total if numbered else None, ()


def count_symbols(dice: Sequence[Candidate]) -> tuple[tuple[str, int], ...]:
    """What is left once the sets' pairs have cancelled, the most frequent first."""
    counts = Counter(symbol for die in dice for symbol in die.die.symbols or ())
    for pair in sorted({pair for die in dice for pair in die.die.cancels}):
        counts.subtract(dict.fromkeys(pair, min(counts[symbol] for symbol in pair)))
    return tuple(sorted((+counts).items(), key=lambda each: (-each[1], each[0])))


def distribution(dice: Sequence[Candidate]) -> Distribution | None:
    """Of the total that these dice could have given. None unless their faces are known, and all numbers."""
    if any(
        it.die.has_symbols or it.die.doubt is Doubt.SHAPE or not it.values <= set(numbers_on(it.die))
        for it in dice
    ):
        return None
    tens, units = _tens_and_units(dice)
    if len(tens) != 1 or len(units) != 1:
        return chances.added(Counter(numbers_on(die.die)) for die in dice)
    pair = chances.combined(percentile, *(Counter(numbers_on(die.die)) for die in (*tens, *units)))
    others = (die for die in dice if die not in (*tens, *units))
    return chances.added([pair, *(Counter(numbers_on(die.die)) for die in others)])


def _tens_and_units(dice: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    tens, units = ([die for die in dice if die.die.shape == shape] for shape in (PERCENTILE, "d10"))
    return tens, units


def _shows_surely(die: Reading) -> bool:
    return die.face is not None and die.doubt in (None, Doubt.COLOUR)


def _may_change_pairing(die: Candidate, dice: Sequence[Candidate]) -> bool:
    """Beside a tens die a d10's 10 counts as nothing, so a shape can matter even when no value does."""
    if die.die.doubt is not Doubt.SHAPE:
        return False

    def may_be(shape: str, values: set[int]) -> list[int]:
        fitting = (it for it in dice if it.die.shape == shape or it.die.doubt is Doubt.SHAPE)
        return [it.index for it in fitting if it.values & values]

    tens, zeros = may_be(PERCENTILE, set(FACES[PERCENTILE])), may_be("d10", {10})
    return bool(tens and zeros) and len({*tens, *zeros}) > 1
