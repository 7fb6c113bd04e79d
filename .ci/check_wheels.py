"""Fails if a plain install would have to compile something on a system that docs/installing.md lists."""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.specifiers import SpecifierSet

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
STATED = SpecifierSet(tomllib.loads(PROJECT.read_text("utf-8"))["project"]["requires-python"])
PYTHONS = list(STATED.filter(f"3.{minor}" for minor in range(8, 20)))
# ONNX Runtime's wheels for Python 3.14 need Apple silicon and macOS 14.
OLDER_MAC_PYTHONS = list(SpecifierSet("<3.14").filter(PYTHONS))

SYSTEMS = [
    ("x86_64-pc-windows-msvc", "", PYTHONS),
    ("x86_64-manylinux_2_28", "", PYTHONS),
    ("aarch64-apple-darwin", "14.0", PYTHONS),
    ("aarch64-apple-darwin", "13.0", OLDER_MAC_PYTHONS),
    ("x86_64-apple-darwin", "13.0", OLDER_MAC_PYTHONS),
]


def resolve(platform, macos, python, *options):
    target = ["--python-platform", platform, "--python-version", python]
    command = ["uv", "pip", "compile", PROJECT, "--quiet", "--no-header", "--no-annotate", *target, *options]
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": macos} if macos else None
    return set(subprocess.check_output(command, env=environment, text=True).split())


def faults(platform, macos, python):
    name = f"Python {python} on {platform} {macos}".strip()
    # An installer prefers a newer version's source to an older version's wheel, so the two must agree.
    wheels = resolve(platform, macos, python, "--only-binary", ":all:")
    print(f"{name}: {len(wheels)} wheels", flush=True)
    return [f"{name} would compile {each}" for each in resolve(platform, macos, python) - wheels]


targets = [(platform, macos, python) for platform, macos, pythons in SYSTEMS for python in pythons]
with ThreadPoolExecutor(4) as pool:
    found = [fault for each in pool.map(lambda target: faults(*target), targets) for fault in each]
sys.exit("\n".join(found) or None)
