import json

import pytest

from dicecam.announce.webhook import WebhookSettings
from dicecam.errors import DicecamError
from tests.announce.fakes import SECRET


def add(studio, receiver, **choices):
    webhook = WebhookSettings(address=receiver.address, **choices)
    studio.outputs.add_webhook(webhook)
    return webhook.id


def test_a_roll_is_posted_once_as_flat_json_whatever_happens_to_it_later(studio, receiver):
    webhook_id = add(studio, receiver)
    roll_id = studio.roll("d20=20", notation="d20+5 dc 15", who="Skye")
    studio.restart()
    studio.correct(roll_id, 19)
    studio.table.undo()
    studio.table.set_undone(roll_id, False)
    studio.outputs.send_test(f"webhook {webhook_id}")
    posted, test = (request.body for request in receiver.requests)
    expected = {"event": "roll", "id": roll_id, "revision": 1, "who": "Skye", "total": 25, "origin": "typed"}
    assert posted.items() >= {**expected, "outcome": "critical-success", "critical": True}.items()
    assert not any(isinstance(value, list | dict) for value in posted.values())
    assert (test["event"], test.keys()) == ("test", posted.keys())


def test_revisions_are_sent_to_a_receiver_that_asks_and_say_what_they_are(studio, receiver):
    add(studio, receiver, revisions=True, action="Dice")
    studio.correct(studio.roll(), 6)
    studio.table.undo()
    assert {request.body["action"]["name"] for request in receiver.requests} == {"Dice"}
    sent = [request.body["args"] for request in receiver.requests]
    assert [(it["event"], it["revision"], it["total"]) for it in sent] == [
        ("roll", 1, 7),
        ("correction", 2, 10),
        ("undo", 3, 10),
    ]


def test_a_receiver_gets_only_the_moments_that_it_chose(studio, receiver):
    add(studio, receiver, when=("natural-20", "failure"))
    for value, target in ((20, ""), (19, ""), (3, "dc 10"), (12, "dc 10"), (1, "dc 10")):
        studio.roll(f"d20={value}", notation=f"d20 {target}")
    assert [request.body["total"] for request in receiver.requests] == [20, 3, 1]


def test_a_failure_is_reported_by_host_and_not_made_up_for_later(studio, receiver):
    webhook_id = add(studio, receiver)
    receiver.answers = [(502, {})]
    studio.correct(studio.roll(), 6)
    assert f"127.0.0.1:{receiver.server_port} answered 502" in studio.problem
    assert SECRET not in studio.problem + json.dumps(studio.outputs.settings.without_secrets())
    studio.outputs.remove_webhook(webhook_id)
    studio.roll()
    assert len(receiver.requests) == 1


@pytest.mark.parametrize("address", ["", "example.invalid/hook", "ftp://a/b", "http://", "http://a:99999/"])
def test_what_is_no_address_is_refused_and_not_saved(studio, address):
    with pytest.raises(DicecamError, match="address looks like"):
        studio.outputs.add_webhook(WebhookSettings(address=address))
    assert not (studio.folder / "outputs.json").exists()


@pytest.mark.parametrize("text", ['{"version": 2}', '{"webhooks": [{"addr'])
def test_settings_that_cannot_be_read_are_reported_and_never_written_over(studio, text):
    path = studio.folder / "outputs.json"
    path.write_text(text)
    studio.restart()
    assert "outputs.json is damaged" in studio.problem
    with pytest.raises(DicecamError):
        studio.outputs.change(discord_photo=True)
    assert path.read_text() == text
