package shadow

import (
	"fmt"
	"math"
)

// A SplitScheme chooses where the cascades of the suns end, in place of the plan's own fit. A lamp's inset,
// which serves what is near the camera, ends at one of the same depths.
type SplitScheme struct {
	Name string
	// Split returns the depths, in metres and in rising order. The camera can see from near to far; near is 0 only
	// for an orthographic one. seen is nil unless the plan was given it. It is a copy, which may be sorted or
	// changed, but not kept. If the last depth is short of far, the outer map takes the rest.
	//
	// It should depend on nothing else. Depths that change in every frame make shadows shimmer, and no map can
	// then be kept, so round them to coarse steps. near and far have been. It is called on the goroutine that
	// updates the plan, and a panic in it becomes that update's error.
	Split func(near, far float32, seen *Seen) [Cascades]float32
}

// splitByScheme asks the plan's scheme, and holds the answer to what the camera can see.
func (p *Plan) splitByScheme() (err error) {
	scheme := p.options.Splits
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the split scheme %q panicked: %v", scheme.Name, cause)
		}
	}()
	splits := scheme.Split(p.Near, p.Far, p.options.Seen.copyTo(&p.lent))
	// No cascade is left with so little depth that it has no volume.
	least := p.Near + (p.Far-p.Near)/(1<<16)
	for i, depth := range splits {
		if math.IsNaN(float64(depth)) || i > 0 && depth < splits[i-1] {
			return fmt.Errorf("the split scheme %q gave %v for depths from %v to %v; they must be numbers, "+
				"in rising order", scheme.Name, splits, p.Near, p.Far)
		}
		p.Splits[i] = min(max(depth, least), p.Far)
	}
	return nil
}
