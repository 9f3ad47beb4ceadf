package gateway

import (
	"net/http"
	"slices"
)

func (g *Gateway) newOriginCheck() *http.CrossOriginProtection {
	check, trusted := http.NewCrossOriginProtection(), g.ExposedTo
	if g.PublicOrigin != nil { // a proxy in front may have changed Host
		trusted = append(slices.Clone(trusted), g.PublicOrigin.String())
	}
	for _, origin := range trusted {
		_ = check.AddTrustedOrigin(origin) // checked at load
	}
	return check
}

// checkOrigin reports whether a browser's request comes from the site itself or from exposed_to. Those from
// exposed_to may read the answer, but not with the visitor's cookies: for that, an agent frames a page.
func (x *exchange) checkOrigin() bool {
	asPost := *x.r // the check lets other methods pass, and a preflight must not
	asPost.Method = http.MethodPost
	if x.origins.Check(&asPost) != nil {
		return false
	}
	if origin := x.r.Header.Get("Origin"); slices.Contains(x.ExposedTo, origin) {
		x.w.Header().Set("Access-Control-Allow-Origin", origin)
		x.w.Header().Add("Vary", "Origin")
	}
	return true
}

func (x *exchange) servePreflight() error {
	header := x.begin()
	header.Set("Access-Control-Allow-Methods", http.MethodPost)
	header.Set("Access-Control-Allow-Headers", "*, Authorization")
	header.Set("Access-Control-Max-Age", "600")
	x.w.WriteHeader(http.StatusNoContent)
	return nil
}
