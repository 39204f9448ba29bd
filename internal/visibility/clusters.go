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
	revision  uint64         // of the vertices that the levels fit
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
		c.levels = append(c.levels, make([]geom.Box, (count+fanOut-1)/fanOut))
	}
	c.fit()
	return c
}

// fit puts the boxes round the vertices as they are now.
func (c *clusters) fit() {
	count := c.triangles
	for depth, level := range c.levels {
		for i := range level {
			box, first, end := geom.EmptyBox(), i*fanOut, min((i+1)*fanOut, count)
			if depth == 0 {
				for _, index := range c.indices[3*first : 3*end] {
					box.AddPoint(c.mesh.Positions[index])
				}
			} else {
				for k := first; k < end; k++ {
					box.Add(&c.levels[depth-1][k])
				}
			}
			level[i] = box
		}
		count = len(level)
	}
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
	for _, id := range w.Changing {
		if number := w.Keys[id].Mesh(); s.byNumber[number].revision != w.Revision(number) {
			s.byNumber[number].revision = w.Revision(number)
			s.byNumber[number].fit()
		}
	}
}
