PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SLOW := browser or corpus or e2e

.PHONY: html pdf serve check linkcheck test test-slow lint bench pins clean

html: $(VENV)/.site  ## Build the website into _build/html; warnings are errors
	$(BIN)/benchpost build --strict

pdf: $(VENV)/.site  ## Build the book into _build/pdf; warnings are errors
	$(BIN)/benchpost pdf --strict

serve: $(VENV)/.site  ## Preview with live reload
	$(BIN)/benchpost serve

check: $(VENV)/.site  ## Look for mistakes, offline
	$(BIN)/benchpost check

linkcheck: $(VENV)/.site  ## Visit every external link
	$(BIN)/sphinx-build -b linkcheck . _build/linkcheck

test: $(VENV)/.dev  ## Run the quick tests
	$(BIN)/pytest --numprocesses auto -m "not ($(SLOW))"

test-slow: $(VENV)/.dev  ## Run the others: browser, end-to-end and corpus tests
	$(BIN)/pytest --numprocesses auto -m "$(SLOW)"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy --strict

bench: $(VENV)/.dev  ## Compare speed with other generators; see docs/performance.md
	$(BIN)/python -m benchmarks $(BENCH)

pins:  ## Rewrite the pinned requirements from pyproject.toml; needs uv
	echo '-e .[cjk,references]' | uv pip compile - --universal --python-version 3.11 --no-annotate \
		--custom-compile-command 'make pins' --quiet --output-file requirements.txt
	grep == requirements.txt | uv pip compile --group dev --constraints - \
		--universal --python-version 3.11 --no-annotate \
		--custom-compile-command 'make pins' --quiet --output-file requirements-dev.txt

clean:
	rm -rf _build

$(VENV)/.site: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@

$(VENV)/.dev: $(VENV)/.site requirements-dev.txt
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@
