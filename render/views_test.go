//go:build cgo

package render_test

import (
	"image"
	"math"
	"testing"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/testkit/swatch"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func TestViews(t *testing.T) {
	r := newRig(t, render.Options{})
	for view, run := range viewCases() {
		s := newStudio(t, r, view.String())
		s.frame.View = view
		run(s)
	}
}

func viewCases() map[render.View]func(*studio) {
	return map[render.View]func(*studio){
		render.ViewAmbient:   ambientView,
		render.ViewDepth:     dataView(white().Mul(10.57735), white().Mul(10/20.57735)),
		render.ViewNormal:    dataView(vec3{0.5, 0, 0.86603}, vec3{0.75, 0.5, 0.933}),
		render.ViewAlbedo:    dataView(vec3{0, 0.25, 1}, vec3{0, 0.537, 1}),
		render.ViewID:        dataView(white().Mul(3), vec3{0xda, 0xa6, 0x6b}.Mul(1.0/255)),
		render.ViewShadow:    shadowView,
		render.ViewCascades:  cascadesView,
		render.ViewDensity:   densityView,
		render.ViewAtlas:     atlasView,
		render.ViewOctree:    octreeView,
		render.ViewBounds:    boundsView,
		render.ViewSkeletons: skeletonsView,
		render.ViewFrusta:    frustaView,
	}
}

// slotColor is the colour of a cascade, a cube face or a depth in the index.
func slotColor(slot int) vec3 {
	return []vec3{
		{0.95, 0.4, 0.35}, {0.45, 0.85, 0.4}, {0.4, 0.55, 1}, {0.95, 0.85, 0.35}, {0.8, 0.45, 0.95}, {0.35, 0.85, 0.9},
	}[slot]
}

func shadowView(s *studio) {
	s.shade()
	s.Sun(0)
	s.Sun(120)
	s.Put(s.AddLight(scene.Light{Kind: scene.Point, Intensity: 1, Range: 2, Transform: geom.Translate(-2, 2, 1)}))
	s.frame.View = render.ViewShadow
	for light, want := range [][3]float32{{0, 1, 1}, {1, 1, 1}, {0, 0, 0}, {0, 1, 0}} {
		s.frame.Light = light
		s.shoot()
		s.sees(-1, 0, white().Mul(want[0]))
		s.sees(-2, 2, white().Mul(want[1]))
		s.sees(3, -3, white().Mul(want[2]))
		s.sees(3.8, 0, vec3{})
	}
}

func cascadesView(s *studio) {
	s.Place(swatch.Card(7, swatch.Chalk()), 0, 0, 0)
	s.Place(swatch.Card(0.2, swatch.Chalk()), 0.3, 0, 0.5)
	s.Put(s.AddLight(scene.Light{Kind: scene.Point, Intensity: 1, Range: 3, Transform: geom.Translate(0, 0, 1)}))
	s.shoot()
	for slot, at := range map[int][2]float32{0: {2, 0}, 1: {-2, 0}, 2: {0, 2}, 3: {0, -2}, 5: {0, 0}} {
		s.sees(at[0], at[1], slotColor(slot))
	}
	s.sees(0.6, 0, slotColor(5).Mul(0.55)) // in shadow
	s.sees(3, 3, white().Mul(0.5*0.55))    // out of range
}

// densityView finds a texel much smaller than a pixel, and then much larger. A chequer dims every other block.
func densityView(s *studio) {
	s.Place(swatch.Card(8, swatch.Chalk()), 0, 0, 0)
	s.Sun(0)
	for _, c := range []struct{ size, slot int }{{20, 2}, {2400, 0}} {
		s.frame.Width, s.frame.Height = c.size, c.size
		s.shoot()
		pixel := s.picture.RGBAAt(c.size/2, c.size/2)
		got, want := vec3{float32(pixel.R), float32(pixel.G), float32(pixel.B)}.Mul(1.0/255), slotColor(c.slot)
		if !swatch.Near(got, want, 2) && !swatch.Near(got, want.Mul(0.85), 2) {
			s.t.Errorf("density: at %d pixels it is %v", c.size, pixel)
		}
	}
}

// atlasView has one spot, whose map is a quarter as wide as the lamps' square on the right. A card
// fills the middle of the map, and what is empty is dim.
func atlasView(s *studio) {
	s.Place(swatch.Card(2, swatch.Chalk()), 0, 0, 0)
	s.Put(s.AddLight(scene.Light{Kind: scene.Spot, Intensity: 1, Range: 9, Transform: geom.Translate(0, 0, 4)}))
	s.frame.Width, s.frame.Height = 800, 400
	s.shoot()
	tile := litPart(s.picture)
	empty, card := s.picture.RGBAAt(tile.Min.X+3, tile.Max.Y-3), s.picture.RGBAAt(tile.Min.X+50, tile.Max.Y-50)
	if tile != image.Rect(400, 301, 499, 400) || empty.R != 31 || card.R < 100 {
		s.t.Errorf("atlas: the tile is %v, with %v at its corner and %v in its middle", tile, empty, card)
	}
}

// diamond adds a black square that stands on a corner, so that its box reaches 1 m each way.
func (s *studio) diamond(x, y float32) {
	s.Put(s.Add(scene.Instance{
		Mesh:      swatch.Card(math.Sqrt2, swatch.Paint(vec3{})),
		Transform: geom.Translate(x, y, 0).Mul(geom.Rotate(math.Pi/4, vec3{0, 0, 1})),
	}))
}

// over is a colour that has been blended twice over black, as a flat box's front and back edges are.
func over(color vec3, alpha float32) vec3 { return color.Mul(1 - (1-alpha)*(1-alpha)) }

func octreeView(s *studio) {
	s.diamond(-2, 0)
	s.diamond(2, 1)
	s.shoot()
	if got := litPart(s.picture); got != image.Rect(10, 20, 71, 51) {
		s.t.Errorf("octree: the lines span %v", got)
	}
	s.sees(0, 2, slotColor(1)) // the only leaf hides the root
	s.sees(-1, 0.5, vec3{})
}

func boundsView(s *studio) {
	s.diamond(-2, 0)
	s.diamond(2, 1)
	s.shoot()
	for _, at := range [][2]float32{{-1, 0.5}, {-3, 0.5}, {-2.5, -1}, {2.5, 2}} {
		s.sees(at[0], at[1], over(slotColor(5), 140.0/255))
	}
	s.sees(0, 1, vec3{})
}

func skeletonsView(s *studio) {
	s.Put(s.AddActor(scene.Actor{
		Model:     s.Puppet(swatch.Bind(swatch.Card(1, swatch.Paint(vec3{})), 0, 1)),
		Transform: geom.Translate(1, -1, 0), Animation: scene.Loop(0),
	}))
	s.frame.Time = 2
	s.shoot()
	s.sees(1, 0, white().Add(slotColor(1)).Mul(0.5)) // it fades from the joint to its parent
	if got := litPart(s.picture); got.Dx() != 1 || !got.In(image.Rect(50, 30, 51, 51)) || got.Dy() < 19 {
		s.t.Errorf("skeletons: the bone spans %v", got)
	}
}

func frustaView(s *studio) {
	s.diamond(0, 0)
	s.Put(s.AddLight(scene.Light{Kind: scene.Spot, Intensity: 1, Range: 3, Transform: geom.Translate(0, 0, 2)}))
	s.frame.CullFrom = &scene.Camera{Height: 5, Transform: geom.Translate(1, 0, 5)}
	s.shoot()
	s.sees(3.5, 0.3, white()) // the camera's volume
	s.sees(1, -2.5, white())
	s.sees(-1, 0.6, over(slotColor(0), 110.0/255)) // the caster
	s.sees(3.9, 3.9, vec3{})
}
