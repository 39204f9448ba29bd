//go:build cgo

package submit

import (
	"cmp"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/program"
	"github.com/shadowpass/shadowpass/render/internal/store"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// A Submitter issues draws. For each list: Open, Queue its draws, Send, then Look and Issue for each
// view. After an error it issues nothing more until the next frame.
type Submitter struct {
	*gpu.Driver
	// Timed says that a user's shader has read the time, in this frame.
	Timed bool

	programs   *program.Library
	store      *store.Store
	indirect   bool // the driver has multi-draw with a base instance
	unflushed  int  // triangles
	instancing bool
	issued     Counts
	err        error

	styled
	others []styled // of views that are drawn in turn
	time   float64

	commands          []command
	calls             []Call
	instanceStream    gpu.Stream
	commandStream     gpu.Stream
	commandsAt        int
	emptyArray        uint32
	black, blankBlock uint32

	bound   *bucket
	program *program.Program
	view    uint64
	place   *placement
}

// styled is how to draw each batch in one style.
type styled struct {
	style   program.Style
	batches []batch
	buckets map[setup]*bucket // nil when they must be made again
}

// Counts are what has been sent to the GPU.
type Counts struct{ Calls, Triangles int }

// A placement is a view's uniforms. It holds no pointers, so that it may be passed to C.
type placement struct {
	origin mgl32.Vec3
	clip   mgl32.Mat4
	coding mgl32.Vec4
	plane  mgl32.Vec4
}

// mostBlockBytes is the size of a uniform block that OpenGL 4.1 guarantees.
const mostBlockBytes = 16384

// New returns a submitter for the meshes of a store.
func New(driver *gpu.Driver, meshes *store.Store, set *shaders.Set) *Submitter {
	blank := gpu.New(gl.GenBuffers)
	gl.BindBuffer(gl.UNIFORM_BUFFER, blank)
	gl.BufferData(gl.UNIFORM_BUFFER, mostBlockBytes, gl.Ptr(make([]byte, mostBlockBytes)), gl.STATIC_DRAW)
	return &Submitter{
		blankBlock:     blank,
		Driver:         driver,
		programs:       program.NewLibrary(driver, set),
		store:          meshes,
		indirect:       driver.Extensions["GL_ARB_multi_draw_indirect"] && driver.Extensions["GL_ARB_base_instance"],
		instanceStream: gpu.Stream{Target: gl.ARRAY_BUFFER},
		commandStream:  gpu.Stream{Target: gl.DRAW_INDIRECT_BUFFER},
		emptyArray:     gpu.New(gl.GenVertexArrays),
		place:          &placement{},
	}
}

// SetShaders changes the shaders, unless they do not compile.
func (s *Submitter) SetShaders(set *shaders.Set) error {
	s.buckets = nil
	return s.programs.Replace(set)
}

// Technique returns what one of the shaders' techniques declares.
func (s *Submitter) Technique(name string) (gpu.Technique, error) { return s.programs.Technique(name) }

// Begin starts a frame, given what the store found when it followed the scene.
func (s *Submitter) Begin(changes world.Changes, style program.Style, instancing bool, time float64) {
	s.instancing, s.issued, s.bound, s.program, s.err = instancing, Counts{}, nil, nil, nil
	s.time, s.Timed = time, false
	if s.programs.Prune() || changes.Afresh {
		s.buckets = nil
	}
	if s.buckets == nil || changes.Any() {
		s.others = nil
	}
	s.batches = cpu.Extend(s.batches, len(s.store.Meshes())*world.BatchesPerMesh)
	if s.buckets != nil {
		for number := range changes.Numbers() {
			s.forget(number)
		}
		s.restyle(style)
	}
	if s.buckets == nil {
		s.batches = cpu.Extend(s.batches, len(s.store.Meshes())*world.BatchesPerMesh)
		clear(s.batches)
		s.buckets, s.style = map[setup]*bucket{}, style
	}
	if s.indirect {
		s.commandStream.Bind()
	}
	s.instanceStream.Bind()
	// A program that draws maps may declare the frame's block, which is not filled until later.
	gl.BindBufferBase(gl.UNIFORM_BUFFER, program.FrameBinding, s.blankBlock)
}

// restyle puts the present style aside, and takes up what it has of another.
func (s *Submitter) restyle(style program.Style) {
	const mostOthers = 7
	if s.style == style {
		return
	}
	i := slices.IndexFunc(s.others, func(other styled) bool { return other.style == style })
	if i < 0 && len(s.others) < mostOthers {
		i, s.others = len(s.others), append(s.others, styled{})
	} else if i < 0 {
		i, s.others[0].buckets = 0, nil
	}
	next := s.others[i]
	s.others, s.styled = append(slices.Delete(s.others, i, i+1), s.styled), next
}

// Style returns what the frame asks of the shaders.
func (s *Submitter) Style() program.Style { return s.style }

// Err returns the frame's first error.
func (s *Submitter) Err() error { return s.err }

// Issued returns the counts of the frame so far.
func (s *Submitter) Issued() Counts { return s.issued }

// Look sets the view for the calls that follow.
func (s *Submitter) Look(origin mgl32.Vec3, clip *mgl32.Mat4) {
	s.place.origin, s.place.clip = origin, *clip
	s.view++
}

// Clip completes a Look through the camera, with the plane of a style that is clipped, measured from the origin.
func (s *Submitter) Clip(plane mgl32.Vec4) { s.place.plane = plane }

// UseShader gives the current program the inputs of the user's shader that it was made from.
func (s *Submitter) UseShader(shader *scene.Shader) {
	s.Timed = s.Timed || s.program.Uniform("uTime") >= 0
	s.err = cmp.Or(s.err, s.program.SetParams(shader, s.time), s.store.Pictures.Bind(s.program, shader))
}

// Forget is for after a user's own OpenGL calls. It binds the streams again, and forgets what else was bound.
func (s *Submitter) Forget() {
	s.bound, s.program = nil, nil
	s.instanceStream.Bind()
	if s.indirect {
		s.commandStream.Bind()
	}
}

// Encode completes a Look into a map, with what caster.frag.glsl needs.
func (s *Submitter) Encode(coding mgl32.Vec4) { s.place.coding = coding }

// Use makes a program current, for draws that are not of meshes. It returns nil if that does not compile.
func (s *Submitter) Use(v program.Variant) *program.Program {
	p := s.compile(v)
	if p != nil {
		s.use(p)
		s.sendView()
	}
	s.bound = nil
	glstate.Disable(gl.CULL_FACE, gl.POLYGON_OFFSET_FILL, gl.CLIP_DISTANCE0)
	return p
}

func (s *Submitter) compile(v program.Variant) (p *program.Program) {
	if s.err == nil {
		p, s.err = s.programs.Get(v)
	}
	return p
}

func (s *Submitter) use(p *program.Program) {
	if p != s.program {
		gl.UseProgram(p.Name)
		s.program = p
	}
}

// sendView gives the current program the view, unless it has it.
func (s *Submitter) sendView() {
	if p := s.program; p.View != s.view {
		p.View = s.view
		gl.Uniform3fv(p.Origin, 1, &s.place.origin[0])
		gl.UniformMatrix4fv(p.Clip, 1, false, &s.place.clip[0])
		if s.style.Clipped {
			gl.Uniform4fv(p.Uniform("uClipPlane"), 1, &s.place.plane[0])
		}
		if p.CasterCoding >= 0 {
			gl.Uniform4fv(p.CasterCoding, 1, &s.place.coding[0])
		}
	}
}

func (s *Submitter) bind(b *bucket) {
	if b.program == nil {
		v := program.Variant{Files: b.files, Features: b.features, Style: program.Style{Tiled: b.tiled}}
		switch {
		case b.files == program.Main(), b.files == program.Reflections():
			v.Style = s.style
			v.Decal = b.decal && s.style.LogDepth
		case b.files == program.GBuffer():
			v.View, v.LogDepth, v.Decal = "id", s.style.LogDepth, b.decal && s.style.LogDepth
		case b.files.Fragment == "tint":
			v.Tinted = s.style.Tinted
		case b.files.Fragment == "peel":
			v.LogDepth, v.Samples, v.Decal = s.style.LogDepth, s.style.Samples, b.decal && s.style.LogDepth
		case b.files == program.Caster():
			v.Style = s.style.ForMap()
		case b.files != program.Depth():
			v.LogDepth, v.Decal = s.style.LogDepth, b.decal && s.style.LogDepth
		case s.style.Filter == "exact" && b.features&program.Cutout != 0:
			v.Filter = s.style.Filter
		}
		v.Clipped = b.clipped
		if b.features&program.Custom != 0 {
			v.User = b.material.Shader.Code()
		}
		if b.program = s.compile(v); b.program == nil {
			return
		}
	}
	s.use(b.program)
	if s.bound == nil || s.bound.geometry != b.geometry {
		b.geometry.Bind()
		gl.VertexAttribIPointerWithOffset(0, 2, gl.UNSIGNED_INT, int32(instanceSize), 0)
	}
	if s.bound == nil || b.oneSided != s.bound.oneSided || b.mirrored != s.bound.mirrored {
		glstate.Set(gl.CULL_FACE, b.oneSided)
		if b.mirrored {
			gl.FrontFace(gl.CW)
		} else {
			gl.FrontFace(gl.CCW)
		}
	}
	if s.bound == nil || b.decal != s.bound.decal {
		glstate.Set(gl.POLYGON_OFFSET_FILL, b.decal)
	}
	if s.style.Clipped && !b.tiled {
		glstate.Set(gl.CLIP_DISTANCE0, b.clipped)
	}
	s.bound = b
	if b.material != nil {
		b.material.Bind(b.program, b.features)
	}
	if b.features&program.Custom != 0 {
		s.UseShader(b.material.Shader)
	}
	if b.shape != nil {
		b.shape.BindExtras(b.program, s.Unit("uExtras"))
	}
}

// Issue draws calls that have been queued and sent.
func (s *Submitter) Issue(calls []Call) {
	for _, c := range calls {
		if c.count == 0 {
			continue
		}
		if c.bucket != s.bound && s.err == nil {
			s.bind(c.bucket)
		}
		if s.err != nil {
			return
		}
		s.sendView()
		commands := s.commands[c.first:][:c.count]
		if s.indirect && s.instancing {
			offset := gpu.Offset(s.commandsAt + c.first*commandSize)
			gl.MultiDrawElementsIndirect(c.bucket.mode, gl.UNSIGNED_INT, offset, int32(c.count), 0)
			s.issued.Calls++
		} else {
			for _, d := range commands {
				s.issueDirect(d)
			}
		}
		s.pace(commands)
	}
}

// issueDirect draws one command with plain OpenGL 4.1. That has no base instance, so the attribute moves instead.
func (s *Submitter) issueDirect(d command) {
	step := d.instances
	if !s.instancing {
		step = 1
	}
	for i := uint32(0); i < d.instances; i += step {
		instances := uintptr(d.firstInstance+i) * uintptr(instanceSize)
		indices := gpu.Offset(4 * int(d.firstIndex))
		gl.VertexAttribIPointerWithOffset(0, 2, gl.UNSIGNED_INT, int32(instanceSize), instances)
		gl.DrawElementsInstanced(s.bound.mode, int32(d.indices), gl.UNSIGNED_INT, indices, int32(step))
		s.issued.Calls++
	}
}

// flushTriangles is about ten milliseconds of a software driver's vertex work. Flushing more often costs more than it
// overlaps.
const flushTriangles = 40_000

// pace counts the triangles. It sets a software driver's threads to rasterise what has been issued, now and then, while
// this thread goes on to transform the next vertices. A GPU's driver knows best when to start.
func (s *Submitter) pace(issued []command) {
	indices := 0
	for i := range issued {
		indices += int(issued[i].instances) * int(issued[i].indices)
	}
	s.issued.Triangles, s.unflushed = s.issued.Triangles+indices/3, s.unflushed+indices/3
	if s.Software && s.unflushed >= flushTriangles {
		gl.Flush()
		s.unflushed = 0
	}
}

// Bind binds a table of numbers to the sampler with a name. For 0 it binds one black texel, since some drivers fail or
// complain if a program's sampler has no texture, even one that it does not read.
func (s *Submitter) Bind(sampler string, table uint32) {
	if table == 0 && s.black == 0 {
		s.black = gpu.NewTable(s.Unit(sampler))
		gl.TexImage2D(gpu.TableTarget, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(make([]byte, 4)))
	}
	gpu.BindTable(s.Unit(sampler), cmp.Or(table, s.black))
}

// DrawFullScreen draws a triangle over the whole viewport with the current program.
func (s *Submitter) DrawFullScreen() {
	gl.BindVertexArray(s.emptyArray)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	s.issued.Calls++
}

// Resume binds the stream of instances again, after a pass has bound one of its own.
func (s *Submitter) Resume() { s.instanceStream.Bind() }

// Count adds a draw call that a pass made by itself.
func (s *Submitter) Count() { s.issued.Calls++ }

// Free deletes the programs and the streams.
func (s *Submitter) Free() {
	s.programs.Free()
	s.instanceStream.Free()
	s.commandStream.Free()
	gpu.Free(gl.DeleteVertexArrays, &s.emptyArray)
	gpu.Free(gl.DeleteTextures, &s.black)
	gpu.Free(gl.DeleteBuffers, &s.blankBlock)
}
