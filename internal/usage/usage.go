// Package usage counts what agents ask of a site, in bounded memory.
package usage

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/zeebo/xxh3"
)

// Event is one request of an agent: a tool call, or a request for a twin. Its JSON goes into the access log.
type Event struct {
	// Tool is empty for a twin.
	Tool string `json:"tool"`
	// Client is the name that an MCP client gave, or else the User-Agent.
	Client string `json:"client,omitempty"`
	// Query is what was searched for, and Results how many were returned.
	Query   string `json:"query,omitempty"`
	Results *int   `json:"results,omitempty"`
	// Unanswered says that the query had no result, or had words that the site lacks.
	Unanswered bool `json:"unanswered,omitempty"`
	// Page is the route that was read, or that was asked for and Missing.
	Page    string `json:"page,omitempty"`
	Missing bool   `json:"missing,omitempty"`
	// Failed says that the call ended in an error.
	Failed bool `json:"failed,omitempty"`
}

// Counts sums up events. It is safe for concurrent use.
type Counts struct {
	since time.Time

	mu                                                  sync.Mutex
	tools, queries, unanswered, missing, pages, clients tally
	names                                               map[uint64]string
}

// New returns Counts that begin now.
func New() *Counts { return &Counts{since: time.Now(), names: map[uint64]string{}} }

// Add counts an event, and returns it with its texts clipped.
func (c *Counts) Add(e Event) Event {
	e.Query, e.Page, e.Client = Clip(e.Query), Clip(e.Page), Clip(e.Client)
	query := strings.ToLower(e.Query)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tools.add(e.Tool)
	c.clients.add(e.Client)
	switch {
	case e.Missing:
		c.missing.add(e.Page)
	case !e.Failed:
		c.pages.add(e.Page)
		if c.queries.add(query); e.Unanswered {
			c.unanswered.add(query)
		}
	}
	return e
}

// ClientName returns the name that the client known by key has given, now or earlier, if it has given one.
func (c *Counts) ClientName(key, given string) string {
	hash := xxh3.HashString(key)
	c.mu.Lock()
	defer c.mu.Unlock()
	if given != "" {
		if len(c.names) >= maxTexts {
			clear(c.names)
		}
		c.names[hash] = Clip(given)
	}
	return c.names[hash]
}

// Report is the most frequent of each thing that is counted, the most frequent first.
type Report struct {
	Since      time.Time `json:"since"`
	Tools      []Count   `json:"tools"`
	Queries    []Count   `json:"queries"`
	Unanswered []Count   `json:"unanswered_queries"`
	Missing    []Count   `json:"missing_pages"`
	Pages      []Count   `json:"pages"`
	Clients    []Count   `json:"clients"`
}

// Count is how often a text occurred.
type Count struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// reported is the length of each list in a Report.
const reported = 100

// Report returns the counts so far.
func (c *Counts) Report() Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Report{
		c.since, c.tools.top(reported), c.queries.top(reported), c.unanswered.top(reported),
		c.missing.top(reported), c.pages.top(reported), c.clients.top(reported),
	}
}

// maxTexts is how many different texts a tally holds. When it is full, it forgets the less frequent half.
const maxTexts = 2000

type tally map[string]int

func (t *tally) add(text string) {
	if text == "" {
		return
	}
	if *t == nil || len(*t) >= maxTexts {
		kept := t.top(maxTexts / 2)
		*t = tally{}
		for _, c := range kept {
			(*t)[c.Text] = c.Count
		}
	}
	(*t)[text]++
}

func (t *tally) top(n int) []Count {
	counts := make([]Count, 0, len(*t))
	for text, count := range *t {
		counts = append(counts, Count{text, count})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text)) })
	return counts[:min(n, len(counts))]
}

// maxText is how many characters of a text are kept.
const maxText = 200

// Clip returns the start of a stranger's text, on one line and without the characters that control a terminal.
func Clip(text string) string {
	var kept []rune
	for _, r := range text {
		switch {
		case len(kept) == maxText:
			return string(kept) + "…"
		case unicode.IsSpace(r):
			if len(kept) > 0 && kept[len(kept)-1] != ' ' {
				kept = append(kept, ' ')
			}
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			kept = append(kept, unicode.ReplacementChar)
		default:
			kept = append(kept, r)
		}
	}
	return strings.TrimSuffix(string(kept), " ")
}
