"""The installed module in Chromium, between a real dicecam and a stand-in for Foundry on another origin."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from dicecam.announce.foundry.install import install
from dicecam.dice import FATE_FACES, Doubt, Reading
from dicecam.store.tokens import FOUNDRY, Grant, new_token
from dicecam.table.corrections import ask_for_rethrow
from tests.filming import plain
from tests.web.browsing import expect, press

STAND_IN = Path(__file__).parents[1] / "foundry"


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Game:
    def __init__(self, table, page, origin):
        self.table, self.page, self.origin = table, page, origin

    def open(self, version=14, **settings):
        stored = {
            f"dicecam.{name}": value for name, value in {"address": self.table.address, **settings}.items()
        }
        self.page.add_init_script(
            f"for (const [key, it] of Object.entries({json.dumps(stored)}))"
            "  localStorage[key] ??= JSON.stringify(it)"
        )
        self.page.goto(f"{self.origin}/?version={version}")

    def open_approved(self, version=14, **settings):
        grant = Grant(token=new_token(), role=FOUNDRY, origin=self.origin)
        self.table.tokens.add(grant)
        self.open(version, token=grant.token, **settings)
        expect(self.page.locator(".info")).to_have_text("dicecam is connected.")

    def roll(self, formulas, system="dnd5e", mode=None, flavor=None, who="Skye"):
        """Several parts of one roll are separated by semicolons."""
        self.page.evaluate(
            "([system, ...rest]) => { systems[system](...rest) }",
            [system, formulas.split(";"), mode, flavor, who],
        )

    def awaited(self, count=1):
        table = self.table.session.table
        self.table.wait_until(lambda: sum(play.is_declared for play in table.state.plays) == count)
        return table.state.declared and table.state.declared.roll.declaration

    def throw(self, dice, **fields):
        self.table.wait_until(lambda: self.table.session.table.state.declared)
        return self.table.api.post("/rolls", json={"dice": dice, **fields}).raise_for_status().json()

    def public(self):
        return [roll for roll in self.table.viewer.get("/state").json()["rolls"] if not roll["undone"]]

    def expect_totals(self, *totals):
        expect(self.page.locator("#totals li")).to_have_text([str(total) for total in totals])

    def expect_inputs(self, values):
        shown = "[...document.querySelectorAll('input')].map((input) => input.value).join()"
        self.page.wait_for_function(f"(values) => {shown} === values", arg=values)


@pytest.fixture
def origin(tmp_path):
    (tmp_path / "modules").mkdir()
    install(tmp_path / "modules")
    for name in ("index.html", "stand-in.js"):
        shutil.copy(STAND_IN / name, tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def game(served, open_page, origin):
    return Game(served, open_page(), origin)


def test_a_game_is_approved_once_and_a_die_under_the_camera_fills_its_dialog(live, origin, open_page):
    game = Game(live, open_page(), origin)
    live.api.patch("/settings", json={"sets": None})
    game.open()
    code = game.page.locator(".info").text_content()[-5:-1]
    game.roll("1d20 + 5", flavor="Stealth")
    console = open_page(f"{live.address}/#stream")
    expect(console.get_by_text(f"Foundry at {game.origin}")).to_contain_text(code)
    assert live.api.get("/state").json()["table"]["declared"] is None
    press(console, "Approve")
    assert game.awaited().title == "Skye: Stealth"
    console.close()
    live.throw(plain("d20", 17, "blue", 2))
    game.expect_totals(22)
    assert live.api.get("/rolls").json()[0]["total"] == 22

    game.page.reload()
    expect(game.page.locator(".info")).to_have_text("dicecam is connected.")
    token = game.page.evaluate("game.settings.get('dicecam', 'token')")
    for headers in ({"Origin": game.origin}, {}):
        for path in ("/state", "/rolls", "/camera.jpg", "/do/undo", "/stream"):
            assert live.stranger.get(path, params={"token": token}, headers=headers).status_code == 403


# The formulas are as dnd5e 5.3 and pf2e 7 put them in Foundry's dialog.
ROLLS = [
    ("dnd5e", "2d20adv + 5", ["d20=20 d20=7"], 25),
    ("dnd5e", "2d20dis + 3 + 2", ["d20=20 d20=7"], 12),
    ("dnd5e", "3d20adv2 + 5", ["d20=2 d20=7 d20=11"], 16),
    ("dnd5e", "1d20r1=1 + 1d4 + -1", ["d20=1 d4=2", "d20=9"], 10),
    ("dnd5e", "2d20r1=1adv + 5", ["d20=1 d20=1", "d20=20"], 25),
    ("dnd5e", "1d20min10 + 7", ["d20=3"], 17),
    ("dnd5e", "1d8 + 3;2d6", ["d8=5 d6=1 d6=6"], 15),
    ("dnd5e", "2d6r1 + 3;1d6", ["d6=1 d6=4 d6=5", "d6=2"], 14),
    ("dnd5e", "1d100", ["d100=0", "d10=10"], 100),
    ("core", "2d20kh + 12", ["d20=4 d20=17"], 29),
    ("core", "2 * (2d6 + 4) slashing + 1d6 fire", ["d6=3 d6=3 d6=3"], 23),
    ("core", "floor(3d6 / 2)", ["d6=1 d6=2 d6=4"], 3),
    ("core", "2d100 + 1d10", ["d100=60 d10=10", "d100=0 d10=2", "d10=3"], 65),
    ("core", "2d6x + 1", ["d6=6 d6=6", "d6=6 d6=2", "d6=1"], 22),
]


def test_each_roll_is_announced_once_and_only_ever_with_foundrys_total(served, game):
    game.open_approved()
    for number, (system, formula, throws, total) in enumerate(ROLLS, 1):
        game.roll(formula, system)
        for dice in throws:
            game.throw(dice)
        expect(game.page.locator("#totals li").nth(number - 1)).to_have_text(str(total))
        served.wait_until(lambda number=number: len(game.public()) == number)
    records = [change.record for change in served.session.log.changes(0)]
    assert [it["total"] for it in records if it["state"] == "decided"] == [total for *_, total in ROLLS]
    assert [it["natural"] for it in records if "r1=1adv" in it["headline"]] == [20]
    expect(game.page.locator(".warn")).to_have_count(0)


@pytest.mark.parametrize("version", [13, 14])
def test_a_secret_roll_goes_to_foundry_alone(served, game, version):
    game.open_approved(version, chat=True)
    before = served.viewer.get("/state").json()
    ways = [
        ("dnd5e", "gm"),
        ("dnd5e", "blind"),
        ("core", "gm"),
        ("core", "self"),
        ("dnd5e", None),
        ("core", None),
    ]
    for number, (system, mode) in enumerate(ways, 1):
        if mode is None:
            game.page.evaluate("chooseMode('gm')")
        game.roll("1d20", system, mode, "Assassin")
        game.awaited()
        assert served.viewer.get("/state").json() == before
        game.throw(f"d20={number + 1}")
        game.expect_totals(*range(2, number + 2))
    served.api.post("/do/hold"), served.api.post("/do/reveal")
    served.api.post("/rolls", json={"dice": "d4=1"})
    expect(game.page.locator("#chat .whisper")).to_have_count(len(ways) + 1)
    assert [change.record["summary"] for change in served.session.log.changes(0)] == ["d4 1"]


def test_two_players_are_asked_at_once(served, game):
    players = [{"name": "Skye", "colours": ["red"]}, {"name": "Marek", "colours": ["blue"]}]
    served.api.patch("/settings", json={"players": players}).raise_for_status()
    game.open_approved()
    game.roll("1d20 + 1", who="Skye")
    game.roll("1d20 + 2", who="Marek")
    game.awaited(2)
    game.throw("d20=10", who="Marek")
    game.expect_totals(12)
    game.throw("d20=5", who="Skye")
    game.expect_totals(12, 6)
    assert {(roll["who"], roll["total"]) for roll in game.public()} == {("Marek", 12), ("Skye", 6)}


def test_only_sure_and_public_dice_go_in_once_each_even_across_a_restart(served, game):
    game.open_approved()
    game.roll("3d6")
    game.awaited()
    roll = served.session.table.enter([Reading("d6", 5, "red", doubt=Doubt.COCKED), Reading("d6", 3, "red")])
    game.expect_inputs("3,,")
    for die, value, inputs in ((0, 2, "3,2,"), (1, 4, "4,2,")):
        served.api.patch(f"/rolls/{roll['id']}/dice/{roll['dice'][die]['id']}", json={"value": value})
        game.expect_inputs(inputs)
    served.session.table.edit(roll["id"], lambda it: ask_for_rethrow(it, roll["dice"][0]["id"]))
    game.expect_inputs("4,,")
    game.throw("d6=2")
    game.expect_inputs("4,2,")

    served.stop()
    expect(game.page.locator("form")).to_contain_text("not connected")
    served.start()
    served.wait_until(lambda: game.awaited().notation == "d6")
    game.throw("d6=4")
    game.expect_totals(10)
    served.wait_until(lambda: game.public() and game.public()[0]["total"] == 10)

    served.api.post("/do/hold")
    game.roll("1d4;1d8")
    game.throw("d4=1 d8=1")
    game.page.evaluate("new Promise((resolve) => setTimeout(resolve, 200))")
    game.expect_inputs("")
    served.api.post("/do/reveal")
    game.expect_totals(10, 2)


def test_a_dialog_gets_its_dice_or_is_told_why_not(served, game):
    game.open_approved()
    dialog, warning = game.page.locator("form"), game.page.locator(".warn").last
    game.roll("2d6 + 1")
    game.throw("d6=3")
    game.expect_inputs("3,")
    served.api.post("/do/undo")
    expect(warning).to_contain_text("undone")
    game.expect_inputs(",")

    game.awaited()
    served.session.table.enter([Reading("d6", -1, "white", faces=FATE_FACES)])
    expect(warning).to_contain_text("does not have the usual numbers")

    game.throw("d6=2")
    game.expect_inputs("2,")
    served.api.post("/do/cancel")
    expect(dialog).to_contain_text("cancelled")
    press(dialog, "Ask dicecam again")
    game.throw("d6=5 d6=6")
    game.expect_totals(12)
    assert game.public()[0]["total"] == 12
    expect(dialog).to_have_count(0)
    served.api.post("/do/undo")
    expect(warning).to_contain_text("Foundry keeps its result")
    game.awaited(0)

    game.roll("1d37 + 1d3")
    game.expect_totals(12, 2)
    expect(warning).to_contain_text("reads no d37 or d3")

    game.roll("1d8")
    game.awaited()
    dialog.last.evaluate("(form) => form.resolver.close()")
    expect(warning).to_contain_text("rolled the missing dice itself")
    game.awaited(0)


def test_other_rolls_go_to_the_chat_if_that_is_turned_on(served, game):
    game.open_approved()
    served.api.post("/rolls", json={"dice": "d12=12"})
    game.page.evaluate("game.settings.set('dicecam', 'chat', true)")
    expect(game.page.locator(".info")).to_have_count(2)
    game.roll("1d4")
    game.throw("d4=2")
    game.expect_totals(2)

    served.api.post("/do/declare", json={"notation": "2d6+d4-1", "who": "<b>Bo</b>"})
    roll = game.throw("d6=3 d6=4 d4=1")
    chat = game.page.locator("#chat li")
    expect(chat.last).to_contain_text("<b>Bo</b>")
    expect(chat.locator("div")).to_have_text(["1d4 = 2", "2d6 + 1d4 - 1 = 7"])

    # The page misses a correction and a roll while it is being loaded again.
    game.page.goto(f"{game.origin}/stand-in.js")
    served.wait_until(lambda: not served.session.outputs._guests)
    served.api.patch(f"/rolls/{roll['id']}/dice/{roll['dice'][0]['id']}", json={"value": 6})
    served.api.post("/do/declare", json={"notation": "2d20kh1"})
    game.throw("d20=3 d20=18")
    game.page.goto(game.origin)
    expect(chat).to_contain_text(["1d4 = 2", "= 10", "Total 18"])
    assert chat.count() == 3 and " = " not in chat.last.text_content()
    served.session.table.erase(roll["id"])
    expect(chat).to_have_count(2)


def test_the_socket_refuses_other_tokens_nonsense_and_a_token_that_was_taken_back(served):
    grant = Grant(token=new_token(), role=FOUNDRY, origin="https://game.example")
    served.tokens.add(grant)

    def socket(token=grant.token, origin=grant.origin):
        return connect(
            f"ws://127.0.0.1:{served.port}/api/foundry/events?token={token}", origin=origin, proxy=None
        )

    for other in ({"token": served.tokens.view, "origin": None}, {"origin": "https://other.example"}):
        with pytest.raises(InvalidStatus):
            socket(**other)
    ask = {"type": "ask", "id": 1, "roll": 1, "dice": {"d6": 1}, "mode": "publicroll"}
    for message, is_revoked in (
        (json.dumps({**ask, "dice": {"d7": 1}}), False),
        (json.dumps({**ask, "mode": None}), False),
        ("[]", False),
        (json.dumps(ask), True),
    ):
        with socket() as opened, pytest.raises(ConnectionClosed):
            if is_revoked:
                served.tokens.revoke(grant.id)
            opened.send(message)
            opened.recv(60)
        assert any("install that again" in it for it in served.session.problems) != is_revoked
    assert served.api.get("/state").json()["table"]["declared"] is None
