PYTHON ?= python3
BIN := .venv/bin
# Each marks a set of packages as installed, so that a target fetches only what it needs.
READY := .venv/ready
TEST_READY := .venv/ready-test
DEV_READY := .venv/ready-dev
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
# Small enough for the BASIC prototype to finish within seconds on the host.
GAME := 25 50 75 100 3 6 --target 456

.PHONY: demo test lint check installs bench hunt proof prebuilt screenshot clean pasmo

demo: $(READY)
	@sh scripts/get-pasmo.sh || echo "Going on without it: the game ships ready built."
	$(BIN)/zxbench build -o compte.tap
	$(BIN)/zxbench solve $(GAME) --on all

# The tests start many processes, which must not each compile the package.
test: $(TEST_READY) pasmo
	$(BIN)/python -m compileall -q harness reference
	$(BIN)/python -m pytest -n auto --dist worksteal

lint: $(DEV_READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check: $(READY) pasmo
	$(BIN)/zxbench check

installs: $(TEST_READY)
	$(BIN)/python -m pytest -n auto --dist worksteal -m installs tests/packaging

proof: $(READY) pasmo
	$(BIN)/zxbench sweep --solver fast --results harness/zxbench/numbers_game/fast.sweep.json

hunt: $(READY) pasmo
	$(BIN)/zxbench check --config benchmarks/free_tiles.toml --no-baseline

# The keys suit the deal that their own timing brings about.
screenshot: $(READY) pasmo
	$(BIN)/zxbench build -o compte.tap
	$(BIN)/zxbench run compte.tap --keys 'e1{pause}{pause}50-8*4+4\nf' --limit 10s \
		--png docs/compte.png

prebuilt: $(READY) pasmo
	$(BIN)/python scripts/prebuild.py

bench: $(READY) pasmo
	$(BIN)/python benchmarks/solvers.py
	$(BIN)/python benchmarks/arithmetic.py
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/frames.py
	$(BIN)/python benchmarks/sweep.py
	$(BIN)/python benchmarks/reference.py

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "zxbench needs Python 3.11 or later: try make PYTHON=python3.12" >&2; exit 2; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

$(TEST_READY) $(DEV_READY): .venv/ready-%: $(READY)
	$(INSTALL) '.[$*]'
	touch $@

pasmo:
	@sh scripts/get-pasmo.sh

clean:
	rm -rf .venv .tools compte.tap
