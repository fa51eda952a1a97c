PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet -c constraints.txt

.PHONY: install demo test lint bench

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) -e '.[dev]'
	touch $@

demo: install
	$(BIN)/turnout demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench ONLY=NAME` runs benchmarks/NAME.py alone.
ONLY ?= $(basename $(notdir $(shell grep -l '^if __name__' benchmarks/*.py)))
bench: .venv/installed-dev
	@set -e; for name in $(ONLY); do printf '\n== %s\n' $$name; $(BIN)/python -m benchmarks.$$name; done
