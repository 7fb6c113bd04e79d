"""What watching costs while nothing moves, beside decoding the same video alone.

python benchmarks/idle_watching.py [--seconds 10]
"""

import argparse
import itertools
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from dicecam.capture.frames import Frame
from dicecam.capture.pictures import load_picture
from dicecam.capture.videos import Video
from dicecam.dice import Box
from dicecam.paths import bundled
from dicecam.picture import Picture
from dicecam.tracking.view import View
from dicecam.tracking.tracker import Tracker
from dicecam.vision import Reader

FPS = 30
CODECS = {"MJPG": "what webcams send", "mp4v": "a compressed file"}


class CountingReader(Reader):
    calls = 0

    def find(self, picture: Picture) -> list[Box]:
        self.calls += 1
        return super().find(picture)


def film_still_dice(path: Path, codec: str, seconds: int) -> None:
    still = load_picture(bundled("samples", "renders", "go-first.jpg"))
    noise = np.random.default_rng(0).normal(0, 2, (5, *still.shape[:2], 1))
    takes = np.clip(still + noise, 0, 255).astype(np.uint8)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), FPS, still.shape[1::-1])
    for take in itertools.islice(itertools.cycle(takes), (seconds + 1) * FPS):
        video.write(take)
    video.release()


def processor_ms_a_frame(
    path: Path, consume: Callable[[Frame], object], warmed_up: Callable[[], None]
) -> float:
    """The first second, in which the dice already lying there are read, is left out."""
    frames = Video(str(path), path.name, lambda status: None).frames()
    for frame in itertools.islice(frames, FPS):
        consume(frame)
    warmed_up()
    started = time.process_time()
    count = len([consume(frame) for frame in frames])
    return 1000 * (time.process_time() - started) / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=10)
    seconds = parser.parse_args().seconds
    reader = CountingReader()
    with TemporaryDirectory() as folder:
        for codec, meaning in CODECS.items():
            path = Path(folder, f"{codec}.avi")
            film_still_dice(path, codec, seconds)
            decoding, watching = [], []
            for _ in range(3):
                decoding.append(processor_ms_a_frame(path, lambda frame: None, lambda: None))
                tracker = Tracker(reader, View())
                watching.append(processor_ms_a_frame(path, tracker.feed, lambda: setattr(reader, "calls", 0)))
            print(
                f"{codec} ({meaning}), 1280x720: decoding {min(decoding):.2f} ms a frame,"
                f" watching {min(watching):.2f} ms, {min(watching) / min(decoding):.2f} times;"
                f" the detector ran {reader.calls} times"
            )


if __name__ == "__main__":
    main()
