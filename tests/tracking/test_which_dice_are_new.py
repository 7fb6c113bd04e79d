"""Step 4, on written accounts: which arrivals were thrown, which are old dice, and which are scenery."""

from dataclasses import replace

import pytest

from dicecam.dice import Doubt, Reading
from dicecam.tracking.account import NO_DIE, State
from tests.tracking.scripting import Script, d6


def from_the_place_of(script, old, x, **fields):
    return script.trail(x, sources=frozenset({old.number}), leap=0.4, **fields)


def stories(script):
    return [(it.before.value, it.after.value, it.by_hand, it.lifted, it.tumbled) for it in script.moved]


@pytest.mark.parametrize("how", ["is_in_mat", "came_into_view"])
def test_a_die_that_was_there_all_along_is_known_and_makes_no_throw(how):
    script = Script()
    die = script.put(d6(3), script.trail(300, flown=0, score=0.9 * (how != "is_in_mat")), **{how: True})
    assert script.wait(1).thrown == []
    assert list(script.throws[-1].lying) == [die.number]


def test_a_die_that_rolls_in_as_the_camera_swings_is_thrown():
    script = Script()
    script.roll(d6(3))[0].came_into_view = True
    assert script.wait(1).thrown == [[3]]


def test_a_die_that_a_cup_leaves_is_thrown():
    script = Script()
    script.place(d6(3), 300)
    assert script.wait(0.2).thrown == [[3]]


def test_what_has_left_by_itself_had_only_paused():
    script = Script()
    script.take(script.roll(d6(2))[0], by_hand=False)
    script.throw(d6(3), x=400)
    assert script.thrown == [[3]]


def test_a_die_that_was_only_ever_seen_at_a_hand_is_asked_about_if_it_stays_and_forgotten_if_it_goes():
    stays, goes = Script(), Script()
    for script in (stays, goes):
        script.cover(0, 280)
        held = script.place(d6(3), 300, was_clear=False)
        script.wait(1)
    goes.take(held)
    assert [script.wait(2).thrown for script in (stays, goes)][1] == []
    assert all(isinstance(die, Doubt) for die in stays.thrown[0])


@pytest.mark.parametrize(("others", "doubt"), [((), Doubt.VALUE), ((d6(3),), Doubt.MAYBE_NO_DIE)])
def test_what_rolled_and_cannot_be_read_is_asked_about(others, doubt):
    script = Script()
    script.roll(*others, NO_DIE)
    assert script.wait(1.5).thrown == [[*(it.value for it in others), doubt]]


def test_a_dies_shadow_is_not_asked_about():
    script = Script()
    script.roll(d6(3))
    script.put(NO_DIE, script.trail(340, score=0.5, flown=0.5))
    assert script.wait(1.5).thrown == [[3]]


def test_a_figure_that_a_hand_slides_along_is_not_asked_about():
    script = Script()
    script.put(
        Reading("d6", 1, confidence=0.3, doubt=Doubt.MAYBE_NO_DIE), script.trail(300, flown=0, pushed=3)
    )
    assert script.wait(2).thrown == []


def test_a_knocked_die_keeps_its_number_and_the_one_that_hit_it_is_thrown():
    script = Script()
    (old,) = script.throw(d6(2))
    script.take(old, by_hand=False)
    script.roll(d6(5), x=450, flight_s=0.3)
    script.put(d6(6), from_the_place_of(script, old, 340, flown=1))
    assert script.wait(0.5).thrown == [[2], [5]]
    assert ([it.track for it in script.moved], stories(script)) == (
        [old.number],
        [(2, 6, False, False, True)],
    )


def test_where_either_of_two_dice_may_be_the_knocked_one_both_values_are_offered():
    script = Script()
    script.take(*script.throw(d6(2)), by_hand=False)
    script.roll(d6(5), d6(6), x=260, flight_s=0.3)
    (asked,) = script.wait(0.5).throws[-1].thrown.values()
    assert (asked.doubt, sorted(asked.plausible)) == (Doubt.VALUE, [5, 6])


def test_a_die_of_another_colour_is_not_the_knocked_one():
    script = Script()
    script.take(*script.throw(d6(2)), by_hand=False)
    script.roll(d6(5, "blue"), d6(6), x=260, flight_s=0.3)
    assert script.wait(0.5).thrown == [[2], [5]]


def test_a_die_that_a_popper_throws_with_no_hand_near_is_thrown():
    script = Script()
    (old,) = script.throw(d6(2))
    script.take(old, by_hand=False)
    trail = from_the_place_of(script, old, 380)
    script.wait(0.8, [trail]).put(d6(6), trail)
    assert script.wait(0.5).thrown == [[2], [6]]


def by_a_hand(script, old, away_s):
    script.cover(0, 100)
    script.take(old)
    script.wait(away_s).uncover()


def test_a_die_that_tips_over_as_it_is_pushed_is_not_thrown():
    script = Script()
    old, _ = script.throw(d6(2), d6(4, "blue"))
    by_a_hand(script, old, 0.3)
    script.put(d6(6), from_the_place_of(script, old, 180, flown=0, pushed=2))
    assert (script.wait(0.5).thrown, stories(script)) == ([[2, 4]], [(2, 6, True, False, False)])


@pytest.mark.parametrize(
    ("value", "thrown", "moved"), [(17, [], [(17, 17, True, True, False)]), (9, [[9]], [])]
)
def test_a_die_that_a_hand_puts_down_again_is_thrown_only_if_it_shows_another_face(value, thrown, moved):
    script = Script()
    old, _ = script.throw(Reading("d20", 17, "red"), d6(4, "blue"))
    by_a_hand(script, old, 2.4 if thrown else 0.6)
    script.place(Reading("d20", value, "red"), 180)
    assert (script.wait(0.5).thrown[1:], stories(script)) == (thrown, moved)


def test_a_lone_d6_that_leaves_a_hand_with_the_face_that_it_had_is_asked_about_wherever_it_goes_next():
    script = Script()
    by_a_hand(script, *script.throw(d6(2)), 0.9)
    again = script.place(d6(2), 450)
    assert script.wait(0.5).thrown == [[2], [Doubt.MAYBE_MOVED]]
    by_a_hand(script, again, 0.2)
    script.put(d6(2), from_the_place_of(script, again, 520, flown=0, pushed=2))
    assert [it.after.doubt for it in script.wait(0.5).moved] == [Doubt.MAYBE_MOVED]


def test_a_doubtful_thing_that_a_hand_covers_joins_the_throw_once_it_is_seen_to_be_a_die():
    script = Script()
    glimpsed = script.place(
        replace(d6(2), confidence=0.3, doubt=Doubt.MAYBE_NO_DIE), 200, state=State.COVERED, by_hand=True
    )
    script.wait(0.3)
    glimpsed.state, glimpsed.reading = State.RESTING, replace(glimpsed.reading, confidence=1, doubt=None)
    script.place(d6(5), 300)
    assert script.wait(0.5).thrown == [[2, 5]]


def test_a_die_that_rolled_to_a_hand_and_was_taken_with_the_rest_is_asked_about():
    script = Script()
    clear, touched = script.roll(d6(2), d6(5))
    touched.was_clear = False
    script.wait(0.5).take(clear, touched)
    assert script.wait(1).thrown == [[2, Doubt.HIDDEN]]


def test_a_die_is_not_taken_for_one_that_still_lies_under_the_hand():
    script = Script()
    old, _ = script.throw(d6(2), d6(4, "blue"))
    script.cover(0, 320)
    old.state, old.by_hand, old.is_touched = State.COVERED, True, True
    script.wait(0.4).place(d6(2), 350)
    script.wait(0.5).uncover()
    old.state = State.RESTING
    assert (script.wait(0.5).thrown, script.moved) == ([[2, 4], [2]], [])


@pytest.mark.parametrize(("late_s", "thrown"), [(0.3, [[5]]), (0, [[Doubt.MAYBE_MOVED, 5]])])
def test_a_die_that_one_player_sets_aside_while_another_throws_is_not_counted(late_s, thrown):
    script = Script()
    old, _ = script.throw(d6(3), d6(4, "blue"), x=200)
    script.cover(0, 60)
    script.take(old)
    script.roll(d6(5), x=700, flight_s=0.3)
    script.wait(late_s).place(d6(3), 130)
    script.uncover()
    assert script.wait(1).thrown[1:] == thrown
    assert old.number in script.throws[-1].lying


@pytest.mark.parametrize(("state", "is_lying"), [(State.BURIED, True), (State.OUT_OF_VIEW, False)])
def test_a_die_under_a_book_still_lies_and_one_out_of_view_comes_back_under_its_number(state, is_lying):
    script = Script()
    (die,) = script.throw(d6(3))
    die.state = state
    assert (die.number in script.wait(3).throws[-1].lying) == is_lying
    die.state = State.RESTING
    assert list(script.wait(1).throws[-1].lying) == [die.number]


def test_a_die_that_is_picked_up_and_rolls_to_the_same_face_is_thrown():
    script = Script()
    by_a_hand(script, *script.throw(d6(2)), 0.6)
    script.throw(d6(2), x=450)
    assert script.thrown == [[2], [2]]


def test_one_of_several_dice_that_are_thrown_again_may_repeat_its_face():
    script = Script()
    old = script.throw(d6(2), d6(3), d6(4))
    script.take(*old[1:])
    by_a_hand(script, old[0], 0.8)
    for index, value in enumerate((2, 5, 6)):
        script.place(d6(value), 250 + 80 * index)
    assert script.wait(0.5).thrown == [[2, 3, 4], [2, 5, 6]]


def test_a_die_that_is_found_again_where_a_hand_covered_it_is_no_news():
    script = Script()
    (old,) = script.throw(d6(2))
    old.state, old.by_hand = State.COVERED, True
    script.wait(2).place(d6(2), 302)
    old.state = State.GONE
    assert len(script.wait(1).throws) == 1


def test_a_die_that_moves_again_before_it_is_told_is_one_die():
    script = Script()
    script.cover(340, 600)
    (first,) = script.roll(d6(2))
    script.wait(0.3)
    first.state, first.by_hand = State.COVERED, True
    script.wait(0.3).uncover()
    script.put(d6(2), from_the_place_of(script, first, 305))
    first.state = State.GONE
    assert script.wait(1).thrown == [[2]]


def test_a_later_look_settles_a_doubt_about_a_value_but_not_one_about_which_die_is_new():
    unsure = replace(d6(5), confidence=0.8, doubt=Doubt.VALUE)
    plain, mixed_up = Script(), Script()
    mixed_up.take(*mixed_up.throw(d6(2)), by_hand=False)
    for script in (plain, mixed_up):
        dice = script.roll(unsure, replace(unsure, value=6), x=260, flight_s=0.3)
        (*_, throw) = script.wait(0.5).throws
        for die in dice:
            die.reading = replace(die.reading, confidence=1, doubt=None)
        settled = {number for it in script.wait(0.2).throws for number in it.reread}
        assert (settled >= set(throw.thrown)) == (script is plain)


def test_a_faint_blur_that_becomes_a_clear_die_is_not_scenery():
    script = Script()
    faint = script.trail(500, score=0.15, flown=0)
    script.roll(d6(3))
    blur = script.put(replace(d6(1), confidence=0.3, doubt=Doubt.VALUE), faint)
    blur.state, blur.by_hand = State.GONE, True
    script.place(d6(5), 500)
    assert script.wait(1).thrown == [[3, 5]]


@pytest.mark.parametrize(("by_hand", "thrown"), [(True, [[Doubt.MAYBE_MOVED]]), (False, [])])
def test_a_die_that_a_hand_leaves_while_the_camera_swings_is_asked_about(by_hand, thrown):
    script = Script()
    if by_hand:
        script.cover(200, 400)
    script.wait(0.3).uncover()
    script.place(d6(3), 300, came_into_view=True)
    assert script.wait(3).thrown == thrown


def test_a_die_that_is_followed_as_it_drifts_across_the_picture_is_not_thrown_again():
    script = Script()
    (old,) = script.throw(d6(3))
    script.take(old, by_hand=False)
    drifting = script.trail(380, sources=frozenset({old.number}), leap=1.3, flown=1.3)
    script.wait(0.6, [drifting]).put(d6(3), drifting)
    assert script.wait(1).thrown == [[3]]
