PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-lowest check bench

run: .venv/run.installed
	$(BIN)/streamlit run app.py

test: .venv/dev.installed
	$(BIN)/pytest -n 2 --dist loadfile

# The tests that need no browser, on the oldest version of each package that requirements.txt allows.
test-lowest: .venv/lowest/installed
	.venv/lowest/bin/pytest -n 2 --dist loadfile --ignore tests/browser --ignore tests/models/test_types.py

check: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench.installed
	$(BIN)/python -m tests.benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev.installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

.venv/bench.installed: pyproject.toml .venv/dev.installed
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --group bench
	touch $@

.venv/lowest/installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/lowest
	sed -E 's/>=([^,]+).*/==\1/' requirements.txt > .venv/lowest/versions.txt
	grep -vE '^(ruff|mypy|import-linter|.*-stubs)' requirements-dev.txt | sed 's|^-r .*|-r versions.txt|' > .venv/lowest/wanted.txt
	.venv/lowest/bin/python -m pip install --quiet -r .venv/lowest/wanted.txt
	touch $@
