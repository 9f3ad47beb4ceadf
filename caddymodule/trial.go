package caddymodule

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// trialHeaderSize is that of the version, signature and length that come before the JSON in an origin trial token.
const trialHeaderSize = 1 + 64 + 4

// warnOfTrialTokens logs each token that browsers will ignore. They do so without a word, and then have no WebMCP.
func (h *Handler) warnOfTrialTokens(place placement) {
	hosts := place.hosts
	if public := h.settings.gateway.PublicOrigin; public != nil {
		hosts = []string{public.Hostname()}
	} else if place.patterns != "" {
		hosts = nil
	}
	for i, token := range h.settings.gateway.OriginTrial {
		if err := checkTrialToken(token, hosts, time.Now()); err != nil {
			h.logger.Warn("browsers will ignore an origin_trial token; get a new one from the origin trial's page",
				"token", i+1, "reason", err.Error())
		}
	}
}

// checkTrialToken reports why a token works on none of the hosts. With no hosts, any origin will do.
func checkTrialToken(token string, hosts []string, now time.Time) error {
	var claims struct {
		Origin      string
		Expiry      int64
		IsSubdomain bool
	}
	data, err := base64.StdEncoding.DecodeString(token)
	if err != nil || len(data) < trialHeaderSize || json.Unmarshal(data[trialHeaderSize:], &claims) != nil {
		return errors.New("it is not a whole token")
	}
	if expiry := time.Unix(claims.Expiry, 0); expiry.Before(now) {
		return fmt.Errorf("it expired on %s", expiry.UTC().Format(time.DateOnly))
	}
	origin, err := url.Parse(claims.Origin)
	covers := func(host string) bool {
		return host == origin.Hostname() || claims.IsSubdomain && strings.HasSuffix(host, "."+origin.Hostname())
	}
	if err != nil || len(hosts) > 0 && !slices.ContainsFunc(hosts, covers) {
		return fmt.Errorf("it is for another origin, %s", claims.Origin)
	}
	return nil
}
