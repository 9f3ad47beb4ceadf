package openapi

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// maxHops is the length of the longest chain of references. A longer one is taken for a circle.
const maxHops = 20

// A resolver follows $ref, within the description and into the other files that it names.
type resolver struct {
	main *file
	load func(*url.URL) (*tree.Node, error)
	// files holds the other files by URL, and owners says in which of them a reference stands.
	files   map[string]*file
	owners  map[*tree.Node]*file
	targets map[*tree.Node]*tree.Node
	// err is why the first file that could not be read, could not.
	err error
}

type file struct {
	url  *url.URL
	root *tree.Node
}

func newResolver(d Description) *resolver {
	main := &file{d.URL, d.Root}
	return &resolver{
		main: main, load: d.Load,
		files: map[string]*file{d.URL.String(): main}, owners: map[*tree.Node]*file{}, targets: map[*tree.Node]*tree.Node{},
	}
}

// resolve returns what n stands for: itself, unless it is a reference. A reference that leads nowhere gives nil.
func (r *resolver) resolve(n *tree.Node) *tree.Node {
	for range maxHops {
		if !isReference(n) {
			return n
		}
		n = r.target(n)
	}
	return nil
}

func isReference(n *tree.Node) bool { return n.Get("$ref").Kind() == tree.String }

// target follows one reference.
func (r *resolver) target(reference *tree.Node) *tree.Node {
	target, known := r.targets[reference]
	if !known {
		address, pointer, _ := strings.Cut(reference.Get("$ref").Text(), "#")
		owner := r.owners[reference]
		if owner == nil {
			owner = r.main
		}
		target = at(r.open(owner, address), pointer)
		r.targets[reference] = target
	}
	return target
}

// open returns the root of the file that from calls address.
func (r *resolver) open(from *file, address string) *tree.Node {
	if address == "" {
		return from.root
	}
	u, err := from.url.Parse(address)
	if err != nil {
		return nil
	}
	f := r.files[u.String()]
	if f == nil {
		f = &file{url: u}
		if f.root, err = r.load(u); r.err == nil {
			r.err = err
		}
		r.files[u.String()] = f
		r.own(f, f.root, map[*tree.Node]bool{})
	}
	return f.root
}

// own notes that the references under n are relative to f.
func (r *resolver) own(f *file, n *tree.Node, seen map[*tree.Node]bool) {
	if seen[n] {
		return
	}
	if seen[n] = true; isReference(n) {
		r.owners[n] = f
	}
	for _, item := range n.Items() {
		r.own(f, item, seen)
	}
	for _, value := range n.Fields() {
		r.own(f, value, seen)
	}
}

var (
	fromPointer = strings.NewReplacer("~1", "/", "~0", "~")
	toPointer   = strings.NewReplacer("/", "~1", "~", "~0")
)

// at returns the node that a JSON Pointer in a URL's fragment names (RFC 6901).
func at(n *tree.Node, pointer string) *tree.Node {
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	for key := range strings.FieldsFuncSeq(pointer, func(r rune) bool { return r == '/' }) {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Items()) {
			n = n.Items()[i]
		} else {
			n = n.Get(fromPointer.Replace(key))
		}
	}
	return n
}
