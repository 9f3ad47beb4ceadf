package caddymodule

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/caddyserver/caddy/v2"

	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

func init() { caddy.RegisterModule(Admin{}) }

// running maps each started *Handler to its *site.Sites.
var running sync.Map

func runningSites() (sites []*site.Site) {
	for _, group := range running.Range {
		sites = append(sites, group.(*site.Sites).All()...)
	}
	slices.SortFunc(sites, func(a, b *site.Site) int { return strings.Compare(a.URL(), b.URL()) })
	return sites
}

// Admin adds to Caddy's admin API:
//
//	GET  /webmcp/status             the state of each site
//	POST /webmcp/refresh[?wait=1]   crawl each site now; with wait, answer when that has finished
type Admin struct{}

// CaddyModule returns the Caddy module information.
func (Admin) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "admin.api.webmcp", New: func() caddy.Module { return new(Admin) }}
}

// Routes implements caddy.AdminRouter.
func (Admin) Routes() []caddy.AdminRoute {
	return []caddy.AdminRoute{
		{Pattern: "/webmcp/status", Handler: adminHandler(http.MethodGet, func(*http.Request, []*site.Site) error { return nil })},
		{Pattern: "/webmcp/refresh", Handler: adminHandler(http.MethodPost, refresh)},
	}
}

// adminHandler acts on the sites, and answers with their status.
func adminHandler(method string, act func(*http.Request, []*site.Site) error) caddy.AdminHandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.Method != method {
			return caddy.APIError{HTTPStatus: http.StatusMethodNotAllowed, Err: fmt.Errorf("use %s", method)}
		}
		sites := runningSites()
		if err := act(r, sites); err != nil {
			return caddy.APIError{HTTPStatus: http.StatusBadGateway, Err: err}
		}
		statuses := make([]site.Status, len(sites))
		for i, s := range sites {
			statuses[i] = s.Status()
		}
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(statuses)
	}
}

func refresh(r *http.Request, sites []*site.Site) (failures error) {
	var waits []func()
	for _, s := range sites {
		wait := s.Refresh()
		waits = append(waits, func() {
			if err := wait(r.Context()); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", s.URL(), err))
			}
		})
	}
	if r.URL.Query().Has("wait") {
		for _, wait := range waits {
			wait()
		}
	}
	return failures
}

var _ caddy.AdminRouter = Admin{}
