"""Fits the weights of the tracker's steps 4 and 5 on replays of tuning evenings, where the truth is known.

python -m simulator fair --rolls 2000 --record FOLDER
python -m simulator poor --rolls 2000 --record FOLDER
python -m simulator.fitting FOLDER
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import typer
from scipy.optimize import minimize

from dicecam.picture import Array
from dicecam.tracking import decide
from dicecam.tracking.account import NO_DIE, Thing
from dicecam.tracking.assign import may_be_one
from dicecam.tracking.signs import Rest, signs_of_a_pair, signs_of_scenery
from dicecam.tracking.telling import Teller
from dicecam.tracking.weights import FILE, Signs, weights
from simulator.priors import HELD, LOG_ODDS, RATES
from simulator.replay import Replay

Choice = list[Signs]
"""What could have been true, with what was true first. To be new, or to have left, has no signs."""
_LOG_ODDS_SPREAD, _LOG_RATE_SPREAD = 0.8, 0.5
_ONE_UNREAD_IN = 40
"""Real dice defeat the reader far more often than the simulator's do, so some of these are made to."""
_MISLABELLED = 0.002
_UNFORESEEN = 0.002
"""The rate of dice that are missing with no sign of it."""


@dataclass
class Lessons:
    choices: list[Choice] = field(default_factory=list)
    gaps: list[tuple[Signs, bool]] = field(default_factory=list)
    """For each moment at which a throw could have been told, whether a die was still missing."""

    def learn_from(self, replay: Replay) -> None:
        """What arises depends on the weights so far, so a second round does a little better."""
        told: set[int | None] = set()
        conclude, gap = Teller._conclude, decide.gap

        def concluding(teller: Teller, rest: Rest, *others: Any) -> Any:
            self.choices += _choices(rest, replay, told)
            told.update(replay.identities.get(it.number) for it in rest.arrivals if it.is_die)
            return conclude(teller, rest, *others)

        def weighing(
            history: decide.History, arrivals: Sequence[Thing], thrown: Sequence[Thing]
        ) -> decide.Gap:
            found = gap(history, arrivals, thrown)
            rolls = [it for it in replay.truths if it.start_s <= history.account.time_s]
            if rolls and (thrown or found.counted):
                seen = told | {replay.identities.get(it.number) for it in arrivals}
                self.gaps.append((found.signs, not seen.issuperset(rolls[-1].identities)))
            return found

        with patch.object(Teller, "_conclude", concluding), patch.object(decide, "gap", weighing):
            list(replay.throws())

    def fitted(self) -> dict[str, float]:
        return _fit_log_odds(self.choices) | _fit_rates(self.gaps)


def _choices(rest: Rest, replay: Replay, told: set[int | None]) -> Iterator[Choice]:
    """For each arrival and each absent thing, given the truth about all the others."""
    thrown = {identity for roll in replay.truths for identity in roll.identities} - told
    who = {it: replay.identities.get(it.number) for it in (*rest.absent, *rest.arrivals)}
    was: dict[Thing, Thing] = {}
    new, known = list[Thing](), [it for it in rest.arrivals if who[it] or not it.is_die or not it.was_clear]
    for thing in sorted(known, key=lambda it: (not it.is_die, it.number)):
        same = [it for it in rest.absent if who[thing] and who[it] == who[thing] and it not in was.values()]
        if same := [it for it in same if may_be_one(it, thing) and it.is_die and thing.is_die]:
            was[thing] = same[-1]
        elif who[thing] in thrown - {who[it] for it in new} or (thing.is_die and who[thing] in thrown):
            new.append(thing)
    free = [it for it in rest.absent if it not in was.values()]
    for thing in known:
        options = [signs_of_a_pair(old, thing, rest) for old in free if may_be_one(old, thing)]
        neither: Choice = [{}, signs_of_scenery(thing, rest)]
        if thing in was:
            yield [signs_of_a_pair(was[thing], thing, rest), *neither, *options]
        elif thing in new or not (thing.is_die and who[thing] in told):
            yield [*neither[:: 1 if thing in new else -1], *options]
        if thing in new and not thing.number % _ONE_UNREAD_IN:
            yield [{}, signs_of_scenery(replace(thing, reading=NO_DIE), rest)]
    for thing, old in was.items():
        if rivals := [signs_of_a_pair(old, it, rest) for it in new if may_be_one(old, it)]:
            yield [signs_of_a_pair(old, thing, rest), {}, *rivals]


def _table(rows: Sequence[Signs], names: Sequence[str]) -> Array:
    return np.array([[row.get(name, 0) for name in names] for row in rows], float)


def _fit_log_odds(choices: Sequence[Choice]) -> dict[str, float]:
    """A conditional logistic regression, which allows for a few wrong labels."""
    table, prior = (
        _table([row for each in choices for row in each], [*LOG_ODDS]),
        np.array([*LOG_ODDS.values()]),
    )
    sizes = np.array([len(each) for each in choices])
    firsts = np.cumsum(sizes) - sizes

    def cost(guess: Array) -> tuple[float, Array]:
        odds, away = table @ guess, (guess - prior) / _LOG_ODDS_SPREAD**2
        totals = np.logaddexp.reduceat(odds, firsts)
        chances = np.exp(odds - totals.repeat(sizes))
        trust = chances[firsts] / (chances[firsts] + _MISLABELLED)
        slope = (chances * trust.repeat(sizes)) @ table - trust @ table[firsts]
        return -np.log(chances[firsts] + _MISLABELLED).sum() + away @ (guess - prior) / 2, slope + away

    best = minimize(cost, prior, jac=True, bounds=[_bounds(*each) for each in LOG_ODDS.items()]).x
    return dict(zip(LOG_ODDS, best.round(2).tolist(), strict=True))


def _bounds(name: str, guess: float) -> tuple[float | None, float | None]:
    """A sign keeps its direction, so that no quirk of the simulator is learned. One with none stays at 0."""
    if name in HELD or not guess:
        return guess, guess
    return (None, None) if name.endswith("at all") else (0, None) if guess > 0 else (None, 0)


def _fit_rates(gaps: Sequence[tuple[Signs, bool]]) -> dict[str, float]:
    table, prior = _table([signs for signs, _ in gaps], [*RATES]), np.log([*RATES.values()])
    was_missing = np.array([each for _, each in gaps])

    def cost(logs: Array) -> float:
        rates = table @ np.exp(logs) + _UNFORESEEN
        misfit = np.where(was_missing, -np.log(-np.expm1(-rates)), rates).sum()
        # The moments of one throw are much alike, so that about four count as one.
        return float(misfit / 4 + ((logs - prior) ** 2).sum() / (2 * _LOG_RATE_SPREAD**2))

    return dict(zip(RATES, np.exp(minimize(cost, prior).x).round(4).tolist(), strict=True))


def main(folder: Path, rounds: int = 2) -> None:
    weights().update(LOG_ODDS | RATES)
    for _ in range(rounds):
        lessons = Lessons()
        for path in sorted(folder.glob("*.replay")):
            lessons.learn_from(Replay.load(path))
        weights().update(lessons.fitted())
    FILE.write_text(json.dumps(weights(), indent=1), "utf-8")
    print(f"Fitted on {len(lessons.choices)} choices and {len(lessons.gaps)} moments.")


if __name__ == "__main__":
    typer.run(main)
