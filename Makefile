PYTHON ?= python3
BIN := .venv/bin

.PHONY: once demo test lint integration wheel clean

# Read your agents' logs, write the rules that they earn, and print the report.
once: .venv/.installed
	@$(BIN)/recalld once

demo: .venv/.installed
	@$(BIN)/recalld demo

test: .venv/.dev-installed
	$(BIN)/pytest -q -n auto

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p recalld

# The real agent clients against a mock model. Needs npm.
integration: .venv/.dev-installed
	scripts/install-clients.sh
	$(BIN)/pytest -q -n auto -m integration

# Build a wheel, install it somewhere else, and run it there.
wheel: .venv/.dev-installed
	scripts/check-wheel.sh

clean:
	rm -rf .venv .clients dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "recalld needs Python 3.11 or newer: make PYTHON=/path/to/python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/.dev-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/.installed
