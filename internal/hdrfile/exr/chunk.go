package exr

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A chunk is a rectangle of pixels with all of its channels. A codec's job is to fill its planes.
type chunk struct {
	bounds image.Rectangle
	planes []plane
	data   []byte // that of all the planes, one after another
}

// A plane is one channel's samples in a chunk, row by row.
type plane struct {
	*channel
	width, height int
	top           int // the y of its first row
	data          []byte
}

func (p *plane) row(i int) []byte {
	stride := p.width * p.kind.size()
	return p.data[i*stride:][:stride]
}

// shape gives the planes their dimensions, and returns the bytes that they need.
func (c *chunk) shape(channels []channel, bounds image.Rectangle) (size int) {
	c.bounds, c.planes = bounds, resized(c.planes, len(channels))
	for i := range channels {
		step := channels[i].sampling
		top := bounds.Min.Y + (step.Y-bounds.Min.Y%step.Y)%step.Y
		width, height := bounds.Dx()/step.X, ceilDiv(bounds.Max.Y-top, step.Y)
		c.planes[i] = plane{channel: &channels[i], width: width, height: height, top: top}
		size += width * height * channels[i].kind.size()
	}
	return size
}

func (c *chunk) allocate(size int) {
	c.data = resized(c.data, size)
	rest := c.data
	for i := range c.planes {
		p := &c.planes[i]
		length := p.width * p.height * p.kind.size()
		p.data, rest = rest[:length], rest[length:]
	}
}

// eachRow goes in the order of uncompressed data: from the top, and at each y through the channels that have samples.
func (c *chunk) eachRow(do func(kind pixelType, row []byte)) {
	for y := c.bounds.Min.Y; y < c.bounds.Max.Y; y++ {
		for i := range c.planes {
			if p := &c.planes[i]; y%p.sampling.Y == 0 {
				do(p.kind, p.row((y-p.top)/p.sampling.Y))
			}
		}
	}
}

// fill takes uncompressed data, which must be as long as the chunk's.
func (c *chunk) fill(data []byte) {
	c.eachRow(func(_ pixelType, row []byte) { data = data[copy(row, data):] })
}

// A decoder is one worker's memory, which it uses again for each band.
type decoder struct {
	file   *File
	codec  codec
	chunk  chunk
	stored []byte
	pixels []mgl32.Vec3
}

var errInternal = errors.New("internal error in the OpenEXR reader")

// band decodes a row of chunks. It runs on a worker, where no caller could recover from a panic.
func (d *decoder) band(ctx context.Context, row int) (b band) {
	defer func() {
		if cause := recover(); cause != nil {
			b.err = fmt.Errorf("%w: %v", errInternal, cause)
		}
	}()
	p := d.file.part
	across, _ := p.grid()
	for column := range across {
		if ctx.Err() != nil {
			return band{err: context.Cause(ctx)}
		}
		size := p.chunkSize()
		corner := p.dataWindow.Min.Add(image.Pt(column*size.X, row*size.Y))
		bounds := image.Rectangle{corner, corner.Add(size)}.Intersect(p.dataWindow)
		if err := d.decode(column, row, bounds); err != nil {
			return band{err: fmt.Errorf("the %v chunk at %d, %d: %w", p.compression, corner.X, corner.Y, err)}
		}
		d.pixels = resized(d.pixels, p.dataWindow.Dx()*bounds.Dy())
		for k, index := range d.file.layer.channels {
			from := &d.chunk.planes[index]
			for i := range from.height {
				y := from.top + i*from.sampling.Y - corner.Y
				from.convertRow(i, d.pixels[y*p.dataWindow.Dx()+column*size.X:], k)
			}
		}
	}
	return band{pixels: d.pixels}
}

// convertRow writes a row's samples into one component of the pixels that they lie in.
func (p *plane) convertRow(i int, pixels []mgl32.Vec3, component int) {
	row, step := p.row(i), p.sampling.X
	switch p.kind {
	case typeHalf:
		for x := range p.width {
			pixels[x*step][component] = cpu.Float16(binary.LittleEndian.Uint16(row[2*x:])).Float32()
		}
	case typeFloat:
		for x := range p.width {
			pixels[x*step][component] = math.Float32frombits(binary.LittleEndian.Uint32(row[4*x:]))
		}
	case typeUint:
		for x := range p.width {
			pixels[x*step][component] = float32(binary.LittleEndian.Uint32(row[4*x:]))
		}
	}
}

// decode reads a chunk of the grid into d.chunk.
func (d *decoder) decode(column, row int, bounds image.Rectangle) error {
	f := d.file
	offset, length, err := f.locate(column, row, bounds.Min.Y)
	if err != nil {
		return err
	}
	// A chunk that would not shrink is stored uncompressed, whatever the header says.
	size := d.chunk.shape(f.part.channels, bounds)
	if length > size || int64(length)*f.part.compression.bestRatio() < int64(size) {
		return corrupt("%d bytes cannot hold %d", length, size)
	}
	d.stored = resized(d.stored, length)
	if err := f.readAt(d.stored, offset); err != nil {
		return err
	}
	d.chunk.allocate(size)
	if length == size {
		d.chunk.fill(d.stored)
		return nil
	}
	if d.codec == nil {
		d.codec = f.part.compression.newCodec()
	}
	return d.codec.decode(&d.chunk, d.stored)
}

// locate finds a chunk's data. Before that come words that say which chunk it is, and then its length.
func (f *File) locate(column, row, y int) (offset int64, length int, err error) {
	var buffer [24]byte
	across, _ := f.part.grid()
	if err := f.readAt(buffer[:8], f.table+8*(int64(row)*int64(across)+int64(column))); err != nil {
		return 0, 0, err
	}
	offset = int64(binary.LittleEndian.Uint64(buffer[:]))
	want := make([]int, 0, 5)
	if f.multiPart {
		want = append(want, f.part.number)
	}
	if f.part.tiled {
		want = append(want, column, row, 0, 0) // the zeros are the level
	} else {
		want = append(want, y)
	}
	leader := buffer[:4*len(want)+4]
	if err := f.readAt(leader, offset); err != nil {
		return 0, 0, err
	}
	word := func(i int) int { return int(int32(binary.LittleEndian.Uint32(leader[4*i:]))) }
	for i, value := range want {
		if word(i) != value {
			return 0, 0, corrupt("the table of offsets does not lead to it")
		}
	}
	offset, length = offset+int64(len(leader)), word(len(want))
	if int64(length) > f.source.Size()-offset {
		return 0, 0, errTruncated
	}
	return offset, length, nil
}
