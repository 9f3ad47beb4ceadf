package frontproxy

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// sweepTTL is how long the anonymous check of a page serves for lists, which also check samples every minute.
	sweepTTL = 10 * time.Minute
	// sweepPause is how long the proxy is left alone after it has failed or limited a check.
	sweepPause       = 2 * time.Second
	sweepConcurrency = 8
)

// sweep is the state of the background checks of a site's pages. Only one runs at a time.
type sweep struct {
	done      chan struct{} // nil while none runs
	notBefore time.Time
}

// Sweep checks anonymously, in the background, those of the routes that have not been checked lately. A proxy's rule may
// name any single page, and no sample would find that. It returns when each has been checked at some time, or with ctx.
func (v *Visitor) Sweep(ctx context.Context, paths []string) {
	for ctx.Err() == nil && len(v.origins) > 0 {
		var unchecked, stale []string
		for _, path := range paths {
			path, _ = route.CutHash(path)
			if last := v.last(path); last.at.IsZero() {
				unchecked = append(unchecked, path)
			} else if time.Since(last.at) > sweepTTL {
				stale = append(stale, path)
			}
		}
		due := unchecked
		if len(due) == 0 {
			due = stale
		}
		done := v.startSweep(slices.Compact(due))
		if done == nil || len(unchecked) == 0 {
			return
		}
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// startSweep returns a channel that closes when the running sweep ends, or nil if none runs.
func (v *Visitor) startSweep(paths []string) <-chan struct{} {
	s := v.site
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sweep.done != nil || len(paths) == 0 || time.Now().Before(s.sweep.notBefore) {
		return s.sweep.done
	}
	done := make(chan struct{})
	s.sweep.done = done
	go func() {
		defer close(done)
		var failed atomic.Bool
		err := task.Each(sweepConcurrency, paths, func(path string) {
			if failed.Load() {
				return
			}
			if err := v.checkAnonymously(path); err != nil && !errors.Is(err, ErrRefused) {
				failed.Store(true)
			}
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.sweep.done = nil; err != nil || failed.Load() {
			s.sweep.notBefore = time.Now().Add(sweepPause)
		}
	}()
	return done
}
