package assets

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/assets/internal/shell"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
)

// A casting settles which meshes of a loaded scene cast: first as the scene file says, and then so
// that no sky blocks the sun, no bulb its lamp, and no outline its figure.
type casting struct {
	*Stage
	world  *world.World
	meshes []*scene.Mesh

	finder shell.Finder
	ids    []uint32 // of the finder's parts
	pinned map[uint32]bool
	casts  []bool // by id, as settled so far. The world is told only what has changed in the end.
}

func (s *Stage) settleCasting() error {
	c := casting{Stage: s, pinned: map[uint32]bool{}}
	c.world = s.Scene.World()
	c.meshes = c.world.Meshes
	c.casts = make([]bool, len(c.world.Keys))
	for id := range c.casts {
		added, changed := s.recast[uint32(id)]
		c.casts[id] = added || !changed && c.world.Casts(uint32(id))
	}
	if err := c.followFile(); err != nil {
		return err
	}
	c.release(c.outlines(), "is an inverted hull round another mesh, so it is taken for an outline")
	c.listParts()
	lights := s.Scene.Lights()
	if slices.ContainsFunc(lights, func(l scene.Light) bool { return l.Kind == scene.Sun && !l.NoShadow }) {
		c.release(c.idsOf(c.finder.Sky()), "shuts the sun out, so it is taken for a sky")
	}
	c.release(c.idsOf(c.bulbs()), "shuts a lamp in, so it is taken for a bulb")
	for id, casts := range c.casts {
		if id := uint32(id); casts != c.world.Casts(id) {
			if _, changed := s.recast[id]; changed {
				delete(s.recast, id)
			} else {
				s.recast[id] = !casts
			}
			c.world.SetCasts(id, casts)
		}
	}
	s.Scene.Advance(0)
	return nil
}

func (c *casting) isCaster(id uint32) bool {
	return c.casts[id] && !c.world.Bounds[id].Empty() && c.world.CanCast(id)
}

func (c *casting) outlines() []uint32 {
	w := c.world
	var casters []uint32
	for id := range uint32(len(w.Keys)) {
		if c.isCaster(id) {
			casters = append(casters, id)
		}
	}
	return shell.Outlines(casters,
		func(id uint32) *scene.Mesh { return c.meshes[w.Keys[id].Mesh()] },
		func(id uint32) geom.Box { return w.Bounds[id] },
		w.Surface)
}

// idsOf returns the instances that some of the finder's parts are.
func (c *casting) idsOf(parts []int) (ids []uint32) {
	for _, part := range parts {
		ids = append(ids, c.ids[part])
	}
	return ids
}

// bulbs returns the parts that shut a lamp in for good. A lamp that is only passing through has left by one of these
// times.
func (c *casting) bulbs() (parts []int) {
	found := c.finder.Bulbs(c.Scene.Lights())
	for _, seconds := range []float64{0.37, 1.9, 7.3} {
		if len(found) > 0 {
			c.Scene.Advance(seconds)
			found = slices.DeleteFunc(found, func(b shell.Bulb) bool { return !c.finder.Holds(b, c.Scene.Lights()) })
		}
	}
	for _, b := range found {
		parts = append(parts, b.Part)
	}
	return parts
}

// names returns what a part may be called, from its own names to those of its farthest ancestor.
func (c *casting) names(id uint32) (names []string) {
	node, nodes := c.world.Node(id)
	if node >= 0 {
		names = append(names, nodes[node].Name, c.meshes[c.world.Keys[id].Mesh()].Name)
	}
	for ; node >= 0; node = nodes[node].Parent {
		names = append(names, nodes[node].Name, strconv.Itoa(node))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// followFile applies the keys cast and cast_nodes.
func (c *casting) followFile() error {
	used := map[*scenefile.NodeCast]bool{}
	known := map[*scenefile.Group][]string{}
	var groups []*scenefile.Group
	for id := uint32(0); int(id) < len(c.world.Keys) && len(c.groups) > 0; id++ {
		g := c.groups[c.Scene.Owner(id)]
		if g == nil {
			continue
		}
		if _, ok := known[g]; !ok {
			known[g], groups = nil, append(groups, g)
		}
		c.pinned[id], c.casts[id] = g.CastGiven, !g.NoCast
		for _, name := range slices.Backward(c.names(id)) { // so that the nearest has the last word
			if len(known[g]) < 1000 && !slices.Contains(known[g], name) {
				known[g] = append(known[g], name)
			}
			if i := slices.IndexFunc(g.NodeCasts, func(n scenefile.NodeCast) bool { return n.Name == name }); i >= 0 {
				used[&g.NodeCasts[i]], c.pinned[id] = true, true
				c.casts[id] = g.NodeCasts[i].Casts
			}
		}
	}
	for _, g := range groups {
		for i := range g.NodeCasts {
			if n := &g.NodeCasts[i]; !used[n] {
				return fmt.Errorf("%s: %s has no node %q with a mesh; %s", n.Where, g.Path, n.Name,
					words.Suggest(n.Name, known[g]))
			}
		}
	}
	return nil
}

func (c *casting) listParts() {
	w := c.world
	c.finder = shell.Finder{Cameras: c.Scene.Cameras(), Bounds: c.Scene.Bounds()}
	c.finder.Parts, c.ids = make([]shell.Part, 0, len(w.Keys)), make([]uint32, 0, len(w.Keys))
	var lastOwner scene.Handle
	lastNode, count := 0, 0
	for id := range uint32(len(w.Keys)) {
		if !c.isCaster(id) || w.Keys[id]&world.Posed != 0 {
			continue
		}
		// The copies of one mesh on a node are things of their own.
		owner, mesh := c.Scene.Owner(id), c.meshes[w.Keys[id].Mesh()]
		node, nodes := w.Node(id)
		if owner != lastOwner || node != lastNode || mesh == c.finder.Parts[len(c.ids)-1].Mesh {
			lastOwner, lastNode, count = owner, node, count+1
		}
		part := shell.Part{Mesh: mesh, Transform: &w.Transforms[id], Bounds: &w.Bounds[id], Node: count}
		if node >= 0 {
			part.NodeName = nodes[node].Name
		}
		c.finder.Parts = append(c.finder.Parts, part)
		c.ids = append(c.ids, id)
	}
	c.finder.Others = len(w.Keys) - len(c.ids)
}

// release stops some instances from casting, unless the scene file says that they do.
func (c *casting) release(ids []uint32, why string) {
	ids = slices.DeleteFunc(ids, func(id uint32) bool { return c.pinned[id] })
	if len(ids) == 0 {
		return
	}
	type placedNode struct {
		owner scene.Handle
		node  int
	}
	nodes := map[placedNode]bool{}
	for _, id := range ids {
		c.casts[id] = false
		node, _ := c.world.Node(id)
		nodes[placedNode{c.Scene.Owner(id), node}] = true
	}
	what, remedy := "a shape", "cast = true"
	if names := c.names(ids[0]); len(names) > 0 {
		name := names[0]
		what, remedy = fmt.Sprintf("node %q", name), fmt.Sprintf("cast_nodes = { %q = true }", name)
	}
	if len(nodes) > 1 {
		what += fmt.Sprintf(", like %d more,", len(nodes)-1)
	}
	c.Notes = append(c.Notes, fmt.Sprintf("%s: %s %s and casts no shadow; in a scene file, %s keeps its shadow",
		c.name, what, why, remedy))
}
