// Package visibility finds, on the CPU and for this frame alone, what the camera sees and at which depths.
//
// The picture is cut into upright strips, each a job for the culler. A job queries the indices with
// its strip's volume, and then draws what it found into its part of a small depth buffer:
//
//	┌────┬────┬────┬────┐   a thing a few cells wide     its box stands in for it
//	│ 0  │ 1  │ 2  │ 3  │   a larger one                 its triangles, in clusters that are
//	└────┴────┴────┴────┘                                judged in the same way
//
// So the cost follows what is large on the screen, not the triangles in the scene. Each cell holds the
// depth at one point. That misses thin things, so it may guide a choice but must never clip or cull.
//
// Where those depths suggest that much is hidden, the job goes on to paint its large faces into an
// [occlusion.Buffer], and tests its instances against that. The lists of instances, and the range of depths,
// are safe: they leave out nothing that is visible.
package visibility

import (
	"cmp"
	"math"

	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/world"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

const (
	// The size of the buffer, whatever the shape of the picture.
	coarseColumns, coarseRows = 64, 36
	// The number of strips does not follow the cores, so that neither does the result.
	strips           = Strips
	coarseStripWidth = coarseColumns / strips

	// bareWeight is how much a cell of bare ground counts for, where nothing stands at about its depth.
	// Only something out of view can shade it.
	bareWeight = 1.0 / 32

	ownIDs        = 16384 // that each worker keeps in its own cache
	mostOccluders = 2048  // in a strip
)

// A Stage holds what one frame sees. Call Begin, have the culler run its jobs, and call End.
type Stage struct {
	// Seen is the depth buffer.
	Seen shadow.Seen
	// Instances are those in the camera's volume. One that lies across strips is in several lists.
	Instances [strips][]uint32
	// Visible are those of them that may show.
	Visible [strips][]uint32
	// Occluders is what hid the others.
	Occluders OcclusionBuffer
	// Nearest is at most the depth of any visible point, and infinite if there is none.
	Nearest float32
	// Deepest is at least the depth of any place where two surfaces lie close together.
	Deepest float32
	// Edges is how many were painted into Occluders, which is most of what hiding costs.
	Edges int

	world    *world.World
	hiding   bool
	meshes   []*scene.Mesh
	clusters clusterStore
	lens     camera

	strips    [strips]strip
	jobs      [strips]cull.Job
	views     [strips]cull.View
	planes    [strips][6]geom.Plane
	ids       jobs.Arena[uint32]
	occluders jobs.Arena[occluder]
	painters  [strips]OccluderRasterizer

	depths, weights [coarseRows * coarseColumns]float32
}

// A Request says what to look at.
type Request struct {
	Scene         *scene.Scene  // that has been advanced
	Bounds        geom.Box      // that it lies within
	Camera        *scene.Camera // resolved
	Width, Height int           // of the picture
	Workers       int
	Hide          bool // has it find what is hidden
	Portable      bool // keeps to plain Go
}

// Begin returns the jobs.
func (s *Stage) Begin(r Request) []cull.Job {
	s.world = r.Scene.World()
	s.meshes = s.world.Meshes
	s.clusters.follow(s.world, s.meshes)
	s.lens, s.hiding = newCamera(r.Camera, float64(r.Width)/float64(r.Height), r.Bounds), r.Hide
	s.Occluders.Reset(Viewport{
		Camera: r.Camera, Far: s.lens.far, Width: r.Width, Height: r.Height, Portable: r.Portable,
	})
	s.ids.Reset(r.Workers, ownIDs)
	s.occluders.Reset(r.Workers, mostOccluders)
	for i := range s.jobs {
		s.planes[i] = s.lens.volume(i*coarseStripWidth, (i+1)*coarseStripWidth)
		s.views[i] = cull.View{Planes: s.planes[i][:]}
		s.jobs[i] = cull.Job{Views: s.views[i : i+1], Then: s}
	}
	return s.jobs[:]
}

// Process draws one strip.
func (s *Stage) Process(worker int, r *cull.Result) {
	found := r.Views[0]
	ids := s.ids.Take(worker, len(found.Still)+len(found.Moving))
	copy(ids[copy(ids, found.Still):], found.Moving)
	part := &s.strips[r.Job]
	part.begin(&s.lens, r.Job*coarseStripWidth, ids, s.occluders.Take(worker, mostOccluders))
	part.draw(s.world, s.meshes, s.clusters.byNumber)
	part.resolve(&s.depths)
	if s.hiding && part.paysToHide(&s.world.Table, s.clusters.byNumber) {
		s.painters[r.Job].Begin(&s.Occluders, r.Job)
		part.hide(&s.painters[r.Job], s.world, s.clusters.byNumber)
	}
	s.occluders.Rewind(worker)
}

// End puts the strips together.
func (s *Stage) End() {
	s.Seen = shadow.Seen{Width: coarseColumns, Height: coarseRows, Depths: s.depths[:]}
	s.Nearest, s.Deepest, s.Edges = float32(math.Inf(1)), 0, 0
	var standing octaves
	ground := false
	for i := range s.strips {
		part := &s.strips[i]
		if s.Occluders.painted[i].is {
			s.Edges += s.painters[i].work
		}
		s.Instances[i], s.Visible[i] = part.ids, part.ids[:part.visible]
		s.Nearest, s.Deepest = min(s.Nearest, part.nearest), max(s.Deepest, part.deepest)
		standing, ground = standing|part.standing, ground || part.sheets[0] > 0
	}
	s.Deepest = min(s.Deepest, s.lens.far)
	if ground {
		s.weigh(standing | standing<<1 | standing>>1) // a shadow lies near its caster
	}
}

func (s *Stage) weigh(shaded octaves) {
	s.Seen.Weights = s.weights[:]
	for i := range s.strips {
		for row := range coarseRows {
			first := row*coarseColumns + i*coarseStripWidth
			for k, key := range &s.strips[i].cells[row] {
				s.weights[first+k] = 1
				if key.kind() == sheet && shaded>>octave(s.depths[first+k])&1 == 0 {
					s.weights[first+k] = bareWeight
				}
			}
		}
	}
}

// octaves has a bit for each doubling of depth, from 2⁻³¹ m.
type octaves uint64

func octave(depth float32) uint32 {
	const exponentOfOne = 127
	return uint32(min(max(int32(math.Float32bits(depth))>>23-exponentOfOne+31, 0), 63))
}

func between(near, far float32) octaves { return 2<<octave(far) - 1<<octave(near) }

// A camera takes world positions to the buffer.
type camera struct {
	eye geom.Affine
	// view takes positions less the eye's to X, Y and depth. A cell's place, from the middle of the
	// buffer, is X and Y divided by w, which is depth under perspective and otherwise 1.
	view        geom.Affine
	perspective bool
	near, far   float32
	slack       float64 // metres by which a culling plane is moved outwards
}

func newCamera(c *scene.Camera, aspect float64, bounds geom.Box) camera {
	l := camera{eye: c.Transform, perspective: c.Height == 0, near: c.Near}
	reach := float32(1)
	if !bounds.Empty() {
		reach = 2 * (bounds.Center().Sub(l.eye.Position()).Len() + bounds.Size().Len())
	}
	l.far = min(cmp.Or(c.Far, reach), reach)
	l.slack = float64(l.eye.Position().Len()+l.far) / (1 << 20) // a few of float32's last places
	half := c.HalfHeight(1)
	for row, scale := range [3]float64{coarseColumns / 2 / (half * aspect), coarseRows / 2 / half, -1} {
		axis := l.eye.Axis(row).Mul(float32(scale))
		copy(l.view[4*row:], axis[:])
	}
	return l
}

// w returns what X and Y are divided by, at a depth.
func (l *camera) w(depth float32) float32 {
	if l.perspective {
		return depth
	}
	return 1
}

// volume returns the planes round what lies between two edges of columns.
func (l *camera) volume(left, right int) [6]geom.Plane {
	x0, x1 := float64(left-coarseColumns/2), float64(right-coarseColumns/2)
	return [6]geom.Plane{
		l.side(1, 0, -x0), l.side(-1, 0, x1), l.side(0, 1, coarseRows/2), l.side(0, -1, coarseRows/2),
		l.plane(0, 0, 1, -float64(l.near)), l.plane(0, 0, -1, float64(l.far)),
	}
}

// side returns the plane x X + y Y + w W ≥ 0.
func (l *camera) side(x, y, w float64) geom.Plane {
	if l.perspective {
		return l.plane(x, y, w, 0)
	}
	return l.plane(x, y, 0, w)
}

// plane returns x X + y Y + z depth + d ≥ 0, in world space.
func (l *camera) plane(x, y, z, d float64) (p geom.Plane) {
	var normal [3]float64
	for k := range normal {
		normal[k] = x*float64(l.view[k]) + y*float64(l.view[4+k]) + z*float64(l.view[8+k])
		d -= normal[k] * float64(l.eye[4*k+3])
	}
	length := math.Sqrt(normal[0]*normal[0] + normal[1]*normal[1] + normal[2]*normal[2])
	for k := range normal {
		p.Normal[k] = float32(normal[k] / length)
	}
	p.D = float32(d/length + l.slack)
	return p
}
