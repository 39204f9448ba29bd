// Package render draws a scene with OpenGL 4.1: the shadow maps as the culling goroutines
// deliver them, then the picture.
//
// A [Renderer] works in the caller's context, or makes a headless one. It belongs to the
// thread whose context that is. A settled picture depends only on the scene and the [Frame],
// not on what was drawn before. Without cgo, the package has only its settings.
//
// To read the code, start at Renderer.draw in draw.go, which is one frame from end to end.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
	"github.com/shadowpass/shadowpass/shadow"
)

// MaxSize is the longest side of a picture, and what OpenGL 4.1 guarantees.
const MaxSize = 16384

// Options are what cannot change from frame to frame. The zero value is fine.
type Options struct {
	NewIndex     func() cull.Index // replaces the octree
	Shaders      *shaders.Set      // replaces the built-in shaders
	Passes       []Pass            // of your own; [Renderer.SetPasses] changes them
	NoExtensions bool              // keeps to OpenGL 4.1, as macOS must
	// Device chooses the GPU of [NewHeadless] on Linux, by its number or a part of its name. The default is the first
	// that is hardware, unless DRI_PRIME or LIBGL_ALWAYS_SOFTWARE says otherwise.
	Device string
}

// A Frame says what to draw and how. The zero value is time 0 through the first camera,
// at 1280x720 and high quality. Any field may change from one frame to the next.
type Frame struct {
	Time   float64       // seconds
	Camera int           // the number of one of the scene's cameras
	Eye    *scene.Camera // if set, is used instead; its Motion is ignored
	// CullFrom, if set, is the camera that culling and shadows are done for, so that the
	// picture shows their work from outside.
	CullFrom *scene.Camera
	// Name, if set, names the view. Draw several in turn, at one Time, for a split screen or a mirror: each keeps its
	// own maps, and copies those of another's that suit it. Its last picture is kept until the renderer is closed, for
	// any [scene.Shader] that has a sampler of this name.
	Name string
	// ClipPlane, unless it is zero, leaves whatever is behind it out of the picture, though not out of the shadows.
	ClipPlane geom.Plane
	Lines     *Lines // if set, are drawn over the picture

	Width, Height int // in pixels; they default to 1280 and 720
	Quality       Quality
	Samples       int // of MSAA, rounded up to a number that the driver has; 0 leaves it to Quality
	Filter        Filter
	Ambient       Ambient
	Exposure      float32 // multiplies the whole linear picture; 0 means 1
	Linear        bool    // keeps the linear picture, for [Renderer.LinearImage]; there is then no bloom
	// Draft leaves out what a software driver is slowest at: soft and tinted shadows, fog, bloom, and the ordering of
	// blended surfaces at each pixel.
	Draft bool

	// Technique, if set, names one of [shaders.Set.Techniques], such as "moments", to use in place of the filter.
	// Filter must not then be exact. With PCSS, the technique gets that filter's wide border. A map of its own
	// costs memory: with moments, the atlas and its cache take 1.3 GB at high quality.
	Technique string
	Splits    *shadow.SplitScheme // if set, chooses where the cascades end

	View  View
	Light int // the number of the light that a view of one light shows

	Wait    Wait
	Cull    cull.Mode
	Disable Optimization
	TimeGPU bool // has [Renderer.Finish] report the GPU's time
	Profile bool // fills [Stats.Costs]; the frame is slower, since it waits for the GPU after each pass
}

func (f Frame) resolved() (Frame, error) {
	f.Width, f.Height = cmp.Or(f.Width, 1280), cmp.Or(f.Height, 720)
	switch {
	case min(f.Width, f.Height) < 1 || max(f.Width, f.Height) > MaxSize:
		return f, fmt.Errorf("a picture cannot be %dx%d: each side must be from 1 to %d", f.Width, f.Height, MaxSize)
	case f.Quality > QualityLow || f.Filter > FilterExact || f.View.spec().name == "" || f.Cull > cull.Serial ||
		f.Ambient > AmbientBounced || f.Wait > WaitNever || f.Samples < 0:
		return f, errors.New("a frame has a setting that is not one of its constants, or negative samples")
	case f.Technique != "" && f.Filter == FilterExact:
		return f, fmt.Errorf("the technique %q does not go with the exact filter", f.Technique)
	case !spatial.Finite(f.ClipPlane.Normal[0], f.ClipPlane.Normal[1], f.ClipPlane.Normal[2], f.ClipPlane.D):
		return f, errors.New("the clip plane is NaN or infinite")
	case !(f.Exposure >= 0 && f.Exposure <= math.MaxFloat32):
		return f, fmt.Errorf("an exposure cannot be %v", f.Exposure)
	}
	f.Exposure, f.Ambient = cmp.Or(f.Exposure, 1), f.AmbientUsed()
	f.Samples = cmp.Or(f.Samples, [...]int{QualityHigh: 4, QualityMedium: 2, QualityLow: 1}[f.Quality])
	if f.View.spec().oneSample {
		f.Samples = 1
	}
	return f, nil
}

// AmbientUsed returns the frame's Ambient, or what [AmbientAuto] comes to.
func (f *Frame) AmbientUsed() Ambient {
	if f.Quality == QualityLow && f.View != ViewAmbient && f.View != ViewIndirect {
		return cmp.Or(f.Ambient, AmbientFlat)
	}
	return cmp.Or(f.Ambient, AmbientBounced)
}

// A Wait says whether a frame waits for slow preparation, such as the tracing of bounced light.
type Wait uint8

// The choices.
const (
	WaitAuto   Wait = iota // a headless renderer waits, and one in the caller's context does not
	WaitAlways             // the picture then depends only on the scene and the frame
	WaitNever              // it is drawn with what is ready; go on drawing until [Stats.Settled]
)

// A Quality sets the size of the shadow atlas and the default multisampling.
type Quality uint8

// The qualities. The suns' cascades share one square of the atlas, and the lamps and the suns'
// outer maps another. Still lamps have two more. No map gets more than half the side of one.
const (
	QualityHigh   Quality = iota // squares of 4096 texels, and 4 samples
	QualityMedium                // 2048, and 2 samples
	QualityLow                   // 1024, and 1 sample
)

func (q Quality) atlasSize() int { return 4096 >> q }

// String returns the name in lower case.
func (q Quality) String() string { return [...]string{"high", "medium", "low"}[min(q, QualityLow)] }

// A Filter is a way of smoothing shadow edges.
type Filter uint8

// The filters.
const (
	FilterPCF  Filter = iota // 3x3 texels; or PCSS for a light that has a size, which is soft but sharp at contact
	FilterHard               // one texel, whatever the light's size
	FilterPCSS               // the same as PCF, but soft even in a draft
	// FilterExact traces rays at the edges of shadows and in their penumbras, which are then where a ray tracer puts
	// them.
	FilterExact
)

// String returns the name in lower case.
func (f Filter) String() string {
	return [...]string{"pcf", "hard", "pcss", "exact"}[min(f, FilterExact)]
}

// An Ambient is a way of finding the light that does not come straight from a sun or a lamp.
type Ambient uint8

// The ways.
const (
	AmbientAuto Ambient = iota // bounced, or flat at low quality
	AmbientFlat                // nothing blocks the sky
	// AmbientOccluded has what is in the picture block it, within [scene.Environment.AmbientReach].
	AmbientOccluded
	// AmbientBounced has still things block the sky at any distance, and light bounce off them four times.
	AmbientBounced
)

// String returns the name in lower case.
func (a Ambient) String() string {
	return [...]string{"auto", "flat", "occluded", "bounced"}[min(a, AmbientBounced)]
}

// An Optimization is a set of things to turn off, to see what they are worth. None but
// [OptLOD] changes the picture beyond rounding.
type Optimization uint32

// The optimisations.
const (
	OptCache      Optimization = 1 << iota // keeping maps and still casters from frame to frame
	OptTight                               // leaving out casters whose shadows the camera cannot see
	OptOctree                              // the spatial index, in favour of testing every box
	OptInstancing                          // drawing many things in one call
	OptSIMD                                // the vector kernels
	// OptOcclusion is leaving out what is hidden, the lamps that light only that, and the casters that shade only that.
	OptOcclusion
	// OptLOD is drawing prepared meshes with fewer triangles, where that moves their surfaces by under a pixel in
	// the picture, and by half a texel in a map; [FilterExact] never does. It is also letting one lamp stand for a far
	// group of lamps that have no range.
	OptLOD
)
