"""Runs `dicecam eval` on the shared pictures, and fails if a figure is on the wrong side of its bound."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SHARED = Path(sys.argv[1])
CEILINGS = ("confident_error_count", "wrong_outcomes")
BOUNDS = {}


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
