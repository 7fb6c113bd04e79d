"""Lets the table's earlier throws have their say on a die, short of outweighing what is plainly seen."""

from collections.abc import Callable
from dataclasses import replace

from dicecam.vision.deciding import Belief, Expected
from dicecam.vision.detection import Detection
from dicecam.vision.memory import KnownDice
from dicecam.vision.networks import Network
from dicecam.vision.tilt import Stance
from dicecam.vision.weighing import ANSWERS, Evidence, weigh

_PLAIN, _LIKELY = 0.9, 0.5
"""A reading that one correction cannot outweigh, and one that mere likeness cannot."""
_LEFT_TO_THE_CAMERA = 0.6
"""Enough to stay the best guess, and too little to be used without asking."""
_CORRECTIONS_THAT_OVERRULE = 2
_LIKENESS_DECEIVES = 0.03
"""On renders, a likeness that changes the best guess is wrong more often than its fitted odds say."""


def recognise(
    dice: list[Detection],
    stances: list[Stance],
    evidence: list[Evidence],
    believe: Callable[[list[Detection], list[Evidence]], list[Belief]],
    known: KnownDice,
    reader: Network,
    expected: Expected,
) -> list[Belief]:
    """One answer settles what the camera is unsure of. Against a plain reading it only raises a question."""
    unaided = believe(dice, evidence)
    found = [known.gallery.recognise(die, stance, reader) for die, stance in zip(dice, stances, strict=True)]
    if not any(found):
        return unaided
    dice, evidence = list(dice), list(evidence)
    for index, each in enumerate(found):
        if each:
            dice[index] = each.die
            evidence[index] = weigh(each.die, stances[index], known.neighbours_of(each.die))
    return [
        aided
        if not each or each.corrections >= _CORRECTIONS_THAT_OVERRULE
        else _deferring(aided, own, expected, _PLAIN if each.corrections else _LIKELY)
        for each, aided, own in zip(found, believe(dice, evidence), unaided, strict=True)
    ]


def _deferring(aided: Belief, own: Belief, expected: Expected, enough: float) -> Belief:
    possible = slice(None if expected.fate else len(ANSWERS))
    seen = own.own_answers[possible]
    if aided.own_answers.argmax() == seen.argmax():
        return aided
    share = _LEFT_TO_THE_CAMERA if seen.max() >= enough else _LIKENESS_DECEIVES
    answers = share * own.own_answers + (1 - share) * aided.answers
    return replace(aided, own_answers=answers, answers=answers)
