# Needs Rust and make. Each target installs whatever else it uses.

SHELL := bash
PORT ?= 8080
export TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/faultfinder/tools
export PATH := $(TOOLS)/bin:$(TOOLS)/trunk/bin:$(TOOLS)/rust/bin:$(TOOLS)/binaryen/bin:$(TOOLS)/esbuild/bin:$(TOOLS)/node/bin:$(PATH)

# One profile for everything, so that Burn is compiled once for each target.
CARGO_FLAGS := --release --locked
WEB_PACKAGES := -p faultfinder-app -p faultfinder-kernels -p faultfinder-worker
BUILT := $(or $(CARGO_TARGET_DIR),target)/release
SITE_TESTS := cargo test $(CARGO_FLAGS) -p faultfinder-site-tests -- --test-threads=1

.PHONY: serve dist page package check test test-full bench lint web-tools
.NOTPARALLEL:

serve: web-tools
	scripts/serve.sh $(PORT)

dist: web-tools
ifeq ($(GPU_WORKER),no)
	grep -v worker-webgpu index.html >cpu-only.html
	trunk build --html-output index.html cpu-only.html
else
	trunk build
endif

# For a program that `cargo install` built. BESIDE is its folder.
page: dist
	test -x "$(BESIDE)/faultfinder"
	rm -rf "$(BESIDE)/faultfinder-page.new"
	cp -R "$(BUILT)/faultfinder-page" "$(BESIDE)/faultfinder-page.new"
	rm -rf "$(BESIDE)/faultfinder-page"
	mv "$(BESIDE)/faultfinder-page.new" "$(BESIDE)/faultfinder-page"

package: dist
	scripts/package.sh "$(BUILT)" "$(BUILT)"

# The tests that need neither Burn nor a browser.
check:
	cargo test --locked --quiet -p faultfinder-engine -p faultfinder-diagrams --features author

test: lint dist
	cargo test $(CARGO_FLAGS)
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=$(CURDIR)/scripts/run-wasm-tests.sh \
		cargo test $(CARGO_FLAGS) -p faultfinder-kernels --lib --target wasm32-unknown-unknown
	scripts/install.sh browser nginx
	$(SITE_TESTS)

test-full: test
	cargo test $(CARGO_FLAGS) -- --ignored
	scripts/install.sh firefox webkit
	$(SITE_TESTS) --ignored

bench: dist
	scripts/install.sh browser node_packages
	benches/run

lint:
	scripts/install.sh wasm_target linters node_packages
	cargo fmt --all --check
	shellcheck scripts/*.sh .ci/run
	web/node_modules/.bin/eslint --max-warnings 0
	web/node_modules/.bin/stylelint --config web/stylelint.config.js web/*.css
	web/node_modules/.bin/tsc -p web/tsconfig.json
	web/node_modules/.bin/tsc -p web/tsconfig.worker.json
	benches/lint
	cargo clippy $(CARGO_FLAGS) --workspace --all-targets -- -D warnings
	cargo clippy $(CARGO_FLAGS) $(WEB_PACKAGES) --all-targets --all-features --target wasm32-unknown-unknown -- -D warnings

# Trunk runs Cargo offline, so the crates are fetched first.
web-tools:
	scripts/install.sh wasm_target trunk wasm_bindgen wasm_opt esbuild
	cargo fetch --locked
