package rig

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// maxDepth bounds the nesting of nodes, far above any real model's.
const maxDepth = 4096

func restMatrix(n *model.Node) geom.Affine {
	local := n.Rest
	if local.Rotation != (mgl32.Quat{}) {
		local.Rotation = local.Rotation.Normalize()
	}
	return local.Matrix()
}

// A Model is a tree of nodes with its clips, ready to be placed any number of times:
// a character, a swinging lamp or a whole level. It never changes, and any number of
// scenes and goroutines may share it.
type Model struct {
	Nodes          []NodeInfo
	RigOf, JointOf []int32         // by node
	Rest           []geom.Affine   // by node, in the model
	paths          map[int32]*path // by clip, as the rigs number them; nil without root motion
	Meshes         []*model.Mesh
	MeshBounds     []geom.Box
	Gaps           map[*model.Mesh][]lod.Gap // that the levels of detail must keep
	// Rigs[0] holds what no clip moves, and has no skeleton.
	Rigs    []*Rig
	Parts   int
	Palette int // the matrices of all its characters
	Lights  []Attachment[model.Light]
	Cameras []Attachment[model.Camera]
	clips   []model.ClipInfo
	longest float32 // of the clips
	overlap bool
}

// An Attachment is a light or camera on a joint of a rig.
type Attachment[T model.Light | model.Camera] struct {
	Value      T
	Rig, Joint int32
	Track      TrackNumber
}

// NewModel checks a description and builds its clips. It keeps the meshes, and copies the rest.
func NewModel(spec model.ModelSpec) (*Model, error) {
	b := modelBuilder{ModelSpec: spec, model: &Model{}, meshIndex: map[*model.Mesh]int32{}}
	steps := []func() error{
		b.checkNodes, b.sortNodes, b.checkClips, b.checkSwitches, b.extractTravel, b.measureStretches,
		b.partition, b.buildClips, b.buildVisibility, b.placeNodes, b.keepGaps,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b.model, nil
}

// Clips lists the clips by number.
func (m *Model) Clips() []model.ClipInfo { return slices.Clone(m.clips) }

// DefaultClip returns what to play when nothing is asked for: AllClips if no two
// clips animate the same node, else clip 0, and RestPose if there is none.
func (m *Model) DefaultClip() int {
	switch {
	case len(m.clips) == 0:
		return model.RestPose
	case m.overlap:
		return 0
	default:
		return model.AllClips
	}
}

// resolve returns a clip's number in the rigs, where AllClips follows the others, and its length.
func (m *Model) resolve(clip int) (index int32, length float64) {
	switch {
	case clip == model.RestPose || len(m.clips) == 0:
		return model.RestPose, 0
	case clip != model.AllClips:
		return int32(clip), float64(m.clips[clip].Duration)
	case len(m.clips) == 1:
		return 0, float64(m.longest)
	default:
		return int32(len(m.clips)), float64(m.longest)
	}
}

type modelBuilder struct {
	model.ModelSpec
	model     *Model
	meshIndex map[*model.Mesh]int32
	order     []int32 // parents first
	animated  []bool  // by node: a clip moves it or an ancestor

	depth     []int32      // by node; a root has 1
	clipOf    map[int]int  // by node: the last clip that animates it
	flips     []bool       // by node: a clip may mirror it or an ancestor
	exactRest []mgl64.Mat4 // by node, in the model; made when first needed

	rigOf, jointOf []int32       // by node
	trackOf        []TrackNumber // by node
	skins          [][]geom.Box  // by rig and joint
	stretches      []float32     // by node: the most by which any pose enlarges what it carries
}

func (b *modelBuilder) checkNodes() error {
	parts := 0
	b.model.Nodes = make([]NodeInfo, len(b.Nodes))
	for i := range b.Nodes {
		n := &b.Nodes[i]
		b.model.Nodes[i] = NodeInfo{Name: n.Name, Parent: n.Parent}
		if err := b.checkNode(n); err != nil {
			return fmt.Errorf("node %d %q: %w", i, n.Name, err)
		}
		parts += len(n.Meshes) * max(len(n.Copies), 1)
		if parts > MaxParts {
			return ErrTooMany
		}
	}
	return nil
}

func (b *modelBuilder) checkNode(n *model.Node) error {
	r := &n.Rest
	if n.Parent < anim.NoParent || n.Parent >= len(b.Nodes) {
		return fmt.Errorf("its parent %d does not exist", n.Parent)
	}
	if !spatial.Finite(r.Translation[:]...) || !spatial.Finite(r.Scale[:]...) || !spatial.Finite(r.Rotation.V[:]...) ||
		!spatial.Finite(r.Rotation.W) {
		return errors.New("its transform is NaN, infinite or beyond 1e18")
	}
	if !spatial.Finite(n.Weights...) {
		return errors.New("a morph weight is NaN or infinite")
	}
	for i := range n.Copies {
		if !spatial.Finite(n.Copies[i][:]...) {
			return fmt.Errorf("copy %d is NaN or infinite", i)
		}
	}
	if s := n.Skin; s != nil {
		if len(s.Joints) != len(s.InverseBind) {
			return fmt.Errorf("its skin has %d joints and %d matrices", len(s.Joints), len(s.InverseBind))
		}
		for i, joint := range s.Joints {
			if joint < 0 || joint >= len(b.Nodes) || !spatial.Finite(s.InverseBind[i][:]...) {
				return fmt.Errorf("joint %d of its skin does not exist or has a NaN or infinite matrix", i)
			}
		}
	}
	for _, mesh := range n.Meshes {
		if _, ok := b.meshIndex[mesh]; !ok {
			bounds, err := mesh.Check()
			if err != nil {
				return err
			}
			b.meshIndex[mesh] = int32(len(b.model.Meshes))
			b.model.Meshes = append(b.model.Meshes, mesh)
			b.model.MeshBounds = append(b.model.MeshBounds, bounds)
		}
		if len(mesh.Targets) > len(n.Weights) {
			return fmt.Errorf("it has %d weights for %d morph targets", len(n.Weights), len(mesh.Targets))
		}
	}
	return nil
}

func (b *modelBuilder) sortNodes() error {
	const onPath = -1
	depth := make([]int32, len(b.Nodes))
	b.depth = depth
	var path []int32
	for i := range b.Nodes {
		node, level := i, int32(0)
		for ; node != anim.NoParent && depth[node] == 0; node = b.Nodes[node].Parent {
			depth[node] = onPath
			path = append(path, int32(node))
		}
		if node != anim.NoParent {
			level = depth[node]
			if level == onPath {
				return fmt.Errorf("node %d %q is its own ancestor: the nodes form a cycle", node, b.Nodes[node].Name)
			}
		}
		if int(level)+len(path) > maxDepth {
			return fmt.Errorf("node %d is nested deeper than the limit of %d", i, maxDepth)
		}
		for _, n := range slices.Backward(path) {
			level++
			depth[n], b.order = level, append(b.order, n)
		}
		path = path[:0]
	}
	return nil
}
