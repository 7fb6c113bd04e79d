"""Exact counting behind the odds. A distribution maps each total to its number of ways."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import comb, prod

from dicecam.dice import GO_FIRST_FACES

Distribution = Counter[int]


def added(distributions: Iterable[Distribution]) -> Distribution:
    total = Counter({0: 1})
    for distribution in distributions:
        so_far, total = total, Counter()
        for value, ways in distribution.items():
            for subtotal, subtotal_ways in so_far.items():
                total[subtotal + value] += ways * subtotal_ways
    return total


def negated(distribution: Distribution) -> Distribution:
    return Counter({-value: ways for value, ways in distribution.items()})


def kept(faces: Sequence[int], count: int, keep: int) -> Distribution:
    """The sum of the `keep` best of `count` dice, where `faces` runs from best to worst."""
    finished: Distribution = Counter()
    # Hand the faces out best first. `open_sums[n]` covers the ways in which n < keep dice have one so far.
    open_sums: list[Distribution] = [Counter({0: 1}), *(Counter() for _ in range(keep - 1))]
    for position, face in enumerate(faces):
        worse_faces = len(faces) - position - 1
        for used in reversed(range(keep)):
            left, wanted = count - used, keep - used
            ways_to_finish = sum(comb(left, n) * worse_faces ** (left - n) for n in range(wanted, left + 1))
            ways_to_add = [comb(left, n) for n in range(wanted)]
            for subtotal, ways in open_sums[used].items():
                finished[subtotal + face * wanted] += ways * ways_to_finish
                for n in range(1, wanted):
                    open_sums[used + n][subtotal + face * n] += ways * ways_to_add[n]
    return +finished


def highest_die_odds(counts: Mapping[str, int]) -> dict[str, Fraction]:
    """For so many dice of each Go First numbering, the chance that each numbering shows the highest."""
    faces_so_far = dict.fromkeys(counts, 0)
    ways = dict.fromkeys(counts, 0)
    all_below = prod(0**count for count in counts.values())
    for _, letter in sorted((value, owner) for owner in counts for value in GO_FIRST_FACES[owner]):
        faces_so_far[letter] += 1
        none_above = prod(faces_so_far[other] ** count for other, count in counts.items())
        ways[letter] += none_above - all_below
        all_below = none_above
    return {letter: Fraction(wins, all_below) for letter, wins in ways.items()}
