package exact

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
	"github.com/shadowpass/shadowpass/scene"
)

// What trace.glsl reads. A tree lies in depth-first order with each leaf's contents straight after it, so
// a ray that hits a node goes on to the next texel, one that misses skips ahead, and neither needs a stack.
// Boxes are rounded outwards to a grid so that a node takes one fetch, which is most of a ray's cost.
//
//	tree        the corner of its grid and the width of a cell; then its nodes
//	node        its box in cells, as min | max << 16 for each axis; texels to skip << 2 | how many things it holds
//	triangle    a corner in each of 3        for a cut-out, then the U, V and alpha of each
//	instance    3 rows of the inverse, each with a coordinate of the position
//	            the first and the end of its mesh's tree, where its alphas are, their width and height
//	            the material's alpha, its cutoff, how its map is sampled, the texels to a triangle
const (
	instanceTexels = 5
	// untraced stands in a leaf for a thing that has no triangles here. A ray that hits it must trust the map.
	untraced = 2
)

// A Texel is four integers, or the bits of floats.
type Texel = [4]uint32

func bits(x float32) uint32 { return math.Float32bits(x) }

func texel(v mgl32.Vec3, w uint32) Texel { return Texel{bits(v[0]), bits(v[1]), bits(v[2]), w} }

func vector(t *Texel) mgl32.Vec3 {
	return mgl32.Vec3{math.Float32frombits(t[0]), math.Float32frombits(t[1]), math.Float32frombits(t[2])}
}

// A shape is a tree without its boxes. It stays good enough while a mesh is posed.
type shape struct {
	nodes []rt.Node
	items []rt.Item
	each  int // texels to an item
}

func (s *shape) size() int { return 1 + len(s.nodes) + s.each*len(s.items) }

// A grid is the cells that a tree's boxes are rounded to.
type grid struct {
	corner mgl32.Vec3
	cell   float32
}

func newGrid(bounds geom.Box) grid {
	// A few cells are spare at each end, and none is finer than float32 can tell apart.
	size := bounds.Size()
	cell := max(max(size[0], size[1], size[2])/(math.MaxUint16-8), 1e-6*(bounds.Min.Len()+bounds.Max.Len()), 1e-30)
	return grid{bounds.Padded(4 * cell).Min, cell}
}

// cells returns a box with one to spare on each side, which covers the shader's rounding.
func (g *grid) cells(b *geom.Box) (t Texel) {
	for axis, corner := range g.corner {
		lo, hi := (b.Min[axis]-corner)/g.cell-1, (b.Max[axis]-corner)/g.cell+2
		t[axis] = uint32(mgl32.Clamp(lo, 0, math.MaxUint16)) | uint32(mgl32.Clamp(hi, 0, math.MaxUint16))<<16
	}
	return t
}

// treeBounds returns the box of a tree that has been written.
func treeBounds(tree []Texel) (b geom.Box) {
	corner, cell := vector(&tree[0]), math.Float32frombits(tree[0][3])
	for axis, packed := range tree[1][:3] {
		b.Min[axis], b.Max[axis] = corner[axis]+cell*float32(packed&0xffff), corner[axis]+cell*float32(packed>>16)
	}
	return b
}

// write lays the tree out in all of dst, given the bounds of everything. put writes the texels of an item, and
// returns its bounds and what it adds to its leaf's count. Going backwards, a node finds its children written.
func (s *shape) write(dst []Texel, all geom.Box, put func(item *rt.Item, dst []Texel) (geom.Box, uint32)) {
	g, at := newGrid(all), len(dst)
	dst[0] = texel(g.corner, bits(g.cell))
	for i := len(s.nodes) - 1; i >= 0; i-- {
		n, end, count := &s.nodes[i], at, uint32(0)
		var node Texel
		if n.Count == 0 {
			first := &dst[at]
			second := &dst[at+int(first[3]>>2)]
			for axis := range 3 {
				node[axis] = min(first[axis]&0xffff, second[axis]&0xffff) | max(first[axis], second[axis])&^0xffff
			}
			end += int(first[3]>>2 + second[3]>>2)
		} else {
			bounds := geom.EmptyBox()
			for k := range uint32(n.Count) {
				at -= s.each
				box, adds := put(&s.items[n.First+k], dst[at:][:s.each])
				bounds.Add(&box)
				count += adds
			}
			node = g.cells(&bounds)
		}
		at--
		node[3] = uint32(end-at)<<2 | count
		dst[at] = node
	}
}

// cutOut reports whether a ray must look at a mesh's alpha. One that never casts is not asked about.
func cutOut(m *scene.Mesh) bool {
	return m.Material.Alpha != scene.Opaque && (m.Material.BaseColorMap.Image != nil || len(m.Colors) > 0)
}

func newShape(m *scene.Mesh, blas *rt.BLAS) shape {
	s := shape{each: 3}
	s.nodes, s.items = blas.Binary()
	if cutOut(m) {
		s.each = 6
	}
	return s
}

// writeMesh lays out a mesh whose vertices are at some positions.
func (s *shape) writeMesh(dst []Texel, m *scene.Mesh, positions []mgl32.Vec3) {
	colors := &m.Material.BaseColorMap
	uvs, toMap := m.UV[colors.UVSet], pbr.UVTransform(colors)
	all := geom.EmptyBox()
	for _, v := range m.Indices {
		all.AddPoint(positions[v])
	}
	s.write(dst, all, func(item *rt.Item, dst []Texel) (geom.Box, uint32) {
		bounds := geom.EmptyBox()
		for k, v := range m.Indices[3*item.ID:][:3] {
			dst[k] = texel(positions[v], 0)
			bounds.AddPoint(positions[v])
			if len(dst) == 3 {
				continue
			}
			uv, alpha := mgl32.Vec3{0, 0, 1}, float32(1)
			if len(uvs) > 0 {
				uv = uvs[v].Vec3(1)
			}
			if len(m.Colors) > 0 {
				alpha = mgl32.Clamp(m.Colors[v][3], 0, 1)
			}
			dst[3+k] = texel(toMap.Mul3x1(uv).Vec2().Vec3(alpha), 0)
		}
		return bounds, 1
	})
}

// alphaTexels returns the room that writeAlphas needs.
func alphaTexels(picture *image.NRGBA) int { return (picture.Rect.Dx()*picture.Rect.Dy() + 15) / 16 }

// writeAlphas packs an image's alphas, sixteen to a texel.
func writeAlphas(dst []Texel, picture *image.NRGBA) {
	clear(dst)
	size := picture.Rect.Size()
	for y := range size.Y {
		for x := range size.X {
			i := y*size.X + x
			dst[i/16][i/4%4] |= uint32(picture.Pix[y*picture.Stride+4*x+3]) << (i % 4 * 8)
		}
	}
}

// writeInstance lays out a mesh whose tree starts at root. toWorld must have an inverse.
func writeInstance(dst []Texel, toWorld *geom.Affine, tree *meshTree, root int) {
	inverse, _ := invert(toWorld)
	for row := range 3 {
		dst[row] = texel(inverse[row], bits(toWorld[4*row+3]))
	}
	m := tree.mesh.Material
	colors := &m.BaseColorMap
	dst[3] = Texel{uint32(root), uint32(root + tree.size()), uint32(tree.alphas)}
	if colors.Image != nil {
		dst[3][3] = uint32(colors.Image.Rect.Dx() | colors.Image.Rect.Dy()<<16)
	}
	sampling := uint32(colors.WrapU) | uint32(colors.WrapV)<<2 | uint32(pbr.Flag(colors.Nearest))<<4
	dst[4] = Texel{bits(m.BaseColor[3]), bits(m.ShadowCutoff()), sampling, uint32(tree.each)}
}

// invert returns the rows of the inverse of a transform's linear part, and whether float32 can hold them.
func invert(a *geom.Affine) (rows [3]mgl32.Vec3, ok bool) {
	var axes [3]mgl64.Vec3
	for i := range axes {
		axes[i] = mgl64.Vec3{float64(a[i]), float64(a[4+i]), float64(a[8+i])}
	}
	determinant := axes[0].Dot(axes[1].Cross(axes[2]))
	for i := range rows {
		row := axes[(i+1)%3].Cross(axes[(i+2)%3]).Mul(1 / determinant)
		if !(row.LenSqr() < 1e24) { // the shader squares them
			return rows, false
		}
		rows[i] = mgl32.Vec3{float32(row[0]), float32(row[1]), float32(row[2])}
	}
	return rows, true
}
