package openapi

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Operation is what viewers make their links of.
type Operation struct {
	// Method is in lower case. Path is a webhook's name. Tag is the first one, and like ID may be empty.
	Method, Path, Tag, ID string
	Webhook               bool
}

// Anchors spells a viewer's deep links: the URL fragments, decoded, at which it shows a tag or an operation.
// An empty one means that the viewer has none.
type Anchors interface {
	Tag(name string) string
	Operation(Operation) string
}

// SwaggerUI links as in #/pets/addPet.
type SwaggerUI struct{}

var notWord = regexp.MustCompile(`\W`)

// Tag implements [Anchors].
func (SwaggerUI) Tag(name string) string { return "/" + cmp.Or(name, "default") }

// Operation implements [Anchors].
func (v SwaggerUI) Operation(o Operation) string {
	if o.Webhook {
		o.Tag = "webhooks"
	}
	return v.Tag(o.Tag) + "/" + cmp.Or(o.ID, o.Method+notWord.ReplaceAllString(o.Path, "_"))
}

// Redoc links as in #tag/Pets/operation/addPet.
type Redoc struct{}

var (
	redocSymbols = strings.NewReplacer("&", "and", "$", "dollar", "%", "percent", "<", "less", ">", "greater", "|", "or", "ß", "ss")
	redocDropped = regexp.MustCompile(`[^\w\s*+~.()'"!:@-]+`)
	redocGaps    = regexp.MustCompile(`[\s-]+`)
)

// Tag implements [Anchors]. Redoc keeps the letters of a name that has no Latin ones.
func (Redoc) Tag(name string) string {
	if name == "" {
		return ""
	}
	latin := strings.TrimSpace(redocDropped.ReplaceAllString(redocSymbols.Replace(norm.NFD.String(name)), ""))
	return "tag/" + redocGaps.ReplaceAllString(cmp.Or(latin, strings.ToLower(name)), "-")
}

// Operation implements [Anchors].
func (v Redoc) Operation(o Operation) string {
	if o.ID == "" {
		return v.Tag(o.Tag) + "/paths/" + toPointer.Replace(o.Path) + "/" + o.Method
	}
	return strings.TrimPrefix(v.Tag(o.Tag)+"/operation/"+o.ID, "/")
}

// Scalar links as in #tag/pets/POST/pets.
type Scalar struct {
	// Prefix names the description, with a slash, if the page has several and its URL names none.
	Prefix string
}

// Tag implements [Anchors].
func (v Scalar) Tag(name string) string {
	if name == "" {
		return ""
	}
	return v.Prefix + "tag/" + ScalarSlug(name)
}

// Operation implements [Anchors].
func (v Scalar) Operation(o Operation) string {
	parent := v.Prefix
	if o.Tag != "" {
		parent = v.Tag(o.Tag) + "/"
	}
	if o.Webhook {
		return parent + "webhook/" + strings.ToUpper(o.Method) + "/" + scalarSlug(o.Path, ".")
	}
	return parent + strings.ToUpper(o.Method) + o.Path
}

// ScalarSlug spells a name as Scalar does in its links.
func ScalarSlug(name string) string { return scalarSlug(name, "") }

func scalarSlug(name, kept string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == '_', r == '-':
			return ' '
		case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number, unicode.White_Space), strings.ContainsRune(kept, r):
			return unicode.ToLower(r)
		}
		return -1
	}, name)), "-")
}

// Elements, Stoplight's viewer, links as in #/operations/addPet.
type Elements struct{}

var elementsGaps = regexp.MustCompile(`[/{}\s]`)

// Tag implements [Anchors].
func (Elements) Tag(string) string { return "" }

// Operation implements [Anchors].
func (Elements) Operation(o Operation) string {
	byID, byPath := "/operations/", "/paths/"
	if o.Webhook {
		byID, byPath = "/webhooks/", "/webhooks/"
	}
	if o.ID != "" {
		return byID + o.ID
	}
	// Elements joins only the first run of hyphens.
	slug := elementsGaps.ReplaceAllString(o.Path, "-")
	if before, after, found := strings.Cut(slug, "--"); found {
		slug = before + "-" + strings.TrimLeft(after, "-")
	}
	return byPath + strings.TrimSuffix(strings.TrimPrefix(slug, "-"), "-") + "/" + o.Method
}

// RapiDoc links as in #post-/pets. Version 12 writes its links otherwise, but follows these too.
type RapiDoc struct{}

var rapiDocGaps = regexp.MustCompile(`[\s#:?&={}]`)

// Tag implements [Anchors].
func (RapiDoc) Tag(name string) string {
	if name == "" {
		return ""
	}
	return "tag--" + rapiDocGaps.ReplaceAllString(name, "-")
}

// Operation implements [Anchors].
func (RapiDoc) Operation(o Operation) string {
	return o.Method + "-" + rapiDocGaps.ReplaceAllString(o.Path, "-")
}
