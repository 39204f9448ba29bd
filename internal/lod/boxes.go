package lod

import (
	"encoding/binary"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// Lanes is how many boxes are classified at once.
const Lanes = 8

// Boxes are stored as six rows, so that a vector holds one number of each of eight: X, Y and Z of their centres, and
// then of their half sizes.
type Boxes struct {
	rows   []float32
	stride int
}

// Reset makes room for so many boxes, and for the lanes past the last.
func (b *Boxes) Reset(count int) {
	b.stride = count + Lanes - 1
	b.rows = cpu.Extend(b.rows, 6*b.stride)
}

// Set stores a box, a little enlarged to cover the rounding.
func (b *Boxes) Set(i int, box *geom.Box) {
	for k := range 3 {
		center, half := box.Min[k]/2+box.Max[k]/2, box.Max[k]/2-box.Min[k]/2
		b.rows[k*b.stride+i], b.rows[(3+k)*b.stride+i] = center, half+0x1p-21*(half+cpu.Abs(center))
	}
}

// At returns a box's centre and half size.
func (b *Boxes) At(i int) (center, half [3]float32) {
	for k := range 3 {
		center[k], half[k] = b.rows[k*b.stride+i], b.rows[(3+k)*b.stride+i]
	}
	return center, half
}

const (
	// MaxRegions is the most that a query has.
	MaxRegions = 8
	maxQuads   = MaxRegions + 4
)

// A Query asks which of some regions each box may touch. A region is what lies inside its own four planes, inside
// those that all share, and inside a sphere round the origin. So the six faces of a lamp are culled together.
type Query struct {
	// ToQuery takes a box to the space of the planes. Stretch holds the sizes of its first three columns' numbers.
	toQuery, stretch geom.Affine
	radiusSquared    float32
	quads            int32 // of planes in use: the regions', and then the shared ones
	planes           [4 * maxQuads]plane

	regions, used int
	vector        bool
}

// A plane has the sizes of its normal's components too.
type plane struct {
	normal [3]float32
	d      float32
	size   [4]float32
}

// Classes are what a query found of eight boxes.
type Classes struct {
	// Gap is each box's distance from the origin along the axis on which that is greatest, and Square the square of
	// its true distance.
	Gap, Square [Lanes]float32
	inside      [16]uint8 // by quad, a bit for each box
	// Touched has a byte for each region, with a bit for each box.
	Touched uint64
}

// A RegionSet has the lowest bit of a byte set for each of its regions.
type RegionSet = uint64

// AllRegions has every one.
const AllRegions RegionSet = 0x0101010101010101

// Regions returns those that one box touches.
func (c *Classes) Regions(lane int) RegionSet { return c.Touched >> lane & AllRegions }

// Reset starts a query with no regions. Unless it is portable, it uses the vector kernel.
func (q *Query) Reset(radius float32, portable bool) {
	q.radiusSquared, q.regions, q.used, q.quads, q.vector = radius*radius, 0, 0, 0, !portable && cpu.HasSIMD()
}

// AddRegion adds one by its four planes. They are in the world, where the query's origin lies at some point.
func (q *Query) AddRegion(planes []geom.Plane, origin *[3]float64) {
	q.regions++
	q.AddShared(planes, origin)
}

// AddShared adds planes that bound every region. It must come after those have been added.
func (q *Query) AddShared(planes []geom.Plane, origin *[3]float64) {
	for i := range planes {
		p, n := &q.planes[q.used], &planes[i].Normal
		p.normal, p.size = *n, [4]float32{cpu.Abs(n[0]), cpu.Abs(n[1]), cpu.Abs(n[2])}
		p.d = float32(float64(planes[i].D) + float64(n[0])*origin[0] + float64(n[1])*origin[1] +
			float64(n[2])*origin[2])
		q.used++
	}
	for i := q.used; i%4 != 0; i++ {
		q.planes[i] = plane{d: 1} // it excludes nothing
	}
	q.quads = int32((q.used + 3) / 4)
}

// Place says where the next boxes lie in the world.
func (q *Query) Place(toWorld *geom.Affine, origin *[3]float64) {
	q.toQuery = *toWorld
	for i, v := range toWorld {
		q.stretch[i] = cpu.Abs(v)
	}
	for k, o := range origin {
		q.toQuery[4*k+3] = float32(float64(toWorld[4*k+3]) - o)
	}
}

// Classify tests the eight boxes from a first one on. The lanes past the last box hold anything.
func (q *Query) Classify(b *Boxes, first int, c *Classes) {
	var all uint8
	if rows := b.rows[first : first+5*b.stride+Lanes]; q.vector {
		all = classifyVector(q, &rows[0], 4*b.stride, c)
	} else {
		all = classifyPlain(q, rows, b.stride, c)
	}
	for _, shared := range c.inside[q.regions:q.quads] {
		all &= shared
	}
	c.Touched = binary.LittleEndian.Uint64(c.inside[:]) & (uint64(all) * (AllRegions >> (8 * (MaxRegions - q.regions))))
}

// classifyPlain is the kernel in plain Go. It returns a bit for each box that touches the sphere. If none does, it may
// leave the planes untested.
func classifyPlain(q *Query, rows []float32, stride int, c *Classes) (inSphere uint8) {
	// The conversions forbid fused multiply-adds, so that all CPUs agree.
	dot := func(a, b []float32) float32 { return float32(a[0]*b[0]) + float32(a[1]*b[1]) + float32(a[2]*b[2]) }
	c.inside = [16]uint8{}
	for lane := range Lanes {
		var box [6]float32
		var center, half, gap [3]float32
		for k := range box {
			box[k] = rows[k*stride+lane]
		}
		for k := range 3 {
			center[k], half[k] = dot(q.toQuery[4*k:], box[:3])+q.toQuery[4*k+3], dot(q.stretch[4*k:], box[3:])
			gap[k] = cpu.Max(0, cpu.Abs(center[k])-half[k])
		}
		c.Gap[lane], c.Square[lane] = max(gap[0], gap[1], gap[2]), dot(gap[:], gap[:])
		if !(c.Square[lane] <= q.radiusSquared) {
			continue
		}
		inSphere |= 1 << lane
	quads:
		for quad := range q.quads {
			for i := range 4 {
				if p := &q.planes[4*int(quad)+i]; dot(p.normal[:], center[:])+p.d+dot(p.size[:], half[:]) < 0 {
					continue quads
				}
			}
			c.inside[quad] |= 1 << lane
		}
	}
	return inSphere
}
