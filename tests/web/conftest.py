"""A live table, and one Chromium for all the tests that a process runs."""

import re
import shutil

import pytest

from dicecam.store.tokens import load_tokens
from tests.filming import NetworkCamera
from tests.web.live_table import PATIENCE_S, LiveTable

# Each window would draw these as pages of their own, at about the cost of loading the console.
UNSEEN_WINDOW_PARTS = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess")


@pytest.fixture
def live(dicecam_home):
    with NetworkCamera() as camera:
        table = LiveTable(dicecam_home, camera)
        table.start()
        yield table
        table.stop()


@pytest.fixture
def served(dicecam_home):
    """A table with no camera and no set."""
    table = LiveTable(dicecam_home)
    table.start()
    yield table
    table.stop()


@pytest.fixture(scope="session")
def launch():
    """Starts a Chromium with more flags, or `without` some features: `with launch(FLAG) as browser`."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright, to drive a browser")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("needs Chromium on PATH")
    playwright.expect.set_options(timeout=1000 * PATIENCE_S)
    with playwright.sync_playwright() as driver:

        def start(*flags):
            return driver.chromium.launch(
                executable_path=program, args=["--disable-gpu", "--disable-quic", *flags]
            )

        # A second list of features replaces Playwright's own, which keeps the browser off the internet.
        with start() as probe:
            command = probe.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
        unwanted = [*re.findall(r"--disable-features=(\S+)", command), *UNSEEN_WINDOW_PARTS]
        yield lambda *flags, without=(): start(
            *flags, f"--disable-features={','.join([*unwanted, *without])}"
        )


@pytest.fixture(scope="session")
def browser(launch):
    with launch() as chromium:
        yield chromium


@pytest.fixture
def open_page(browser, dicecam_home):
    """Opens pages, and fails the test if one throws or asks for anything from beyond this computer."""
    # Animations would only cost processor time, and make each click wait for them.
    context = browser.new_context(viewport={"width": 1000, "height": 700}, reduced_motion="reduce")
    context.set_default_timeout(1000 * PATIENCE_S)
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error))
    own = ("http://127.0.0.1:", "https://127.0.0.1:", "http://absolute/", "blob:")
    context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))

    def open_at(address=None, viewport=None, signed_in=True):
        page = context.new_page()
        if signed_in and (dicecam_home / "tokens.json").exists():
            token = load_tokens(dicecam_home / "tokens.json").control
            page.add_init_script(f"try {{ localStorage['dicecam-token'] ??= '{token}' }} catch {{}}")
        if viewport:
            page.set_viewport_size(viewport)
        if address:
            page.goto(address)
        return page

    yield open_at
    context.close()
    assert not faults
