PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable
INPUTS := pyproject.toml requirements.txt constraints.txt

.PHONY: run test deploy

run: .venv/serving
	$(BIN)/python app.py

test: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

# Only what is committed goes up, so no corpus, job or virtual environment can.
deploy: .venv/serving
	@test -n "$(SPACE)" || { echo "Usage: make deploy SPACE=you/name"; exit 2; }
	rm -rf dist/space && mkdir -p dist/space
	git archive HEAD README.md LICENSE app.py requirements.txt explainable_qe models docs | tar -x -C dist/space
	$(BIN)/hf upload $(SPACE) dist/space . --repo-type space --delete "explainable_qe/*" --delete "models/*"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/serving: $(INPUTS) | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/developing: $(INPUTS) | $(BIN)/python
	$(INSTALL) '.[dev,parse,train]'
	touch $@ .venv/serving
