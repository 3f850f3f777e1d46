PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
BUILD_INPUTS := pyproject.toml constraints.txt package-lock.json hatch_build.py

.PHONY: install demo test lint

install: .venv/installed

demo: install
	$(BIN)/readroom demo $(ARGS)

test: .venv/installed-tests
	@# With a test process on each core, torch's threads would only wait for each other.
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: .venv/installed-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo --no-cache
	node_modules/.bin/biome ci

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("readroom needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD_INPUTS) | $(BIN)/pip
	@command -v npm >/dev/null || { echo "Building readroom needs Node.js and npm, to fetch the pages' libraries." >&2; exit 1; }
	@echo "Installing readroom in .venv. The first time takes a minute or two."
	$(PIP) --editable .
	@touch $@

.venv/installed-tests: .venv/installed
	$(PIP) --editable ".[train,test]"
	@# oidc-provider-mock fails on today's Authlib, so it gets an older one to itself.
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --no-deps --target .venv/provider authlib==1.6.12
	npm ci --no-audit --no-fund
	@touch $@
