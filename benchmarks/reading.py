"""Times reading a frame against decoding it, and against stock OCR. Run it on a quiet machine.

    python -m benchmarks.reading [--ocr-python PYTHON] [--against CHECKOUT]

PYTHON is an interpreter that has rapidocr-onnxruntime, which brings an OpenCV of its own.
CHECKOUT is a folder with another version of dicecam, which then takes turns with this one.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from dicecam import load_picture, load_set
from dicecam.dice import GO_FIRST_FACES
from dicecam.picture import Picture
from dicecam.vision.patches import cut_crop
from models.render.staging import Stage, StagedDie

_OCR_TURNS = 12
_OCR = """
import sys, time, cv2
from rapidocr_onnxruntime import RapidOCR
ocr, crops = RapidOCR(), [cv2.imread(path) for path in sys.argv[1:]]
ocr.text_rec(crops)
start = time.perf_counter()
ocr.text_rec(crops)
print(time.perf_counter() - start)
"""
_FIRST_RESULT = """
import sys
from dicecam.cli import main
main(["read", sys.argv[1], "--set", "go-first"])
status = open("/proc/self/status").read() if sys.platform == "linux" else "VmHWM: 0"
print(status.split("VmHWM:")[1].split()[0])
"""
_READ_ON_REQUEST = """
import sys
from dicecam import load_picture, load_set
reader = load_set("go-first").reader()
for path in sys.stdin:
    print(len(reader.read(load_picture(path.strip()))), flush=True)
"""


def frame(count: int, path: Path) -> Path:
    """A 1280x720 JPEG of Go First dice, with the grain that makes a camera's JPEGs slow to decode."""
    rng, dice = np.random.default_rng(count), []
    for place in rng.permutation(60)[:count]:
        numbering = int(rng.integers(4))
        letter, colour = "ABCD"[numbering], ("black", "white", "red", "blue")[numbering]
        x, y = 100 + place % 10 * 120, 90 + place // 10 * 110
        dice.append(
            StagedDie(letter, int(rng.choice(GO_FIRST_FACES[letter])), colour, x, y, rng.uniform(0, 360))
        )
    picture = Stage(1280, 720, die_pixels=80).picture(dice) + rng.normal(0, 3.2, (720, 1280, 3))
    cv2.imwrite(str(path), picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 88])
    return path


def milliseconds(*jobs: Callable[[], object], rounds: int = 25) -> list[float]:
    """Each job's median time. They take turns, so that a slow moment affects all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken) for taken in times]


def ocr_milliseconds(python: str, picture: Picture, folder: Path) -> float:
    """Only OCR's recogniser, on dice that were found for it."""
    paths = []
    for index, box in enumerate(load_set(None).reader().find(picture)):
        for turn in range(_OCR_TURNS):
            matrix = cv2.getRotationMatrix2D((64, 64), 360 * turn / _OCR_TURNS, 1)
            paths.append(str(folder / f"{index}-{turn}.png"))
            cv2.imwrite(paths[-1], cv2.warpAffine(cut_crop(picture, box), matrix, (128, 128))[40:88, 40:88])
    return 1000 * float(subprocess.check_output([python, "-c", _OCR, *paths], text=True))


def side_by_side(path: Path, *checkouts: Path) -> list[float]:
    """The milliseconds that each version takes to decode and read a picture, each in its own process."""

    def read(process: subprocess.Popen[str]) -> str:
        assert process.stdin and process.stdout
        print(path, file=process.stdin, flush=True)
        return process.stdout.readline()

    command, pipe = [sys.executable, "-c", _READ_ON_REQUEST], subprocess.PIPE
    with ExitStack() as stack:
        processes = [
            stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=checkout))
            for checkout in checkouts
        ]
        return milliseconds(*(partial(read, process) for process in processes), rounds=100)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times reading a frame.")
    parser.add_argument("--ocr-python")
    parser.add_argument("--against", type=Path)
    arguments = parser.parse_args()
    ocr_python = arguments.ocr_python
    reader = load_set("go-first").reader()
    with tempfile.TemporaryDirectory() as name:
        ten, sixty = frame(10, Path(name, "ten.jpg")), frame(60, Path(name, "sixty.jpg"))
        decode, read_ten, read_sixty = milliseconds(
            lambda: cv2.imread(str(ten)),
            lambda: reader.read(load_picture(ten)),
            lambda: reader.read(load_picture(sixty)),
        )
        found = [len(reader.read(load_picture(path))) for path in (ten, sixty)]
        print(f"decoding a {ten.stat().st_size // 1000} kB JPEG: {decode:.1f} ms")
        print(
            f"decoding and reading {found[0]} dice: {read_ten:.1f} ms, {read_ten / decode:.1f} times decoding"
        )
        print(f"the same for {found[1]}: {read_sixty:.1f} ms, {read_sixty / read_ten:.1f} times as long")
        if arguments.against:
            ours, theirs = side_by_side(ten, Path(__file__).parents[1], arguments.against)
            print(
                f"10 dice, side by side: {ours:.1f} ms against {theirs:.1f} ms, or {ours / theirs:.2f} of it"
            )
        if ocr_python:
            ocr = ocr_milliseconds(ocr_python, load_picture(ten), Path(name))
            print(f"stock OCR at {_OCR_TURNS} turns a die: {ocr:.0f} ms, {ocr / read_ten:.1f} times as long")
        start = time.perf_counter()
        kilobytes = subprocess.check_output([sys.executable, "-c", _FIRST_RESULT, ten], text=True).split()[-1]
        print(
            f"`dicecam read`, start to end: {time.perf_counter() - start:.2f} s, {int(kilobytes) // 1024} MB"
        )


if __name__ == "__main__":
    main()
