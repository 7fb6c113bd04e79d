"""Plays simulated evenings through dicecam, and counts the rolls that it got right.

python -m simulator fair --rolls 200

Tune on the default evenings. --report has seeds, fonts and mats of its own: run it only for the figures.
"""

import argparse
import time

import cv2

from models.render.glyphs import font_families
from simulator.evening import Evening
from simulator.scoring import Result, Score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conditions", choices=["fair", "poor"])
    parser.add_argument("--rolls", type=int, default=200)
    parser.add_argument("--each", type=int, default=20, help="the rolls in one evening")
    parser.add_argument("--first", type=int, default=0, help="the number of the first evening")
    parser.add_argument("--report", action="store_true")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    poor, fonts, score = arguments.conditions == "poor", font_families(arguments.report), Score()
    for number, played in enumerate(range(0, arguments.rolls, arguments.each), arguments.first):
        rolls = min(arguments.each, arguments.rolls - played)
        evening = Evening([arguments.report, poor, number], rolls, poor, fonts)
        marks = Score(evening.marks())
        print(f"evening {number} ({evening}): {marks.counts[Result.RIGHT]} of {rolls}", flush=True)
        for mark in marks.marks:
            if mark.result is not Result.RIGHT:
                print(f"  {mark}")
        score.marks += marks.marks
    print(f"{score}\nSimulated, in {time.process_time():.0f} s of processor time.")


main()
