"""Imports point one way."""

import ast
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "graphsolve"
# A part may import those in earlier rows.
LAYERS = [
    {"errors", "logs", "code_cache", "collector", "progress", "wording"},
    {"lazy", "limits", "precision", "jit"},
    {"backends"},
    {"files", "graphs", "settings"},
    {"tasks"},
    {"cost_scale", "search", "scenes"},
    {"goal", "portfolio", "formats", "simulator"},
    {"algorithms"},
    {"transformations"},
    {"encodings"},
    {"solvers"},
    {"strategies"},
    {"runner", "testing"},
    {"api"},
    {"parallel"},
    {"bench", "envs"},
    {"cli"},
    {"__init__", "__main__"},
]


def sources(part):
    return [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]


def imported_parts(path):
    tree = ast.parse(path.read_text())
    tree.body = [
        node
        for node in tree.body
        if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, part, *_ = f"{prefix}{alias.name}.__init__".split(".")
                if package == "graphsolve":
                    yield part


def test_every_part_has_a_layer():
    assert {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    } == set().union(*LAYERS)


@pytest.mark.parametrize("level", range(len(LAYERS)))
def test_a_part_imports_only_lower_layers(level):
    for part in LAYERS[level]:
        allowed = {part}.union(*LAYERS[:level])
        for path in sources(part):
            assert set(imported_parts(path)) <= allowed, path


def test_the_benchmarks_import_no_tests():
    for path in PACKAGE.parent.glob("benchmarks/**/*.py"):
        assert not re.search(r"^\s*(from|import) tests\b", path.read_text(), re.MULTILINE), path
