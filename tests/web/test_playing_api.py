"""An evening's requests: typing, double taps, players, likely names and forms."""

from concurrent.futures import ThreadPoolExecutor

from dicecam.dice import Reading
from dicecam.paths import bundled
from dicecam.web import taps

GAME = """
version = 1
rules = "total"
[characters.Ann]
Sword = "d20+5 vs 15"
Dagger = "d4+1"
Initiative = "d20+9"
[characters.Bo]
Axe = "d20+2 vs 15"
"""
PLAYERS = [{"name": "Ann", "colours": ["red"]}, {"name": "Cy", "colours": ["blue"]}]


def typed(table, dice):
    return table.api.post("/rolls", json={"dice": dice}).json()


def seen(table, *dice):
    return table.session.table.enter([Reading(*die) for die in dice])


def likely(table, roll):
    return {it["label"]: it["fields"] for it in table.api.get(f"/rolls/{roll['id']}/suggestions").json()}


def name(table, roll, fields):
    return table.api.patch(f"/rolls/{roll['id']}", json={"declaration": fields}).json()


def test_bare_values_are_the_dice_that_the_roll_wants_next(served):
    served.api.post("/do/declare", json={"notation": "2d6"})
    assert typed(served, "3 4")["total"] == 7
    served.api.post("/do/declare", json={"notation": "d4+d20!"})
    assert [typed(served, dice)["total"] for dice in ("3", "20", "11")] == [None, None, 34]


def test_the_same_tap_twice_or_on_two_phones_is_one_action(served, monkeypatch):
    def page_now():
        return {taps.SEEN_HEADER: str(served.api.get("/state").json()["table"]["revision"])}

    def standing():
        return [roll["total"] for roll in served.api.get("/rolls").json() if not roll["undone"]]

    monkeypatch.setattr(taps, "DOUBLE_TAP_S", 0)
    for value in (1, 2, 3):
        typed(served, f"d6={value}")
    stale = page_now()
    with ThreadPoolExecutor() as phones:
        answers = list(
            phones.map(lambda _: served.api.post("/rolls", json={"dice": "d6=4"}, headers=stale), "ab")
        )
    assert (answers[0].json(), standing()) == (answers[1].json(), [4, 3, 2, 1])

    stale = page_now()
    served.api.post("/do/undo", headers=stale)
    served.api.post("/odds", json={"notation": "d6"}, headers=page_now())
    served.api.post("/do/undo", headers=stale)
    assert standing() == [3, 2, 1]
    served.api.post("/do/undo", headers=page_now())
    assert standing() == [2, 1]

    monkeypatch.setattr(taps, "DOUBLE_TAP_S", 3600)
    served.api.post("/do/undo", headers=page_now())
    assert standing() == [2, 1]
    served.api.post("/do/undo")
    assert standing() == [1]


def test_older_rolls_are_paged_without_those_that_are_held(served):
    typed(served, "d6=1")
    second = typed(served, "d6=2")
    served.api.post("/do/hold")
    third = typed(served, "d6=3")
    assert [it["roll"] for it in served.api.get(f"/rolls?count=1&before={third['id']}").json()] == [2]
    assert [it["roll"] for it in served.viewer.get("/rolls?count=1").json()] == [2]
    assert [it["roll"] for it in served.viewer.get(f"/rolls?before={second['id']}").json()] == [1]


def test_a_roll_is_offered_its_rollers_names_first_and_one_tap_judges_it_again(served):
    served.api.put("/game", content=GAME)
    served.api.put("/players", json=[{"name": "Bo", "colours": ["green"]}])
    roll = seen(served, ("d20", 13, "green"))
    names = likely(served, roll)
    assert (next(iter(names)), "Ann: Sword" in names, "Ann: Dagger" in names) == ("Bo: Axe", True, False)
    named = name(served, roll, names["Bo: Axe"])
    assert (named["id"], named["who"], named["total"], named["outcome"]) == (roll["id"], "Bo", 15, "success")
    renamed = name(served, roll, {"who": "Cy"})
    assert (renamed["who"], renamed["total"]) == ("Cy", 13)


def test_initiative_takes_the_games_bonuses_and_the_turn_says_whose_roll_is_likely(served):
    served.api.put("/game", content=GAME)
    served.api.put("/players", json=[*PLAYERS, {"name": "Bo", "colours": ["green"]}])
    seen(served, ("d20", 10, "red"), ("d20", 12, "blue"), ("d20", 15, "green"))
    order = served.viewer.get("/state").json()["table"]["turn_order"]
    assert [seat["name"] for seat in order["places"]] == ["Ann", "Bo", "Cy"]
    roll = typed(served, "d20=7")
    assert next(iter(likely(served, roll))).startswith("Ann: ")
    served.api.get("/do/next")
    assert next(iter(likely(served, roll))) == "Bo: Axe"
    served.api.get("/do/next")
    assert likely(served, roll)["Cy"] == {"who": "Cy"}


def test_each_player_and_character_has_addresses_that_declare_their_rolls(served):
    served.api.put("/game", content=GAME)
    served.api.put("/players", json=PLAYERS)
    served.api.get("/do/declare?who=Cy&notation=2d6+3")
    typed(served, "3 4")
    served.api.get("/do/hold")
    served.api.get("/do/declare?who=Cy&notation=d4")
    typed(served, "3")
    everybody = served.api.get("/players").json()
    assert [(it["name"], len(it["rolls"])) for it in everybody] == [("Ann", 3), ("Cy", 1), ("Bo", 1)]
    for player, dice, total in zip(everybody, ("10", "1 1", "10"), (15, 5, 12), strict=True):
        served.api.get(player["rolls"][0]["path"].removeprefix("/api"))
        roll = typed(served, dice)
        assert (roll["who"], roll["total"]) == (player["name"], total)
    assert served.api.put("/players", json=everybody).json() == everybody


def test_the_form_of_a_declaration_changes_nothing_in_it(served):
    served.api.put("/game", content=bundled("samples", "games", "double-die.toml").read_bytes())
    declared = served.api.post("/do/declare", json={"who": "Skye", "against": "rock", "bonus": [3]}).json()
    form = served.api.post("/form", json=declared["declared"]["declaration"]).json()
    assert served.api.post("/do/change", json=form["fields"]).json()["declared"] == declared["declared"]
    assert served.api.post("/rolls", json={"player": "1 1", "gm": "2 3"}).json()["outcome"] == "success"
