import json
import queue
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dicecam.announce.discord import Discord
from dicecam.announce.outbox import Outbox
from dicecam.announce.text_file import TextFile
from dicecam.announce.words import headline
from dicecam.errors import DicecamError
from dicecam.rules import declare, parse_dice
from dicecam.store.log import RollLog
from dicecam.table.corrections import correct_die
from dicecam.table.table import Table

WEBHOOK = "/api/webhooks/12/s3cret"


class MockDiscord(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.command, self.path, self.headers["User-Agent"], body))
        status, answer = self.server.answers.pop(0) if self.server.answers else (200, {"id": "77"})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_PATCH = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def table():
    with closing(RollLog()) as log:
        yield Table(declare({"notation": "2d6"}), log)


@pytest.fixture
def discord(table):
    with HTTPServer(("127.0.0.1", 0), MockDiscord) as server:
        server.requests, server.answers = [], []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        table.roll_listeners.append(Discord(f"http://127.0.0.1:{server.server_port}{WEBHOOK}"))
        yield server
        server.shutdown()


def roll(table):
    return table.enter(parse_dice("d6=3 d6=4"))["id"]


def test_a_verdict_is_one_message_that_corrections_and_undo_edit(table, discord):
    table.enter(parse_dice("d6=3"))
    roll_id = table.enter(parse_dice("d6=4"))["id"]
    table.edit(roll_id, lambda it: correct_die(it, 1, 6))
    table.undo()
    assert [
        (method, path, body["content"].splitlines()[0]) for method, path, _, body in discord.requests
    ] == [
        ("POST", f"{WEBHOOK}?wait=true", "**Total 7 on 2d6**"),
        ("PATCH", f"{WEBHOOK}/messages/77?wait=true", r"**Total 10 on 2d6 \[corrected\]**"),
        ("PATCH", f"{WEBHOOK}/messages/77?wait=true", r"~~Total 10 on 2d6 \[undone\]~~"),
    ]
    assert discord.requests[0][2].startswith("DiscordBot (")


def test_names_stay_text_and_a_message_stays_within_the_limit(table, discord):
    table.declare(declare({"who": "@everyone [a](http://b) " + "*" * 170}))
    table.enter(parse_dice("d20=17 " * 480))
    ((*_, body),) = discord.requests
    assert body["allowed_mentions"] == {"parse": []}
    assert body["content"].startswith(r"**\@everyone \[a\]\(http\://b\) \*\*")
    assert len(body["content"]) <= 2000


def test_a_rate_limit_is_waited_out_and_a_deleted_webhook_is_given_up(table, discord):
    discord.answers = [(429, {"retry_after": 0.05}), (200, {"id": "1"}), (404, {})]
    roll(table)
    for _ in range(2):
        with pytest.raises(DicecamError, match="no longer knows") as refusal:
            roll(table)
    assert len(discord.requests) == 3
    assert "s3cret" not in str(refusal.value)


def test_a_held_roll_reaches_no_audience_until_it_is_revealed(table, discord, tmp_path):
    table.roll_listeners.append(TextFile(tmp_path / "obs.txt"))
    table.hold()
    roll(table)
    assert not discord.requests
    assert (tmp_path / "obs.txt").read_text() == ""
    table.reveal()
    assert len(discord.requests) == 1
    assert (tmp_path / "obs.txt").read_text() == "Total 7 on 2d6"


def test_the_terminal_tells_a_held_roll_from_its_reveal(table):
    lines = []
    table.roll_listeners.append(lambda record: lines.append(headline(record)))
    table.hold()
    roll(table)
    table.reveal()
    assert lines == ["Total 7 on 2d6 [held]", "Total 7 on 2d6"]


def test_the_text_file_follows_the_latest_roll_only(table, tmp_path):
    table.roll_listeners.append(TextFile(tmp_path / "obs.txt"))
    first, _ = roll(table), roll(table)
    table.edit(first, lambda it: correct_die(it, 1, 6))
    assert (tmp_path / "obs.txt").read_text() == "Total 7 on 2d6"
    table.undo()
    assert (tmp_path / "obs.txt").read_text() == ""


def test_the_text_file_is_there_before_the_first_roll_and_outlives_a_restart(table, tmp_path):
    path = tmp_path / "new" / "obs.txt"
    table.roll_listeners.append(TextFile(path))
    assert path.read_text() == ""
    roll(table)
    TextFile(path)
    assert path.read_text() == "Total 7 on 2d6"


def test_a_stuck_output_delays_no_roll_and_its_failure_is_reported(table):
    unstuck, problems = threading.Event(), queue.Queue()

    def stuck(record):
        unstuck.wait()
        raise DicecamError("the output is dead")

    with closing(Outbox(stuck, problems.put)) as outbox:
        table.roll_listeners.append(outbox)
        assert len({roll(table) for _ in range(3)}) == 3
        unstuck.set()
        assert problems.get(timeout=30) == "the output is dead"
