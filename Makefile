PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-cloud lint

demo: .venv/installed
	$(BIN)/ceevent extract examples/news.jsonl --output out/demo

test: .venv/installed-dev
	$(BIN)/pytest -q

# Google's libraries slow every import of Beam, so they get an environment of their own.
test-cloud: build/gcp/installed
	runners/loopback-only build/gcp/bin/pytest -q tests/runners/test_dataflow.py tests/pipelines/storage -k 'dataflow or gs'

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

# Without the extras, the tests of training and of the parser skip.
.venv/installed-extras: setup.py | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable '.[dev,train,parser]'
	touch $@ .venv/installed-dev .venv/installed

build/gcp/installed: setup.py
	$(PYTHON) -m venv build/gcp
	build/gcp/bin/pip install --quiet --no-compile --editable '.[dev-gcp]'
	touch $@
