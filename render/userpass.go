//go:build cgo

package render

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/render/internal/glstate"
	"github.com/shadowpass/shadowpass/render/internal/pass"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shaders"
)

// A userPass is a Pass, ready for the views' lists.
type userPass struct {
	pass.User
	view string
}

// SetPasses replaces the passes of your own, which [Options.Passes] first gave. If one is not valid, it keeps the old
// ones. Code that does not compile fails the frames that run it.
func (r *Renderer) SetPasses(passes ...Pass) error {
	if err := r.enter(); err != nil {
		return err
	}
	return r.setPasses(r.options.Shaders, slices.Clone(passes))
}

// setPasses takes those in a set of shaders, and then some more.
func (d *device) setPasses(set *shaders.Set, more []Pass) error {
	all, err := passesIn(set)
	if err != nil {
		return err
	}
	var ready []*userPass
	for _, p := range append(all, more...) {
		u, err := d.newUserPass(p)
		if err != nil {
			return fmt.Errorf("pass %q: %w", p.Name, err)
		}
		ready = append(ready, u)
	}
	d.options.Shaders, d.options.Passes, d.userPasses = set, more, ready
	return nil
}

// passesIn reads the passes that are files of a set.
func passesIn(set *shaders.Set) (passes []Pass, err error) {
	pragma := regexp.MustCompile(`(?m)^\s*#pragma[ \t]+(\w+)[ \t]*(\w*)`)
	for _, name := range set.Passes() {
		text, path, _ := set.File(name + shaders.PassSuffix) // it has just been listed
		place := 0
		if found := pragma.FindStringSubmatch(text); found != nil {
			names := []string{"after transparent", "after opaque", "after tonemap"}
			if place = slices.Index(names, found[1]+" "+found[2]); place < 0 {
				return nil, fmt.Errorf("%s: its #pragma must be one of %q", path, names)
			}
		}
		passes = append(passes, Pass{Name: name, Place: Place(place), Shader: &scene.Shader{Name: path, GLSL: text}})
	}
	return passes, nil
}

func (d *device) newUserPass(p Pass) (*userPass, error) {
	u := &userPass{pass.User{Name: p.Name, Place: pass.Place(p.Place), Shader: p.Shader}, p.View}
	switch {
	case p.Name == "" || p.Place > AfterToneMapping || (p.Shader == nil) == (p.Draw == nil):
		return nil, errors.New("it needs a name, one of the places, and either a Shader or a Draw")
	case p.Shader == nil:
		u.Call = d.caller(p)
	default:
		code := p.Shader.Code()
		names := code.Names()
		if !names.Declared["shadePixel"] {
			return nil, fmt.Errorf("%s: it does not define vec4 shadePixel(vec2 pixel)", code.Name)
		} else if err := p.Shader.CheckInputs(); err != nil {
			return nil, err
		}
		p.ReadsColor = names.Used["colorAt"]
		p.ReadsSurfaces = names.Used["depthAt"] || names.Used["normalAt"] || names.Used["idAt"] ||
			names.Used["positionAt"]
	}
	if p.ReadsColor {
		u.Reads |= pass.Color
	}
	if p.ReadsSurfaces {
		u.Reads |= pass.GBuffer
	}
	return u, nil
}

// caller returns a function that runs a pass's Draw, and then puts back the state that later passes rely on.
func (d *device) caller(p Pass) func(*pass.Frame, uint32, [3]uint32) error {
	var bindings glstate.Bindings
	var in PassInput
	var frame Frame
	draw := func() (err error) {
		defer jobs.Recover(&err)
		return p.Draw(&in)
	}
	return func(f *pass.Frame, color uint32, surfaces [3]uint32) error {
		frame = d.asked
		in = PassInput{
			Frame: &frame, Clip: f.Lighting.Clip, Origin: f.Lighting.Source.Eye.Transform.Position(),
			Color: color, Depth: surfaces[0], Normal: surfaces[1], ID: surfaces[2],
		}
		bindings.Save(&d.driver)
		glstate.Lend(&d.driver)
		err := cmp.Or(draw(), gpu.Err())
		glstate.Enter(&d.driver, d.clipControl)
		bindings.Restore()
		f.Forget()
		if err != nil {
			return fmt.Errorf("pass %q: %w", p.Name, err)
		}
		return nil
	}
}

// choosePasses puts the users' passes for a frame in the view's list, and reports whether any makes calls of its own.
func (v *view) choosePasses(f *Frame) (calls bool) {
	v.users = v.users[:0]
	for _, u := range v.userPasses {
		if u.view == "" || u.view == f.Name {
			v.users, calls = append(v.users, &u.User), calls || u.Call != nil
		}
	}
	v.passes.SetUsers(v.users)
	return calls
}
