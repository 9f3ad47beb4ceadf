package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// How the origin serves pages.
const (
	withValidators    = ""
	withoutValidators = `etag off; if_modified_since off; add_header Last-Modified "";`
	withNonce         = `sub_filter '</title>' '</title><script nonce="$request_id"></script>';
		add_header Content-Security-Policy "script-src 'nonce-$request_id' 'strict-dynamic'";`
)

// nginx starts a server with the given directives, and returns its address.
func (l *lab) nginx(workers, shared, server string) (string, error) {
	address, err := freeAddress()
	if err != nil {
		return "", err
	}
	user := ""
	if os.Geteuid() == 0 {
		user = "user root;" // Or the workers could read neither the site nor their own folder.
	}
	dir, err := l.folder("nginx.conf", fmt.Sprintf(`%s daemon off; pid pid; error_log stderr; worker_processes %s;
		events {}
		http {
			access_log off; sendfile on; keepalive_requests 1000000; types { text/html html; }
			client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
			%s
			server { listen %s; %s }
		}`, user, workers, shared, address, server))
	if err != nil {
		return "", err
	}
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on the PATH of Debian's users
	}
	p, err := l.start(dir, program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	if err != nil {
		return "", err
	}
	return address, l.await(p, listening(address))
}

func (l *lab) origin(behaviour string) (string, error) {
	return l.nginx("1", "", fmt.Sprintf("root %q; %s", l.site.root, behaviour))
}

// addTag is the usual way to add a tag with nginx.
const addTag = `gzip on; gzip_comp_level 1; gzip_proxied any; gzip_vary on;
	sub_filter '</head>' '<script src="/_webmcp/bootstrap.js" defer></script></head>';`

// subFilter starts a proxy that adds a tag, tuned: open upstream connections, and no temporary files.
func (l *lab) subFilter(origin string) (string, error) {
	return l.nginx("auto", "upstream origin { server "+origin+"; keepalive 64; keepalive_requests 1000000; }", addTag+`
		location / {
			proxy_pass http://origin; proxy_http_version 1.1; proxy_set_header Connection "";
			proxy_set_header Accept-Encoding ""; proxy_buffer_size 32k; proxy_buffers 128 32k;
		}`)
}

type caddy struct {
	*process
	address, admin string
}

// caddy starts a server with an empty cache and the given directives.
func (l *lab) caddy(directives string) (*caddy, error) {
	c := new(caddy)
	var err error
	for _, address := range []*string{&c.address, &c.admin} {
		if *address, err = freeAddress(); err != nil {
			return nil, err
		}
	}
	dir, err := l.folder("Caddyfile", fmt.Sprintf("{\nadmin %s\ndefault_bind 127.0.0.1\npersist_config off\n}\nhttp://%s {\n%s\n}\n",
		c.admin, c.address, directives))
	if err != nil {
		return nil, err
	}
	return c, l.launch(c, dir)
}

func (l *lab) launch(c *caddy, dir string) (err error) {
	if c.process, err = l.start(dir, l.options.caddy, "run", "--config", "Caddyfile"); err != nil {
		return err
	}
	return l.await(c.process, listening(c.address))
}

// readyCaddy starts a server with webmcp and the given directives, and waits for its crawl.
func (l *lab) readyCaddy(directives string) (*caddy, error) {
	c, err := l.caddy("webmcp\n" + directives)
	if err != nil {
		return nil, err
	}
	return c, l.ready(c)
}

func fileServer(root string) string {
	return "root * " + strconv.Quote(filepath.ToSlash(root)) + "\nfile_server"
}

type status struct {
	State      string
	Pages      int
	Crawling   bool
	Problem    string
	CacheBytes float64 `json:"cache_bytes"`
}

func (l *lab) status(c *caddy) (s status) {
	var statuses []status
	if body, err := l.fetch(http.MethodGet, c.admin, "/webmcp/status", ""); err == nil &&
		json.Unmarshal(body, &statuses) == nil && len(statuses) == 1 {
		return statuses[0]
	}
	return s
}

func (l *lab) ready(c *caddy) error {
	var s status
	err := l.await(c.process, func() bool {
		s = l.status(c)
		return s.State == "ready" || s.Problem != ""
	})
	if err == nil && s.State != "ready" {
		err = fmt.Errorf("the crawl failed: %s", s.Problem)
	}
	return err
}

// metric returns the value of one of Caddy's series, which is zero until it is first counted.
func (l *lab) metric(c *caddy, series string) (value float64, err error) {
	body, err := l.fetch(http.MethodGet, c.admin, "/metrics", "")
	if _, rest, ok := strings.Cut(string(body), "\n"+series+" "); ok {
		_, err = fmt.Sscan(rest, &value)
	}
	return value, err
}

// profile saves Caddy's CPU profile under a load, if profiles were asked for.
func (l *lab) profile(c *caddy, paths []string) error {
	if l.profiles == "" {
		return nil
	}
	loaded := make(chan error, 1)
	go func() {
		_, err := l.load(c.address, paths, pageRequest)
		loaded <- err
	}()
	body, err := l.fetch(http.MethodGet, c.admin, fmt.Sprint("/debug/pprof/profile?seconds=", int(l.duration/time.Second)), "")
	if failed := <-loaded; err != nil || failed != nil {
		return fmt.Errorf("profiling: %w", cmp.Or(err, failed))
	}
	return os.WriteFile(filepath.Join(l.profiles, filepath.Base(l.site.root)+"-"+l.row+".pprof"), body, 0o644)
}
