"""A real browser for tests of HTML pages: `from tests.browser import browser, open_page, screen`."""

import os
import shutil
from pathlib import Path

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


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def open_page(browser, screen):
    """A function that opens a file. The test fails on a script error, a dialog or any other request."""
    context = browser.new_context(**SCREENS[screen], offline=True)
    context.set_default_timeout(60_000)
    faults = []

    def open_file(path, script=None, folder=None):
        address = Path(path).resolve().as_uri()

        allowed = ("data:", "blob:", folder.resolve().as_uri() if folder else address)

        def check_request(request):
            if not request.url.startswith(allowed):
                faults.append(f"request for {request.url}")

        def dismiss(dialog):
            faults.append(f"dialog: {dialog.message}")
            dialog.dismiss()

        page = context.new_page()
        page.on("request", check_request)
        page.on("dialog", dismiss)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        if script:
            page.add_init_script(script)
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert not faults
