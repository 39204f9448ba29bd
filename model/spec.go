package model

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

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
	// Movable lets scene.Scene.Adjust move the node even if no clip or skin uses it.
	Movable bool
}

// A Skin lists the nodes that a mesh's influences refer to.
type Skin struct {
	Joints      []int
	InverseBind []geom.Affine // from the mesh to each joint
}

// A ModelSpec describes a model to build.
type ModelSpec struct { //revive:disable-line:exported // users know it as scene.ModelSpec
	Nodes    []Node
	Clips    []anim.ClipSpec // their tracks' joints are indices into Nodes
	Switches []Switch
	// RootMotion takes the travel of one joint out of the clips, so that they play on the spot. For a loop that
	// includes its turning and climbing; bobbing and swaying stay in the clip. scene.Scene.Travel and
	// scene.Actor.Travels give it back. The joint is the one named RootJoint, or else the highest in the tree that any
	// clip moves from place to place.
	RootMotion bool
	RootJoint  string
}

// A ClipInfo describes a clip of a model.
type ClipInfo struct {
	Name     string
	Duration float32 // seconds
	anim.ClipStats
	Travel mgl32.Vec3 // the root motion of one repeat, in the model's space and units, if that was taken out
	Turn   float32    // and its radians about Y
}

// A Switch is the part of a clip that shows and hides a node. In a cross-fade, the clip with more weight decides.
type Switch struct {
	Clip, Node int       // indices into the model's Clips and Nodes
	Times      []float32 // seconds, in order
	Hidden     []bool    // from each time on; the first also holds before its time
}
