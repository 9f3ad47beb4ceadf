package caddytest

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCP(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, "http://docs.example.com:{port} {\nwebmcp\nroot * {root}\nfile_server\n}", "root", writeFiles(t, manual()))
	s.waitReady()
	s.URL = s.expand("http://docs.example.com:{port}") // a public name, on a loopback socket
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.URL + "/_webmcp/mcp", HTTPClient: loopback}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatalf("%+v: %v", tool, err)
		}
		names = append(names, tool.Name)
	}
	if want := []string{"get_page", "get_site_info", "grep_docs", "list_pages", "search_docs"}; !slices.Equal(names, want) {
		t.Errorf("the tools are %q, want %q", names, want)
	}
	call := func(name string, input map[string]any) (texts []string, isError bool) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: input})
		if err != nil {
			t.Fatal(err)
		}
		for _, content := range result.Content {
			texts = append(texts, content.(*mcp.TextContent).Text)
		}
		return texts, result.IsError
	}
	if texts, _ := call("search_docs", map[string]any{"query": "paraffin"}); texts[0] != s.call("search_docs", `{"query": "paraffin"}`).Body {
		t.Errorf("MCP and HTTP differ: %s", texts[0])
	}
	if texts, _ := call("get_site_info", nil); !strings.Contains(texts[0], `"title":"Lantern"`) {
		t.Errorf("got %q", texts)
	}
	texts, _ := call("get_page", map[string]any{"routePath": "/guide/install"})
	if !strings.HasPrefix(texts[0], "# Install\n\n") || !strings.Contains(texts[1], `"id":"linux"`) || strings.Contains(texts[1], "markdown") {
		t.Errorf("want Markdown, and then the rest as JSON; got %q", texts)
	}
	for _, input := range []map[string]any{{"routePath": "/guide/instal"}, {"route": "/"}} {
		if texts, isError := call("get_page", input); !isError || !strings.Contains(texts[0], "/guide/install.html") && !strings.Contains(texts[0], "routePath") {
			t.Errorf("%v gives %q", input, texts)
		}
	}
}
