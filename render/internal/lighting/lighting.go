// Package lighting lays out what the colour pass needs to know of the camera, the sky and the lights.
// It makes no OpenGL call, so a worker does it while the shadow maps are drawn.
package lighting

import (
	"cmp"
	"image"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// These match lights.glsl.
const (
	binColumns, binRows, binSlices = 64, 36, 32
	// BinCount is the number of rows in a table's Bins.
	BinCount = binColumns + binRows + binSlices

	coneMap, cubeMaps, cascadeMaps = 1, 2, 3
)

// A Row is one light as lights.glsl and lookup.glsl read it.
type Row struct {
	place mgl32.Vec4 // a lamp's position and 1 / reach², or the way to a sun and -1
	cone  mgl32.Vec4 // the axis times the falloff's scale, and its offset
	color mgl32.Vec4 // and the kind of maps
	size  mgl32.Vec4 // size and inset as in Incoming, and the number of the light
	far   mgl32.Vec4 // as Groups.farLight
	x, y  mgl32.Vec4 // as pbr.Axes; with a rectangle's area, and one more than the number of a slide
	maps  [shadow.Slots]mapTexels
	spans [8]float32 // by slot; the last has a bit for each that is tinted
}

// RowTexels is the width of a Row.
const RowTexels = int(unsafe.Sizeof(Row{}) / unsafe.Sizeof(mgl32.Vec4{}))

type mapTexels struct {
	toMap         [3]mgl32.Vec4
	place, coding mgl32.Vec4
}

// A Block is the Frame block of frame.glsl.
type Block struct {
	forward, right, up, cascadeDepth, splits mgl32.Vec4
	zenith, horizon, ground, toSun, glow     mgl32.Vec4
	binScale                                 mgl32.Vec4
	logDepth                                 mgl32.Vec4
	skyTurn                                  mgl32.Vec4
	exposure, prepassScale                   mgl32.Vec4
	counts                                   [4]int32
	binLayout                                [4]int32
	fog, fogAlbedo                           mgl32.Vec4
	probes                                   probes.Uniforms
}

// A Source is what a table is made from.
type Source struct {
	Scene  *scene.Scene
	Plan   *shadow.Plan
	Groups *Groups
	Slides []*image.NRGBA // the pictures that spots project, each once
	// Eye is the camera that the picture is seen through, and Near and Far enclose what it sees.
	Eye       *scene.Camera
	Near, Far float32
	// Culled is the camera that the plan was made for. It is usually the same.
	Culled        *scene.Camera
	Width, Height int
	Light         int // the one that a view of one light shows
	Exposure      float32
	Exact         bool // the linear picture is to be read, so it is neither dithered nor kept within a half float
}

// PrepassSize returns that of the depth-normal prepass. What is found from it is soft, so it has half the rows
// of a small picture, and a third of those of a large one.
func (s *Source) PrepassSize() (width, height int) {
	const enough = 270
	height = min((s.Height+1)/2, max(s.Height/3, enough))
	return (s.Width*height + s.Height - 1) / s.Height, height
}

// A Table is filled from its source as a stage of a culling job.
type Table struct {
	Source Source

	Block *Block
	Rows  []Row // one for each visible light
	// Bins has BinCount rows of Words. Each starts with a bit for each of its later words that is not zero, and those
	// have a bit for each of Rows.
	Bins      []uint32
	Words     int
	summaries int // the words of those first bits
	order     []lightDepth
	rowOf     []int32    // by light
	Clip      mgl32.Mat4 // from world space less the eye's position
}

// Process fills the table. It needs nothing of the job's result.
func (l *Table) Process(int, *cull.Result) {
	from := &l.Source
	l.aim()
	l.describeSky(from.Scene)
	origin, back := from.Eye.Transform.Position(), from.Culled.Transform.Axis(2)
	l.Block.cascadeDepth = back.Mul(-1).Vec4(back.Dot(from.Culled.Transform.Position().Sub(origin)))
	l.Block.splits = from.Plan.Splits
	if last := &l.Block.splits[shadow.Cascades-1]; *last >= from.Plan.Far {
		*last = math.MaxFloat32 // there is no outer map to fade into
	}

	lights := from.Scene.Lights()
	l.summaries = len(lights)/(32*32) + 1
	l.Words = l.summaries + len(lights)/32 + 1
	l.Bins = slices.Grow(l.Bins[:0], BinCount*l.Words)[:BinCount*l.Words]
	clear(l.Bins)
	l.sort()
	l.rowOf = cpu.Extend(l.rowOf, len(lights))
	l.Rows = slices.Grow(l.Rows[:0], len(lights)+l.binRows())[:len(l.order)]
	clear(l.Rows)
	l.Block.counts = [4]int32{int32(len(l.Rows)+32*32-1) / (32 * 32), -1, 0, int32(l.summaries)}
	for row, o := range l.order {
		if o.light == from.Light {
			l.Block.counts[1] = int32(row)
		}
		l.bin(row, &lights[o.light], &from.Plan.Lights[o.light])
		l.Rows[row].fill(from, o.light, origin)
		l.rowOf[o.light] = int32(row)
	}
	l.Block.binLayout = [4]int32{int32(len(l.Rows) * RowTexels), int32(l.Words)}
	bins := l.Texels()[l.Block.binLayout[0]:]
	for i, word := range l.Bins {
		bins[i] = mgl32.Vec4{float32(word & 0xffff), float32(word >> 16)}
	}
}

// SetDirectory says where the exact filter finds the tree of each light. Call it once the table is filled.
func (l *Table) SetDirectory(texel int) { l.Block.counts[2] = int32(texel) }

// SetProbes gives the layout of the bounced light, and the gain that suits it. Call it once the table is filled.
func (l *Table) SetProbes(u *probes.Uniforms, gain float32) {
	l.Block.probes, l.Block.exposure[0] = *u, l.Source.Exposure*gain
}

// SetTinted says that one of a light's maps has a tile in the tint atlas. Call it once the table is filled.
func (l *Table) SetTinted(light, slot int) {
	l.Rows[l.rowOf[light]].spans[shadow.Slots] += float32(int(1) << slot)
}

func (l *Table) binRows() int { return (len(l.Bins) + RowTexels - 1) / RowTexels }

// Texels returns the rows, one after another, and then the bins.
func (l *Table) Texels() []mgl32.Vec4 {
	return unsafe.Slice((*mgl32.Vec4)(unsafe.Pointer(unsafe.SliceData(l.Rows))), (len(l.Rows)+l.binRows())*RowTexels)
}

func (s *Source) aspect() float32 { return float32(s.Width) / float32(s.Height) }

// sliceRatio is the most that the far depth exceeds the depth at which the first slice ends.
// Without it a tiny near plane would take most of the slices.
const sliceRatio = 256

func (l *Table) aim() {
	if l.Block == nil {
		l.Block = &Block{}
	}
	from := &l.Source
	camera, t := *from.Eye, from.Eye.Transform
	camera.Near, camera.Far = from.Near, from.Far
	half := float32(camera.HalfHeight(1))
	t[3], t[7], t[11] = 0, 0, 0 // what is left is a rotation, which its transpose undoes
	l.Clip = camera.Projection(from.aspect()).Mul4(t.Mat4().Transpose())
	l.Block.forward = t.Axis(2).Mul(-1).Vec4(pbr.Flag(camera.Height == 0))
	l.Block.right = t.Axis(0).Mul(half * from.aspect()).Vec4(0)
	l.Block.up = t.Axis(1).Mul(half).Vec4(0)
	l.Block.logDepth = mgl32.Vec4{1 / from.Near, 1 / log2(from.Far/from.Near), from.Near, from.Far}
	width, height := from.PrepassSize()
	middle := mgl32.Vec2{float32(width) / 2, float32(height) / 2}
	l.Block.prepassScale = mgl32.Vec4{half * from.aspect() / middle[0], half / middle[1], middle[0], middle[1]}
	nearest := max(from.Near, from.Far/sliceRatio)
	l.Block.binScale = mgl32.Vec4{
		binColumns / float32(from.Width), binRows / float32(from.Height), binSlices / max(log2(from.Far/nearest), 1e-3),
		log2(nearest),
	}
}

func log2(x float32) float32 { return float32(math.Log2(float64(x))) }

func (l *Table) describeSky(s *scene.Scene) {
	e, b := &s.Environment, l.Block
	b.zenith = e.Zenith.Vec4(e.Ambient)
	b.horizon = e.Horizon.Vec4(e.Haze)
	b.ground = e.Ground.Vec4(0)
	if f := &e.Fog; f.Density > 0 {
		thinning := 1 / cmp.Or(f.Falloff, math.MaxFloat32)
		b.fog = mgl32.Vec4{float32(math.Log(float64(f.Density))) + (f.Height-l.Source.Eye.Transform[7])*thinning,
			thinning, f.Anisotropy}
		b.fog[0], b.fogAlbedo = max(b.fog[0], -60), cmp.Or(f.Color, mgl32.Vec3{1, 1, 1}).Vec4(0)
	}
	toSun, glow := pbr.Halo(s.Lights(), s.Environment.Glow)
	b.toSun, b.glow = toSun.Vec4(0), glow.Vec4(0)
	const brightestHalf, dither = 6e4, 0.8 / 255
	b.exposure = (mgl32.Vec4{l.Source.Exposure, brightestHalf, dither, e.AmbientReach})
	if l.Source.Exact {
		b.exposure[1], b.exposure[2] = math.MaxFloat32, 0
	}
	if sky := e.Panorama.Sky(); sky != nil {
		sin, cos := math.Sincos(float64(e.Rotation))
		b.skyTurn = mgl32.Vec4{float32(cos), float32(sin), cmp.Or(e.Strength, 1)}
	}
}

func (row *Row) fill(from *Source, number int, origin mgl32.Vec3) {
	s, maps := from.Scene, float32(coneMap)
	l, planned, far := &s.Lights()[number], &from.Plan.Lights[number], from.Groups.farLight(number)
	row.size[2], row.far = float32(number), far.Vec3().Mul(cmp.Or(s.Exposure, 1)).Vec4(far[3])
	if l.Kind == scene.Sun {
		maps = cascadeMaps
		row.place = l.Direction().Mul(-1).Vec4(-1)
		row.size[0] = float32(math.Tan(float64(min(l.Size/2, 1))))
	} else {
		reach := from.Groups.Reaches[number]
		row.place = l.Transform.Position().Sub(origin).Vec4(1 / (reach * reach))
		row.size[0], row.size[1] = pbr.ShadowSize(l)/2, planned.InsetDepth
	}
	if l.Kind == scene.Rect || l.Texture != nil {
		x, y := pbr.Axes(l)
		row.x, row.y = x.Vec4(pbr.Flag(l.Kind == scene.Rect)*l.Width*l.Height),
			y.Vec4(float32(slices.Index(from.Slides, l.Texture)+1))
	}
	if planned.Cube {
		maps = cubeMaps
	}
	scale, offset := pbr.ConeFalloff(l)
	row.cone = l.Direction().Mul(scale).Vec4(offset)
	row.color = l.Color.Mul(l.Intensity * cmp.Or(s.Exposure, 1)).Vec4(maps * pbr.Flag(len(planned.Views) > 0))
	for i := range planned.Views {
		v := &planned.Views[i]
		m, half := &row.maps[v.Slot], float64(v.Tile.Size)/2
		for k, r := range v.Rows(origin) {
			m.toMap[k] = narrow(r[0], r[1], r[2], r[3])
		}
		row.spans[v.Slot] = float32(v.Span)
		_, b := v.Depth()
		x, y := half/v.HalfSize[0], half/v.HalfSize[1]
		corner := image.Pt(v.Tile.X+v.Scroll.X&(v.Tile.Size-1), v.Tile.Y+v.Scroll.Y&(v.Tile.Size-1))
		m.place = narrow(x, y, float64(corner.X)+half-x*v.Center[0], float64(corner.Y)+half-y*v.Center[1])
		m.coding = narrow(float64(corner.X), b, float64(corner.Y), float64(v.Tile.Size)+float64(v.Border)/1024)
	}
}

func narrow(x, y, z, w float64) mgl32.Vec4 {
	return mgl32.Vec4{float32(x), float32(y), float32(z), float32(w)}
}
