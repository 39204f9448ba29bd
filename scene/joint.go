package scene

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/words"
)

// Clip returns the number of the first clip with a name. The error suggests a near one.
func (m *Model) Clip(name string) (int, error) {
	return named("clip", name, m.clips, func(c ClipInfo) string { return c.Name })
}

// Joint returns the number of the first node with a name. Every node counts as a joint.
func (m *Model) Joint(name string) (int, error) {
	return named("joint", name, m.nodes, func(n node) string { return n.Name })
}

func named[T node | ClipInfo | Node](kind, name string, list []T, nameOf func(T) string) (int, error) {
	if i := slices.IndexFunc(list, func(item T) bool { return nameOf(item) == name }); i >= 0 && name != "" {
		return i, nil
	}
	var names []string
	for _, item := range list {
		if name := nameOf(item); name != "" {
			names = append(names, name)
		}
	}
	return -1, notNamed(kind, name, names)
}

func notNamed(kind, name string, names []string) error {
	return fmt.Errorf("there is no %s %q; %s", kind, name, words.Suggest(name, names))
}

func (m *Model) checkClip(clip int) error {
	if clip < RestPose || clip >= len(m.clips) {
		return fmt.Errorf("the model has %d clips, and none is number %d", len(m.clips), clip)
	}
	return nil
}

func (m *Model) checkJoint(joint int) error {
	if joint < 0 || joint >= len(m.nodes) {
		return fmt.Errorf("the model has %d joints, and none is number %d", len(m.nodes), joint)
	}
	return nil
}

// A JointMask is some joints of one model, for a [Layer].
type JointMask struct {
	model *Model
	byRig map[*rig]*anim.Mask
}

// Mask returns the joints with these names, and all below them. Make it once and keep it.
func (m *Model) Mask(names ...string) (*JointMask, error) {
	for _, name := range names {
		if _, err := m.Joint(name); err != nil {
			return nil, err
		}
	}
	shares := make([][]float32, len(m.rigs))
	for i, r := range m.rigs[1:] {
		shares[i+1] = make([]float32, r.skeleton.Len())
	}
	for i, rig := range m.rigOf {
		if rig > 0 && m.under(i, names...) {
			shares[rig][m.jointOf[i]] = 1
		}
	}
	mask := &JointMask{m, map[*rig]*anim.Mask{}}
	for i, r := range m.rigs[1:] {
		var err error
		if mask.byRig[r], err = anim.NewMask(r.skeleton, shares[i+1]); err != nil {
			return nil, err
		}
	}
	return mask, nil
}

// under reports whether a node or an ancestor has one of some names.
func (m *Model) under(node int, names ...string) bool {
	for ; node != anim.NoParent; node = m.nodes[node].Parent {
		if slices.Contains(names, m.nodes[node].Name) {
			return true
		}
	}
	return false
}

func (m *JointMask) of(r *rig) *anim.Mask {
	if m == nil {
		return nil
	}
	return m.byRig[r]
}

// Joint returns the world transform of one of an actor's joints, at the time of the last advance. It allows for
// any Move, Play or FadeTo since. It uses the scene's working memory, so it does not count as read-only.
func (s *Scene) Joint(h Handle, joint int) (geom.Affine, error) {
	a := s.actor(h)
	if a == nil {
		return geom.Affine{}, ErrStale
	}
	m := a.Model
	if err := m.checkJoint(joint); err != nil {
		return geom.Affine{}, err
	}
	if p := &a.rigInstances[m.rigOf[joint]]; p.rig.skeleton != nil {
		now := a.playbackAt(s.time, p.rig, &s.probe)
		if a.adjust != nil && p.playback.blend != nil && p.blend.kept {
			now.blend = p.blend
		}
		p.rig.pose(&now, &s.scratch)
	}
	return a.root(s.time).Mul(m.inModel(joint, &s.scratch.Pose)), nil
}

// inModel returns where a joint is in the model, given the pose of its rig.
func (m *Model) inModel(joint int, pose *anim.Pose) geom.Affine {
	skeleton := m.rigs[m.rigOf[joint]].skeleton
	if skeleton == nil {
		return m.rest[joint]
	}
	matrix := geom.Identity()
	for j := int(m.jointOf[joint]); j != anim.NoParent; j = skeleton.Joint(j).Parent {
		matrix = pose.Local(j).Matrix().Mul(matrix)
	}
	return matrix
}
