"""What a player's phone can do, and what it cannot."""

import pytest

from dicecam.dice import Doubt, Reading
from dicecam.paths import bundled
from tests.table.mat import Mat, d

PLAYERS = [{"name": "Skye", "colours": ["red"]}, {"name": "Zoë", "colours": ["blue"]}]


@pytest.fixture
def skye(served):
    served.api.put("/game", content=bundled("samples", "games", "d20.toml").read_bytes())
    served.api.put("/players", json=PLAYERS)
    token = served.api.post("/guests", json={"name": "Skye"}).json()["token"]
    served.stranger.headers["Authorization"] = f"Bearer {token}"
    return served.stranger


def roll(served, *dice):
    return served.session.table.enter([Reading("d20", value, colour) for colour, value in dice])["id"]


def name(phone, roll_id):
    return phone.post("/player/name", json={"roll": roll_id, "label": "Longsword"})


def test_a_phone_declares_only_its_players_rolls(served, skye):
    assert "not one of your rolls" in skye.post("/player/declare", json={"label": "Shortbow"}).json()["error"]
    assert skye.post("/do/declare", json={"notation": "d20"}).status_code == 403
    assert served.viewer.post("/player/declare", json={"label": "Longsword"}).status_code == 403
    assert served.session.table.state.declared is None
    skye.post("/player/declare", json={"label": "Longsword"})
    declared = served.session.table.state.declared.roll.declaration
    assert (declared.who, declared.using) == ("Skye", "Longsword")


def test_a_phone_names_its_latest_roll_once_and_not_another_players(served, skye):
    earlier, zoes = roll(served, ("red", 5)), roll(served, ("blue", 9))
    assert [name(skye, each).status_code for each in (zoes, earlier)] == [400, 200]
    own = roll(served, ("red", 17))
    assert [name(skye, own).status_code for _ in range(2)] == [200, 400]
    assert [each["total"] for each in served.session.log.records()] == [10, 9, 22]


def test_a_phone_learns_nothing_of_a_held_roll(served, skye):
    served.api.post("/do/hold")
    before = skye.get("/player").json()
    assert name(skye, roll(served, ("red", 17))).status_code == 400
    assert skye.get("/player").json() == before


def test_a_phone_ends_only_its_own_turn(served, skye):
    served.api.post("/do/declare", json={"kind": "initiative"})
    roll(served, ("red", 19), ("blue", 3))
    assert skye.get("/player").json()["has_turn"]
    assert not skye.post("/player/end-turn").json()["has_turn"]
    assert skye.post("/player/end-turn").json() == {"error": "It is not your turn"}
    assert served.session.table.state.turn_order.turn == 1


def test_a_renamed_player_keeps_their_phone_their_rolls_and_their_row_until_they_are_removed(served, skye):
    roll(served, ("red", 5))
    skye.post("/player/declare", json={"label": "Longsword"})
    players = served.api.get("/players").json()[:2]
    served.api.put("/players", json=[{**players[0], "name": "Sky"}, players[1]])
    served.stop()
    served.start()
    phone = {"Authorization": skye.headers["Authorization"]}
    view = served.stranger.get("/player", headers=phone).json()
    assert (view["name"], view["declared"]["declared"]["title"]) == ("Sky", "Sky: Longsword")
    assert served.session.log.get(roll(served, ("red", 6)))["headline"].startswith("Sky rolls 11")
    served.stranger.post("/player/declare", json={"label": "Athletics"}, headers=phone)
    assert served.session.table.state.declared.roll.declaration.title == "Sky: Athletics"
    assert [(it["name"], it["rolls"]) for it in served.api.get("/review").json()["players"]] == [("Sky", 2)]
    assert "Skye" not in [player["name"] for player in served.api.get("/players").json()]
    served.api.put("/players", json=players[1:])
    assert served.stranger.get("/player", headers=phone).status_code == 401


def test_another_roller_gets_their_own_roll_and_not_the_others_bonus(served, skye):
    def give(roll_id, who):
        record = served.api.patch(f"/rolls/{roll_id}", json={"declaration": {"who": who}}).json()
        return record["title"], record["total"]

    skye.post("/player/declare", json={"label": "Longsword"})
    assert give(first := roll(served, ("white", 10)), "Zoë") == ("Zoë", 10)
    assert give(first, "Skye") == ("Skye: Longsword", 15)
    skye.post("/player/declare", json={"label": "Longsword"})
    served.api.post("/do/declare", json={"who": "Zoë", "using": "Shortbow"})
    assert give(roll(served, ("white", 10)), "Zoë") == ("Zoë: Shortbow", 16)
    assert skye.get("/player").json()["declared"]["declared"]["title"] == "Skye: Longsword"


def test_a_phone_answers_only_its_own_questions(served, skye):
    def answer(colour, **doubt):
        roll_id = served.session.table.enter([Reading("d20", 7, colour, **doubt)])["id"]
        return skye.patch(f"/player/rolls/{roll_id}/dice/1", json={"value": 17})

    unsure = {"doubt": Doubt.VALUE, "plausible": (7, 17)}
    assert [answer("blue", **unsure).status_code, answer("red").status_code] == [400, 400]
    record = answer("red", **unsure).json()
    assert (record["total"], record["origin"]) == (17, "corrected")


def test_a_phone_denies_only_a_die_that_may_not_have_been_thrown_and_keeps_its_declaration(served, skye):
    def deny(doubt):
        skye.post("/player/declare", json={"label": "Longsword"})
        roll_id = served.session.table.enter([Reading("d20", 7, "red", doubt=doubt)])["id"]
        return skye.delete(f"/player/rolls/{roll_id}/dice/1").json()

    assert deny(Doubt.MAYBE_MOVED)["undone"]
    assert served.session.log.get(roll(served, ("red", 6)))["headline"].startswith("Skye rolls 11")
    assert deny(Doubt.VALUE) == {"error": "Only the console can leave a die out"}


def test_a_phone_asks_to_rethrow_only_a_die_that_holds_up_its_own_verdict(served, skye):
    def rethrow(colour, *plausible):
        die = Reading("d20", 7, colour, doubt=Doubt.VALUE if plausible else None, plausible=plausible)
        served.api.post("/do/declare", json={"notation": "d20 vs 10"})
        return f"/player/rolls/{served.session.table.enter([die])['id']}/dice/1/rethrow"

    for refused in (("blue", 7, 17), ("red",), ("red", 7, 2)):
        assert skye.post(rethrow(*refused)).status_code == 400
    path = rethrow("red", 7, 17)
    assert [ask(path).json()["dice"][0]["rethrow_by"] for ask in (skye.post, skye.delete)] == ["person", None]


def test_a_phone_whose_player_has_a_place_begins_no_other_order(served, skye):
    def tap():
        return skye.post("/player/declare", json={"label": "Initiative"})

    served.api.post("/do/declare", json={"kind": "initiative"})
    roll(served, ("red", 19), ("blue", 3))
    assert "You have a place" in tap().json()["error"]
    served.api.post("/do/declare", json={"kind": "initiative"})
    assert tap().is_success
    roll(served, ("red", 4), ("blue", 3))
    served.api.post("/do/clear-order")
    assert tap().is_success


def test_the_gms_phone_has_a_place_and_a_turn_for_each_die(served, skye):
    served.api.put("/players", json=[{**PLAYERS[0], "gm": True}, PLAYERS[1]])
    served.api.post("/do/declare", json={"kind": "initiative"})
    roll(served, ("red", 19), ("blue", 3))
    skye.post("/player/declare", json={"label": "Initiative"})
    roll(served, ("red", 9))
    assert [skye.post("/player/end-turn").json()["has_turn"] for _ in range(2)] == [True, False]


def test_a_phone_says_how_two_d20s_were_meant_and_keeps_its_target(served, skye):
    skye.post("/player/declare", json={"label": "Longsword"})
    skye.post("/player/target", json={"against": "Goblin"})
    roll_id = Mat.of(served.session.table).throw(d(20, 3, "red"), d(20, 12, "red")).last["id"]
    assert skye.get("/player").json()["likely_names"] == ["With advantage", "With disadvantage"]
    skye.post("/player/name", json={"roll": roll_id, "label": "With advantage"})
    assert [served.session.log.get(roll_id)[key] for key in ("total", "outcome")] == [17, "success"]


def test_a_phone_leaves_the_gms_secret_declaration_and_other_players_places_alone(served, skye):
    served.api.post("/do/declare", json={"kind": "initiative"})
    unsure = Reading("d20", 7, "blue", doubt=Doubt.VALUE, plausible=(7, 17))
    order = served.session.table.enter([Reading("d20", 12, "red"), unsure])["id"]
    assert skye.patch(f"/player/rolls/{order}/dice/2", json={"value": 17}).status_code == 400
    served.api.post("/do/hold")
    served.api.post("/do/declare", json={"who": "Skye", "notation": "d20+2", "label": "Poison"})
    skye.post("/player/declare", json={"label": "Longsword"})
    for _ in range(2):
        skye.post("/player/cancel")
    assert served.session.table.state.declared.roll.declaration.label == "Poison"


def test_a_roll_is_not_given_to_a_character_whose_pool_it_is_not(served):
    served.api.put("/game", content=bundled("samples", "games", "go-first.toml").read_bytes())
    served.api.post("/do/declare", json={"who": "Skye", "against": "Cliff"})
    roll_id = served.api.post("/rolls", json={"black": "41 8 1", "red": "3 6"}).json()["id"]
    refusal = served.api.patch(f"/rolls/{roll_id}", json={"declaration": {"who": "Zoë"}}).json()
    assert "say which of their rolls" in refusal["error"]


def test_a_plain_check_keeps_its_target_when_it_is_given_to_another_player(served):
    served.api.patch("/settings", json={"game": "dnd5e", "players": PLAYERS})
    served.api.post("/do/declare", json={"who": "Skye", "using": "attack", "target": 15})
    record = served.api.patch(f"/rolls/{roll(served, ('white', 17))}", json={"declaration": {"who": "Zoë"}})
    assert record.json()["headline"] == "Zoë: attack. Hit: 17 against 15"
