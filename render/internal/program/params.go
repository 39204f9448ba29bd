//go:build cgo

package program

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/scene"
)

const mostUserSamplers = 6

// UserSampler returns the name by which the nth sampler of a user's code gets its unit.
func UserSampler(n int) string {
	return [mostUserSamplers]string{"user 0", "user 1", "user 2", "user 3", "user 4", "user 5"}[n]
}

// A param is a uniform of a user's code.
type param struct {
	gpu.Variable
	location        int32
	initial, values []float32
	integers        []int32
}

// paramWidth returns how many numbers a kind of uniform has, or 0 if it cannot be set.
func paramWidth(kind uint32) int {
	switch kind {
	case gl.FLOAT, gl.INT, gl.BOOL:
		return 1
	case gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4:
		return 2 + int(kind-gl.FLOAT_VEC2)
	case gl.FLOAT_MAT3:
		return 9
	case gl.FLOAT_MAT4:
		return 16
	default:
		return 0
	}
}

func newParam(program uint32, name string, u gpu.Variable) param {
	width := paramWidth(u.Kind)
	p := param{Variable: u, location: gpu.Uniform(program, u.Name), initial: make([]float32, width*int(u.Count))}
	for i := range int(u.Count) {
		location := p.location
		if i > 0 {
			location = gpu.Uniform(program, fmt.Sprintf("%s[%d]", u.Name, i))
		}
		gl.GetUniformfv(program, location, &p.initial[i*width])
	}
	p.Name, p.values, p.integers = name, slices.Clone(p.initial), make([]int32, u.Count)
	return p
}

// SetParams gives a shader's numbers to the program, which must be current.
func (p *Program) SetParams(s *scene.Shader, time float64) error {
	gl.Uniform1f(p.Uniform("uTime"), float32(time))
	gl.Uniform1f(p.Uniform("uDisplacement"), s.Displacement)
	for i := range p.params {
		u := &p.params[i]
		given := s.Params[u.Name]
		// A driver may shorten an array to the part that is read, so more values than it has are no mistake.
		if width := paramWidth(u.Kind); len(given)%width != 0 {
			return fmt.Errorf("%s: %s takes %d numbers, not %d", s.Code().Name, u.Name, width, len(given))
		}
		copy(u.values, u.initial)
		copy(u.values, given)
		u.send()
	}
	return nil
}

func (u *param) send() {
	switch first := &u.values[0]; u.Kind {
	case gl.INT:
		for i, v := range u.values {
			u.integers[i] = int32(v)
		}
		gl.Uniform1iv(u.location, u.Count, &u.integers[0])
	case gl.FLOAT_VEC2:
		gl.Uniform2fv(u.location, u.Count, first)
	case gl.FLOAT_VEC3:
		gl.Uniform3fv(u.location, u.Count, first)
	case gl.FLOAT_VEC4:
		gl.Uniform4fv(u.location, u.Count, first)
	case gl.FLOAT_MAT3:
		gl.UniformMatrix3fv(u.location, u.Count, false, first)
	case gl.FLOAT_MAT4:
		gl.UniformMatrix4fv(u.location, u.Count, false, first)
	default:
		gl.Uniform1fv(u.location, u.Count, first)
	}
}
