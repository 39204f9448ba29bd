package pathtracer

import (
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// cellVertices is the most that a cell is fitted to. With fewer, its histogram misses small windows.
const cellVertices = 1536

// fitGuide builds the trees over some vertices, and fits each cell to those in it.
func fitGuide(vertices []vertex, bounces int) guide {
	g := untrainedGuide()
	var faces [6][]member
	for i := range vertices {
		k := face(spatial.Wide(vertices[i].normal))
		faces[k] = append(faces[k], member{vertices[i].position, int32(i)})
	}
	members := [][]member{nil} // of each cell
	for k, all := range faces {
		if len(all) > 0 {
			g.roots[k] = g.divide(all, &members)
		}
	}
	g.cells = append(g.cells, make([]cell, len(members)-1)...)
	for c, all := range members {
		for _, m := range all {
			vertices[m.vertex].cell = int32(c)
		}
	}
	// What a ray finds is taken from the mean of the cell that it ends in, which is far less noisy than the rest of its
	// own path. Each pass adds a bounce.
	totals := make([]float32, len(members))
	radiance := func(i int32) float32 {
		if !vertices[i].goesOn {
			return vertices[i].emitted
		}
		next := &vertices[i+1]
		return vertices[i].emitted + next.direct + next.albedo*totals[next.cell]
	}
	for range min(bounces, 3) {
		sums, weights := make([]float32, len(members)), make([]float32, len(members))
		for i := range vertices {
			v := &vertices[i]
			sums[v.cell], weights[v.cell] = sums[v.cell]+v.weight*radiance(int32(i)), weights[v.cell]+v.weight
		}
		for c := range totals {
			totals[c] = sums[c] / max(weights[c], 1e-9)
		}
	}
	jobs.Each(len(members)-1, func(c int) { g.cells[c+1].fit(members[c+1], vertices, radiance) })
	return g
}

type member struct {
	position mgl32.Vec3
	vertex   int32
}

// divide halves some vertices until they are few enough for a cell, and returns the link to their tree.
func (g *guide) divide(all []member, cells *[][]member) int32 {
	if len(all) <= cellVertices {
		*cells = append(*cells, all)
		return ^int32(len(*cells) - 1)
	}
	// The axis is that of the greatest variance, and not extent, which a few far vertices would decide.
	var sum, squares vec
	for _, m := range all {
		p := spatial.Wide(m.position.Sub(all[0].position))
		sum, squares = sum.Add(p), squares.Add(p.Mul(p))
	}
	axis, half := longestAxis(squares.Sub(sum.Mul(sum).Scale(1/float64(len(all))))), len(all)/2
	spatial.Select(all, half, func(m *member) float32 { return m.position[axis] })
	link := len(g.nodes)
	g.nodes = append(g.nodes, guideNode{axis: int32(axis), split: all[half].position[axis]})
	children := [2]int32{g.divide(all[:half], cells), g.divide(all[half:], cells)}
	g.nodes[link].children = children
	return int32(link)
}

func (c *cell) fit(members []member, vertices []vertex, radiance func(vertex int32) float32) {
	var normal vec
	var aimed, lit [lightSlots]float32
	for _, m := range members {
		v := &vertices[m.vertex]
		normal = normal.Add(spatial.Wide(v.normal))
		for left := v.shadowRays.aimed; left != 0; left &= left - 1 {
			slot := bits.TrailingZeros32(left)
			aimed[slot], lit[slot] = aimed[slot]+1, lit[slot]+float32(v.shadowRays.lit>>slot&1)
		}
	}
	for i := range c.visibility { // variance goes with the square of a contribution, so its root is what to follow
		c.visibility[i] = cpu.Sqrt((lit[i] + 1) / (aimed[i] + 1))
	}
	c.axes = spatial.OrthonormalBasis(normal.Unit())
	var squares, counts histogram
	weights := 1e-30
	for _, m := range members {
		v, l := &vertices[m.vertex], float64(radiance(m.vertex))
		w := float64(v.weight)
		c.emitted, c.total, weights = c.emitted+w*float64(v.emitted), c.total+w*l, weights+w
		if column, row, cosine := c.bin(spatial.Wide(v.direction)); cosine > 0 && w > 0 {
			if l = float64(v.emitted); v.goesOn {
				l += float64(vertices[m.vertex+1].lights)
			}
			squares[row][column] += l * l
			counts[row][column]++
		}
	}
	c.emitted, c.total = c.emitted/weights, c.total/weights
	if len(members) >= cellVertices/4 {
		c.fitHistogram(squares.blurred(), counts.blurred())
	}
}

// fitHistogram gives each bin what its root mean square radiance (Rath and others, 2020) has over the usual. Scattered
// rays look after the rest, so under an even light the guide aims no ray, and adds neither time nor noise.
func (c *cell) fitHistogram(squares, counts histogram) {
	var levels histogram
	var seen []float64
	for row := range squares {
		for column, square := range squares[row] {
			if levels[row][column] = math.Sqrt(square / max(counts[row][column], 1)); counts[row][column] >= 1 {
				seen = append(seen, levels[row][column])
			}
		}
	}
	if slices.Sort(seen); len(seen) == 0 {
		return
	}
	usual := max(c.total/2, 1.001*seen[len(seen)/2])
	var rows [guideSide]float64
	for row := range levels {
		for column, level := range levels[row] {
			x, y := float64(2*column+1)/guideSide-1, float64(2*row+1)/guideSide-1
			onDisc := saturate(0.5 + (1-math.Hypot(x, y))*guideSide/2)
			levels[row][column] = onDisc * max(level-usual, 0)
		}
		rows[row] = accumulate(&c.bins[row], &levels[row])
	}
	const binsOnDisc = guideSide * guideSide * math.Pi / 4
	c.excess = accumulate(&c.rows, &rows) / binsOnDisc
}

// accumulate makes a CDF of some weights, and returns their sum.
func accumulate(cdf *[guideSide]float32, weights *[guideSide]float64) (total float64) {
	for _, w := range weights {
		total += w
	}
	sum := 0.0
	for i := 0; i < guideSide && total > 0; i++ {
		sum += weights[i]
		cdf[i] = float32(sum / total)
	}
	return total
}

type histogram [guideSide][guideSide]float64

// blurred spreads some of each bin to its neighbours, since the direction to a window changes across a cell.
func (h *histogram) blurred() (out histogram) {
	spread := [3]float64{0.5, 1, 0.5}
	for row := range h {
		for column, value := range h[row] {
			for y := max(row-1, 0); y <= min(row+1, guideSide-1); y++ {
				for x := max(column-1, 0); x <= min(column+1, guideSide-1); x++ {
					out[y][x] += value * spread[y-row+1] * spread[x-column+1]
				}
			}
		}
	}
	return out
}
