package probes

import (
	"math"
	"sync"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/rt"
)

// A patch is all the surfaces in a cell that face one way. It is found by shooting lines through the cell, so its cost
// does not grow with the triangles there. Those points are then shared among surfels, each of which sees its own.
//
//	  │   │ █ │   │      4 x 4 lines, along the axis
//	┌─┼───┼─█─┼───┼─┐
//	│ ▼ a ▼ █ ▼ b ▼ │    a wall parts the floor into two surfels
//	└▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀┘
type patch struct {
	sampled sync.Once
	surfels []*surfel
	dead    bool // it has been dropped, and what links to it must be traced again
}

type patchKey struct {
	gridKey
	facing uint8 // twice the axis that the normal is nearest, and one more if it points down that
	back   bool  // it is of the sides that are not drawn
}

const (
	lineSide    = 4
	mostSamples = lineSide * lineSide
	mostSurfels = 6
	// lift is how far off a surface, in sides of the cell, points are raised to look for each other.
	lift = 0.25
)

func facingOf(normal vec) uint8 {
	axis, n := uint8(0), normal.Array()
	for k := uint8(1); k < 3; k++ {
		if math.Abs(n[k]) > 1.001*math.Abs(n[axis]) { // so that rounding does not decide a slope of 45°
			axis = k
		}
	}
	return 2*axis + uint8(math.Float64bits(n[axis])>>63)
}

// A patchStore makes each patch when a ray first hits it. Any number of goroutines may get from it at once.
type patchStore struct {
	shards [64]struct {
		sync.Mutex
		patches map[patchKey]*patch
	}
	numbering sync.Mutex
	surfels   []*surfel // by id; nil where that is free
	free      []uint32
}

func (s *patchStore) get(key patchKey, t *tracer) *patch {
	shard := &s.shards[key.hash(1)%uint32(len(s.shards))]
	shard.Lock()
	p := shard.patches[key]
	if p == nil {
		if shard.patches == nil {
			shard.patches = map[patchKey]*patch{}
		}
		p = &patch{}
		shard.patches[key] = p
	}
	shard.Unlock()
	p.sampled.Do(func() {
		p.surfels = t.cluster(p, key, t.samplePatch(key))
		s.numbering.Lock()
		defer s.numbering.Unlock()
		for _, one := range p.surfels {
			var ok bool
			if one.id, ok = cpu.Pop(&s.free); !ok {
				one.id, s.surfels = uint32(len(s.surfels)), append(s.surfels, nil)
			}
			s.surfels[one.id] = one
		}
	})
	return p
}

// drop removes the patches that a test picks, and frees the ids of their surfels.
func (s *patchStore) drop(doomed func(patchKey, *patch) bool) {
	for i := range s.shards {
		for key, p := range s.shards[i].patches {
			if p.dead = doomed(key, p); p.dead {
				delete(s.shards[i].patches, key)
				for _, one := range p.surfels {
					s.surfels[one.id], s.free = nil, append(s.free, one.id)
				}
			}
		}
	}
}

// A point is where one of a patch's lines met a surface.
type point struct {
	at, lifted, normal vec
	instance           uint32
	tinted, plain      vec // the parts of its albedo that a tint does and does not change
}

// samplePatch returns the points of a patch, from the middle outwards.
func (t *tracer) samplePatch(key patchKey) []point {
	const mostLayers = 8
	points, axis, side := t.points[:0], int(key.facing/2), key.side()
	var along [3]float64
	along[axis] = float64(2*int(key.facing&1) - 1)
	direction := xyz(along[0], along[1], along[2])
	for _, line := range [mostSamples]int{5, 10, 6, 9, 1, 14, 7, 8, 2, 13, 4, 11, 0, 15, 3, 12} {
		// The lines are an N-rooks pattern, so that an edge along an axis meets them one at a time.
		var start [3]float64
		u, v := float64(line%lineSide), float64(line/lineSide)
		start[axis] = 0.5 - along[axis]*(0.5+lift)
		start[(axis+1)%3], start[(axis+2)%3] = (u+(v+0.5)/lineSide)/lineSide, (v+1-(u+0.5)/lineSide)/lineSide
		r := rt.Ray{Origin: key.corner().Add(xyz(start[0], start[1], start[2]).Scale(side)), Direction: direction}
		r.Far = (1 + lift) * side
		for range mostLayers {
			h := t.solids.Closest(r)
			if h.Instance == nil {
				break
			}
			hit, at := describe(&h), r.Origin.Add(direction.Scale(h.T))
			if h.T >= lift*side && facingOf(hit.normal) == key.facing && hit.back == key.back && !hit.black &&
				h.T-r.Near > 2*sampleHeight*side {
				p := point{at: at, normal: hit.normal, instance: h.Instance.ID}
				p.lifted = at.Sub(direction.Scale(min((h.T-r.Near)/2, lift*side)))
				p.tinted, p.plain = albedo(&h)
				points = append(points, p)
			}
			r.Near = h.T + 1e-6*side
		}
	}
	t.points = points
	return points
}

// albedo returns the share of the light that a surface reflects over all its lobes, as if they were all matte.
func albedo(h *rt.Hit) (tinted, plain vec) {
	const cosine, dielectricF0 = 0.6, 0.04 // the first is about the mean of an even light's
	m := h.Instance.Mesh.Material
	color, _ := h.BaseColor()
	packed, _ := h.Texel(&m.MetallicRoughnessMap, false)
	metallic, roughness := float64(m.Metallic)*packed.Z, float64(m.Roughness)*packed.Y
	scale, bias, _ := pbr.DFGTable().At(cosine, min(max(roughness, pbr.MinRoughness), 1))
	gloss := (1 - metallic) * float64(m.Specular) * (dielectricF0*scale + bias)
	return color.Scale(1 - gloss), xyz(gloss, gloss, gloss)
}

// cluster gives each point to the nearest surfel whose anchor it sees, or else makes it the anchor of a new one.
func (t *tracer) cluster(p *patch, key patchKey, points []point) (surfels []*surfel) {
	var owners [8 * mostSamples]*surfel
	for i := range points {
		if owners[i] = t.nearestSeen(surfels, points[i].lifted); owners[i] == nil && len(surfels) < mostSurfels {
			owners[i] = &surfel{patch: p, anchor: points[i].lifted, level: key.level}
			owners[i].seed = key.hash(uint32(len(surfels))<<8 | uint32(key.facing))
			surfels = append(surfels, owners[i])
		}
	}
	for _, s := range surfels {
		var own [8 * mostSamples]*point
		count := 0
		for i := range points {
			if owners[i] == s {
				own[count], count = &points[i], count+1
			}
		}
		s.take(own[:count])
	}
	return surfels
}
