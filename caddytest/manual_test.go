package caddytest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// repositoryFiles reads the files that match, by their paths from the root.
func repositoryFiles(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("..", pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files[strings.TrimPrefix(filepath.ToSlash(path), "../")] = string(text)
		}
	}
	return files
}

func TestEveryDocumentedCaddyfileIsValid(t *testing.T) {
	t.Parallel()
	caddyfiles := repositoryFiles(t, "Caddyfile.example", "examples/*.caddyfile", "examples/*/Caddyfile")
	block := regexp.MustCompile("(?s)```caddyfile\n(.*?)```")
	for name, text := range repositoryFiles(t, "README.md", "docs/*.md") {
		for i, match := range block.FindAllStringSubmatch(text, -1) {
			caddyfiles[fmt.Sprint(name, " ", i+1)] = match[1]
		}
	}
	for name, text := range caddyfiles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			s.configure(text)
			validate := s.command("validate", "--config", filepath.Join(s.Dir, "Caddyfile"))
			validate.Dir, validate.Env = "..", append(validate.Env, "CRAWLER_TOKEN=token", "ALGOLIA_KEY=key")
			if output, err := validate.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}

// The example fronts the manual, so its crawl also finds the manual's broken links.
func TestTheExampleServesTheManual(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	example := repositoryFiles(t, "Caddyfile.example")["Caddyfile.example"]
	s := startCaddy(t, strings.Replace(example, "localhost:8080 {", "localhost:{port} {\nroot * {root}", 1), "root", root)
	s.waitReady()
	routes := []string{"/"}
	for name := range repositoryFiles(t, "CHANGELOG.md", "docs/*.md") {
		routes = append(routes, "/"+strings.TrimSuffix(name, ".md")+".html")
	}
	s.expectRoutes(routes...)
	for _, skip := range s.status()[0].Skipped {
		if strings.Contains(skip.Reason, "404") {
			t.Errorf("a link leads to %s", skip.Path)
		}
	}
	s.get("/docs/search.md").expect(t, 200, "# Search")
	s.call("search_docs", `{"query": "private site"}`).expect(t, 200, "/docs/security.html#private-sites")
	s.get("/go.mod").expect(t, 404)
	if !strings.Contains(s.log.String(), s.URL+"/") {
		t.Error("the log does not give the URL to open")
	}
}
