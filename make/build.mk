# The programs and examples in dist/. Tests share their release profile, so that wasmtime is built once.
.PHONY: demo build tenter slim-hook examples wasm-target

CARGO ?= cargo
GUEST := --profile guest --target wasm32-wasip2
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
EXE := $(if $(filter Windows_NT,$(OS)),.exe)
RUST_EXAMPLES := no-sudo-rust inventory no-console-log

# host/bundled builds its plugins with a Cargo of its own. Told this, that one builds them once for
# all profiles and for Clippy.
BUILD_DIR := $(shell $(CARGO) metadata --no-deps --format-version 1 | sed -n 's/.*"build_directory":"\([^"]*\)".*/\1/p')
ifneq ($(BUILD_DIR),)
export CARGO_BUILD_BUILD_DIR := $(BUILD_DIR)
endif

# Loading shared libraries would be a quarter of a hook's time. The result is still position-independent.
# host/hook/layout/generate explains the linker script.
HOOK_FLAGS := $(if $(filter Linux,$(shell uname)),-C target-feature=+crt-static -C link-arg=-Thost/hook/layout/hot.ld)

demo: tenter ## One scripted session in a scratch project; needs no key
	examples/demo/run dist

build: tenter slim-hook ## dist/tenter, dist/tenter-hook and the Rust examples

tenter: wasm-target
	$(CARGO) build --release
	$(CARGO) build $(GUEST) $(addprefix --package=,$(RUST_EXAMPLES))
	mkdir -p dist/examples
	install $(TARGET_DIR)/release/tenter$(EXE) dist/
	for name in $(RUST_EXAMPLES); do \
	  cp $(TARGET_DIR)/wasm32-wasip2/guest/$$(echo $$name | tr - _).wasm dist/examples/$$name.wasm || exit; \
	done

slim-hook: wasm-target
	$(CARGO) rustc --profile hook --package tenter-hook --bin tenter-hook --features slim -- $(HOOK_FLAGS)
	mkdir -p dist
	install $(TARGET_DIR)/hook/tenter-hook$(EXE) dist/

examples: tenter go ## Adds the other languages' examples to dist/examples
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	for project in $(dir $(wildcard examples/no-sudo-*/tenter-plugin.toml)); do \
	  tests/in-home "$$home" dist/tenter build --tools $(TOOLS) $$project && \
	  cp $$project/build/*.wasm dist/examples/$$(basename $$project).wasm || exit; \
	done

add-target = test -d "$$(rustc --print target-libdir --target $(1))" || rustup target add $(1)
wasm-target:
	@$(call add-target,wasm32-wasip2)
