"""Rolls in three real clips and one rendered video, under each condition of ../shared/tools/degrade.py.

python -m benchmarks.degraded_clips FOLDER [CONDITION...] [--tally FILE]

FOLDER keeps the degraded videos. Those that it lacks are made first, which needs ffmpeg.
"""

import argparse
import json
import math
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from dicecam.capture.videos import Video
from simulator.scoring import Mark, TrueRoll, mark_rolls, watch
from simulator.tally import Tally

SHARED = Path(__file__).resolve().parents[2] / "shared"
DEGRADE = [sys.executable, str(SHARED / "tools" / "degrade.py")]
CLIPS = [
    *sorted((SHARED / "photos" / "check" / "throws").glob("*.mp4")),
    SHARED / "rendered" / "video" / "rolls.mp4",
]
_THROW_TAKES_S = 1.5
_COVERED_FROM_S = {f"dim-light.{condition}": 7.0 for condition in ("edge-arm", "resting-hand", "evening")}
"""The painted hand lies over a die of this clip's last roll, so that roll is left out."""


def true_rolls(clip: Path) -> list[TrueRoll]:
    rests = json.loads(clip.with_suffix(".json").read_text("utf-8"))
    by_colour = clip.stem == "rolls"
    rolls = [
        TrueRoll(
            rest["rest_s"] - _THROW_TAKES_S,
            rest["rest_s"],
            [(die["shape"], die["value"], die["colour"] if by_colour else None) for die in rest["dice"]],
        )
        for rest in rests
    ]
    if clip.stem == "dim-light":  # Its second die knocks the first, and the two are one roll.
        rolls[:2] = [TrueRoll(rolls[0].start_s, rolls[1].rest_s, rolls[1].dice, earlier=rolls[0].dice)]
    return rolls


def marks_of(video: Path, clip: Path) -> list[Mark]:
    until_s = _COVERED_FROM_S.get(video.stem, math.inf)
    frames = Video(str(video), video.name, lambda status: None).frames()
    announced = watch(takewhile(lambda frame: frame.time_s < until_s, frames), clip.stem == "rolls")
    return mark_rolls([roll for roll in true_rolls(clip) if roll.rest_s < until_s], announced)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("conditions", nargs="*")
    parser.add_argument("--tally", type=Path, help="a file to add the results to. Its videos are skipped")
    arguments = parser.parse_args()
    if not CLIPS[-1].is_file():
        sys.exit(f"This needs the clips in {SHARED}, which are not part of the repository.")
    listing = subprocess.run([*DEGRADE, "--list"], capture_output=True, text=True, check=True).stdout
    arguments.folder.mkdir(exist_ok=True)
    tally = Tally(arguments.tally)
    for condition in arguments.conditions or [line.split()[0] for line in listing.splitlines()]:
        for clip in CLIPS:
            video = arguments.folder / f"{clip.stem}.{condition}.mp4"
            if not video.exists():
                draft = video.with_suffix(".draft.mp4")
                subprocess.run([*DEGRADE, condition, clip, draft], check=True)
                draft.replace(video)
            if not tally.has(video.stem):
                tally.add(video.stem, marks_of(video, clip))
    print(tally)


if __name__ == "__main__":
    main()
