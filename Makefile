PYTHON ?= python3
BIN := .venv/bin

.PHONY: run lab test pytest walk installed lint bench notebooks docs pins

run: .venv/installed-run  ## Open the workbook in a browser.
	$(BIN)/wargame

lab: .venv/installed-run  ## Open the notebooks in JupyterLab.
	$(BIN)/wargame lab

test: lint pytest  ## Everything that CI checks.

pytest: .venv/installed-test
	$(BIN)/python -m compileall -q wargame
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadscope --nbval --clauses

walk: .venv/installed-test  ## A long random walk on every section's page and the umpire's table, in Chromium.
	WALK=25 $(BIN)/pytest -n 2 $(addprefix tests/browser/test_,walk.py table.py hands.py)

installed: .venv/installed-test  ## Install the last commit from a wheel and from git, and use it.
	$(BIN)/python -m scripts.installed

SCRIPTS := wargame/views/browser/*.js wargame/server/share/voila/templates/wargame/*.js
lint: .venv/installed-test  ## The JavaScript is checked by Biome, which needs Node.js.
	npx --yes @biomejs/biome@2.3.8 check --error-on-warnings --indent-style=space --line-width=100 $(SCRIPTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-test  ## Time the workbook beside its baselines.
	$(BIN)/python -m benchmarks

notebooks: .venv/installed-test  ## Store fresh outputs in the notebooks. Read the diff.
	$(BIN)/python -m scripts.refresh_notebooks

docs: .venv/installed-test  ## Rewrite the manual pages that are made from data/.
	$(BIN)/python -m scripts.reference

COMPILE := uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate -q
PLATFORMS := x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc x86_64-manylinux_2_28
pins:  ## Work out the pinned versions again, and check that each has wheels; needs uv.
	$(COMPILE) -o binder/requirements.txt
	$(COMPILE) --extra dev -c binder/requirements.txt -o tests/requirements.txt
	for platform in $(PLATFORMS); do \
		uv pip compile tests/requirements.txt --python-version 3.11 --python-platform $$platform \
			--only-binary :all: -q >/dev/null || exit; \
	done

.venv/installed-run: binder/requirements.txt pyproject.toml
.venv/installed-test: tests/requirements.txt pyproject.toml
.venv/installed-run .venv/installed-test:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r $(filter %.txt,$^) -e .
	touch $@
