package main

import (
	"slices"
	"testing"
)

func TestParseLoad(t *testing.T) {
	if got, err := parseLoad([]byte("Running 2s test\nRESULT\t1000\t2000000\t5000000\t1500\t0\n")); got != (result{500, 5000, 1.5}) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, output := range []string{"unable to connect", "RESULT 1000 2000000 5000000 1500 1", "RESULT 0 2000000 0 0 0"} {
		if got, err := parseLoad([]byte(output)); err == nil {
			t.Errorf("%q gives %+v", output, got)
		}
	}
}

func TestContendersTakeTurnsToGoFirst(t *testing.T) {
	turn := 0.0
	measure := func() (float64, error) { turn++; return turn, nil }
	p, err := alternate(3, measure, measure)
	if err != nil || !slices.Equal(p.ours, []float64{1, 4, 5}) || !slices.Equal(p.theirs, []float64{2, 3, 6}) {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]float64{9, 1, 2}), median([]float64{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("got %v and %v", odd, even)
	}
}

func TestGeneratedTextDependsOnItsSeedAlone(t *testing.T) {
	if text := newWriter(1).words(50); text != newWriter(1).words(50) || text == newWriter(2).words(50) {
		t.Errorf("got %q", text)
	}
}
