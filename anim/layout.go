package anim

import (
	"math"
	"sync"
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

// A strip is one channel of one block, for those of its joints that have keys in a group. A frame holds each strip in
// turn, and a strip each of its components: first the lanes with two bytes, then those with one, then padding to an
// even size.
type strip struct {
	row      uint32    // the first row of the pose that it writes
	absent   uint16    // the pattern with two bytes for each lane that it has; the others' sign bits are set
	patterns [4]uint16 // of each component
	sizes    [4]uint8  // in bytes
}

// A pattern is the byte shuffle that moves each key of a component to the top of its 32-bit lane. An index of 0x80
// selects zero. The number of a pattern has a digit in base 3 for each lane: the bytes of its key.
type pattern [lanes][4]byte

const noByte = 0x80

var allPatterns = sync.OnceValue(func() *[6561]pattern { //nolint:gochecknoglobals // a table of constants
	all := new([6561]pattern)
	for number := range all {
		next := byte(0)
		for _, width := range [3]int{0, 2, 1} {
			for lane, digits := 0, number; lane < lanes; lane, digits = lane+1, digits/3 {
				if digits%3 == width {
					all[number][lane] = [3][4]byte{
						{noByte, noByte, noByte, noByte}, {noByte, noByte, noByte, next}, {noByte, noByte, next,
							next + 1},
					}[width]
					next += byte(width)
				}
			}
		}
	}
	return all
})

// patternDigit returns what a lane's key adds to the number of a pattern.
func patternDigit(lane, bytes int) uint16 {
	return uint16(bytes) * [lanes]uint16{1, 3, 9, 27, 81, 243, 729, 2187}[lane]
}

// A quatRange says what the keys of one component of a rotation stand for, in a lane: key × step + middle, in units
// of unitKey. The whole word as an integer is the middle. Its low half, as the top of a float, is the step.
type quatRange int32

func (r quatRange) middle() float32 { return float32(r) }
func (r quatRange) step() float32   { return math.Float32frombits(uint32(r) << 16) }

// A vectorRange is the same for a component of eight translations or scales, in their own units.
type vectorRange struct{ middles, steps row }

// unitKey is a quaternion's component for each unit of a lane.
const unitKey = 1.0 / ((1<<15 - 1) << 16)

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
