package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

var (
	addedTag   = regexp.MustCompile(`<script src="/_webmcp/bootstrap[^>]*></script>`)
	addedNonce = regexp.MustCompile(`<script nonce="[0-9a-f]{32}"></script>`)
)

// checkPages makes sure that each page is its file with one tag added. Only ours must find a place in every page.
func (l *lab) checkPages(address string, paths []string, ours bool) error {
	for _, path := range paths {
		got, err := l.fetch(http.MethodGet, address, route.Escape(path), "", pageRequest...)
		want, unreadable := l.site.read(path)
		if err != nil || unreadable != nil {
			return errors.Join(err, unreadable)
		}
		tags := len(addedTag.FindAll(got, 2))
		if tags > 1 || tags == 0 && (ours || bytes.Contains(want, []byte("</head>"))) {
			return fmt.Errorf("%s%s has %d tags", address, path, tags)
		}
		// sub_filter spells what it replaces in lower case.
		got = addedNonce.ReplaceAll(addedTag.ReplaceAll(got, nil), nil)
		if !bytes.Equal(got, want) && (ours && l.row != "nonce" || !bytes.EqualFold(got, want)) {
			return fmt.Errorf("%s%s differs from its file", address, path)
		}
	}
	return nil
}

// A contender is a server and what it is asked for.
type contender struct {
	address       string
	paths, header []string
}

// race warms two contenders up, and alternates loads on them.
func (l *lab) race(ours, theirs contender) (pair[result], error) {
	load := func(c contender) func() (result, error) {
		return func() (result, error) { return l.load(c.address, c.paths, c.header) }
	}
	if _, err := alternate(1, load(ours), load(theirs)); err != nil {
		return pair[result]{}, err
	}
	return alternate(l.rounds, load(ours), load(theirs))
}

func rate(r result) float64 { return r.rate }

func (l *lab) pages(behaviour, work string) error {
	origin, err := l.origin(behaviour)
	if err != nil {
		return err
	}
	nginx, err := l.subFilter(origin)
	if err != nil {
		return err
	}
	return l.racePages(work, "reverse_proxy "+origin, nginx)
}

func (l *lab) localPages() error {
	nginx, err := l.nginx("auto", "", fmt.Sprintf("root %q; %s", l.site.root, addTag))
	if err != nil {
		return err
	}
	return l.racePages("Pages from files", fileServer(l.site.root), nginx)
}

// racePages compares nginx with a Caddy that has the given directives.
func (l *lab) racePages(work, directives, nginx string) error {
	c, err := l.readyCaddy(directives)
	if err != nil {
		return err
	}
	paths := l.site.sample()
	if err := errors.Join(l.checkPages(c.address, paths, true), l.checkPages(nginx, paths, false)); err != nil {
		return err
	}
	p, err := l.race(contender{c.address, paths, pageRequest}, contender{nginx, paths, pageRequest})
	if err != nil {
		return err
	}
	if err := l.checkPages(c.address, paths, true); err != nil { // now from memory
		return err
	}
	p.print(work, "nginx sub_filter + gzip", "%.0f/s", rate, share)
	p.print("  bytes a response", "", "%.0f", func(r result) float64 { return r.bytes }, share)
	return l.profile(c, paths)
}

// caddyAlone shows what a Caddy site gains, and how fast Caddy's proxy is with no body to send: no page can be faster.
func (l *lab) caddyAlone() error {
	origin, err := l.origin(withValidators)
	if err != nil {
		return err
	}
	with, err := l.readyCaddy("reverse_proxy " + origin)
	if err != nil {
		return err
	}
	without, err := l.caddy("encode zstd gzip\nreverse_proxy " + origin)
	if err != nil {
		return err
	}
	paths := l.site.sample()
	if err := l.checkPages(with.address, paths, true); err != nil {
		return err
	}
	for _, other := range []struct {
		name   string
		header []string
	}{
		{"Caddy with encode", pageRequest},
		{"Caddy relaying bare 304s", append([]string{"If-None-Match: *"}, pageRequest...)},
	} {
		p, err := l.race(contender{with.address, paths, pageRequest}, contender{without.address, paths, other.header})
		if err != nil {
			return err
		}
		p.print("Pages, origin sends validators", other.name, "%.0f/s", rate, share)
	}
	return nil
}

func (l *lab) assets() error {
	if len(l.site.assets) > 0 {
		if err := l.files("Images, scripts, styles", l.site); err != nil {
			return err
		}
	}
	large := make([]byte, 4<<20)
	_, _ = rand.Read(large) // It never fails.
	dir, err := l.folder("download.zip", string(large))
	if err != nil {
		return err
	}
	return l.files("A 4 MB download", &site{root: dir, assets: []string{"/download.zip"}})
}

func (l *lab) files(work string, s *site) error {
	with, err := l.caddy("webmcp\n" + fileServer(s.root))
	if err != nil {
		return err
	}
	defer with.stop()
	without, err := l.caddy(fileServer(s.root))
	if err != nil {
		return err
	}
	defer without.stop()
	if len(s.pages) > 0 {
		if err := l.ready(with); err != nil {
			return err
		}
	}
	for _, path := range s.assets {
		got, err := l.fetch(http.MethodGet, with.address, route.Escape(path), "", otherRequest...)
		if want, _ := s.read(path); err != nil || !bytes.Equal(got, want) {
			return errors.Join(fmt.Errorf("%s differs from its file", path), err)
		}
	}
	p, err := l.race(contender{with.address, s.assets, otherRequest}, contender{without.address, s.assets, otherRequest})
	if err == nil {
		p.print(work, "Caddy without webmcp", "%.0f/s", rate, share)
	}
	return err
}

func (l *lab) twins() error {
	origin, err := l.origin(withValidators)
	if err != nil {
		return err
	}
	c, err := l.readyCaddy("reverse_proxy " + origin)
	if err != nil {
		return err
	}
	var pages, twins []string
	for _, path := range l.site.sample() {
		twin := route.Twin(path)
		text, err := l.fetch(http.MethodGet, c.address, route.Escape(twin), "", otherRequest...)
		if err != nil {
			continue // The twin of a redirect stub redirects.
		}
		if start := strings.ToLower(string(text[:min(len(text), 15)])); start == "" || start == "<!doctype html>" {
			return fmt.Errorf("%s is not Markdown", twin)
		}
		pages, twins = append(pages, path), append(twins, twin)
	}
	if len(twins) == 0 {
		return errors.New("no page has a twin")
	}
	p, err := l.race(contender{c.address, twins, otherRequest}, contender{c.address, pages, pageRequest})
	if err != nil {
		return err
	}
	p.print(fmt.Sprintf("Twins, warm (%d)", len(twins)), "our HTML pages", "%.0f/s", rate, share)
	return l.profile(c, twins)
}
