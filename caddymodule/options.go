package caddymodule

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
)

// option is one kind of line in a Caddyfile block that fills a T.
type option[T any] struct {
	// usage shows the arguments, and min and max count them.
	usage    string
	min, max int
	repeats  bool
	apply    func(into *T, args []string) error
	// block, in place of apply, reads an option that has a block of its own.
	block func(into *T, d *caddyfile.Dispenser) error
}

const unlimited = 1 << 16

// errUsage makes parseBlock show the option's usage.
var errUsage = errors.New("wrong arguments")

// parseBlock reads the block after the cursor. It calls check after each line, so that an error names that line.
func parseBlock[T any](d *caddyfile.Dispenser, what string, options map[string]option[T], into *T, check func() error) error {
	seen := map[string]bool{}
	for nesting := d.Nesting(); d.NextBlock(nesting); {
		name, line := d.Val(), lineAt(d)
		option, known := options[name]
		switch {
		case !known:
			// The name is cut short, or a secret on a line of its own would end up in the log.
			return line.Errf("unknown %s option %.16q; use one of %s", what, name, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
		case seen[name] && !option.repeats:
			return line.Errf("%s is given twice; keep one", name)
		}
		seen[name] = true
		var err error
		if option.block != nil {
			if err := option.block(into, d); err != nil {
				return err
			}
		} else if args := d.RemainingArgs(); len(args) < option.min || len(args) > option.max || slices.Contains(args, "") || d.NextBlock(d.Nesting()) {
			err = errUsage
		} else {
			err = option.apply(into, args)
		}
		if errors.Is(err, errUsage) {
			return line.Errf("write: %s", strings.TrimSpace(name+" "+option.usage))
		}
		if err == nil {
			err = check()
		}
		if err != nil {
			return line.WrapErr(err)
		}
	}
	return nil
}

// lineAt returns a dispenser whose errors name the line at the cursor, wherever the cursor goes next.
func lineAt(d *caddyfile.Dispenser) *caddyfile.Dispenser {
	line := caddyfile.NewDispenser([]caddyfile.Token{d.Token()})
	line.Next()
	return line
}

func one[T any](usage string, field func(*T) *string) option[T] {
	return option[T]{usage: usage, min: 1, max: 1, apply: func(into *T, args []string) error { *field(into) = args[0]; return nil }}
}

// phrase takes the rest of the line as one value, so that it needs no quotes.
func phrase[T any](usage string, field func(*T) *string) option[T] {
	return option[T]{usage: usage, min: 1, max: unlimited, apply: func(into *T, args []string) error {
		*field(into) = strings.Join(args, " ")
		return nil
	}}
}

func list[T any](usage string, field func(*T) *[]string) option[T] {
	return option[T]{usage: usage + " ...", min: 1, max: unlimited, repeats: true, apply: func(into *T, args []string) error {
		*field(into) = append(*field(into), args...)
		return nil
	}}
}

func flag[T any](field func(*T) *bool) option[T] {
	return option[T]{apply: func(into *T, _ []string) error { *field(into) = true; return nil }}
}

// positive reads a number above zero. In JSON, zero stands for the default.
func positive[T any, N, Parsed ~int | ~int64 | ~uint64](usage string, parse func(string) (Parsed, error), field func(*T) *N) option[T] {
	return option[T]{usage: usage, min: 1, max: 1, apply: func(into *T, args []string) error {
		n, err := parse(args[0])
		if err != nil || N(n) <= 0 {
			return errUsage
		}
		*field(into) = N(n)
		return nil
	}}
}
