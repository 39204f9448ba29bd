package visibility

import (
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/lod"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// fanOut is the number of triangles in a cluster, and of clusters in one of the next level.
const fanOut = 16

// clusters are boxes round runs of a mesh's triangles, then round runs of those, and so on. Triangles
// that follow each other mostly lie together, so this needs no sorting and takes one pass to build.
type clusters struct {
	mesh      *scene.Mesh
	indices   []uint32
	triangles int
	levels    [][]geom.Box   // from the finest; none for a small mesh
	shape     *lod.Hierarchy // if it was prepared with clusters of its own, which are used instead
}

func newClusters(m *scene.Mesh, d *lod.Mesh) clusters {
	c := clusters{mesh: m, indices: m.Indices, triangles: len(m.Indices) / 3}
	if d != nil && len(d.Shape.Starts) > 0 {
		c.indices, c.shape = d.Indices, d.Shape
		return c
	} else if d != nil {
		c.indices = d.Indices[:len(m.Indices)] // they lie closer together
	}
	for count := c.triangles; count > fanOut; count = len(c.levels[len(c.levels)-1]) {
		level := make([]geom.Box, (count+fanOut-1)/fanOut)
		for i := range level {
			box, first, end := geom.EmptyBox(), i*fanOut, min((i+1)*fanOut, count)
			if len(c.levels) == 0 {
				for _, index := range c.indices[3*first : 3*end] {
					box.AddPoint(m.Positions[index])
				}
			} else {
				for k := first; k < end; k++ {
					box.Add(&c.levels[len(c.levels)-1][k])
				}
			}
			level[i] = box
		}
		c.levels = append(c.levels, level)
	}
	return c
}

// A clusterStore has the clusters of a scene's meshes.
type clusterStore struct {
	byNumber []clusters
	follower world.MeshFollower
}

func (s *clusterStore) follow(w *world.World, meshes []*scene.Mesh) {
	s.byNumber = cpu.Extend(s.byNumber, len(meshes))
	for number := range s.follower.CatchUp(w).Numbers() {
		s.byNumber[number] = (clusters{})
		if number < len(meshes) && meshes[number] != nil {
			s.byNumber[number] = newClusters(meshes[number], w.LODs[number])
		}
	}
}
