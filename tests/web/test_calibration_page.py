"""The Calibrate page and its routes, on the real server, networks and log."""

import io
import json
import re
import zipfile
from dataclasses import replace
from urllib.parse import quote

import pytest

from dicecam.paths import bundled
from dicecam.rules import declare
from dicecam.sets import load_set
from dicecam.sets.library import draft_names
from tests.filming import go_first, plain
from tests.sets.teaching_photos import GO_FIRST, SYMBOLS
from tests.sets.test_set_files import VERSION_1
from tests.web.browsing import PHONE, expect, press
from tests.web.test_browser import TOO_SMALL_OR_OUT_OF_REACH


def start(live, open_page, name, go_first_dice=False):
    page = open_page(f"{live.address}/#calibrate")
    page.get_by_label("Name of the set").fill(name)
    page.get_by_label("Go First dice").set_checked(go_first_dice)
    press(page, "Start")
    expect(page.locator("#status")).to_have_text("Not counting rolls")
    return page


def proposal(page, number):
    return page.get_by_role("group", name=f"Die {number}", exact=True)


def test_dice_are_described_taught_as_asked_and_played_with(live, open_page):
    live.api.patch("/settings", json={"sets": None})
    page = start(live, open_page, "Ann's #1 & best")
    live.throw(plain("logo", 4, "purple", 0), plain("d8", 7, "yellow", 3))

    expect(proposal(page, 1).get_by_label("Face")).to_have_value("4")
    proposal(page, 2).get_by_label("Face").select_option("Leave out")
    press(proposal(page, 1), "Describe")
    dialog = page.get_by_role("dialog")
    for label, typed in (("Name", "<b>Bones</b>"), ("Colour", "plum"), ("Faces", "skull=0 2 3 4 5 6")):
        dialog.get_by_label(label).fill(typed)
    press(dialog, "Save the die")
    expect(proposal(page, 1).get_by_label("Die")).to_have_value("<b>Bones</b>")
    page.get_by_role("button", name="Confirm").dblclick()
    expect(page.locator(".requests b")).to_have_text("skull = 0")
    expect(page.locator(".toast")).to_have_count(0)

    live.throw(plain("logo", 1, "purple", 2))
    expect(proposal(page, 1).get_by_label("Face")).to_have_value("skull = 0")
    press(page, "Confirm", "Undo", "Use the dice lying there")
    expect(proposal(page, 1).get_by_label("Face")).to_have_value("skull = 0")
    live.throw()  # Or the die's next place would be taken for a move by hand.
    press(page, "Finish and save", "Include them and save")

    expect(page.locator(".outcome")).to_contain_text("no example of 2, 3, 5 or 6")
    assert [example.face for example in load_set("Ann's #1 & best").examples] == [4, 0]
    assert live.api.get("/rolls").json() == []
    press(page, "Play with this set")
    expect(page.locator("#play-page")).to_be_visible()
    live.throw(plain("logo", 1, "purple", 3, turn=200))
    live.wait_until(lambda: live.api.get("/rolls").json())
    assert [(it["colour"], it["value"]) for it in live.api.get("/rolls").json()[0]["dice"]] == [("plum", 0)]

    page.goto(f"{live.address}/#calibrate")
    expect(page.locator(".outcome")).to_be_visible()
    live.api.patch(f"/sets/{quote(live.session.settings.sets[0])}", json={"name": "Bo's"})
    expect(page.locator(".outcome")).to_have_count(0)


def test_symbol_dice_are_taught_and_their_counts_announced(live, open_page):
    live.api.patch("/settings", json={"sets": None})
    page = start(live, open_page, "signs")
    described = {"name": "attack", "shape": "d6", "colour": "purple", "faces": ", ".join(SYMBOLS)}
    live.api.put("/calibration/die", json=described)
    page.get_by_label("Symbols that cancel").fill("Hit / miss")
    page.keyboard.press("Enter")
    dice = tuple(plain("symbols", value, "purple", place) for value, place in ((2, 0), (3, 2), (4, 4)))
    live.throw(*dice)
    for number, face in enumerate(("hit + hit", "miss", "hit + surge"), start=1):
        proposal(page, number).get_by_label("Die").select_option("attack")
        proposal(page, number).get_by_label("Face").select_option(face)
    press(page, "Confirm")
    expect(page.locator(".requests b")).to_have_text(["hit", "surge", "skull"])
    live.throw()  # Or the same dice, back in the same places, would be taken never to have left.
    press(page, "Finish and save", "Play with this set")
    expect(page.locator("#play-page")).to_be_visible()

    overlay = open_page(live.overlay)
    live.throw(*dice)

    for announced in (page.locator("#verdict"), overlay.locator("body")):
        expect(announced).to_contain_text(re.compile("2 hit(, )?1 surge"))


def test_go_first_numberings_and_roles_are_confirmed_and_the_odds_use_them(live, open_page):
    page = start(live, open_page, "ours", go_first_dice=True)
    live.throw(replace(GO_FIRST[0], colour="purple"), *GO_FIRST[1:])

    expect(proposal(page, 1).get_by_label("Face")).to_have_value("44 (D)")
    expect(proposal(page, 1).get_by_label("Role")).to_have_value("black")
    proposal(page, 1).get_by_label("Colour").fill("plum")
    proposal(page, 2).get_by_label("Role").select_option("red")
    press(page, "Confirm")
    expect(page.locator(".toast")).to_contain_text("both have the role of red")
    proposal(page, 3).get_by_label("Role").select_option("white")
    press(page, "Confirm")
    expect(proposal(page, 1)).to_have_count(0)
    press(page, "Finish and save")
    press(page, "Play with this set")
    expect(page.locator("#play-page")).to_be_visible()

    attack = {"kind": "attack", "black": 5, "red": 5}
    odds = declare({**attack, "numbering": "black=D,red=C,white=A,blue=B"}).odds()
    assert live.session.declaration(attack).odds() == odds != declare(attack).odds()
    overlay = open_page(live.overlay)
    live.api.get("/do/declare", params={"kind": "check", "black": 1, "red": 1})
    expect(overlay.get_by_text("plum (black)", exact=True)).to_be_visible()
    live.throw(go_first("purple", 40, 1), go_first("white", 36, 4))
    expect(page.locator("#verdict")).to_contain_text(
        re.compile(r"plum \(black\) 40\?? beats white \(red\) 36")
    )


def test_a_lesson_is_legible_on_a_phone(live, open_page):
    page = start(live, open_page, "ours", go_first_dice=True)
    page.set_viewport_size(PHONE)
    live.api.put("/calibration/die", json={"shape": "d12", "colour": "black", "faces": "D"})
    live.throw(*GO_FIRST)

    expect(proposal(page, 1).get_by_label("Role")).to_be_visible()
    assert page.evaluate(TOO_SMALL_OR_OUT_OF_REACH) == []


def test_a_half_taught_set_outlasts_a_restart_and_a_declined_cancel(live, open_page):
    page = start(live, open_page, "signs", go_first_dice=True)
    press(page, "Cancel")
    expect(page.get_by_label("Go First dice")).not_to_be_checked()
    live.api.post("/calibration", json={"name": "signs"})
    live.api.put("/calibration/die", json={"shape": "d6", "faces": "blank, success, advantage"})

    live.stop()
    live.start()

    assert live.session.table.diverted_to is None and "half taught" in live.session.problems[0]
    assert "half taught" in live.api.put("/sets/Signs", content=VERSION_1.read_bytes()).json()["error"]
    page.set_viewport_size(PHONE)
    press(page, "Go on teaching")
    expect(page.locator("#status")).to_have_text("Not counting rolls")
    name = page.locator(".face-grid").get_by_text("advantage")
    assert name.evaluate("(element) => element.getClientRects().length") == 1
    press(page, "Cancel")
    page.keyboard.press("Escape")
    press(page, "Cancel", "Discard it")
    expect(page.get_by_label("Name of the set")).to_be_visible()
    assert draft_names() == []


def test_the_camera_is_checked_an_area_is_dragged_and_a_lost_camera_is_not_approved(live, open_page):
    page = open_page(f"{live.address}/#calibrate")
    live.throw(*GO_FIRST)

    press(page, "Check the camera")
    expect(page.locator("#checkup")).to_contain_text(re.compile("4 dice.*From play"))
    press(page, "Keep the tilt")
    live.wait_until(lambda: live.session.settings.tilt_degrees is not None)
    assert live.session.settings.tilt_degrees < 20

    press(page, "Choose the area")
    cover = page.locator(".area-picker")
    size = cover.bounding_box()
    corners = [{"x": size["width"] * x, "y": size["height"] * y} for x, y in ((0.8, 0.9), (0.2, 0.1))]
    cover.drag_to(cover, source_position=corners[0], target_position=corners[1])
    expect(page.get_by_role("button", name="Watch it all")).to_be_visible()
    assert live.session.settings.area == pytest.approx((0.2, 0.1, 0.8, 0.9), abs=0.02)

    live.camera.unplugged.set()
    live.wait_until(lambda: not live.session.feed.status.connected)
    press(page, "Check the camera")
    expect(page.locator(".toast")).to_contain_text("not connected")


def test_on_a_phone_a_set_is_imported_used_renamed_exported_and_removed(live, open_page):
    page = open_page()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live.address}/#calibrate")
    page.locator("#calibrate-page input[type=file]").set_input_files(bundled("calibration", "example.toml"))
    press(page, "Import")
    press(page.get_by_role("group", name="example"), "Use as well")
    press(page, "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("Zoë #1 100%")
    press(page.get_by_role("dialog"), "Rename")
    renamed = page.get_by_role("group", name="Zoë #1 100%")
    expect(renamed).to_contain_text("In use")
    assert live.session.dice_set.name == "go-first + Zoë #1 100%"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    with page.expect_download() as download:
        renamed.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename.endswith("100%.dicecam")
    assert len(load_set(str(download.value.path())).kinds) == 5
    press(renamed, "Remove")
    press(page, "Keep it")
    assert "Zoë #1 100%" in live.session.settings.sets
    press(renamed, "Remove")
    press(page, "Remove it")
    expect(renamed).to_have_count(0)
    assert live.session.settings.sets == ("go-first",)


def test_a_correction_is_exported_and_added_to_the_set_in_use(live):
    live.api.put("/sets/mine", content=VERSION_1.read_bytes())
    live.api.patch("/settings", json={"sets": "mine"})
    live.throw(plain("logo", 3, "purple", 2))
    live.wait_until(lambda: live.api.get("/rolls").json())
    (roll,) = live.api.get("/rolls").json()
    live.api.patch(f"/rolls/{roll['id']}/dice/1", json={"value": 5})

    with zipfile.ZipFile(io.BytesIO(live.api.get("/dataset.zip").content)) as archive:
        labelled = json.loads(archive.read("labels.jsonl"))
        assert labelled["image"] in archive.namelist() and labelled["dice"][0]["value"] == 5
    (offer,) = live.api.post("/calibration", json={"name": "mine", "corrections": True}).json()["proposals"]
    assert (offer["die"]["name"], offer["value"]) == ("skull", 5)
    live.api.post("/calibration/answers", json=[{"id": offer["id"], "name": "skull", "value": 5}])

    assert live.api.post("/calibration/finish").json()["examples"] == 19
    assert len(live.session.dice_set.examples) == 19


def test_a_cancelled_calibration_saves_nothing_and_rolls_count_again(live):
    live.throw(*GO_FIRST)
    live.api.post("/calibration", json={"name": "mine"})
    assert "finish or cancel" in live.api.post("/calibration", json={"name": "other"}).json()["error"]
    assert len(live.api.post("/calibration/look").json()["proposals"]) == 4
    assert "nothing to save" in live.api.post("/calibration/finish").json()["error"]

    assert live.api.delete("/calibration").json() == {"set": None}

    assert [each["name"] for each in live.api.get("/sets").json()] == ["go-first", "fate"]
    live.throw(go_first("black", 41, 0), go_first("red", 36, 3))
    live.wait_until(lambda: any(roll["outcome"] == "success" for roll in live.api.get("/rolls").json()))


def test_a_page_names_a_set_and_never_a_path(served):
    assert "unknown set" in served.api.get("/sets/pyproject.toml").json()["error"]
    escape = quote("..\\out", safe="")
    assert (
        "cannot be called"
        in served.api.put(f"/sets/{escape}", content=VERSION_1.read_bytes()).json()["error"]
    )
    # Larger than any other request may be, so it is the set's own check that answers.
    assert "damaged" in served.api.put("/sets/big", content=b"PK" + bytes(3_000_000)).json()["error"]
