PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := PYTHONUTF8=1 $(BIN)/pytest --numprocesses auto
OLDEST := $(shell cat .python-version)
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(OLDEST)".split("."))))'

.PHONY: report test thorough lint benchmarks

# An environment is built afresh if its Python is too old or gone, or if it was moved or left without pip.
ifeq ($(shell $(BIN)/python $(NEW_ENOUGH) 2>/dev/null && $(BIN)/pip --version 2>/dev/null),)
.PHONY: $(VENV)/pyvenv.cfg
endif

report: $(VENV)/.runtime
	$(BIN)/derivations report

# Tests that call the checker directly get the hash seed, and so the order of sets, that it has in a worker.
test: $(VENV)/.dev
	PYTHONHASHSEED=0 $(PYTEST)

thorough: $(VENV)/.dev
	$(PYTEST) --hypothesis-profile thorough

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.benchmarks
	$(BIN)/python -m compileall -q derivations numerics
	$(BIN)/python benchmarks/check_speed.py
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/numerics_speed.py

$(VENV)/pyvenv.cfg:
	@$(PYTHON) $(NEW_ENOUGH) || { \
	    echo "Python $(OLDEST) or later is needed, and $(PYTHON) is $$($(PYTHON) --version 2>/dev/null || echo missing)." \
	        "Install it and run: make $(MAKECMDGOALS) PYTHON=python$(OLDEST)" >&2; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)

$(VENV)/.runtime: pyproject.toml $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.runtime
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
