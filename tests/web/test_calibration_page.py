"""The Calibrate page and its routes, on the real server, networks and log."""

import re
from dataclasses import replace
from urllib.parse import quote

import cv2
import pytest

from dicecam.capture.cameras import CameraOptions
from dicecam.paths import bundled
from dicecam.rules import declare
from dicecam.sets import load_set
from tests.filming import Film, go_first, picture, plain
from tests.sets.test_guided_calibration import GO_FIRST
from tests.sets.test_set_files import VERSION_1

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright, to drive a browser").expect


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def start(live, open_page, name, go_first_dice=False):
    page = open_page(f"{live.address}/#calibrate")
    page.get_by_label("Name of the set").fill(name)
    page.get_by_label("Go First dice").set_checked(go_first_dice)
    press(page, "Start")
    expect(page.locator("#status")).to_have_text("Not counting rolls")
    return page


def proposal(page, number):
    return page.get_by_role("group", name=f"Die {number}", exact=True)


def play_video(live, film, path):
    """Points the table at a video file, which plays once at its own pace."""
    film.save(path)
    live.session.feed.open(str(path), CameraOptions())
    live.session.feed.start(str(path), CameraOptions())


def test_dice_are_taught_from_a_video_and_then_played_with(live, open_page, tmp_path):
    live.api.patch("/settings", json={"set": None})
    page = start(live, open_page, "Ann's #1 & best")
    lesson = Film().throw(plain("logo", 4, "purple", 0), plain("d8", 7, "yellow", 3)).clear()
    lesson.throw(plain("logo", 1, "purple", 2), plain("logo", 1, "purple", 4, turn=70))
    play_video(live, lesson.push(lesson.lying[0], plain("logo", 5, "purple", 2)), tmp_path / "lesson.avi")

    expect(proposal(page, 1).get_by_label("Face")).to_have_value("4")
    proposal(page, 2).get_by_label("Face").select_option("Leave out")
    press(proposal(page, 1), "Describe")
    dialog = page.get_by_role("dialog")
    for label, typed in (("Name", "<b>Bones</b>"), ("Colour", "plum"), ("Faces", "skull=0 2 3 4 5 6")):
        dialog.get_by_label(label).fill(typed)
    press(dialog, "Save the die")
    expect(proposal(page, 1).get_by_label("Die")).to_have_value("<b>Bones</b>")
    press(page, "Confirm")
    grid = page.get_by_role("group", name="<b>Bones</b>").get_by_role("listitem")
    expect(grid.nth(3)).to_have_text("4needs 2")
    for number in (1, 2):
        expect(proposal(page, number).get_by_label("Die")).to_have_value("<b>Bones</b>")
        proposal(page, number).get_by_label("Face").select_option("skull = 0")
    press(page, "Confirm")
    # The die that was turned over by hand, without the one that was left lying beside it.
    expect(page.locator(".proposal .face")).to_have_count(1)
    expect(proposal(page, 1).get_by_label("Face")).to_have_value("5")
    press(page, "Confirm")
    expect(grid).to_have_text([re.compile(f"needs {count}") for count in (1, 3, 3, 2, 2, 3)])
    press(page, "Finish and save")

    expect(page.locator(".outcome")).to_contain_text(
        re.compile("Of 4 examples held out.*no example of 2, 3 or 6")
    )
    assert live.api.get("/rolls").json() == []
    press(page, "Play with this set")
    expect(page.locator("#play-page")).to_be_visible()
    play_video(live, Film().throw(plain("logo", 1, "purple", 3, turn=200)), tmp_path / "play.avi")
    expect(page.locator("#verdict").get_by_role("button", name="plum d6 0")).to_be_visible()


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
    press(page, "Finish and save")
    press(page, "Play with this set")
    expect(page.locator("#play-page")).to_be_visible()

    attack = {"kind": "attack", "black": 5, "red": 5}
    odds = declare({**attack, "numbering": "black=D,red=C,white=A,blue=B"}).odds()
    assert live.session.declaration(attack).odds() == odds != declare(attack).odds()
    live.throw(go_first("purple", 40, 1), go_first("white", 36, 4))
    expect(page.locator("#verdict .detail")).to_contain_text(re.compile(r"black 40\?? beats red 36"))


def test_the_check_finds_a_mirrored_picture_and_an_area_is_dragged(live, open_page):
    page = open_page(f"{live.address}/#calibrate")
    live.camera.show_picture(cv2.flip(picture(GO_FIRST), 1))
    live.wait_until(lambda: len(live.session.table.lying) == 4)

    press(page, "Check the camera")
    expect(page.locator("#checkup")).to_contain_text("back to front")
    press(page, "Fix the mirroring and keep the tilt")
    live.wait_until(lambda: live.session.settings.mirror)
    assert live.session.settings.tilt_degrees < 20

    press(page, "Choose the area")
    cover = page.locator(".area-picker")
    size = cover.bounding_box()
    corners = [{"x": size["width"] * x, "y": size["height"] * y} for x, y in ((0.8, 0.9), (0.2, 0.1))]
    cover.drag_to(cover, source_position=corners[0], target_position=corners[1])
    expect(page.get_by_role("button", name="Watch it all")).to_be_visible()
    assert live.session.settings.area == pytest.approx((0.2, 0.1, 0.8, 0.9), abs=0.02)


def test_on_a_phone_a_set_is_imported_used_renamed_exported_and_removed(live, open_page):
    page = open_page()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live.address}/#calibrate")
    page.locator("#calibrate-page input[type=file]").set_input_files(bundled("calibration", "example.toml"))
    press(page, "Import")
    press(page.get_by_role("group", name="example"), "Use")
    press(page, "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("Zoë #1 100%")
    press(page.get_by_role("dialog"), "Rename")
    renamed = page.get_by_role("group", name="Zoë #1 100%")
    expect(renamed).to_contain_text("In use")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    with page.expect_download() as download:
        renamed.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename.endswith("100%.dicecam")
    assert len(load_set(str(download.value.path())).kinds) == 4
    press(renamed, "Remove")
    press(page, "Remove it")
    expect(renamed).to_have_count(0)
    assert live.session.settings.set is None


def test_a_correction_is_added_to_the_set_in_use(live):
    live.api.put("/sets/mine", content=VERSION_1.read_bytes())
    live.api.patch("/settings", json={"set": "mine"})
    live.throw(plain("logo", 3, "purple", 2))
    live.wait_until(lambda: live.api.get("/rolls").json())
    (roll,) = live.api.get("/rolls").json()
    live.api.patch(f"/rolls/{roll['id']}/dice/1", json={"value": 5})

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


def test_sets_are_only_named_and_need_the_control_token(live):
    for path in ("/sets", "/calibration", "/checkup", "/fairness?die=d6&rolls=60"):
        assert (live.viewer.get(path).status_code, live.stranger.get(path).status_code) == (403, 401)
    assert "unknown set" in live.api.get("/sets/pyproject.toml").json()["error"]
    escape = quote("..\\out", safe="")
    assert (
        "cannot be called" in live.api.put(f"/sets/{escape}", content=VERSION_1.read_bytes()).json()["error"]
    )
    # Larger than any other request may be, so it is the set's own check that answers.
    assert "damaged" in live.api.put("/sets/big", content=b"PK" + bytes(3_000_000)).json()["error"]
