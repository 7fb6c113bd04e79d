"""A real session, with the few controls that the tests of its outputs need."""

import pytest

from dicecam.announce import courier
from dicecam.rules import parse_dice
from dicecam.session import Session
from dicecam.store.settings import load_settings
from dicecam.table.corrections import correct_die
from tests.announce.fakes import fake_receiver
from tests.web.live_table import LiveTable


class Studio:
    wait_until = staticmethod(LiveTable.wait_until)

    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self, **for_this_run):
        settings = load_settings(self.folder).changed(for_this_run)
        self.session = Session(self.folder, settings, standing={"notation": "2d6"})
        self.table, self.outputs = self.session.table, self.session.outputs

    def restart(self, **for_this_run):
        self.session.close()
        self.start(**for_this_run)

    def roll(self, dice="d6=3 d6=4", **declared):
        if declared:
            self.table.declare(self.session.declaration(declared))
        return self.table.enter(parse_dice(dice))["id"]

    def correct(self, roll_id, value):
        self.table.edit(roll_id, lambda roll: correct_die(roll, 1, value))

    def settle(self):
        """Waits until every output has dealt with every change."""
        journal, last = self.outputs.supplies.journal, self.session.log.last_change
        self.wait_until(lambda: all(journal.cursor(far_end) == last for far_end in journal.far_ends))

    def card(self, name):
        return self.session.status["outputs"][name]

    @property
    def problem(self):
        return " ".join(self.session.problems)

    @property
    def text(self):
        self.settle()
        return self.session.text_file.read_text("utf-8")


@pytest.fixture
def studio(dicecam_home, monkeypatch):
    monkeypatch.setattr(courier, "FIRST_PAUSE_S", 0.05)
    monkeypatch.setattr(courier, "LONGEST_PAUSE_S", 0.05)
    studio = Studio(dicecam_home)
    yield studio
    studio.session.close()


@pytest.fixture
def receiver():
    with fake_receiver() as server:
        yield server
