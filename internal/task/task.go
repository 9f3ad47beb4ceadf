// Package task runs work on goroutines of our own, where net/http does not catch a panic.
package task

import (
	"fmt"

	"golang.org/x/sync/errgroup"
)

// Recover turns a panic into an error, so that it does not end the process. It must be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v", cause)
	}
}

// Each calls do for every item, at most limit at once. The error is that of the first panic.
func Each[T any](limit int, items []T, do func(T)) error {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() (err error) {
			defer Recover(&err)
			do(item)
			return nil
		})
	}
	return group.Wait()
}
