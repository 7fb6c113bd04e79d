"""Counts of rolls, kept part by part in a file, so that a long run can be stopped, resumed or shared out."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from simulator.scoring import Mark, Result


def add_bounds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--least-right", type=int, help="fail with fewer rolls right without asking")
    parser.add_argument("--most-wrong", type=int, default=0, help="or with more silent faults")


class _Part(TypedDict):
    name: str
    results: list[str]
    delays_s: list[float]


class Tally:
    """Without a path it is kept in memory. Several processes may add to one file."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._parts: dict[str, _Part] = {}

    def has(self, name: str) -> bool:
        return name in self._read()

    def add(self, name: str, marks: Sequence[Mark]) -> None:
        """Also prints each roll that was not right."""
        delays_s = [round(mark.delay_s, 3) for mark in marks if mark.delay_s is not None]
        self._parts[name] = _Part(name=name, results=[mark.result for mark in marks], delays_s=delays_s)
        if self._path:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{json.dumps(self._parts[name])}\n")
        for mark in marks:
            if mark.result is not Result.RIGHT:
                print(f"{name}: {mark}", flush=True)

    def exit_unless_within(self, bounds: argparse.Namespace) -> None:
        counts = Counter(result for part in self._read().values() for result in part["results"])
        right, wrong = counts[Result.RIGHT], counts.total() - counts[Result.RIGHT] - counts[Result.ASKED]
        if bounds.least_right is not None and (right < bounds.least_right or wrong > bounds.most_wrong):
            sys.exit(
                f"{right} right, {wrong} wrong: the bounds are {bounds.least_right} and {bounds.most_wrong}"
            )

    def __str__(self) -> str:
        parts = self._read().values()
        counts = Counter(result for part in parts for result in part["results"])
        # These come on top of the rolls that were thrown.
        rolls = counts.total() - sum(counts[it] for it in (Result.NEEDLESS, Result.INVENTED, Result.DOUBLED))
        lines = [f"{rolls} rolls"]
        lines += [f"{counts[result]:6} {counts[result] / max(rolls, 1):6.1%}  {result}" for result in Result]
        if delays_s := [delay_s for part in parts for delay_s in part["delays_s"]]:
            median, most = np.percentile(delays_s, [50, 95])
            lines.append(f"delay: median {median:.2f} s, 95% within {most:.2f} s")
        return "\n".join(lines)

    def _read(self) -> dict[str, _Part]:
        if self._path and self._path.exists():
            parts = map(json.loads, self._path.read_text("utf-8").splitlines())
            self._parts = {part["name"]: part for part in parts}
        return self._parts
