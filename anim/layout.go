package anim

import (
	"unsafe"

	"github.com/shadowpass/shadowpass/geom"
)

// The vector kernels depend on the layout of the types in this file.

const (
	lanes     = 8       // joints in a block
	maxJoints = 1 << 24 // keeps byte offsets within 32 bits
)

// The first row of each channel in a block.
const (
	rotationRow    = 0 // x, y, z, w
	translationRow = 4
	scaleRow       = 7
	blockRows      = 10
)

// A row is one component of eight joints.
type row = [lanes]float32

// A block is the local transforms of eight joints.
type block [blockRows]row

func (b *block) get(lane int) (t Transform) {
	for i := range 3 {
		t.Rotation.V[i] = b[rotationRow+i][lane]
		t.Translation[i] = b[translationRow+i][lane]
		t.Scale[i] = b[scaleRow+i][lane]
	}
	t.Rotation.W = b[rotationRow+3][lane]
	return t
}

func (b *block) set(lane int, t Transform) {
	for i := range 3 {
		b[rotationRow+i][lane] = t.Rotation.V[i]
		b[translationRow+i][lane] = t.Translation[i]
		b[scaleRow+i][lane] = t.Scale[i]
	}
	b[rotationRow+3][lane] = t.Rotation.W
}

// rows views blocks as one run of rows.
func rows(blocks []block) []row {
	return unsafe.Slice((*row)(unsafe.Pointer(unsafe.SliceData(blocks))), len(blocks)*blockRows)
}

// A strip is one channel of one block, for those of its joints that have keys in
// a group. A frame holds each strip in turn as x[count] y[count] z[count] and,
// for rotations, w[count].
type strip struct {
	spread [4 * lanes]byte // the byte shuffle that moves each key to the top of its lane
	row    uint32          // the first row of the pose that it writes
	count  uint32
	lane   [lanes]uint8 // of each key
}

// laneScale is the factor that a key gains by sitting in the top of a 32-bit lane.
const laneScale = 1 << 16

const keyMax = 1<<15 - 1

func newStrip(row int) strip {
	s := strip{row: uint32(row)}
	for i := range s.spread {
		s.spread[i] = 0x80 // selects zero
	}
	return s
}

func (s *strip) add(lane int) {
	s.spread[4*lane+2], s.spread[4*lane+3] = byte(2*s.count), byte(2*s.count+1)
	s.lane[s.count] = uint8(lane)
	s.count++
}

// A pair is two matrices, with their rows side by side. That is how a vector of eight lanes transposes most cheaply.
type pair [3][2][4]float32

// pairsInBlock hold the matrices of a block: joint j beside joint j+4.
const pairsInBlock = lanes / 2

// paired returns where the first row of a matrix is among some pairs, in bytes.
func paired(i int) uint32 {
	return uint32(i/lanes*pairsInBlock+i%pairsInBlock)*2*matrixSize + uint32(i%lanes/pairsInBlock)*16
}

// matrixAt returns the rows of the matrix at such a place. Each is four numbers, and they are eight apart.
func matrixAt(pairs []pair, place uint32) *[20]float32 {
	return (*[20]float32)(unsafe.Pointer(&pairs[place/(2*matrixSize)][0][place/16%2]))
}

// A product asks for dst[index] = left[from] * the paired matrix at right. All are in bytes.
type product struct{ index, from, right uint32 }

const matrixSize = uint32(unsafe.Sizeof(geom.Affine{}))

func newProduct(index, from int) product {
	return product{uint32(index) * matrixSize, uint32(from) * matrixSize, paired(index)}
}
