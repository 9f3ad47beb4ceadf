package page

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/extract"
)

// stubLength is the most text, in bytes, on a page that exists only to report, ask or redirect.
const stubLength = 400

var (
	refresh    = regexp.MustCompile(`(?i)^(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)
	relocation = regexp.MustCompile(`\blocation(?:\.href)?\s*(?:=|\.replace\(|\.assign\()\s*(?:"([^"]+)"|'([^']+)')`)
	deferred   = regexp.MustCompile(`\b(?:if|function|case)\b|=>|&&`)

	notFoundTitle = regexp.MustCompile(`(?i)^(?:(?:oops|sorry|error|http)\W+)*(?:404(?: error)?|(?:404\W+)?(?:` +
		`(?:th(?:e|is|at) )?(?:page |file |document )?(?:was |could )?not (?:be )?found|(?:this )?(?:page|topic) (?:does not|doesn.t) exist(?: yet)?|` +
		`页面未找到|找不到页面|页面不存在|ページが見つかりません|seite nicht gefunden|page introuvable|página no encontrada)(?:\W+404)?)[.!)]*$`)
	loginTitle  = regexp.MustCompile(`(?i)\b(?:log|sign)[ -]?(?:in|on)\b|restricted|protected|required|登录|ログイン|로그인|anmeld|connexion|iniciar sesión`)
	searchTitle = regexp.MustCompile(`(?i)^(?:search(?: results| page| the \w+| documentation| docs)?|搜索(?:结果)?|検索(?:結果)?|검색|suche|recherche|búsqueda|buscar|поиск)$`)
	placeholder = regexp.MustCompile(`(?i)^\W*(?:loading|please wait|加载中)\W*$|(?:enable|requires?|without) javascript|javascript (?:is|must be) (?:required|disabled|enabled)`)
)

// classify tells what kind of page p is, and where it leads if it is a redirect. Any kind but Article and Contents
// hides a page, so each needs two signs: what the page says it is, and that it holds little else.
func (p *Page) classify(meta metadata, content extract.Content, links *href.Resolver) (kind Kind, target string) {
	// Code is a sign of documentation.
	isStub := content.Text < stubLength && len(p.Sections) <= 3 && !strings.Contains(p.Markdown, "`")
	if target = p.redirectTarget(meta, content, isStub); target != "" {
		// A page may refresh itself.
		if to := links.Resolve(target); to.URL != "" || to.Route != "" && to.Route != p.Route {
			return Redirect, target
		}
	}
	name := strings.ToLower(nameOf(p.Route))
	switch {
	case isStub && notFoundTitle.MatchString(p.Title):
		return NotFound, ""
	case isStub && content.Controls.Password && (content.Prose == 0 || loginTitle.MatchString(p.Title+" "+meta.title)):
		return Login, ""
	case isStub && (searchTitle.MatchString(p.Title) || name == "search") && (content.Controls.Search || p.Sections[0].Text == "" && len(p.TOC) == 0):
		return Search, ""
	case (name == "tags" || name == "categories") && p.Sections[0].Text == "" && len(p.TOC) == 0 && content.Media == 0:
		return Taxonomy, ""
	case content.Titles > 2 && (name == "print" || name == "print_page" || strings.Contains(p.Route, "/_print/")):
		return Print, ""
	case isStub && content.Headings+content.Media == 0 && (content.Text == 0 || content.Text < 150 && placeholder.MatchString(p.Sections[0].Text)):
		return Shell, ""
	case content.Links >= 5 && content.Linked*10 >= content.Text*7:
		return Contents, ""
	}
	return Article, ""
}

func (p *Page) redirectTarget(meta metadata, content extract.Content, isStub bool) string {
	if m := refresh.FindStringSubmatch(meta.tags["refresh"]); m != nil {
		// Nobody gets to read a page that is replaced at once.
		if seconds, err := strconv.Atoi(m[1]); err == nil && (seconds <= 1 || isStub && seconds <= 30) {
			return strings.TrimSpace(m[2])
		}
	}
	if !isStub {
		return ""
	}
	announced := strings.Contains(strings.ToLower(meta.title+p.sample(stubLength)), "redirect")
	for _, script := range meta.scripts {
		if m := relocation.FindStringSubmatchIndex(script); m != nil && (announced && content.Prose < stubLength/4 || !deferred.MatchString(script[:m[0]])) {
			return script[max(m[2], m[4]):max(m[3], m[5])]
		}
	}
	return ""
}
