package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// render returns the text of a description that has no other files, on one line.
func render(t *testing.T, description string) (string, error) {
	t.Helper()
	root, err := tree.Parse(description)
	if err != nil {
		t.Fatal(err)
	}
	reference, err := Render(Description{Root: root, URL: &url.URL{Scheme: "https", Host: "docs.test", Path: "/a.yaml"}, Anchors: Redoc{}})
	if err != nil {
		return "", err
	}
	return dom.Text(reference.Body), nil
}

func TestAnchors(t *testing.T) {
	webhook := Operation{Method: "post", Path: "boat.moored", Webhook: true}
	for _, c := range [][2]string{
		{Redoc{}.Tag("Écluses & quais"), "tag/Ecluses-and-quais"},
		{Redoc{}.Tag("船 闸"), "tag/船-闸"},
		{Redoc{}.Operation(Operation{Method: "get", Path: "/a", ID: "list"}), "operation/list"},
		{Redoc{}.Operation(Operation{Method: "get", Path: "/a~b", Tag: "A"}), "tag/A/paths/~1a~0b/get"},
		{Scalar{Prefix: "v2/"}.Tag("Écluses_et  quais!"), "v2/tag/écluses-et-quais"},
		{Scalar{}.Operation(webhook), "webhook/POST/boat.moored"},
		{Elements{}.Operation(webhook), "/webhooks/boat.moored/post"},
		{RapiDoc{}.Tag("a b"), "tag--a-b"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestRender(t *testing.T) {
	for description, want := range map[string]string{
		`paths: {/a: {get: {security: []}}}`: "Security: none",
		`servers: [{url: "https://{region}.test", variables: {region: {default: eu, enum: [eu, us]}}}]`: `https://{region}.test (region: default "eu", one of "eu", "us")`,
		`webhooks: {moored: {post: {summary: A boat moored}}}`:                                          "Webhook: the API sends this request",
		`paths: {/a: {post: {callbacks: {done: {"{$request.query.url}": {put: {}}}}}}}`:                 "Callback done PUT {$request.query.url}",
		`paths: {/a: {get: {x-codeSamples: [{lang: Shell, source: curl /a}]}}}`:                         "Example in Shell curl /a",
		`components: {schemas: {Map: {additionalProperties: {type: [integer, "null"]}}}}`:               "<any key> integer or null",
		`components: {schemas: {A: {$ref: "#/components/schemas/A"}, B: {items: {$ref: "#/no"}}}}`:      "array of unresolved reference #/no",
		`components: {schemas: {A: &a {oneOf: [*a, {items: *a}], allOf: [*a]}}}`:                        "A schema",
		`paths: {/a: 1, /b: {get: [], put: {parameters: [~, 2], responses: x}}}`:                        "PUT /b",
	} {
		if got, err := render(t, "openapi: 3.1.0\n"+description); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %q, %v", description, got, err)
		}
	}
}

func TestALargeAPINamesTheFieldsOfItsErrors(t *testing.T) {
	description := "swagger: '2.0'\ndefinitions: {Fault: {properties: {code: {type: integer}, hint: {type: string}}}}\npaths:\n"
	for i := range briefFrom {
		description += fmt.Sprintf("  /p%d: {get: {responses: {404: {schema: {$ref: '#/definitions/Fault'}}}}}\n", i)
	}
	got, err := render(t, description)
	if err != nil || strings.Count(got, "code, hint: see “Fault schema”") != briefFrom || strings.Count(got, "code integer") != 1 {
		t.Errorf("got %.300q, %v", got, err)
	}
}

func TestASmallDescriptionThatRepeatsItselfIsRefused(t *testing.T) {
	description := "openapi: 3.1.0\nx-item: &item {get: {summary: " + strings.Repeat("a", 1<<16) + "}}\npaths:\n"
	for i := range 600 {
		description += fmt.Sprintf("  /p%d: *item\n", i)
	}
	if _, err := render(t, description); !errors.Is(err, page.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
