"""Each sign of steps 4 and 5: two situations that differ in one respect, and which way that must weigh."""

from dataclasses import replace

import numpy as np
import pytest

from dicecam.dice import Doubt, Reading
from dicecam.tracking import decide
from dicecam.tracking.account import NO_DIE, State
from dicecam.tracking.signs import Rest, signs_of_a_pair, signs_of_scenery
from dicecam.tracking.weights import weighed
from tests.tracking.scripting import Script, d6

DOUBTED = Reading("d6", 1, "red", confidence=0.001, doubt=Doubt.MAYBE_NO_DIE)
HALF_DOUBTED = replace(DOUBTED, confidence=0.4)
UNSURE = replace(d6(3), confidence=0.6, doubt=Doubt.VALUE)
LINKED = {"sources": frozenset({1})}
NOTICEABLE = 0.2
"""In log odds."""


def thing(script, reading=None, x=300, trail=None, **fields):
    still = {"velocity": 0, "flown": 0, "score": 1, "began_s": 10} | (trail or {})
    return script.put(reading or d6(3), script.trail(x, **still), **({"since_s": 10} | fields))


def scenery(company=None, flight_s=0, **fields):
    script = Script()
    arrivals = [thing(script, **fields), *([] if company is None else [thing(script, x=500, **company)])]
    return weighed(signs_of_scenery(arrivals[0], Rest(arrivals, [], 0, flight_s, 50)))


ROLLED, FAINT, LATER = {"trail": {"flown": 1}}, {"score": 0.1}, {"since_s": 12, "trail": {"began_s": 12}}
FLYING = {"reading": DOUBTED, "flight_s": 0.4}
LIKELIER_SCENERY = {
    "in the mat": ({}, {"is_in_mat": True}),
    "seen as the camera swung": ({}, {"came_into_view": True}),
    "faint": ({}, {"trail": FAINT}),
    "not even found by the reader": (
        {"reading": DOUBTED, "trail": FAINT},
        {"reading": NO_DIE, "trail": FAINT},
    ),
    "doubted by the reader": (FLYING | {"reading": HALF_DOUBTED}, FLYING),
    "too small": ({}, {"box": (290, 190, 310, 210)}),
    "never seen to roll": (ROLLED, {}),
    "slid by a hand": ({"reading": UNSURE}, {"reading": UNSURE, "trail": {"pushed": 2}}),
    "come while nothing flew": ({"flight_s": 0.4}, {}),
    "come alone": ({"company": {}, "trail": FAINT}, {"company": LATER, "trail": FAINT}),
    "doubted, and there before the dice": (
        {"reading": DOUBTED, "company": {"since_s": 8}},
        {"reading": DOUBTED, "company": LATER},
    ),
    "doubted, and put down": ({"reading": DOUBTED, "flight_s": 0.001}, {"reading": DOUBTED}),
    "unsure, and gone again": ({"reading": UNSURE}, {"reading": UNSURE, "state": State.GONE}),
}


@pytest.mark.parametrize("case", LIKELIER_SCENERY)
def test_a_thing_is_likelier_to_be_scenery_if_it_is(case):
    plain, likelier = LIKELIER_SCENERY[case]
    assert scenery(**likelier) > scenery(**plain) + NOTICEABLE


def test_the_segmenter_and_the_other_signs_strengthen_each_other():
    def weight(plain, changed, trail):
        return scenery(**changed, trail=trail) - scenery(**plain, trail=trail)

    doubted, unread = ({}, {"reading": HALF_DOUBTED}), ({"reading": DOUBTED}, {"reading": NO_DIE})
    for change in (doubted, unread, ({}, {"company": {}})):
        assert weight(*change, FAINT) > weight(*change, {}) + NOTICEABLE


def pair(old=None, company=(), taken=0, lying=0, flight_s=0, has_same_pose=False, **fields):
    """The odds that a die at 400 is the red 3 that a hand took from 300, a moment before."""
    script = Script()
    gone = {"state": State.GONE, "by_hand": True, "seen_at": 9.7, "bare_at": 9.8}
    first = thing(script, **(gone | (old or {})))
    absent = [first, *(thing(script, d6(1, "green"), x=100, **gone) for _ in range(taken))]
    new = thing(script, **({"x": 400} | fields))
    new.face = first.face if has_same_pose else new.face
    arrivals = [new, *(thing(script, each, x=500) for each in company)]
    return weighed(signs_of_a_pair(first, new, Rest(arrivals, absent, lying, flight_s, 50)))


KNOCKED, TURNED = {"old": {"by_hand": False}}, {"reading": d6(5)}
IN_PLACE = {"x": 300, "old": {"bare_at": np.inf}}
HIT = {"company": [d6(5)], "old": {"bare_at": 10.5}}
LIKELIER_ONE_DIE = {
    "near": ({"x": 700}, {}),
    "of the same face": ({"reading": replace(UNSURE, value=5)}, {"reading": UNSURE}),
    "not plainly of another face": (TURNED | IN_PLACE, {"reading": replace(UNSURE, value=5)} | IN_PLACE),
    "hardly rolled": ({"trail": {"flown": 4}}, ROLLED),
    "put down while little flew": (ROLLED | {"flight_s": 0.5}, ROLLED | {"flight_s": 0.1}),
    "back soon": ({"old": {"seen_at": 7}}, {}),
    "taken alone": ({"taken": 3}, {}),
    "taken from among others": ({}, {"lying": 2}),
    "not among new faces": (IN_PLACE | {"company": [d6(5), d6(6)]}, IN_PLACE),
    "like one that was sure": ({"old": {"reading": UNSURE}}, {}),
    "of the same shape": ({"reading": Reading("d8", 5, "red")}, TURNED),
    "of the same tint": ({"tint": np.array([1.2, 0, 0.2])}, {}),
    "turned the same way": ({}, {"has_same_pose": True}),
    "never in view together with it": ({"old": {"seen_at": 10.2}}, {}),
    "followed from there": (KNOCKED, KNOCKED | {"trail": LINKED}),
    "found in the mat": ({}, {"is_in_mat": True}),
    "covered until the others came": (
        {"company": [d6(5)], "taken": 1, "old": {"bare_at": 9.8}},
        {"company": [d6(5)], "taken": 1, "old": {"bare_at": 10.5}},
    ),
    "hit as soon as it was covered": (
        HIT | {"old": {"bare_at": 10.5, "seen_at": 0}},
        HIT | {"old": {"bare_at": 10.5, "seen_at": 5}},
    ),
}


@pytest.mark.parametrize("case", LIKELIER_ONE_DIE)
def test_a_die_is_likelier_to_be_the_absent_one_if_it_is(case):
    plain, likelier = LIKELIER_ONE_DIE[case]
    assert pair(**likelier) > pair(**plain) + NOTICEABLE


def test_a_thing_that_was_no_die_does_not_become_one_elsewhere():
    assert pair(old={"reading": HALF_DOUBTED}, reading=replace(UNSURE, value=1), lying=2) < -3


def risk(counted=0, hand=None, resting=None, waited_s=0.05, moving=None):
    """That a die is missing besides the one at 300. A second was `counted` in so many shots."""
    script = Script()
    if resting:
        script.cover(*resting)
        script.wait(2)
    die = script.trail(300)
    script.wait(0.3, [die]).wait(counted * 0.05, [die, script.trail(500)])
    if hand:
        script.cover(*hand)
    landed = [script.put(d6(3), die, is_read=False)]
    script.wait(waited_s, [] if moving is None else [script.trail(600, is_touched=True, **moving)])
    return decide.gap(script.history, landed, landed).risk


RISKIER = {
    "a second die was counted once": ({}, {"counted": 1}),
    "twice": ({"counted": 1}, {"counted": 2}),
    "three times": ({"counted": 2}, {"counted": 3}),
    "something rolls at a hand": ({"moving": {"flown": 0}}, {"moving": {}}),
    "a hand stays at a little distance": ({"waited_s": 1.9}, {"waited_s": 1.9, "hand": (660, 800)}),
    "a hand has rested there all along": ({}, {"resting": (400, 600)}),
    "the hand has only just come": ({"waited_s": 1.9, "hand": (600, 800)}, {"hand": (600, 800)}),
}


@pytest.mark.parametrize("case", RISKIER)
def test_a_die_is_likelier_to_be_missing_if(case):
    plain, riskier = RISKIER[case]
    assert risk(**riskier) > risk(**plain) + 0.005


def test_a_die_is_more_likely_missing_than_not_while_the_throwers_hand_stays_close():
    assert risk(hand=(380, 600), waited_s=1.9) > 0.5
