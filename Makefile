GOLANGCI_LINT := bin/golangci-lint-v2.15.0
NFPM := bin/nfpm-v2.48.0

.PHONY: test lint dist cross

test: node_modules
	@command -v chromium chromium-browser google-chrome >/dev/null || \
		echo "Chromium is missing, so the browser tests are skipped. Install version 156 or later: apt-get install chromium"
	go test -race -timeout 12m ./...
	npm test --if-present

# With -race, the linter reuses the packages that the tests have compiled.
lint: node_modules $(GOLANGCI_LINT)
	go mod tidy -diff
	GOFLAGS="$$(go env GOFLAGS) -race" $(GOLANGCI_LINT) run
	npm run lint
	npm run typecheck
	npm run check-dist

# An archive for GOOS and GOARCH, and for Linux a Debian package, in dist/.
dist: export GOOS ?= $(shell go env GOHOSTOS)
dist: export GOARCH ?= $(shell go env GOHOSTARCH)
dist: export VERSION ?= $(shell sed -n 's/^  "version": "\(.*\)",/\1/p' package.json)
dist: NAME = caddy-webmcp_$(VERSION)_$(GOOS)_$(GOARCH)
dist: export STAGE = bin/$(NAME)
dist: $(NFPM)
	rm -rf $(STAGE)
	mkdir -p $(STAGE) dist
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o $(STAGE)/ ./cmd/caddy
	cp -R LICENSE README.md CHANGELOG.md docs packaging/Caddyfile packaging/caddy-webmcp.service $(STAGE)
	tar -czf dist/$(NAME).tar.gz -C bin $(NAME)
	if [ $(GOOS) = linux ]; then $(NFPM) package --config packaging/nfpm.yaml --packager deb --target dist/; fi

# Compiles all of Caddy three times, which is why it is no part of test.
cross:
	GOOS=windows GOARCH=amd64 go build .
	GOOS=darwin GOARCH=arm64 go build .
	GOOS=linux GOARCH=arm64 go build .

$(NFPM):
	GOOS= GOARCH= GOBIN="$(CURDIR)/bin" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0
	mv bin/nfpm $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv bin/golangci-lint $@
