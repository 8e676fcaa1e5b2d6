# Each target sets up .venv by itself. It needs only Python 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test notebooks docs lint

# Flags for `tablekit lab` go in ARGS, as in `make lab ARGS="--solutions --no-browser"`.
lab: .venv/has-base
	$(BIN)/tablekit lab $(ARGS)

# The long sweeps, the students' edition of the lessons and the browser tests are left to `.ci/run slow`.
test: .venv/has-test
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadscope -m "not slow" --doctest-modules --nbval tablekit tests notebooks \
		--ignore tests/browser --ignore notebooks/refresh.py --ignore notebooks/students $(ARGS)

notebooks: .venv/has-test
	$(BIN)/python notebooks/refresh.py $(ARGS)

docs: .venv/has-docs
	$(BIN)/sphinx-build --fail-on-warning --quiet --conf-dir docs . site $(ARGS)
	@echo "Open site/docs/index.html"

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/has-base: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check -e .
	touch $@

.venv/has-test .venv/has-docs .venv/has-dev: .venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check -e ".[$*]"
	touch $@ .venv/has-base

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'tablekit needs Python 3.11 or newer: try make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
