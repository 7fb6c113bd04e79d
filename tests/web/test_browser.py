"""The console in Chromium, on the real server and log. test_evenings.py plays whole evenings on it."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from dicecam.dice import Doubt, Reading
from dicecam.paths import bundled
from tests.filming import go_first
from tests.web.browsing import PHONE, expect, is_loaded, press

TYPED = {"black": "41", "red": "36"}

TOO_SMALL_OR_OUT_OF_REACH = """() => {
  const shown = (element) => element.checkVisibility() && !element.closest("svg.drawn");
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const all = (selector) => [...scope.querySelectorAll(selector)].filter(shown);
  const withText = all("*").filter((element) => [...element.childNodes].some((node) => node.data?.trim()));
  const small = withText.filter((element) => parseFloat(getComputedStyle(element).fontSize) < 12.5);
  const fiddly = all("button:not(.outline), nav a").filter((element) => {
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) < 43.5;
  });
  const tooWide = [document.documentElement, scope].filter((element) => element.scrollWidth > innerWidth);
  return [...small, ...fiddly, ...tooWide].map((element) => element.outerHTML.slice(0, 120));
}"""


def open_console(open_page, table, rules, viewport=None):
    table.api.patch("/settings", json={"rules": rules}).raise_for_status()
    console = open_page(table.address, viewport)
    expect(console.locator("#verdict")).to_be_visible()
    return console, console.locator("#verdict")


def choose(console, **choices):
    for group, name in choices.items():
        press(console.get_by_role("group", name=group.replace("_", " "), exact=True), name)


def confirm(console, name):
    press(console.locator("dialog").last, name)
    expect(console.locator("dialog")).to_have_count(0)


def type_dice(console, **boxes):
    press(console, "Type")
    for name, text in boxes.items():
        console.locator(f"dialog input[name={name}]").fill(text)
    confirm(console, "Enter the roll")


def go_to(console, page):
    console.get_by_role("link", name=page, exact=True).click()


def test_one_tap_says_whether_a_die_was_thrown_or_only_moved(served, open_page):
    console, verdict = open_console(open_page, served, "total")
    served.session.table.enter([Reading("d6", 2, "red")])
    for answer, shown in (("Not thrown", "Total 2"), ("Thrown: 4", "Total 4")):
        served.session.table.enter([Reading("d6", 4, "red", doubt=Doubt.MAYBE_MOVED, plausible=(4,))])
        expect(verdict).to_contain_text("may have been moved and not thrown")
        press(console.locator(".question"), answer)
        expect(verdict).to_contain_text(shown)
    assert [it["undone"] for it in served.session.log.records()] == [False, True, False]


def test_dice_under_the_camera_are_questioned_corrected_and_reported(live, open_page):
    console, verdict = open_console(open_page, live, "go-first")
    live.throw(go_first("black", 41, 0), go_first("red", 36, 3))
    press(console, "black 41 deciding", "Rethrow it")
    expect(verdict).to_contain_text("Throw the black die again")
    is_loaded(console, ".question .close-up img")
    press(verdict, "Keep it")
    expect(console.locator(".question")).to_have_count(0)
    expect(verdict).to_contain_text("black 41 beats red 36")

    is_loaded(console, "#play-page .camera img")
    press(console, "Outline of red 36", "43")
    expect(verdict).to_contain_text("red 43 beats black 41")
    expect(console.locator("#camera-notes")).to_contain_text("tilt")

    press(console, "Edit roll 1", "Report a misread")
    with console.expect_download() as saving:
        press(console, "Save the report")
    assert zipfile.is_zipfile(saving.value.path())
    press(console, "Close", "Undo")
    go_to(console, "History")
    expect(console.locator(".entry .meta .tag")).to_have_text(["Corrected", "Undone"])
    expect(console.locator(".entry")).to_contain_text("Red d12 36 corrected to 43")
    is_loaded(console, ".proof img")

    live.camera.unplugged.set()
    expect(console.locator("#status")).to_have_text("No camera")
    expect(console.locator("#problems")).to_contain_text("Reconnecting")
    live.camera.unplugged.clear()
    expect(console.locator("#status")).to_have_text("Watching")


def test_a_half_pool_outlasts_a_restart_a_change_and_an_undo(served, open_page):
    served.api.put("/game", content=bundled("samples", "games", "go-first.toml").read_bytes())
    console, verdict = open_console(open_page, served, "go-first")
    press(console, "Declare", "Zoë", "Cliff")
    expect(console.locator("dialog .pool")).to_contain_text(re.compile(r"Roll 1 black, 2 red.*%success"))
    confirm(console, "Declare")
    type_dice(console, black="41", red="3")
    expect(verdict).to_contain_text("83%")

    served.stop()
    expect(console.locator("#problems")).to_contain_text("dicecam has stopped")
    served.start()
    expect(console.locator("#problems")).to_be_empty()
    press(console, "Change", "Skye")
    expect(console.locator("dialog .pool")).to_contain_text("Roll 3 black, 2 red")
    confirm(console, "Change")
    press(console, "Undo", "Restore")
    expect(verdict.locator(".undone")).to_have_count(0)
    type_dice(console, black="8 11", red="36")
    expect(verdict).to_contain_text(re.compile("Roll 1.*Skye climbs the cliff"))

    press(console, "Undo")
    expect(console.locator("#upcoming")).to_contain_text("Skye: check against Cliff")
    press(console, "Restore")
    expect(console.locator("#upcoming")).to_be_empty()


def test_a_double_die_bonus_survives_change_and_names_stay_text(served, open_page):
    name = "<img src=x onerror=alert(1)>"
    console, verdict = open_console(open_page, served, "double-die")
    console.evaluate("() => { window.spoken = []; speechSynthesis.speak = (it) => spoken.push(it.text) }")
    press(console, "Speak", "Declare")
    choose(console, Roll="Challenge", Stat_die="d6", Skill_die="d6", Difficulty="2d6", Bonus="+3")
    console.get_by_label("Who rolls").press_sequentially(name)
    confirm(console, "Declare")
    press(console, "Change")
    confirm(console, "Change")
    press(console, "Hold")
    type_dice(console, player="1 2", gm="2 3")
    expect(verdict).to_contain_text(re.compile(rf"Held.*{re.escape(name)} succeeds6 against 5bonus \+3"))
    press(console, "Reveal")
    console.wait_for_function("() => spoken.length === 2 && spoken[1].endsWith('6 against 5')")
    assert verdict.locator("img").count() == 0

    press(console, "Edit roll 1")
    choose(console, GM_bonus="+2")
    expect(verdict).to_contain_text("6 against 7")


def test_notation_is_typed_explained_and_modified_afterwards(served, open_page):
    console, verdict = open_console(open_page, served, "total")
    press(console, "Declare")
    box = console.get_by_label("Dice", exact=True)
    box.press_sequentially("2d6+")
    expect(console.locator("dialog .warning")).to_contain_text("2d6+")
    box.fill("2d6!")
    expect(console.locator("dialog .pool")).to_contain_text(re.compile(r"From 2 to \d+ or more"))
    choose(console, Common_rolls="2d6")
    expect(box).to_have_value("2d6")
    confirm(console, "Declare")
    type_dice(console, dice="3 4")
    expect(verdict.locator("h1")).to_have_text("Total 7")

    press(console, "Edit roll 1", "+5")
    expect(verdict.locator("h1")).to_have_text("Total 12")
    expect(verdict.locator(".modifier")).to_have_text("+5")
    console.get_by_label("Target").fill("13")
    press(console, "Set")
    expect(verdict).to_contain_text("12 against 13")
    press(console, "Close")

    type_dice(console, dice="d20=11 d8=2")
    press(console, "Edit roll 2", "Split dice off")
    press(console.locator("dialog"), "d8 2", "Split them off")
    expect(verdict.locator("h1")).to_have_text("Total 2")
    press(console, "Edit roll 3")
    confirm(console, "Add to roll 2")
    expect(verdict.locator("h1")).to_have_text("Total 13")


def test_news_of_a_roll_takes_away_neither_half_typed_text_nor_a_tap(served, open_page):
    console, verdict = open_console(open_page, served, "total")
    type_dice(console, dice="d6=3 d6=4")
    sheet, address = console.locator("dialog"), f"/rolls/{served.session.table.in_play.id}"

    def name_the_roll(**more):
        served.api.patch(address, json={"declaration": {"notation": "2d6", **more}}).raise_for_status()

    name_the_roll()
    press(console, "Edit roll 1")
    sheet.get_by_label("Target").press_sequentially("3")
    console.keyboard.press("Home")
    name_the_roll(who="Mira")
    expect(sheet).to_contain_text("Mira")
    console.keyboard.type("1")
    expect(sheet.get_by_label("Target")).to_have_value("13")

    sheet.get_by_role("button", name="Set", exact=True).hover()
    console.mouse.down()
    name_the_roll(who="Bram")
    expect(verdict).to_contain_text("Bram")
    console.mouse.up()
    expect(verdict).to_contain_text("7 against 13")


def test_one_tap_settles_a_die_and_any_part_of_a_die_can_be_corrected(served, open_page):
    console, verdict = open_console(open_page, served, "total")
    served.session.table.enter([Reading("d12", 6, "red", doubt=Doubt.VALUE, plausible=(6, 9))])
    press(console.locator(".question"), "9")
    expect(verdict.locator("h1")).to_have_text("Total 9")
    press(verdict, "red d12 9 was 6")
    choose(console, Shape="d20", Colour="blue")
    expect(verdict.locator(".die .name")).to_have_text("blue d20")
    press(console, "Close")

    faces = ((), ("success",), ("advantage", "success"))
    served.session.table.enter([Reading("d6", None, "green", symbols=it, faces=faces) for it in faces[1:]])
    expect(verdict.locator(".symbol-counts li")).to_have_text(["2 success", "1 advantage"])
    press(console, "green d6 success", "blank")
    expect(verdict.locator(".symbol-counts li")).to_have_text([re.compile("^1 ")] * 2)


def test_a_double_tap_and_the_same_tap_on_two_phones_are_one_action(served, open_page):
    for _ in range(3):
        served.api.post("/rolls", json={"dice": "d6=3"})
    console, verdict = open_console(open_page, served, "total")
    console.get_by_role("button", name="Undo").dblclick()
    expect(verdict).to_contain_text("Undone")

    # This phone hears nothing more after its snapshot, as if its tap crossed the other's.
    slow = open_page()
    slow.add_init_script("""
      const set = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage").set;
      Object.defineProperty(WebSocket.prototype, "onmessage", {
        set(listener) { set.call(this, (event) => /"(snapshot|pong)"/.test(event.data) && listener(event)) },
      });""")
    slow.goto(served.address)
    expect(slow.locator("#verdict")).to_contain_text("Undone")
    for page in (console, slow):
        with page.expect_response("**/api/rolls/*"):
            press(page, "Undo")
    assert [roll["undone"] for roll in served.session.log.records()] == [False, True, True]


def test_a_woken_phone_whose_socket_died_in_silence_catches_up(served, open_page):
    phone = open_page(viewport=PHONE)
    phone.add_init_script("""
      window.WebSocket = class extends WebSocket {
        constructor(address) { super(address); window.newestSocket = this; }
      };""")
    phone.goto(served.address)
    expect(phone.locator("#verdict")).to_be_visible()
    phone.evaluate("() => { newestSocket.onmessage = newestSocket.onclose = null; }")
    served.api.post("/rolls", json={"dice": "d20=17"}).raise_for_status()

    phone.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")

    expect(phone.locator("#verdict")).to_contain_text("17")


def test_the_history_goes_on_after_a_restart(served, open_page):
    for value in range(1, 32):
        served.session.table.enter([Reading("d20", value % 20 + 1)])
    served.stop()
    served.start()
    served.api.post("/rolls", json={"dice": "d6=3"})
    console = open_page(f"{served.address}/#history")
    press(console, "Show more")
    expect(console.locator(".entry .meta")).to_have_text(
        [re.compile(rf"^Roll {n}\D") for n in range(32, 0, -1)]
    )
    expect(console.get_by_role("button", name="Show more")).to_have_count(0)


def test_on_a_small_phone_all_of_play_is_legible_and_within_reach(served, open_page):
    served.api.put("/game", content=bundled("samples", "games", "go-first.toml").read_bytes())
    console, verdict = open_console(open_page, served, "go-first", PHONE)
    served.api.put(
        "/players", json=[{"name": "Maximiliana von Hohenzollern-Sigmaringen", "colours": ["red"]}]
    )
    served.api.post("/rolls", json={"black": "8", "white": "7", "red": "36", "blue": "20"})
    served.api.post("/do/declare", json={"who": "Skye", "using": "Sword", "against": "Mill Troll"})
    served.api.post("/rolls", json={"black": "41 8 11", "white": "7", "red": "3 36"})
    expect(verdict).to_contain_text("to hit")

    for name in ("Undo", "Pause", "Hold", "Type", "Repeat", "Declare", "Next"):
        button = console.get_by_role("button", name=name, exact=True)
        expect(button).to_be_in_viewport(ratio=1)
        assert button.bounding_box()["y"] > PHONE["height"] * 2 / 3
    expect(verdict.locator(".aside")).to_be_in_viewport()
    assert console.evaluate(TOO_SMALL_OR_OUT_OF_REACH) == []
    for opener, shown in (("Declare", ".chip"), ("Edit roll 2", ".chip"), ("black 8", ".faces")):
        press(console, opener)
        expect(console.locator(f"dialog {shown}").first).to_be_visible()
        assert console.evaluate(TOO_SMALL_OR_OUT_OF_REACH) == [], opener
        press(console, "Close")
    for name, shown in (("Players", ".player"), ("History", ".entry"), ("Review", ".plot")):
        go_to(console, name)
        expect(console.locator(shown).first).to_be_visible()
        assert console.evaluate(TOO_SMALL_OR_OUT_OF_REACH) == [], name
    press(console, "More")
    go_to(console, "Setup")
    expect(console.locator("#setup-page")).to_be_visible()


def test_players_are_seated_and_get_buttons_on_a_phone_and_a_stream_deck(served, open_page):
    served.api.put("/game", content=bundled("samples", "games", "d20.toml").read_bytes())
    console = open_page(f"{served.address}/#players")
    skye = console.get_by_role("article", name="Skye")
    press(skye, "Edit…")
    press(console, "red")
    confirm(console, "Save")
    press(console, "Add a player")
    console.get_by_label("Name").fill("Kit")
    press(console, "red", "Save")
    expect(console.locator(".toast")).to_contain_text("Two players have the colour")
    press(console, "red", "blue")
    confirm(console, "Save")
    expect(console.get_by_role("article", name="Kit")).to_contain_text("Blue")

    console.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }")
    press(skye, "Stream Deck")
    press(console, "Copy Athletics", "Close")
    assert (
        served.stranger.get(console.evaluate("copied"))
        .json()["declared"]["title"]
        .startswith("Skye: Athletics")
    )
    served.api.post("/do/cancel")

    press(skye, "Phone")
    phone = open_page(
        served.address + console.get_by_text("Open Skye's page here").get_attribute("href"), PHONE
    )
    served.session.table.enter([Reading("d20", 17, "red")])
    press(phone.get_by_role("group", name="What was it for?"), "Longsword")
    expect(phone.locator("#verdict h1")).to_have_text("Total 22")
    assert phone.evaluate(TOO_SMALL_OR_OUT_OF_REACH) == []


def test_d20s_of_several_colours_become_a_turn_order_that_can_be_stepped_through(served, open_page):
    console, _ = open_console(open_page, served, "total")
    served.session.table.enter(
        [Reading("d20", 4, "red"), Reading("d20", 19, "blue"), Reading("d20", 9, "pink")]
    )
    press(console, "Initiative")
    turns = console.locator("#turns li")
    expect(turns).to_have_text(["blue", "pink", "red"], ignore_case=True)
    turns.last.click()
    expect(turns).to_have_text(["red", "blue", "pink"], ignore_case=True)
    console.locator(".round").click()
    press(console, "Previous")
    expect(turns).to_have_text(["pink", "red", "blue"], ignore_case=True)
    confirm(console, "End the order")
    expect(turns).to_have_count(0)


def test_a_log_of_the_first_release_shows_on_every_page(served, open_page):
    served.stop()
    for stored in served.home.glob("rolls.sqlite*"):
        stored.unlink()
    shutil.copy(Path(__file__).parents[1] / "table" / "version-1" / "rolls.sqlite", served.home)
    served.start()
    headlines = [roll["headline"] for roll in served.session.log.newest_first()]
    console = open_page(served.address)
    expect(console.locator("#verdict .die").first).to_be_visible()
    go_to(console, "History")
    expect(console.locator(".entry h3")).to_have_text(headlines, ignore_case=True)
    go_to(console, "Review")
    expect(console.locator(".plot")).to_contain_text("Luck")


def test_a_problem_can_be_dismissed_until_it_happens_again(served, open_page):
    console, verdict = open_console(open_page, served, "go-first")
    served.session.report("disk", "The disk is full")
    press(console, "Dismiss")
    served.api.post("/rolls", json=TYPED)
    expect(verdict.locator("h1")).to_have_text("Player wins")
    expect(console.locator("#problems")).to_be_empty()
    served.session.report("disk", None)
    served.api.post("/do/pause")
    expect(console.get_by_role("button", name="Resume")).to_be_visible()
    served.session.report("disk", "The disk is full")
    expect(console.locator("#problems")).to_have_text("The disk is full")


def test_a_declaration_takes_the_place_of_a_roll_that_was_left_waiting(served, open_page):
    _, verdict = open_console(open_page, served, "go-first")
    served.api.post("/rolls", json={"black": "41"})
    served.api.post("/do/declare", json={"kind": "check", "black": 2, "red": 1})
    expect(verdict.locator("h1")).to_have_text("Throw the dice")
    served.api.post("/rolls", json=TYPED)
    expect(verdict).to_contain_text(re.compile("Roll 2Check.*Certain success"))


def test_the_demo_says_what_it_is_and_leaves_the_users_log_alone(open_page, dicecam_home):
    command = [sys.executable, "-m", "dicecam", "demo", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            console = open_page(demo.stdout.readline().split()[1] + "#history")
            expect(console.locator("#demo")).to_contain_text("This is a recording")
            expect(console.locator(".entry h3").last).to_have_text("HIT: black 48 beats red 9")
        finally:
            demo.terminate()
    assert not (dicecam_home / "rolls.sqlite").exists()
