package spatial

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
)

// A Point is a place, and the caller's number for what lies there.
type Point struct {
	At mgl32.Vec3
	ID int32
}

// MedianSplit reorders points so that each of 2^depth runs is compact, and so are the pairs of runs, the pairs of
// pairs and so on. Run i starts at [Start].
func MedianSplit(points []Point, depth int) { sortRuns(points, depth, 0, 1<<depth) }

// RunStart returns where a run starts among so many sorted points. Run 2^depth starts at the end.
func RunStart(run, depth, points int) int { return int(int64(run) * int64(points) >> depth) }

// SplitDepth returns the least depth at which no run has more than so many points.
func SplitDepth(points, most int) (depth int) {
	for points > most<<depth {
		depth++
	}
	return depth
}

func sortRuns(points []Point, depth, first, end int) {
	from, to := RunStart(first, depth, len(points)), RunStart(end, depth, len(points))
	if end-first < 2 || to-from < 2 {
		return
	}
	bounds := geom.EmptyBox()
	for i := range points[from:to] {
		bounds.AddPoint(points[from+i].At)
	}
	size, axis, middle := bounds.Size(), 0, (first+end)/2
	for k := range size {
		if size[k] > size[axis] {
			axis = k
		}
	}
	Select(points[from:to], RunStart(middle, depth, len(points))-from, func(p *Point) float32 { return p.At[axis] })
	sortRuns(points, depth, first, middle)
	sortRuns(points, depth, middle, end)
}

// Select puts the element of rank k at index k, with none greater before it and none less after it
// (Hoare's selection).
func Select[E any](list []E, k int, key func(*E) float32) {
	random := uint64(len(list))
	for lo, hi := 0, len(list)-1; lo < hi; {
		// A pseudo-random pivot keeps sorted and patterned input linear.
		random = random*6364136223846793005 + 1442695040888963407
		pivot := key(&list[lo+int(random>>33)%(hi-lo+1)])
		i, j := lo, hi
		for i <= j {
			for key(&list[i]) < pivot {
				i++
			}
			for key(&list[j]) > pivot {
				j--
			}
			if i <= j {
				list[i], list[j] = list[j], list[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			hi = j
		case k >= i:
			lo = i
		default:
			return
		}
	}
}
