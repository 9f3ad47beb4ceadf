package index

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func files(t testing.TB, dir string) []string {
	t.Helper()
	return must(filepath.Glob(filepath.Join(dir, "*")))
}

func diskUse(t testing.TB, dir string) (size int64) {
	for _, name := range files(t, dir) {
		size += must(os.Stat(name)).Size()
	}
	return size
}

var faults = map[string]func(name string) error{
	"emptied":        func(name string) error { return os.Truncate(name, 0) },
	"truncated":      func(name string) error { return os.Truncate(name, must(os.Stat(name)).Size()/2) },
	"deleted":        os.Remove,
	"folder deleted": func(name string) error { return os.RemoveAll(filepath.Dir(name)) },
	"other format":   func(name string) error { return os.Rename(name, strings.Replace(name, ".v", ".v9", 1)) },
	"garbled": func(name string) error {
		file := must(os.OpenFile(name, os.O_WRONLY, 0))
		defer file.Close()
		_, err := file.WriteAt([]byte("garbage"), must(file.Stat()).Size()/2)
		return err
	},
}

func TestDamagedFiles(t *testing.T) {
	s := randomSite(5, 30)
	for name, fault := range faults {
		for _, when := range []string{"stopped", "running"} {
			t.Run(name+" while "+when, func(t *testing.T) {
				dir := filepath.Join(t.TempDir(), "index")
				ix := open(t, dir)
				s.syncTo(t, ix)
				want := files(t, dir)
				if when == "stopped" {
					ix.Close()
				}
				for _, file := range want {
					if err := fault(file); err != nil {
						t.Fatal(err)
					}
				}
				if when == "stopped" {
					ix = open(t, dir)
				} else if _, err := ix.Find(t.Context(), Query{Text: "tide", Limit: 10}); !errors.Is(err, ErrDamaged) {
					wantAnswersOf(t, ix, s)
				}
				s.syncTo(t, ix)
				wantAnswersOf(t, ix, s)

				ix.Close()
				if loaded := s.syncTo(t, open(t, dir)); len(loaded) > 0 || len(files(t, dir)) != len(want) {
					t.Errorf("not repaired: loaded %d pages; the folder has %v, want %v", len(loaded), files(t, dir), want)
				}
			})
		}
	}
}

func TestUnwritableFolder(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(obstacle, nil, 0o600))
	dir, s := filepath.Join(obstacle, "index"), randomSite(6, 20)
	ix := open(t, dir)
	s.syncTo(t, ix)
	wantAnswersOf(t, ix, s)

	must(0, os.Remove(obstacle))
	s.syncTo(t, ix)
	ix.Close()
	if loaded := s.syncTo(t, open(t, dir)); len(loaded) > 0 {
		t.Errorf("not saved once it could be: loaded %v", loaded)
	}
}

func TestFailingDisk(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be truncated")
	}
	s := site{"/a": "# Tides\ntide"}
	dir := t.TempDir()
	ix := open(t, dir)
	s.syncTo(t, ix)
	// Reading a truncated mapping faults as an unreadable sector does. The handle is swapped so that no change shows.
	f, name := ix.segments[0].file, files(t, dir)[0]
	unchanged := folder{t.TempDir(), extension}.create(f.data)
	defer unchanged.close()
	f.handle, unchanged.handle, f.modified = unchanged.handle, f.handle, unchanged.modified
	must(0, os.Truncate(name, 0))

	if hits, err := ix.Find(t.Context(), Query{Text: "tide", Limit: 10}); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v, %v", hits, err)
	}
	s.syncTo(t, ix)
	wantAnswersOf(t, ix, s)
}

func TestKilledWhileWriting(t *testing.T) {
	if dir := os.Getenv("INDEX_TO_KILL"); dir != "" {
		ix := open(t, dir)
		for seed := uint64(0); ; seed++ {
			randomSite(seed%3, 40).syncTo(t, ix)
			must(os.Stdout.WriteString("."))
		}
	}
	dir, s := t.TempDir(), randomSite(0, 40)
	for round := range 4 {
		child := exec.Command(os.Args[0], "-test.run=^TestKilledWhileWriting$")
		child.Env = append(os.Environ(), "INDEX_TO_KILL="+dir)
		progress := must(child.StdoutPipe())
		must(0, child.Start())
		must(progress.Read(make([]byte, 1)))
		time.Sleep(time.Duration(round*7) * time.Millisecond)
		must(0, child.Process.Kill())
		_ = child.Wait()

		ix := open(t, dir)
		s.syncTo(t, ix)
		wantAnswersOf(t, ix, s)
		if len(files(t, dir)) != len(ix.segments) {
			t.Errorf("%d segments, but the folder has %v", len(ix.segments), files(t, dir))
		}
		ix.Close()
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	dir, goroutines := t.TempDir(), runtime.NumGoroutine()
	held := func() (n int) {
		for _, fd := range files(t, "/proc/self/fd") {
			if target, _ := os.Readlink(fd); strings.HasPrefix(target, dir) {
				n++
			}
		}
		return n + strings.Count(string(must(os.ReadFile("/proc/self/maps"))), dir)
	}
	for seed := range uint64(3) {
		ix := open(t, dir)
		randomSite(seed, 100).syncTo(t, ix)
		if held() != 2*len(ix.segments) {
			t.Errorf("%d files or mappings for %d segments", held(), len(ix.segments))
		}
		ix.Close()
	}
	for deadline := time.Now().Add(5 * time.Second); runtime.NumGoroutine() > goroutines && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	if held() > 0 || runtime.NumGoroutine() > goroutines {
		t.Errorf("%d files or mappings and %d goroutines are left", held(), runtime.NumGoroutine()-goroutines)
	}
}

func TestDamageDuringSyncIsReported(t *testing.T) {
	dir, s := t.TempDir(), site{"/a": "# Tides"}
	ix := open(t, dir)
	s.syncTo(t, ix)
	s["/b"] = "# Charts"
	must(0, ix.Sync(t.Context(), s.documents(), func(route string) (page.Content, error) {
		must(0, faults["garbled"](files(t, dir)[0]))
		return s.load(route)
	}))
	if found, err := ix.Find(t.Context(), Query{Text: "tides", Limit: 10}); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, %v", found, err)
	}
}
