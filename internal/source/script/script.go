// Package script reads the configuration that a page's JavaScript states, without running it. It follows literals
// through variables, properties, concatenation and JSON.parse. Whatever else is computed is absent.
package script

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// maxJoined is the length of the longest string that is joined from parts. It is enough for a URL, and keeps a string
// that is doubled again and again from filling the memory.
const maxJoined = 4096

// Scope is what the scripts of one page assign and call. Blocks and functions do not hide their variables, and every
// statement counts once, in the order of the text.
type Scope struct {
	// Variables is the global object.
	Variables *tree.Node
	calls     map[string][]js.Arg
}

// NewScope returns the scope of a page at the given path. Its location has no origin, so URLs made from it are paths.
func NewScope(path string) *Scope {
	location := tree.NewObject()
	location.Set("origin", tree.NewString(""))
	location.Set("pathname", tree.NewString(path))
	s := &Scope{Variables: tree.NewObject(), calls: map[string][]js.Arg{}}
	s.Variables.Set("location", location)
	s.Variables.Set("window", s.Variables)
	return s
}

// Read adds a script. One with a syntax error adds nothing, as in a browser.
func (s *Scope) Read(code string) {
	if program, err := js.Parse(parse.NewInputString(code), js.Options{}); err == nil {
		js.Walk(visitor{s}, program)
	}
}

// Argument returns an argument of the first call to a function such as "Redoc.init", and whether there is a call.
func (s *Scope) Argument(function string, position int) (value *tree.Node, called bool) {
	arguments, called := s.calls[function]
	if position < len(arguments) {
		value = s.evaluate(arguments[position].Value)
	}
	return value, called
}

type visitor struct{ *Scope }

func (v visitor) Exit(js.INode) {}

func (v visitor) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.BindingElement:
		if variable, ok := n.Binding.(*js.Var); ok {
			v.assign(variable, n.Default)
		}
	case *js.BinaryExpr:
		if n.Op == js.EqToken {
			v.assign(n.X, n.Y)
		}
	case *js.CallExpr:
		v.call(n.X, &n.Args)
	case *js.NewExpr:
		v.call(n.X, n.Args)
	}
	return v
}

// assign keeps the old value if the new one is unknown, since that is mostly a default that a branch may override.
func (s *Scope) assign(target, expression js.IExpr) {
	value := s.evaluate(expression)
	if value == nil {
		return
	}
	switch target := target.(type) {
	case *js.Var:
		s.Variables.Set(name(target), value)
	case *js.DotExpr:
		s.evaluate(target.X).Set(name(target.Y), value)
	}
}

func (s *Scope) call(function js.IExpr, arguments *js.Args) {
	if called := name(function); arguments != nil && s.calls[called] == nil {
		s.calls[called] = arguments.List
	}
}

// name returns the dotted name of a variable or a property, without "window.".
func name(expression js.IExpr) string {
	switch e := expression.(type) {
	case *js.Var:
		return string(e.Name())
	case *js.LiteralExpr:
		return string(e.Data)
	case js.LiteralExpr:
		return string(e.Data)
	case *js.DotExpr:
		return strings.TrimPrefix(name(e.X)+"."+name(e.Y), "window.")
	}
	return ""
}

func (s *Scope) evaluate(expression js.IExpr) *tree.Node {
	switch e := expression.(type) {
	case *js.LiteralExpr:
		return literal(e)
	case *js.Var:
		return s.Variables.Get(name(e))
	case *js.DotExpr:
		return s.evaluate(e.X).Get(name(e.Y))
	case *js.GroupExpr:
		return s.evaluate(e.X)
	case *js.ArrayExpr:
		items := make([]*tree.Node, len(e.List))
		for i, element := range e.List {
			items[i] = s.evaluate(element.Value)
		}
		return tree.NewArray(items...)
	case *js.ObjectExpr:
		return s.object(e)
	case *js.TemplateExpr:
		var parts []*tree.Node
		for _, part := range e.List {
			parts = append(parts, unquote(part.Value[1:len(part.Value)-len("${")]), s.evaluate(part.Expr))
		}
		return join(append(parts, unquote(e.Tail[1:len(e.Tail)-1]))...)
	case *js.UnaryExpr:
		return unary(e.Op, s.evaluate(e.X))
	case *js.BinaryExpr:
		return binary(e.Op, s.evaluate(e.X), s.evaluate(e.Y))
	case *js.CallExpr:
		return s.result(e)
	}
	return nil
}

func (s *Scope) object(e *js.ObjectExpr) *tree.Node {
	object := tree.NewObject()
	for _, property := range e.List {
		switch value := s.evaluate(property.Value); {
		case property.Spread:
			object.Assign(value)
		case value == nil || property.Name == nil || property.Name.IsComputed():
		case property.Name.Literal.TokenType == js.StringToken:
			object.Set(literal(&property.Name.Literal).Text(), value)
		default:
			object.Set(string(property.Name.Literal.Data), value)
		}
	}
	return object
}

// result returns what a call gives. For an element of the page, that is its selector.
func (s *Scope) result(call *js.CallExpr) *tree.Node {
	if len(call.Args.List) == 0 {
		return nil
	}
	first := call.Args.List[0].Value
	switch name(call.X) {
	case "JSON.parse":
		value, _ := tree.Parse(s.evaluate(first).Text()) // what cannot be parsed is absent
		return value
	case "Object.assign":
		merged := tree.NewObject()
		for _, argument := range call.Args.List {
			merged.Assign(s.evaluate(argument.Value))
		}
		return merged
	case "document.getElementById":
		return join(tree.NewString("#"), s.evaluate(first))
	case "document.querySelector":
		return s.evaluate(first)
	}
	return nil
}

func unary(operator js.TokenType, operand *tree.Node) *tree.Node {
	switch {
	case operator == js.NotToken && operand.Text() == "0": // minifiers write true so
		return tree.NewLiteral("true")
	case operator == js.NegToken && operand.Kind() == tree.Literal:
		return tree.NewLiteral("-" + operand.Text())
	}
	return nil
}

func binary(operator js.TokenType, left, right *tree.Node) *tree.Node {
	switch operator {
	case js.AddToken:
		return join(left, right)
	case js.OrToken, js.NullishToken:
		return cmp.Or(left, right)
	}
	return nil
}

func join(parts ...*tree.Node) *tree.Node {
	if len(parts) == 1 {
		return parts[0]
	}
	var joined strings.Builder
	for _, part := range parts {
		if joined.WriteString(part.Text()); part == nil || joined.Len() > maxJoined {
			return nil
		}
	}
	return tree.NewString(joined.String())
}

func literal(e *js.LiteralExpr) *tree.Node {
	switch {
	case e.TokenType == js.StringToken:
		return unquote(e.Data[1 : len(e.Data)-1])
	case e.TokenType == js.TrueToken, e.TokenType == js.FalseToken, js.IsNumeric(e.TokenType):
		return tree.NewLiteral(string(e.Data))
	case e.TokenType == js.NullToken:
		return tree.NewLiteral("null")
	}
	return nil
}

// escapes matches one escape of a string, or a run of those that JSON has too: a surrogate pair must stay together.
var escapes = regexp.MustCompile(`(?:\\u[[:xdigit:]]{4}|\\[bfnrt])+|\\x[[:xdigit:]]{2}|\\\r?\n|\\.`)

// unquote returns the string that is written as text between quotes.
func unquote(text []byte) *tree.Node {
	return tree.NewString(escapes.ReplaceAllStringFunc(string(text), func(escape string) string {
		var decoded string
		if json.Unmarshal([]byte(`"`+strings.Replace(escape, `\x`, `\u00`, 1)+`"`), &decoded) != nil {
			return strings.Trim(escape[1:], "\r\n")
		}
		return decoded
	}))
}
