PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench screenshots

run: .venv/.installed
	@$(BIN)/foretype

test: .venv/.installed-dev
	$(BIN)/pytest -q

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
