import shutil
import socket
from pathlib import Path

import httpx
import pytest

from dicecam.announce.discord import parse_address
from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from tests.announce.fakes import DISCORD_PATH, SECRET, fake_receiver

PATH = f"/api/v10/webhooks/12/{SECRET}"


@pytest.fixture
def discord(studio, receiver):
    studio.outputs.change_discord(address=receiver.address)
    return receiver


def methods(studio, discord):
    studio.settle()
    return [request.method for request in discord.requests]


def test_a_verdict_is_one_message_that_is_edited_even_after_a_restart_and_goes_when_erased(studio, discord):
    studio.roll("d6=3")
    roll_id = studio.roll("d6=4")
    studio.settle()
    with (studio.folder / "announced.jsonl").open("a") as journal:
        journal.write('\n{"version": 2, "outp')
    studio.restart()
    studio.correct(roll_id, 6)
    studio.table.undo()
    studio.settle()
    assert [(it.method, it.path, it.body["content"].splitlines()[0]) for it in discord.requests] == [
        ("POST", f"{PATH}?wait=true", r"**Total 7 on 2d6 \[typed\]**"),
        ("PATCH", f"{PATH}/messages/77?wait=true", r"**Total 10 on 2d6 \[corrected\]**"),
        ("PATCH", f"{PATH}/messages/77?wait=true", r"~~Total 10 on 2d6 \[undone\]~~"),
    ]
    assert discord.requests[0].body["content"].endswith("Typed in, not read by the camera.")
    assert discord.requests[0].headers["User-Agent"].startswith("DiscordBot (")
    studio.table.erase(roll_id)
    assert methods(studio, discord)[3:] == ["DELETE"]


def test_what_happens_while_discord_is_away_is_sent_in_order_even_after_a_restart(studio):
    with fake_receiver() as discord:
        studio.outputs.change_discord(address=discord.address)
        first = studio.roll()
        studio.settle()
    studio.table.set_undone(first, True)
    studio.roll("d6=1 d6=1")
    studio.table.erase(studio.roll("d6=6 d6=6"))
    studio.restart()
    studio.roll("d6=1 d6=2")
    studio.wait_until(lambda: studio.problem == "Discord cannot be reached. Rolls are waiting for it")
    with fake_receiver(discord.server_port) as discord:
        studio.settle()
    assert [(it.method, it.body["content"][:9]) for it in discord.requests] == [
        ("PATCH", "~~Total 7"),
        ("POST", "**Total 2"),
        ("POST", "**Total 3"),
    ]
    assert (studio.problem, studio.card("discord")["problem"]) == ("", None)


def test_a_webhook_gets_only_what_is_rolled_while_it_is_in_use(studio, discord):
    old = studio.roll()
    studio.settle()
    studio.outputs.change_discord(address=None)
    studio.roll()
    studio.restart(discord_webhook=discord.address.replace("/12/", "/13/"))
    studio.correct(old, 6)
    studio.roll("d6=1 d6=1")
    studio.settle()
    studio.restart()
    studio.roll()
    studio.restart(discord_webhook=discord.address.replace("/12/", "/13/"))
    assert methods(studio, discord) == ["POST", "POST"]
    assert SECRET not in "".join(path.read_text() for path in studio.folder.glob("*.json"))


def test_a_guess_is_never_posted(studio, discord):
    studio.table.enter([Reading("d6", 3, "red"), Reading("d6", 5, "red", doubt=Doubt.COCKED)])
    assert not methods(studio, discord)


def test_names_stay_text_and_a_message_stays_within_the_limit(studio, discord):
    studio.roll("d20=17 " * 480, who="1. @everyone [a](http://b) " + "*" * 170)
    studio.settle()
    (request,) = discord.requests
    assert request.body["allowed_mentions"] == {"parse": []}
    assert request.body["content"].startswith(r"**1\. \@everyone \[a\]\(http\://b\) \*\*")
    assert len(request.body["content"]) <= 2000


@pytest.mark.parametrize("answer", [(504, {}), (None, {})], ids=["504", "no answer"])
def test_a_post_that_may_have_arrived_is_never_made_again_and_the_warning_stays(studio, discord, answer):
    discord.answers = [answer]
    studio.correct(studio.roll(), 6)
    studio.roll()
    assert methods(studio, discord) == ["POST", "POST"]
    assert "roll 1 may be missing" in studio.problem
    studio.outputs.courier("discord").send_test()
    assert studio.problem == ""


def test_a_post_that_is_on_its_way_when_dicecam_stops_is_not_made_again(studio, discord, monkeypatch):
    monkeypatch.setattr("dicecam.announce.outputs._LAST_DELIVERIES_S", 0)
    discord.awake.clear()
    studio.roll()
    studio.wait_until(lambda: discord.requests)
    studio.restart()
    assert methods(studio, discord) == ["POST"]
    assert "roll 1 may be missing" in studio.problem


def test_what_cannot_be_doubled_is_tried_again(studio, discord):
    discord.answers = [(503, {}), (429, {"retry_after": 0.01}), (200, {"id": "5"}), (504, {}), (None, {})]
    studio.correct(studio.roll(), 6)
    assert (methods(studio, discord), studio.problem) == (["POST"] * 3 + ["PATCH"] * 3, "")


def test_a_deleted_message_stays_deleted_and_the_webhook_goes_on(studio, discord):
    discord.answers = [(200, {"id": "5"}), (404, {"code": 10008})]
    roll_id = studio.roll()
    studio.table.undo()
    studio.table.set_undone(roll_id, False)
    studio.roll()
    assert (methods(studio, discord), studio.problem) == (["POST", "PATCH", "POST"], "")


@pytest.mark.parametrize(
    ("code", "cause"),
    [(10003, "know the webhook's thread"), (220001, "is a forum"), (50083, "archived"), (160005, "locked")],
)
def test_a_refusal_that_can_be_mended_names_its_cause_and_the_roll_waits(studio, discord, code, cause):
    discord.refusal = (400, {"code": code})
    studio.roll()
    studio.wait_until(lambda: cause in studio.problem)
    discord.refusal = None
    studio.settle()
    assert studio.problem == ""


def test_a_deleted_webhook_is_shown_on_its_card_and_is_never_called_again(studio, discord):
    discord.refusal = (404, {"code": 10015})
    studio.outputs.check()
    studio.wait_until(lambda: "no longer knows this webhook" in (studio.card("discord")["problem"] or ""))
    assert studio.problem == "", "no roll has been affected yet"
    studio.roll()
    studio.wait_until(lambda: "no longer knows this webhook" in studio.problem)
    assert not discord.requests
    assert SECRET not in studio.problem


@pytest.mark.parametrize(
    ("answer", "pause"),
    [
        ((429, {"retry_after": 1337.2}), "1337 seconds"),
        ((429, "", {"Retry-After": "65"}), "65 seconds"),
        ((200, {"id": "1"}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "500"}), "seconds"),
    ],
)
def test_a_long_pause_is_told_and_the_waiting_rolls_can_be_skipped(studio, discord, answer, pause):
    discord.answers = [answer]
    studio.roll()
    studio.roll()
    studio.wait_until(lambda: f"{pause}. Rolls are waiting" in studio.problem)
    studio.outputs.courier("discord").skip()
    assert (methods(studio, discord), studio.problem) == (["POST"], "")


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "cannot be reached."), ("socks4", "proxy")])
def test_a_proxy_that_does_not_work_is_a_warning(studio, monkeypatch, scheme, cause):
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("https_proxy", f"{scheme}://me:{SECRET}@127.0.0.1:{dead_proxy.getsockname()[1]}")
        studio.outputs.change_discord(address=f"https://discord.invalid{DISCORD_PATH}")
        studio.roll()
        studio.wait_until(lambda: cause in studio.problem)
        assert SECRET not in studio.problem
        studio.outputs.change_discord(address=None)


@pytest.mark.parametrize("query", ["wait=true&thread_id=5", "thread_id=5&wait=false"])
def test_the_setting_hands_its_address_over_with_its_thread(studio, receiver, query):
    studio.session.configure({"discord_webhook": f" {receiver.address}?{query}\n"})
    assert SECRET not in (studio.folder / "settings.json").read_text()
    studio.restart()
    studio.roll()
    studio.settle()
    assert dict(httpx.URL(receiver.requests[0].path).params) == {"wait": "true", "thread_id": "5"}
    studio.session.configure({"discord_webhook": None})
    assert "discord" not in studio.session.status["outputs"]


def test_what_the_released_dicecam_stored_goes_on_working(studio, receiver):
    studio.session.close()
    shutil.rmtree(studio.folder)
    shutil.copytree(Path(__file__).parent / "version-1", studio.folder)
    for path in studio.folder.glob("*.json"):
        path.write_text(path.read_text().replace(":7000", f":{receiver.server_port}"))
    studio.start()
    studio.restart()
    assert SECRET not in (studio.folder / "settings.json").read_text()
    kept = studio.outputs.settings
    assert (kept.discord.photo, kept.cues[0].scene, len(kept.webhooks)) == (True, "Cheer", 1)
    studio.correct(studio.table.latest().id, 6)
    studio.settle()
    assert sorted((it.method, it.path, it.body.get("event")) for it in receiver.requests) == [
        ("PATCH", f"{PATH}/messages/77?wait=true", None),
        ("POST", "/hook", "correction"),
    ]


@pytest.mark.parametrize(
    "address", [f"http://discord.com{DISCORD_PATH}", f"https://a{DISCORD_PATH}?thread_id=x"]
)
def test_a_wrong_address_is_refused_and_not_repeated(address):
    with pytest.raises(DicecamError) as refusal:
        parse_address(address)
    assert SECRET not in str(refusal.value)


def test_a_die_that_is_added_to_an_earlier_roll_is_not_called_undone(studio, discord):
    studio.roll("d20=13", notation="d20 dc 15")
    studio.table.join(studio.roll("d4=3", notation="d4"))
    studio.settle()
    assert r"\[added to another roll\]~~" in discord.requests[2].body["content"]
