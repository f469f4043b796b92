"""The `sh` and `python` blocks of the manual, and the examples in `--help`, run as written."""

import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import graphsolve
from graphsolve.cli import COMMANDS
from graphsolve.lazy import load
from tests.runner.sandbox import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# Seconds differ from run to run, and so does the method that is credited in brackets.
VARYING = re.compile(r"[0-9.]+ s\b|(?<=[0-9]) \([a-z0-9 -]+\)")
# A name that is the last argument of a finding, or a module's METHOD.
CREDIT = re.compile(r"""(?:\.(?:offer|found|exhausted|prove\w*)\((?:.*, )?|METHOD = )"([a-z0-9-]+)\"""")
# A shell line or a Python block is left out if it matches one of these.
NEEDS = {
    "an install": r"^(make|pip|uv|git clone|cd graphsolve|\.ci/run|\. |source )|-m (venv|pip)| warm\b",
    "the tests": r"^pytest ",
    "a benchmark run": r"-m benchmarks|GRAPHSOLVE_DATA",
    "a display": r"graphsolve play|simulate(\.py)? (?!.* -o )",
    "a cluster": r"dask_jobqueue|--scheduler",
}


def runnable(code):
    return not any(re.search(pattern, code) for pattern in NEEDS.values())


def blocks_of(page):
    """Yield each block's language and code, and the output that the page shows right after it, or None."""
    text = page.read_text()
    for block, after in pairwise([*FENCE.finditer(text), None]):
        shown = after and after[1] == "text" and not text[block.end() : after.start()].strip()
        yield block[1], block[2], after[2] if shown else None


def copy_checkout(folder):
    shutil.copytree(EXAMPLES, folder / "examples")
    (folder / "docs").mkdir()
    for launcher in ROOT.glob("*.py"):
        shutil.copy(launcher, folder)


@pytest.fixture
def run(sandbox):
    """Run code as its reader would, and return what the terminal shows."""
    sandbox.environment["PATH"] = f"{Path(sys.executable).parent}:{sandbox.environment['PATH']}"
    sandbox.environment["DASK_TEMPORARY_DIRECTORY"] = str(sandbox.folder)

    def run(language, code):
        if language == "python" and runnable(code):
            printed = sandbox.python(code)
            assert "crashed" not in printed
            return printed
        if language == "sh":
            script = "\n".join(filter(runnable, code.replace("\\\n", "").splitlines()))
            ended = subprocess.run(
                ["bash", "-e", "-o", "pipefail", "-c", script],
                cwd=sandbox.folder,
                env=sandbox.environment,
                input="",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=600,
            )
            assert ended.returncode == 0, f"{script}\n{ended.stdout}"
            assert "crashed" not in ended.stdout
            return ended.stdout
        return None

    return run


def page_case(page):
    """A page that shows output is always run, and the others are slow."""
    shows_output = any(shown for *_, shown in blocks_of(page))
    return pytest.param(page, id=page.name, marks=[] if shows_output else [pytest.mark.slow])


@pytest.mark.parametrize("page", [page_case(page) for page in PAGES if page.name != "extending.md"])
def test_a_page_runs_from_top_to_bottom_and_prints_what_it_shows(run, sandbox, page):
    # These two must work after `pip install`, in an empty folder.
    if page.name not in ("README.md", "tutorial.md"):
        copy_checkout(sandbox.folder)
    for language, code, shown in blocks_of(page):
        assert language in ("sh", "python", "text", "json", "toml"), f"{language!r} would hide {code!r}"
        printed = run(language, code)
        if shown is not None:
            assert VARYING.sub("", printed).strip() == VARYING.sub("", shown).strip()


def test_the_reference_has_every_public_name():
    listed = re.findall(r"graphsolve\.(\w+)", (ROOT / "docs/reference.md").read_text())
    assert set(graphsolve.__all__) <= set(listed)


def test_every_method_that_a_result_can_credit_is_explained():
    credited = set()
    for folder in ("strategies", "algorithms", "runner"):
        for path in (ROOT / "graphsolve" / folder).rglob("*.py"):
            credited |= set(CREDIT.findall(path.read_text()))
    assert len(credited) > 30
    assert credited <= set(re.findall(r"`([^`]+)`", (ROOT / "docs/credits.md").read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", FENCE.sub("", page.read_text())):
        assert (page.parent / target).exists(), target


@pytest.mark.slow
def test_the_examples_in_help_run_in_order(run, sandbox):
    copy_checkout(sandbox.folder)
    for name in COMMANDS:
        examples = load(f"graphsolve.cli.{name}:command").help.partition("Example")[2]
        run("sh", "\n".join(re.findall(r"graphsolve .*", examples)))


def test_the_page_on_extending_is_one_script_that_prints_what_it_shows(sandbox):
    blocks = FENCE.findall((ROOT / "docs/extending.md").read_text())
    script = "\n".join(code for language, code in blocks if language == "python")
    assert sandbox.python(script).splitlines() == re.findall(r"^ *print\(.*\)  # (.*)$", script, re.MULTILINE)
