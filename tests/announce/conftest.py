"""A table whose outputs are called at once, so that a test sees what they did without waiting."""

from contextlib import closing

import pytest

from dicecam.announce.outputs import Outputs
from dicecam.errors import DicecamError
from dicecam.rules import declare, parse_dice
from dicecam.session.table import Table
from dicecam.table.corrections import correct_die
from tests.announce.fakes import fake_receiver


class Studio:
    def __init__(self, folder):
        self.folder, self.problems, self._sends = folder, {}, {}
        self.table = Table(declare({"notation": "2d6"}))
        self.table.subscribe(self._announce)
        self.restart()

    def restart(self):
        self._sends.clear()
        self.outputs = Outputs(
            self.folder,
            announce_to=self._sends.__setitem__,
            report=self.problems.__setitem__,
            picture=self.table.log.picture,
            text_file=self.folder / "obs.txt",
        )

    def roll(self, dice="d6=3 d6=4", **declared):
        if declared:
            self.table.declare(declare(declared))
        return self.table.enter(parse_dice(dice))["id"]

    def correct(self, roll_id, value):
        self.table.edit(roll_id, lambda roll: correct_die(roll, 1, value))

    @property
    def problem(self):
        return " ".join(filter(None, self.problems.values()))

    def _announce(self, record):
        for name, send in self._sends.items():
            try:
                if send and send(record) is not False:
                    self.problems[name] = None
            except DicecamError as error:
                self.problems[name] = str(error)


@pytest.fixture
def studio(tmp_path):
    studio = Studio(tmp_path)
    with closing(studio.table.log):
        yield studio


@pytest.fixture
def receiver():
    with fake_receiver() as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are noted and not taken."""
    noted = []
    monkeypatch.setattr(
        "dicecam.announce.sending.Sender.wait", lambda _, seconds: seconds and noted.append(seconds)
    )
    return noted
