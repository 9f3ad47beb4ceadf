package reader

import (
	"bytes"
	"encoding/json"
	"mime"
	"regexp"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html/charset"
)

var frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|\z)[\r\n]*`)

// ParseMarkdown splits a Markdown file of the upstream's own into its front matter and its text, in UTF-8.
func ParseMarkdown(file, contentType string) (fields map[string]any, text string) {
	data := []byte(file)
	_, params, _ := mime.ParseMediaType(contentType)
	if encoding, _ := charset.Lookup(params["charset"]); encoding != nil {
		data, _ = encoding.NewDecoder().Bytes(data) // decoders replace what they cannot read
	}
	data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte{0}, nil)
	match := frontMatter.FindSubmatch(data)
	if match == nil || yaml.Unmarshal(match[1], &fields) != nil {
		return nil, string(data) // the dashes were a rule
	}
	if _, err := json.Marshal(fields); err != nil {
		return nil, string(data) // YAML that JSON cannot hold stays in the text
	}
	return fields, string(data[len(match[0]):])
}
