PYTHON ?= python3
BIN := .venv/bin
# Many tests wait for other processes, so three at a time fill two cores.
PYTEST := $(BIN)/pytest -n 3 --dist worksteal
# The tests start thousands of processes, which must not each compile the libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint docs

demo: .venv/installed
	$(BIN)/graphsolve warm painter
	$(BIN)/graphsolve solve examples/painter.txt

test: .venv/installed-dev
	$(BIN)/graphsolve warm
	$(PYTEST) -m "not slow"

# Adds the slow tests, and a slice with Numba's bounds checks and with no JIT at all.
test-all: test
	$(PYTEST) -m slow
	$(PYTEST) tests/debug_modes.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/installed-dev
	rm -rf build/manual
	mkdir -p build/manual/examples
	cp -r README.md CHANGELOG.md docs build/manual
	cp examples/dagger.py build/manual/examples
	$(BIN)/zensical build --clean --strict >build/docs.log 2>&1 || { cat build/docs.log; exit 1; }
	@# --strict lets a faulty docstring pass.
	@! grep "^griffe:" build/docs.log
	@echo "To read it: python -m http.server -b 127.0.0.1 -d build/site"

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "graphsolve needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q graphsolve
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable ".[dev]"
	$(BIN)/python -m compileall -q graphsolve
	@touch $@ .venv/installed
