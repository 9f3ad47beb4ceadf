package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPageThatAnswersComesFirst(t *testing.T) {
	for _, c := range []struct {
		name, query string
		right       string
		wrongRoute  string
		wrong       string
	}{
		{"source listing", "predict tide", "# Tables\nCall predict for the tide.",
			"/_modules/tide.html", "# tide\n```\n" + strings.Repeat("predict ( tide )\n", 20) + "```"},
		{"index", "datum", "# Levels\nEach level is measured from the datum.", "/doc-index-D.html", "# D\ndatum\ndatum"},
		{"acknowledgements", "reported typo", "# Bugs\nA typo can be reported like any other fault in the manual.",
			"/a", "# Notes\n## Acknowledgements {thanks}\nAda reported typo after typo."},
		{"part of an identifier", "tell the harbour whenever boats arrive", "# Alerts\nThey tell a harbour about it.",
			"/a", "# Files\n: file_tell {f}\nfile_tell of a harbour."},
		{"a number", "why does rounding 2.5 metres give odd depths", "# Precision\nRounding is to even.", "/changelog", "# Changelog\n## 2.5 {v}\n2.5 is out."},
		{"what is", "What is a datum?", "# Levels\nA datum is the zero from which levels are measured.", "/a", "# API\n: Chart.datum {d}\nGets it."},
		{"difference", "difference between ebb and flood", "# Currents\nThe ebb runs out to sea, and the flood comes back in.",
			"/a", "# API\n: Tide.ebb() {f}\nUndoes a flood."},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := find(t, site{"/right": c.right, c.wrongRoute: c.wrong}.index(t), c.query); len(got) != 2 || got[0].Route != "/right" {
				t.Errorf("got %v", links(got))
			}
		})
	}
}

func TestReleaseThatAddedSomething(t *testing.T) {
	ix := site{
		"/guide":        "# Guide\n## Webhooks {hooks}\nWebhooks call you.",
		"/releases/1.2": "# 1.2\nAdded webhooks, among many other things.",
		"/releases/1.4": "# 1.4\nFixed slow webhooks.",
		"/releases/1.5": "# 1.5\nThis version added a version flag, and added a release of the version list.",
	}.index(t)
	for _, query := range []string{"Which version added webhooks?", "when were webhooks introduced", "In what release was webhooks added?"} {
		if got := links(find(t, ix, query)); got[0] != "/releases/1.2" {
			t.Errorf("%q gave %v", query, got)
		}
	}
}

func TestCopiesTakeOnePlace(t *testing.T) {
	words := make([]string, 200)
	for i := range words {
		words[i] = fmt.Sprint("word", i)
	}
	text := "\nmooring " + strings.Join(words, " ")
	s := site{"/new": "# Install" + text, "/other": "# Upgrade" + text, "/same-title": "# Install\nmooring", "/home": "# Home\n> /new here"}
	for i := range 2 * window {
		s[fmt.Sprint("/a-copy", i)] = "# Install" + strings.Replace(text, words[100+i], "older", 1)
	}
	if got := links(find(t, s.index(t), "mooring")); !slices.Equal(slices.Sorted(slices.Values(got)), []string{"/new", "/other", "/same-title"}) {
		t.Errorf("got %v", got)
	}
}

func TestHitNamesItsEntry(t *testing.T) {
	ix := site{
		"/log": "# log\n## Options {options}\n: --since=<date> {since}\n: --after=<date> {after}\nShows later entries.\n## Hooks {hooks}\n### Order {order}\nBy name.",
		"/api": "# API\n: moor(boat) {moor1}\nTies it up.\n: moor(boat, berth) {moor2}\nTies it up there.",
		"/config": "# Config\n## Variables {all}\n: tide.unit <name>\nFeet or metres.\n: colour\nOf charts.\n: other\n" +
			strings.Repeat("Filler. ", longSection/8) + "\n: colour\nOf maps.",
	}.index(t)
	for query, want := range map[string][3]string{
		"--since":         {"/log#since", "--since=<date>", "Shows later entries."},
		"--since --after": {"/log#since", "--since=<date>", "Shows later entries."},
		"moor":            {"/api#moor1", "moor(boat)", "Ties it up."},
		"tide.unit":       {"/config#tide.unit", "tide.unit <name>", "Feet or metres."},
		"charts":          {"/config#all", "colour", "Of charts."}, // the name is not enough to find it by
	} {
		if hits := find(t, ix, query); len(hits) != 1 || [3]string{hits[0].Link, hits[0].Header, hits[0].Statement} != want {
			t.Errorf("%q gave %+v, want only %q", query, hits, want)
		}
	}
	if got := find(t, ix, "hooks")[0]; got.Header != "Hooks" || got.Statement != "By name." {
		t.Errorf("a heading with no text of its own gave %+v", got)
	}
}
