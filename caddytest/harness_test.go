package caddytest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"

	_ "github.com/caddywebmcp/caddy-webmcp"
	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

// afterTests holds what to stop once all tests have run, such as the shared browser.
var afterTests []func()

// TestMain lets the test binary stand in for Caddy, so the server under test runs with the race detector too.
func TestMain(m *testing.M) {
	if os.Getenv("WEBMCP_TEST_BE_CADDY") != "" {
		caddycmd.Main()
		return
	}
	code := m.Run()
	for _, stop := range afterTests {
		stop()
	}
	os.Exit(code)
}

// server is one Caddy process.
type server struct {
	t *testing.T
	// URL is http://localhost:{port}.
	URL  string
	Port int
	// Dir is the process's working directory. Caddy's data, and so the default cache, is in Dir/data.
	Dir string

	vars    map[string]string
	env     []string
	process *exec.Cmd
	exited  chan struct{}
	log     syncBuffer
}

// startCaddy runs a Caddyfile until the test ends. In it, {port}, {port2} and so on are free ports, and vars are pairs
// of a name and a value: "upstream", u replaces {upstream}. A leading global options block is merged with the test's.
func startCaddy(t *testing.T, caddyfile string, vars ...string) *server {
	t.Helper()
	s := newServer(t, vars...)
	s.configure(caddyfile)
	s.start()
	return s
}

// startSite serves files by file_server behind a webmcp directive with the given options, and waits for the crawl.
func startSite(t *testing.T, files map[string]string, options string) *server {
	t.Helper()
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp {\n"+options+"\n}\nroot * {root}\nfile_server\n}", "root", writeFiles(t, files))
	s.waitReady()
	return s
}

func newServer(t *testing.T, vars ...string) *server {
	s := &server{t: t, Dir: t.TempDir(), vars: map[string]string{}}
	for i := 0; i < len(vars); i += 2 {
		s.vars[vars[i]] = vars[i+1]
	}
	s.Port = s.port("port")
	s.URL = fmt.Sprintf("http://localhost:%d", s.Port)
	t.Cleanup(func() {
		s.kill()
		if log := s.log.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			t.Errorf("Caddy raced or panicked:\n%s", log)
		} else if t.Failed() {
			t.Logf("Caddy's log ends:\n%s", log[max(0, len(log)-6000):])
		}
	})
	return s
}

// port returns the number that stands for {name}.
func (s *server) port(name string) int {
	if s.vars[name] == "" {
		s.vars[name] = strconv.Itoa(freePort(s.t))
	}
	port, _ := strconv.Atoi(s.vars[name])
	return port
}

var ports struct {
	sync.Mutex
	next int
}

// freePort counts up from below the range that the kernel hands out, so no other socket takes the port meanwhile.
func freePort(t *testing.T) int {
	ports.Lock()
	defer ports.Unlock()
	for range 10_000 {
		ports.next++
		port := 10_000 + (os.Getpid()*997+ports.next)%20_000
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			listener.Close()
			return port
		}
	}
	t.Fatal("no free port")
	return 0
}

var variable = regexp.MustCompile(`\{(\w+)\}`)

// expand fills in ports and variables.
func (s *server) expand(text string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		name := match[1 : len(match)-1]
		if strings.HasPrefix(name, "port") {
			s.port(name)
		}
		if value, ok := s.vars[name]; ok {
			return value
		}
		return match
	})
}

// configure writes Dir/Caddyfile.
func (s *server) configure(caddyfile string) {
	sites, hasGlobals := strings.CutPrefix(strings.TrimSpace(caddyfile), "{\n")
	if !hasGlobals {
		sites = "}\n" + sites
	}
	globals := "{\nadmin 127.0.0.1:{portAdmin}\ndefault_bind 127.0.0.1\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\npersist_config off\n"
	if err := os.WriteFile(filepath.Join(s.Dir, "Caddyfile"), []byte(s.expand(globals+sites)), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// command returns "caddy args...", to be run in the server's directory.
func (s *server) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Dir = s.Dir
	cmd.Env = append(os.Environ(), "WEBMCP_TEST_BE_CADDY=1", "GORACE=atexit_sleep_ms=0", "HOME="+s.Dir,
		"XDG_DATA_HOME="+filepath.Join(s.Dir, "data"), "XDG_CONFIG_HOME="+filepath.Join(s.Dir, "config"))
	cmd.Env = append(cmd.Env, s.env...)
	return cmd
}

func (s *server) launch(args ...string) {
	s.process, s.exited = s.command(args...), make(chan struct{})
	s.process.Stdout, s.process.Stderr = &s.log, &s.log
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	go func(process *exec.Cmd, exited chan struct{}) {
		_ = process.Wait()
		close(exited)
	}(s.process, s.exited)
}

// start runs the process, again after kill or stop.
func (s *server) start() {
	s.t.Helper()
	const started = "serving initial configuration"
	before := strings.Count(s.log.String(), started)
	s.launch("run", "--config", "Caddyfile")
	eventually(s.t, "Caddy starts", func() bool {
		select {
		case <-s.exited:
			s.t.Fatalf("Caddy exited:\n%s", s.log.String())
		default:
		}
		return strings.Count(s.log.String(), started) > before
	})
}

func (s *server) signal(signal os.Signal) {
	if s.process != nil {
		_ = s.process.Process.Signal(signal)
		<-s.exited
	}
}

func (s *server) kill() { s.signal(os.Kill) }
func (s *server) stop() { s.signal(syscall.SIGTERM) }

// admin calls the admin API and returns the body of a 200.
func (s *server) admin(method, path, body string, header ...string) string {
	s.t.Helper()
	// The admin API restarts with each load, and drops a connection that arrives in that instant.
	var r reply
	eventually(s.t, "the admin API answers", func() bool {
		r = send(loopback, method, s.expand("http://127.0.0.1:{portAdmin}")+path, body, header...)
		return r.Err == nil
	})
	if r.Status != http.StatusOK {
		s.t.Fatalf("%s %s: %d %s", method, path, r.Status, r.Body)
	}
	return r.Body
}

// reload loads a Caddyfile, or with none the current one again.
func (s *server) reload(caddyfile string) {
	s.t.Helper()
	if caddyfile != "" {
		s.configure(caddyfile)
	}
	text, err := os.ReadFile(filepath.Join(s.Dir, "Caddyfile"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.admin("POST", "/load", string(text), "Content-Type: text/caddyfile", "Cache-Control: must-revalidate", "Connection: close")
}

func (s *server) status() (statuses []site.Status) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.admin("GET", "/webmcp/status", "")), &statuses); err != nil {
		s.t.Fatal(err)
	}
	return statuses
}

// waitReady waits until there is a site and every site has finished a pass. A hostless one needs a request first.
func (s *server) waitReady() {
	s.t.Helper()
	eventually(s.t, "the index is ready", func() bool {
		statuses := s.status()
		for _, status := range statuses {
			if status.State != catalog.Ready || status.Crawling {
				return false
			}
		}
		return len(statuses) > 0
	})
}

// refresh has every site crawled again, and waits for that.
func (s *server) refresh() {
	s.t.Helper()
	s.admin("POST", "/webmcp/refresh?wait=1", "")
}

// eventually polls until done. Its limit is for hangs, not for speed.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// writeFiles returns a new folder that holds the files.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		writeFile(t, filepath.Join(dir, name), text)
	}
	return dir
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
