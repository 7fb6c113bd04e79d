"""The rules `total`: add up whatever lands, or follow a notation."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator

from dicecam.dice import FACES, Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import chances
from dicecam.rules.candidate import (
    Candidate,
    Scene,
    Slot,
    ask_about,
    face_problem,
    may_show_any_face,
    shown,
    span,
    values_by_shape,
)
from dicecam.rules.declaration import Declaration
from dicecam.rules.notation import PERCENTILE, Notation, parse_notation
from dicecam.rules.terms import RolledTerm, distribution, percentile
from dicecam.rules.verdict import Outcome, PoolDice, State, Verdict

_CRITICALS = {20: Outcome.CRITICAL_SUCCESS, 1: Outcome.CRITICAL_FAILURE}


class TotalRoll(Declaration):
    notation: Annotated[str | None, BeforeValidator(lambda text: str(parse_notation(str(text))))] = None

    @property
    def _parsed(self) -> Notation | None:
        return parse_notation(self.notation) if self.notation else None

    @property
    def pool(self) -> tuple[PoolDice, ...]:
        terms = self._parsed.terms if self._parsed else ()
        return tuple(PoolDice(None, shape, term.count) for term in terms for shape in term.shapes)

    @property
    def pool_words(self) -> str:
        if not self.notation:
            return "any dice"
        hint = " (the d100 is a tens die and a d10)" if PERCENTILE in self.notation else ""
        return self.notation + hint

    def odds(self) -> dict[str, Fraction]:
        notation = self._parsed
        if notation is None:
            raise DicecamError("odds need a roll, such as 2d6+3 or 2d20kh1+5 vs 15")
        critical = notation.critical_term
        others = (distribution(term) for term in notation.terms if term != critical)
        rest = chances.added([Counter({notation.modifier: 1}), *others])
        if notation.target is None:
            every_way = rest.total()
            return {str(total): Fraction(rest[total], every_way) for total in sorted(rest)}
        ways = Counter(dict.fromkeys(Outcome if critical else (Outcome.SUCCESS, Outcome.FAILURE), 0))
        for natural, natural_ways in (distribution(critical) if critical else {0: 1}).items():
            for subtotal, rest_ways in rest.items():
                ways[_outcome(notation, natural, subtotal)] += natural_ways * rest_ways
        return {outcome.value: Fraction(count, ways.total()) for outcome, count in ways.items()}

    def _candidates(self, scene: Scene) -> list[Candidate]:
        build = _ordinary_die if self.notation else _die_with_any_faces
        return [build(index, die) for index, die in enumerate(scene.dice)]

    def _decide(self, dice: Sequence[Candidate]) -> Verdict:
        notation = self._parsed
        if notation is None:
            return self._add_up(dice)
        if misplaced := _may_change_terms(dice, notation):
            return ask_about(misplaced)
        rolled = [
            RolledTerm(term, [die for die in dice if die.die.shape in term.shapes]) for term in notation.terms
        ]
        low, high = _bounds(rolled, notation.modifier)
        deciding = tuple(sorted(die.index for term in rolled for die in term.kept_dice()))
        if notation.target is None:
            if low != high:
                return ask_about(die for term in rolled for die in term.unsettled())
            return Verdict(State.DECIDED, self._total_words(low), total=low, deciding=deciding)

        outcome, unsettled = _against_target(notation, rolled)
        if outcome is None:
            return ask_about(unsettled)
        naturals = [f"natural {value}, " for value, critical in _CRITICALS.items() if critical is outcome]
        target = f"{notation.target}{' or under' if notation.roll_under else ''}"
        numbers = f"{''.join(naturals)}{span(low, high)} against {target}"
        headline = self._headline(outcome, outcome.shouted, numbers)
        return Verdict(
            State.DECIDED, headline, outcome, total=low if low == high else None, deciding=deciding
        )

    def _add_up(self, dice: Sequence[Candidate]) -> Verdict:
        tens, units = ([die for die in dice if die.die.shape == shape] for shape in (PERCENTILE, "d10"))
        if unsettled := [die for die in dice if die.varies or _may_change_pairing(die, dice)]:
            return ask_about(unsettled)
        total = sum(min(die.values) for die in dice)
        warnings: tuple[str, ...] = ()
        if len(tens) == len(units) == 1:
            pair = min(tens[0].values), min(units[0].values)
            total += percentile(*pair) - sum(pair)
        elif tens and units:
            warnings = ("there is no telling which d10 goes with a tens die, so each counts on its own",)
        deciding = tuple(die.index for die in dice)
        return Verdict(
            State.DECIDED, self._total_words(total), total=total, deciding=deciding, warnings=warnings
        )

    def _total_words(self, total: int) -> str:
        opening = f"{self.who} rolls {total}" if self.who else f"Total {total}"
        return f"{opening} on {self.notation}" if self.notation else opening

    def _summary(self, dice: Sequence[Candidate]) -> str:
        shapes = sorted({die.die.shape for die in dice}, key=lambda shape: (len(shape), shape))
        return ", ".join(
            " ".join([shape, *(shown(die.die) for die in dice if die.die.shape == shape)]) for shape in shapes
        )


def _ordinary_die(index: int, die: Reading) -> Candidate:
    options = {Slot(None, shape): values for shape, values in values_by_shape(die).items()}
    return Candidate(
        index, die, Slot(None, die.shape), options, problem=None if options else face_problem(die)
    )


def _die_with_any_faces(index: int, die: Reading) -> Candidate:
    """With no notation a die counts as what it shows, since a user's dice may carry any numbers."""
    values = {die.value} if die.sure else {die.value, *die.plausible}
    if may_show_any_face(die):
        values.update(FACES.get(die.shape, FACES["d20"]))
    slot = Slot(None, die.shape)
    return Candidate(index, die, slot, {slot: frozenset(value for value in values if value is not None)})


def _may_change_pairing(die: Candidate, dice: Sequence[Candidate]) -> bool:
    """Beside a tens die a d10's 10 counts as nothing, so a shape can matter even when no value does."""
    if die.die.doubt is not Doubt.SHAPE:
        return False

    def may_be(shape: str, values: set[int]) -> list[int]:
        fitting = (it for it in dice if it.die.shape == shape or it.die.doubt is Doubt.SHAPE)
        return [it.index for it in fitting if it.values & values]

    tens, zeros = may_be(PERCENTILE, set(FACES[PERCENTILE])), may_be("d10", {10})
    return bool(tens and zeros) and len({*tens, *zeros}) > 1


def _may_change_terms(dice: Sequence[Candidate], notation: Notation) -> list[Candidate]:
    """Dice of doubtful shape that could swap places between terms which count differently."""
    simply_added = {
        term.shape
        for term in notation.terms
        if term.sign > 0 and term.keeps_all and term.shape != PERCENTILE and term != notation.critical_term
    }
    return [
        die
        for die in dice
        if len(die.options) > 1 and not {slot.shape for slot in die.options} <= simply_added
    ]


def _bounds(rolled: Sequence[RolledTerm], modifier: int) -> tuple[int, int]:
    bounds = [term.bounds() for term in rolled]
    return modifier + sum(low for low, _ in bounds), modifier + sum(high for _, high in bounds)


def _outcome(notation: Notation, natural: int, rest: int) -> Outcome:
    """`natural` is the kept d20 that can be critical, or 0 in a roll that has none."""
    assert notation.target is not None
    total = natural + rest
    made = total <= notation.target if notation.roll_under else total >= notation.target
    return _CRITICALS.get(natural, Outcome.SUCCESS if made else Outcome.FAILURE)


def _against_target(
    notation: Notation, rolled: Sequence[RolledTerm]
) -> tuple[Outcome | None, list[Candidate]]:
    """The outcome, or else the dice that leave it open."""
    d20 = [term for term in rolled if term.term == notation.critical_term]
    others = [term for term in rolled if term.term != notation.critical_term]
    naturals = d20[0].single_values() if d20 else {0}
    at_low, at_high = (
        [_outcome(notation, natural, rest) for natural in naturals]
        for rest in _bounds(others, notation.modifier)
    )
    if len({*at_low, *at_high}) == 1:
        return at_low[0], []
    return None, [die for term in (rolled if at_low != at_high else d20) for die in term.unsettled()]
