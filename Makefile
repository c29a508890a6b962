# Every target sets up what it needs.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check

.PHONY: demo jobs test lint wheel-test benchmark coverage pin pango

demo: .venv/installed pango
	$(BIN)/reportgen run specs/*.yaml
	$(BIN)/python specs/nightly/make_feed.py
	$(BIN)/reportgen run specs/nightly/parcels.yaml --outbox output/outbox || [ $$? = 3 ]
	@echo "Open output/index.html, output/parcels/North/latest/report.pdf, or an email in output/outbox"

# Exit code 3 is an alert, which some of these are meant to raise.
jobs: .venv/installed-benchmarks pango
	$(BIN)/python specs/jobs/fetch.py
	$(BIN)/reportgen run --out output/jobs $(addprefix specs/jobs/,churn.yaml houses.yaml pay.yaml)
	$(BIN)/reportgen run --out output/jobs specs/jobs/station.yaml --as-of 2011-02-03 || [ $$? = 3 ]
	$(BIN)/reportgen run --out output/jobs specs/jobs/flights.yaml --as-of 2013-11-18 || [ $$? = 3 ]
	$(BIN)/reportgen run --out output/jobs specs/jobs/revenue.yaml --as-of 2015-09-02

test: lint pango
	$(BIN)/pytest --quiet --numprocesses auto

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-test: .venv/installed-test pango
	scripts/try-wheel

benchmark: .venv/installed-benchmarks pango
	$(BIN)/python benchmarks/speed.py

coverage: .venv/installed-benchmarks
	$(BIN)/python benchmarks/coverage.py

pango:
	@scripts/ensure-pango

# Move every pin to the newest release that pyproject.toml allows.
pin: | $(BIN)/python
	$(PIP) install --upgrade --upgrade-strategy eager --editable '.[test,benchmarks]'
	$(PIP) list --format freeze --exclude reportgen-nightly --exclude reportgen --exclude pip --exclude setuptools > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --constraint constraints.txt --editable .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --constraint constraints.txt --editable '.[$*]'
	@touch $@ .venv/installed
