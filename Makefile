PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/ceevent extract examples/news.jsonl --output out/demo

test: .venv/installed-dev
	$(BIN)/pytest -q

# mypy takes a package's name from its folder, so it reads the source through links.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/names
	for folder in schemas pipelines runners; do ln -sfn ../../$$folder build/names/ceevent_$$folder; done
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: setup.py | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: setup.py | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
