PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: report test thorough lint benchmarks

report: $(VENV)/.runtime
	$(BIN)/derivations report

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto

thorough: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --hypothesis-profile thorough

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.benchmarks
	$(BIN)/python benchmarks/check_speed.py
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/numerics_speed.py

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.runtime
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
