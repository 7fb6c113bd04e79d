"""Exact counting behind the odds. A distribution maps each total to its number of ways."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import comb, prod

Distribution = Counter[int]


def combined(apply: Callable[[int, int], int], left: Distribution, right: Distribution) -> Distribution:
    ways: dict[int, int] = defaultdict(int)
    for one, one_ways in left.items():
        for other, other_ways in right.items():
            ways[apply(one, other)] += one_ways * other_ways
    return Counter(ways)


def added(distributions: Iterable[Distribution]) -> Distribution:
    return reduce(lambda total, each: combined(operator.add, each, total), distributions, Counter({0: 1}))


def mapped(change: Callable[[int], int], distribution: Distribution) -> Distribution:
    return combined(lambda value, _: change(value), distribution, Counter({0: 1}))


def as_odds(distribution: Distribution) -> dict[str, Fraction]:
    every_way = distribution.total()
    return {str(total): Fraction(ways, every_way) for total, ways in sorted(distribution.items()) if ways}


def kept(
    groups: Sequence[tuple[Distribution, int]], keep: int, lowest: bool, score: Callable[[int], int]
) -> Distribution:
    """The sum of the scores of the `keep` highest or lowest dice. A group is so many dice of one kind."""
    finished: Distribution = Counter()
    dice_in_all = sum(count for _, count in groups)
    ways_left = [faces.total() for faces, _ in groups]
    # The faces are handed out best first. A state says how many dice of each group still have none.
    states = {tuple(count for _, count in groups): Counter({0: 1})}
    every_face = [(face, group) for group, (faces, _) in enumerate(groups) for face in faces]
    for face, group in sorted(every_face, reverse=not lowest):
        face_ways = groups[group][0][face]
        ways_left[group] -= face_ways
        before, states = states, defaultdict(Counter)
        for left, subtotals in before.items():
            wanted = keep - (dice_in_all - sum(left))
            for showing in range(left[group] + 1):
                after = (*left[:group], left[group] - showing, *left[group + 1 :])
                ways_for_the_rest = prod(map(pow, ways_left, after))
                if not ways_for_the_rest:
                    continue
                ways = comb(left[group], showing) * face_ways**showing
                into, ways = (
                    (finished, ways * ways_for_the_rest) if showing >= wanted else (states[after], ways)
                )
                gain = score(face) * min(showing, wanted)
                for subtotal, subtotal_ways in subtotals.items():
                    into[subtotal + gain] += subtotal_ways * ways
    return finished


def exploded(
    firsts: Sequence[tuple[Distribution, Distribution]], later: tuple[Distribution, Distribution], cap: int
) -> Distribution:
    """The sum of some exploding dice, with every total from `cap` up counted as `cap`.

    A die is given as the scores that stop it and those that add another. Added dice are like `later`.
    With those as polynomials S and X, and W ways in all, one added die and its own additions come to
    S / (W - X). So the whole sum is a polynomial divided by a power of W - X, which long division expands.
    """
    stop, go_on = later
    divisor = Counter({0: stop.total() + go_on.total()})
    divisor.subtract(go_on)

    def dividend(first_stop: Distribution, first_go_on: Distribution) -> Distribution:
        ways = added([first_stop, divisor])
        ways.update(added([first_go_on, stop]))
        return ways

    top = added(dividend(*first) for first in firsts)
    least = min(top)
    steps = [(score, ways) for score, ways in go_on.items() if score]
    # Enough factors of the divisor's constant that every division below is exact.
    scale: int = divisor[0] ** (len(firsts) + max(0, cap - least) // min(steps, default=(cap + 1, 0))[0])
    series = {total: top[total] * scale for total in range(least, cap)}
    for _ in firsts:
        for total in series:
            carried = sum(ways * series.get(total - score, 0) for score, ways in steps)
            series[total] = (series[total] + carried) // divisor[0]
    every_way = scale * prod(first_stop.total() + first_go_on.total() for first_stop, first_go_on in firsts)
    return +Counter({**series, cap: every_way - sum(series.values())})


def highest_die_odds(groups: Sequence[tuple[Sequence[int], int]]) -> list[Fraction]:
    """The chance that each group, of some faces and a count, shows the highest. A later one wins a tie."""
    faces_so_far, ways = [0] * len(groups), [0] * len(groups)
    counts = [count for _, count in groups]
    all_below = 0
    for _, group in sorted((face, group) for group, (faces, _) in enumerate(groups) for face in faces):
        faces_so_far[group] += 1
        none_above = prod(map(pow, faces_so_far, counts))
        ways[group] += none_above - all_below
        all_below = none_above
    return [Fraction(wins, all_below) for wins in ways]
