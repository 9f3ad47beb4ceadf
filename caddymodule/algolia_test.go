package caddymodule

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
)

func TestAlgoliaCaddyfile(t *testing.T) {
	const required = "app_id A1\napi_key 0123456789abcdef0123456789abcdef\nindex docs\n"
	for _, c := range []struct{ input, want, line string }{
		{"algolia {\napp_id A1\napi_key {env.KEY}\nindex docs\nendpoint https://proxy.example\ntimeout 2s\n}",
			`{"app_id":"A1","api_key":"{env.KEY}","index":"docs","endpoint":"https://proxy.example","timeout":2000000000}`, ""},
		{"algolia", "has no app_id", ":1"},
		{"algolia {\napp_id A1\nindex docs\n}", "has no api_key", ":1"},
		{"algolia A1 0123456789abcdef0123456789abcdef", "takes no arguments", ":1"},
		{"algolia {\n" + required + "indexName docs\n}", `"indexName"; use one of api_key, app_id, endpoint, index`, ":5"},
		{"algolia {\n0123456789abcdef0123456789abcdef\n}", "unknown algolia option", ":2"},
		{"algolia {\n" + required + "index other\n}", "index is given twice", ":5"},
		{"algolia {\napi_key\n}", "write: api_key <key>", ":2"},
		{"algolia {\napi_key a 0123456789abcdef0123456789abcdef\n}", "write: api_key <key>", ":2"},
		{"algolia {\n" + required + "timeout 5\n}", "such as 5s", ":5"},
	} {
		var a Algolia
		err := a.UnmarshalCaddyfile(caddyfile.NewTestDispenser(c.input))
		got := fmt.Sprint(err)
		if err == nil {
			data, _ := json.Marshal(&a)
			got = string(data)
		}
		if !strings.Contains(got, c.want) || !strings.HasSuffix(got, c.line) || strings.Contains(got, "cdef0123") {
			t.Errorf("%q gave %s, want %s%s", c.input, got, c.want, c.line)
		}
	}
}

func TestAlgoliaPlaceholders(t *testing.T) {
	t.Setenv("ALGOLIA_APP", "A1")
	for appID, want := range map[string]string{"{env.ALGOLIA_APP}": "<nil>", "{env.ALGOLIA_UNSET}": "env.ALGOLIA_UNSET", "a.b": "app_id must"} {
		a := &Algolia{AppID: appID, APIKey: "key", Index: "docs"}
		if err := a.Provision(caddy.Context{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v, want %s", appID, err, want)
		}
		if err := a.Cleanup(); err != nil || a.AppID != appID {
			t.Errorf("Cleanup: %v; the config now says %s", err, a.AppID)
		}
	}
}
