"""A real browser for tests of HTML pages: `from tests.browser import browser, open_page, screen, windows`."""

import os
import shutil
from functools import cache
from pathlib import Path
from uuid import uuid4

import pytest

SCREENS = {
    "desktop": {"viewport": {"width": 1320, "height": 860}},
    "phone": {"viewport": {"width": 390, "height": 760}, "device_scale_factor": 2, "has_touch": True},
}


@pytest.fixture(scope="module")
def browser():
    """The `chromium` on PATH, or the Firefox at GRAPHSOLVE_FIREFOX, without a window."""
    from playwright.sync_api import sync_playwright

    firefox, chromium = os.environ.get("GRAPHSOLVE_FIREFOX"), shutil.which("chromium")
    if not firefox and not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        if firefox:
            program = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            program = playwright.chromium.launch(executable_path=chromium)
        yield program
        program.close()


@pytest.fixture(params=["phone", pytest.param("desktop", marks=pytest.mark.slow)])
def screen(request):
    """The smaller screen is the harder case, and is always tried."""
    return request.param


@pytest.fixture(scope="module")
def windows(browser):
    """A function that gives the one window of a screen, as opening another takes longer than most tests."""

    @cache
    def window(screen, script):
        page = browser.new_context(**SCREENS[screen], offline=True).new_page()
        page.set_default_timeout(60_000)
        page.add_init_script(script)
        return page

    return window


@pytest.fixture
def open_page(windows, screen):
    """A function that opens a file. The test fails on a script error, a dialog or any other request."""
    faults = []

    def dismiss(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    listeners = {
        "request": lambda request: request.url.startswith(tuple(allowed)) or faults.append(request.url),
        "dialog": dismiss,
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda message: message.type == "error" and faults.append(message.text),
    }
    allowed, pages = ["data:", "blob:"], set()

    def open_file(path, script=";"):
        page = windows(screen, script)
        if page not in pages:
            pages.add(page)
            for event, listener in listeners.items():
                page.on(event, listener)
        allowed.append(Path(path).resolve().as_uri())
        # A page that is only reloaded may keep what was typed into it.
        page.goto(f"{allowed[-1]}?{uuid4()}")
        page.bring_to_front()
        return page

    yield open_file
    for page in pages:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert not faults
