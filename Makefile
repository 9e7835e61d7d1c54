PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
SYSTEM_PACKAGES := $(shell cat packages.txt) chromium nginx-light openssl
SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)

.PHONY: run test test-install lint system demo

run: .venv/.run
	$(BIN)/roomlens serve

test: .venv/.dev system
	$(BIN)/pytest

test-install: .venv/.dev system
	$(BIN)/pytest -m install

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# EGL for rendering, and a browser for the page's tests.
system:
	@if ! command -v dpkg >/dev/null; then echo "Make sure that your system has the like of: $(SYSTEM_PACKAGES)"; \
	elif [ -n "$$(apt-get install --simulate --no-upgrade $(SYSTEM_PACKAGES) 2>&1 | grep -E '^(Inst|E:)')" ]; then \
		$(SUDO) apt-get update && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y $(SYSTEM_PACKAGES); fi

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e ".[dev]"
	touch .venv/.run $@

demo: .venv/.run system
	$(BIN)/roomlens generate --out build/demo-homes --count 150
	$(BIN)/roomlens index build/demo-homes --out assets/demo --quality 42
	$(BIN)/python -m train.retrieval.phrases
