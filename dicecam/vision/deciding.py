"""From the evidence to readings: the best guess, and whether to ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dicecam.dice import COLOURS, FATE_FACES, ROLES, Doubt, Reading
from dicecam.picture import Array
from dicecam.vision.networks import chance
from dicecam.vision.weighing import ALL_ANSWERS, ANSWERS

SURE = 0.95
"""A die is used without asking when each thing that could be wrong with it is this likely to be right.

This is a choice, not a fit: a wrong announcement is taken to cost as much as twenty questions.
"""
_SURELY_A_DIE = 0.9
"""Lower, since a thing that is no die must also show a clear number before it does harm."""
SMALLEST_READABLE = 22
_LEFT_OUT_OF_PLAUSIBLE = 0.004

_OTHER_COLOURS_IN_PLAY = 0.05
"""The odds that a die at a Go First table has a colour with no role."""
_HAS_A_ROLE = np.isin(COLOURS, (*ROLES, "green"))
_IS_FATE = np.arange(len(ALL_ANSWERS)) >= len(ANSWERS)
_VALUES = np.array([value for _, value in ALL_ANSWERS])
_IS_CUBE = np.array([shape == "d6" for shape, _ in ALL_ANSWERS])


@dataclass(frozen=True)
class Expected:
    """What is known about the dice before they are seen."""

    go_first: bool = False
    numberings: Mapping[str, str] = field(default_factory=dict)
    """Which Go First numbering each colour carries."""
    fate: bool = False
    """Every d6 is a Fate die. Otherwise none is."""


@dataclass(frozen=True)
class Belief:
    """All that is thought of one die, as probabilities, before any threshold is applied."""

    box: Array
    own_answers: Array
    """For each of ALL_ANSWERS, from the die alone. These pick the value."""
    answers: Array
    """With what other dice suggest, which can only make it surer or raise a question."""
    own_colours: Array | None
    colours: Array | None
    """Likewise for each of COLOURS. None in a greyscale picture."""
    die_logit: float
    cocked: float
    stacked: float
    cut_off: float


def pooled(beliefs: Sequence[Belief]) -> Belief:
    """Several looks at one die. Their errors are much alike, so they are averaged and not added up."""
    # A blurred or half-hidden look has no clear answer, and then counts for little.
    weights = np.array([each.answers.max() * chance(each.die_logit) for each in beliefs]) ** 4 + 1e-12
    weights /= weights.sum()

    def mean(name: str) -> float:
        return float(weights @ [getattr(each, name) for each in beliefs])

    def agreed(name: str) -> Array:
        chances = np.array([getattr(each, name) for each in beliefs])
        # With what is missing from 1, so that looks at a symbol do not agree on a number.
        logs = np.log(np.column_stack([chances, 1 - chances.sum(axis=1)]).clip(1e-9))
        odds = np.exp(weights @ logs)
        return np.asarray(odds[:-1] / odds.sum())

    numbers = {name: mean(name) for name in ("die_logit", "cocked", "stacked", "cut_off")}
    arrays = {name: agreed(name) for name in ("own_answers", "answers")}
    if all(each.colours is not None for each in beliefs):
        arrays |= {name: agreed(name) for name in ("own_colours", "colours")}
    return replace(beliefs[-1], **numbers, **arrays)  # type: ignore[arg-type]


def decide(belief: Belief, expected: Expected) -> Reading:
    possible = _IS_FATE | ~_IS_CUBE if expected.fate else ~_IS_FATE
    answers = belief.answers * possible
    best = int((belief.own_answers * possible).argmax())
    colour, colour_chance = _colour(belief)
    colour_unclear = (
        expected.go_first
        and ALL_ANSWERS[best][0] == "d12"
        and (colour_chance < SURE or colour not in (*ROLES, "green"))
    )
    is_die, lies_flat = chance(belief.die_logit), (1 - belief.cocked) * (1 - belief.stacked)
    confidence = float(is_die * lies_flat * answers[best])
    # A doubt about colour comes before one about value, since `plausible` carries that too.
    doubts = {
        Doubt.MAYBE_NO_DIE: is_die < _SURELY_A_DIE,
        Doubt.CUT_OFF: belief.cut_off > 0.5,
        Doubt.COCKED: max(belief.cocked, belief.stacked) > 1 - SURE,
        Doubt.COLOUR: colour_unclear,
        Doubt.VALUE: answers[_VALUES[best] == _VALUES].sum() < SURE,
        Doubt.SHAPE: answers[best] < SURE,
    }
    doubt = next((doubt for doubt, holds in doubts.items() if holds), None)
    if doubt in (Doubt.VALUE, Doubt.SHAPE) and max(belief.box[2:] - belief.box[:2]) < SMALLEST_READABLE:
        doubt = Doubt.TOO_SMALL
    left, top, right, bottom = (round(edge) for edge in belief.box)
    plausible = plausible_values(_VALUES[possible].tolist(), answers[possible], doubt)
    reading = Reading(*ALL_ANSWERS[best], colour, (left, top, right, bottom), confidence, doubt, plausible)
    return replace(reading, faces=FATE_FACES) if _IS_FATE[best] else reading


def has_a_role(colours: Array) -> bool:
    """Whether a die with these chances is likely to be of a colour that Go First uses."""
    return bool(colours @ _HAS_A_ROLE > _OTHER_COLOURS_IN_PLAY * colours @ ~_HAS_A_ROLE)


def _colour(belief: Belief) -> tuple[str | None, float]:
    if belief.colours is None or belief.own_colours is None:
        return None, 0.0
    # What the table has taught never overrides a clear colour, though it may raise a question.
    is_clear = belief.own_colours.max() >= SURE
    best = (belief.own_colours if is_clear else belief.colours).argmax()
    return COLOURS[best], float(belief.colours[best])


def plausible_values(values: Sequence[int], chances: Array, doubt: Doubt | None) -> tuple[int, ...]:
    """The likeliest values, which together leave almost no chance out. Empty if it may be anything."""
    if doubt in (None, Doubt.COCKED, Doubt.CUT_OFF, Doubt.TOO_SMALL):
        return ()
    order = np.argsort(-chances)
    count = int(np.searchsorted(chances[order].cumsum(), 1 - _LEFT_OUT_OF_PLAUSIBLE)) + 1
    return tuple(dict.fromkeys(values[index] for index in order[:count]))
