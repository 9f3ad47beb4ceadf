package caddymodule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/caddyserver/caddy/v2"

	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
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

// matchingSites returns the sites that name stands for: a host, with or without a scheme, a port and a base.
func matchingSites(name string) ([]*site.Site, error) {
	all := runningSites()
	if name == "" {
		return all, nil
	}
	if !strings.Contains(name, "://") {
		name = "//" + name
	}
	wanted, err := url.Parse(strings.ToLower(name))
	var sites []*site.Site
	var known []string
	for _, s := range all {
		u, _ := url.Parse(strings.ToLower(s.URL())) // it was made from a URL
		if known = append(known, s.URL()); err == nil && matchesURL(wanted, u) {
			sites = append(sites, s)
		}
	}
	if sites == nil {
		return nil, fmt.Errorf("no site matches %q; the sites are: %s", strings.TrimPrefix(name, "//"), cmp.Or(strings.Join(known, ", "), "none"))
	}
	return sites, nil
}

func matchesURL(wanted, u *url.URL) bool {
	return wanted.Hostname() == u.Hostname() && (wanted.Scheme == "" || wanted.Scheme == u.Scheme) &&
		(wanted.Port() == "" || wanted.Port() == portOf(u)) && (wanted.Path == "" || strings.TrimSuffix(wanted.Path, "/")+"/" == u.Path)
}

// Admin adds to Caddy's admin API. Each endpoint takes ?site=<host or URL>, and otherwise covers all sites.
//
//	GET  /webmcp/status             the state of each site
//	POST /webmcp/refresh[?wait=1]   crawl each site now; with wait, answer when that has finished
//	GET  /webmcp/report             what agents have asked of each site
type Admin struct{}

// CaddyModule returns the Caddy module information.
func (Admin) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "admin.api.webmcp", New: func() caddy.Module { return new(Admin) }}
}

// Routes implements caddy.AdminRouter.
func (Admin) Routes() []caddy.AdminRoute {
	return []caddy.AdminRoute{
		{Pattern: "/webmcp/status", Handler: adminHandler(http.MethodGet, nil, (*site.Site).Status)},
		{Pattern: "/webmcp/refresh", Handler: adminHandler(http.MethodPost, refresh, (*site.Site).Status)},
		{Pattern: "/webmcp/report", Handler: adminHandler(http.MethodGet, nil, usageOf)},
	}
}

// siteUsage is one site's part of the report.
type siteUsage struct {
	URL string `json:"url"`
	usage.Report
}

func usageOf(s *site.Site) siteUsage { return siteUsage{s.URL(), s.Usage().Report()} }

// adminHandler acts on the sites that a request names, if there is an act, and answers with a description of each.
func adminHandler[T any](method string, act func(*http.Request, []*site.Site) error, describe func(*site.Site) T) caddy.AdminHandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.Method != method {
			return caddy.APIError{HTTPStatus: http.StatusMethodNotAllowed, Err: fmt.Errorf("use %s", method)}
		}
		sites, err := matchingSites(r.URL.Query().Get("site"))
		if err != nil {
			return caddy.APIError{HTTPStatus: http.StatusNotFound, Err: err}
		}
		if act != nil {
			if err := act(r, sites); err != nil {
				return caddy.APIError{HTTPStatus: http.StatusBadGateway, Err: err}
			}
		}
		descriptions := make([]T, len(sites))
		for i, s := range sites {
			descriptions[i] = describe(s)
		}
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(descriptions)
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
