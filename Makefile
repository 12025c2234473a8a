# Every target installs what it needs. Tools and build output live in a cache outside the checkout.

SHELL := bash
PORT ?= 8080
PREFIX ?= $(HOME)/.local
SUBLANE_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sublane
CARGO_TARGET_DIR ?= $(SUBLANE_CACHE)/target
export SUBLANE_CACHE CARGO_TARGET_DIR
export PATH := $(SUBLANE_CACHE)/tools/bin:$(SUBLANE_CACHE)/conda/bin:$(SUBLANE_CACHE)/node/bin:$(PATH):$(CURDIR)/node_modules/.bin
# Trunk refuses the usual NO_COLOR=1.
ifdef NO_COLOR
export NO_COLOR := true
endif

SETUP := scripts/setup.sh
WASM := --target wasm32-unknown-unknown
# By name, functions that are alike stand together, and gzip packs them better. index.html has the same for the page.
WASM_OPTIONS := --reorder-functions-by-name --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext \
	--enable-reference-types --enable-multivalue --enable-mutable-globals
TEST_CORE := cargo test --package sublane-core --lib --profile core-test
NODE_TEST := node --import tsx --test --test-reporter=spec
# Node leaves one core unused, which is half of a small machine.
ON_EVERY_CORE := --test-concurrency=$(shell getconf _NPROCESSORS_ONLN)
# The everyday checks build with the `quick` profile. What is shipped or measured is built with `release`.
QUICK_GOALS := test lint lint-rust lint-scripts types format test-core test-docs test-components test-generator \
	test-plugin test-recordings test-agents test-recipes test-package test-databases test-leptos test-page
PROFILE := $(if $(filter-out $(QUICK_GOALS),$(MAKECMDGOALS)),release,quick)
WASM_OUTPUT := $(CARGO_TARGET_DIR)/wasm32-unknown-unknown/$(PROFILE)
RUST_SOURCES := Cargo.toml Cargo.lock .cargo/config.toml $(shell find src style crates -type f -not -path '*/tests/*')
# A stamp, so that bindings of the other profile are not taken for these.
BINDINGS := js/generated/built-$(PROFILE)
BIND := wasm-bindgen --target web --omit-default-module-path
RUST_HOST := bench/rust-host/dist/sublane_bench_host.js
# DIST names a page that is already built. Without it, the page is built first.
PAGE := $(or $(DIST),dist)
BUILT_PAGE := $(if $(DIST),,dist)

.NOTPARALLEL:
.DELETE_ON_ERROR:
.PHONY: help serve dist library packages pictures bench size test lint lint-rust lint-scripts types \
	test-core test-docs test-components test-page test-package test-generator test-million

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

.PHONY: run install
run: command ## Open your agents' sessions in the browser, or the sample if there are none
	@scripts/run.sh

install: command ## Put the sublane command in ~/.local/bin; PREFIX=folder
	@scripts/install.sh "$(PREFIX)"

serve: ## Serve the page on loopback; PORT=8080
	@$(SETUP) rust wasm trunk
	trunk serve --release --offline --address 127.0.0.1 --port $(PORT)

dist: ## Build the page into dist/
	@$(SETUP) rust wasm trunk
	trunk build $(if $(filter release,$(PROFILE)),--release,--cargo-profile $(PROFILE)) --offline

# One run of cargo builds the page too, so that all four share their libraries and are linked side by side.
# The command's engine skips wasm-opt, which joins functions into large ones that Node is slow to compile.
$(BINDINGS): Makefile $(RUST_SOURCES)
	@$(SETUP) rust wasm
	cargo build $(WASM) --profile $(PROFILE) --package sublane-engine --package sublane-elements \
		--package sublane --features sublane/page
	rm -rf js/generated
	for module in sublane_engine sublane_viewer sublane_views; do \
		$(BIND) --out-dir js/generated "$(WASM_OUTPUT)/$$module.wasm" || exit; \
	done
	$(BIND) --out-dir js/generated/command --remove-name-section "$(WASM_OUTPUT)/sublane_engine.wasm"
ifeq ($(PROFILE),release)
	for file in js/generated/*.wasm; do wasm-opt -Os $(WASM_OPTIONS) "$$file" -o "$$file" || exit; done
endif
	touch $@

library: $(BINDINGS)
	@$(SETUP) node
	rm -rf js/dist
	tsc --project js
	tsx scripts/bundle.ts

# All that the npm package holds: the library, the command, and the page that it serves.
.PHONY: command
command: library $(BUILT_PAGE)
	tsx scripts/bundle-command.ts "$(PAGE)"

packages: command ## Write the tarballs of the npm package and the dsh plugin into out/
	mkdir -p out
	rm -f out/sublane-[0-9]*.tgz out/sublane-dsh-*.tgz
	npm pack --ignore-scripts --loglevel=warn --pack-destination out
	tsx integrations/dsh/build.ts
	npm pack --loglevel=warn --pack-destination out ./integrations/dsh

pictures: dist ## Make the pictures in docs/images
	@$(SETUP) node browser
	tsx scripts/pictures.ts

.PHONY: typescript
typescript: ## Rewrite the TypeScript types that are made from the Rust ones
	@$(SETUP) rust
	SUBLANE_REWRITE_TYPESCRIPT=1 $(TEST_CORE) tests::typescript

.PHONY: prices
prices: ## Rewrite the built-in prices and their test cases from genai-prices and pi-ai
	@$(SETUP) node
	tsx scripts/prices.ts

.PHONY: secret-patterns
secret-patterns: ## Rewrite the shapes of providers' keys from a checkout of gitleaks; GITLEAKS=folder VERSION=8.26.0
	@$(SETUP) node
	tsx scripts/secret-patterns.ts "$(GITLEAKS)" "$(VERSION)"

$(RUST_HOST): $(BINDINGS) bench/rust-host/src/lib.rs
	cargo build --package sublane-bench-host --release $(WASM)
	wasm-bindgen --target web --out-dir "$(@D)" "$(CARGO_TARGET_DIR)/wasm32-unknown-unknown/release/sublane_bench_host.wasm"

bench: command $(RUST_HOST) ## Measure speed and memory in Chromium; DIST=folder OPTIONS='--sizes 1k,100k --repeats 3'
	@$(SETUP) node browser zstd ccusage
	@tsx bench/run.ts --dist "$(PAGE)" $(OPTIONS)

size: library $(BUILT_PAGE) ## List the gzipped download of the two views, the element and the page, and fail if one is over its limit
	@$(SETUP) node browser
	tsx scripts/size.ts "$(PAGE)"

.PHONY: fuzz fuzzer
SECONDS ?= 60
FUZZ := $(SUBLANE_CACHE)/fuzz
HOST = $$(rustc --print host-tuple)
COVERAGE := -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 --cfg fuzzing \
	$(addprefix -Cllvm-args=-sanitizer-coverage-,inline-8bit-counters pc-table trace-compares)
# Naming the target keeps the coverage flags off build scripts.
fuzzer:
	@$(SETUP) rust
	RUSTFLAGS='$(COVERAGE)' cargo build --package sublane-fuzz --profile fuzz --target $(HOST) --target-dir "$(FUZZ)/target"

fuzz: fuzzer ## Fuzz each reader, one to a core; needs a C++ compiler; SECONDS=60 TARGETS='dsh zip'
	@fuzz/run.sh "$(FUZZ)/target/$(HOST)/fuzz/sublane-fuzz" "$(FUZZ)" $(SECONDS) $(TARGETS)

test: lint test-core test-docs test-components test-generator test-plugin test-recordings test-package test-databases test-leptos test-page ## Run every check below that needs no release build

.PHONY: test-release
test-release: size examples ## Check the release build: its size, and the main paths of the package and the page
	@$(SETUP) browser firefox zstd
	$(NODE_TEST) $(ON_EVERY_CORE) js/test/package.test.ts e2e/firefox.test.ts

lint: lint-rust lint-scripts types ## Run rustfmt, clippy, ESLint, Prettier and tsc

lint-rust:
	@$(SETUP) rust linters
	cargo fmt --all --check
	cargo clippy --package sublane-core --package sublane --package sublane-fuzz --no-default-features --all-targets -- -D warnings
	cargo clippy $(WASM) --workspace --exclude sublane-core --exclude sublane-fuzz --all-features --all-targets -- -D warnings

FORMATTED := '**/*.{ts,tsx,js}' style/*.css examples/*/*.css

.PHONY: format
format: ## Format all Rust, TypeScript and CSS
	@$(SETUP) rust linters node
	cargo fmt --all
	prettier --write --log-level warn $(FORMATTED)

lint-scripts:
	@$(SETUP) node
	eslint --max-warnings 0 .
	prettier --check $(FORMATTED)

# The package's source is checked against the bindings that the crate really has.
types: $(BINDINGS)
	@$(SETUP) node
	tsc

test-core: ## Test reading and deriving, natively
	@$(SETUP) rust
	$(TEST_CORE) $(if $(wildcard ../shared),-- --include-ignored)

# Both runs name the same packages, so that they share one build.
ON_SERVER := cargo test --package sublane-core --package sublane --package sublane-server-test --features sublane-server-test/ssr
test-docs: ## Test the examples in the crate's documentation, and rendering on a server
	@$(SETUP) rust
	$(ON_SERVER) --doc
	$(ON_SERVER) --test rendering

test-components: ## Test the components in Chromium
	@$(SETUP) rust wasm browser webdriver
	CHROMEDRIVER="$$(command -v chromedriver)" WASM_BINDGEN_TEST_TIMEOUT=120 cargo test $(WASM) --test components

test-generator: ## Test the generator of large logs
	@$(SETUP) node
	$(NODE_TEST) bench/*.test.ts

.PHONY: serve-leptos test-leptos test-installs
serve-leptos: ## Serve the Leptos example on loopback; PORT=8080
	@$(SETUP) rust wasm trunk
	cd examples/leptos && trunk serve --offline --port $(PORT)

test-leptos: ## Test the Leptos example in Chromium
	@$(SETUP) rust wasm trunk node browser
	cd examples/leptos && trunk build --offline
	$(NODE_TEST) examples/leptos/*.test.ts

test-installs: packages ## Install the package and the crate in four ways, and see a log; not part of `make test`
	@$(SETUP) rust wasm browser
	$(NODE_TEST) scripts/check-installs.ts

.PHONY: test-plugin test-dsh
test-plugin: ## Test both halves of the dsh plugin, without dsh
	@$(SETUP) node
	$(NODE_TEST) integrations/dsh/test/*.test.ts

test-dsh: packages ## Test the plugin in a real dsh, and make docs/images/dsh.png; not part of `make test`
	@$(SETUP) browser dsh
	$(NODE_TEST) integrations/dsh/test/real/*.test.ts

.PHONY: test-recordings test-agents recordings
RECORD := node --import tsx tests/agents/record.ts
test-recordings: command ## Check the command against the kept recordings of real agents; ONLY='codex dsh/timeout'
	$(NODE_TEST) tests/agents/*.test.ts tests/recipes/kept-traces.test.ts

# The fresh recordings stay if the check fails, so that the fault can be looked into.
test-agents: command ## Record the real agents afresh, and check the command; not part of `make test`
	@$(SETUP) dsh agents
	export SUBLANE_RECORDINGS=$$(mktemp -d) && echo "Recording into $$SUBLANE_RECORDINGS" && \
		$(RECORD) "$$SUBLANE_RECORDINGS" $(ONLY) && $(NODE_TEST) tests/agents/recordings.test.ts && rm -r "$$SUBLANE_RECORDINGS"

recordings: command ## Rewrite the kept recordings in tests/agents/recordings; ONLY='codex dsh/timeout'
	@$(SETUP) node dsh agents
	$(RECORD) tests/agents/recordings $(ONLY)

.PHONY: overhead
overhead: command ## Measure what `sublane record` adds to a run of each real agent
	@$(SETUP) agents
	node --import tsx tests/agents/overhead.ts

.PHONY: test-recipes
test-recipes: command ## Run docs/recipes.md with the real SDKs; not part of `make test`
	@$(SETUP) node node24 recipes
	$(NODE_TEST) --test-concurrency=1 tests/recipes/*.test.ts

.PHONY: databases
databases: ## Rewrite the kept OpenCode databases in tests/agents/databases
	@$(SETUP) node node24 agents
	"$(SUBLANE_CACHE)/node24/bin/node" --import tsx tests/agents/databases/record.ts

.PHONY: examples
examples: packages ## Install the React example, with the npm tarball
	cd examples/react && npm install --no-save --ignore-scripts --no-audit --no-fund ../../out/sublane-[0-9]*.tgz

test-package: examples ## Test the npm tarball, the examples and the snippets in docs/embedding.md
	@$(SETUP) browser
	$(NODE_TEST) $(ON_EVERY_CORE) js/test/*.test.ts

.PHONY: test-databases
test-databases: command ## Test the command on OpenCode's and OpenClaw's databases, in Node 24
	@$(SETUP) node24 browser
	"$(SUBLANE_CACHE)/node24/bin/"$(NODE_TEST) js/test/databases/*.test.ts

test-page: dist ## Test the built page in Chromium, and its main path in Firefox
	@$(SETUP) node browser firefox zstd
	$(NODE_TEST) $(ON_EVERY_CORE) e2e/*.test.ts

test-million: $(BUILT_PAGE) ## Reach the last of a million rows in Chromium and Firefox, and the limits above it; not part of `make test`
	@$(SETUP) node browser firefox
	DIST="$(PAGE)" $(NODE_TEST) --test-concurrency=1 e2e/million/*.test.ts
