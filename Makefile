GOLANGCI_LINT := bin/golangci-lint-v2.15.0

.PHONY: test lint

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

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv bin/golangci-lint $@
