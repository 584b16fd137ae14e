VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORM := $(shell go env GOOS)-$(shell go env GOARCH)
LDFLAGS  := -s -X terrarium/internal/product.release=$(VERSION)
LINTER   := .cache/golangci-lint-v2.15.0/golangci-lint
VENV     := .cache/venv
ON_PATH  := PATH="$(CURDIR)/bin:$$PATH"

.PHONY: build demo test test-integration fuzz lint bench dist clean

# Only the server needs C. Without it a client starts a tenth sooner.
build:
	go build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/terrarium
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o bin/ $(filter-out ./cmd/terrarium,$(wildcard ./cmd/*))

demo: build
	$(ON_PATH) examples/weekly-sales/demo.sh

test: build $(VENV)/installed
	go test ./...
	$(ON_PATH) $(VENV)/bin/pytest -q python/tests

# Each folder under integration adds its own target to this one.
test-integration:
include $(wildcard integration/*/test.mk)

# Runs each fuzz target for FUZZTIME. FUZZFLAGS holds more flags for go test.
FUZZTIME ?= 10m
fuzz:
	grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' internal | sed 's|/[^/]*:func||' | while read package target; do \
		echo $$target && go test ./$$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $(FUZZFLAGS) || exit; \
	done

lint: $(LINTER) $(VENV)/installed
	$(LINTER) run
	$(VENV)/bin/ruff check --config python/pyproject.toml .
	$(VENV)/bin/ruff format --check --config python/pyproject.toml .
	cd python && ../$(VENV)/bin/mypy

# BENCH holds flags, such as BENCH='-only rollup -runs 3'.
bench: build .cache/postgres/bin/psql
	python3 -m venv .cache/bench-venv
	.cache/bench-venv/bin/pip install -q ./python 'psycopg[binary]' 'sqlglot[c]'
	$(ON_PATH) go run ./bench -postgres .cache/postgres -python "$(CURDIR)/.cache/bench-venv/bin/python" $(BENCH)

dist: build
	rm -rf dist && mkdir -p dist/terrarium-$(VERSION)-$(PLATFORM)
	cp -R bin docs examples python LICENSE README.md CHANGELOG.md CONTRIBUTING.md dist/terrarium-$(VERSION)-$(PLATFORM)
	tar -C dist --exclude __pycache__ --exclude '.*_cache' -czf dist/terrarium-$(VERSION)-$(PLATFORM).tar.gz terrarium-$(VERSION)-$(PLATFORM)

clean:
	rm -rf bin dist .cache

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

$(VENV)/installed: python/pyproject.toml python/dialect/pyproject.toml
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install -q -e './python[dev]' -e ./python/dialect
	touch $@

.cache/postgres/bin/psql:
	micromamba create -y -q -p "$(CURDIR)/.cache/postgres" -c conda-forge postgresql
