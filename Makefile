# migrated_fynedo tells Fyne that all our drawing happens on its goroutine.
GOFLAGS += -tags=migrated_fynedo
export GOFLAGS

LINT_VERSION = v2.12.2
LINT = $(or $(shell command -v golangci-lint),go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION))

PREFIX ?= /usr/local
WINDOWS = GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc

.PHONY: build run test lint bench docs install dist dist-windows

build:
	@.ci/packages build
	go build -o bin/ ./cmd/...

run:
	@.ci/packages build
	go run ./cmd/spoon $(FILE)

test:
	@.ci/packages test
	LANG=en_US.UTF-8 go test -count=1 -timeout 30m ./...
	go test -race ./engine/trans

lint:
	$(LINT) run --timeout 30m ./...

bench:
	go test -run '^$$' -bench . -benchtime 3x ./...

docs:
	rm -rf docs/reference
	go run ./engine/reference/generate docs/reference

install: build
	assets/packaging/package install bin "$(PREFIX)"

dist: build
	assets/packaging/package linux bin dist

# The designer is linked again, so that it opens no console.
dist-windows:
	$(WINDOWS) go build -o bin/windows/ ./cmd/...
	$(WINDOWS) go build -o bin/windows/ -ldflags -H=windowsgui ./cmd/spoon
	assets/packaging/package windows bin/windows dist
