"""Fixtures for every test: a private data folder, the command line, and the shared data."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from dicecam.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def dicecam_home(tmp_path, monkeypatch):
    """Keeps every test away from the real user's sets, settings and log."""
    home = tmp_path / "dicecam-home"
    monkeypatch.setenv("DICECAM_HOME", str(home))
    # No test may listen beyond this computer.
    monkeypatch.setenv("DICECAM_PHONE_ADDRESS", "127.0.0.1")
    return home


@pytest.fixture(scope="session")
def shared():
    """The folder of photos, renders and roll lists that is kept beside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("needs the photos and roll lists in ../shared, which are not part of the repository")
    return folder


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        """The lines that a successful --json run printed."""
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only

    @property
    def error(self):
        """The message of a run that failed as it should: non-zero, with one line."""
        assert self.status != 0, self.out
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def cli(capfd, monkeypatch):
    """Runs the command in this process: `cli("odds", "2d6", "--json").record`."""
    # A bug must fail its test, not pass for a tidy one-line error.
    monkeypatch.setenv("DICECAM_DEBUG", "1")

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Run(status, *capfd.readouterr())

    return run
