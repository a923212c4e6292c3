PYTHON ?= python3
PORT ?= 8000
PACKAGE := lexweave
BIN := .venv/bin

.PHONY: run test test-services lint messages lock

run: .venv/installed
	$(BIN)/lexweave up --demo --port $(PORT)

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

# On a PostgreSQL and a Redis that it starts itself.
test-services: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.services $(BIN)/pytest --stack-only -p no:cacheprovider \
		--ignore tests/ml --ignore tests/formats $(ONLY)

# Django's tools load the settings, so they get a home that is not the user's.
lint: export LEXWEAVE_HOME := $(CURDIR)/.venv/lint-home
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python tools/format_templates.py --check lexweave/templates
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/lexweave makemigrations --check --dry-run

# Collects the interface's texts into the catalogs, and compiles those. It needs GNU gettext.
messages: export LEXWEAVE_HOME := $(CURDIR)/.venv/lint-home
messages: .venv/installed-dev
	cd $(PACKAGE) && for domain in django djangojs; do \
		$(CURDIR)/$(BIN)/lexweave makemessages --domain $$domain --locale zh_Hans --no-location --no-obsolete --no-wrap || exit; done
	$(BIN)/python tools/collect_messages.py $(PACKAGE)
	cd $(PACKAGE) && $(CURDIR)/$(BIN)/lexweave compilemessages

# Resolve the ranges of pyproject.toml afresh.
lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	build/lock/bin/pip install --quiet ".[dev]"
	build/lock/bin/pip freeze --exclude lexweave | sed 's/+cpu$$//' > requirements.lock
	rm -rf build/lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Lexweave needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# PyPI's torch for Linux brings 3 GB of CUDA libraries, which are of no use without an NVIDIA card.
.venv/torch: requirements.lock | $(BIN)/python
ifdef TORCH_CPU_INDEX
	$(BIN)/pip install --no-deps --constraint requirements.lock --index-url $(TORCH_CPU_INDEX) torch
else
	@if [ -t 0 ] && [ -z "$$CI" ] && [ "$$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null; then \
		echo "This machine has no NVIDIA driver, and PyPI's PyTorch brings 3 GB of CUDA libraries."; \
		echo "To spare them, paste the --index-url that pytorch.org/get-started shows for Linux, Pip and CPU."; \
		printf "Address, or nothing to go on with PyPI: "; read -r index; \
		[ -z "$$index" ] || $(BIN)/pip install --no-deps --constraint requirements.lock --index-url "$$index" torch; fi
endif
	touch $@

# The generator of API clients that one test uses. It needs older libraries than Lexweave does.
.venv/generator/installed: tests/requirements-generator.txt | $(BIN)/python
	$(BIN)/python -m venv .venv/generator
	.venv/generator/bin/pip install --quiet --requirement $<
	touch $@

.venv/installed: pyproject.toml requirements.lock .venv/torch
	$(BIN)/pip install --constraint requirements.lock --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.lock .venv/torch .venv/generator/installed
	$(BIN)/pip install --constraint requirements.lock --editable ".[dev]"
	touch $@ .venv/installed
