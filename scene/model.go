package scene

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/world"
)

// maxDepth bounds the nesting of nodes, far above any real model's.
const maxDepth = 4096

// A Node is one joint of a model, and what it carries.
type Node struct {
	anim.Joint
	Meshes []*Mesh
	// Skin binds those meshes that have influences. They then ignore this node's transform.
	Skin *Skin
	// Copies, if any, draws the other meshes once at each of these places on the node.
	Copies []geom.Affine
	// Light and Camera are placed relative to the node. Their Motion is ignored.
	Light  *Light
	Camera *Camera
	// Hidden leaves out the meshes and lights of the node and of all below it, but while a [Switch] shows it.
	Hidden bool
	// Movable lets [Scene.Adjust] move the node even if no clip or skin uses it.
	Movable bool
}

type node = world.Node

func (n *Node) restMatrix() geom.Affine {
	local := n.Rest
	if local.Rotation != (mgl32.Quat{}) {
		local.Rotation = local.Rotation.Normalize()
	}
	return local.Matrix()
}

// A Skin lists the nodes that a mesh's influences refer to.
type Skin struct {
	Joints      []int
	InverseBind []geom.Affine // from the mesh to each joint
}

// A ModelSpec describes a model to build.
type ModelSpec struct {
	Nodes    []Node
	Clips    []anim.ClipSpec // their tracks' joints are indices into Nodes
	Switches []Switch
	// RootMotion takes the level travel of one joint out of the clips, so that they play on the spot. [Scene.Travel]
	// and [Actor.Travels] give it back. Turning and height stay in the clips. The joint is the one named RootJoint, or
	// else the highest in the tree that any clip moves from place to place.
	RootMotion bool
	RootJoint  string
}

// A ClipInfo describes a clip of a model.
type ClipInfo struct {
	Name     string
	Duration float32 // seconds
	anim.ClipStats
	Travel mgl32.Vec3 // the root motion of one repeat, in the model's space and units, if that was taken out
}

// A Model is a tree of nodes with its clips, ready to be placed any number of times:
// a character, a swinging lamp or a whole level. It never changes, and any number of
// scenes and goroutines may share it.
type Model struct {
	nodes          []node
	rigOf, jointOf []int32         // by node
	rest           []geom.Affine   // by node, in the model
	paths          map[int32]*path // by clip, as the rigs number them; nil without root motion
	meshes         []*Mesh
	meshBounds     []geom.Box
	// rigs[0] holds what no clip moves, and has no skeleton.
	rigs    []*rig
	parts   int
	palette int // the matrices of all its characters
	lights  []attachment[Light]
	cameras []attachment[Camera]
	clips   []ClipInfo
	longest float32 // of the clips
	overlap bool
}

// An attachment is a light or camera on a joint of a rig.
type attachment[T Light | Camera] struct {
	value      T
	rig, joint int32
	track      trackNumber
}

// NewModel checks a description and builds its clips. It keeps the meshes, and copies the rest.
func NewModel(spec ModelSpec) (*Model, error) {
	b := modelBuilder{ModelSpec: spec, model: &Model{}, meshIndex: map[*Mesh]int32{}}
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
func (m *Model) Clips() []ClipInfo { return slices.Clone(m.clips) }

// DefaultClip returns what to play when nothing is asked for: AllClips if no two
// clips animate the same node, else clip 0, and RestPose if there is none.
func (m *Model) DefaultClip() int {
	switch {
	case len(m.clips) == 0:
		return RestPose
	case m.overlap:
		return 0
	default:
		return AllClips
	}
}

// resolve returns a clip's number in the rigs, where AllClips follows the others, and its length.
func (m *Model) resolve(clip int) (index int32, length float64) {
	switch {
	case clip == RestPose || len(m.clips) == 0:
		return RestPose, 0
	case clip != AllClips:
		return int32(clip), float64(m.clips[clip].Duration)
	case len(m.clips) == 1:
		return 0, float64(m.longest)
	default:
		return int32(len(m.clips)), float64(m.longest)
	}
}

type modelBuilder struct {
	ModelSpec
	model     *Model
	meshIndex map[*Mesh]int32
	order     []int32 // parents first
	animated  []bool  // by node: a clip moves it or an ancestor

	depth     []int32      // by node; a root has 1
	clipOf    map[int]int  // by node: the last clip that animates it
	flips     []bool       // by node: a clip may mirror it or an ancestor
	exactRest []mgl64.Mat4 // by node, in the model; made when first needed

	rigOf, jointOf []int32       // by node
	trackOf        []trackNumber // by node
	stretches      []float32     // by node: the most by which any pose enlarges what it carries
}

func (b *modelBuilder) checkNodes() error {
	parts := 0
	b.model.nodes = make([]world.Node, len(b.Nodes))
	for i := range b.Nodes {
		n := &b.Nodes[i]
		b.model.nodes[i] = world.Node{Name: n.Name, Parent: n.Parent}
		if err := b.checkNode(n); err != nil {
			return fmt.Errorf("node %d %q: %w", i, n.Name, err)
		}
		parts += len(n.Meshes) * max(len(n.Copies), 1)
		if parts > world.MaxInstances {
			return errTooMany
		}
	}
	return nil
}

func (b *modelBuilder) checkNode(n *Node) error {
	r := &n.Rest
	if n.Parent < anim.NoParent || n.Parent >= len(b.Nodes) {
		return fmt.Errorf("its parent %d does not exist", n.Parent)
	}
	if !finite(r.Translation[:]...) || !finite(r.Scale[:]...) || !finite(r.Rotation.V[:]...) || !finite(r.Rotation.W) {
		return errors.New("its transform is NaN, infinite or beyond 1e18")
	}
	if !finite(n.Weights...) {
		return errors.New("a morph weight is NaN or infinite")
	}
	for i := range n.Copies {
		if !finite(n.Copies[i][:]...) {
			return fmt.Errorf("copy %d is NaN or infinite", i)
		}
	}
	if s := n.Skin; s != nil {
		if len(s.Joints) != len(s.InverseBind) {
			return fmt.Errorf("its skin has %d joints and %d matrices", len(s.Joints), len(s.InverseBind))
		}
		for i, joint := range s.Joints {
			if joint < 0 || joint >= len(b.Nodes) || !finite(s.InverseBind[i][:]...) {
				return fmt.Errorf("joint %d of its skin does not exist or has a NaN or infinite matrix", i)
			}
		}
	}
	for _, mesh := range n.Meshes {
		if _, ok := b.meshIndex[mesh]; !ok {
			bounds, err := mesh.check()
			if err != nil {
				return err
			}
			b.meshIndex[mesh] = int32(len(b.model.meshes))
			b.model.meshes = append(b.model.meshes, mesh)
			b.model.meshBounds = append(b.model.meshBounds, bounds)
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
