package tree

import (
	"bytes"
	"encoding/json"
	"strings"
)

// JSON writes n with each level indented by indent, or on one line if that is empty. Past limit bytes it ends in "…".
func (n *Node) JSON(indent string, limit int) string {
	w := writer{indent: indent, limit: limit}
	w.value(n, "\n")
	if w.Len() > limit {
		return strings.ToValidUTF8(string(w.Bytes()[:limit]), "") + "…"
	}
	return w.String()
}

type writer struct {
	bytes.Buffer
	indent string
	limit  int
}

// value writes n. margin begins a line at its level.
func (w *writer) value(n *Node, margin string) {
	switch n.Kind() {
	case Absent:
		w.WriteString("null")
	case Literal:
		w.WriteString(n.text)
	case String:
		w.quote(n.text)
	case Array:
		w.members(n, "[", "]", margin)
	case Object:
		w.members(n, "{", "}", margin)
	}
}

func (w *writer) members(n *Node, opening, closing, margin string) {
	separator := ","
	if w.indent == "" {
		separator, margin = ", ", ""
	}
	w.WriteString(opening)
	for i := 0; i < len(n.items) && w.Len() <= w.limit; i++ {
		if i > 0 {
			w.WriteString(separator)
		}
		w.WriteString(margin + w.indent)
		if n.kind == Object {
			w.quote(n.keys[i])
			w.WriteString(": ")
		}
		w.value(n.items[i], margin+w.indent)
	}
	if len(n.items) > 0 {
		w.WriteString(margin)
	}
	w.WriteString(closing)
}

func (w *writer) quote(text string) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text[:min(len(text), w.limit)]) // any string can be written to memory
	w.Truncate(w.Len() - len("\n"))
}
