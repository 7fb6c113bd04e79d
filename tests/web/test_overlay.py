"""The overlay in Chromium, fed by the real server."""

import re
from pathlib import Path

import pytest

import dicecam.web
from dicecam.dice import Doubt, Reading
from dicecam.table import events
from tests.filming import go_first
from tests.web.browsing import expect, is_loaded

STATIC = Path(dicecam.web.__file__).parent / "static"
BLACK, RED = go_first("black", 41, 0), go_first("red", 36, 3)
HIT, MISS = {"black": "41", "red": "36"}, {"black": "8", "red": "36"}
CRITICAL = {**HIT, "white": "47"}
# OBS lets a page's sockets through Chromium's local-network check, and nothing else.
OFF_IN_OBS = ["LocalNetworkAccessChecksWebSockets"]
COUNT_NOTES = """
    window.notes = 0;
    AudioContext.prototype.resume = async () => {};
    OscillatorNode.prototype.start = () => notes++;
    OscillatorNode.prototype.stop = () => {};
"""


@pytest.fixture
def table(served):
    served.api.patch("/settings", json={"rules": "go-first"}).raise_for_status()
    return served


def open_stopped(table, open_page, parameters=""):
    """A connected overlay, whose clock moves only when the test moves it."""
    page = open_page()
    page.clock.install()
    page.add_init_script(COUNT_NOTES)
    table.api.post("/do/hold")
    page.goto(table.overlay + parameters)
    expect(page.locator(".roll")).to_have_text("The GM rolls in secret")
    table.api.post("/do/reveal")
    expect(page.locator(".roll")).to_have_count(0)
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 5)
    return page


def next_turn(page):
    page.clock.run_for(3000)


def test_the_odds_move_as_the_pool_arrives_and_a_correction_shows_what_the_camera_saw(live, open_page):
    name = "<img src=x onerror=alert(1)>"
    overlay = open_page(f"{live.overlay}&dice=close-up")
    live.api.post("/do/declare", json={"kind": "check", "black": 1, "red": 2, "who": name})
    expect(overlay.locator(".title")).to_have_text("To roll")
    expect(overlay.locator(".who")).to_have_text(name)
    expect(overlay.locator(".empty")).to_have_count(3)
    # Numbering A beats two dice of numbering C in 580 throws of 1,728.
    expect(overlay.locator(".chance")).to_have_text("34%")

    live.throw(BLACK, RED)
    # Only 43 and 46 beat 41.
    expect(overlay.locator(".gauge")).to_have_text(re.compile(r"83%.*\+49"))
    expect(overlay.locator(".empty")).to_have_count(1)
    is_loaded(overlay, ".close-up img")

    live.throw(go_first("red", 17, 4))
    expect(overlay.locator(".roll")).to_have_attribute("data-mood", "success")
    expect(overlay.locator(".deciding")).to_have_attribute("aria-label", "black 41 deciding")
    expect(overlay.locator(".stamp")).to_have_count(0)

    roll = live.api.get("/rolls").json()[0]
    live.api.patch(f"/rolls/{roll['id']}/dice/{roll['dice'][-1]['id']}", json={"value": 43})
    expect(overlay.locator(".roll")).to_have_attribute("data-mood", "failure")
    expect(overlay.locator(".stamp")).to_have_text("Corrected")
    expect(overlay.locator(".was")).to_have_text("17")
    expect(overlay.locator(".proof")).to_have_text("The camera saw: red d12 17 corrected to 43")

    live.api.post("/do/undo")
    live.api.post("/do/cancel")
    expect(overlay.locator(".roll")).to_have_count(0)
    live.session.table.enter([Reading("d12", 41, "black"), Reading("d12", 43, "red", doubt=Doubt.COCKED)])
    expect(overlay.locator(".title")).to_have_text("Checking the dice")
    assert overlay.locator(".drawn > text").all_text_contents() == ["41", "?"]
    assert "43" not in overlay.locator(".roll").text_content()

    live.api.post("/do/hold")
    overlay.goto(f"{live.overlay}&layout=camera")
    is_loaded(overlay, ".camera")


def test_held_rolls_stay_in_and_are_then_shown_in_turn(table, open_page):
    overlay = open_stopped(table, open_page)
    table.api.post("/do/hold")
    for dice in (MISS, CRITICAL, HIT):
        table.api.post("/rolls", json=dice)
    expect(overlay.locator(".roll")).to_have_text("The GM rolls in secret")
    table.api.post("/do/reveal")
    for mood in ("failure", "critical-success", "success"):
        expect(overlay.locator(".roll")).to_have_attribute("data-mood", mood)
        expect(overlay.locator(".stamp")).to_have_text("Typed")
        next_turn(overlay)
    expect(overlay.locator(".roll")).to_have_attribute("data-mood", "success")
    assert overlay.locator(".effect").count() == overlay.evaluate("notes") == 0, (
        "motion is reduced, and sound is off"
    )


def test_a_critical_has_its_effect_and_sound_once(table, open_page):
    overlay = open_stopped(table, open_page, "&motion=full&sound=true&seconds=8")
    # Drawing the effect would only cost time.
    overlay.add_style_tag(content=".effect { display: none }")
    roll = table.api.post("/rolls", json=CRITICAL).json()
    expect(overlay.locator(".effect")).to_have_attribute("data-mood", "critical-success")
    notes = overlay.evaluate("notes")
    assert notes > 0
    overlay.clock.run_for(5000)
    white = next(die for die in roll["dice"] if die["side"] == "white")
    table.api.patch(f"/rolls/{roll['id']}/dice/{white['id']}", json={"value": 42})
    expect(overlay.locator(".numbers")).to_contain_text("white 42")
    assert (overlay.locator(".effect").count(), overlay.evaluate("notes")) == (0, notes)
    overlay.clock.run_for(8100)
    expect(overlay.locator(".roll")).to_have_count(0)


def test_the_turn_order_has_names_and_outlasts_later_rolls(table, open_page):
    players = [{"name": "Ana", "colours": ["black"]}, {"name": "Bo", "colours": ["red"]}]
    table.api.patch("/settings", json={"players": players})
    table.api.post("/do/declare", json={"kind": "turn-order", "players": "black,red"})
    table.api.post("/rolls", json=MISS)
    overlay = open_page(f"{table.overlay}&layout=list")
    expect(overlay.locator(".ranked .name")).to_have_text(["1st Bo", "2nd Ana"])
    table.api.post("/rolls", json=HIT)
    table.api.post("/do/next")
    expect(overlay.locator(".turns .player")).to_have_text(["Bo", "Ana"])
    expect(overlay.locator(".turns [aria-current=true] .player")).to_have_text("Ana")
    table.api.post("/do/next")
    expect(overlay.locator(".round b")).to_have_text("2")


def test_everybodys_open_roll_is_named_and_the_overlay_follows_a_join_and_an_erasure(served, open_page):
    players = [{"name": "Skye", "colours": ["red"]}, {"name": "Marek", "colours": ["blue"]}]
    served.api.patch("/settings", json={"players": players}).raise_for_status()
    overlay = open_stopped(served, open_page)
    panel, others = overlay.locator(".roll"), overlay.locator(".others li")
    for who, notation in (("Skye", "d20 vs 10 # Stealth"), ("Marek", "2d6 vs 7")):
        served.api.post("/do/declare", json={"who": who, "notation": notation})
    expect(panel.locator(".who")).to_have_text("Marek")
    expect(others).to_have_text([re.compile("Skye.*Stealth.*to roll.*55%")])
    served.api.post("/rolls", json={"who": "Marek", "dice": "d6=3"})
    failed = served.api.post("/rolls", json={"who": "Skye", "dice": "d20=9"}).json()
    expect(panel).to_have_attribute("data-mood", "failure")
    expect(others).to_have_text([re.compile("Marek.*waiting for 1 more d6.*50%")])

    next_turn(overlay)
    bonus = served.api.post("/rolls", json={"who": "Skye", "dice": "d4=3"}).json()
    table = served.session.table
    table.apply_to(bonus["id"], lambda roll: events.Join(roll, table.roll(failed["id"])))
    expect(panel).to_have_attribute("data-mood", "success")
    next_turn(overlay)
    expect(panel).to_have_attribute("data-mood", "success")
    table.erase(failed["id"])
    expect(panel.locator(".who")).to_have_text("Marek")
    expect(others).to_have_count(0)


def local_file(table):
    template = (STATIC / "overlay" / "local-file.html").read_text("utf-8")
    return template.replace("OVERLAY_ADDRESS", f"{table.overlay}&layout=card")


def open_local_file(page, table):
    """OBS serves a local file from an origin of its own."""
    html = local_file(table)
    page.route("http://absolute/**", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto("http://absolute/C:/dicecam-card.html")


def test_the_local_file_waits_for_the_server_and_outlives_a_restart(table, launch):
    table.api.post("/rolls", json=CRITICAL)
    table.stop()
    with launch(without=OFF_IN_OBS) as browser:
        obs = browser.new_page()
        obs.add_init_script("window.obsstudio = {}")
        open_local_file(obs, table)
        table.start()
        expect(obs.locator("[data-layout=card] .roll")).to_have_attribute("data-mood", "critical-success")
        assert obs.locator(".effect").count() == 0, "an old effect must not be replayed"
        assert (
            obs.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgba(0, 0, 0, 0)"
        )
        table.stop()
        table.start()
        table.api.post("/rolls", json=MISS)
        expect(obs.locator(".roll")).to_have_attribute("data-mood", "failure")


def test_the_local_file_works_with_the_whole_local_network_check_on(table, browser, tmp_path):
    table.api.post("/rolls", json=HIT)
    with browser.new_page(reduced_motion="reduce") as page:
        open_local_file(page, table)
        expect(page.locator("[data-layout=card] .roll")).to_have_attribute("data-mood", "success")
        saved = tmp_path / "dicecam-card.html"
        saved.write_text(local_file(table), "utf-8")
        page.goto(saved.as_uri(), wait_until="commit")
        expect(page.locator("[data-layout=card] .roll")).to_have_attribute("data-mood", "success")


def test_the_overlay_uses_nothing_newer_than_the_chromium_103_in_obs():
    too_new = re.compile(
        r":has\(|color-mix\(|oklch\(|@container|@starting-style|[ds]vh\b|text-wrap|[{;]\s*(translate|rotate|scale):"
        r"|(?<!-webkit-)mask-image|\.(toSorted|toReversed|toSpliced|groupBy|withResolvers|fromAsync|canParse)\("
    )
    nested = re.compile(r"^\s*&|;\s*[^;{}]+\{")
    for path in [*STATIC.glob("overlay/*.*"), *STATIC.glob("shared/*.*")]:
        text = path.read_text(encoding="utf-8")
        assert not too_new.search(text), path
        assert path.suffix != ".css" or not nested.search(text), path
