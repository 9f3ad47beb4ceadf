package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// A file is a header and four parts that can be read apart. Each is a CBOR value in a zstd frame with its checksum.
type fileHeader struct {
	Layout, Conversion uint32
	BodyHash           [16]byte
	Ends               [parts]uint32 // counted from the end of the header
}

type part int

const (
	entryPart part = iota
	linksPart
	navigationPart
	contentPart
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
	parser, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: maxPart, MaxNestedLevels: 2048}.DecMode()
	buffers   = sync.Pool{New: func() any { return new(bytes.Buffer) }}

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
	head := fileHeader{Layout: layout, Conversion: page.Format, BodyHash: entry.BodyHash}
	headSize := binary.Size(head)
	data := make([]byte, headSize, headSize+4096+len(p.Markdown)/2)
	plain := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(plain)
	for i, value := range [parts]any{entry, p.Links, p.Navigation, p.Content} {
		plain.Reset()
		if err := cbor.MarshalToBuffer(value, plain); err != nil {
			return nil, err
		}
		data = compressor().EncodeAll(plain.Bytes(), data)
		head.Ends[i] = uint32(len(data) - headSize)
	}
	_, err := binary.Encode(data, binary.LittleEndian, head)
	return data, err
}

// readPart decodes one part of a file, and returns the file's size and the hash of the body that it was made from.
func readPart(path string, which part, into any) (size int64, bodyHash [16]byte, err error) {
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
	frame := make([]byte, end-start)
	if _, err := file.ReadAt(frame, headSize+start); err != nil {
		return 0, bodyHash, err
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	plain, err := decompressor().DecodeAll(frame, buffer.AvailableBuffer())
	if err != nil {
		return 0, bodyHash, err
	}
	return size, head.BodyHash, parser.Unmarshal(plain, into)
}
