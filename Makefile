PYTHON ?= python3
# Not ?=, since some shells set HOST to the name of the machine.
HOST := 127.0.0.1
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NEW_ENOUGH := import sys; sys.exit(None if sys.version_info >= (3, 11) else \
	'cribstats needs Python 3.11 or later, and this is %d.%d. Name another, as in: \
	make run PYTHON=python3.12' % tuple(sys.version_info[:2]))

.PHONY: run test test-slow test-solves lint bench accuracy data notebooks refresh-notebooks site serve test-site bench-site browser other-browsers

run: .venv/run.done
	$(BIN)/cribstats discard 5H 5S JD 6C 7C 9D

test: lint
	$(BIN)/pytest -n auto --maxprocesses 4 --ignore tests/solver -m "not slow"

test-slow: .venv/dev.done
	$(BIN)/pytest -n auto --maxprocesses 4 --ignore tests/solver -m slow

test-solves: .venv/dev.done
	$(BIN)/pytest -n auto --maxprocesses 4 tests/solver

lint: .venv/dev.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Either takes ONLY="part ..." to run some of its parts.
bench: .venv/dev.done
	$(BIN)/python -m compileall -q cribstats
	$(BIN)/python benchmarks/speed.py $(ONLY)

accuracy: .venv/dev.done
	$(BIN)/python benchmarks/accuracy.py $(ONLY)

data: .venv/run.done
	$(BIN)/python data/regenerate.py

notebooks: .venv/notebooks.done
	$(BIN)/jupyter lab notebooks

refresh-notebooks: .venv/dev.done
	$(BIN)/python notebooks/refresh.py

# The site needs Node.js too, for Pyodide and to check the page's scripts.
site: .venv/run.done web/node_modules/.done
	$(BIN)/python web/build.py

serve: site
	$(BIN)/python -m http.server 8000 --bind $(HOST) --directory site

test-site: site browser other-browsers
	cd web && npm run --silent lint
	$(BIN)/pytest -n 2 --dist loadfile web/tests

bench-site: site browser
	$(BIN)/python web/tests/bench.py

# Any Chromium on the PATH will do. Failing that, Playwright's own, or Debian's.
browser: .venv/site.done
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
		$(BIN)/playwright install chromium || (apt-get update -q && apt-get install -qy chromium)

# Firefox and WebKit have one short test each, which is skipped where they cannot be had.
other-browsers:
	-@(command -v firefox-esr && command -v WebKitWebDriver && command -v xvfb-run) || \
		(apt-get update -q && apt-get install -qy firefox-esr webkit2gtk-driver xvfb xauth)

web/node_modules/.done: web/package-lock.json web/numpy.txt
	cd web && npm ci --silent
	$(PYTHON) -c "open('$@', 'w')"

# A .venv whose Python is too old, or that has no pip, is made afresh.
.venv/%.done: pyproject.toml
	@$(BIN)/python -c "import pip; $(NEW_ENOUGH)" 2>/dev/null || \
		($(PYTHON) -c "$(NEW_ENOUGH)" && $(PYTHON) -m venv --clear .venv)
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter-out run,$*),[$*])"
	$(BIN)/python -m compileall -q cribstats
	$(BIN)/python -c "open('$@', 'w')"
