"""The site that `make docs` builds, served on this machine, in a real browser."""
# ruff: noqa: F811

import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser import SCREENS, browser, screen  # noqa: F401
from tests.runner.sandbox import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("docs", "examples", "graphsolve"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Makefile", "zensical.toml", "README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, folder)
    (folder / ".venv").symlink_to(ROOT / ".venv")
    subprocess.run(["make", "--assume-old=.venv/installed-dev", "docs"], cwd=folder, check=True)
    handler = partial(SimpleHTTPRequestHandler, directory=folder / "build/site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_search_finds_a_model_whose_formulas_are_typeset(address, browser, screen):
    page, requests = browser.new_context(**SCREENS[screen]).new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{address}/docs/reference.html", wait_until="networkidle")
    assert "The nodes to join" in page.inner_text("article")
    page.get_by_role("button", name="Search").first.click()
    page.get_by_role("combobox").fill("pricing problem")
    page.locator("a[href*='painter.html'][href$='#the-pricing-problem']").first.click()
    expect(page.locator("h1")).to_contain_text("The painter")
    # The master problem has an objective, three constraints and a domain.
    assert page.locator("math[display=block]").first.locator("mtr").count() == 5
    assert "$" not in page.inner_text("article")
    assert all(url.startswith((address, "data:", "blob:")) for url in requests)
