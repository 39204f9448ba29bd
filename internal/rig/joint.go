package rig

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/model"
)

// Clip returns the number of the first clip with a name. The error suggests a near one.
func (m *Model) Clip(name string) (int, error) {
	return findNamed("clip", name, m.clips, func(c model.ClipInfo) string { return c.Name })
}

// Joint returns the number of the first node with a name. Every node counts as a joint.
func (m *Model) Joint(name string) (int, error) {
	return findNamed("joint", name, m.Nodes, func(n NodeInfo) string { return n.Name })
}

func findNamed[T NodeInfo | model.ClipInfo | model.Node](
	kind, name string, list []T, nameOf func(T) string,
) (int, error) {
	if i := slices.IndexFunc(list, func(item T) bool { return nameOf(item) == name }); i >= 0 && name != "" {
		return i, nil
	}
	var names []string
	for _, item := range list {
		if name := nameOf(item); name != "" {
			names = append(names, name)
		}
	}
	return -1, NotNamed(kind, name, names)
}

// NotNamed returns the error for a name that is not among some, and suggests a near one.
func NotNamed(kind, name string, names []string) error {
	return fmt.Errorf("there is no %s %q; %s", kind, name, words.Suggest(name, names))
}

func (m *Model) checkClip(clip int) error {
	if clip < model.RestPose || clip >= len(m.clips) {
		return fmt.Errorf("the model has %d clips, and none is number %d", len(m.clips), clip)
	}
	return nil
}

// CheckJoint says if there is no such joint.
func (m *Model) CheckJoint(joint int) error {
	if joint < 0 || joint >= len(m.Nodes) {
		return fmt.Errorf("the model has %d joints, and none is number %d", len(m.Nodes), joint)
	}
	return nil
}

// Mask returns the joints with these names, and all below them. Make it once and keep it.
func (m *Model) Mask(names ...string) (*model.JointMask, error) {
	for _, name := range names {
		if _, err := m.Joint(name); err != nil {
			return nil, err
		}
	}
	shares := make([][]float32, len(m.Rigs))
	for i, r := range m.Rigs[1:] {
		shares[i+1] = make([]float32, r.Skeleton.Len())
	}
	for i, rig := range m.RigOf {
		if rig > 0 && m.Under(i, names...) {
			shares[rig][m.JointOf[i]] = 1
		}
	}
	mask := model.JointMask{}
	for i, r := range m.Rigs[1:] {
		var err error
		if mask[r.Skeleton], err = anim.NewMask(r.Skeleton, shares[i+1]); err != nil {
			return nil, err
		}
	}
	return &mask, nil
}

// Under reports whether a node or an ancestor has one of some names.
func (m *Model) Under(node int, names ...string) bool {
	for ; node != anim.NoParent; node = m.Nodes[node].Parent {
		if slices.Contains(names, m.Nodes[node].Name) {
			return true
		}
	}
	return false
}

// maskOf returns the rig's part of a mask, which may be nil.
func (r *Rig) maskOf(mask *model.JointMask) *anim.Mask {
	if mask == nil {
		return nil
	}
	return (*mask)[r.Skeleton]
}

// owns reports whether a mask is nil, or is of this model.
func (m *Model) owns(mask *model.JointMask) bool {
	return mask == nil || len(*mask) == len(m.Rigs)-1 && (len(*mask) == 0 || m.Rigs[1].maskOf(mask) != nil)
}

// InModel returns where a joint is in the model, given the pose of its rig.
func (m *Model) InModel(joint int, pose *anim.Pose) geom.Affine {
	skeleton := m.Rigs[m.RigOf[joint]].Skeleton
	if skeleton == nil {
		return m.Rest[joint]
	}
	matrix := geom.Identity()
	for j := int(m.JointOf[joint]); j != anim.NoParent; j = skeleton.Joint(j).Parent {
		matrix = pose.Local(j).Matrix().Mul(matrix)
	}
	return matrix
}
