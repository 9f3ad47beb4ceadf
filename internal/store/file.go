package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// A file is a header and five parts that can be read apart. The first four are each a CBOR value in a zstd frame with its
// checksum. The last is the Markdown, not compressed, since one grep reads that of every page.
type fileHeader struct {
	Layout, Conversion uint32
	BodyHash           [16]byte
	MarkdownHash       uint64
	Ends               [parts]uint32 // counted from the end of the header
}

type part int

const (
	entryPart part = iota
	linksPart
	navigationPart
	contentPart // without its Markdown
	markdownPart
	parts
)

// layout changes with the header or with Entry.
const layout = 3

// maxPart keeps a garbled frame from claiming all memory.
const maxPart = 256 << 20

var errDamaged = errors.New("the file is damaged or of another format")

// The options are constant and valid, so no constructor fails.
var (
	// A route need not be valid UTF-8, and a page may have any number of links.
	parser, _   = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: maxPart, MaxNestedLevels: 2048}.DecMode()
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	partBuffers = sync.Pool{New: func() any { return new([]byte) }}

	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<18))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxPart))
		return decoder
	})
)

func encode(entry *Entry, p *page.Page) ([]byte, error) {
	head := fileHeader{Layout: layout, Conversion: page.Format, BodyHash: entry.BodyHash, MarkdownHash: xxh3.HashString(p.Markdown)}
	headSize := binary.Size(head)
	data := make([]byte, headSize, headSize+4096+len(p.Markdown)*3/2)
	content := p.Content
	content.Markdown = ""
	plain := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(plain)
	for i, value := range [markdownPart]any{entry, p.Links, p.Navigation, content} {
		plain.Reset()
		if err := cbor.MarshalToBuffer(value, plain); err != nil {
			return nil, err
		}
		data = compressor().EncodeAll(plain.Bytes(), data)
		head.Ends[i] = uint32(len(data) - headSize)
	}
	data = append(data, p.Markdown...)
	head.Ends[markdownPart] = uint32(len(data) - headSize)
	_, err := binary.Encode(data, binary.LittleEndian, head)
	return data, err
}

// readPart reads one part of a file into buffer, and returns the file's size and the hash of the body that it was made from.
func readPart(path string, which part, buffer *[]byte) (size int64, bodyHash [16]byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, bodyHash, err
	}
	defer file.Close()
	var head fileHeader
	if err := binary.Read(file, binary.LittleEndian, &head); err != nil {
		return 0, bodyHash, err
	}
	headSize, start, end := int64(binary.Size(head)), int64(0), int64(head.Ends[which])
	if which > 0 {
		start = int64(head.Ends[which-1])
	}
	size, err = file.Seek(0, io.SeekEnd)
	if err != nil || head.Layout != layout || head.Conversion != page.Format ||
		size != headSize+int64(head.Ends[parts-1]) || start > end || end > size {
		return 0, bodyHash, errDamaged
	}
	*buffer = slices.Grow((*buffer)[:0], int(end-start))[:end-start]
	_, err = file.ReadAt(*buffer, headSize+start)
	if err == nil && which == markdownPart && xxh3.Hash(*buffer) != head.MarkdownHash {
		err = errDamaged
	}
	return size, head.BodyHash, err
}

// decode reads the value in a zstd frame.
func decode(frame []byte, into any) error {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	plain, err := decompressor().DecodeAll(frame, buffer.AvailableBuffer())
	if err != nil {
		return err
	}
	return parser.Unmarshal(plain, into)
}
