"""What a person does with a page, for the tests that drive a browser."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright, to drive a browser").expect

PHONE = {"width": 360, "height": 640}


def press(scope, *names):
    for name in names:
        scope.get_by_role("button", name=name, exact=True).click()


def is_loaded(page, selector):
    page.wait_for_function("(selector) => document.querySelector(selector)?.naturalWidth > 0", arg=selector)
