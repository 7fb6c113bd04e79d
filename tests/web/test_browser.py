"""The console in Chromium, on the real server, networks and log."""

import re
import subprocess
import sys

from dicecam.dice import Doubt, Reading
from dicecam.paths import bundled
from tests.filming import go_first
from tests.web.browsing import expect, is_loaded, press

BLACK, RED = go_first("black", 41, 0), go_first("red", 36, 3)
TYPED = {"black": "41", "red": "36"}


def test_declare_roll_correct_and_undo(live, open_page):
    console = open_page(live.address)
    console.get_by_role("link", name="Setup").click()
    console.locator("input[type=file]").set_input_files(bundled("samples", "games", "go-first.toml"))
    expect(console.get_by_text("The Drowned Mill")).to_be_visible()
    console.get_by_role("link", name="Play").click()
    press(console, "Declare a roll", "Zoë", "Cliff")
    expect(console.locator("dialog .pool")).to_contain_text(re.compile(r"Roll 1 black, 2 red.*%success"))
    press(console, "Declare")

    live.throw(BLACK, RED)
    expect(console.locator("#verdict")).to_contain_text("for 1 more red")
    live.throw(go_first("red", 17, 4))
    expect(console.locator(".detail")).to_have_text("Zoë climbs the cliff: black 41 beats red 36")
    expect(console.get_by_role("button", name="Outline of red 17")).to_be_visible()
    is_loaded(console, "#play-page .camera img")

    press(console, "black 41 deciding", "14")
    expect(console.locator(".detail")).to_contain_text("Zoë slips: red 36 beats black 14")

    press(console, "Undo")
    console.get_by_role("link", name="History").click()
    expect(console.locator(".entry .meta .tag")).to_have_text(["Corrected", "Undone"])
    is_loaded(console, ".proof img")


def test_a_declaration_takes_the_place_of_a_roll_that_was_left_waiting(live, open_page):
    console = open_page(live.address)
    live.api.post("/rolls", json={"black": "41"})
    live.api.post("/do/declare", json={"kind": "check", "black": 2, "red": 1})
    expect(console.locator("#verdict h1")).to_have_text("Throw the dice")
    live.api.post("/rolls", json=TYPED)
    expect(console.locator(".detail")).to_have_text("for 1 more black")


def test_on_a_phone_an_unsure_die_is_enlarged_and_settled(live, open_page):
    console = open_page()
    console.set_viewport_size({"width": 360, "height": 740})
    console.goto(live.address)
    live.throw(go_first("black", 41, 0, lean=31), RED, go_first("red", 3, 2), go_first("red", 12, 4))
    is_loaded(console, ".question .close-up img")
    press(console, "Rethrow it")
    expect(console.locator(".question")).to_contain_text("Throw the black die again")
    press(console, "Other value", "41")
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
    console = open_page(f"{live.address}/#setup")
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
    press(console, "Reveal")
    console.wait_for_function("() => spoken.length === 2 && spoken[1].endsWith('6 against 5')")
    assert console.locator("#verdict img").count() == 0


def test_a_dropped_camera_is_reported_and_comes_back(live, open_page):
    console = open_page(live.address)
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
