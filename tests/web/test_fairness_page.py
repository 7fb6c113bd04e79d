"""The Fairness page and its route, on the real server, networks and log."""

import pytest
from scipy.stats import chisquare

from tests.filming import go_first, plain
from tests.web.test_calibration_page import press

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright, to drive a browser").expect


def test_throws_are_counted_and_the_verdict_waits_for_the_planned_number(live, open_page):
    page = open_page(f"{live.address}/#fairness")
    press(page, "d4")
    page.get_by_label("Rolls", exact=True).fill("19")
    press(page, "Start counting")
    expect(page.locator(".toast")).to_contain_text("plan at least 20")
    press(page, "d6")
    page.get_by_label("Rolls", exact=True).fill("30")
    press(page, "Start counting")
    press(page, "Read any dice")
    expect(page.get_by_role("button", name="Read any dice")).to_have_count(0)
    counts, title = page.locator(".histogram small"), page.locator("#bias-test h1")

    live.throw(plain("d6", 5, "purple", 2))
    expect(counts).to_have_text(["0", "0", "0", "0", "1", "0"])
    live.throw(plain("d6", 2, "purple", 3), plain("d8", 2, "yellow", 0))
    expect(title).to_have_text("2 of 30 rolls")
    press(page.locator("#fairness-page"), "Undo")
    expect(title).to_have_text("1 of 30 rolls")
    page.reload()
    expect(title).to_have_text("1 of 30 rolls")

    live.api.post("/rolls", json={"dice": ",".join(["d6=6"] * 28)})
    expect(title).to_have_text("29 of 30 rolls")
    live.api.post("/rolls", json={"dice": "d6=1"})
    expect(title).to_have_text("Evidence of bias")
    expect(page.locator("#bias-test")).to_contain_text(
        f"Chi-square {chisquare([1, 0, 0, 0, 1, 28]).statistic:.2f}"
    )


def test_a_go_first_die_is_counted_by_its_colour(live):
    def counted(colour):
        report = live.api.get("/fairness", params={"die": "A", "colour": colour, "rolls": 60}).json()
        return {face["face"]: face["count"] for face in report["faces"] if face["count"]}

    live.throw(go_first("black", 41, 0), go_first("red", 30, 3))
    live.wait_until(lambda: counted("Black"))

    assert (counted("black"), counted("red"), counted("blue")) == ({41: 1}, {30: 1}, {})


def test_a_die_that_the_log_cannot_count_is_refused(live):
    refusal = live.api.get("/fairness", params={"die": "d%", "rolls": 500})
    assert "test the tens die as d100" in refusal.json()["error"]
