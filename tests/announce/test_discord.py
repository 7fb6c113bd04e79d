import socket
import threading

import httpx
import pytest

from dicecam.announce.discord import parse_address
from dicecam.announce.sending import Sender
from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from tests.announce.fakes import DISCORD_PATH, SECRET


@pytest.fixture
def discord(studio, receiver, waits):
    studio.outputs.use_discord(receiver.address)
    return receiver


def methods(discord):
    return [request.method for request in discord.requests]


def test_a_verdict_is_one_message_that_is_edited_even_after_a_restart(studio, discord):
    studio.roll("d6=3")
    roll_id = studio.roll("d6=4")
    with (studio.folder / "announced.jsonl").open("a") as ledger:
        ledger.write('\n{"version": 1, "outp')
    studio.restart()
    studio.outputs.use_discord(discord.address)
    studio.correct(roll_id, 6)
    studio.table.undo()
    assert [(it.method, it.path, it.body["content"].splitlines()[0]) for it in discord.requests] == [
        ("POST", f"{DISCORD_PATH}?wait=true", r"**Total 7 on 2d6 \[typed\]**"),
        ("PATCH", f"{DISCORD_PATH}/messages/77?wait=true", r"**Total 10 on 2d6 \[corrected\]**"),
        ("PATCH", f"{DISCORD_PATH}/messages/77?wait=true", r"~~Total 10 on 2d6 \[undone\]~~"),
    ]
    assert discord.requests[0].body["content"].endswith("Typed in, not read by the camera.")
    assert discord.requests[0].headers["User-Agent"].startswith("DiscordBot (")


def test_another_webhook_is_not_asked_to_edit_the_first_ones_messages(studio, discord):
    roll_id = studio.roll()
    studio.outputs.use_discord(discord.address.replace("/12/", "/13/"))
    studio.correct(roll_id, 6)
    assert methods(discord) == ["POST", "POST"]


def test_a_guess_is_never_posted(studio, discord):
    studio.table.enter([Reading("d6", 3, "red"), Reading("d6", 5, "red", doubt=Doubt.COCKED)])
    assert not discord.requests


def test_names_stay_text_and_a_message_stays_within_the_limit(studio, discord):
    studio.roll("d20=17 " * 480, who="1. @everyone [a](http://b) " + "*" * 170)
    (request,) = discord.requests
    assert request.body["allowed_mentions"] == {"parse": []}
    assert request.body["content"].startswith(r"**1\. \@everyone \[a\]\(http\://b\) \*\*")
    assert len(request.body["content"]) <= 2000


@pytest.mark.parametrize("answer", [(504, {}), (500, {}), (None, {})], ids=["504", "500", "no answer"])
def test_a_post_that_may_have_arrived_is_never_made_again(studio, discord, answer):
    discord.answers = [answer]
    studio.correct(studio.roll(), 6)
    studio.table.undo()
    assert methods(discord) == ["POST"]
    assert "roll 1 may be missing" in studio.problem


def test_an_edit_is_tried_again(studio, discord):
    roll_id = studio.roll()
    discord.answers = [(504, {}), (None, {})]
    studio.correct(roll_id, 6)
    assert (methods(discord), studio.problem) == (["POST", "PATCH", "PATCH", "PATCH"], "")


def test_a_deleted_message_stays_deleted_and_the_webhook_goes_on(studio, discord):
    roll_id = studio.roll()
    discord.answers = [(404, {"code": 10008})]
    studio.table.undo()
    studio.table.set_undone(roll_id, False)
    studio.roll()
    assert (methods(discord), studio.problem) == (["POST", "PATCH", "POST"], "")


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((404, {"code": 10015}), "no longer knows this webhook", 1),
        ((401, {"code": 50027}), "no longer knows this webhook", 1),
        ((404, {"code": 10003}), "does not know the webhook's thread", 2),
        ((400, {"code": 220001}), "is a forum: add ?thread_id=", 2),
        ((404, "a proxy's page"), "answered 404 Not Found", 2),
    ],
)
def test_a_refusal_names_its_cause_and_only_a_dead_webhook_is_given_up(
    studio, discord, answer, cause, requests
):
    discord.answers = [answer, answer]
    studio.roll()
    studio.roll()
    assert cause in studio.problem
    assert SECRET not in studio.problem
    assert len(discord.requests) == requests


def test_every_form_of_rate_limit_is_waited_out(studio, discord, waits):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "500"}
    discord.answers = [
        (429, {"retry_after": 1337.5}),
        (429, "", {"Retry-After": "65"}),
        (200, {"id": "1"}, spent),
    ]
    studio.roll()
    studio.roll()
    assert waits == [1337.5, 65, pytest.approx(500, abs=60)]
    assert (len(discord.requests), studio.problem) == (4, "")


def test_a_long_wait_is_told_and_ends_when_the_output_is_switched_off(receiver):
    told = []
    sender = Sender(
        "Discord", lambda words: (told.append(words), threading.Thread(target=sender.close).start())
    )
    receiver.answers = [(429, {"retry_after": 3000})]
    with pytest.raises(DicecamError, match="switched off"):
        sender.request("POST", receiver.address, json={})
    assert told == ["Discord asked for a pause of 3000 seconds. Rolls will follow it", None]
    assert len(receiver.requests) == 1


def test_a_warning_lasts_until_a_test_message_arrives(studio, discord):
    discord.answers = [(403, {})]
    studio.roll()
    studio.roll("d6=3")
    assert "403 Forbidden" in studio.problem
    studio.outputs.send_test("discord")
    assert studio.problem == ""


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "cannot be reached,"), ("socks4", "proxy")])
def test_a_proxy_that_does_not_work_is_a_warning(studio, waits, monkeypatch, scheme, cause):
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        proxy = f"{scheme}://me:{SECRET}@127.0.0.1:{dead_proxy.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", proxy)
        studio.outputs.use_discord(f"https://discord.invalid{DISCORD_PATH}")
        studio.roll()
    assert cause in studio.problem
    assert SECRET not in studio.problem


@pytest.mark.parametrize("query", ["thread_id=5", "wait=true&thread_id=5", "thread_id=5&wait=false"])
def test_a_thread_is_found_wherever_it_stands_in_the_address(studio, receiver, query):
    studio.outputs.use_discord(f" {receiver.address}?{query}\n")
    studio.roll()
    assert dict(httpx.URL(receiver.requests[0].path).params) == {"wait": "true", "thread_id": "5"}


@pytest.mark.parametrize(
    "address", [f"http://discord.com{DISCORD_PATH}", f"https://a{DISCORD_PATH}?thread_id=x"]
)
def test_a_wrong_address_is_refused_and_not_repeated(address):
    with pytest.raises(DicecamError) as refusal:
        parse_address(address)
    assert SECRET not in str(refusal.value)
