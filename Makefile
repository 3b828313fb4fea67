PYTHON ?= python3
BIN := .venv/bin
# The slow tests get one more than the cores, because many wait on a clock or another process.
TESTERS ?= $(shell $(PYTHON) -c 'import os; print(min(8, os.cpu_count() + bool("$(ALL_TESTS)")))')
# Or every process that the tests start would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play check-web demo test test-all test-postgres check sim bench

play: .venv/installed
	$(BIN)/flagplot play $(SCENARIO)

demo: .venv/installed
	$(BIN)/flagplot demo

test: .venv/installed
	$(BIN)/python -m compileall -q -j 0 bot game renders storage
	$(BIN)/pytest -q -n $(TESTERS) --dist loadgroup

# Every scenario through the contract suite, and the tests that are marked slow.
test-all:
	ALL_TESTS=1 $(MAKE) test

# The menus of each ruleset take a minute to walk, and ask no more of a database than the toy's.
test-postgres: .venv/installed
	ALL_TESTS=1 TEST_DATABASE=postgresql $(BIN)/pytest -q -n auto --dist loadgroup \
		-k 'toy or not every_screen' tests/storage tests/referee

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The chart room's JavaScript. Nothing else needs Node.
check-web:
	cd tools/web && npm ci --silent && npm run --silent check

sim: .venv/installed
	$(BIN)/python -m tools.balance

bench: .venv/installed
	for file in $(filter-out %/beside.py,$(wildcard benchmarks/[!_]*.py)); do $(BIN)/python -m benchmarks.$$(basename $$file .py) || exit; done

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
