package tree

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse reads JSON or YAML. JSON has its own parser, since YAML's refuses the surrogate pairs that JSON writes emoji as.
func Parse(text string) (*Node, error) {
	if json.Valid([]byte(text)) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		return fromJSON(decoder), nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return fromYAML(document.Content[0], map[*yaml.Node]*Node{}), nil
}

// fromJSON reads the next value of a valid document, in which no token fails.
func fromJSON(decoder *json.Decoder) *Node {
	token, _ := decoder.Token()
	var n *Node
	switch token {
	case nil:
		return NewLiteral("null")
	case json.Delim('['):
		for n = NewArray(); decoder.More(); {
			n.items = append(n.items, fromJSON(decoder))
		}
	case json.Delim('{'):
		for n = NewObject(); decoder.More(); {
			n.Set(fromJSON(decoder).text, fromJSON(decoder))
		}
	default:
		if text, ok := token.(string); ok {
			return NewString(text)
		}
		return NewLiteral(fmt.Sprint(token))
	}
	_, _ = decoder.Token() // the closing bracket
	return n
}

// fromYAML shares the node of an anchor among its aliases. Copies could grow exponentially.
func fromYAML(source *yaml.Node, anchors map[*yaml.Node]*Node) *Node {
	if source.Kind == yaml.AliasNode {
		return anchors[source.Alias]
	}
	n := NewString(source.Value)
	if source.Anchor != "" {
		anchors[source] = n
	}
	switch tag := source.ShortTag(); {
	case source.Kind == yaml.SequenceNode:
		n.kind = Array
		for _, item := range source.Content {
			n.items = append(n.items, fromYAML(item, anchors))
		}
	case source.Kind == yaml.MappingNode:
		n.kind = Object
		for i := 0; i < len(source.Content); i += 2 {
			key, value := source.Content[i], fromYAML(source.Content[i+1], anchors)
			if key.ShortTag() == "!!merge" {
				n.inherit(value)
			} else {
				n.Set(key.Value, value)
			}
		}
	case tag == "!!null":
		n.kind, n.text = Literal, "null"
	case tag == "!!bool", tag == "!!int", tag == "!!float":
		n.kind, n.text = Literal, strings.ToLower(n.text)
	}
	return n
}

// inherit adds the fields that n lacks from an object or an array of them, as YAML's merge key does.
func (n *Node) inherit(parents *Node) {
	for _, parent := range append([]*Node{parents}, parents.Items()...) {
		for key, value := range parent.Fields() {
			if n.find(key) < 0 {
				n.Set(key, value)
			}
		}
	}
}
