//go:build cgo

package render

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/visibility"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A planner fixes a frame's cameras and shadow maps.
type planner struct {
	technique gpu.Technique // that the frame asks for

	eye     scene.Camera // the picture is seen through it
	culled  scene.Camera // culling and shadows are done for it; it is the eye, but for Frame.CullFrom
	groups  lighting.Groups
	kinds   program.Lights
	slides  []*image.NRGBA
	maps    shadow.Plan
	outside shadow.Plan // for the eye, when culling is for another camera

	sight      *visibility.Occlusion // nil if nothing is hidden
	sighted    visibility.Occlusion  // what that points to
	hiddenMaps int

	near, far  float32 // of the picture's projection
	logDepth   bool
	plainDepth bool // a user's pass draws with the depth test, and could not match logarithms
}

func (p *planner) chooseCameras(s *scene.Scene, f *Frame) (err error) {
	switch cameras := s.Cameras(); {
	case f.Eye != nil:
		p.eye, err = f.Eye.Resolved()
	case f.Camera >= 0 && f.Camera < len(cameras):
		p.eye = cameras[f.Camera]
	default:
		err = fmt.Errorf("the scene has %d cameras, and none is number %d", len(cameras), f.Camera)
	}
	p.culled = p.eye
	if err == nil && f.CullFrom != nil {
		p.culled, err = f.CullFrom.Resolved()
	}
	return err
}

// allCasters reports whether the maps need even the casters that shade nothing visible. A depth test cannot tell one
// behind the receiver from none. A technique's own map mixes its texels, and so can; and since a kept map has such
// casters, the picture would depend on earlier frames if a new one did not.
func (p *planner) allCasters() bool { return p.technique.Format != "" }

func (p *planner) plan(s *scene.Scene, bounds geom.Box, sight *visibility.Stage, f *Frame) error {
	if f.View.spec().oneLight { // otherwise a scene with no light would make an error, and allocate, in every frame
		if err := world.CheckLight(f.Light, len(s.Lights())); err != nil {
			return err
		}
	}
	p.groups.Update(s, !f.View.spec().oneLight && f.Disable&OptLOD == 0)
	p.survey(s.Lights(), f)
	if s.Environment.Fog.Density > 0 && f.View.isColor() && !f.Draft {
		bounds = p.withAir(bounds, s.Lights())
	}
	o := shadow.Options{
		Reaches:   p.groups.Reaches,
		Width:     f.Width,
		Height:    f.Height,
		AtlasSize: f.Quality.atlasSize(),
		Soft:      f.Filter == FilterPCSS && f.Technique != "",
		Sized:     p.kinds.Soft,
		Loose:     f.Disable&OptTight != 0 || p.allCasters(),
		Seen:      &sight.Seen,
		Border:    p.technique.Border + 1, // the point's own texel may be the first of it
		Splits:    f.Splits,
		Cached:    p.technique.Format == "", // its own map cannot wrap, and would take too much memory
	}
	if err := p.maps.Update(s, p.culled, bounds, o); err != nil {
		return err
	}
	p.sight, p.hiddenMaps = nil, 0
	if sight.Occluders.Painted() {
		p.sight, p.sighted = &p.sighted, visibility.NewOcclusion(&sight.Occluders, p.maps.Frustum[:], bounds)
		p.dropHidden(s.Lights())
	}
	if f.CullFrom == nil {
		p.chooseDepths(p.maps.Near, p.maps.Far, sight.Nearest, sight.Deepest)
		return nil
	}
	o.Seen, o.Splits, o.Cached = nil, nil, false
	err := p.outside.Update(s, p.eye, bounds, o)
	p.chooseDepths(p.outside.Near, p.outside.Far, 0, p.outside.Far)
	return err
}

// survey notes what the shaders need for a scene's lights.
func (p *planner) survey(lights []scene.Light, f *Frame) {
	p.kinds, p.slides = program.Lights{Grouped: p.groups.Any}, p.slides[:0]
	for i := range lights {
		l := &lights[i]
		p.kinds.Soft = p.kinds.Soft || pbr.ShadowSize(l) > 0 && !l.NoShadow
		p.kinds.Rects = p.kinds.Rects || l.Kind == scene.Rect
		if l.Texture != nil && !slices.Contains(p.slides, l.Texture) {
			p.kinds.Slides, p.slides = true, append(p.slides, l.Texture)
		}
	}
	p.kinds.Soft = p.kinds.Soft && f.Filter != FilterHard && f.Technique == "" && (!f.Draft || f.Filter == FilterPCSS)
}

// withAir widens a scene's bounds to hold the fog in which shadows may be seen: round the camera, and round the lamps.
func (p *planner) withAir(bounds geom.Box, lights []scene.Light) geom.Box {
	bounds.AddPoint(p.culled.Transform.Position())
	for i := range lights {
		if at := lights[i].Transform.Position(); lights[i].Kind != scene.Sun {
			bounds.Add(new(geom.Box{Min: at, Max: at}.Padded(p.groups.Reaches[i])))
		}
	}
	return bounds.Padded(0.01*bounds.Size().Len() + p.culled.Near*2)
}

// dropHidden takes out of the plan each lamp, and each map of one, that reaches nothing visible. The
// others keep their tiles, so the picture does not depend on what is found to be hidden.
func (p *planner) dropHidden(lights []scene.Light) {
	kept := p.maps.Views[:0]
	for i := range p.maps.Lights {
		l, first := &p.maps.Lights[i], len(kept)
		slots := uint8(math.MaxUint8)
		if l.Visible && lights[i].Kind != scene.Sun {
			slots = p.sight.LitSlots(l, lights[i].Transform.Position())
		}
		l.Visible = l.Visible && slots != 0
		for k := range l.Views {
			if v := &l.Views[k]; slots>>v.Slot&1 != 0 {
				kept = append(kept, *v)
			}
		}
		l.Visible, l.Views = l.Visible && (len(l.Views) == 0 || len(kept) > first), kept[first:]
	}
	p.maps.Views, p.hiddenMaps = kept, len(p.maps.Views)-len(kept)
}

// deepRatio is how many times the near depth a surface may lie at, under the usual depth test.
//
// That compares near / depth in steps of 2⁻²⁴, so two surfaces fight if they are closer than depth / near
// such steps of their distance. OpenGL 4.1 has no way to make better use of a float. At this ratio that is
// 3 cm in a kilometre.
const deepRatio = 512

// chooseDepths moves the near plane out to just short of the nearest thing in view, which changes nothing
// but the precision. If the view is still too deep, the pixels write their own depths, which is slower.
func (p *planner) chooseDepths(near, far, nearest, deepest float32) {
	p.near, p.far, p.logDepth = near, far, false
	if p.eye.Height > 0 {
		return // depth is linear
	}
	if limit := min(0.9*nearest, far/2); limit > near {
		_, exponent := math.Frexp(float64(limit))
		p.near = max(near, float32(math.Ldexp(0.5, exponent)))
	}
	p.logDepth = deepest > deepRatio*p.near && !p.plainDepth
}

// lighting returns what the lighting table is made from.
func (p *planner) lighting(s *scene.Scene, f *Frame) lighting.Source {
	return lighting.Source{
		Scene: s, Plan: &p.maps, Groups: &p.groups, Slides: p.slides, Eye: &p.eye, Near: p.near, Far: p.far,
		Culled: &p.culled,
		Width:  f.Width, Height: f.Height, Light: f.Light, Exposure: f.Exposure, Exact: f.Linear,
	}
}
