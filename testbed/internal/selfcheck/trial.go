package selfcheck

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// The size of every picture. The light error's 48 x 27 blocks are then of 4 x 4 pixels.
const width, height = 192, 108

// A trial is a check under way. After an error its pictures are black, so that a judge need not look for one.
type trial struct {
	ctx         context.Context
	renderer    session.Renderer
	scene       *scene.Scene
	frame, last render.Frame
	err         error
}

func (t *trial) judged(judge func(*trial) float64) (float64, error) {
	off := judge(t)
	return off, t.err
}

// draw returns a frame as it is shown or, if it is linear, as its numbers.
func (t *trial) draw(f render.Frame) (picture *linear.Image) {
	t.last = f
	shown, _, err := session.Draw(t.ctx, t.renderer, t.scene, f)
	if err == nil && f.Linear {
		picture, err = t.renderer.LinearImage()
	} else if err == nil {
		picture = pathtracer.Levels(shown)
	}
	if t.err = cmp.Or(t.err, err); err != nil {
		return linear.New(width, height)
	}
	return picture
}

// trace returns the truth of a frame, in the same form.
func (t *trial) trace(f render.Frame, how session.Tracing) *linear.Image {
	picture, err := reference.Render(t.ctx, t.scene, how.Options(&f))
	switch t.err = cmp.Or(t.err, err); {
	case err != nil:
		return linear.New(width, height)
	case f.Linear:
		return picture.Linear
	}
	return pathtracer.Levels(picture.Image)
}

// The judges follow.

// byMasks is the worst share of a light's mask that is grossly wrong or missing.
func byMasks(t *trial) (worst float64) {
	f := t.frame
	for f.Light = range t.scene.Lights() {
		_, tally, err := session.Errors(t.ctx, t.renderer, t.scene, f)
		t.err, worst = cmp.Or(t.err, err), max(worst, tally.Percent(tally.Gross), tally.OfReached(tally.Missing))
	}
	return worst
}

// byLight is the light error against what the rasteriser aims at.
func byLight(t *trial) float64 {
	off, _ := pathtracer.LightError(t.draw(t.frame), t.trace(t.frame, session.Tracing{}))
	return off
}

// byShadowsAndLight judges a filter, in the masks and in the picture, which have different programs.
func byShadowsAndLight(t *trial) float64 { return max(byMasks(t), byLight(t)) }

// byPaths is the light error against the path tracer.
func byPaths(t *trial) float64 {
	small := t.frame
	small.Width, small.Height = width/2, height/2
	truth := t.trace(small, session.Tracing{PathTraced: true, Bounces: probes.Bounces, Samples: 24})
	off, _ := pathtracer.LightError(t.draw(t.frame), truth)
	return off
}

// differing returns the percentage of pixels in which a channel is further from the truth than a share of that plus a
// floor.
func differing(ours, truth *linear.Image, share, floor float32) float64 {
	n := 0
	for i, p := range ours.Pix {
		for k, want := range truth.Pix[i] {
			if !(mgl32.Abs(p[k]-want) <= share*mgl32.Abs(want)+floor) {
				n++
				break
			}
		}
	}
	return 100 * float64(n) / float64(len(ours.Pix))
}

// byData is the worst share of wrong pixels in the views that hold numbers.
func byData(t *trial) (worst float64) {
	f := t.frame
	for _, f.View = range []render.View{render.ViewDepth, render.ViewNormal, render.ViewAlbedo, render.ViewID} {
		worst = max(worst, differing(t.draw(f), t.trace(f, session.Tracing{}), 1e-3, 0.04))
	}
	return worst
}

// byToneMapping is the worst share of pixels that a tone mapper shows otherwise than its twin in Go does.
func byToneMapping(t *trial) (worst float64) {
	f := t.frame
	f.Linear = true
	light := t.draw(f)
	for mapper := range session.ToneMapper().Values(nil) {
		t.scene.ToneMapper = scene.ToneMapper(mapper)
		want := pbr.NewPicture(width, height)
		for i, p := range light.Pix {
			want.Set(i%width, i/width, p, pbr.ViewColor.ToneMap(t.scene.ToneMapper, p, 0))
		}
		worst = max(worst, differing(t.draw(t.frame), pathtracer.Levels(want.Image), 0, 2.5/255))
	}
	return worst
}

// byLambert is how far a matte floor under a sun of π lux is from showing its albedo, which is a half.
func byLambert(t *trial) float64 {
	return 100 * float64(t.draw(t.frame).At(width/2, height/2).Sub(mgl32.Vec3{0.5, 0.5, 0.5}).Len())
}

// byFreshMaps is the share of pixels that differ between maps that were kept while things moved, and new ones.
func byFreshMaps(t *trial) float64 {
	f := t.frame
	var kept *linear.Image
	for _, f.Time = range []float64{0, 0.1, 0.2, 1.5} {
		kept = t.draw(f)
	}
	f.Disable, f.Cull = render.OptCache|render.OptInstancing|render.OptOcclusion, cull.Serial
	return differing(kept, t.draw(f), 0, 3.5/255)
}

// byDrawing has nothing to compare with. It is the share of the other views that come out all of one colour.
func byDrawing(t *trial) (blank float64) {
	f := t.frame
	views := []render.View{render.ViewCascades, render.ViewDensity, render.ViewAtlas, render.ViewFrusta,
		render.ViewOctree, render.ViewBounds, render.ViewIndirect}
	for _, f.View = range views {
		if picture := t.draw(f).Pix; !slices.ContainsFunc(picture, func(p mgl32.Vec3) bool { return p != picture[0] }) {
			blank += 100 / float64(len(views))
		}
	}
	return blank
}
