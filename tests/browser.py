"""Real Chromium for tests of HTML pages: `from tests.browser import browser, open_page  # noqa: F401`."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def browser():
    """The `chromium` on PATH, without a window."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    if program is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """A function that opens a file. The test fails on a script error, a dialog or any other request."""
    context = browser.new_context(viewport={"width": 1320, "height": 860}, offline=True)
    context.set_default_timeout(60_000)
    faults = []

    def open_file(path):
        address = Path(path).resolve().as_uri()

        def check_request(request):
            if request.url != address and not request.url.startswith(("data:", "blob:")):
                faults.append(f"request for {request.url}")

        def dismiss(dialog):
            faults.append(f"dialog: {dialog.message}")
            dialog.dismiss()

        page = context.new_page()
        page.on("request", check_request)
        page.on("dialog", dismiss)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert not faults
