// Package grep finds the lines of a Markdown text that match a literal or a regular expression, in linear time.
package grep

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
)

const (
	// maxInstructions bounds a compiled pattern, whose size is the cost of each byte searched.
	maxInstructions = 2000
	// longLine is the length in bytes from which a search can be cancelled within a line.
	longLine = 8 << 10
	// escapable are the characters that Markdown may have a backslash before.
	escapable = "\\`*_~[]()<>&#+-=|:."
)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	expression *regexp.Regexp
	needle     needle
	// reach is the most bytes that a match has; 0 for a regular expression, which has no such bound.
	reach int
}

// Compile reads a literal or an RE2 expression. A literal also matches where Markdown has escaped it.
func Compile(text string, isRegex, caseSensitive bool) (*Pattern, error) {
	p := &Pattern{}
	if strings.Contains(text, "\n") {
		return nil, errors.New("a match lies within one line, so it cannot have a line break")
	}
	if !isRegex {
		text, p.reach = quote(text), 2*len(text)
	}
	flags := syntax.Perl
	if !caseSensitive {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(text, flags)
	if err != nil {
		return nil, err
	}
	if program, err := syntax.Compile(tree.Simplify()); err != nil || len(program.Inst) > maxInstructions {
		return nil, errors.New("it is too complex: use smaller repeat counts")
	}
	p.needle = newNeedle(requiredText(tree))
	p.expression, err = regexp.Compile(tree.String())
	return p, err
}

func quote(literal string) string {
	var expression strings.Builder
	for _, r := range literal {
		if strings.ContainsRune(escapable, r) {
			expression.WriteString(`\\?`)
		}
		expression.WriteString(regexp.QuoteMeta(string(r)))
	}
	return expression.String()
}

// IsLiteral reports whether the pattern stands for one string.
func (p *Pattern) IsLiteral() bool { return p.reach > 0 }

// Match is the first match in a line.
type Match struct {
	// Start is its byte offset in the text.
	Start int
	// Leading says that its line looks like a definition: see [leads].
	Leading bool
}

// Matches yields a Match for each line that has one, and stops early if ctx ends.
func (p *Pattern) Matches(ctx context.Context, text []byte) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		var lineStart, lineEnd int
		for at, candidate := 0, p.needle.in(text); at < len(text) && ctx.Err() == nil; {
			if at = candidate(at); at < 0 {
				return
			}
			if at >= lineEnd {
				lineStart, lineEnd = lineAround(text, at)
			}
			// Go's regexp is far slower than the needle's search, so it reads no more than it must.
			from, to, next := lineStart, lineEnd, lineEnd+1
			if p.IsLiteral() && len(p.needle.text) > 0 {
				from, to, next = max(from, at-p.reach), min(to, at+p.reach), at+1
			}
			if found := p.find(ctx, text[from:to]); found != nil && from < to {
				start := from + found[0]
				if !yield(Match{start, leads(text[lineStart:start])}) {
					return
				}
				next = lineEnd + 1
			}
			at = next
		}
	}
}

// leads reports whether what comes before a match makes its line a heading, or is only markup, as before a signature.
// The bracket of a link does not count, since indexes and menus have such lines.
func leads(before []byte) bool {
	return bytes.HasPrefix(before, []byte("##")) || len(bytes.TrimLeft(before, " \t#>*-|`_\\")) == 0
}

// lineAround returns the bounds of the line that holds an offset, without its line break.
func lineAround(text []byte, offset int) (start, end int) {
	rest, _, _ := bytes.Cut(text[offset:], []byte{'\n'})
	return bytes.LastIndexByte(text[:offset], '\n') + 1, offset + len(rest)
}

func (p *Pattern) find(ctx context.Context, line []byte) []int {
	if len(line) < longLine {
		return p.expression.FindIndex(line)
	}
	return p.expression.FindReaderIndex(cancellable{ctx, bytes.NewReader(line)})
}

// cancellable ends its input when ctx ends, which is the only way to stop a regexp.
type cancellable struct {
	ctx context.Context
	io.RuneReader
}

func (c cancellable) ReadRune() (rune, int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return c.RuneReader.ReadRune()
}
