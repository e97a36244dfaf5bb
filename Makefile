PYTHON ?= python3
HARDWARE ?= zero-a10g
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable
INPUTS := pyproject.toml requirements.txt constraints.txt
# On Linux, PyPI's torch brings 3 GB of CUDA. If torch's own index cannot be reached, that build is still taken.
NEEDS_NO_CUDA := $(shell [ "$$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null && echo yes)

.PHONY: run test deploy

run: .venv/serving
	$(BIN)/python app.py

test: .venv/testing node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	node_modules/.bin/biome ci --error-on-warnings
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -rs --numprocesses auto --maxprocesses 4 --dist loadfile

# Only what is committed goes up, so no corpus, job or virtual environment can.
deploy: .venv/serving
	@test -n "$(SPACE)" || { echo "Usage: make deploy SPACE=you/name"; exit 2; }
	rm -rf dist/space && mkdir -p dist/space
	git archive HEAD README.md LICENSE app.py requirements.txt explainable_qe models docs | tar -x -C dist/space
	$(BIN)/hf repos create $(SPACE) --type space --sdk gradio --flavor $(HARDWARE) --exist-ok
	$(BIN)/hf upload $(SPACE) dist/space . --repo-type space --delete "explainable_qe/*" --delete "models/*"

$(BIN)/python:
	$(PYTHON) -m venv .venv
	-$(if $(NEEDS_NO_CUDA),$(BIN)/python -m pip install --quiet --retries 0 --timeout 5 --no-deps \
		--index-url https://download.pytorch.org/whl/cpu --constraint constraints.txt torch)

.venv/serving: $(INPUTS) | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/developing: $(INPUTS) | $(BIN)/python
	$(INSTALL) '.[dev,parse,train]'
	touch $@ .venv/serving

.venv/testing: .venv/developing tests/prepare.sh
	tests/prepare.sh $(BIN)/python
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
