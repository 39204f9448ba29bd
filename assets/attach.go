package assets

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/scene"
)

// A placed is what a scene file's group has become.
type placed struct {
	*scenefile.Group
	model  *scene.Model
	copies []scene.Handle // if it is attached, has a name or may be edited
}

// tintAndHide tints one copy of a group, and hides parts of it.
func (s *Stage) tintAndHide(h scene.Handle, g *scenefile.Group) error {
	if g.Tint != (mgl32.Vec3{}) {
		if err := s.Scene.SetTint(h, g.Tint); err != nil {
			return err
		}
	}
	return s.hide(h, g, true)
}

// hide hides what a group says is hidden of one of its copies, or shows that again.
func (s *Stage) hide(h scene.Handle, g *scenefile.Group, hidden bool) error {
	for _, name := range g.Hide {
		part, err := s.Scene.Part(h, name)
		if err != nil {
			return fmt.Errorf("in %s, %w", g.Path, err)
		}
		if err := s.Scene.SetHidden(part, hidden); err != nil {
			return err
		}
	}
	if g.Hidden {
		return s.Scene.SetHidden(h, hidden)
	}
	return nil
}

// An attachment is a thing that is to go on one copy of a model.
type attachment struct {
	thing scene.Handle
	*scenefile.Attachment
	number int
}

func (s *Stage) attach(a attachment, groups []placed) error {
	to := &groups[a.Group]
	joint, err := to.model.Joint(a.Joint)
	if err != nil {
		return fmt.Errorf("%s: in %s, %w", a.Where, to.Path, err)
	}
	if err := s.Scene.Attach(a.thing, to.copies[a.number], joint); err != nil {
		return fmt.Errorf("%s: %w", a.Where, err)
	}
	return nil
}
