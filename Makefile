PREFIX ?= /usr/local
CARGO ?= cargo
BINARY = $(or $(CARGO_TARGET_DIR),target)/release/clinfo
NEED = tests/tools/apt-install
CLIPPY_ALL = $(CARGO) clippy --locked --all-targets --test ports -- -D warnings
# A macro declares the causes, so `cargo fmt` does not find them.
CHECK_FORMAT = $(CARGO) fmt --check && rustfmt --edition 2024 --check src/doctor/causes/*.rs
DRIVERS = ocl-icd-libopencl1 pocl-opencl-icd mesa-opencl-icd
SCRIPTS = .ci/run tests/tools/* tests/bench-groups/* tests/recipes/cluster tests/data/doctor/real/stage.sh tests/ports/*.sh \
	tests/ports/run tests/ports/emulate tests/ports/make-zip debian/make-deb debian/vendor debian/update-copyright debian/tests/pocl

.PHONY: build run quick test test-tools lint man install deb test-deb test-ports dist bench

build:
	@command -v cc >/dev/null || $(NEED) gcc libc6-dev
	$(CARGO) build --release --locked

# Status 3 with nothing listed is a missing loader or a crash. Only an empty list calls for PoCL.
run: build
	@if $(BINARY) -l 2>&1 | grep -q 'no OpenCL loader'; then \
		echo 'No OpenCL loader is installed.' >&2; $(NEED) ocl-icd-libopencl1; fi
	@if list=$$($(BINARY) -l 2>/dev/null) && [ -z "$$list" ]; then \
		echo 'No OpenCL driver is present. Installing PoCL, which runs on the CPU.' >&2; \
		$(NEED) pocl-opencl-icd; fi
	@$(BINARY)

# For use after each small change. It needs no driver.
quick:
	$(CHECK_FORMAT)
	$(CLIPPY_ALL)
	$(CARGO) test --locked --quiet --lib

test-tools:
	@$(NEED) gcc libc6-dev bsdutils util-linux fish jq clinfo oclgrind ocl-icd-opencl-dev $(DRIVERS) \
		python3-junitparser pdsh clustershell ansible-core openssh-client perl zsh mandoc tmux iproute2 clpeak strace
	@tests/tools/fetch-downloads

test: test-tools
	$(CARGO) test --locked
	$(CARGO) test --locked --no-default-features --doc

lint:
	@$(NEED) shellcheck
	$(CHECK_FORMAT)
	$(CLIPPY_ALL)
	$(CARGO) clippy --locked --no-default-features -- -D warnings
	$(CARGO) clippy --locked --no-default-features --features probe --lib --example devices -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --locked --no-deps
	shellcheck -x $(SCRIPTS)

man:
	rm -f man/*.1
	$(CARGO) run --quiet --locked -- generate man man

# Builds only if there is no binary, so that `make && sudo make install` needs no Rust for root.
$(BINARY):
	$(MAKE) build

SHARE = $(DESTDIR)$(PREFIX)/share
# A cross build names a binary that runs here.
GENERATOR ?= $(BINARY)
ZSH_COMPLETIONS ?= site-functions

install: $(BINARY)
	install -D -m 755 $(BINARY) '$(DESTDIR)$(PREFIX)/bin/clinfo'
	install -D -m 644 -t '$(SHARE)/man/man1' man/*.1
	made=$$(mktemp -d) && trap 'rm -rf "$$made"' EXIT && $(GENERATOR) generate completions "$$made" && \
	install -D -m 644 "$$made/clinfo.bash" '$(SHARE)/bash-completion/completions/clinfo' && \
	install -D -m 644 "$$made/_clinfo" '$(SHARE)/zsh/$(ZSH_COMPLETIONS)/_clinfo' && \
	install -D -m 644 "$$made/clinfo.fish" '$(SHARE)/fish/vendor_completions.d/clinfo.fish'

deb:
	debian/make-deb

# Unpacked, not installed: the package replaces the original clinfo, which the tests compare with.
# Optimising would take longer than all the rest, and `make test` runs the same unit tests.
DEB_CHECK = nocheck
test-deb:
	DEB_BUILD_OPTIONS='noopt noautodbgsym $(DEB_CHECK)' DPKG_DEB_COMPRESSOR_LEVEL=1 DEB_DIRECTORY=target/test-deb \
		debian/make-deb --compression-level=1
	@$(NEED) lintian jq ocl-icd-libopencl1 pocl-opencl-icd
	lintian --fail-on error,warning target/test-deb/*.changes
	rm -rf target/test-deb/root && dpkg-deb -x target/test-deb/clinfo-rs_*.deb target/test-deb/root
	cd / && PATH="$(CURDIR)/target/test-deb/root/usr/bin:$$PATH" '$(CURDIR)/debian/tests/pocl'

test-ports:
	tests/ports/run

dist:
	tests/ports/make-zip

bench: build
	@$(NEED) hyperfine time jq clinfo clpeak $(DRIVERS)
	$(CARGO) build --release --locked --example scripted_driver
	tests/tools/bench
