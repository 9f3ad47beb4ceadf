package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// A pass is one run from the start of a process to a finished index.
type pass struct {
	seconds, cpu, memory float64
	pages, converted     float64
}

func seconds(p pass) float64 { return p.seconds }

// conversions is the series that counts pages turned into Markdown.
const conversions = `caddy_webmcp_cache_lookups_total{result="converted"}`

// index times a Caddy that has just been started until it is ready, and stops it.
func (l *lab) index(c *caddy) (p pass, err error) {
	if err := l.ready(c); err != nil {
		return p, err
	}
	p.seconds, p.pages = time.Since(c.started).Seconds(), float64(l.status(c).Pages)
	p.converted, err = l.metric(c, conversions)
	c.stop()
	if p.cpu, p.memory = c.usage(); p.pages == 0 {
		return p, errors.New("no page was indexed")
	}
	return p, err
}

func (l *lab) coldPass() (pass, *caddy, error) {
	c, err := l.caddy("webmcp\n" + fileServer(l.site.root))
	if err != nil {
		return pass{}, nil, err
	}
	p, err := l.index(c)
	return p, c, err
}

var pagefindCount = regexp.MustCompile(`Indexed (\d+) pages?`)

func (l *lab) pagefindPass() (p pass, err error) {
	dir, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(dir)
	pagefind, err := l.start(dir, l.pagefind, "--site", l.site.root, "--output-path", filepath.Join(dir, "index"))
	if err != nil {
		return p, err
	}
	select {
	case <-pagefind.exited:
	case <-l.ctx.Done():
		return p, l.ctx.Err()
	}
	p.seconds = time.Since(pagefind.started).Seconds()
	p.cpu, p.memory = pagefind.usage()
	log, _ := os.ReadFile(filepath.Join(dir, "log"))
	count := pagefindCount.FindSubmatch(log)
	if count == nil || !pagefind.cmd.ProcessState.Success() {
		return p, pagefind.failure()
	}
	p.pages, err = strconv.ParseFloat(string(count[1]), 64)
	return p, err
}

func (l *lab) cold() error {
	p, err := alternate(l.rounds, func() (pass, error) {
		p, _, err := l.coldPass()
		return p, err
	}, l.pagefindPass)
	if err != nil {
		return err
	}
	p.print("Empty cache to ready (speed-up)", "Pagefind", "%.2f s", seconds, speedup)
	p.print("  CPU time (speed-up)", "", "%.2f s", func(p pass) float64 { return p.cpu }, speedup)
	p.print("  peak memory", "", "%.0f MB", func(p pass) float64 { return p.memory }, share)
	p.print("  pages indexed", "", "%.0f", func(p pass) float64 { return p.pages }, share)
	return nil
}

func (l *lab) restart() error {
	var p pair[pass]
	for range l.rounds {
		cold, c, err := l.coldPass()
		if err != nil {
			return err
		}
		if err := l.launch(c, c.cmd.Dir); err != nil {
			return err
		}
		warm, err := l.index(c)
		if err != nil {
			return err
		}
		if warm.pages != cold.pages || cold.converted == 0 {
			return fmt.Errorf("%.0f conversions gave %.0f pages, and the restart %.0f", cold.converted, cold.pages, warm.pages)
		}
		p.ours, p.theirs = append(p.ours, warm), append(p.theirs, cold)
	}
	p.print("Restart on a warm cache to ready (speed-up)", "our cold pass", "%.2f s", seconds, speedup)
	p.print("  pages converted", "", "%.0f", func(p pass) float64 { return p.converted }, share)
	return nil
}

// duringCrawl loads a server that is on its first pass, the costliest, and the same server once it is idle.
func (l *lab) duringCrawl() error {
	var p pair[result]
	paths, outlasted := l.site.sample(), 0
	for range l.rounds {
		c, err := l.caddy("webmcp\n" + fileServer(l.site.root))
		if err != nil {
			return err
		}
		// A first load has the pages remembered and compressed, as they are when the crawl is over.
		warmUp := *l
		warmUp.duration *= 3
		if _, err := warmUp.load(c.address, paths, pageRequest); err != nil {
			return err
		}
		during, err := l.load(c.address, paths, pageRequest)
		if err != nil {
			return err
		}
		if !l.status(c).Crawling {
			outlasted++
		}
		if err := l.ready(c); err != nil {
			return err
		}
		idle, err := l.load(c.address, paths, pageRequest)
		if err != nil {
			return err
		}
		c.stop()
		p.ours, p.theirs = append(p.ours, during), append(p.theirs, idle)
	}
	p.print("Page p99 during a crawl", "the same with no crawl", "%.1f ms", func(r result) float64 { return r.p99 }, share)
	p.print("  requests", "", "%.0f/s", rate, share)
	if outlasted > 0 {
		printLine(fmt.Sprintf("  (%d of these loads outlasted the crawl)", outlasted), "", "", "", "", "")
	}
	return nil
}
