// Package coding negotiates, writes and reads HTTP content codings.
package coding

import (
	"strconv"
	"strings"
)

// A Coding is a value of the Content-Encoding header.
type Coding string

// The codings that can be read. All but Deflate can also be written.
const (
	Identity Coding = ""
	Gzip     Coding = "gzip"
	Brotli   Coding = "br"
	Zstd     Coding = "zstd"
	Deflate  Coding = "deflate"
)

// Parse returns the coding that a Content-Encoding value names, and whether it can be read.
func Parse(contentEncoding string) (Coding, bool) {
	switch c := Coding(strings.ToLower(strings.TrimSpace(contentEncoding))); c {
	case Identity, Gzip, Brotli, Zstd, Deflate:
		return c, true
	case "identity":
		return Identity, true
	case "x-gzip":
		return Gzip, true
	}
	return Identity, false
}

// Negotiate picks the accepted coding that gives the fewest bytes, for a body that is compressed once and kept.
func Negotiate(acceptEncoding []string) Coding {
	return negotiate(acceptEncoding, [...]Coding{Brotli, Zstd, Gzip, Identity})
}

// NegotiateFast picks the accepted coding that costs the least time, for a body that is sent only once.
func NegotiateFast(acceptEncoding []string) Coding {
	return negotiate(acceptEncoding, [...]Coding{Zstd, Gzip, Brotli, Identity})
}

// negotiate returns the offer that the client weighs highest, the earliest among equals.
func negotiate(acceptEncoding []string, offers [4]Coding) Coding {
	weights, wildcard := [len(offers)]float64{-1, -1, -1, -1}, 0.0
	for _, line := range acceptEncoding {
		for item := range strings.SplitSeq(line, ",") {
			name, parameter, _ := strings.Cut(item, ";")
			if name = strings.TrimSpace(name); name == "*" {
				wildcard = weight(parameter)
			} else if c, ok := Parse(name); ok && name != "" {
				for i, offer := range offers {
					if offer == c {
						weights[i] = weight(parameter)
					}
				}
			}
		}
	}
	best, highest := Identity, 0.0
	for i, w := range weights {
		if w < 0 {
			w = wildcard
		}
		if w > highest {
			best, highest = offers[i], w
		}
	}
	return best
}

func weight(parameter string) float64 {
	_, value, ok := strings.Cut(parameter, "=")
	if !ok {
		return 1
	}
	q, _ := strconv.ParseFloat(strings.TrimSpace(value), 64) // An unreadable weight accepts nothing.
	return max(q, 0)
}
