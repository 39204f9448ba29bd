// Package scene describes a world, and gives its state at any time.
//
// A [Scene] holds instances of meshes, lights, cameras and actors. An [Actor] is a placed
// [Model]: a character, or anything else with a tree of nodes and clips. Each addition
// returns a [Handle], through which a program moves, hides and removes things between frames.
//
// A game drives an actor with [Scene.FadeTo] and [Scene.Adjust], hangs things on it with [Scene.Attach], and asks what
// is in the way with [Scene.Cast].
//
// The descriptions, such as [Mesh] and [Light], are aliases. Package [model] documents their fields.
//
// Nothing is simulated. The state is a function of the description and the time, so frames
// can be drawn in any order. A renderer advances the scene itself, on its workers; without
// one, call [Scene.Advance].
//
// Units are metres, seconds and radians, with Y up. One goroutine may use a scene at a
// time, though any number may call its read-only methods while none changes it.
package scene

import (
	"errors"
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A Scene is a world. The zero value is empty and ready. It must not be copied once used.
type Scene struct {
	// Environment is the sky and the ambient light. The zero value is black.
	Environment Environment
	// Exposure multiplies the lights; 0 means 1, which suits a sun of 3 lux. For other lights,
	// set it once from [Scene.AutoExposure].
	Exposure float32
	// NominalExposure, if above 0, stands in for Exposure in [Scene.Reach]. Set it from [Scene.AutoExposure] when
	// Exposure is left out, so that a linear picture is in the lights' own units.
	NominalExposure float32
	// Metered has a picture with bounced light brightened when the camera is indoors, as an eye adapts. A linear
	// picture never is. The loader sets it unless the scene file gives an exposure.
	Metered bool
	// ToneMapper and Bloom shape the picture, but never a linear one. Bloom is the share of each pixel's light that is
	// spread widely round it, from 0 to 1; 0.04 is like a good lens.
	ToneMapper ToneMapper
	Bloom      float32
	// SunSize and LampSize, if above 0, replace the Size of every sun and of every other light.
	SunSize, LampSize float32

	world world.World
}

// World returns the scene's tables. It is how our own packages reach them, and it may change in any release.
func (s *Scene) World() *world.World { return &s.world }

// ErrStale is returned for a handle that names nothing, or the wrong kind of thing.
var ErrStale = world.ErrStale

// Advance brings the scene to a time in seconds, earlier or later, on the calling
// goroutine. NaN and infinities count as 0.
func (s *Scene) Advance(t float64) {
	s.world.Advance(t, world.LightSizes{Sun: s.SunSize, Lamp: s.LampSize})
}

// AddLight adds a light. Lights are numbered in the order that they were added.
func (s *Scene) AddLight(l Light) (Handle, error) { return s.world.AddLight(l) }

// SetLight replaces a light.
func (s *Scene) SetLight(h Handle, l Light) error { return s.world.SetLight(h, l) }

// PinLight holds a light at a world transform from the next advance on, whatever carries or moves it. Nil lets it go
// again. It goes by the light's number, so it also serves those that came with a model or a file, and have no handle.
// The transform is copied, and no other edit moves the light while it is pinned.
func (s *Scene) PinLight(number int, at *geom.Affine) error { return s.world.PinLight(number, at) }

// AddCamera adds a camera. Cameras are numbered in the order that they were added.
func (s *Scene) AddCamera(c Camera) (Handle, error) { return s.world.AddCamera(c) }

// SetCamera replaces a camera.
func (s *Scene) SetCamera(h Handle, c Camera) error { return s.world.SetCamera(h, c) }

// Move gives anything a new transform, in place of any motion. Here a zero transform is not
// the identity: it scales an instance or an actor to nothing.
func (s *Scene) Move(h Handle, to geom.Affine) error { return s.world.Move(h, to) }

// SetHidden hides or shows an instance, an actor, a part or a light. A hidden thing neither
// shows, casts nor shines. Hidden lights keep their numbers.
func (s *Scene) SetHidden(h Handle, hidden bool) error { return s.world.SetHidden(h, hidden) }

// Remove takes anything out of the scene. Later lights and cameras move up a number.
func (s *Scene) Remove(h Handle) error { return s.world.Remove(h) }

// Time returns the time of the last advance, in seconds.
func (s *Scene) Time() float64 { return s.world.Time() }

// Lights returns the lights as of the last advance: in world space, with their defaults
// filled in, and with no intensity if hidden. The slice is valid until the next advance.
func (s *Scene) Lights() []Light { return s.world.Lights() }

// Cameras returns the cameras as of the last advance, resolved and in world space. The
// slice is valid until the next advance.
func (s *Scene) Cameras() []Camera { return s.world.Cameras() }

// Bounds returns a box round everything that is not hidden, as of the last advance. A
// character counts with all the room that its clip needs. It looks at every instance.
func (s *Scene) Bounds() geom.Box { return s.world.TotalBounds() }

// Owner returns the handle of the instance that has an id, or of the actor that it is one part of.
// Ids are what a spatial index holds and a culler finds. For one that is not in use, the handle is stale.
func (s *Scene) Owner(id uint32) Handle { return s.world.Owner(id) }

// Add adds an instance. One that a program moves is kept apart from the still ones
// automatically, so that their shadows can be cached.
func (s *Scene) Add(in Instance) (Handle, error) { return s.world.Add(in) }

// Part returns a handle for those meshes of an actor that have a name: their own, their material's, or that of a node
// that carries them. It serves [Scene.SetHidden], [Scene.SetTint] and [Scene.SetMaterial].
func (s *Scene) Part(h Handle, name string) (Handle, error) { return s.world.Part(h, name) }

// SetTint multiplies the base colour of an instance, an actor or a part by a linear colour. Zero means white,
// which is no tint. Things of any tints are still drawn together, and no shadow is drawn again, so it may be
// done in every frame.
func (s *Scene) SetTint(h Handle, tint mgl32.Vec3) error { return s.world.SetTint(h, tint) }

// SetMaterial draws an instance, an actor or a part in another material, or in its own again for nil. The material is
// copied, so it may be changed and set again; its images are not, and must not change. Meshes that get equal materials
// are still drawn together. It may cost as much as adding the mesh, so use a tint for a colour that keeps changing.
func (s *Scene) SetMaterial(h Handle, m *Material) error { return s.world.SetMaterial(h, m) }

// SetShader gives a [Shader] to each material of an instance, an actor or a part, or takes it away for nil. Their other
// fields stay. The shader is not copied: change its Params, and the next frame shows that.
func (s *Scene) SetShader(h Handle, shader *Shader) error { return s.world.SetShader(h, shader) }

// SetVertices moves the vertices of one instance. There is a position and a normal for each of its mesh's. They are
// copied, and the mesh itself is not changed. With no normals, smooth ones are worked out if the mesh has any. Only the
// first call for an instance allocates. From then on it is Movable and drawn in full detail, and [Scene.Cast] tests all
// of its triangles when a ray enters its box.
func (s *Scene) SetVertices(h Handle, positions, normals []mgl32.Vec3) error {
	return s.world.SetVertices(h, positions, normals)
}

// IDs yields the ids of an instance, an actor or a part. It is the reverse of [Scene.Owner].
func (s *Scene) IDs(h Handle) iter.Seq[uint32] { return s.world.IDs(h) }

// SurfaceOf is [Scene.Surfaces] for one id, such as a culler finds. Its mesh is nil if that is hidden or not in use.
func (s *Scene) SurfaceOf(id uint32) Instance { return s.world.Surface(id) }

// Surfaces yields everything that is not hidden, as of the last advance, as plain
// instances: a skinned or morphed mesh is deformed on the CPU into a new one. It is for
// ray tracers, exporters and measurements.
func (s *Scene) Surfaces() iter.Seq[Instance] { return s.world.Surfaces() }

// SurfacesOf is [Scene.Surfaces] for one instance, actor or part. It yields nothing for any other handle.
func (s *Scene) SurfacesOf(h Handle) iter.Seq[Instance] { return s.world.SurfacesOf(h) }

// Check says what is wrong with the fields that a program sets directly. The renderers call it.
func (s *Scene) Check() error {
	if s == nil {
		return errors.New("the scene is nil")
	}
	e := &s.Environment
	const most = math.MaxFloat32
	for _, v := range [...]float32{
		s.Exposure, s.NominalExposure, s.SunSize, s.LampSize, e.Ambient, e.Glow, e.Haze, e.Strength, e.AmbientReach,
	} {
		if !(v >= 0 && v <= most) {
			return errors.New("the scene's exposure, light sizes or environment have a negative, NaN or infinite value")
		}
	}
	if !spatial.Finite(e.Zenith[:]...) || !spatial.Finite(e.Horizon[:]...) || !spatial.Finite(e.Ground[:]...) ||
		!spatial.Finite(e.Rotation) {
		return errors.New("the scene's environment has a NaN or infinite colour or rotation")
	}
	if !(s.Bloom >= 0 && s.Bloom <= 1) || s.ToneMapper > ToneNone {
		return errors.New("the scene's bloom is not from 0 to 1, or its tone mapper is unknown")
	}
	return e.Fog.Check()
}
