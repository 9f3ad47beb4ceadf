package index

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A vectorFile has the number of dimensions, then a head for each vector, then a body for each.
//
// A head is the hash of the text that was embedded, and the signs of the vector as bits. Searches scan all heads, and then
// read the bodies of the nearest. A body is a scale, and the unit vector in signed bytes.
type vectorFile struct {
	*file
	vectorRows
}

type vectorRows struct {
	dimensions    int
	heads, bodies []byte
}

// maxSigns bounds the bits of a head, and so the time of a scan, whatever the model.
const maxSigns = 768

func (v *vectorRows) headSize() int { return 8 + (min(v.dimensions, maxSigns)+63)/64*8 }
func (v *vectorRows) bodySize() int { return 4 + v.dimensions }
func (v *vectorRows) count() int    { return len(v.bodies) / v.bodySize() }

func (v *vectorRows) head(row int) []byte { return v.heads[row*v.headSize():][:v.headSize()] }
func (v *vectorRows) body(row int) []byte { return v.bodies[row*v.bodySize():][:v.bodySize()] }
func (v *vectorRows) key(row int) uint64  { return binary.LittleEndian.Uint64(v.head(row)) }

func openVectorFile(f *file) *vectorFile {
	v := &vectorFile{f, vectorRows{dimensions: int(binary.LittleEndian.Uint32(f.data))}}
	data := f.data[4:]
	split := len(data) / (v.headSize() + v.bodySize()) * v.headSize()
	v.heads, v.bodies = data[:split], data[split:]
	return v
}

func (v *vectorRows) encode() []byte {
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(v.dimensions)), v.heads, v.bodies)
}

// add quantises a vector.
func (v *vectorRows) add(key uint64, vector []float32) {
	v.dimensions = len(vector)
	head, squares, greatest := make([]byte, v.headSize()), 0.0, math.SmallestNonzeroFloat32
	binary.LittleEndian.PutUint64(head, key)
	for i, x := range vector {
		squares, greatest = squares+float64(x)*float64(x), max(greatest, math.Abs(float64(x)))
		if x > 0 && i < maxSigns {
			head[8+i/8] |= 1 << (i % 8)
		}
	}
	v.heads = append(v.heads, head...)
	scale := greatest / math.MaxInt8 / max(math.Sqrt(squares), greatest)
	v.bodies = binary.LittleEndian.AppendUint32(v.bodies, math.Float32bits(float32(scale)))
	for _, x := range vector {
		v.bodies = append(v.bodies, byte(int8(math.Round(float64(x)/greatest*math.MaxInt8))))
	}
}

// hamming counts the signs in which two heads differ.
func hamming(a, b []byte) (distance int) {
	for i := 8; i+8 <= len(a); i += 8 {
		distance += bits.OnesCount64(binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]))
	}
	return distance
}

// cosine compares two bodies.
func cosine(a, b []byte) float32 {
	dot := int32(0)
	for i := 4; i < len(a); i++ {
		dot += int32(int8(a[i])) * int32(int8(b[i]))
	}
	return float32(dot) * math.Float32frombits(binary.LittleEndian.Uint32(a)) * math.Float32frombits(binary.LittleEndian.Uint32(b))
}
