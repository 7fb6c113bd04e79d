"""The console and the overlay in Chromium, on the real server, networks and log."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from dicecam.dice import Doubt, Reading
from dicecam.paths import bundled
from dicecam.web.routes.pages import STATIC
from tests.filming import go_first

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright, to drive a browser").expect

BLACK, RED = go_first("black", 41, 0), go_first("red", 36, 3)
TYPED = {"black": "41", "red": "36"}


def press(scope, *names):
    for name in names:
        scope.get_by_role("button", name=name, exact=True).click()


def is_loaded(page, selector):
    page.wait_for_function("(selector) => document.querySelector(selector)?.naturalWidth > 0", arg=selector)


def test_declare_roll_correct_and_undo_and_the_overlay_follows(live, open_page):
    overlay, console = open_page(live.overlay), open_page(live.address)
    console.get_by_role("link", name="Setup").click()
    console.locator("input[type=file]").set_input_files(bundled("samples", "games", "go-first.toml"))
    expect(console.get_by_text("The Drowned Mill")).to_be_visible()
    console.get_by_role("link", name="Play").click()
    press(console, "Declare a roll", "Zoë", "Cliff")
    expect(console.locator("dialog .pool")).to_contain_text(re.compile(r"Roll 1 black, 2 red.*%success"))
    press(console, "Declare")
    expect(overlay.locator(".roll")).to_contain_text("1 black, 2 red")

    live.throw(BLACK, RED)
    expect(console.locator("#verdict")).to_contain_text("for 1 more red")
    expect(overlay.locator(".title")).to_have_text("Waiting")
    live.throw(go_first("red", 17, 4))
    for page in (console, overlay):
        expect(page.locator(".detail")).to_have_text("Zoë climbs the cliff: black 41 beats red 36")
    expect(console.get_by_role("button", name="Outline of red 17")).to_be_visible()
    is_loaded(console, "#play-page .camera img")

    press(console, "black 41 deciding", "14")
    for page in (console, overlay):
        expect(page.locator(".detail")).to_contain_text("Zoë slips: red 36 beats black 14")
    expect(overlay.locator(".who")).to_contain_text("corrected")

    press(console, "Undo")
    expect(overlay.locator(".title")).to_have_text("To roll")
    console.get_by_role("link", name="History").click()
    expect(console.locator(".entry .meta .tag")).to_have_text(["Corrected", "Undone"])
    is_loaded(console, ".proof img")


def test_a_declaration_takes_the_place_of_a_roll_that_was_left_waiting(live, open_page):
    overlay, console = open_page(live.overlay), open_page(live.address)
    live.api.post("/rolls", json={"black": "41"})
    expect(overlay.locator(".title")).to_have_text("Waiting")
    live.api.post("/do/declare", json={"kind": "check", "black": 2, "red": 1})
    expect(overlay.locator(".title")).to_have_text("To roll")
    expect(console.locator("#verdict h1")).to_have_text("Throw the dice")
    overlay.reload()
    expect(overlay.locator(".title")).to_have_text("To roll")
    live.api.post("/rolls", json=TYPED)
    for page in (console, overlay):
        expect(page.locator(".detail")).to_have_text("for 1 more black")


def test_on_a_phone_an_unsure_die_is_enlarged_and_settled(live, open_page):
    overlay, console = open_page(f"{live.overlay}&dice=close-up"), open_page()
    console.set_viewport_size({"width": 360, "height": 740})
    console.goto(live.address)
    live.throw(go_first("black", 41, 0, lean=31), RED, go_first("red", 3, 2), go_first("red", 12, 4))
    expect(overlay.locator(".title")).to_have_text("Checking the dice")
    is_loaded(overlay, ".close-up img")
    is_loaded(console, ".question .close-up img")
    press(console, "Rethrow it")
    expect(console.locator(".question")).to_contain_text("Throw the black die again")
    press(console, "Other value", "41")
    expect(overlay.locator(".title")).to_have_text("Player wins")
    for name in ("History", "Stream", "Setup", "Play"):
        console.get_by_role("link", name=name, exact=True).click()
        expect(console.locator(f"#{name.lower()}-page")).to_be_visible()
        assert console.evaluate("document.documentElement.scrollWidth") == 360


def test_one_tap_settles_a_die_that_is_hard_to_read(live, open_page):
    blurred = Reading("d12", 6, "red", doubt=Doubt.VALUE, plausible=(6, 9))
    live.session.table.enter([Reading("d12", 8, "black"), blurred])
    console = open_page(live.address)
    press(console.locator(".question"), "9")
    expect(console.locator("#verdict")).to_contain_text("red 9 beats black 8")


def test_a_typed_double_die_roll_is_held_then_revealed_and_names_stay_text(live, open_page):
    name = "<img src=x onerror=alert(1)>"
    overlay, console = open_page(live.overlay), open_page(f"{live.address}/#setup")
    console.evaluate(
        "() => { window.spoken = []; speechSynthesis.speak = (words) => spoken.push(words.text) }"
    )
    press(console, "Double Die")
    expect(console.get_by_role("button", name="Half of the mat")).to_be_visible()
    console.get_by_role("link", name="Play").click()
    press(console, "Speak", "Declare a roll")
    press(console.get_by_role("group", name="Bonus", exact=True), "+3")
    console.get_by_label("Who rolls").fill(name)
    press(console, "Declare", "Hold", "Type")
    console.get_by_label("Player", exact=True).fill("d6=1 d6=2")
    console.get_by_label("GM", exact=True).fill("d6=2 d6=3")
    press(console, "Enter the roll")
    expect(console.locator("#verdict .detail")).to_have_text(f"{name} succeeds: 6 against 5")
    expect(overlay.locator(".roll")).to_have_text("The GM rolls in secret")
    press(console, "Reveal")
    expect(overlay.locator(".who")).to_have_text(name)
    console.wait_for_function("() => spoken.length === 2 && spoken[1].endsWith('6 against 5')")
    assert overlay.locator("img").count() == console.locator("#verdict img").count() == 0


def test_the_overlays_local_file_waits_for_the_server_and_outlives_a_restart(live, open_page):
    console = open_page(f"{live.address}/#stream")
    press(console, "Card", "Enemy critical")
    expect(console.frame_locator("iframe").locator("[data-layout=card] .effect")).to_be_attached()
    console.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(console, "Copy address")
    assert console.evaluate("navigator.clipboard.readText()") == f"{live.overlay}&layout=card"
    with console.expect_download() as download:
        press(console.locator(".designer"), "Save as a local file")
    local_file = Path(download.value.path()).read_text(encoding="utf-8")
    live.api.post("/rolls", json={**TYPED, "white": "47"})
    live.stop()
    expect(console.locator("#problems")).to_contain_text("Reconnecting")

    obs = open_page()
    obs.route("http://absolute/**", lambda route: route.fulfill(body=local_file, content_type="text/html"))
    obs.goto("http://absolute/C:/overlay.html")
    live.start()
    expect(obs.locator("[data-layout=card] .title")).to_have_text("CRITICAL HIT")
    assert obs.locator(".effect").count() == 0, "an old effect must not be replayed"
    assert obs.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgba(0, 0, 0, 0)"
    live.stop()
    live.start()
    expect(console.locator("#problems")).to_be_empty()
    live.api.post("/rolls", json={**TYPED, "blue": "45"})
    expect(obs.locator(".title")).to_have_text("ENEMY CRITICAL HIT")


def test_a_dropped_camera_is_reported_and_comes_back(live, open_page):
    camera, console = open_page(f"{live.overlay}&layout=camera&annotated=true"), open_page(live.address)
    is_loaded(camera, ".camera")
    live.camera.unplugged.set()
    expect(console.locator("#status")).to_have_text("No camera")
    expect(console.locator("#problems")).to_contain_text("Reconnecting")
    live.camera.unplugged.clear()
    expect(console.locator("#status")).to_have_text("Watching")
    live.throw(BLACK, RED)
    expect(console.locator("#verdict h1")).to_have_text("Player wins")


def test_a_problem_can_be_dismissed_until_it_happens_again(live, open_page):
    console = open_page(live.address)
    live.session.report("disk", "The disk is full")
    press(console, "Dismiss")
    live.api.post("/rolls", json=TYPED)
    expect(console.locator("#verdict h1")).to_have_text("Player wins")
    expect(console.locator("#problems")).to_be_empty()
    live.session.report("disk", None)
    live.session.report("disk", "The disk is full")
    expect(console.locator("#problems")).to_have_text("The disk is full")


def test_the_demo_plays_its_video_and_leaves_the_users_log_alone(open_page, dicecam_home):
    command = [sys.executable, "-m", "dicecam", "demo", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            console = open_page(demo.stdout.readline().split()[1] + "#history")
            expect(console.locator(".entry h3").last).to_have_text("HIT: black 48 beats red 9")
        finally:
            demo.terminate()
    assert not (dicecam_home / "rolls.sqlite").exists()


def test_the_overlay_uses_nothing_newer_than_the_chromium_103_in_obs():
    too_new = re.compile(
        r":has\(|color-mix\(|oklch\(|@container|@starting-style|[ds]vh\b|text-wrap|[{;]\s*(translate|rotate|scale):"
        r"|\.(toSorted|toReversed|toSpliced|groupBy|withResolvers|fromAsync|canParse)\("
    )
    for path in [*STATIC.glob("overlay/*"), *STATIC.glob("shared/*")]:
        text = path.read_text(encoding="utf-8")
        assert not too_new.search(text), path
        assert path.suffix != ".css" or not re.search(
            r"^\s*&|;\s*[^;{}]+\{", text.partition("@keyframes")[0]
        ), path
