package gateway

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// The index of Agent Skills Discovery 0.2.0 lies under the base. Clients try the place of its first draft after it.
const (
	skillsIndex    = ".well-known/agent-skills/index.json"
	oldSkillsIndex = ".well-known/skills/index.json"
	skillsSchema   = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
	skillFile      = "SKILL.md"
)

// skill tells an agent how to search and read the site.
type skill struct{ name, description, text string }

func (x *exchange) serveSkillsIndex() error {
	ctx := x.r.Context()
	if served, _, err := x.serveOwnFile(); served {
		return err
	}
	// Ours would hide the upstream's own skills from clients. JSON is what File calls unreadable.
	if _, err := x.caller.File(ctx, x.scope.Base+oldSkillsIndex); err == nil || reader.OutcomeOf(err) == reader.Unreadable {
		return x.pass()
	}
	if _, err := x.caller.Admit(ctx); err != nil {
		return x.relay(err)
	}
	s := x.skill()
	x.begin()
	return x.sendRendered("application/json", "", func() ([]byte, error) {
		return tools.Marshal(map[string]any{"$schema": skillsSchema, "skills": []map[string]string{{
			"name": s.name, "description": s.description, "type": "skill-md",
			"url": route.Escape(x.scope.Base + folder + skillFile), "digest": fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(s.text))),
		}}})
	})
}

func (x *exchange) serveSkill(string) error {
	s := x.skill()
	x.begin()
	return x.sendBytes(markdownType, "", []byte(s.text))
}

func (x *exchange) skill() skill {
	guide := x.newCall().Guide(x.r.Context(), x.Tools)
	s := skill{
		name:        skillName(cmp.Or(slug(guide.Title), slug(x.host), "site")),
		description: fmt.Sprintf("Answer from the current documentation, not from memory. %.900s", guide.Summary),
	}
	front, _ := yaml.Marshal(map[string]string{"name": s.name, "description": s.description}) // strings cannot fail
	s.text = fmt.Sprintf("---\n%s---\n\n%s\n%s\n\n`%s` lists the pages. Any page is Markdown with `Accept: text/markdown`.\n",
		front, guide.Text, x.toolAddresses(), x.origin().String()+route.Escape(x.scope.Base+indexName))
	return s
}

var slugWord = regexp.MustCompile(`[a-z0-9]+`)

func slug(text string) string {
	return strings.Join(slugWord.FindAllString(strings.ToLower(text), -1), "-")
}

// skillName keeps within the 64 characters that a name may have.
func skillName(slug string) string {
	slug = strings.TrimSuffix(strings.TrimSuffix(slug, "-documentation"), "-docs")
	return strings.TrimSuffix(fmt.Sprintf("%.59s", slug), "-") + "-docs"
}

// toolAddresses is a paragraph of Markdown on how to call the tools without a browser. The URLs are code, not links,
// so that programs which follow every link leave them alone.
func (x *exchange) toolAddresses() string {
	address := x.origin().String() + route.Escape(x.scope.Base+folder)
	var calls, parts []string
	for _, tool := range x.Tools {
		if !tool.NeedsBrowser {
			calls = append(calls, tool.Name+tool.Usage)
		}
	}
	if calls == nil {
		return ""
	}
	calls[0] = address + "call/" + calls[0]
	parts = append(parts, "Tools answer a GET with JSON: `"+strings.Join(calls, "`, `")+"`, all in that folder. Percent-encode the values.")
	if x.MCP {
		parts = append(parts, fmt.Sprintf("The same tools are an MCP server (Streamable HTTP) at `%smcp`.", address))
	}
	return strings.Join(parts, " ")
}
