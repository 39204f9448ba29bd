//go:build cgo

package gpu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/glsl"
)

// Link compiles a program.
func Link(vertex, fragment Source) (uint32, error) {
	program := gl.CreateProgram()
	err := attach(program, gl.VERTEX_SHADER, vertex)
	if err == nil {
		err = attach(program, gl.FRAGMENT_SHADER, fragment)
	}
	if err == nil {
		gl.LinkProgram(program)
		if log, ok := status(program, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !ok {
			err = fmt.Errorf("linking shaders: %s", strings.TrimSpace(strings.ReplaceAll(log, glsl.Prefix, "")))
		}
	}
	if err != nil {
		gl.DeleteProgram(program)
		return 0, err
	}
	return program, nil
}

func attach(program, kind uint32, source Source) error {
	shader := gl.CreateShader(kind)
	defer gl.DeleteShader(shader)
	text, free := gl.Strs(source.Text + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	if log, ok := status(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog); !ok {
		return source.Explain(log)
	}
	gl.AttachShader(program, shader)
	return nil
}

func status(
	object, name uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8),
) (log string, ok bool) {
	var value int32
	get(object, name, &value)
	if value == gl.TRUE {
		return "", true
	}
	text := make([]byte, 4096)
	getLog(object, int32(len(text)), &value, &text[0])
	return string(text[:value]), false
}

// Uniform returns the location of a uniform, or -1, which OpenGL ignores.
func Uniform(program uint32, name string) int32 {
	return gl.GetUniformLocation(program, gl.Str(name+"\x00"))
}

// A Variable is a uniform that a program reads.
type Variable struct {
	Name  string
	Kind  uint32 // such as gl.FLOAT_VEC3
	Count int32  // above 1 for an array
}

// IsSampler reports whether it is one of the kinds that we bind.
func (v Variable) IsSampler() bool {
	return slices.Contains([]uint32{
		gl.SAMPLER_2D, gl.SAMPLER_2D_ARRAY, gl.SAMPLER_2D_MULTISAMPLE, gl.SAMPLER_2D_RECT,
		gl.UNSIGNED_INT_SAMPLER_2D_RECT,
	}, v.Kind)
}

// Uniforms lists those that a program reads.
func Uniforms(program uint32) []Variable {
	var count, length, size int32
	var kind uint32
	gl.GetProgramiv(program, gl.ACTIVE_UNIFORMS, &count)
	all, name := make([]Variable, count), make([]byte, 1024)
	for i := range all {
		gl.GetActiveUniform(program, uint32(i), int32(len(name)), &length, &size, &kind, &name[0])
		all[i] = Variable{strings.TrimSuffix(string(name[:length]), "[0]"), kind, size}
	}
	return all
}
