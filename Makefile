# Each target sets up what it needs. PYTHON must be 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
SEEDS ?= 10000 13000
BIN = $(VENV)/bin
READY = $(VENV)/.installed

.PHONY: site test soundness check serve

site: $(READY)
	$(BIN)/chalkproof build

test: $(READY)
	$(BIN)/pytest -n auto -rfEs

soundness: $(READY)
	$(BIN)/python tests/prover/known_faults.py $(SEEDS)

check serve: $(READY)
	$(BIN)/chalkproof $@

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@
