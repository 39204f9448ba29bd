package render

import (
	"time"

	"github.com/shadowpass/shadowpass/shadow"
)

// Stats describe a frame that has been drawn.
type Stats struct {
	DrawCalls        int // clearing a target or a map does not count as one
	ShadowDrawCalls  int
	ObjectsDrawn     int // in the picture
	ObjectsHidden    int // in the camera's volume, but behind others
	Triangles        int // sent to the GPU, in all the passes
	ShadowTriangles  int // those of them that were for maps
	ShadowViews      int // maps in use
	ShadowViewsDrawn int // those that the cache did not spare
	Casters          int // instances drawn into maps, once for each map
	StillCasters     int // those of them that were not moving
	LightsVisible    int
	LightsUnshadowed int // visible lights that found no room in the atlas
	CharactersPosed  int
	// CharactersUntraced counts those past [FilterExact]'s budget of 262,144 triangles a frame. The
	// nearest come first. The edges of the others' shadows are as with [FilterPCF]. So are those of things whose
	// material has a shader, which count here too.
	CharactersUntraced int

	// Probes is how many the bounced light uses, and ProbesTraced how many have been traced since the last frame.
	Probes, ProbesTraced int
	// Settled says that nothing is still being prepared or faded in; see [Wait]. Progress runs from 0 to 1 until then.
	Settled  bool
	Progress float32
	// Animated says that a [scene.Shader] read the time, so the picture may change though nothing moves.
	Animated bool
	// Gain is by how much the picture was brightened; see [scene.Scene.Metered].
	Gain float32

	// The time that the calling goroutine spent in each stage. Shadows runs from the
	// start of culling until the last map has been drawn.
	Advance, Plan, Shadows, Bounce, Main time.Duration
	// See is the part of Plan that went to finding what the camera sees.
	See time.Duration

	// These are the renderer's own memory, to read until the next frame.
	Timeline []Span        // what each goroutine did
	Maps     []shadow.View // the shadow maps that were planned, in order of light
	Costs    []Cost        // of the passes in order, if the frame had Profile set
}

// A Cost is what one pass took, on the calling goroutine and then on the GPU. A pass may come more than once.
type Cost struct {
	// Pass is "upload", "clear" (of stale tiles), "cull" (or the wait for it), "maps", "trees" (for the exact filter),
	// "probes", "prepass", "ambient" (SSAO), "depth", "opaque", "sky", "reflections",
	// "blended", "fog", "bloom" or "resolve". "tints" follows the maps if glass tints their light. The lights are added
	// up in "opaque" and "blended". A [Pass] of your own has its name, and "gbuffer" is what
	// it reads. A later release may have other passes.
	Pass                 string
	Light                int // the number of the light whose maps they are, or -1
	Time                 time.Duration
	DrawCalls, Triangles int
}

// A Span is a stretch of one goroutine's time in a frame.
type Span struct {
	Goroutine  int // 0 is the one that called Draw
	Activity   Activity
	Light      int           // the number of the light that the work was for, or -1
	Camera     bool          // it was for the camera
	Pass       string        // the name of a [Pass] of your own, whose span lies within that of the whole picture
	Start, End time.Duration // since the frame began
}

// An Activity is what a goroutine was doing.
type Activity uint8

// The activities.
const (
	Advancing Activity = iota
	Planning
	Culling
	Posing
	Drawing
	Seeing
	Bouncing
)

// String returns "advance", "plan", "cull", "pose", "draw", "see" or "bounce".
func (a Activity) String() string {
	return [...]string{"advance", "plan", "cull", "pose", "draw", "see", "bounce"}[min(a, Bouncing)]
}

// GPUTime is how long the GPU worked on the passes of a frame. It is zero unless the
// frame asked for it and the driver has timers.
type GPUTime struct{ Shadows, Main time.Duration }
