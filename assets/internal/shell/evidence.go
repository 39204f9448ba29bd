package shell

import (
	"image"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// glows reports whether a part's own light is much of its look: it is unlit, or emits at least half of what it would
// reflect. Walls that glow faintly, or only in places, as a room with a screen does, are not enough.
func (p *Part) glows() bool {
	m := p.Mesh.Material
	emitted, reflected := float64(slices.Max(m.Emissive[:])), float64(slices.Max(m.BaseColor[:3]))
	if emitted > 0 && m.EmissiveMap.Image != m.BaseColorMap.Image {
		emitted, reflected = emitted*brightness(m.EmissiveMap.Image), reflected*brightness(m.BaseColorMap.Image)
	}
	return m.Unlit || emitted > 0 && emitted >= reflected/2
}

// brightness estimates the mean of an sRGB image's brightest channel. It is never quite 0, since a night sky's stars
// may lie between the samples.
func brightness(picture *image.NRGBA) float64 {
	if picture == nil {
		return 1
	}
	const side = 8
	sum, size := 1e-6, picture.Rect.Size()
	for i := range side * side {
		x, y := (2*(i%side)+1)*size.X/(2*side), (2*(i/side)+1)*size.Y/(2*side)
		sum += pbr.DecodeSRGB(float64(slices.Max(picture.Pix[y*picture.Stride+4*x:][:3])) / 255)
	}
	return sum / (side * side)
}

func (p *Part) pierced() bool {
	m := p.Mesh.Material
	return m.Alpha == scene.Mask && (m.BaseColorMap.Image != nil || len(p.Mesh.Colors) > 0)
}

func (p *Part) namedSky() bool {
	return p.named("sky", "skybox", "skydome", "skysphere", "skyball", "skycube")
}

func (p *Part) namedBulb() bool { return p.named("bulb", "lightbulb") }

// named reports whether the node, the mesh or the material is called one of some things. Only the end of a name says
// what a thing is: "SM_Sky_Dome.001" is a sky, and "Sky lounge" and "Bulb box" are not what they start with.
func (p *Part) named(things ...string) bool {
	for _, name := range [...]string{p.NodeName, p.Mesh.Name, p.Mesh.Material.Name} {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
		words = slices.DeleteFunc(words, func(w string) bool { return w == "mat" || w == "material" || w == "mesh" })
		for n := 1; n <= min(len(words), 2); n++ {
			if slices.Contains(things, strings.Join(words[len(words)-n:], "")) {
				return true
			}
		}
	}
	return false
}

func (p *Part) facesInwards() bool { return invertedHull(p.Mesh) }

// invertedHull reports whether a mesh is one-sided, nearly closed, and has its fronts towards its inside. Over a
// closed surface the faces' vector areas sum to nothing, and the cones from any point to the faces sum to its volume,
// which is negative if it is inside out.
func invertedHull(m *scene.Mesh) bool {
	if m.Material.DoubleSided || len(m.Indices) == 0 {
		return false
	}
	const mostOpen = 0.25
	var sum mgl64.Vec3
	var area, volume float64
	apex := wide(m.Positions[m.Indices[0]])
	for t := range triangles(m, new(geom.Identity())) {
		a := t.area()
		sum, area, volume = sum.Add(a), area+a.Len(), volume+a.Dot(t[0].Sub(apex))
	}
	return volume < 0 && sum.Len() < mostOpen*area
}

// A triangle's corners are anticlockwise from its front.
type triangle [3]mgl64.Vec3

// area returns the normal times the area.
func (t *triangle) area() mgl64.Vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Mul(0.5) }

func wide(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// triangles yields those of a mesh, in the world.
func triangles(m *scene.Mesh, toWorld *geom.Affine) iter.Seq[triangle] {
	return func(yield func(triangle) bool) {
		order := [3]int{0, 1, 2}
		if toWorld.Mirrors() {
			order = [3]int{0, 2, 1}
		}
		for corners := range slices.Chunk(m.Indices, 3) {
			var t triangle
			for k := range t {
				t[k] = wide(toWorld.Point(m.Positions[corners[order[k]]]))
			}
			if !yield(t) {
				return
			}
		}
	}
}
