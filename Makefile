PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable
INPUTS := pyproject.toml requirements.txt constraints.txt

.PHONY: run test

run: .venv/serving
	$(BIN)/python app.py

test: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/serving: $(INPUTS) | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/developing: $(INPUTS) | $(BIN)/python
	$(INSTALL) '.[dev,parse,train]'
	touch $@ .venv/serving
