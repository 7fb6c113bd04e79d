"""Time and memory for a job of the usual size and for one ten times as large.

python -m benchmarks.scaling

Memory is the peak of what Python and NumPy allocate, which leaves out the networks' fixed buffers.
"""

import itertools
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.reading import frame, milliseconds
from dicecam import declare, load_picture, load_set
from dicecam.cli.output import columns
from dicecam.fairness import assess, faces_of, parse_roll_list
from dicecam.rules import parse_game

Job = Callable[[], object]


def read_pixels(folder: Path, megapixels: int) -> Job:
    path, scale = frame(10, folder / f"{megapixels}mp.jpg"), (megapixels / 0.9216) ** 0.5
    cv2.imwrite(str(path), cv2.resize(load_picture(path), None, fx=scale, fy=scale))
    return lambda: load_set(None).reader().read(load_picture(path))


def read_dice(folder: Path, count: int) -> Job:
    return partial(load_set(None).reader().read, load_picture(frame(count, folder / f"{count}.jpg")))


def pool_odds(count: int) -> Job:
    return lambda: declare({"kind": "attack", "black": count, "red": count}).odds()


def notation_odds(terms: int) -> Job:
    bonuses = itertools.count()  # The odds of a roll are cached, so each must be new.
    return lambda: declare({"notation": "1d6+" * terms + f"{next(bonuses)} vs {4 * terms}"}).odds()


def game_file(characters: int) -> Job:
    text = 'rules = "go-first"\n' + "".join(f"[characters.c{n}]\nPhysique = 3\n" for n in range(characters))
    return lambda: parse_game(text, "a game")


def roll_list(rolls: int) -> Job:
    text = "\n".join(map(str, np.random.default_rng(0).integers(1, 21, rolls)))
    return lambda: assess(parse_roll_list(text, faces_of("d20")).values, faces_of("d20"))


def peak_megabytes(job: Job) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        jobs: dict[str, tuple[Callable[[int], Job], int]] = {
            "megapixels": (partial(read_pixels, Path(name)), 5),
            "dice in a picture": (partial(read_dice, Path(name)), 6),
            "dice a side, for odds": (pool_odds, 5),
            "terms of notation, for odds": (notation_odds, 3),
            "characters in a game file": (game_file, 50),
            "rolls in a list": (roll_list, 1000),
        }
        rows: list[list[object]] = [["", "ms", "ms at 10x", "MB", "MB at 10x"]]
        for title, (make, usual) in jobs.items():
            pair = make(usual), make(10 * usual)
            figures = [*milliseconds(*pair, rounds=5), *map(peak_megabytes, pair)]
            rows.append([f"{usual} {title}", *(f"{figure:.2f}" for figure in figures)])
    print(columns(rows))


if __name__ == "__main__":
    main()
