REFEREE := bin/referee
# Each tool has a module file of its own, so that its dependencies are not ours.
BUF := go tool -modfile=.ci/buf.mod buf
LINT := go tool -modfile=.ci/lint.mod golangci-lint
TESTFLAGS ?= -race
FUZZTIME ?= 5m

.PHONY: build test corpus weights bench bench-engines bench-server fuzz demo gate lint format proto proto-check clients clients-check dist dist-check release-baseline

build:
	go build -o $(REFEREE) ./cmd/referee

# The race detector makes tests several times as slow, so it watches the packages that share work between goroutines.
# Those of the service run every engine.
CONCURRENT := /internal/(base|check|service|door/server|door/mcp|code/(facts|lab))(/|$$)
test:
	go test $(TESTFLAGS) -timeout 30m -skip '^TestCorpus' $$(go list ./... | grep -E '$(CONCURRENT)')
	go test $(filter-out -race,$(TESTFLAGS)) -timeout 30m -skip '^TestCorpus' $$(go list ./... | grep -vE '$(CONCURRENT)')

# Needs the outside test files in ../shared, and redocly on PATH.
corpus:
	REFEREE_NO_SKIP=1 go test -count=1 -run '^TestCorpus' $$(git grep -l '^func TestCorpus' -- '*_test.go' | sed 's|^|./|; s|/[^/]*$$||' | sort -u)

# Refits the weights that rank inferred operations, and prints how accurate generation is.
weights:
	go run ./internal/dev/referee-accuracy $(or $(REFEREE_SHARED),../shared)/corpus/specs internal/spec/infer/rank/weights.txt

# docs/performance.md says what each of these measures.
bench:
	.ci/bench

bench-engines:
	go test -p 1 ./internal/engine/generate ./internal/engine/gate ./internal/engine/behavior ./internal/engine/trace -run '^$$' -benchtime 5x \
		-bench 'LargestSpec|FileLevelChecks|WholeGate|TenFunctions|FiftyOperations|FiveHundredRequirements'
	go test ./internal/service -run '^$$' -bench Reruns -benchtime 3x -timeout 1h

bench-server:
	go test ./internal/dev/faults -run '^$$' -bench . -benchtime 1x

fuzz:
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while read -r file target; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x || exit; \
	done

demo: build
	$(REFEREE) generate testdata/examples/orders/spec.md --out work/demo/orders --quiet
	$(REFEREE) validate work/demo/orders/openapi.yaml --source testdata/examples/orders/spec.md --quiet
	$(REFEREE) generate testdata/examples/borrow-a-book/UC-LIB-001-borrow-a-book.md --out work/demo/library --quiet
	$(REFEREE) validate work/demo/library/UC-LIB-001-borrow-a-book.openapi.yaml \
		--source testdata/examples/borrow-a-book/UC-LIB-001-borrow-a-book.md --quiet

# Referee's own gate, on all of Referee.
gate: build
	$(REFEREE) gate --all --mode pro --debt-file '' --verbose $(GATEFLAGS)

lint:
	$(LINT) run ./...
	go vet ./...

format:
	$(LINT) fmt ./...
	$(BUF) format --write

proto:
	$(BUF) generate

proto-check:
	$(BUF) lint
	.ci/breaking
	$(BUF) format --diff --exit-code
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(BUF) generate --output "$$fresh" && diff -r gen "$$fresh/gen"

# Archives in work/dist: for this machine, or for PLATFORMS="linux/arm64 windows/amd64".
dist:
	.ci/dist $(PLATFORMS)

# Needs zig and Wine.
dist-check:
	.ci/dist-check

# Records what this release promises. docs/releases.md says when.
release-baseline:
	$(BUF) build --exclude-source-info --output .ci/released-api.binpb
	go test ./internal/door/cli -count=1 -run '^TestSurface' -record
	go test ./internal/base/version -count=1 -record

# Needs Node.js, Python, a JDK and Maven. Writes only under work/clients.
clients:
	.ci/clients/generate

clients-check: build clients
	.ci/clients/check $(REFEREE)
