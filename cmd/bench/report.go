package main

import (
	"fmt"
	"slices"
	"strings"
)

// A pair is the measurements of two contenders, round by round.
type pair[T any] struct{ ours, theirs []T }

// alternate measures two contenders in turn. They also take turns to go first.
func alternate[T any](rounds int, ours, theirs func() (T, error)) (p pair[T], err error) {
	p = pair[T]{make([]T, rounds), make([]T, rounds)}
	for turn := 0; turn < 2*rounds && err == nil; turn++ {
		if round := turn / 2; turn%2 == round%2 {
			p.ours[round], err = ours()
		} else {
			p.theirs[round], err = theirs()
		}
	}
	return p, err
}

// A ratio says which way round two figures are divided.
type ratio func(ours, theirs float64) float64

func share(ours, theirs float64) float64   { return ours / theirs }
func speedup(ours, theirs float64) float64 { return theirs / ours }

// print prints the medians of one figure, and the median and range of its ratio within a round.
func (p pair[T]) print(work, against, format string, figure func(T) float64, divide ratio) {
	var ours, theirs, ratios []float64
	for i := range p.ours {
		ours, theirs = append(ours, figure(p.ours[i])), append(theirs, figure(p.theirs[i]))
		ratios = append(ratios, divide(ours[i], theirs[i]))
	}
	printLine(work, against, fmt.Sprintf(format, median(ours)), fmt.Sprintf(format, median(theirs)),
		fmt.Sprintf("%.2fx", median(ratios)), fmt.Sprintf("%.2f-%.2f", slices.Min(ratios), slices.Max(ratios)))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// printLine prints one line of a Markdown table.
func printLine(work, against string, figures ...string) {
	var line strings.Builder
	fmt.Fprintf(&line, "| %-44s | %-26s |", work, against)
	for _, figure := range figures {
		fmt.Fprintf(&line, " %11s |", figure)
	}
	fmt.Println(line.String())
}
