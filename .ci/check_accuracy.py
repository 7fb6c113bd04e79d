"""Runs `dicecam eval` on labelled pictures, and fails if a figure is on the wrong side of its bound.

    python .ci/check_accuracy.py [SHARED]

The bundled renders are always checked. SHARED, by default ../shared, holds the other pictures.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
SHARED = Path(sys.argv[1]) if sys.argv[1:] else REPOSITORY.parent / "shared"

# A key is the arguments of `eval`. A figure in CEILINGS may not rise above its bound, and any other
# may not fall below it. No confident error is allowed unless the bounds say so.
CEILINGS = ("confident_error_count", "wrong_outcomes")
BUNDLED = {"samples/renders": {"right": 0.96, "sure": 0.9}}
TAUGHT = {"ornate": "photos/teach/ornate", "symbols": "photos/teach/symbols"}
NOT_BUNDLED = {
    "rendered/go-first --set go-first": {
        "right": 0.99,
        "sure": 0.97,
        "rolls_decided": 0.95,
        "wrong_outcomes": 0,
    },
    "rendered/steep --set go-first": {"right": 1, "sure": 0.97, "wrong_outcomes": 0},
    "rendered/steep --set go-first --same-camera": {"right": 1, "sure": 0.97, "wrong_outcomes": 0},
    "rendered/polyhedral": {"right": 0.98, "sure": 0.94, "colour": 0.98},
    "rendered/cocked --set go-first": {"right": 0.97, "sure": 0.97},
    "photos/check/numeral-tray": {"right": 0.99, "sure": 0.93, "whole_throw_count": 13},
    "photos/check/numeral-tray --same-camera": {"right": 0.99, "whole_throw_count": 14},
    "photos/check/glitter": {"right": 0.83, "sure": 0.5},
    "photos/check/black-tray": {"right": 0.98, "sure": 0.96, "whole_throw_count": 62},
    "photos/check/d20-tray": {"right": 0.94, "sure": 0.94, "whole_throw_count": 32},
    "photos/check/tabletops": {
        "right": 0.965,
        "sure": 0.93,
        "confident_error_count": 2,
        "ornate.confident_error_count": 1,
    },
    "photos/check/tabletops --set ornate": {
        "plain.right": 0.966,
        "ornate.right": 0.96,
        "confident_error_count": 3,
    },
    "photos/check/oblique": {"right": 0.98, "sure": 0.9},
    "photos/check/crowded": {"right": 0.98, "sure": 0.92, "colour": 0.9},
    "photos/check/fixed-camera": {},
    "photos/check/fixed-camera --same-camera": {"right": 0.92, "sure": 0.75},
    "photos/check/close-d20": {"right": 1, "sure": 0.8},
    "photos/check/small-pips": {"right": 0.85, "sure": 0.72, "confident_error_count": 1},
    "photos/check/fate --set fate": {"right": 0.87},
    "photos/check/symbols": {"found": 1},
    "photos/check/symbols --set symbols": {"right": 0.68},
}


def dicecam(*arguments):
    # With -P, the dicecam that is checked is the installed one, whatever the current folder is.
    return json.loads(subprocess.check_output([sys.executable, "-P", "-m", "dicecam", *arguments, "--json"]))


def faults(root, arguments, bounds):
    folder, *options = arguments.split()
    figures = dicecam("eval", root / folder, *options)
    print(f"{arguments}: {json.dumps(figures)}", flush=True)
    for path, bound in ({"confident_error_count": 0} | bounds).items():
        group, _, name = path.rpartition(".")
        figure = figures.get(group, figures)[name]
        if figure > bound if name in CEILINGS else figure < bound:
            yield f"{arguments}: {path} is {figure}, and its bound is {bound}"


checks = [(REPOSITORY, *check) for check in BUNDLED.items()]
with tempfile.TemporaryDirectory() as os.environ["DICECAM_HOME"], ThreadPoolExecutor(2) as pool:
    if (SHARED / "photos").is_dir():
        list(pool.map(lambda name: dicecam("calibrate", name, "--from", SHARED / TAUGHT[name]), TAUGHT))
        checks += [(SHARED, *check) for check in NOT_BUNDLED.items()]
    else:
        print(f"Skipped, since {SHARED} is not there:", *NOT_BUNDLED, sep="\n  ")
        print(
            "Most are other people's photos. docs/accuracy.md says where each set comes from, under Credits."
        )
    found = [fault for each in pool.map(lambda check: list(faults(*check)), checks) for fault in each]
sys.exit("\n".join(found) or None)
