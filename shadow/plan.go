// Package shadow decides which shadow maps a frame needs: the cascades of each sun, the
// cone or cube faces of each lamp, their tiles in the atlas, and the volumes that hold their
// casters. It is geometry only, and needs neither cgo nor a GPU.
//
// A [Plan] depends on the camera, the lights, the scene's bounds and, if it is told, on what the
// camera sees. It remembers nothing, so the same frame always gets the same maps. So that maps can
// still be kept, and their edges do not crawl, everything that shapes one is first rounded to coarse steps.
//
// Told what is [Seen], a plan spends its texels there. The cascades end where the picture's depths call
// for, and an outer map takes what is left of the view. Each map of a lamp is sized for the pixels that
// it serves, and an inset may take the part that is near the camera.
package shadow

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// Cascades is the number of maps that a sun has.
const Cascades = 4

// The slots of the further maps that a plan may have if it is told what is seen, or has a [SplitScheme].
const (
	OuterSlot = Cascades // a sun's, for the view from the last split to the end
	InsetSlot = 6        // a lamp's, for the view up to its InsetDepth

	Slots = InsetSlot + 1 // every slot is less than this
)

// Options say what a plan is for. The zero value is a 1280x720 picture at high quality.
type Options struct {
	Width, Height int // of the picture; they default to 1280 and 720
	// AtlasSize is the side of the suns' half of the atlas and of the lamps' half, which
	// lies to its right. It is a power of two from 128 to 16384, and defaults to 4096.
	AtlasSize int
	Soft      bool  // leaves a wide border round each map, for a filter that follows the light's size
	Sized     bool  // is Soft for the lights that have a size, and for rectangles
	Loose     bool  // keeps every caster in a map, even one whose shadow the camera cannot see
	Seen      *Seen // if set, is what the camera sees
	// Border asks for so many texels round each map, if that is more than the usual 3. A filter that looks n texels
	// away needs n + 1. A tile gives up no more than 3/32 of its side.
	Border int
	Splits *SplitScheme // if set, chooses where the cascades end
	// Cached is for a renderer that keeps maps from frame to frame. The lights that are not Movable then get maps that
	// stay put: a sun's scroll, as [View.Scroll] says, and a lamp's lie in up to two more squares, farther right.
	Cached bool
	// Reaches, if set, has a distance for each light, in place of [scene.Scene.Reach].
	Reaches []float32
}

// A Plan is the shadow maps of one frame. Its slices are valid until the next [Plan.Update],
// which reuses them and so does not allocate. One goroutine may update it while none reads it.
type Plan struct {
	Lights []Light // one for each light of the scene
	Views  []View  // in order of light
	// Unshadowed counts the visible lights that should have a shadow and found no room in the atlas.
	Unshadowed int
	// Squares is how many squares wide the atlas must be: 2, or up to 4 with [Options.Cached].
	Squares int

	// Near and Far enclose the depths at which the camera can see something.
	Near, Far float32
	// Frustum is the camera's volume between them.
	Frustum [6]geom.Plane
	// Splits are the depths at which the cascades end. Each overlaps the next by its last tenth, to fade into it.
	Splits [Cascades]float32

	options   Options
	eye       eye
	bounds    hexahedron
	view      hexahedron        // the camera's volume
	binSplits [Cascades]float32 // the splits before they were stretched
	lamps     []lamp            // by light
	requests  [2][]request      // of the suns and of the lamps
	planes    []geom.Plane
	lasting   lasting
	taken     []uint64 // for scatter: a bit for each of the smallest tiles, along the Morton curve
	lent      Seen     // to a split scheme
}

// blend is the share of a cascade's end depth at which the next starts. shadow.glsl has it too.
const blend = 0.9

// A Light is the plan for one light.
type Light struct {
	Visible bool   // it is on, and reaches something that the camera may see
	Views   []View // none if it is invisible or has no shadow
	Cube    bool   // its views are faces of a cube, not one cone
	// A lamp lights nothing outside this sphere.
	Center mgl32.Vec3
	Radius float32
	// InsetDepth is the camera's depth up to which a lamp's inset serves, or 0. It fades over its last tenth.
	InsetDepth float32
}

// A View is one shadow map.
type View struct {
	Light int
	Slot  int // the cascade, or the cube face in the order +X, -X, +Y, -Y, +Z, -Z; or OuterSlot or InsetSlot
	Projection
	Border int // the texels round the edge of the tile that serve only the filter
	// Span is a length in metres such that all that the map serves lies between the depths Far - Span and Far.
	Span float64

	// Volume holds every caster that the map can show: it is the four sides, and the far end. Casters adds to those, to
	// hold only the casters whose shadows may fall where the camera looks.
	Volume, Casters []geom.Plane
	// Receivers is the part of the map that the picture may read, in texels from its own corner.
	Receivers image.Rectangle
	// A cascade that scrolls is a window on an endless grid of texels. It lies Scroll texels from where it would if its
	// Origin were the Anchor, and a texel is stored at its place in that grid, modulo the tile's size. So when the
	// window moves, all but a strip of the tile stays right. For any other map Scroll is zero, and Anchor is the
	// Origin.
	Scroll image.Point
	Anchor [3]float64
}

// Update plans the maps for a camera, in a scene that has been advanced and lies within
// bounds. It fails, and changes nothing, if the camera or an option is not valid. If a split
// scheme gives nonsense, it fails and leaves no maps.
func (p *Plan) Update(s *scene.Scene, camera scene.Camera, bounds geom.Box, o Options) error {
	camera, err := camera.Resolved()
	if err != nil {
		return err
	}
	o.Width, o.Height = cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720)
	o.AtlasSize = cmp.Or(o.AtlasSize, 4096)
	switch {
	case s == nil:
		return errors.New("the scene is nil")
	case o.Width < 0 || o.Height < 0:
		return fmt.Errorf("a picture cannot be %dx%d", o.Width, o.Height)
	case o.Reaches != nil && len(o.Reaches) != len(s.Lights()):
		return fmt.Errorf("there are %d reaches for %d lights", len(o.Reaches), len(s.Lights()))
	case o.Splits != nil && o.Splits.Split == nil:
		return fmt.Errorf("the split scheme %q has no Split function", o.Splits.Name)
	case o.AtlasSize < 4*minTile || o.AtlasSize > 16384 || bits.OnesCount(uint(o.AtlasSize)) != 1:
		return fmt.Errorf("an atlas cannot be %d texels: it must be a power of two from 128 to 16384", o.AtlasSize)
	}
	if err := o.Seen.check(); err != nil {
		return err
	}
	lights := s.Lights()
	p.reserve(len(lights))
	p.options, p.Unshadowed, p.Squares = o, 0, 2
	p.Lights = slices.Grow(p.Lights[:0], len(lights))[:len(lights)]
	clear(p.Lights)
	cpu.PrefetchForWrite(p.planes) // other cores have been reading them
	p.Views, p.planes = p.Views[:0], p.planes[:0]
	p.requests = [2][]request{p.requests[0][:0], p.requests[1][:0]}
	if !p.fitFrustum(&camera, bounds) {
		return nil
	}
	if err := p.split(lights); err != nil {
		return err
	}
	p.updateLasting(lights, p.measureLamps(s))
	p.Squares += p.lasting.squares
	p.request(lights)
	p.addViews(lights)
	return nil
}

// request gives out the tiles that serve this frame alone.
func (p *Plan) request(lights []scene.Light) {
	left, side := p.lasting.requests, p.options.AtlasSize
	for i := range lights {
		lasting := ofLight(left, i)
		left = left[len(lasting):]
		switch l := &lights[i]; {
		case l.Intensity == 0:
		case l.Kind == scene.Sun:
			p.requestSun(i, l)
		default:
			p.requestLamp(i, l, lasting)
		}
	}
	for _, requests := range p.requests {
		fill(requests, side)
	}
	pack(p.requests[0], 0)
	if p.options.Seen == nil {
		pack(p.requests[1], side)
	} else {
		p.scatter(p.requests[1], side, 1)
	}
}

// split improves on the blind splits, if it has a scheme or knows what is seen.
func (p *Plan) split(lights []scene.Light) (err error) {
	fitted := p.options.Splits == nil && p.options.Seen != nil
	if fitted {
		p.splitBySight(p.options.Seen)
	} else if p.options.Splits != nil {
		err = p.splitByScheme()
	}
	p.binSplits = p.Splits
	shading := func(l scene.Light) bool { return l.Kind == scene.Sun && l.Intensity > 0 && !l.NoShadow }
	if first := slices.IndexFunc(lights, shading); first >= 0 && fitted {
		p.stretchSplits(&lights[first])
	}
	return err
}

// addViews merges the three lists of requests back into order of light.
func (p *Plan) addViews(lights []scene.Light) {
	left := [3][]request{p.requests[0], p.requests[1], p.lasting.requests}
	soft := p.options.Soft
	for i := range lights {
		p.options.Soft = soft || p.options.Sized && pbr.ShadowSize(&lights[i]) > 0
		sun, lamp, lasting := ofLight(left[0], i), ofLight(left[1], i), ofLight(left[2], i)
		left = [3][]request{left[0][len(sun):], left[1][len(lamp):], left[2][len(lasting):]}
		first := len(p.Views)
		switch {
		case !p.Lights[i].Visible:
		case granted(sun):
			p.addCascades(&sun[0], &lights[i])
			if granted(lamp) {
				p.addCascades(&lamp[0], &lights[i])
			}
		case len(sun) == 0 && (granted(lamp) || granted(lasting)):
			p.addLampViews(&p.lamps[i], lasting, lamp)
		case len(sun)+len(lamp) > 0:
			p.Unshadowed++
		}
		p.Lights[i].Views = p.Views[first:]
	}
}

// reserve makes room for the most views and planes that the lights can need, so that
// slices of them stay valid and later frames do not allocate.
func (p *Plan) reserve(lights int) {
	const planesPerView = 5 + 12
	if views := Slots * lights; cap(p.Views) < views {
		p.Views = make([]View, 0, views)
		p.planes = make([]geom.Plane, 0, views*planesPerView)
		p.requests[1], p.lamps = make([]request, 0, views), make([]lamp, lights)
		p.lasting.madeFor = lastingKey{}
	}
}

// nextView adds a view for one map of a request.
func (p *Plan) nextView(r *request, slot int) *View {
	p.Views = p.Views[:len(p.Views)+1]
	v := &p.Views[len(p.Views)-1]
	*v = View{Light: r.light, Slot: slot, Border: p.options.border(r.size), Receivers: image.Rect(0, 0, r.size, r.size)}
	v.Tile = r.tile(slot)
	return v
}

// finishView completes a view whose Volume is the planes from first on. hull narrows that to its casters.
func (p *Plan) finishView(v *View, first int, hull *hull, margin float64) {
	v.Volume = p.planes[first:]
	for i := 0; i < hull.count && !p.options.Loose; i++ {
		p.planes = append(p.planes, hull.planes[i].rounded(margin))
	}
	v.Casters = p.planes[first:]
}

// leastBorder serves a filter of 3 x 3 texels. Its share of the smallest tile is the most that any border takes.
const leastBorder = 3

func (o Options) border(tileSize int) int {
	wanted := max(o.Border, leastBorder)
	if o.Soft {
		wanted = max(wanted, tileSize/16)
	}
	return min(wanted, tileSize*leastBorder/minTile)
}

// ceilPow2 rounds a positive number up to a power of two, by carrying its fraction into its exponent.
func ceilPow2(x float64) float64 {
	const fraction = 1<<52 - 1
	return math.Float64frombits((math.Float64bits(x) + fraction) &^ fraction)
}
