package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

// A Pass is a step of your own in drawing the lit picture. It has either a Shader or a Draw. docs/effects.md has
// examples.
type Pass struct {
	Name  string // in [Stats.Costs] and [Stats.Timeline]
	Place Place
	View  string // if set, it runs only in frames of that [Frame.Name]

	// Shader is run for every pixel. It defines shadePixel, and reads what it names.
	Shader *scene.Shader

	// Draw makes OpenGL calls of its own. The picture's framebuffer and viewport are set, and before tone mapping so is
	// its depth test. It may change any state, but must not call the renderer or edit the scene. An error or a panic
	// fails the frame.
	Draw func(*PassInput) error
	// ReadsColor and ReadsSurfaces say which textures Draw needs.
	ReadsColor, ReadsSurfaces bool
}

// A Place is where a [Pass] goes. Passes of one place run in the order given.
type Place uint8

// The places. In the first two the picture holds linear light after exposure, and in the last sRGB.
const (
	AfterTransparent Place = iota // once glass, blended surfaces and fog are in the picture, and before bloom
	AfterOpaque                   // once opaque surfaces and the sky are
	AfterToneMapping              // last of all; it does not change [Renderer.LinearImage]
)

// A PassInput is what [Pass.Draw] is given. It is valid during that call.
type PassInput struct {
	Frame *Frame // with its defaults filled in
	// Clip takes a world position less Origin to clip space, which keeps far-off scenes precise.
	Clip   mgl32.Mat4
	Origin mgl32.Vec3
	// Color is a GL_TEXTURE_2D with mipmaps, of the picture so far.
	Color uint32
	// These are GL_TEXTURE_RECTANGLEs of floats, which hold what [ViewDepth], [ViewNormal] and [ViewID] do.
	Depth, Normal, ID uint32
}
