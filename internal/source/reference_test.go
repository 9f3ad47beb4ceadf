package source

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

const locks = `{"openapi": "3.1.0", "info": {"title": "Canal API"}, "paths": {
	"/locks/{id}": {"put": {"tags": ["Locks & Gates"], "operationId": "openLock", "summary": "Open a lock"}},
	"/boats/{id}/crew": {"get": {"summary": "List the crew"}}}}`

func swaggerUI(config string) string {
	return `<title>Swagger UI</title><div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>
		<script>window.onload = () => { window.ui = SwaggerUIBundle(` + config + `) }</script>`
}

func anchors(p *page.Page) (ids []string) {
	for _, s := range p.Sections {
		if s.Depth == 3 && !s.Unanchored {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

func TestViewers(t *testing.T) {
	site := files{
		"/api/locks.json": locks, "/v3/docs?group=locks": locks,
		"/api/config":  `{"urls": [{"name": "Locks", "url": "/v3/docs?group=locks"}]}`,
		"/api/init.js": `var options = {"swaggerDoc": ` + locks + `}; var own = {spec: options.swaggerDoc, url: location.origin}; SwaggerUIBundle(own)`,
		"/api/spec.js": `var spec = ` + locks,
	}
	swagger := []string{"/Locks & Gates/openLock", "/default/get_boats__id__crew"}
	redoc := []string{"tag/Locks-and-Gates/operation/openLock", "/paths/~1boats~1{id}~1crew/get"}
	scalar := []string{"tag/locks-gates/PUT/locks/{id}", "GET/boats/{id}/crew"}
	elements := []string{"/operations/openLock", "/paths/boats-id--crew/get"}
	for _, c := range []struct {
		shell string
		want  []string
	}{
		{swaggerUI(`{url: "locks.json", dom_id: "#swagger-ui"}`), swagger},
		{swaggerUI(`{url: "https://DOCS.test/api/locks.json"}`), swagger},
		{swaggerUI(`{url: "https://petstore.test/a.json", configUrl: "config"}`), swagger},
		{swaggerUI(`{spec: ` + locks + `}`), swagger},
		{`<script src="spec.js"></script>` + swaggerUI(`{spec}`), swagger},
		{`<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script><script src="init.js"></script>`, swagger},
		{`<base href="/v3/"><REDOC SPEC-URL=" docs?group=locks "></REDOC>`, redoc},
		{`<div id="r">Loading</div><script>Redoc.init("locks.json", {}, document.getElementById("r"))</script>`, redoc},
		{`<div id="r"><h1>Canal API</h1><button>put</button></div><script>const state = {"spec": {"data": ` + locks + `}};
			var container = document.getElementById("r"); Redoc.hydrate(state, container)</script>`, redoc},
		{`<div id="app"></div><script>Scalar.createApiReference("#app", {url: "locks.json"})</script>`, scalar},
		{`<script id="api-reference" data-url="locks.json"></script>`, scalar},
		{`<script id="api-reference" data-configuration='{"spec": {"url": "locks.json"}}'></script>`, scalar},
		{`<script id="api-reference" type="application/json">` + locks + `</script>`, scalar},
		{`<elements-api apiDescriptionUrl="locks.json" router="hash"/>`, elements},
		{`<elements-api apiDescriptionDocument="` + html.EscapeString(locks) + `"></elements-api>`, elements},
		{`<rapi-doc spec-url="locks.json"></rapi-doc>`, []string{"put-/locks/-id-", "get-/boats/-id-/crew"}},
	} {
		p := site.page(t, c.shell, "/api/")
		if got := anchors(p); !slices.Equal(got, c.want) || p.Title != "Canal API" || p.Kind != page.Article || p.Problem != "" {
			t.Errorf("%.150s\ngives %q, the %s %q, %s", c.shell, got, p.Kind, p.Title, p.Problem)
		}
	}
}

func TestAViewerAmongProse(t *testing.T) {
	const shell = `<main><h1>Calling us</h1><p>Ask for a key first.</p></main><redoc spec-url="/a.json"></redoc>`
	expect(t, files{"/a.json": locks}.page(t, shell, "/").Markdown, "# Calling us\n\nAsk for a key first.", "### Open a lock")
	if p := (files{"/a.json": refused}).page(t, shell, "/"); p.Kind != page.Article || !strings.Contains(p.Problem, "refused") {
		t.Errorf("with the description refused: %+v", p.Summary)
	}
}

func TestEachOfSeveralDescriptionsIsAPage(t *testing.T) {
	site := files{"/a.json": locks, "/b.json": strings.ReplaceAll(locks, "Canal", "River")}
	for shell, other := range map[string]string{
		swaggerUI(`{urls: [{name: "A a", url: "a.json"}, {name: "B", url: "b.json"}], "urls.primaryName": "B"}`):                         "/?urls.primaryName=A+a",
		`<script>Scalar.createApiReference("#app", {sources: [{title: "A a", url: "a.json"}, {url: "b.json", default: true}]})</script>`: "/?api=a-a",
	} {
		first, second := site.page(t, shell, "/"), site.page(t, shell, other)
		if first.Title != "River API" || !slices.Contains(first.Links, other) || second.Title != "Canal API" || !slices.Contains(second.Links, "/") {
			t.Errorf("%s has links %q, and %s has %q", first.Title, first.Links, second.Title, second.Links)
		}
	}
}

func TestAnUnreadableDescriptionGivesItsCause(t *testing.T) {
	site := files{"/a.json": locks, "/broken.yaml": "a: [1", "/other.json": `{"asyncapi": "3.0.0"}`, "/staff.json": refused}
	for config, cause := range map[string]string{
		`{url: "https://api.test/a.json"}`: "https://api.test/a.json could not be read: it is on another host",
		`{url: "gone.json"}`:               "/gone.json could not be read: the site answered 404",
		`{url: "broken.yaml"}`:             "/broken.yaml could not be read: yaml: line 1",
		`{url: "other.json"}`:              "it is not a Swagger 2.0 or OpenAPI 3 description",
		`{url: findIt()}`:                  "only running the page's scripts would tell",
	} {
		if p := site.page(t, swaggerUI(config), "/"); p.Kind != page.Shell || !strings.Contains(p.Problem, cause) {
			t.Errorf("%s gives a %s: %s", config, p.Kind, p.Problem)
		}
	}
	expect(t, site.page(t, swaggerUI(`{url: "https://api.test/a.json"}`), "/").Markdown, "<https://api.test/a.json>")
	if _, err := site.convert(swaggerUI(`{url: "staff.json"}`), "/"); !errors.Is(err, ErrRefused) {
		t.Errorf("a refused description gives %v", err)
	}
}

func TestAnOperationHasAllThatACallNeeds(t *testing.T) {
	site := files{
		"/spec/main.yaml": `
openapi: 3.0.3
info: {title: Canal API}
servers: [{url: ../v1}]
security: [{key: []}, {oauth: [locks:write]}]
paths:
  /locks/{id}: {$ref: paths/lock.yaml}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {"locks:write": Work the gates}}}}
  schemas:
    Place: {required: [name], properties: {id: {type: integer, readOnly: true}, name: {type: string, maxLength: 40}}}
`,
		"/spec/paths/lock.yaml": `
parameters: [{name: id, in: path, schema: {type: string, format: uuid}}, {name: wait, in: query, description: Old.}]
put:
  summary: Open a lock
  description: "# Mind\nAn open <table> ends here.\0"
  parameters: [{name: wait, in: query, schema: {type: array, items: {enum: [up, down]}}, explode: false}]
  requestBody:
    required: true
    content:
      application/json:
        schema: {$ref: "../Lock.yaml"}
        examples: {small: {summary: A small one, value: {name: Foxton}}}
  responses:
    200: {description: Open., headers: {Retry-After: {schema: {type: integer}}}, content: {application/json: {schema: {$ref: "../main.yaml#/components/schemas/Place"}}}}
    409: {description: Busy., content: {application/json: {schema: {$ref: "https://other.test/error.json"}}}}
`,
		"/spec/Lock.yaml": `
allOf:
  - $ref: "main.yaml#/components/schemas/Place"
  - properties:
      next: {anyOf: [{$ref: "#"}, {type: "null"}]}
      gate: {oneOf: [{title: Mitre, properties: {leaves: {type: integer, default: 2}}}, {type: string}]}
      loop: {$ref: "#/allOf/1/properties/loop"}
`}
	p := site.page(t, `<redoc spec-url="spec/main.yaml"></redoc>`, "/")
	entry, _ := p.Entry("/paths/~1locks~1{id}/put")
	expect(t, entry.Markdown,
		"- `PUT /locks/{id}`: operation", "**Mind**", "- Server: [/v1](https://docs.test/v1)",
		"- Security: key (API key in header X-Key), or oauth (OAuth 2.0, Authorization: Bearer; scopes locks:write)",
		"- `id` in path, string as uuid, required", "- `wait` in query, array of any, each one of \"up\", \"down\", explode false", "not Old.",
		"**Request body (required)**\n\n`application/json`, Lock object\n\n- `name` string, required, maxLength 40\n",
		"- `next` Lock object or null, see “Lock schema”", "  - Variant 1: Mitre\n    - `leaves` integer, default 2\n  - Variant 2: string",
		"Example: A small one\n\n```json\n{\n  \"name\": \"Foxton\"\n}\n```",
		"- `Retry-After` in header, integer", "- `id` integer, readOnly true", "unresolved reference https://other.test/error.json")
	expect(t, p.Markdown, `clientCredentials flow, tokenUrl "/token"`, "- `locks:write`: Work the gates", "### Lock schema")
	expect(t, p.Problem, "https://other.test/error.json could not be read: it is on another host")
}

func TestSwagger2(t *testing.T) {
	p := files{"/a.yaml": `
swagger: "2.0"
host: canal.test
basePath: /v2
schemes: [https]
produces: [application/json]
securityDefinitions: {login: {type: basic}}
paths:
  /boats:
    post:
      security: [{login: []}]
      consumes: [multipart/form-data]
      parameters: [{name: photo, in: formData, type: file, required: true}]
      responses: {201: {schema: {type: array, items: {$ref: "#/definitions/Boat"}}, examples: {application/json: [{beam: 7}]}}}
definitions: {Boat: {properties: {beam: {type: number}}}}
`}.page(t, `<redoc spec-url="a.yaml"></redoc>`, "/")
	expect(t, p.Markdown, "### POST /boats", "`https://canal.test/v2`", "login (Authorization: Basic)", "- `photo` in formData, file, required",
		"`multipart/form-data`", "`application/json`, array of Boat object\n\n- `beam` number", `"beam": 7`)
}

// tangle returns a description in which each schema has fields of the ten that follow it, in a ring.
func tangle(operations int) string {
	var paths, schemas []string
	for i := range operations {
		var fields []string
		for j := range 10 {
			fields = append(fields, fmt.Sprintf(`"f%d": {"description": "Some *field*.", "$ref": "#/definitions/S%d"}`, j, (i+j+1)%operations))
		}
		schemas = append(schemas, fmt.Sprintf(`"S%d": {"properties": {%s}}`, i, strings.Join(fields, ",")))
		paths = append(paths, fmt.Sprintf(`"/p%d": {"get": {"responses": {"200": {"schema": {"$ref": "#/definitions/S%[1]d"}}}}}`, i))
	}
	return `{"swagger": "2.0", "paths": {` + strings.Join(paths, ",") + `}, "definitions": {` + strings.Join(schemas, ",") + `}}`
}

func TestSchemasThatShareAndRecurStayShort(t *testing.T) {
	p := files{"/a.json": tangle(30)}.page(t, `<redoc spec-url="a.json"></redoc>`, "/")
	if lines := strings.Count(p.Markdown, "\n"); len(anchors(p)) != 30 || lines > 30*150 {
		t.Errorf("%d operations take %d lines", len(anchors(p)), lines)
	}
}

func BenchmarkDescription(b *testing.B) {
	for _, operations := range []int{20, 500, 5000} {
		site := files{"/a.json": tangle(operations)}
		b.Run(fmt.Sprint(operations), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := site.convert(`<redoc spec-url="a.json"></redoc>`, "/"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
