import queue
import stat
import threading
from contextlib import closing

import pytest

from dicecam.announce.outbox import Outbox
from dicecam.announce.words import headline
from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from tests.announce.fakes import SECRET

PATIENCE_S = 60


@pytest.fixture
def text_file(studio):
    return studio.folder / "obs.txt"


def test_the_text_file_follows_the_latest_roll_only(studio, text_file):
    assert text_file.read_text() == ""
    first, _ = studio.roll(), studio.roll("d6=1 d6=1")
    studio.correct(first, 6)
    studio.restart()
    assert text_file.read_text() == "Total 2 on 2d6 [typed]"
    studio.table.undo()
    assert text_file.read_text() == ""


def test_the_text_file_shows_no_guess_and_keeps_its_mode(studio, text_file):
    text_file.chmod(0o644)
    mode = stat.S_IMODE(text_file.stat().st_mode)
    studio.table.enter([Reading("d6", 3, "red"), Reading("d6", 5, "red", doubt=Doubt.COCKED)])
    assert text_file.read_text() == "Checking the dice"
    assert stat.S_IMODE(text_file.stat().st_mode) == mode


def test_the_terminal_tells_a_held_roll_from_its_reveal(studio):
    lines = []
    studio.table.subscribe(lambda record: lines.append(headline(record)))
    studio.table.hold()
    studio.roll()
    studio.table.reveal()
    assert lines == ["Total 7 on 2d6 [typed] [held]", "Total 7 on 2d6 [typed]"]


def test_a_stuck_output_delays_no_roll_and_then_gets_each_as_it_stands(studio):
    unstuck, sent = threading.Event(), []
    outbox = Outbox(lambda record: unstuck.wait() and sent.append(record["total"]), print)
    studio.table.subscribe(outbox)
    studio.roll()
    studio.correct(studio.roll("d6=1 d6=1"), 2)
    unstuck.set()
    outbox.close(PATIENCE_S)
    assert sent == [7, 3]


def test_a_warning_stays_until_something_is_delivered_and_no_fault_ends_the_thread(studio, caplog):
    reports = queue.Queue()
    results = iter([DicecamError("it is dead"), False, ImportError(SECRET), True])

    def send(_):
        if isinstance(result := next(results), Exception):
            raise result
        return result

    with closing(Outbox(send, reports.put)) as outbox:
        studio.table.subscribe(outbox)
        for _ in range(4):
            studio.roll()
        assert [reports.get(timeout=PATIENCE_S) for _ in range(3)] == [
            "it is dead",
            "Roll 3 was not sent out, because of a fault in dicecam",
            None,
        ]
    assert "ImportError" in caplog.text
    assert SECRET not in caplog.text
