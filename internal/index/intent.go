package index

import (
	"regexp"
	"strings"
)

// An intent is the kind of answer that a query's wording asks for.
type intent uint8

const (
	anything    intent = iota
	explanation        // what is X; the difference between X and Y
	changes            // what is new in 2.0
	origin             // which version added X
)

const addedWords = `(?:first )?(?:add(?:ed|s)?|introduce[ds]?|available|appear(?:ed)?|released)`

// intents are tried in order. The first group that matched, if any, is the subject, and replaces the query.
var intents = []struct {
	intent
	*regexp.Regexp
}{
	{origin, regexp.MustCompile(`(?i)^(?:(?:in|since) )?(?:which|what) (?:\w+ )?(?:version|release) (?:of \w+ )?(?:` + addedWords + ` (?:support for |the )?(.+)|(?:was|were|is|did) (?:the )?(.+?) ` + addedWords + `(?: in)?)$`)},
	{origin, regexp.MustCompile(`(?i)^(?:since )?when (?:was|were|is|did) (?:the )?(.+?) ` + addedWords + `(?: (?:to|in) \w+)?$`)},
	{changes, regexp.MustCompile(`(?i)` + releaseWords + `|\b(?:release[sd]?|deprecated|what changed|breaking changes?|(?:new|added|changed|changes|removed) in|(?:which|what) version|v(?:ersion )?\d)|更新|变更|変更|リリース|릴리스`)},
	{changes, regexp.MustCompile(`(?i)^(?:\S+ ){0,2}(?:changes|changed|removed|added|[1-9]\d*\.\d\S*)(?: \S+){0,2}$`)},
	{explanation, regexp.MustCompile(`(?i)\bdifferences? between\b|\s(?:vs\.?|versus)\s`)},
	{explanation, regexp.MustCompile(`(?i)^(?:what(?:['’]s| is| are)|(?:definition|meaning) of) (?:an? |the )?(\S+(?: \S+){0,2})$|^what does (\S+(?: \S+){0,2}) mean$`)},
}

// intentOf returns a query's intent, and the query without the words that only express it.
func intentOf(text string) (intent, string) {
	for _, pattern := range intents {
		if groups := pattern.FindStringSubmatch(strings.TrimRight(text, "?. ")); groups != nil {
			if subject := strings.Join(groups[1:], ""); subject != "" {
				text = strings.Trim(subject, quotes)
			}
			return pattern.intent, text
		}
	}
	return anything, text
}

var (
	// codeName matches the name of a function, a member or a setting, as opposed to that of a concept.
	codeName     = regexp.MustCompile(`\w(?:\(|_|::|\.[\pL_])|\p{Ll}\p{Lu}`)
	introduction = regexp.MustCompile(`(?i)^(?:what (?:is|are)|introduction|overview|about|understanding)\b`)
	// copula follows the term that a sentence defines.
	copula = regexp.MustCompile(`^[\p{L}-]*\s+(?:(?:is|are)\s+(?:an?|the)\s|refers? to\s|means\s)`)
	// announcement is how release notes say that something is new.
	announcement = regexp.MustCompile(`(?i)\b(?:new|add(?:ed|s)?|introduc\w+|now supports?)\b`)
)

// suitability is the factor by which a result suits the query's intent.
func (q *query) suitability(found result) float32 {
	p, factor := found.content, float32(1)
	switch q.intent {
	case explanation:
		// A term with no anchor is mostly a field or a value.
		if (codeName.MatchString(p.header()) || p.term != "" && !p.opens) && !codeName.MatchString(q.text) {
			factor = referencePrior
		} else if introduction.MatchString(withoutNumbering(p.header())) {
			factor = 1 + introductionGain
		}
		for _, m := range found.matches {
			if copula.MatchString(p.text[m.start:]) {
				return factor * (1 + definitionGain)
			}
		}
	case origin:
		if announcement.MatchString(p.heading) {
			return 1 + announcementGain
		}
		for _, m := range found.matches {
			if announcement.MatchString(p.text[max(0, m.start-80):min(len(p.text), m.start+40)]) {
				return 1 + announcementGain
			}
		}
	}
	return factor
}
