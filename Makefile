# Every target sets up what it needs in .venv. Paths stay relative, so the checkout's may have spaces.

RECENT = -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11 python; do \
	$$python $(RECENT) 2>/dev/null && echo $$python && break; done)
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
# An installation holds absolute paths, so a checkout that has moved needs a new one.
STAMP := .venv/at-$(firstword $(shell pwd -P | cksum))

.PHONY: run test test-agents lint bench bench-wide soak soak-short

# `make run DIR=path` opens another project. Agents inherit this environment, so it gets the
# `canvas` command alone, not the rest of .venv/bin, and loses make's own variables.
run: $(STAMP).run
	@folder=$${DIR:-.}; unset DIR MAKEFLAGS MAKELEVEL MAKEOVERRIDES MFLAGS MAKE_TERMOUT MAKE_TERMERR; \
	PATH="$$PWD/.venv/command:$$PATH" exec $(BIN)/canvas open "$$folder"

test: $(STAMP).dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4

test-agents: $(STAMP).dev
	$(BIN)/python -m tests.agents.run

# ARGS picks measures and repeats: `make bench ARGS="flood launch --repeat 5"`.
bench: $(STAMP).dev
	@$(BIN)/python -m benchmarks.compare $(ARGS)

bench-wide: $(STAMP).dev
	@$(BIN)/python -m benchmarks.wide $(ARGS)

soak: $(STAMP).dev
	$(BIN)/python -m benchmarks.soak

soak-short: $(STAMP).dev
	$(BIN)/python -m benchmarks.soak --agents 20 --messages 4000 --kills 20

lint: $(STAMP).dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(STAMP):
	@test -n "$(PYTHON)" || { echo "Canvas needs Python 3.11 or later: make PYTHON=/path/to/python" >&2; exit 1; }
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || "$(PYTHON)" -m venv .venv
	@mkdir -p .venv/command && ln -sf ../bin/canvas .venv/command/canvas
	@touch $@

$(STAMP).run: pyproject.toml $(STAMP)
	@echo "Installing Canvas into .venv"
	@$(INSTALL) .
	@touch $@

$(STAMP).dev: pyproject.toml $(STAMP)
	@echo "Installing Canvas and its development tools into .venv"
	@$(INSTALL) '.[dev]'
	@touch $@ $(STAMP).run
