"""A phone or the console as the camera, in a Chromium with a stand-in for one."""

import time
from base64 import b64encode
from contextlib import ExitStack

import httpx
import pytest

from benchmarks.link import Link
from dicecam.capture.pictures import encode_jpeg
from tests.filming import picture, plain
from tests.web.browsing import PHONE, expect, press

SENDING = "Filming the table's tray"

# Chromium's stand-in camera has no torch or zoom, and a headless browser has no screen to keep awake.
AS_A_PHONE = """
window.asked = { wakeLocks: 0 };
MediaStreamTrack.prototype.getCapabilities = () => ({ torch: true, zoom: { min: 1, max: 4, step: 1 } });
MediaStreamTrack.prototype.applyConstraints = async (all) => Object.assign(asked, all, ...all.advanced);
navigator.wakeLock.request = async () => (asked.wakeLocks += 1, {});
"""


CANVAS_AS_CAMERA = """
const [canvas, image] = [document.createElement("canvas"), new Image()];
window.show = (src) => Object.assign(image, { src }).decode();
navigator.mediaDevices.getUserMedia = async () => {
  await show("MAT");
  [canvas.width, canvas.height] = [image.width, image.height];
  setInterval(() => image.complete && canvas.getContext("2d").drawImage(image, 0, 0), 100);
  return canvas.captureStream();
};
"""


@pytest.fixture(scope="module")
def browser(launch):
    fake = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"
    with launch("--ignore-certificate-errors", *fake) as chromium:
        yield chromium


def as_address(frame):
    return f"data:image/jpeg;base64,{b64encode(encode_jpeg(frame, quality=92)).decode()}"


def wait_for_frames(live, page):
    """Waits in the page, which lets Playwright go on routing its requests."""
    seen = live.session.feed.newest
    live.wait_until(lambda: page.wait_for_timeout(1) or live.session.feed.newest is not seen)


def test_two_players_far_away_get_their_own_rolls_once_across_an_outage(served, open_page):
    served.api.put("/players", json=[{"name": "Skye"}, {"name": "Marek"}]).raise_for_status()
    console = open_page(
        f"{served.address}/?token={served.tokens.control}#setup", {"width": 1280, "height": 800}
    )
    with ExitStack() as links:
        players = {}
        for name in ("Skye", "Marek"):
            press(console, f"Add a tray for {name}")
            expect(console.get_by_text(f"Scan this with the phone for {name}'s tray")).to_be_visible()
            expect(console.locator(".invitation img")).to_be_in_viewport(ratio=1)
            address = httpx.URL(console.locator(".invitation a").get_attribute("href"))
            link, page = links.enter_context(Link(address.port)), open_page(viewport=PHONE)
            page.add_init_script(CANVAS_AS_CAMERA.replace("MAT", as_address(picture())))
            page.goto(str(address.copy_with(port=link.port)))
            players[name] = link, page
        console.close()
        for name, (_, page) in players.items():
            expect(page.get_by_text(f"Filming {name}'s tray")).to_be_visible()

        def show(name, *dice):
            players[name][1].evaluate("(src) => show(src)", as_address(picture(dice)))

        # By the time that the link is back, the die has been thrown and taken away again.
        players["Skye"][0].drop(5)
        show("Skye", plain("d20", 17, "blue", 0))
        show("Marek", plain("d6", 3, "red", 1))
        time.sleep(4)
        show("Skye")
        expect(players["Skye"][1].locator("#verdict")).to_contain_text("Total 17")
        expect(players["Marek"][1].locator("#verdict")).to_contain_text("Total 3")
        expect(players["Marek"][1].locator("#marks text")).to_have_text(["3"])
        expect(players["Skye"][1].locator("#marks text")).to_have_count(0)

    rolls = [(roll["who"], roll["total"]) for roll in served.api.get("/rolls").json()]
    assert sorted(rolls) == [("Marek", 3), ("Skye", 17)]


def test_the_phone_s_page_recovers_by_itself_and_keeps_one_request_open(live, open_page):
    live.api.patch("/settings", json={"source": "browser", "phone": True})
    phone = open_page(viewport=PHONE)
    phone.add_init_script(AS_A_PHONE + CANVAS_AS_CAMERA.replace("MAT", as_address(picture())))
    phone.goto(live.api.get("/phone").json()[0]["address"])
    status = phone.get_by_role("status")
    expect(status).to_contain_text(SENDING)
    press(phone, "Torch")
    phone.get_by_label("Zoom").fill("3")
    phone.wait_for_function(
        "() => asked.torch && asked.zoom === 3 && asked.width === 1280 && asked.wakeLocks === 1"
    )

    # A lock or a call ends the camera's track, and with it the torch and the wake lock.
    phone.evaluate("""() => {
      document.querySelector("video").srcObject.getTracks()[0].stop();
      Object.assign(asked, { torch: false, zoom: 1 });
      document.dispatchEvent(new Event("visibilitychange"));
    }""")
    phone.wait_for_function("() => asked.torch && asked.zoom === 3 && asked.wakeLocks === 2")
    wait_for_frames(live, phone)

    # Wi-Fi that has stalled gets one frame, and no other until that one has been given up.
    stalled = []
    phone.evaluate(
        "{ const wait = AbortSignal.timeout; AbortSignal.timeout = (ms) => wait.call(AbortSignal, ms / 2) }"
    )
    phone.route("**/api/frames/*", lambda route: stalled.append(route))
    expect(status).to_contain_text("certificate warning has come back")
    assert sum(route.request.failure is None for route in stalled) <= 1
    live.wait_until(lambda: "unlock the phone" in (live.session.feed.status.problem or ""))
    phone.unroute_all(behavior="ignoreErrors")
    expect(status).to_contain_text(SENDING)
    live.wait_until(lambda: live.session.feed.status.connected)

    live.stop()
    live.start()
    live.api.patch("/settings", json={"source": "browser", "phone": True})
    live.wait_until(lambda: live.session.feed.status.connected and live.session.feed.newest)

    [guest] = live.api.get("/guests").json()
    live.api.delete(f"/guests/{guest['id']}")
    expect(status).to_contain_text("Ask for a new one")


def test_the_console_works_this_computer_s_camera_without_listening_on_the_network(live, open_page):
    console = open_page(f"{live.address}/#setup")
    press(console, "Use this computer's camera")
    expect(console.get_by_text("Browser camera · 1280 × 720")).to_be_visible()  # noqa: RUF001
    assert live.api.get("/phone").json() == []
    console.goto(f"{live.address}/?again#history")
    console.get_by_role("link", name="Play", exact=True).wait_for()
    for _ in range(3):
        wait_for_frames(live, console)
