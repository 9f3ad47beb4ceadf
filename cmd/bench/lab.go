package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A lab is where one row is measured. It owns the processes of that row.
type lab struct {
	options
	ctx       context.Context
	site      *site
	dir       string
	row       string
	processes []*process
}

func (l *lab) close() {
	for _, p := range slices.Backward(l.processes) {
		p.stop()
	}
}

// folder returns a new folder that holds one file.
func (l *lab) folder(name, text string) (string, error) {
	dir, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
}

type process struct {
	cmd     *exec.Cmd
	started time.Time
	exited  chan struct{}
}

// start runs a program in dir, with its output in dir/log.
func (l *lab) start(dir, program string, args ...string) (*process, error) {
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &process{cmd: exec.Command(program, args...), started: time.Now(), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, log, log
	p.cmd.Env = append(os.Environ(), "HOME="+dir, "XDG_DATA_HOME="+dir, "XDG_CONFIG_HOME="+dir)
	if l.row == "scale" {
		p.cmd.Env = append(p.cmd.Env, "GODEBUG=gctrace=1")
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // The outcome is in ProcessState.
		close(p.exited)
	}()
	l.processes = append(l.processes, p)
	return p, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

func (p *process) failure() error {
	log, _ := os.ReadFile(filepath.Join(p.cmd.Dir, "log"))
	return fmt.Errorf("%s ended with %s:\n%s", p.cmd.Path, p.cmd.ProcessState, log[max(0, len(log)-2000):])
}

// usage returns the CPU seconds and the peak memory in MB of a process that has ended.
func (p *process) usage() (cpu, memory float64) {
	state := p.cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return (state.UserTime() + state.SystemTime()).Seconds(), peak / 1e6
}

// await polls until done, for as long as p runs.
func (l *lab) await(p *process, done func() bool) error {
	for !done() {
		select {
		case <-p.exited:
			return p.failure()
		case <-l.ctx.Done():
			return l.ctx.Err()
		// Polling takes time from what is being timed, so it keeps to a precision of two percent.
		case <-time.After(min(max(time.Since(p.started)/50, 2*time.Millisecond), time.Second)):
		}
	}
	return nil
}

func listening(address string) func() bool {
	return func() bool {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err == nil
	}
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}

const pagefindPackage = "pagefind@1.6.0"

// fetchContenders builds or installs, in dir, the programs that were not named.
func (o *options) fetchContenders(ctx context.Context, dir string) (err error) {
	run := func(program string, args ...string) error {
		if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, output)
		}
		return nil
	}
	if o.caddy == "" {
		o.caddy = filepath.Join(dir, "caddy")
		if err := run("go", "build", "-o", o.caddy, "github.com/caddywebmcp/caddy-webmcp/cmd/caddy"); err != nil {
			return err
		}
	}
	if o.pagefind == "" && slices.Contains(o.rows, "cold") {
		if err := run("npm", "install", "--prefix", dir, "--no-audit", "--no-fund", pagefindPackage); err != nil {
			return err
		}
		// The binary itself, so that Node's start and memory do not count against it.
		found, _ := filepath.Glob(filepath.Join(dir, "node_modules/@pagefind/*/bin/pagefind_extended"))
		if len(found) == 0 {
			return fmt.Errorf("%s has no binary for this machine; name one with -pagefind", pagefindPackage)
		}
		o.pagefind = found[0]
	}
	// Programs run in folders of their own.
	for _, program := range []*string{&o.caddy, &o.pagefind} {
		if *program != filepath.Base(*program) && *program != "" {
			if *program, err = filepath.Abs(*program); err != nil {
				return err
			}
		}
	}
	return nil
}
