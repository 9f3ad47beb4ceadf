package coding

import (
	"bytes"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Effort is how much time is spent on making a body small.
type Effort int

const (
	// Fast suits a body that someone is waiting for: 100 to 200 MB of HTML a second.
	Fast Effort = iota
	// Best takes five to ten times as long, and saves up to a quarter more.
	Best
)

type compressor interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

var compressors = map[Coding][2]*sync.Pool{
	Identity: {Fast: pool(newCopier), Best: pool(newCopier)},
	Gzip:     {Fast: gzipPool(3), Best: gzipPool(8)},
	Brotli:   {Fast: brotliPool(1), Best: brotliPool(6)},
	Zstd:     {Fast: zstdPool(zstd.SpeedFastest), Best: zstdPool(zstd.SpeedBetterCompression)},
}

func pool[T any](create func() T) *sync.Pool {
	return &sync.Pool{New: func() any { return create() }}
}

func gzipPool(level int) *sync.Pool {
	return pool(func() compressor { return must(gzip.NewWriterLevel(nil, level)) })
}

func brotliPool(level int) *sync.Pool {
	return pool(func() compressor {
		return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: level, LGWin: 20})
	})
}

func zstdPool(level zstd.EncoderLevel) *sync.Pool {
	return pool(func() compressor {
		return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(1<<19), zstd.WithZeroFrames(true)))
	})
}

// must is for constructors that fail only on bad options, which are constants here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type copier struct{ io.Writer }

func newCopier() compressor         { return new(copier) }
func (c *copier) Reset(w io.Writer) { c.Writer = w }
func (*copier) Flush() error        { return nil }
func (*copier) Close() error        { return nil }

// WriterSize is about how much memory a Writer holds until it is closed.
const WriterSize = 3 << 19

// A Writer compresses what is written to it.
type Writer struct {
	compressor compressor
	pool       *sync.Pool
}

// NewWriter returns a Writer that compresses to w with [Fast] effort.
func NewWriter(w io.Writer, c Coding) *Writer { return newWriter(w, c, Fast) }

func newWriter(w io.Writer, c Coding, effort Effort) *Writer {
	pool := compressors[c][effort]
	compressor := pool.Get().(compressor)
	compressor.Reset(w)
	return &Writer{compressor, pool}
}

func (w *Writer) Write(p []byte) (int, error) { return w.compressor.Write(p) }

// Flush passes on enough for a reader to decode everything written so far.
func (w *Writer) Flush() error { return w.compressor.Flush() }

// Close ends the stream and leaves the underlying writer open. Only Close may be called afterwards.
func (w *Writer) Close() error {
	if w.compressor == nil {
		return nil
	}
	err := w.compressor.Close()
	w.compressor.Reset(nil)
	w.pool.Put(w.compressor)
	w.compressor = nil
	return err
}

var scratch = pool(func() *bytes.Buffer { return new(bytes.Buffer) })

// Encode returns body in the given coding, in a new slice with no room to spare. Equal arguments give equal bytes.
func Encode(body []byte, c Coding, effort Effort) []byte {
	if c == Identity {
		return bytes.Clone(body)
	}
	out := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(out)
	out.Reset()
	w := newWriter(out, c, effort)
	_, _ = w.Write(body) // Writing to memory does not fail.
	_ = w.Close()
	return bytes.Clone(out.Bytes())
}
