package lighting

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/scene"
)

// Groups gives lamps that have no range a level of detail. Far off, each of a thousand is faint, but together they
// are not, so they cannot just be cut short. So they are clustered, as in lightcuts (Walter and others, 2005). Near a
// group each lamp shines for itself, and farther off the one in its middle shines for them all:
//
//	light │▒▒▒▒▒▒╲                ▒ every lamp's own
//	      │▒▒▒▒▒▒▒╲░░░░░░░░░░     ░ the representative's, as bright as the whole group
//	      └───────┴────────── distance
//
// A point is then lit by about 2√n representatives and a few groups, in place of n lamps.
type Groups struct {
	// These are by light. Reaches says where each ends.
	Reaches []float32
	members []member
	// Any says that there is a group.
	Any bool

	keys   []groupKey // by light
	points []spatial.Point
}

type member struct {
	representative int32      // or -1, if it is in no group
	radius         float32    // within which it shines for itself
	sum            mgl32.Vec3 // for a representative, the intensity of its group
}

// A groupKey is all of a lamp that its group depends on.
type groupKey struct {
	class    [8]int32 // lamps of one class are alike, but for their places; it is zero for one that is never grouped
	position mgl32.Vec3
}

// leastGrouped is the number of alike lamps up to which each reaches as far as it would alone.
const leastGrouped = 96

func keyOf(l *scene.Light) (k groupKey) {
	if l.Kind == scene.Sun || l.Kind == scene.Rect || l.Texture != nil || l.Range > 0 || l.Movable || l.Intensity == 0 {
		return k
	}
	_, octave := math.Frexp(float64(l.Intensity * max(l.Color[0], l.Color[1], l.Color[2])))
	k.class, k.position = [8]int32{int32(l.Kind), int32(pbr.Flag(l.NoShadow)), int32(octave >> 1)},
		l.Transform.Position()
	if d := l.Direction(); l.Kind == scene.Spot {
		for i, v := range [5]float32{d[0], d[1], d[2], 2 * l.InnerCone, 2 * l.OuterCone} {
			k.class[3+i] = int32(math.Round(4 * float64(v)))
		}
	}
	return k
}

// Update follows the lights. Unless grouping is wanted, each is left by itself.
func (g *Groups) Update(s *scene.Scene, wanted bool) {
	lights := s.Lights()
	changed := len(lights) != len(g.keys)
	g.keys = cpu.Extend(g.keys, len(lights))[:len(lights)]
	for i := range lights {
		var key groupKey
		if wanted && len(lights) > leastGrouped {
			key = keyOf(&lights[i])
		}
		changed, g.keys[i] = changed || key != g.keys[i], key
	}
	if changed {
		g.regroup()
	}
	g.Reaches = cpu.Extend(g.Reaches, len(lights))[:len(lights)]
	for i := range g.members {
		g.members[i].sum = mgl32.Vec3{}
	}
	for i := range lights {
		if m := &g.members[i]; m.representative >= 0 {
			sum := &g.members[m.representative].sum
			*sum = sum.Add(lights[i].Color.Mul(lights[i].Intensity))
		}
	}
	for i := range lights {
		switch m := &g.members[i]; {
		case m.representative < 0:
			g.Reaches[i] = s.Reach(&lights[i])
		case int(m.representative) == i:
			g.Reaches[i] = s.Reach(&scene.Light{Color: m.sum, Intensity: 1})
		default:
			g.Reaches[i] = min(s.Reach(&lights[i]), m.radius)
		}
	}
}

func (g *Groups) regroup() {
	g.Any = false
	g.members, g.points = cpu.Extend(g.members, len(g.keys))[:len(g.keys)], g.points[:0]
	for i := range g.keys {
		g.members[i] = member{representative: -1}
		if g.keys[i] != (groupKey{}) {
			g.points = append(g.points, spatial.Point{At: g.keys[i].position, ID: int32(i)})
		}
	}
	order := func(a, b spatial.Point) int { return slices.Compare(g.keys[a.ID].class[:], g.keys[b.ID].class[:]) }
	slices.SortStableFunc(g.points, order)
	for from, to := 0, 1; from < len(g.points); from, to = to, to+1 {
		for to < len(g.points) && order(g.points[from], g.points[to]) == 0 {
			to++
		}
		if class := g.points[from:to]; len(class) > leastGrouped {
			depth := spatial.SplitDepth(len(class), int(0.7*math.Sqrt(float64(len(class)))))
			spatial.MedianSplit(class, depth)
			for i := range 1 << depth {
				g.join(class[spatial.RunStart(i, depth, len(class)):spatial.RunStart(i+1, depth, len(class))])
			}
		}
	}
}

// join makes a group of some lamps.
func (g *Groups) join(lamps []spatial.Point) {
	const spread = 2 // times the group's own radius, past which it looks much like one lamp
	var center mgl32.Vec3
	for _, l := range lamps {
		center = center.Add(l.At.Mul(1 / float32(len(lamps))))
	}
	nearer := func(a, b spatial.Point) int { return cmp.Compare(a.At.Sub(center).Len(), b.At.Sub(center).Len()) }
	radius := spread * max(slices.MaxFunc(lamps, nearer).At.Sub(center).Len(), 1e-6)
	g.Any = true
	representative := slices.MinFunc(lamps, nearer).ID
	for _, l := range lamps {
		g.members[l.ID] = member{representative: representative, radius: radius}
	}
}

// farLight returns the intensity that a lamp tends to, and 1 over the square of the distance at which it has that.
// Both are 0 unless it stands for a group.
func (g *Groups) farLight(light int) mgl32.Vec4 {
	if m := &g.members[light]; int(m.representative) == light {
		return m.sum.Vec4(1 / (m.radius * m.radius))
	}
	return mgl32.Vec4{}
}
