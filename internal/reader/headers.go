package reader

import (
	"net/http"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// variesByVisitor ignores the headers that are the same in all of our requests, or that leave the body alone.
func variesByVisitor(h http.Header) bool {
	for name := range header.Items(h["Vary"]) {
		if name = strings.ToLower(name); name != "accept" && name != "accept-encoding" && name != "origin" {
			return true
		}
	}
	return false
}

// isReliableDate reports whether Last-Modified will change with the page. It will not if the page is edited again
// within the same second, or if it is the fixed date that reproducible builds give to every file.
func isReliableDate(header http.Header) bool {
	modified, _ := http.ParseTime(header.Get("Last-Modified"))
	sent, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		sent = time.Now().Truncate(time.Second)
	}
	return modified.Before(sent) && modified.Year() >= 1990
}
