"""The 96 rolls of ../shared/rendered/evenings, and what watching them costs against decoding them.

python -m benchmarks.evenings [--least-right 90 --most-wrong 1]
"""

import argparse
import json
import sys
import time
from pathlib import Path

import cv2

from benchmarks.degraded_clips import SHARED
from dicecam.capture.videos import Video
from simulator.scoring import TrueRoll, mark_rolls, watch
from simulator.tally import Tally, add_bounds


def true_rolls(clip: Path, by_colour: bool) -> list[TrueRoll]:
    return [
        TrueRoll(
            roll["start_s"],
            roll["rest_s"],
            [(die["shape"], die["value"], die["colour"] if by_colour else None) for die in roll["dice"]],
            cocked=any(die["cocked"] for die in roll["dice"]),
        )
        for roll in json.loads(clip.with_suffix(".json").read_text("utf-8"))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_bounds(parser)
    arguments, clips = parser.parse_args(), sorted((SHARED / "rendered" / "evenings").glob("*.mp4"))
    if not clips:
        sys.exit(f"This needs the videos in {SHARED}, which are not part of the repository.")
    cv2.setNumThreads(1)
    tally, decoding_s, watching_s = Tally(), 0.0, 0.0
    for clip in clips:
        video, go_first = Video(str(clip), clip.name, lambda status: None), clip.stem.startswith("go-first")
        truths, started = true_rolls(clip, go_first), time.process_time()
        for _ in video.frames():
            pass
        decoded = time.process_time()
        tally.add(clip.stem, mark_rolls(truths, watch(video.frames, go_first, truths)))
        decoding_s, watching_s = decoding_s + decoded - started, watching_s + time.process_time() - decoded
    print(f"{tally}\nWatching took {watching_s / decoding_s:.2f} times the processor time of decoding.")
    tally.exit_unless_within(arguments)


if __name__ == "__main__":
    main()
