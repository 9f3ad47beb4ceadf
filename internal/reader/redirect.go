package reader

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// OtherHostError is why a page that redirects to another host is not read: nothing is fetched from there.
type OtherHostError struct{ URL string }

func (e OtherHostError) Error() string { return "it redirects to another host, " + e.URL }

// Is makes the error an [ErrLeaves].
func (OtherHostError) Is(target error) bool { return target == ErrLeaves }

var (
	signInPath  = regexp.MustCompile(`(?i)/(log[-_]?(in|on)|sign[-_]?(in|on)|sso|saml2?|oauth2?|oidc|auth|authorize|sessions?/new)(\.(php|aspx?|jsp|html))?(/|$)`)
	returnParam = regexp.MustCompile(`(?i)(^|&)(next|rd|continue|came_from|return\w*|redirect\w*|callback\w*|client_id|samlrequest)=`)
	// Documentation has pages about signing in too, but deeper in the site and with no way back in the query.
	topSignIn = regexp.MustCompile(`(?i)^(/(accounts?|users?|auth))?/(log[-_]?(in|on)|sign[-_]?(in|on)|sso)(\.\w+|/)?$`)
	// Hosts for signing in are named so, whatever the path.
	signInHost = regexp.MustCompile(`(?i)^(log-?(in|on)|sign-?in|sso|auth|accounts?|id|idp)\.`)
)

func (s Visitor) redirect(v Visit, location string) Visit {
	target, err := route.URL(v.Route).Parse(strings.TrimSpace(location))
	if err != nil {
		return v.ends(Missing, ErrLeaves)
	}
	to, valid := route.Of(target)
	// An upstream behind handle_path does not know the base when it adds a slash.
	if valid && route.Key(s.Scope.Under(to)) == route.Key(v.Route) {
		to = s.Scope.Under(to)
	}
	elsewhere := !s.isOwnHost(v, target)
	switch {
	case to == v.Route && target.Fragment == "/": // a hash router starts there
		to += "#/"
	// Adding a slash is no move, whatever name the upstream believes that it has.
	case valid && to != v.Route && route.Key(to) == route.Key(v.Route) && (!elsewhere || route.Bare(to) == route.Bare(v.Route)+"/"):
	case returnParam.MatchString(target.RawQuery), topSignIn.MatchString(target.Path),
		target.RawQuery != "" && signInPath.MatchString(target.Path), elsewhere && signInHost.MatchString(target.Host):
		return v.ends(Refused, ErrSignIn)
	case elsewhere:
		return v.ends(Refused, OtherHostError{target.Redacted()})
	case !valid || to == v.Route || !s.Scope.Contains(to):
		return v.ends(Refused, ErrLeaves)
	}
	v.Target = to
	return v.ends(Moved, errors.New("it redirects to "+to))
}

// isOwnHost reports whether the target of v's redirect is on this site, under any of its names.
func (s Visitor) isOwnHost(v Visit, target *url.URL) bool {
	// A proxy that rewrites Host gets redirects that name the upstream.
	names := []string{"", s.Origin.Hostname(), (&url.URL{Host: v.Response.UpstreamHost}).Hostname()}
	if s.PublicOrigin != nil {
		names = append(names, s.PublicOrigin.Hostname())
	}
	// A generator writes into its stub pages the host that it was told of, wherever they are served later.
	if isStub := v.Entry != nil; isStub {
		if v.Route == s.Scope.Base && len(target.Path) > len(s.Scope.Base) { // the way to a language's or a version's folder
			return true
		}
		if home := s.stored(s.Home); home != nil {
			names = append(names, home.CanonicalHost)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, target.Hostname()) })
}

// Follow goes along a chain of redirects. One that leads nowhere is the upstream's refusal.
func (s Visitor) Follow(first Visit, visit func(path string) Visit) Visit {
	v := first
	for seen := []string{first.Route}; v.Outcome == Moved; seen = append(seen, v.Route) {
		if len(seen) > route.MaxRedirects || slices.Contains(seen, v.Target) {
			return first.ends(Refused, errRedirects)
		}
		v = visit(v.Target)
	}
	if v.Outcome == Refused && v.Entry != nil && v.Entry.Kind == page.Login {
		return first.ends(Refused, ErrSignIn)
	}
	return v
}
