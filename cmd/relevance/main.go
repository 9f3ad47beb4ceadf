// Command relevance scores a running site's search against files of labelled queries, so that a change of ranking can be
// judged. docs/search.md describes the files.
//
//	go run ./cmd/relevance [-v] URL FILE...
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/search"
)

// depth is how many results are looked at.
const depth = 10

// A judgement is a query and the links that answer it. A link without an anchor stands for its whole page.
type judgement struct {
	kind, query string
	answers     []string
}

func main() {
	verbose := flag.Bool("v", false, "show each query whose first result is wrong")
	flag.Parse()
	if flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "usage: relevance [-v] URL FILE...")
		os.Exit(2)
	}
	for _, file := range flag.Args()[1:] {
		if err := score(os.Stdout, flag.Arg(0), file, *verbose); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func score(out io.Writer, base, file string, verbose bool) error {
	judgements, err := read(file)
	if err != nil {
		return err
	}
	ranks := map[string][]int{}
	for _, j := range judgements {
		links, err := find(base, j.query)
		if err != nil {
			return fmt.Errorf("searching for %q: %w", j.query, err)
		}
		rank := 1 + slices.IndexFunc(links, j.isAnswer)
		ranks[j.kind], ranks[""] = append(ranks[j.kind], rank), append(ranks[""], rank)
		if verbose && rank != 1 {
			fmt.Fprintf(out, "rank %d: %s\n  want %v\n  got  %v\n", rank, j.query, j.answers, links[:min(len(links), 3)])
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\tqueries\tMRR@%d\tfirst\tmissed\n", file, depth)
	for _, kind := range slices.Sorted(maps.Keys(ranks)) {
		var reciprocal float64
		count := map[int]int{}
		for _, rank := range ranks[kind] {
			if count[rank]++; rank > 0 {
				reciprocal += 1 / float64(rank)
			}
		}
		n := len(ranks[kind])
		fmt.Fprintf(table, "%s\t%d\t%.3f\t%d\t%d\n", cmp.Or(kind, "all"), n, reciprocal/float64(n), count[1], count[0])
	}
	return table.Flush()
}

func (j judgement) isAnswer(link string) bool {
	page, _, _ := strings.Cut(link, "#")
	return slices.Contains(j.answers, link) || slices.Contains(j.answers, page)
}

// read parses lines of kind, query and links, separated by tabs, after a line of column names.
func read(file string) (judgements []judgement, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		columns := strings.Split(line, "\t")
		if len(columns) != 3 || columns[0] == "" {
			return nil, fmt.Errorf("%s:%d: want a kind, a query and its links, separated by tabs", file, i+2)
		}
		judgements = append(judgements, judgement{columns[0], columns[1], strings.Fields(columns[2])})
	}
	return judgements, nil
}

func find(base, query string) (links []string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	input := url.Values{"query": {query}, "limit": {fmt.Sprint(depth)}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(base, "/")+"/_webmcp/call/search_docs?"+input.Encode(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the site answered %s", response.Status)
	}
	var groups []search.Group
	err = json.NewDecoder(response.Body).Decode(&groups)
	for _, group := range groups {
		for _, result := range group.Results {
			links = append(links, result.Link)
		}
	}
	return links, err
}
