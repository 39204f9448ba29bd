package scene

import "github.com/shadowpass/shadowpass/internal/rig"

// A Model is a tree of nodes with its clips, ready to be placed any number of times:
// a character, a swinging lamp or a whole level. It never changes, and any number of
// scenes and goroutines may share it.
type Model struct{ built rig.Model }

// NewModel checks a description and builds its clips. It keeps the meshes, and copies the rest.
func NewModel(spec ModelSpec) (*Model, error) {
	built, err := rig.NewModel(spec)
	if err != nil {
		return nil, err
	}
	return &Model{*built}, nil
}

// Clips lists the clips by number.
func (m *Model) Clips() []ClipInfo { return m.built.Clips() }

// DefaultClip returns what to play when nothing is asked for: AllClips if no two
// clips animate the same node, else clip 0, and RestPose if there is none.
func (m *Model) DefaultClip() int { return m.built.DefaultClip() }

// Clip returns the number of the first clip with a name. The error suggests a near one.
func (m *Model) Clip(name string) (int, error) { return m.built.Clip(name) }

// Joint returns the number of the first node with a name. Every node counts as a joint.
func (m *Model) Joint(name string) (int, error) { return m.built.Joint(name) }

// Mask returns the joints with these names, and all below them. Make it once and keep it.
func (m *Model) Mask(names ...string) (*JointMask, error) { return m.built.Mask(names...) }

// Rigs returns the pieces that the model is posed in. It is for our own packages, and may change in any release.
func (m *Model) Rigs() []*rig.Rig { return m.built.Rigs }
