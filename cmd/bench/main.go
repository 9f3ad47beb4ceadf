// Command bench measures caddy-webmcp against its peers on a site folder. Run it from the repository:
//
//	go run ./cmd/bench [-rows validators,cold] FOLDER...
//	go run ./cmd/bench -scale 5000
//
// It starts every contender on loopback, checks their answers, alternates them for some rounds and prints medians.
// It needs nginx (with sub_filter), wrk, ripgrep and, for the cold row, npm or a Pagefind binary.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A row is one line of the comparison.
type row struct {
	name string
	run  func(*lab) error
}

var rows = []row{
	{"validators", func(l *lab) error { return l.pages(withValidators, "Pages, origin sends validators") }},
	{"plain", func(l *lab) error { return l.pages(withoutValidators, "Pages, origin sends none") }},
	{"nonce", func(l *lab) error { return l.pages(withNonce, "Pages that differ every time") }},
	{"files", (*lab).localPages},
	{"caddy", (*lab).caddyAlone},
	{"assets", (*lab).assets},
	{"twins", (*lab).twins},
	{"cold", (*lab).cold},
	{"restart", (*lab).restart},
	{"crawl", (*lab).duringCrawl},
	{"tools", (*lab).tools},
	{"slow", (*lab).slowUpstream},
	{"full", (*lab).fullText},
	{"grep", (*lab).grep},
}

type options struct {
	rows        []string
	rounds      int
	duration    time.Duration
	connections int
	caddy       string
	pagefind    string
	profiles    string
	scale       int
}

func main() {
	var o options
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	selected := flag.String("rows", strings.Join(names, ","), "the `rows` to measure")
	flag.IntVar(&o.rounds, "rounds", 5, "how many times each contender is measured")
	flag.DurationVar(&o.duration, "time", 2*time.Second, "the length of one load, in whole seconds")
	flag.IntVar(&o.connections, "connections", 16, "how many connections a load keeps busy")
	flag.StringVar(&o.caddy, "caddy", "", "a Caddy `binary` with webmcp (default: build ./cmd/caddy)")
	flag.StringVar(&o.pagefind, "pagefind", "", "a Pagefind `binary` (default: install "+pagefindPackage+" from npm)")
	flag.StringVar(&o.profiles, "profiles", "", "a `folder` for Caddy's CPU profile under each page load, taken in an extra round")
	flag.IntVar(&o.scale, "scale", 0, "also compare a generated site of this many `pages` with one ten times as large")
	limit := flag.Duration("limit", 30*time.Minute, "give up after this long")
	flag.Parse()
	o.rows = strings.Split(*selected, ",")
	if flag.NArg() == 0 {
		o.rows = nil
	}
	if flag.NArg() == 0 && o.scale <= 0 || o.rounds < 1 || o.duration < time.Second ||
		slices.ContainsFunc(o.rows, func(name string) bool { return !slices.Contains(names, name) }) {
		fmt.Fprintln(os.Stderr, "usage: bench [options] FOLDER...")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(o, *limit, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, limit time.Duration, folders []string) (failures error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	dir, err := os.MkdirTemp("", "webmcp-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := o.fetchContenders(ctx, dir); err != nil {
		return err
	}
	for _, folder := range folders {
		s, err := readSite(folder)
		if err != nil {
			return err
		}
		fmt.Printf("\n%s: %d pages of %d KB on average; medians of %d rounds\n\n", filepath.Base(s.root), len(s.pages),
			s.pageBytes/int64(len(s.pages))/1000, o.rounds)
		printLine("Work", "Against", "Ours", "Theirs", "Ratio", "Range")
		printLine("---", "---", "--:", "--:", "--:", "--:")
		for _, r := range rows {
			if !slices.Contains(o.rows, r.name) {
				continue
			}
			l := &lab{options: o, ctx: ctx, site: s, dir: dir, row: r.name}
			err := r.run(l)
			l.close()
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s, %s: %w", folder, r.name, err))
			}
			if ctx.Err() != nil {
				return failures
			}
		}
	}
	if o.scale > 0 {
		l := &lab{options: o, ctx: ctx, dir: dir, row: "scale"}
		defer l.close()
		failures = errors.Join(failures, l.compareSizes())
	}
	return failures
}
