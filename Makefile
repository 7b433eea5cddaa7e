PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint format

run: .venv/app-installed
	$(BIN)/neural-kwic serve $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/dev-installed node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings

format: .venv/dev-installed node_modules
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npx biome check --write

$(BIN)/pip:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'

.venv/app-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --group dev --editable '.[server,teacher]'
	touch $@ .venv/app-installed

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
