package caddytest

import (
	"testing"
)

func portalFiles() map[string]string {
	files := map[string]string{"index.html": `<!doctype html><title>Acme</title><main><h1>Acme</h1><p>All our manuals.</p>` + links("/db/", "/cli/") + `</main>`}
	for folder, name := range map[string]string{"db": "Otter DB", "cli": "Heron CLI"} {
		for file, title := range map[string]string{"index": "Overview", "install": "Install"} {
			files[folder+"/"+file+".html"] = `<!doctype html><title>` + title + " | " + name + `</title><main><h1>` + title + `</h1><p>How to unpack ` +
				name + " in " + title + `.</p>` + links("/"+folder+"/install.html") + `</main>`
		}
	}
	return files
}

func TestAPortalWithConfiguredNames(t *testing.T) {
	t.Parallel()
	s := startProxy(t, startFiles(t, portalFiles()), "title Acme docs\ndescription \"Every manual.\"\ninstructions <<TEXT\nCite links.\nNever guess.\nTEXT")
	s.waitReady()
	s.get("/llms.txt").expect(t, 200, "# Acme docs\n\n> Every manual.\n\nCite links.\nNever guess.\n", "[Otter DB]("+s.URL+"/db/llms.txt)", "[Heron CLI]", "!install")
	s.get("/cli/llms.txt").expect(t, 200, "# Heron CLI\n", "Never guess.", "/cli/install.html.md", "!Otter", "!Acme")
	s.get("/cli/llms-full.txt").expect(t, 200, "unpack Heron CLI in Install", "!Otter")
	s.get("/llms-full.txt").expect(t, 200, "unpack Heron CLI in Install", "unpack Otter DB in Install")
	s.call("search_docs", `{"query": "unpack"}`).expect(t, 200, `"group":"Acme docs"`, `"product":"Otter DB"`, `"product":"Heron CLI"`)
	s.call("search_docs", `{"query": "unpack", "path": "/cli/"}`).expect(t, 200, `"product":"Heron CLI"`, "!Otter")
	s.call("get_site_info", `{}`).expect(t, 200, `"title":"Acme docs"`, `"instructions":"Cite links.`, `{"title":"Otter DB"`, `"path":"/cli/"`)
}
