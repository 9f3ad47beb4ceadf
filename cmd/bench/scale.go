package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A figure is one measurement of a generated site.
type figure struct {
	name, format string
	value        float64
}

// compareSizes shows how cost grows with a site.
func (l *lab) compareSizes() error {
	small, err := l.measureSize(l.scale)
	if err != nil {
		return err
	}
	large, err := l.measureSize(10 * l.scale)
	if err != nil {
		return err
	}
	// The machine's speed may drift during so long a run, so the small site is measured on both sides of it.
	again, err := l.measureSize(l.scale)
	if err != nil {
		return err
	}
	fmt.Println()
	printLine("Generated site", "", fmt.Sprint(l.scale, " pages"), fmt.Sprint(10*l.scale, " pages"), "Growth")
	printLine("---", "---", "--:", "--:", "--:")
	for i, f := range small {
		f.value = (f.value + again[i].value) / 2
		printLine(f.name, "", fmt.Sprintf(f.format, f.value), fmt.Sprintf(f.format, large[i].value), fmt.Sprintf("%.1fx", large[i].value/f.value))
	}
	return nil
}

func (l *lab) measureSize(pages int) ([]figure, error) {
	root, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(root)
	if err := generateSite(root, pages); err != nil {
		return nil, err
	}
	c, err := l.readyCaddy(fileServer(root))
	if err != nil {
		return nil, err
	}
	cold, s := time.Since(c.started), l.status(c)
	if s.Pages != pages {
		return nil, fmt.Errorf("%d of %d pages are listed", s.Pages, pages)
	}
	search, searchErr := l.searchP95(c)
	full, fullErr := l.download(c.address, "/llms-full.txt")
	c.stop()
	peak, peakErr := c.peakHeap()
	_, resident := c.usage()
	if err := errors.Join(searchErr, fullErr, peakErr, l.launch(c, c.cmd.Dir)); err != nil {
		return nil, err
	}
	defer c.stop()
	if err := l.ready(c); err != nil {
		return nil, err
	}
	warm := time.Since(c.started)
	return []figure{
		{"Empty cache to ready", "%.1f s", cold.Seconds()},
		{"Restart to ready", "%.1f s", warm.Seconds()},
		{"Cache on disk", "%.0f MB", s.CacheBytes / 1e6},
		{"search_docs, p95", "%.1f ms", search},
		{"llms-full.txt", "%.0f MB", full.size / 1e6},
		{"  its time", "%.1f s", full.seconds},
		{"Peak heap, through all of that", "%.0f MB", peak},
		{"Peak resident memory, with mapped files", "%.0f MB", resident},
	}, l.compareReplicas(c, root)
}

var heapAtCollection = regexp.MustCompile(`\d+->(\d+)->\d+ MB`)

// peakHeap returns, in MB, the most that the heap held at the end of a collection, which is when it is largest.
func (c *caddy) peakHeap() (peak float64, err error) {
	log, err := os.ReadFile(filepath.Join(c.cmd.Dir, "log"))
	for _, match := range heapAtCollection.FindAllSubmatch(log, -1) {
		mebibytes, _ := strconv.ParseFloat(string(match[1]), 64) // It is digits.
		peak = max(peak, mebibytes*(1<<20)/1e6)
	}
	return peak, err
}

// searchP95 times queries of one to six words, drawn as the site's own are, so that most have a very common one.
func (l *lab) searchP95(c *caddy) (float64, error) {
	var times []float64
	for n := range 300 {
		start := time.Now()
		answer, err := l.fetch(http.MethodPost, c.address, "/_webmcp/call/search_docs", fmt.Sprintf(`{"query": %q}`, newWriter(1e9+n).words(1+n%6)))
		if err != nil || n%6 == 5 && !bytes.Contains(answer, []byte(`"link"`)) {
			return 0, errors.Join(fmt.Errorf("search gave %.200q", answer), err)
		}
		times = append(times, time.Since(start).Seconds()*1000)
	}
	slices.Sort(times)
	return times[len(times)*95/100], nil
}

type download struct {
	status        int
	etag          string
	sum           [sha256.Size]byte
	size, seconds float64
}

// download gets a file of any size, under a host name that replicas have in common.
func (l *lab) download(address, path string, ifNoneMatch ...string) (d download, err error) {
	request, err := http.NewRequestWithContext(l.ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return d, err
	}
	request.Host, request.Header["If-None-Match"] = "127.0.0.1", ifNoneMatch
	start := time.Now()
	response, err := client.Do(request)
	if err != nil {
		return d, err
	}
	defer response.Body.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, response.Body)
	return download{response.StatusCode, response.Header.Get("Etag"), [sha256.Size]byte(hash.Sum(nil)), float64(size), time.Since(start).Seconds()}, err
}

// compareReplicas checks that a server with a cache of its own answers as the first does.
func (l *lab) compareReplicas(first *caddy, root string) error {
	second, err := l.readyCaddy(fileServer(root))
	if err != nil {
		return err
	}
	defer second.stop()
	for _, path := range []string{"/", "/index.md", "/llms.txt", "/llms-full.txt"} {
		a, errA := l.download(first.address, path)
		b, errB := l.download(second.address, path)
		again, err := l.download(second.address, path, a.etag)
		if err = errors.Join(errA, errB, err); err != nil || a.status != http.StatusOK || a.sum != b.sum || a.etag != b.etag || again.status != http.StatusNotModified {
			return errors.Join(fmt.Errorf("replicas disagree on %s", path), err)
		}
	}
	return nil
}
