package caddytest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// testdata/old-cache is in page format 5, store layout 2 and index format 3. It was made from these pages, when the wick
// still burnt paraffin and /oil.html still told of spermaceti.
func TestACacheOfAnOlderFormat(t *testing.T) {
	t.Parallel()
	const old = "testdata/old-cache/localhost-117b9e97a9fa"
	cacheDir := t.TempDir()
	s := startSite(t, map[string]string{
		"index.html": htmlPage("Lantern", links("/wick.html")),
		"wick.html":  htmlPage("Wick", "<p>A trimmed wick burns kerosene evenly.</p>"),
	}, "cache_dir "+cacheDir)
	inUse := s.status()[0].CacheDir
	s.stop()
	// One copy is in the folder that the site uses, and one under the name that it had then.
	abandoned, foreign := filepath.Join(cacheDir, filepath.Base(old)), filepath.Join(cacheDir, "not-ours")
	if err := errors.Join(os.RemoveAll(inUse), os.CopyFS(inUse, os.DirFS(old)), os.CopyFS(abandoned, os.DirFS(old)), os.CopyFS(foreign, os.DirFS(old))); err != nil {
		t.Fatal(err)
	}
	s.start()
	s.waitReady()
	s.expectRoutes("/", "/wick.html")
	s.get("/wick.md").expect(t, 200, "kerosene", "!paraffin")
	s.get("/llms-full.txt").expect(t, 200, "kerosene", "!paraffin", "!spermaceti")
	s.call("search_docs", `{"query": "kerosene"}`).expect(t, 200, "/wick.html")
	s.call("search_docs", `{"query": "spermaceti"}`).expect(t, 200, "!/oil.html")

	for _, gone := range []string{abandoned, filepath.Join(inUse, "search", "9b62c1ae10e96fc1.v3.zap")} {
		eventually(t, gone+" is deleted", func() bool { _, err := os.Stat(gone); return errors.Is(err, fs.ErrNotExist) })
	}
	if pages, _ := os.ReadDir(filepath.Join(inUse, "pages")); len(pages) != 2 {
		t.Errorf("%d files for two pages", len(pages))
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Errorf("a folder of someone else's: %v", err)
	}
}
