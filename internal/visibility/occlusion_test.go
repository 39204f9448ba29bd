package visibility

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

type vec3 = mgl32.Vec3

const width, height = 640, 360

func randomPoint(r *rand.Rand, size float32) vec3 {
	return vec3{2*r.Float32() - 1, 2*r.Float32() - 1, 2*r.Float32() - 1}.Mul(size)
}

func around(p vec3, half float32) *geom.Box { return new(geom.Box{Min: p, Max: p}.Padded(half)) }

func TestKernelsEqualTheirTwins(t *testing.T) {
	if !cpu.HasSIMD() {
		t.Skip("this build or CPU has no vector kernel")
	}
	r := rand.New(rand.NewPCG(1, 2))
	var plain, vector OcclusionBuffer
	for round := range 3000 {
		p := projector{eye: randomPoint(r, 9), divisor: [2]float32{float32(round % 2), float32(1 - round%2)}}
		p.axes = [3]vec3{randomPoint(r, 60), randomPoint(r, 60), randomPoint(r, 1)}
		var want, got footprint
		box := around(randomPoint(r, 50), 5*r.Float32())
		project(&p, box, &want)
		if projectVector(&p, box, &got); got != want {
			t.Fatalf("the footprint is %v, and should be %v", got, want)
		}

		masks, first := make([]uint32, 1+r.IntN(rows/2)), r.IntN(rows/2)*columns+r.IntN(Strips)*stripWidth
		for i := range masks {
			masks[i] = r.Uint32() | r.Uint32()
		}
		slope := ramp{r.Float32() * float32(round), r.Float32() - 0.5, r.Float32() - 0.5, r.Float32()}
		fill(plain.cells[first:], masks, &slope)
		if fillVector(&vector.cells[first], &masks[0], len(masks), &slope); plain.cells != vector.cells {
			t.Fatalf("filling with %v differs", slope)
		}

		across, up, nearness := 1+r.IntN(20), 1+r.IntN(3), float32(round)*(0.5+r.Float32()/2)
		first = r.IntN(rows-up+1)*columns + r.IntN(columns-across+1)
		if allNearerVector(&plain.cells[first], across, up, nearness) != allNearer(plain.cells[first:], across, up,
			nearness) {
			t.Fatalf("they disagree on %dx%d cells from %d", across, up, first)
		}
	}
}

// paint returns the buffer of some instances, from their faces or else from their triangles.
func paint(t *testing.T, c scene.Camera, faces bool, instances ...scene.Instance) *OcclusionBuffer {
	t.Helper()
	c, err := c.Resolved()
	if err != nil {
		t.Fatal(err)
	}
	b, p := &OcclusionBuffer{}, &OccluderRasterizer{}
	b.Reset(Viewport{Camera: &c, Far: 500, Width: width, Height: height})
	for strip := range Strips {
		p.Begin(b, strip)
		for _, in := range instances {
			d, err := lod.Build(t.Context(), &lod.Source{Indices: in.Mesh.Indices, Positions: in.Mesh.Positions})
			switch {
			case err != nil || !p.Place(in.Mesh, &in.Transform):
				t.Fatal("it cannot be placed", err)
			case faces:
				p.PaintFaces(&d.Faces)
			default:
				p.PaintTriangles(in.Mesh.Indices)
			}
		}
	}
	return b
}

// trace returns the depth of what is drawn at a place in the buffer, measured from its middle.
func trace(c *scene.Camera, instances []scene.Instance, x, y float32) float32 {
	across := vec3{x / (columns / 2) * width / height, y / (rows / 2), 0}.Mul(float32(c.HalfHeight(1)))
	origin, direction := vec3{}, c.Transform.Vector(across.Sub(vec3{0, 0, 1}))
	if c.Height > 0 {
		origin, direction = c.Transform.Vector(across), c.Transform.Axis(2).Mul(-1)
	}
	depth := float32(math.Inf(1))
	for _, in := range instances {
		offset := in.Transform.Position().Sub(c.Transform.Position()).Sub(origin)
		for triangle := range slices.Chunk(in.Mesh.Indices, 3) {
			corner := func(k int) vec3 { return in.Transform.Vector(in.Mesh.Positions[triangle[k]]).Add(offset) }
			ab, ac, ao := corner(1).Sub(corner(0)), corner(2).Sub(corner(0)), corner(0).Mul(-1)
			p, q := direction.Cross(ac), ao.Cross(ab)
			u, w, t := ao.Dot(p)/ab.Dot(p), direction.Dot(q)/ab.Dot(p), ac.Dot(q)/ab.Dot(p)
			front := ab.Dot(p) > 0 != in.Transform.Mirrors() || in.Mesh.Material.DoubleSided
			if front && u > -1e-5 && w > -1e-5 && u+w < 1+1e-5 && t > c.Near {
				depth = min(depth, t)
			}
		}
	}
	return depth
}

func TestEveryRayThroughACellIsStoppedByItsDepth(t *testing.T) {
	r, painted := rand.New(rand.NewPCG(3, 4)), 0
	sheet := scene.Plane(1, 1, scene.Matte(1, 1, 1))
	sheet.Material.DoubleSided = true
	meshes := []*scene.Mesh{
		sheet, scene.Plane(1, 1, scene.Matte(1, 1, 1)), scene.Box(vec3{1, 1, 1}, scene.Matte(1, 1, 1)),
		scene.Lathe([]mgl32.Vec2{{0.5, -0.5}, {0.1, 0}, {0.5, 0.5}}, 5, sheet.Material),
	}
	for round := range 60 {
		eye := randomPoint(r, []float32{1, 10_000}[round%2])
		c := scene.Camera{Transform: geom.LookAt(eye, eye.Add(randomPoint(r, 1))), FOV: 0.4 + 2*r.Float32()}
		c.Near, c.Height = 0.05+3*r.Float32()*r.Float32(), float32(round%3/2)*20
		var instances []scene.Instance
		for range 6 {
			at := c.Transform.Point(randomPoint(r, 8).Sub(vec3{0, 0, 7}))
			instances = append(instances, scene.Instance{Mesh: meshes[r.IntN(len(meshes))],
				Transform: geom.Translate(at.Elem()).
					Mul(geom.Rotate(9*r.Float32(), randomPoint(r, 1))).Mul(geom.Scale(randomPoint(r, 16).Elem()))})
		}
		b := paint(t, c, round%4 < 2, instances...)
		for i, cell := range b.cells[:rows*columns] {
			// Mistakes would be at the edges of what is covered, or where the depth jumps.
			if cell == 0 || mgl32.Abs(b.cells[max(i-1, 0)]-cell) < cell/100 && r.IntN(40) > 0 {
				continue
			}
			painted++
			const pixel = float32(columns) / width
			for corner := range 4 {
				x, y := float32(i%columns-columns/2)-pixel, float32(i/columns-rows/2)-pixel
				depth := trace(&c, instances, x+float32(corner%2)*(1+2*pixel), y+float32(corner/2)*(1+2*pixel))
				if b.nearness(float64(depth)) < float64(cell)*(1-1e-4) {
					t.Fatalf("round %d: cell %d has the depth %v, but a ray goes to %v", round, i,
						b.nearness(float64(cell)), depth)
				}
			}
		}
	}
	if painted < 5000 {
		t.Errorf("only %d cells were checked", painted)
	}
}

func block(at, size vec3) scene.Instance {
	return scene.Instance{Mesh: scene.Box(size, scene.Matte(1, 1, 1)), Transform: geom.Translate(at.Elem())}
}

func TestJoinedFacesHideButNoGapDoes(t *testing.T) {
	behind := around(vec3{0, 0, -30}, 2)
	corner := block(vec3{0, 0, -12}, vec3{6, 6, 6})
	corner.Transform = corner.Transform.Mul(geom.Rotate(0.8, vec3{0, 1, 0}))
	left, right := block(vec3{-2.0005, 0, -10}, vec3{4, 8, 1}), block(vec3{2.0005, 0, -10}, vec3{4, 8, 1})
	for _, faces := range []bool{true, false} {
		b := paint(t, scene.Camera{}, faces, corner)
		if !b.Hides(behind) || b.Hides(around(vec3{0, 0, -7}, 0.1)) || b.Hides(around(vec3{11, 0, -30}, 1)) {
			t.Error("the corner of a block should hide what is behind it, and nothing before or beside it")
		}
		if paint(t, scene.Camera{Near: 20}, faces, corner).Hides(behind) {
			t.Error("a block that the near plane cuts away hides something")
		}
		if b = paint(t, scene.Camera{}, faces, left, right); b.Hides(behind) || !b.Hides(around(vec3{6, 0, -30}, 2)) {
			t.Error("a gap of a millimetre should show what is behind it, and no more")
		}
	}
}

func TestAShadowIsUnseenOnlyIfAllOfItIs(t *testing.T) {
	bounds := geom.Box{Min: vec3{-99, -2, -99}, Max: vec3{99, 9, 0}}
	s := NewOcclusion(paint(t, scene.Camera{}, true, block(vec3{0, 0, -10}, vec3{8, 8, 1})), nil, bounds)
	caster := around(vec3{0, 2, -30}, 1)
	sun := func(towards vec3) *shadow.View {
		v := &shadow.View{Border: 3, Projection: shadow.Projection{Tile: shadow.Tile{Size: 512}, Far: 400}}
		v.HalfSize = [2]float64{20, 20}
		for k, c := range towards.Normalize() {
			v.Axes[2][k], v.Origin[k] = float64(c), float64(caster.Center()[k]-50*c)
		}
		return v
	}
	lamp := func(x, y, far float64) *shadow.View {
		v := sun(vec3{0, -1, 0})
		v.Perspective, v.Origin, v.HalfSize, v.Far = true, [3]float64{x, y, -30}, [2]float64{1, 1}, far
		return v
	}
	coarse := sun(vec3{0, -1, 0})
	coarse.Tile.Size = 16
	for name, c := range map[string]struct {
		*shadow.View
		unseen bool
	}{
		"a high sun": {sun(vec3{0.5, -1, 0}), true}, "a low sun": {sun(vec3{4, -1, 0}), false},
		"a sun from behind": {sun(vec3{0, -1, 6}), false}, "a wide filter": {coarse, false},
		"a lamp above": {lamp(0, 8, 50), true}, "a lamp beside": {lamp(-8, 2, 50), false},
		"a weak lamp beside": {lamp(-8, 2, 6), true}, "a lamp inside": {lamp(0, 2, 50), false},
	} {
		if shadows := s.Of(c.View); shadows.Unseen(caster) != c.unseen {
			t.Errorf("under %s, Unseen should be %v", name, c.unseen)
		}
	}
	at := vec3{0, 0, -30}
	if s.LitSlots(&shadow.Light{Center: at, Radius: 8}, at) != 0 ||
		s.LitSlots(&shadow.Light{Center: at, Radius: 14}, at) == 0 {
		t.Error("a sphere should be hidden until it reaches past the block")
	}
}
