"""A console and two phones, used at once in a real browser."""

from dataclasses import replace

from playwright.sync_api import expect

from dicecam.dice import Doubt
from dicecam.paths import bundled
from tests.table.mat import Mat, d

PHONE = {"width": 380, "height": 760}
PLAYERS = [{"name": "Skye", "colours": ["green"]}, {"name": "Marek", "colours": ["purple"]}]


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_two_phones_declare_at_once_and_each_gets_its_own_roll(served, open_page):
    served.api.put("/game", content=bundled("samples", "games", "d20.toml").read_bytes())
    served.api.put("/players", json=PLAYERS)
    mat, console = Mat.of(served.session.table), open_page(f"{served.address}/#play")
    tokens = (served.api.post("/guests", json={"name": each["name"]}).json()["token"] for each in PLAYERS)
    skye, marek = (open_page(f"{served.address}/player?token={token}", PHONE) for token in tokens)
    expect(skye.locator("#status")).to_have_text("No camera")
    tap(skye, "Longsword")
    tap(marek, "Greatsword")
    tap(skye, "Goblin")
    expect(console.locator("#upcoming .declared")).to_have_text(
        ["Marek: Greatsword", "Skye: Longsword against Goblin"]
    )

    mat.throw(replace(d(20, 7, "purple"), doubt=Doubt.VALUE, plausible=(7, 17))).wait(9)
    mat.throw(d(20, 15, "green"), d(8, 4, "green"))
    expect(skye.locator("#verdict h1")).to_have_text(["Total 4", "Success"])
    expect(console.locator("#upcoming")).to_contain_text("Waits for an answer")
    tap(marek, "Rethrow it")
    expect(console.locator("#upcoming")).to_contain_text("to be thrown again")
    tap(marek, "Keep it")
    tap(marek, "17")
    tap(marek, "Ogre")
    expect(console.locator("#earlier")).to_contain_text("Marek succeeds with Greatsword against Ogre: 22")

    tap(marek, "Greatsword")
    tap(marek, "Cancel")
    expect(marek.locator("#upcoming")).to_be_empty()
    tap(console, "Who goes first?")
    expect(console.locator("#upcoming")).to_contain_text("one die for each player")
    mat.clear().throw(d(20, 3, "green")).wait(9).throw(d(20, 9, "purple"))
    tap(marek, "End my turn")
    expect(skye.get_by_role("button", name="End my turn")).to_be_visible()
    served.api.put("/players", json=PLAYERS[:1])
    expect(marek.locator("#problems")).to_contain_text("no longer part of the table")


def test_a_browser_is_signed_in_by_the_link_and_stays_so_and_a_roll_can_be_erased(served, open_page):
    served.api.post("/rolls", json={"dice": "d20=17"})
    console = open_page(served.address, signed_in=False)
    expect(console.locator("#problems")).to_contain_text("not signed in")
    console.goto(served.console)
    console.goto(f"{served.address}/?again#play")
    console.get_by_role("link", name="History").click()
    tap(console, "Edit…")
    console.go_back()
    expect(console.locator("dialog")).to_have_count(0)
    tap(console, "Edit roll 1")
    for answer in ("Keep it", "Erase it"):
        assert served.api.get("/rolls").json()
        tap(console, "Erase…")
        tap(console, answer)
    expect(console.locator("#verdict")).to_contain_text("Throw the dice")
    assert served.api.get("/rolls").json() == []
