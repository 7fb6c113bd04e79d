"""Step 5, on written accounts: what is waited for, and what is asked about once waiting has not helped."""

from dataclasses import replace

from dicecam.dice import Doubt
from dicecam.tracking.account import NO_DIE, State
from tests.tracking.scripting import Script, d6


def told_after(script, stopped_s):
    return next(it.time_s for it in script.throws if it.thrown) - stopped_s


def test_dice_that_are_all_accounted_for_are_told_at_once():
    script = Script()
    script.roll(d6(3), d6(5))
    script.tick()
    assert script.thrown == [[3, 5]]


def test_a_die_that_spins_on_is_waited_for():
    script = Script()
    script.roll(d6(3))
    spinning = script.trail(500)
    script.wait(12, [spinning]).put(d6(5), spinning)
    assert script.wait(0.5).thrown == [[3, 5]]


def test_what_never_stops_is_asked_about_in_the_end():
    script = Script()
    script.roll(d6(3))
    assert script.wait(21, [script.trail(500)]).thrown[0] == [3, Doubt.CUT_OFF]


def test_a_die_that_has_only_just_stopped_is_waited_for():
    script = Script()
    script.roll(d6(3))
    late = script.place(d6(5), 500, state=State.SETTLING)
    script.wait(0.3)
    late.state = State.RESTING
    assert script.wait(0.3).thrown == [[3, 5]]


def test_a_die_that_only_the_reader_has_found_is_waited_for():
    script = Script()
    script.roll(d6(3))
    pale = script.put(d6(5), script.trail(500, score=0, flown=0), state=State.SETTLING)
    script.wait(0.3)
    pale.state = State.RESTING
    assert script.wait(0.3).thrown == [[3, 5]]


def test_a_die_that_stirs_as_the_hand_that_half_hid_it_leaves_is_waited_for():
    script = Script()
    half_hidden = script.place(d6(5), 500, was_clear=False, state=State.COVERED)
    script.roll(d6(3))
    trail = script.trail(500, flown=0, is_touched=True, sources=frozenset({half_hidden.number}))
    script.wait(0.2, [trail]).put(d6(5), trail)
    assert script.wait(0.3).thrown == [[3, 5]]


def test_further_looks_are_waited_for():
    script = Script()
    (die,) = script.roll(replace(d6(3), doubt=Doubt.VALUE))
    die.is_read = False
    script.wait(0.3)
    die.is_read, die.reading = True, replace(die.reading, doubt=None)
    assert script.wait(0.1).thrown == [[3]]


def test_a_die_that_flew_and_never_came_to_rest_is_asked_about():
    script = Script()
    script.things.remove(script.roll(d6(3), d6(5))[1])
    assert script.wait(1.5).thrown == [[3, Doubt.CUT_OFF]]


def test_dice_that_fly_in_a_bunch_are_not_counted_twice():
    script = Script()
    die, shadow = script.trail(300), script.trail(330)
    script.wait(0.5, [die, shadow]).put(d6(3), die)
    assert script.wait(1.5).thrown == [[3]]


def test_what_flies_while_the_camera_swings_is_not_counted():
    script = Script().wait(0.3, [Script().trail(300)])
    script.swung_at = script.now
    assert script.wait(2).thrown == []


def test_a_die_that_has_just_flown_out_of_the_picture_may_bounce_back():
    script = Script()
    script.roll(d6(3))
    script.lose(script.trail(770))
    script.wait(0.3).roll(d6(5), x=600, flight_s=0.2)
    assert script.wait(1).thrown == [[3, 5]]


def test_fast_dice_that_stop_dead_may_be_a_frozen_picture():
    script = Script()
    fast = script.trail(300, velocity=20)
    script.wait(0.5, [fast]).put(d6(3), fast)
    stopped_s = script.now
    assert 0.4 < told_after(script.wait(1), stopped_s) < 0.6


def test_a_hand_beside_the_dice_is_waited_for_and_one_far_away_is_hardly():
    delays = []
    for left, right in ((340, 600), (740, 800)):
        script = Script()
        script.roll(d6(3), x=200)
        stopped_s = script.now
        script.cover(left, right)
        script.wait(1).uncover()
        delays.append(told_after(script.wait(0.5), stopped_s))
    assert delays[0] > 1 > 0.5 > delays[1]


def test_a_hand_that_lay_there_long_before_the_throw_raises_no_question():
    script = Script()
    script.cover(420, 600)
    script.wait(3).roll(d6(3))
    assert script.wait(2.5).thrown == [[3]]


def asked_about_a_hand():
    script = Script()
    script.cover(340, 600)
    script.roll(d6(3))
    assert script.wait(2.2).thrown == [[3, Doubt.HIDDEN]]
    return script, list(script.throws[-1].thrown)[1]


def test_the_die_that_a_hand_uncovers_answers_the_question():
    script, number = asked_about_a_hand()
    script.uncover()
    script.place(d6(5), 450)
    assert script.wait(1).thrown == [[3, Doubt.HIDDEN]]
    assert [it.reread[number].value for it in script.throws if it.reread] == [5]


def test_a_feared_die_is_withdrawn_only_once_the_mat_under_the_hand_has_been_seen():
    script, number = asked_about_a_hand()
    script.furniture = script.hands.copy()
    script.uncover()
    assert not any(it.withdrawn for it in script.wait(3).throws)
    script.furniture[:] = False
    assert script.wait(0.6).throws[-1].withdrawn == {number}


def test_a_die_of_the_next_throw_does_not_answer_the_question():
    script, _ = asked_about_a_hand()
    script.uncover()
    script.throw(d6(5), x=150)
    assert script.thrown[1:] == [[5]]


def test_snatched_dice_are_told_without_waiting_for_the_hand_and_leave_afterwards():
    script = Script()
    script.cover(400, 600)
    (die,) = script.roll(d6(3))
    script.wait(0.25).uncover()
    script.cover(0, 330)
    script.take(die)
    script.wait(0.3).uncover()
    assert script.thrown == [[3]]
    assert [list(it.lying) for it in script.wait(1).throws] == [[die.number], []]


def test_dice_that_are_beyond_the_reader_are_told_as_a_problem_and_make_no_roll():
    script = Script()
    script.roll(d6(3), d6(4))
    script.tick(problem="too many")
    assert [(it.problem, it.thrown) for it in script.wait(2).throws] == [("too many", {})]


def test_a_die_that_was_first_seen_as_a_doubtful_blur_is_waited_for():
    script = Script()
    blur = script.place(NO_DIE, 500, state=State.COVERED, by_hand=True)
    script.roll(d6(3))
    trail = script.trail(500, is_touched=True, sources=frozenset({blur.number}))
    late = script.put(d6(5), trail, state=State.SETTLING)
    script.wait(0.2)
    late.state, blur.state = State.RESTING, State.GONE
    assert script.wait(0.3).thrown == [[3, 5]]
