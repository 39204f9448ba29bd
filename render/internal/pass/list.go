//go:build cgo

package pass

import (
	"cmp"
	"slices"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/render/internal/outline"
	"github.com/shadowpass/shadowpass/render/internal/store"
	"github.com/shadowpass/shadowpass/render/internal/submit"
)

// NewList returns the passes that follow a view's shadow maps, in order.
func NewList() List {
	own := []Pass{
		&depthNormalPrepass{},
		&ssao{},
		&gBuffer{},
		depthPrepass{},
		opaque{},
		sky{},
		ssr{},
		AfterOpaque,
		&transparent{},
		&fog{},
		AfterTransparent,
		&bloom{},
		atlasView{},
		&lines{},
		resolve{},
		AfterToneMapping,
	}
	return List{own: own, passes: slices.Clone(own)}
}

// A Pass is one step in drawing a view.
type Pass interface {
	// Declare says what the pass would do in a frame. It is asked before the frame's draws are known, to choose the
	// target's format, and again before it runs.
	Declare(f *Frame) Declaration
	// Draw runs it, with what it reads bound. If it writes Color or Depth, so is the target.
	Draw(f *Frame) error
}

// A Resource is a set of things that passes hand on to one another. The names are those of their samplers in GLSL.
type Resource uint8

// The resources.
const (
	Color            Resource = 1 << iota // uColor: the HDR colour so far, with mipmaps
	Depth                                 // uDepth: the depth buffer so far; see depth.glsl
	DepthNormal                           // uPrepassDepth and uPrepassNormal, at a small size
	AmbientOcclusion                      // uSSAO, likewise
	GBuffer                               // uGBufferDepth, uGBufferNormal and uGBufferID
	Picture                               // the finished one
)

// A Declaration is what a pass reads and writes. It runs only if the picture depends on what it writes.
type Declaration struct {
	Name          string // in a frame's costs
	Reads, Writes Resource
	Blends        bool // it needs the target to hold linear light, even if it does not read Color
}

// A Frame is all that the passes of one view are given.
type Frame struct {
	*submit.Submitter
	Store    *store.Store
	Target   *Target
	Lighting *lighting.Table
	// These say how the indirect light is found.
	SSAO, Bounced, SSR bool
	Fog                bool
	Bloom              float32
	// MostLayers is how many of blended surfaces may be put in order at each pixel.
	MostLayers int
	// Atlas, if above 0, has the shadow atlas shown in place of the scene. It is the side of its squares.
	Atlas int
	// Lines are drawn over the picture. With XRay, surfaces do not hide them.
	Lines            outline.Lines
	ShowsLines, XRay bool
	// UserLines are drawn likewise. Surfaces hide the first, and not the second.
	UserLines [2]outline.Lines
	// Colored says that the view is the lit picture, so that users' passes run.
	Colored bool

	gBuffer *framebuffer // nil unless a pass reads it

	calls  struct{ depthNormal, depths, opaque, smooth, dense, glass, peel, blended, gBuffer []submit.Call }
	layers int
}

// A List is a view's own passes.
type List struct {
	own, passes []Pass // the second has users' too
	runs        []bool
}

// SetUsers puts users' passes in their places, in the order given.
func (l *List) SetUsers(users []*User) {
	l.passes = l.passes[:0]
	for _, p := range l.own {
		l.passes = append(l.passes, p)
		for _, u := range users {
			if p == Pass(u.Place) {
				l.passes = append(l.passes, u)
			}
		}
	}
}

// Schedule chooses the passes that a frame needs, and reports whether any needs a linear target.
func (l *List) Schedule(f *Frame) (linear bool) {
	l.runs = cpu.Extend(l.runs, len(l.passes))
	f.calls.blended, f.calls.smooth, f.gBuffer = nil, nil, nil
	needed := Picture
	for i, p := range slices.Backward(l.passes) {
		d := p.Declare(f)
		if l.runs[i] = d.Writes&needed != 0; l.runs[i] {
			needed |= d.Reads
			if d.Writes == Picture {
				needed |= Color | Depth
			}
			linear = linear || d.Blends || d.Reads&Color != 0
			if g, ok := p.(*gBuffer); ok {
				f.gBuffer = &g.framebuffer
			}
		}
	}
	return linear
}

// Run draws the passes that were scheduled, and tells done the name of each, and whether it is a user's.
func (l *List) Run(f *Frame, done func(name string, users bool)) error {
	for i, p := range l.passes {
		if !l.runs[i] {
			continue
		}
		d := p.Declare(f)
		if d.Writes&(Color|Depth) != 0 || d.Reads&(Color|Depth) != 0 {
			if err := f.Target.bind(f, d.Reads); err != nil {
				return err
			}
		}
		if err := cmp.Or(p.Draw(f), f.Err()); err != nil {
			return err
		}
		_, users := p.(*User)
		done(d.Name, users)
	}
	return nil
}

// Free deletes what the passes own.
func (l *List) Free() {
	for _, p := range l.passes {
		if owner, ok := p.(interface{ free() }); ok {
			owner.free()
		}
	}
}

// onlyIf returns some resources, or none.
func onlyIf(wanted bool, r Resource) Resource {
	if wanted {
		return r
	}
	return 0
}
