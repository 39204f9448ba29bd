package model

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// An Instance is a mesh in one place. Its influences and morph targets are ignored.
type Instance struct {
	Mesh      *Mesh
	Transform geom.Affine // zero means the identity
	NoCast    bool        // it casts no shadow
	NoReceive bool        // no shadow falls on it
	// Movable says that a program will move it often. It then receives bounced light, but neither blocks nor bounces
	// any, so moving it costs no new rays.
	Movable bool
	Tint    mgl32.Vec3 // see scene.Scene.SetTint
}

// Bounds returns the smallest box round the instance's triangles, lines or points. It looks at every one.
func (in *Instance) Bounds() geom.Box {
	bounds, to := geom.EmptyBox(), spatial.OrIdentity(in.Transform)
	for _, i := range in.Mesh.Elements() {
		bounds.AddPoint(to.Point(in.Mesh.Positions[i]))
	}
	return bounds
}

// A Handle names something in the scene that returned it. It goes stale when that is removed. The zero Handle is stale,
// and so is any in another scene. Handles can be compared; their numbers mean nothing else.
type Handle [3]uint64
