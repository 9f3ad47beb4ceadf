package caddytest

import (
	"path/filepath"
	"strings"
	"testing"
)

const canalAPI = `{"openapi": "3.1.0", "info": {"title": "Canal API"}, "paths": {"/locks/{id}": {"$ref": "lock.json"},
	"/boats": {"get": {"tags": ["boats"], "operationId": "boats/list", "summary": "List the narrowboats"}}}}`

// scriptBuiltSite has a page of each kind whose text is in another file.
func scriptBuiltSite() map[string]string {
	return map[string]string{
		"index.html": htmlPage("Canal", "<p>All about the canal.</p>"+
			links("/api/", "/book/", "/usage.html", "/UPGRADING.md", "/tolls.txt", "/usage.md", "/_sources/usage.rst.txt", "/tolls.html", "/far.html")),
		"api/index.html":  `<!doctype html><title>Swagger UI</title><div id="swagger-ui"></div><script src="init.js"></script><script src="swagger-ui-bundle.js"></script>`,
		"api/init.js":     `window.onload = () => SwaggerUIBundle({url: "/spec/canal.json", dom_id: "#swagger-ui"})`,
		"spec/canal.json": canalAPI,
		"spec/lock.json":  `{"put": {"tags": ["locks"], "operationId": "openLock", "summary": "Open a sluice"}}`,
		"far.html":        `<!doctype html><title>Far API</title><redoc spec-url="https://api.invalid/far.json"></redoc>`,

		"book/index.html": `<!doctype html><html lang="en"><div id="app"></div><script>window.$docsify = {name: "Book", basePath: "text", loadSidebar: true}</script>` +
			`<script src="docsify.min.js"></script>`,
		"book/text/README.md":       "# The book\n\nIt is for those who are new to boats.",
		"book/text/_sidebar.md":     "- [Start](/)\n- [Mooring](crew/mooring.md)\n- [Pay](staff/pay.md)\n- [Lost](lost.md)\n- [Deutsch](/de/)",
		"book/text/de/README.md":    "# Das Buch\n\nEs ist für alle, die neu an Bord sind. Mehr zum [Anlegen](de/anlegen.md).",
		"book/text/de/anlegen.md":   "# Anlegen\n\nFahren Sie langsam heran.",
		"book/text/crew/mooring.md": "# Mooring\n\nCome in slowly.\n\n## Knots\n\nUse a lighterman hitch.",
		"book/text/staff/pay.md":    "# Pay\n\nKeepers earn ninety guineas.",

		"usage.html":             htmlPage("Usage", "<p>Wind the paddle with a windlass, and wait for the water.</p>"),
		"usage.md":               "# Usage\n\nWind the paddle with a windlass, and wait for the water.",
		"_sources/usage.rst.txt": "Usage\n=====\n\nWind the paddle with a **windlass**, and wait for the water.",
		"UPGRADING.md":           "# Upgrade notes\n\nVersion 3 renames the towpath.",
		"tolls.html":             htmlPage("Tolls", "<p>Pay at the office before you set out.</p>"),
		"tolls.txt":              "Toll table\n\nCoal costs a farthing for each ton and mile.",
	}
}

func TestPagesBuiltFromOtherFiles(t *testing.T) {
	t.Parallel()
	root := writeFiles(t, scriptBuiltSite())
	s := startCaddy(t, `http://localhost:{port} {
		webmcp
		root * {root}
		@guest {
			header Cookie role=guest
			path /spec/canal.json /book/text/staff/* /UPGRADING.md
		}
		@crew {
			header Cookie role=crew
			path /spec/lock.json
		}
		respond @guest 403
		respond @crew 403
		file_server
	}`, "root", root)
	s.waitReady()

	t.Run("they are listed once", func(t *testing.T) {
		s.get("/llms.txt").expect(t, 200, "[Canal API]", "[Mooring]("+s.URL+"/book/crew/mooring.md)", "[Upgrade notes]", "[Toll table]", "!_sources", "!Lost")
		s.get("/llms.txt").expect(t, 200, "/de/llms.txt", "!#/")
		s.get("/book/de/llms.txt").expect(t, 200, "[Anlegen]("+s.URL+"/book/de/anlegen.md)")
		if full := s.get("/llms-full.txt").expect(t, 200, "Open a sluice", "lighterman", "towpath", "farthing"); strings.Count(full.Body, "and wait for the water") != 1 {
			t.Errorf("a page is repeated:\n%s", full.Body)
		}
	})
	t.Run("a hit can be read", func(t *testing.T) {
		for query, link := range map[string]string{
			"open a sluice": "/api/#/locks/openLock", "boats/list": "/api/#/boats/boats/list", "lighterman": "/book/#/crew/mooring?id=knots",
			"towpath": "/UPGRADING.md", "farthing": "/tolls.txt",
		} {
			s.call("search_docs", `{"query": "`+query+`"}`).expect(t, 200, `"link":"`+link+`"`)
			s.call("get_page", `{"routePath": "`+link+`"}`).expect(t, 200, query[1:])
		}
		s.get("/book/crew/mooring.md").expect(t, 200, "# Mooring")
		s.get("/book/", "Accept: text/markdown").expect(t, 200, "new to boats")
		s.get("/UPGRADING.md").expect(t, 200, "!llms.txt")
		s.call("get_page", `{"routePath": "/book/#/lost"}`).expect(t, 404)
	})
	t.Run("a description on another host is linked", func(t *testing.T) {
		s.get("/far.md").expect(t, 200, "<https://api.invalid/far.json>")
	})
	t.Run("a refused file gives none of its text", func(t *testing.T) {
		for role, secrets := range map[string][]string{"guest": {"narrowboats", "sluice", "guineas", "towpath"}, "crew": {"sluice"}} {
			cookie := "Cookie: role=" + role
			for _, secret := range secrets {
				s.call("search_docs", `{"query": "`+secret+`"}`, cookie).expect(t, 200, `!"link"`)
				for _, r := range []reply{
					s.get("/llms-full.txt", cookie), s.get("/llms.txt", cookie),
					s.get("/api/index.md", cookie), s.get("/book/staff/pay.md", cookie), s.get("/UPGRADING.md.md", cookie),
					s.call("get_page", `{"routePath": "/api/#/locks/openLock"}`, cookie), s.call("get_page", `{"routePath": "/book/#/staff/pay"}`, cookie),
				} {
					if strings.Contains(r.Body, secret) {
						t.Errorf("the %s reads of %s:\n%s", role, secret, r.Body)
					}
				}
			}
			s.call("search_docs", `{"query": "lighterman"}`, cookie).expect(t, 200, "Mooring")
		}
		s.get("/api/index.md", "Cookie: role=guest").expect(t, 403)
		s.get("/api/index.md", "Cookie: role=crew").expect(t, 200, "narrowboats")
	})
	t.Run("an edit shows", func(t *testing.T) {
		writeFile(t, filepath.Join(root, "spec/lock.json"), `{"put": {"summary": "Swing the balance beam"}}`)
		writeFile(t, filepath.Join(root, "book/text/crew/mooring.md"), "# Mooring\n\nUse a bollard.")
		s.get("/api/index.md").expect(t, 200, "balance beam", "!sluice")
		s.get("/book/crew/mooring.md").expect(t, 200, "bollard")
		s.refresh()
		s.call("search_docs", `{"query": "balance beam"}`).expect(t, 200, "/api/#/default/put_locks__id_")
	})
}
