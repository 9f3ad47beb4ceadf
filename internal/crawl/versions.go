package crawl

import (
	"context"
	"encoding/json"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// ReadVersions returns the folders that a versions.json at the base lists. Sites deployed with mike, as most versioned
// MkDocs sites are, link their versions only by a script that reads it.
func ReadVersions(ctx context.Context, client fetch.Client, base string) (folders []string, err error) {
	response, err := client.Get(ctx, fetch.Request{Route: base + "versions.json", Accept: "application/json", Limit: 1 << 20})
	if err != nil {
		return nil, err
	} else if fetch.IsFailure(response.Status) {
		return nil, fetch.StatusError(response.Status)
	}
	var versions []struct{ Version string }
	_ = json.Unmarshal(response.Body, &versions) // anything else lists none
	for _, v := range versions {
		if folder := base + v.Version + "/"; route.Valid(folder) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}
