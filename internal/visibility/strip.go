package visibility

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	// smallCells is the half width, in cells, under which a box stands in for what it holds.
	smallCells = 2.5
	// tinyCells is the half width under which a thing is not drawn at all. Only its depth is noted.
	tinyCells = 0.35
	// Among more than this many things the shape of each matters less, so both of those grow, by up to crowdedScale.
	crowded, crowdedScale = 96, 3.5
	// How much of its box's width a thing is taken to fill. A character's box has room for its whole clip.
	thingFill, characterFill = 0.7, 0.4
	// sheetRatio is how many times wider than thick a box must be to count as flat.
	sheetRatio = 32
)

// A kind says what shadows mean to a surface.
type kind uint32

const (
	unshaded kind = iota // none falls on it
	sheet                // it is flat and large on the screen, like a ground
	solid
)

// A key is a positive float32 that grows towards the camera and is linear across a plane, with a kind in its
// last bits. Keeping the greater key is a depth test whose result does not depend on the order of drawing.
type key uint32

func newKey(nearness float32, k kind) key { return key(math.Float32bits(nearness)&^3 | uint32(k)) }
func (k key) kind() kind                  { return kind(k & 3) }

// A strip is one job's part of the buffer.
type strip struct {
	camera
	ids     []uint32
	visible int        // how many of them, from the first, may show
	left    int        // its first column
	coarse  float32    // how many times smallCells and tinyCells it takes
	tiny    [2]float32 // a box is tiny if its sides sum to under tiny[0] × twice its depth + tiny[1]
	cells   [coarseRows][coarseStripWidth]key

	least, most      float64 // the nearness of the far and near planes
	nearest, deepest float32
	sheets           [2]float32 // how deep the two deepest reach
	standing         octaves    // the depths of all else

	occluders []occluder
	hasPieces bool // one of them is cut into pieces

	// What is being drawn.
	kind   kind
	sparse bool    // it can be seen through, so it gets every other cell
	facing float64 // the sign of a triangle's determinant that shows its front; 0 if both sides show

	_ [128]byte // keeps the next strip off its cache lines
}

func (s *strip) begin(l *camera, left int, ids []uint32, occluders []occluder) {
	*s = strip{camera: *l, left: left, ids: ids, visible: len(ids), occluders: occluders[:0],
		nearest: float32(math.Inf(1))}
	s.least, s.most = float64(s.nearness(s.far)), float64(s.nearness(s.near))
	s.coarse = mgl32.Clamp(float32(len(ids))/crowded, 1, crowdedScale)
	sides := 3 * tinyCells * s.coarse / max(mgl32.Vec3(l.view[0:3]).Len(), mgl32.Vec3(l.view[4:7]).Len())
	s.tiny = [2]float32{sides, 0}
	if !l.perspective {
		s.tiny = [2]float32{0, 2 * sides}
	}
}

// An extent is a box in the lens's view.
type extent struct{ x, y, z, halfX, halfY, halfZ float32 }

// measure takes a box, less an origin, into the view.
func measure(m *geom.Affine, b *geom.Box, ox, oy, oz float32) extent {
	hx, hy, hz := (b.Max[0]-b.Min[0])/2, (b.Max[1]-b.Min[1])/2, (b.Max[2]-b.Min[2])/2
	return extentOf(m, b.Min[0]-ox+hx, b.Min[1]-oy+hy, b.Min[2]-oz+hz, hx, hy, hz)
}

// extentOf takes a box's centre and half size.
func extentOf(m *geom.Affine, cx, cy, cz, hx, hy, hz float32) extent {
	return extent{
		m[0]*cx + m[1]*cy + m[2]*cz + m[3], m[4]*cx + m[5]*cy + m[6]*cz + m[7], m[8]*cx + m[9]*cy + m[10]*cz + m[11],
		cpu.Abs(m[0])*hx + cpu.Abs(m[1])*hy + cpu.Abs(m[2])*hz,
		cpu.Abs(m[4])*hx + cpu.Abs(m[5])*hy + cpu.Abs(m[6])*hz,
		cpu.Abs(m[8])*hx + cpu.Abs(m[9])*hy + cpu.Abs(m[10])*hz,
	}
}

func (s *strip) small(e *extent) bool { return s.narrower(e, smallCells*s.coarse) }

func (s *strip) narrower(e *extent, cells float32) bool {
	limit := cells * s.w(e.z-e.halfZ)
	return e.halfX < limit && e.halfY < limit
}

// outside reports whether an extent is wholly beyond a side of the strip.
func (s *strip) outside(e *extent) bool {
	w, halfW := float32(1), float32(0)
	if s.perspective {
		w, halfW = e.z, e.halfZ
	}
	x0 := float32(s.left - coarseColumns/2)
	x1 := x0 + coarseStripWidth
	return e.z+e.halfZ < s.near || e.z-e.halfZ > s.far || cpu.Abs(e.y)-e.halfY > coarseRows/2*(w+halfW) ||
		e.x+e.halfX < x0*w-cpu.Abs(x0)*halfW || e.x-e.halfX > x1*w+cpu.Abs(x1)*halfW
}

func (s *strip) draw(w *world.World, meshes []*scene.Mesh, clustered []clusters) {
	const ahead = 32 // instances whose boxes are on their way
	var large [ahead]uint32
	cpu.PrefetchEach(w.Bounds, s.ids[:min(ahead, len(s.ids))])
	for first := 0; first < len(s.ids); first += ahead {
		next := min(first+ahead, len(s.ids))
		cpu.PrefetchEach(w.Bounds, s.ids[next:min(next+ahead, len(s.ids))])
		for _, id := range s.skipTiny(w.Bounds, s.ids[first:next], large[:0]) {
			s.drawInstance(w, id, meshes, clustered)
		}
	}
	s.deepest = max(s.deepest, s.sheets[1]) // one sheet alone has nothing to fight with
}

// skipTiny notes the depths of what is tiny, and appends the rest to a list. Most of a large scene is far off,
// so this loop does as little as it can. It works with twice each length.
func (s *strip) skipTiny(bounds []geom.Box, ids, large []uint32) []uint32 {
	m, eyeX, eyeY, eyeZ := &s.view, 2*s.eye[3], 2*s.eye[7], 2*s.eye[11]
	spanX, spanY, spanZ := cpu.Abs(m[8]), cpu.Abs(m[9]), cpu.Abs(m[10])
	nearest, deepest, standing := 2*s.nearest, 2*s.deepest, octaves(0)
	for _, id := range ids {
		box := &bounds[id]
		x, y, z := box.Max[0]-box.Min[0], box.Max[1]-box.Min[1], box.Max[2]-box.Min[2]
		depth := m[8]*(box.Min[0]+box.Max[0]-eyeX) + m[9]*(box.Min[1]+box.Max[1]-eyeY) +
			m[10]*(box.Min[2]+box.Max[2]-eyeZ)
		half := spanX*x + spanY*y + spanZ*z
		if !(x+y+z < s.tiny[0]*(depth-half)+s.tiny[1]) {
			large = append(large, id)
			continue
		}
		standing |= 1 << (octave(depth) & 63)
		nearest, deepest = cpu.Min(nearest, depth-half), cpu.Max(deepest, depth+half)
	}
	s.nearest, s.deepest, s.standing = nearest/2, deepest/2, s.standing|standing>>1
	return large
}

func (s *strip) drawInstance(w *world.World, id uint32, meshes []*scene.Mesh, clustered []clusters) {
	box, flags := &w.Bounds[id], w.Keys[id]
	e := measure(&s.view, box, s.eye[3], s.eye[7], s.eye[11])
	s.kind, s.sparse = solid, flags&world.Blended != 0
	if flags&world.NoReceive != 0 {
		s.kind = unshaded
	}
	if len(meshes[flags.Mesh()].Indices) == 0 { // lines and points cover next to nothing
		s.stand(&e)
		s.nearest = min(s.nearest, e.z-e.halfZ)
		return
	}
	if flags&world.Posed != 0 {
		s.stand(&e)
		s.splat(&e, characterFill)
		return
	}
	material := meshes[flags.Mesh()].Material
	if material.Shader != nil && material.Shader.Displacement > 0 { // its triangles may be anywhere in its box
		s.stand(&e)
		s.nearest = min(s.nearest, e.z-e.halfZ)
	}
	if !s.narrower(&e, smallCells) && material.Alpha == scene.Opaque && material.Shader == nil &&
		flags&world.Blended == 0 &&
		len(s.occluders) < cap(s.occluders) {
		d := w.LODs[flags.Mesh()]
		s.occluders = append(s.occluders, occluder{e.z - e.halfZ, id})
		s.hasPieces = s.hasPieces || d != nil && len(d.Pieces) > 0
	}
	if s.small(&e) {
		s.stand(&e)
		s.splat(&e, thingFill)
	} else {
		s.classify(box, &e, material)
		s.drawMesh(&clustered[flags.Mesh()], &w.Transforms[id], &e)
	}
}

// classify says what kind of surface a large instance has.
func (s *strip) classify(box *geom.Box, e *extent, m *scene.Material) {
	size := box.Size()
	widest := max(size[0], size[1], size[2])
	s.sparse = m.Alpha != scene.Opaque || m.Transmits() || m.Shader != nil
	switch {
	case m.Unlit:
		s.kind = unshaded
	case s.kind == solid && sheetRatio*min(size[0], size[1], size[2]) < widest && widest > 2*(e.z-e.halfZ):
		s.kind = sheet
	}
	if reach := e.z + e.halfZ; s.kind == solid {
		s.stand(e)
	} else {
		s.sheets = [2]float32{max(s.sheets[0], reach), max(s.sheets[1], min(s.sheets[0], reach))}
		if s.kind == unshaded && widest < e.z-e.halfZ { // a sign, and not a sky
			s.stand(e)
		}
	}
}

func (s *strip) stand(e *extent) {
	s.standing |= between(e.z-e.halfZ, e.z+e.halfZ)
	if far := e.z + e.halfZ; far > s.deepest {
		s.deepest = far
	}
}

// nearness is the float of a key. Under perspective it is 1 / depth that is linear across the screen.
func (s *strip) nearness(depth float32) float32 {
	if s.perspective {
		return 1 / depth
	}
	return s.far - depth
}

// Stagger returns how far a row's points lie to the right of its cells' centres, from -0.5 to 0.5. In line,
// a whole column would cross an upright edge at once, and the fit would jump to and fro as the camera turns.
func Stagger(row int) float32 {
	const golden = 0x9e3779b9 // 2³² over the golden ratio
	return float32(int32(uint32(row)*golden)) / (1 << 32)
}

// centres returns the cells, from the middle of a buffer so many wide, whose centres lie from lo to hi.
func centres(lo, hi float32, size, first, end int) (from, to int) {
	shift := float32(size+1) / 2
	if !(lo+shift < float32(end+1) && hi+shift > float32(first)) {
		return 0, 0
	}
	from, to = first, end
	if lo+shift > float32(first) {
		from = int(lo + shift)
	}
	if hi+shift < float32(end) {
		to = int(hi + shift)
	}
	return from, to
}

// splat draws a flat rectangle in the place of what a box holds.
func (s *strip) splat(e *extent, fill float32) {
	if near := e.z - e.halfZ; near < s.nearest {
		s.nearest = near
	}
	depth := e.z - e.halfZ*fill/2
	if !(depth > s.near && depth < s.far) {
		return
	}
	scale := 1 / s.w(depth)
	x, y, halfX, halfY := e.x*scale, e.y*scale, e.halfX*fill*scale, e.halfY*fill*scale
	bottom, top := centres(y-halfY, y+halfY, coarseRows, 0, coarseRows)
	nearness := float64(s.nearness(depth))
	for row := bottom; row < top; row++ {
		left, right := centres(x-halfX-Stagger(row), x+halfX-Stagger(row), coarseColumns, s.left,
			s.left+coarseStripWidth)
		s.span(row, left, right, nearness, 0)
	}
}

// resolve writes the strip's part of the depths.
func (s *strip) resolve(depths *[coarseRows * coarseColumns]float32) {
	for row := range s.cells {
		out := depths[row*coarseColumns+s.left:][:coarseStripWidth]
		for i, k := range &s.cells[row] {
			out[i] = 0
			if k.kind() != unshaded {
				out[i] = s.nearness(math.Float32frombits(uint32(k))) // it is its own inverse
			}
		}
	}
}
