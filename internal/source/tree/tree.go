// Package tree holds JSON-like data with its keys in the author's order, whether it was written as JSON, YAML or
// JavaScript.
package tree

import (
	"iter"
	"slices"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	Absent  Kind = iota // the nil node
	Literal             // a number, true, false or null
	String
	Array
	Object
)

// indexFrom is the number of keys from which an object is worth a map.
const indexFrom = 32

// Node is a value. A nil Node is an absent one, and can be read like any other, so look-ups chain without checks.
// Nodes may be shared and may contain themselves, as YAML's aliases allow.
type Node struct {
	kind  Kind
	text  string
	items []*Node
	keys  []string
	index map[string]int
}

// NewLiteral returns a number, true, false or null, as written in text.
func NewLiteral(text string) *Node { return &Node{kind: Literal, text: text} }

// NewString returns a string.
func NewString(text string) *Node { return &Node{kind: String, text: text} }

// NewArray returns an array.
func NewArray(items ...*Node) *Node { return &Node{kind: Array, items: items} }

// NewObject returns an empty object.
func NewObject() *Node { return &Node{kind: Object} }

// Kind returns n's type.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// Text returns a string, or a literal as it was written. It is empty for null and for anything else.
func (n *Node) Text() string {
	if n == nil || n.kind == Literal && n.text == "null" {
		return ""
	}
	return n.text
}

// IsTrue reports whether n is true.
func (n *Node) IsTrue() bool { return n.Kind() == Literal && n.text == "true" }

// Items returns the elements of an array.
func (n *Node) Items() []*Node {
	if n.Kind() != Array {
		return nil
	}
	return n.items
}

// Texts returns the text of each element of an array, or of n itself if it is a single value.
func (n *Node) Texts() []string {
	if text := n.Text(); text != "" {
		return []string{text}
	}
	var texts []string
	for _, item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Fields yields the keys and values of an object, in order.
func (n *Node) Fields() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		for i := 0; n != nil && i < len(n.keys); i++ {
			if !yield(n.keys[i], n.items[i]) {
				return
			}
		}
	}
}

// Get returns the value at a path of keys.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := n.find(key)
		if i < 0 {
			return nil
		}
		n = n.items[i]
	}
	return n
}

// Set gives an object's key a value. It does nothing to any other node.
func (n *Node) Set(key string, value *Node) {
	if n.Kind() != Object {
		return
	}
	if i := n.find(key); i >= 0 {
		n.items[i] = value
		return
	}
	n.keys, n.items = append(n.keys, key), append(n.items, value)
	if len(n.keys) == indexFrom {
		n.index = map[string]int{}
	}
	for i := len(n.index); n.index != nil && i < len(n.keys); i++ {
		n.index[n.keys[i]] = i
	}
}

// Assign sets each field of other on n.
func (n *Node) Assign(other *Node) {
	for key, value := range other.Fields() {
		n.Set(key, value)
	}
}

func (n *Node) find(key string) int {
	if n == nil {
		return -1
	}
	if n.index == nil {
		return slices.Index(n.keys, key)
	}
	if i, ok := n.index[key]; ok {
		return i
	}
	return -1
}
