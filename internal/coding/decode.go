package coding

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// MaxRatio is how many times smaller compression makes a page, at the most that is usual.
const MaxRatio = 12

// ErrTooLarge is returned for a body that decodes to more than the caller's limit.
var ErrTooLarge = errors.New("decoded body is too large")

// Decode undoes a Content-Encoding, giving at most limit bytes. With no coding it returns body itself.
func Decode(body []byte, contentEncoding string, limit int) ([]byte, error) {
	c, ok := Parse(contentEncoding)
	switch {
	case !ok:
		return nil, fmt.Errorf("unknown Content-Encoding %q", contentEncoding)
	case c == Identity && len(body) > limit:
		return nil, ErrTooLarge
	case c == Identity:
		return body, nil
	}
	out := &limitedBuffer{make([]byte, 0, min(6*len(body), limit)), limit}
	if err := decode(out, bytes.NewReader(body), c); err != nil {
		return nil, fmt.Errorf("reading %s: %w", c, err)
	}
	return out.bytes, nil
}

// A limitedBuffer fails the write that would take it past its limit.
type limitedBuffer struct {
	bytes []byte
	limit int
}

func (c *limitedBuffer) Write(p []byte) (int, error) {
	if len(c.bytes)+len(p) > c.limit {
		return 0, ErrTooLarge
	}
	c.bytes = append(c.bytes, p...)
	return len(p), nil
}

var (
	gzipReaders = pool(func() *gzip.Reader { return new(gzip.Reader) })
	zstdReaders = pool(func() *zstd.Decoder {
		// RFC 9659 caps the window of the zstd content coding at 8 MB.
		return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20)))
	})
	chunks = pool(func() *[32 << 10]byte { return new([32 << 10]byte) })
)

func decode(dst io.Writer, src io.Reader, c Coding) (err error) {
	switch c {
	case Gzip:
		r := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(r)
		src, err = r, r.Reset(src)
	case Zstd:
		r := zstdReaders.Get().(*zstd.Decoder)
		defer zstdReaders.Put(r)
		src, err = r, r.Reset(src)
	case Brotli:
		src = brotli.NewReader(src)
	case Deflate:
		src, err = zlib.NewReader(src)
	}
	if err != nil {
		return err
	}
	_, err = Copy(dst, src)
	return err
}

// Copy is io.Copy through a pooled buffer. It never calls dst's ReadFrom, so that method may be built on it.
func Copy(dst io.Writer, src io.Reader) (int64, error) {
	chunk := chunks.Get().(*[32 << 10]byte)
	defer chunks.Put(chunk)
	return io.CopyBuffer(struct{ io.Writer }{dst}, struct{ io.Reader }{src}, chunk[:])
}

// NewDecoder returns a writer that undoes a coding, and passes the result to dst before each Write returns.
// It must be closed; Close reports a stream that was cut short.
func NewDecoder(dst io.Writer, c Coding) io.WriteCloser {
	if c == Identity {
		return &copier{dst}
	}
	d := new(decoder)
	d.resume, d.stop = iter.Pull(func(yield func(struct{}) bool) {
		d.wait = yield
		d.err = decode(dst, d, c)
	})
	return d
}

// A decoder runs a decompressor, which wants to read, as a coroutine of its caller, who wants to write.
type decoder struct {
	input  []byte
	err    error
	resume func() (struct{}, bool)
	wait   func(struct{}) bool
	stop   func()
}

func (d *decoder) Read(p []byte) (int, error) {
	for len(d.input) == 0 {
		if !d.wait(struct{}{}) {
			return 0, io.EOF
		}
	}
	n := copy(p, d.input)
	d.input = d.input[n:]
	return n, nil
}

func (d *decoder) Write(p []byte) (int, error) {
	d.input = p
	d.resume()
	n := len(p) - len(d.input)
	d.input = nil
	if d.err != nil {
		return n, d.err
	}
	return len(p), nil
}

func (d *decoder) Close() error {
	d.stop()
	return d.err
}
