package coding

import (
	"bytes"
	"compress/zlib"
	"errors"
	"strings"
	"testing"
)

var (
	sample   = []byte(strings.Repeat("<p>Tide tables, 潮汐表.</p>\n", 4000))
	writable = []Coding{Gzip, Brotli, Zstd}
)

func TestNegotiate(t *testing.T) {
	for _, c := range []struct {
		accept      string
		small, fast Coding
	}{
		{"", Identity, Identity},
		{"gzip, deflate, br, zstd", Brotli, Zstd},
		{"GZip", Gzip, Gzip},
		{"x-gzip", Gzip, Gzip},
		{"deflate, compress", Identity, Identity},
		{"br;q=0, gzip", Gzip, Gzip},
		{"gzip ; q=0.5, zstd;Q=0.8", Zstd, Zstd},
		{"gzip;q=0.5, identity", Identity, Identity},
		{"*", Brotli, Zstd},
		{"*, br;q=0, gzip;q=0.0", Zstd, Zstd},
		{"gzip;q=, ,", Identity, Identity},
		{"gzip\nbr", Brotli, Gzip},
	} {
		lines := strings.Split(c.accept, "\n")
		if small, fast := Negotiate(lines), NegotiateFast(lines); small != c.small || fast != c.fast {
			t.Errorf("%q: got %q and %q, want %q and %q", c.accept, small, fast, c.small, c.fast)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	for _, c := range append(writable, Identity) {
		for _, body := range [][]byte{sample, {}} {
			for _, effort := range []Effort{Fast, Best} {
				encoded := Encode(body, c, effort)
				if got, err := Decode(encoded, string(c), len(body)); err != nil || !bytes.Equal(got, body) {
					t.Errorf("%q at effort %d: %d of %d bytes, %v", c, effort, len(got), len(body), err)
				}
				if !bytes.Equal(encoded, Encode(body, c, effort)) {
					t.Errorf("%q at effort %d gave other bytes the second time", c, effort)
				}
			}
		}
	}
}

func TestDecodeDeflate(t *testing.T) {
	var encoded bytes.Buffer
	w := zlib.NewWriter(&encoded)
	_, _ = w.Write(sample)
	w.Close()
	if got, err := Decode(encoded.Bytes(), " Deflate", len(sample)); err != nil || !bytes.Equal(got, sample) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, c := range append(writable, Identity) {
		if _, err := Decode(Encode(sample, c, Fast), string(c), len(sample)-1); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q past the limit: %v", c, err)
		}
	}
	for _, c := range writable {
		encoded := Encode(sample, c, Fast)
		for _, body := range [][]byte{encoded[:len(encoded)/2], encoded[:len(encoded)-1], sample} {
			if _, err := Decode(body, string(c), 1<<20); err == nil {
				t.Errorf("%q: %d bad bytes were decoded", c, len(body))
			}
			d := NewDecoder(new(bytes.Buffer), c)
			_, _ = d.Write(body)
			if d.Close() == nil {
				t.Errorf("%q: %d bad bytes were streamed", c, len(body))
			}
		}
	}
	if _, err := Decode(sample, "gzip, br", 1<<20); err == nil {
		t.Error("two codings were decoded")
	}
}

func TestFlushedBytesArriveAtOnce(t *testing.T) {
	for _, c := range append(writable, Identity) {
		var got bytes.Buffer
		d := NewDecoder(&got, c)
		w := NewWriter(d, c)
		var want []byte
		for _, part := range [][]byte{[]byte("<head>"), sample, []byte("x")} {
			want = append(want, part...)
			_, _ = w.Write(part)
			if err := w.Flush(); err != nil || !bytes.Equal(got.Bytes(), want) {
				t.Errorf("%q: %d of %d bytes have arrived, %v", c, got.Len(), len(want), err)
			}
		}
		if err := errors.Join(w.Close(), w.Close(), d.Close()); err != nil {
			t.Errorf("%q: %v", c, err)
		}
	}
}
