"""Plays simulated evenings through dicecam, and counts the rolls that it got right.

python -m simulator fair --rolls 200

Tune on the default evenings. --report has seeds, fonts and mats of its own: run it only for the figures.
"""

import argparse
import time
from pathlib import Path

import cv2

from models.render.glyphs import font_families
from simulator.evening import Evening
from simulator.tally import Tally, add_bounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conditions", choices=["fair", "poor"])
    parser.add_argument("--rolls", type=int, default=200)
    parser.add_argument("--each", type=int, default=10, help="the rolls in one evening")
    parser.add_argument("--first", type=int, default=0, help="the number of the first evening")
    parser.add_argument("--report", action="store_true")
    parser.add_argument("--tally", type=Path, help="a file to add the results to. Its evenings are skipped")
    parser.add_argument("--record", type=Path, help="a folder to keep replays in, for simulator.fitting")
    add_bounds(parser)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    poor, held_out, tally = arguments.conditions == "poor", arguments.report, Tally(arguments.tally)
    fonts = font_families(held_out)
    for number, played in enumerate(range(0, arguments.rolls, arguments.each), arguments.first):
        rolls = min(arguments.each, arguments.rolls - played)
        evening = Evening([held_out, poor, number], rolls, poor, fonts, held_out=held_out)
        if tally.has(name := f"evening {number} ({evening})"):
            continue
        replay = evening.replay()
        tally.add(name, replay.marks())
        if arguments.record:
            arguments.record.mkdir(parents=True, exist_ok=True)
            replay.save(arguments.record / f"{arguments.conditions}-{number}.replay")
    print(f"{tally}\nSimulated. This run took {time.process_time():.0f} s of processor time.")
    tally.exit_unless_within(arguments)


main()
