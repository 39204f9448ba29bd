package lod

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

type vec3 = mgl32.Vec3

func sin(x float32) float32 { return float32(math.Sin(float64(x))) }
func cos(x float32) float32 { return float32(math.Cos(float64(x))) }

// grid is a surface over u and v from 0 to 1. Where it meets itself, its vertices are doubled as at any seam.
func grid(columns, rows int, at func(u, v float32) vec3) *Source {
	s := &Source{}
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float32(column)/float32(columns), float32(row)/float32(rows)
			s.Positions, s.UV[0] = append(s.Positions, at(u, v)), append(s.UV[0], mgl32.Vec2{u, v})
			if a := uint32(len(s.Positions) - 1); row < rows && column < columns {
				b := a + uint32(columns) + 1
				s.Indices = append(s.Indices, a, a+1, b+1, a, b+1, b)
			}
		}
	}
	return s
}

func turn(u float32) float32 { return 2 * math.Pi * (u - float32(int(u))) }

func torus(columns, rows int) *Source {
	return grid(columns, rows, func(u, v float32) vec3 {
		tube := 0.3 + 0.04*sin(5*turn(u))
		radius := 1 + tube*cos(turn(v))
		return vec3{radius * sin(turn(u)), tube * sin(turn(v)), radius * cos(turn(u))}
	})
}

func hills(side int) *Source {
	return grid(side, side, func(u, v float32) vec3 { return vec3{u, 0.05*sin(9*u)*cos(7*v) + 0.01*sin(31*u*v), -v} })
}

func build(t *testing.T, s *Source) *Mesh {
	t.Helper()
	m, err := Build(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *Mesh) run(r Run) []uint32 { return m.Indices[r.First:][:r.Count] }

// farthest returns how far some random points of one surface are from another, at most.
func farthest(positions []vec3, from, to []uint32) (most float32) {
	random, wedges := rand.New(rand.NewPCG(1, 2)), make([]wedge, len(to)/3)
	corner := func(indices []uint32, i int) vec { return vecOf(&positions[indices[i]]) }
	for i := range wedges {
		wedges[i].set(corner(to, 3*i), corner(to, 3*i+1), corner(to, 3*i+2))
	}
	for range 1500 {
		t, b, c := 3*random.IntN(len(from)/3), random.Float32(), random.Float32()
		if b+c > 1 {
			b, c = 1-b, 1-c
		}
		p := corner(from, t).Scale(1 - b - c).Add(corner(from, t+1).Scale(b)).Add(corner(from, t+2).Scale(c))
		least := infinity()
		for i := range wedges {
			least = min(least, wedges[i].square(p, least))
		}
		most = max(most, cpu.Sqrt(least))
	}
	return most
}

func TestDistanceToATriangle(t *testing.T) {
	var w wedge
	w.set(spatial.XYZ(0, 0, 0), spatial.XYZ(4, 0, 0), spatial.XYZ(0, 4, 0))
	for p, want := range map[vec]float32{spatial.XYZ(1, 1, 3): 9, spatial.XYZ(-3, -4, 0): 25, spatial.XYZ(2, -1, 1): 2,
		spatial.XYZ(-2, 1, 0): 4, spatial.XYZ(3, 3, 1): 3} {
		if got := w.square(p, infinity()); cpu.Abs(got-want) > 1e-5 {
			t.Errorf("%v is %v away, squared, and should be %v", p, got, want)
		}
	}
}

func TestNoLevelIsFartherOutThanItSays(t *testing.T) {
	for name, s := range map[string]*Source{"torus": torus(40, 20), "cut torus": torus(70, 30), "hills": hills(40)} {
		s.UV[0] = nil
		m := build(t, s)
		for i, l := range m.Levels[1:] {
			got := max(farthest(s.Positions, s.Indices, m.run(l.Run)), farthest(s.Positions, m.run(l.Run), s.Indices))
			if got > l.Shape+1e-5 || got < l.Shape/4 || l.Shape < m.Levels[i].Shape {
				t.Errorf("%s: the level of %d triangles is out by %v, and says %v", name, l.Count/3, got, l.Shape)
			}
		}
		// A chord's error goes as the square of its length, so a quarter of the triangles is still close.
		quarter := slices.IndexFunc(m.Levels, func(l Level) bool { return int(l.Count) <= len(s.Indices)/4 })
		if quarter < 0 || m.Levels[quarter].Shape > 0.06 {
			t.Errorf("%s: the levels are %+v", name, m.Levels)
		}
	}
}

func sortedTriangles(indices []uint32) (list [][3]uint32) {
	for t := range slices.Chunk(indices, 3) {
		list = append(list, [3]uint32(t))
	}
	slices.SortFunc(list, func(a, b [3]uint32) int { return slices.Compare(a[:], b[:]) })
	return list
}

// misses returns how many vertices are transformed for each triangle, with a first-in, first-out cache.
func misses(indices []uint32) float32 {
	var cache []uint32
	for _, index := range indices {
		if !slices.Contains(cache[max(len(cache)-cacheSize, 0):], index) {
			cache = append(cache, index)
		}
	}
	return 3 * float32(len(cache)) / float32(len(indices))
}

func TestLevelZeroIsTheSourceInABetterOrder(t *testing.T) {
	s := torus(80, 40)
	triangles := slices.Collect(slices.Chunk(s.Indices, 3))
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(triangles), func(i, j int) {
		triangles[i], triangles[j] = triangles[j], triangles[i]
	})
	s.Indices = slices.Concat(triangles...)
	m := build(t, s)
	if got := m.run(m.Levels[0].Run); !slices.Equal(sortedTriangles(got), sortedTriangles(s.Indices)) ||
		misses(got) > 0.9 {
		t.Errorf("it has other triangles, or misses %v times for each, from %v", misses(got), misses(s.Indices))
	}
	s.Blended = true
	if m = build(t, s); !slices.Equal(m.run(m.Levels[0].Run), s.Indices) || len(m.Pieces) > 0 {
		t.Error("a blended mesh has been reordered")
	}
}

// openEdges returns the edges that have no reverse, by position.
func openEdges(s *Source, indices []uint32) map[[2]vec3]bool {
	open := map[[2]vec3]bool{}
	for corner := range int32(len(indices)) {
		a, b := s.Positions[indices[corner]], s.Positions[indices[after(corner)]]
		if open[[2]vec3{b, a}] {
			delete(open, [2]vec3{b, a})
		} else {
			open[[2]vec3{a, b}] = true
		}
	}
	return open
}

func TestAnyMixOfPiecesHasNoCrack(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, s := range []*Source{torus(100, 40), hills(64)} {
		m, border := build(t, s), openEdges(s, s.Indices)
		var pick func(node int) []uint32
		pick = func(node int) []uint32 {
			p := &m.Pieces[node]
			if 2*node < len(m.Pieces) && (p.Count == 0 || random.IntN(4) > 0) {
				return slices.Concat(pick(2*node), pick(2*node+1))
			}
			for _, index := range m.run(p.Run) {
				if at := s.Positions[index]; !p.Bounds.Contains(&geom.Box{Min: at, Max: at}) {
					t.Fatalf("piece %d leaves its box", node)
				}
			}
			return m.run(p.Run)
		}
		for _, indices := range [][]uint32{pick(1), pick(1), pick(1), pick(1), m.run(m.Levels[len(m.Levels)-1].Run)} {
			open := openEdges(s, indices)
			for edge := range border {
				if !open[edge] {
					t.Fatalf("the border has lost %v", edge)
				}
			}
			if len(open) != len(border) {
				t.Errorf("%d edges are open, and %d should be", len(open), len(border))
			}
		}
	}
}

func TestSeamsAndTexturesStayInPlace(t *testing.T) {
	m, s := build(t, torus(40, 20)), torus(40, 20)
	for _, l := range m.Levels {
		var area float32 // in the texture, which the mesh covers just once
		for c := range slices.Chunk(m.run(l.Run), 3) {
			a, b := s.UV[0][c[1]].Sub(s.UV[0][c[0]]), s.UV[0][c[2]].Sub(s.UV[0][c[0]])
			area += cpu.Abs(a[0]*b[1]-a[1]*b[0]) / 2
		}
		if cpu.Abs(area-1) > 0.03 {
			t.Errorf("the level of %d triangles covers %v of its texture", l.Count/3, area)
		}
	}
	flat := func(u, v float32) vec3 { return vec3{u, v, 0} }
	for name, spoil := range map[string]func(s *Source){
		"nothing": func(*Source) {},
		"texture": func(s *Source) { s.UV[0][4*13+4][0] += 0.05 },
		"colour": func(s *Source) {
			s.Colors = make([]mgl32.Vec4, len(s.Positions))
			s.Colors[4*13+4][0] = 1
		},
		"normal": func(s *Source) {
			s.Normals = slices.Repeat([]vec3{{0, 0, 1}}, len(s.Positions))
			s.Normals[4*13+4] = vec3{1, 0, 1}
		},
		"morph": func(s *Source) {
			s.Morphs = make([][]Offset, len(s.Positions))
			s.Morphs[4*13+4] = []Offset{{3, vec3{0, 0, 0.1}}}
		},
	} {
		s := grid(12, 12, flat)
		spoil(s)
		m := build(t, s)
		for _, l := range m.Levels {
			if kept := slices.Contains(m.run(l.Run), 4*13+4); name != "nothing" && !kept && l.Look < 0.01 {
				t.Errorf("a level has lost a spot of %s, and says that it is out by %v", name, l.Look)
			}
		}
		if last := m.Levels[len(m.Levels)-1]; last.Count > 3*100 || name == "nothing" && last.Look > 1e-4 {
			t.Errorf("with %s, the last level is %+v", name, last)
		}
	}
}

func TestAnArmBendsAtEveryLevel(t *testing.T) {
	s := grid(16, 40, func(u, v float32) vec3 { return vec3{0.05 * sin(turn(u)), v - 0.5, 0.05 * cos(turn(u))} })
	bent, elbow := slices.Clone(s.Positions), geom.Rotate(math.Pi/2, vec3{1, 0, 0})
	for i, p := range s.Positions {
		share := mgl32.Clamp(0.5+5*p[1], 0, 1)
		s.Weights = append(s.Weights, slices.DeleteFunc([]Weight{{0, 1 - share}, {1, share}},
			func(w Weight) bool { return w.Share == 0 }))
		bent[i] = p.Mul(1 - share).Add(elbow.Point(p).Mul(share))
	}
	m := build(t, s)
	for _, l := range m.Levels[1:] {
		if got := max(farthest(bent, s.Indices, m.run(l.Run)),
			farthest(bent, m.run(l.Run), s.Indices)); got > l.Shape+1e-5 {
			t.Errorf("bent, the level of %d triangles is out by %v, and says %v", l.Count/3, got, l.Shape)
		}
	}
	if !slices.ContainsFunc(m.Levels, func(l Level) bool { return l.Count < 3*320 && l.Shape < 0.02 }) {
		t.Errorf("the levels are %+v", m.Levels)
	}
}

func TestOnlyAClosedOutwardMeshIsSolid(t *testing.T) {
	inward, holed, cutOut := torus(8, 8), torus(8, 8), torus(8, 8)
	slices.Reverse(inward.Indices)
	holed.Indices, cutOut.CutOut = holed.Indices[3:], true
	for s, want := range map[*Source]bool{torus(8, 8): true, inward: false, holed: false, cutOut: false} {
		if build(t, s).Solid != want {
			t.Errorf("a mesh of %d indices should have Solid %v", len(s.Indices), want)
		}
	}
}

func TestAWallWithAWindowIsOneFace(t *testing.T) {
	s := grid(10, 10, func(u, v float32) vec3 { return vec3{3 * u, 3 * v, 2} })
	s.Indices = slices.Delete(s.Indices, 6*55, 6*56)
	f := build(t, s).Faces
	if len(f.List) != 1 || len(f.Edges) != 44 || f.List[0].Plane != (geom.Plane{Normal: vec3{0, 0, 1}, D: -2}) ||
		cpu.Abs(f.Nodes[1].Width-cpu.Sqrt(8.91)) > 1e-3 {
		t.Errorf("it has %d edges, in %+v", len(f.Edges), f.List)
	}
}

func TestTanglesGiveValidLevels(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 60 {
		s := torus(6+random.IntN(60), 6+random.IntN(20))
		s.Normals = make([]vec3, len(s.Positions))
		for range 1 << (round % 12) {
			switch at, to := random.IntN(len(s.Indices)), random.IntN(len(s.Positions)); random.IntN(5) {
			case 0:
				s.Indices[at] = uint32(to)
			case 1:
				s.Indices[at] = 0
			case 2:
				s.Indices = append(s.Indices, s.Indices[at/3*3:][:3]...)
			case 3:
				s.Positions[to] = s.Positions[s.Indices[at]].Mul([]float32{1, 1e-30, 1e9}[round%3])
			case 4:
				s.Normals[to][0], s.UV[0][to][0] = float32(math.NaN()), infinity()
			}
		}
		m := build(t, s)
		for i, l := range m.Levels {
			if l.Count == 0 || l.Count%3 != 0 || !(l.Look >= l.Shape && l.Look < infinity()) ||
				i > 0 && l.Count >= m.Levels[i-1].Count || int(slices.Max(m.run(l.Run))) >= len(s.Positions) {
				t.Fatalf("round %d: level %d is %+v", round, i, l)
			}
		}
	}
}

func TestBuildStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if m, err := Build(ctx, torus(100, 40)); !errors.Is(err, context.Canceled) || m != nil {
		t.Errorf("it gave %v", err)
	}
}

func BenchmarkBuild(b *testing.B) {
	for name, s := range map[string]*Source{"20k": torus(200, 50), "200k": torus(500, 200), "2M": torus(2000, 500)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Build(b.Context(), s); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(s.Indices)/3), "ns/triangle")
		})
	}
}
