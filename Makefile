PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
PYTEST = pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_FLAGS)

.PHONY: run test test-lowest lint bench screenshots

run: .venv/.installed
	@$(BIN)/foretype

test: .venv/.installed-dev
	$(BIN)/$(PYTEST)

# Tests the oldest version that pyproject.toml allows of each dependency. Use Python 3.11, for
# which they all have wheels: make test-lowest PYTHON=python3.11
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[dev]'
	$(LOWEST)/bin/$(PYTEST)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: .venv/.installed
	$(BIN)/foretype demo docs/images/tour.toml --headless --screenshots docs/images --size 100x24

# DATA is a folder with typing/*.txt, for keystroke savings. JOBS narrows the run.
bench: .venv/.installed-dev
	benchmarks/install_peers.sh
	$(BIN)/python benchmarks/run.py $(JOBS) $(if $(DATA),--data $(DATA))

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.installed
