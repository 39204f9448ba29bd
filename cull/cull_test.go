package cull_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"go.uber.org/goleak"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func cube() *scene.Mesh { return scene.Box(mgl32.Vec3{1, 1, 1}, scene.Matte(1, 1, 1)) }

// beyond returns the half of space from an x on.
func beyond(x float32) []geom.Plane { return []geom.Plane{{Normal: mgl32.Vec3{1, 0, 0}, D: -x}} }

func Example() {
	var s scene.Scene
	for x := range 10 {
		must(s.Add(scene.Instance{Mesh: cube(), Transform: geom.Translate(float32(x), 0, 0)}))
	}
	c := cull.New(cull.Options{})
	defer c.Close()

	views := []cull.View{{Planes: beyond(2)}, {Planes: beyond(7)}}
	counts := make([]int, len(views))
	err := c.Advance(context.Background(), &s, 0)
	if err == nil {
		err = c.Cull(context.Background(), views, func(view int, found []scene.Handle) { counts[view] = len(found) })
	}
	fmt.Println(counts, err)
	// Output: [8 3] <nil>
}

// A thing is what the test knows of a handle.
type thing struct {
	x     float32
	casts bool
}

func TestHandlesEqualALoopThroughChanges(t *testing.T) {
	pair := must(scene.NewModel(scene.ModelSpec{Nodes: []scene.Node{
		{Joint: anim.Joint{Parent: anim.NoParent}, Meshes: []*scene.Mesh{cube(), cube()}},
	}}))
	for mode := range cull.Serial + 1 {
		s, things := &scene.Scene{}, map[scene.Handle]thing{}
		c := cull.New(cull.Options{Mode: mode}).ForceSharing()
		random := rand.New(rand.NewPCG(1, uint64(mode)))
		defer c.Close()
		// Enough scenery and movers that advancing and scanning are several jobs each.
		for i := range 600 {
			at := thing{x: float32(i % 20), casts: true}
			things[must(s.AddActor(scene.Actor{Model: pair, Motion: func(t float64) geom.Affine {
				return geom.Translate(at.x, float32(t), 0)
			}}))] = at
		}
		var handles []scene.Handle
		for frame := range 200 {
			added := thing{x: float32(random.IntN(20)), casts: random.IntN(4) > 0}
			at := geom.Translate(added.x, 0, 0)
			if frame%2 == 0 {
				handles = append(handles,
					must(s.Add(scene.Instance{Mesh: cube(), Transform: at, NoCast: !added.casts})))
			} else {
				handles = append(handles,
					must(s.AddActor(scene.Actor{Model: pair, Transform: at, NoCast: !added.casts})))
			}
			things[handles[frame]] = added
			if h := handles[random.IntN(len(handles))]; frame%3 == 0 && s.Remove(h) == nil {
				delete(things, h)
			} else if s.Move(h, at) == nil {
				things[h] = thing{added.x, things[h].casts}
			}
			compareWithLoop(t, c, s, things)
		}
	}
}

func compareWithLoop(t *testing.T, c *cull.Culler, s *scene.Scene, things map[scene.Handle]thing) {
	t.Helper()
	views := []cull.View{{}, {Planes: beyond(5)}, {Planes: beyond(10), Casters: true}}
	calls := 0
	must(0, c.Advance(t.Context(), s, s.Time()+1))
	err := c.Cull(t.Context(), views, func(view int, found []scene.Handle) {
		calls++
		want := maps.Clone(things)
		maps.DeleteFunc(want, func(_ scene.Handle, it thing) bool {
			return it.x < 5*float32(view) || views[view].Casters && !it.casts
		})
		wanted := len(want)
		for _, h := range found {
			delete(want, h)
		}
		if len(found) != wanted || len(want) > 0 {
			t.Errorf("view %d found %d of %d, and missed %d", view, len(found), wanted, len(want))
		}
	})
	if err != nil || calls != len(views) || c.Bounds() != s.Bounds() {
		t.Fatalf("%d calls, bounds %v, and %v", calls, c.Bounds(), err)
	}
}

func TestCullRefusesASceneThatHasMovedOn(t *testing.T) {
	var s scene.Scene
	h, c := must(s.Add(scene.Instance{Mesh: cube()})), cull.New(cull.Options{})
	defer c.Close()
	if err := errors.Join(c.Advance(t.Context(), &s, 0), s.Remove(h)); err != nil {
		t.Fatal(err)
	}
	if c.Cull(t.Context(), []cull.View{{}}, func(int, []scene.Handle) {}) == nil {
		t.Error("it found what had been removed")
	}
}

type forgetful struct{ cull.Index }

func (forgetful) Insert(uint32, geom.Box) {}

func TestCheckedCatchesAMissedBox(t *testing.T) {
	var s scene.Scene
	must(s.Add(scene.Instance{Mesh: cube()}))
	c := cull.New(cull.Options{NewIndex: func() cull.Index { return cull.Checked(forgetful{cull.NewOctree()}) }})
	defer c.Close()
	err := errors.Join(c.Advance(t.Context(), &s, 0),
		c.Cull(t.Context(), []cull.View{{}}, func(int, []scene.Handle) {}))
	if !strings.Contains(fmt.Sprint(err), "missed id 0") {
		t.Errorf("got %v", err)
	}
}

func TestCheckedShowsTheNodesOfItsIndex(t *testing.T) {
	s, _ := row(3, 0)
	c := cull.New(cull.Options{NewIndex: func() cull.Index { return cull.Checked(cull.NewOctree()) }})
	defer c.Close()
	must(0, c.Advance(t.Context(), s, 0))
	var nodes []geom.Box
	c.Walk(func(bounds geom.Box, _ int) { nodes = append(nodes, bounds) })
	if len(nodes) != 2 || nodes[0] != s.Bounds() {
		t.Errorf("got %v", nodes)
	}
}
