// Package draco decodes triangle meshes in the format of glTF's KHR_draco_mesh_compression. It follows the Draco
// Bitstream Specification, version 2.2.
//
// A stream has two halves. The connectivity says how the triangles join: as plain indices, or as the steps of an
// Edgebreaker walk. The attributes follow, each as small corrections to values that the decoder predicts from
// the neighbours which it has already decoded.
package draco

import (
	"errors"
	"fmt"
)

// A Mesh is a list of triangles over points, which are glTF's vertices.
type Mesh struct {
	Indices    []uint32
	Points     int
	Attributes map[uint32]*Attribute // by the id that the glTF file refers to
}

// An Attribute has Width numbers for each point.
type Attribute struct {
	Values []float32
	Width  int
	// Most is the largest value of the type, if the numbers are integers, and otherwise 0.
	Most float32
	// Normalized says that integers stand for their share of Most.
	Normalized bool
}

// maxFaces keeps the number of a corner within an int32.
const maxFaces = 1 << 29

// A decoder is the state of one call of Decode.
type decoder struct {
	reader
	reserve func(bytes int64) error

	// Only an Edgebreaker mesh has these. The first table is of the positions, and each other has the
	// seams of one attribute.
	tables       []*table
	pointCorners []corner // one corner at each point
	orders       map[walk]*order

	mesh      Mesh
	positions *attribute // once they are decoded
}

// A failure carries an error up to Decode, from any depth.
type failure struct{ error }

var (
	errTruncated = errors.New("the Draco data ends early")
	errCorrupt   = errors.New("the Draco data is corrupt")
)

func check(ok bool) {
	if !ok {
		panic(failure{errCorrupt})
	}
}

func unsupported(what string, number int) {
	panic(failure{fmt.Errorf("the Draco data has %s %d, which version 2.2 of its format does not", what, number)})
}

// Decode decodes a stream. A few bytes can stand for millions of triangles, so it asks reserve before each
// allocation, and stops with any error that that returns.
func Decode(data []byte, reserve func(bytes int64) error) (mesh *Mesh, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			mesh, err = nil, cause.error
		default:
			panic(cause)
		}
	}()
	d := decoder{reader: reader{data}, reserve: reserve, orders: map[walk]*order{}}
	if string(d.take(5)) != "DRACO" {
		return nil, errors.New("it is not Draco data")
	}
	if major, minor := d.byte(), d.byte(); major != 2 || minor != 2 {
		return nil, fmt.Errorf("it is version %d.%d of the Draco format, and glTF allows only 2.2", major, minor)
	}
	if d.byte() != 1 {
		return nil, errors.New("it is a Draco point cloud, not a mesh")
	}
	const sequential, edgebreaker, hasMetadata = 0, 1, 0x80
	method := d.byte()
	if d.take(2)[1]&hasMetadata != 0 {
		d.skipMetadata()
	}
	switch method {
	case sequential:
		d.readIndices()
	case edgebreaker:
		d.readEdgebreaker()
		d.numberPoints()
	default:
		unsupported("connectivity method", int(method))
	}
	d.readAttributes()
	return new(d.mesh), nil // a copy, which lets go of the tables
}

// allocate makes a slice whose length the stream chose. It counts every element as 4 bytes.
func allocate[T ~int32 | uint32 | float32 | bool](d *decoder, n int64) []T {
	if err := d.reserve(4 * n); err != nil {
		panic(failure{err})
	}
	return make([]T, n)
}

// skipMetadata passes over a tree of names and values for each of some attributes, and one for the mesh.
func (d *decoder) skipMetadata() {
	skipTree := func() {
		for pending := int64(1); pending > 0; {
			for range d.count() {
				d.take(int64(d.byte()))
				d.take(d.count())
			}
			if pending += d.count() - 1; pending > 0 {
				d.take(int64(d.byte())) // the next branch's name
			}
		}
	}
	for range d.count() {
		d.count()
		skipTree()
	}
	skipTree()
}

// readIndices reads the connectivity of a sequential mesh, which keeps the order of its points.
func (d *decoder) readIndices() {
	faces, points := d.count(), d.count()
	check(faces <= maxFaces && points <= 3*maxFaces)
	indices := allocate[uint32](d, 3*faces)
	if compressed := d.byte() == 0; compressed {
		steps, index := d.symbols(3*faces, 1), int32(0)
		for i, step := range steps {
			index += int32(uint32(step)>>1) * (1 - step&1*2) // the lowest bit is the sign
			indices[i] = uint32(index)
		}
	} else {
		for i := range indices {
			switch {
			case points < 1<<8:
				indices[i] = d.unsigned(1)
			case points < 1<<16:
				indices[i] = d.unsigned(2)
			case points < 1<<21:
				indices[i] = uint32(d.count())
			default:
				indices[i] = d.unsigned(4)
			}
		}
	}
	for _, index := range indices {
		check(int64(index) < points)
	}
	d.mesh.Indices, d.mesh.Points = indices, int(points)
}
