"""Luck against the exact odds, checked by listing every evening that could have happened."""

from itertools import product
from math import prod

import pytest

from dicecam.review.luck import RollLuck, luck_of

D4 = (0.25,) * 4
LONG_SHOT = (0.9, 0.1)
ATTACK = (0.3, 0.5, 0.2)


def every_evening(*rolls):
    for places in product(*(range(len(chances)) for chances in rolls)):
        results = [RollLuck(chances, place) for chances, place in zip(rolls, places, strict=True)]
        yield prod(result.chances[result.place] for result in results), luck_of(results)


def test_a_rank_is_the_share_of_results_beaten_with_equal_ones_counting_half():
    assert [RollLuck(ATTACK, place).rank for place in range(3)] == pytest.approx([0.15, 0.55, 0.9])


def test_fair_dice_average_one_half_whatever_is_rolled():
    evenings = every_evening(D4, LONG_SHOT, ATTACK)
    assert sum(chance * luck.mean_rank for chance, luck in evenings) == pytest.approx(0.5)


def test_the_chance_of_doing_as_well_is_that_of_every_evening_as_good():
    evenings = list(every_evening(D4, D4, LONG_SHOT, ATTACK))
    for _, luck in evenings:
        as_good = sum(chance for chance, other in evenings if other.mean_rank >= luck.mean_rank - 1e-9)
        as_bad = sum(chance for chance, other in evenings if other.mean_rank <= luck.mean_rank + 1e-9)
        assert (luck.as_lucky, luck.as_unlucky) == pytest.approx((as_good, as_bad))


def test_the_usual_range_holds_95_percent_of_evenings_and_no_narrower_one_would():
    evenings = list(every_evening(D4, D4, LONG_SHOT, ATTACK))
    low, high = evenings[0][1].usual_range

    def share(test):
        return sum(chance for chance, luck in evenings if test(round(luck.mean_rank, 9)))

    low, high = round(low, 9), round(high, 9)
    assert share(lambda mean: mean < low) <= 0.025 <= share(lambda mean: mean <= low)
    assert share(lambda mean: mean > high) <= 0.025 <= share(lambda mean: mean >= high)


def test_a_long_evening_approaches_the_normal_range():
    low, high = luck_of([RollLuck((0.05,) * 20, 3)] * 200).usual_range
    spread = 1.96 * ((1 - 1 / 20**2) / 12 / 200) ** 0.5
    assert (low, high) == pytest.approx((0.5 - spread, 0.5 + spread), abs=0.001)
