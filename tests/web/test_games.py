"""Bundled games at a running table: choosing one, showing its dice, and keeping its characters."""

import json
import re
import time
from unittest.mock import Mock

import numpy as np

from dicecam import text
from dicecam.dice import Reading
from dicecam.paths import bundled
from dicecam.rules import load_game
from dicecam.tracking.throw import Throw
from tests.filming import plain
from tests.rules.test_check_files import ACTOR
from tests.web.browsing import PHONE, expect, press


def test_setup_asks_for_each_group_s_dice_and_then_a_throw_needs_nothing_declared(live, open_page):
    page = open_page(f"{live.address}/#setup")
    press(page, "Daggerheart", "Show your dice")
    for group, colour, place in (("hope", "yellow", 2), ("fear", "blue", 3)):
        expect(page.get_by_text(f"Throw your {group} die.")).to_be_visible()
        live.throw(plain("d12", 7, colour, place))
    expect(page.get_by_role("button", name="Show another player's dice")).to_be_visible()
    live.wait_until(lambda: live.session.settings.groups == {"hope": ["yellow"], "fear": ["blue"]})
    live.wait_until(lambda: live.session.feed.practising_until < time.monotonic())
    assert live.session.log.last_change == 0

    live.throw(plain("d12", 11, "blue", 0), plain("d12", 3, "yellow", 4))
    page.goto(f"{live.address}/#play")
    expect(page.locator("#play-page .verdict").get_by_role("heading")).to_contain_text("14 with Fear")
    assert [roll["headline"] for roll in live.session.log.records()] == ["14 with Fear"]


def test_a_question_about_a_group_and_a_follow_up_each_take_a_tap(served, open_page):
    served.api.patch("/settings", json={"game": "vampire5"})
    served.api.post("/do/declare", json={"target": 2, "inputs": {"pool": 3, "hunger": 1}})
    page = open_page(f"{served.address}/#play")
    shown = (("red", 1), ("black", 4), ("black", 8))
    dice = {n: Reading("d10", value, colour, (n, 0, n + 2, 2)) for n, (colour, value) in enumerate(shown, 1)}
    served.session.table.take(Throw(np.zeros((8, 8, 3), np.uint8), 1, (0, 0, 8, 8), dice, [], dice))
    expect(page.get_by_role("button", name="Hunger 1")).to_be_visible()
    press(page, "Hunger 1")
    verdict = page.locator("#play-page .verdict").get_by_role("heading")
    expect(verdict).to_contain_text("Bestial failure")
    served.wait_until(
        lambda: served.session.declaration({}).groups == (("hunger", "red"), ("normal", "black"))
    )
    press(page, "Willpower")
    page.get_by_role("dialog").get_by_role("button", name=re.compile(r"\b4\b")).click()
    press(page, "Throw them again")
    served.wait_until(lambda: served.session.log.recent(1)[0]["asked_follow_up"])
    served.api.post("/rolls", json={"dice": "9"})
    expect(verdict).to_contain_text("Win")


def test_a_character_is_imported_edited_and_rolled(served, open_page):
    page = open_page(f"{served.address}/#setup")
    press(page, "Dungeons & Dragons")
    actor = {"name": "wren.json", "mimeType": "application/json", "buffer": json.dumps(ACTOR).encode()}
    page.locator("#setup-page").get_by_label("File to import from Foundry").set_input_files(actor)
    expect(page.get_by_role("dialog")).to_contain_text("Initiative leaves out")
    press(page, "Close", "Wren")
    page.get_by_label("level", exact=True).fill("lots")
    press(page, "Save")
    expect(page.locator(".toast")).to_contain_text('unknown variable "lots"')
    page.get_by_label("level", exact=True).fill("9")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.goto(f"{served.address}/#play")
    page.get_by_role("button", name="Declare").first.click()
    press(page, "Rapier +1", "Advantage")
    page.get_by_label("Target (optional)").fill("15")
    expect(page.locator("dialog .odds")).to_contain_text("81.3%hit")


def test_a_change_of_game_loses_nobody_and_leaves_no_set_behind(served):
    def play(game):
        assert served.api.patch("/settings", json={"game": game}).is_success
        return served.session.game and list(served.session.game.characters), served.session.settings.sets

    served.api.put("/game", content=bundled("samples", "games", "party.toml").read_bytes())
    assert play("fate") == ([], ("fate",))
    served.api.put("/game/character", json={"name": "Zird", "rolls": {"Lore": 4}})
    assert play("pbta") == ([], ())
    assert served.api.patch("/settings", json={"game": "../tokens"}).status_code == 400
    assert play(None) == (["Skye", "Imani"], ())
    assert play("fate") == (["Zird"], ("fate",))
    served.stop()
    served.start()
    served.api.post("/do/declare", json={"using": "Lore", "target": 4})
    roll = served.api.post("/rolls", json={"dice": "+ - 0 0"}).json()
    assert (roll["result"], roll["outcome"], roll["who"]) == ("tie", "partial", "Zird")


def test_a_file_from_the_command_line_is_edited_where_it_is(served, tmp_path):
    party = tmp_path / "party.toml"
    party.write_bytes(bundled("samples", "games", "party.toml").read_bytes())
    served.stop()
    served.start(game=load_game(party))
    party.write_text(party.read_text("utf-8") + "Dragon = 19\n", "utf-8")
    assert served.api.delete("/game/character", params={"name": "imani"}).is_success
    assert (list(load_game(party).characters), served.session.game.targets["Dragon"]) == (["Skye"], 19)


def test_the_players_page_does_no_more_for_each_of_many_characters(served, monkeypatch):
    characters = "".join(f"[characters.Extra{n}]\ngrit = 1\n" for n in range(300))
    served.api.put("/game", content=f'game = "pbta"\n{characters}')
    compared, read = Mock(wraps=text.name_key), Mock(wraps=served.session.log.newest_first)
    monkeypatch.setattr(text, "name_key", compared)
    monkeypatch.setattr(served.session.log, "newest_first", read)
    assert len(served.api.get("/players").json()) == 300
    assert (compared.call_count < 3000, read.call_count) == (True, 1)


def test_a_renamed_character_stays_with_their_player(served):
    served.api.put("/game", content=bundled("samples", "games", "party.toml").read_bytes())
    served.api.put("/players", json=[{"name": "Skye", "colours": ["red"]}])
    sheet = served.api.get("/game/character", params={"name": "Skye"}).json()
    served.api.put("/game/character", params={"name": "Skye"}, json={**sheet, "name": "Skyler"})
    players = served.api.get("/players").json()
    assert [(it["name"], it["rolls"][0]["label"]) for it in players] == [
        ("Skye", "Longsword"),
        ("Imani", "Fire bolt"),
    ]


def test_a_player_in_no_file_has_the_plain_checks_and_both_pages_ask_about_advantage(served, open_page):
    served.api.patch("/settings", json={"game": "dnd5e", "players": [{"name": "Ann", "colours": ["red"]}]})
    token = served.api.post("/guests", json={"name": "Ann"}).json()["token"]
    console, phone = (
        open_page(f"{served.address}/#play"),
        open_page(f"{served.address}/player?token={token}", PHONE),
    )
    for page, way, total in ((phone, "With advantage", 17), (console, "With disadvantage", 4)):
        press(phone, "Attack")
        served.wait_until(lambda: served.session.table.state.declared)
        served.api.post("/rolls", json={"dice": "d20=17 d20=4", "who": "Ann"})
        for each in (console, phone):
            expect(each.get_by_role("button", name=re.compile("^With (dis)?advantage$"))).to_have_count(2)
        press(page, way)
        served.wait_until(lambda total=total: served.session.log.recent(1)[0]["total"] == total)


def test_a_phone_s_answer_about_a_group_is_remembered_for_that_colour(served):
    def throw():
        served.api.get("/do/declare?using=action&who=Skye").raise_for_status()
        return served.session.table.enter([Reading("d12", 7, "white"), Reading("d12", 4, "black")], "Skye")

    served.api.patch("/settings", json={"game": "daggerheart", "players": [{"name": "Skye"}]})
    phone = {"Authorization": f"Bearer {served.api.post('/guests', json={'name': 'Skye'}).json()['token']}"}
    asked = throw()
    die = next(die for die in asked["dice"] if die["question"])
    path, side = f"/rolls/{asked['id']}/dice/{die['id']}", "hope" if die["colour"] == "black" else "fear"
    served.api.patch(f"/player{path}", json={"side": side}, headers=phone).raise_for_status()
    assert throw()["summary"] == "hope 4, fear 7"


def test_a_file_that_may_be_garbled_is_named_in_the_console_and_is_never_saved_over(served, cli, tmp_path):
    text = 'game = "dnd5e"\n[characters."Иван"]\n'
    for encoding, problems in (("cp1251", 1), ("utf-8", 0)):
        served.api.put("/game", content=text.encode(encoding)).raise_for_status()
        assert sum("save it as UTF-8" in it for it in served.session.problems) == problems
    (path := tmp_path / "party.toml").write_bytes(text.encode("cp1251"))
    assert "save it as UTF-8" in cli("games", "import", "actor.json", "--into", path).error
