"""Runs `dicecam eval` on the shared pictures, and fails if a figure is on the wrong side of its bound."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SHARED = Path(sys.argv[1])
CEILINGS = ("confident_error_count", "wrong_outcomes")
BOUNDS = {
    ("rendered/go-first", "go-first"): {
        "right": 0.99,
        "sure": 0.97,
        "rolls_decided": 0.95,
        "confident_error_count": 0,
        "wrong_outcomes": 0,
    },
    ("rendered/polyhedral", None): {"right": 0.98, "sure": 0.94, "colour": 0.98, "confident_error_count": 0},
    ("rendered/cocked", "go-first"): {"right": 0.97, "sure": 0.97, "confident_error_count": 0},
    ("photos/check/black-tray", None): {"right": 0.98, "sure": 0.96, "confident_error_count": 0},
    ("photos/check/d20-tray", None): {"right": 0.94, "sure": 0.91, "confident_error_count": 0},
    ("photos/check/tabletops", None): {
        "right": 0.965,
        "sure": 0.9,
        "confident_error_count": 3,
        "ornate.confident_error_count": 1,
    },
    ("photos/check/tabletops", "ornate"): {
        "plain.right": 0.966,
        "ornate.right": 0.96,
        "confident_error_count": 4,
    },
    ("photos/check/oblique", None): {"right": 0.96, "sure": 0.88, "confident_error_count": 0},
    ("photos/check/crowded", None): {"right": 0.98, "sure": 0.94, "colour": 0.9, "confident_error_count": 0},
}


def run(*arguments):
    return json.loads(subprocess.check_output(["dicecam", *arguments, "--json"]))


def faults(folder, set_name):
    figures = run("eval", SHARED / folder, *(["--set", set_name] if set_name else []))
    print(json.dumps(figures), flush=True)
    for path, bound in BOUNDS[folder, set_name].items():
        group, _, name = path.rpartition(".")
        figure = figures.get(group, figures)[name]
        if figure > bound if name in CEILINGS else figure < bound:
            yield f"{folder} with set {set_name}: {path} is {figure}, and its bound is {bound}"


run("calibrate", "ornate", "--from", SHARED / "photos/teach/ornate")
with ThreadPoolExecutor(2) as pool:
    found = [fault for each in pool.map(lambda key: list(faults(*key)), BOUNDS) for fault in each]
sys.exit("\n".join(found) or None)
