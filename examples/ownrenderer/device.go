//go:build cgo

package main

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
)

const vertexGLSL = `#version 410 core
layout(location = 0) in vec3 position;
uniform mat4 model, clip;
out vec3 world;
void main() {
    world = (model * vec4(position, 1.0)).xyz;
    gl_Position = clip * vec4(world, 1.0);
}`

const fragmentGLSL = `#version 410 core
uniform sampler2DShadow atlas;
uniform mat4 toMaps[4];
uniform vec4 splits;
uniform vec3 sunlight, color;
in vec3 world;
out vec4 fragment;
void main() {
    int cascade = int(dot(step(splits.xyz, vec3(1.0 / gl_FragCoord.w)), vec3(1.0)));
    float lit = texture(atlas, (toMaps[cascade] * vec4(world, 1.0)).xyz);
    float facing = max(dot(normalize(cross(dFdx(world), dFdy(world))), -sunlight), 0.0);
    fragment = vec4(sqrt(color * (0.2 + lit * facing)), 1.0);
}`

// A device is the OpenGL objects. Nothing in it is particular to shadowpass.
type device struct {
	program, maps, atlas, picture uint32
	colors, depths                uint32
	arrays                        map[*scene.Mesh]uint32
}

func generate(kind func(int32, *uint32)) (name uint32) {
	kind(1, &name)
	return name
}

func (d *device) open() {
	d.program, d.arrays = gl.CreateProgram(), map[*scene.Mesh]uint32{}
	for kind, text := range map[uint32]string{gl.VERTEX_SHADER: vertexGLSL, gl.FRAGMENT_SHADER: fragmentGLSL} {
		shader := gl.CreateShader(kind)
		source, free := gl.Strs(text + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(d.program, shader)
	}
	gl.LinkProgram(d.program)
	d.atlas, d.maps, d.picture = generate(gl.GenTextures), generate(gl.GenFramebuffers), generate(gl.GenFramebuffers)
	d.colors, d.depths = generate(gl.GenRenderbuffers), generate(gl.GenRenderbuffers)
	gl.BindTexture(gl.TEXTURE_2D, d.atlas)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, atlasSize, atlasSize, 0, gl.DEPTH_COMPONENT, gl.FLOAT, nil)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.maps)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, d.atlas, 0)
	gl.DrawBuffer(gl.NONE)
}

func (d *device) uniform(name string) int32 {
	return gl.GetUniformLocation(d.program, gl.Str(name+"\x00"))
}

func (d *device) beginMaps() {
	if d.program == 0 {
		d.open()
	}
	gl.UseProgram(d.program)
	gl.BindTexture(gl.TEXTURE_2D, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.maps)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	gl.Enable(gl.DEPTH_TEST)
	gl.Enable(gl.DEPTH_CLAMP) // a caster may lie in front of a cascade's near plane
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	gl.PolygonOffset(2.5, 64)
}

func (d *device) beginPicture(width, height int32, toMaps [4]mgl32.Mat4, splits [4]float32, sunlight mgl32.Vec3) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.picture)
	for _, b := range [][3]uint32{
		{d.colors, gl.RGBA8, gl.COLOR_ATTACHMENT0}, {d.depths, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT},
	} {
		gl.BindRenderbuffer(gl.RENDERBUFFER, b[0])
		gl.RenderbufferStorage(gl.RENDERBUFFER, b[1], width, height)
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, b[2], gl.RENDERBUFFER, b[0])
	}
	gl.Disable(gl.DEPTH_CLAMP)
	gl.Disable(gl.POLYGON_OFFSET_FILL)
	gl.Viewport(0, 0, width, height)
	gl.ClearColor(0.6, 0.75, 0.9, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.BindTexture(gl.TEXTURE_2D, d.atlas)
	gl.UniformMatrix4fv(d.uniform("toMaps"), 4, false, &toMaps[0][0])
	gl.Uniform4fv(d.uniform("splits"), 1, &splits[0])
	gl.Uniform3fv(d.uniform("sunlight"), 1, &sunlight[0])
}

func (d *device) drawInstance(in scene.Instance, clip mgl32.Mat4) {
	m, model := in.Mesh, in.Transform.Mat4()
	if d.arrays[m] == 0 {
		d.arrays[m] = generate(gl.GenVertexArrays)
		gl.BindVertexArray(d.arrays[m])
		gl.BindBuffer(gl.ARRAY_BUFFER, generate(gl.GenBuffers))
		gl.BufferData(gl.ARRAY_BUFFER, 12*len(m.Positions), gl.Ptr(m.Positions), gl.STATIC_DRAW)
		gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, generate(gl.GenBuffers))
		gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, 4*len(m.Indices), gl.Ptr(m.Indices), gl.STATIC_DRAW)
		gl.EnableVertexAttribArray(0)
		gl.VertexAttribPointer(0, 3, gl.FLOAT, false, 0, nil)
	}
	gl.BindVertexArray(d.arrays[m])
	gl.UniformMatrix4fv(d.uniform("model"), 1, false, &model[0])
	gl.UniformMatrix4fv(d.uniform("clip"), 1, false, &clip[0])
	gl.Uniform3f(d.uniform("color"), m.Material.BaseColor[0], m.Material.BaseColor[1], m.Material.BaseColor[2])
	gl.DrawElements(gl.TRIANGLES, int32(len(m.Indices)), gl.UNSIGNED_INT, nil)
}

func (d *device) present(framebuffer uint32, width, height int32) {
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}
