package probes

import (
	"math"

	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

// A gather is what the rays of a probe or a surfel found.
type gather struct {
	traced   bool
	skyLinks uint16   // how many of the first links are to sectors of the sky
	skyLoss  [3]uint8 // the mean share of their light that glass takes, of 255
	links    []link

	// The rest says whether an edit could change it.
	lengths     []uint8  // of its rays, or for a probe the longest in each sector; see encodeLength
	missed      []*patch // those that had no surfel for a ray
	towardsGlow *box     // round its rays to emitters
}

// A link is some rays that found one surfel, or one sector of the sky.
type link struct {
	to     uint32
	lobe   uint16 // for a probe, their direction: a row of directions.lobes
	weight uint16 // their share of all the rays, of wholeWeight
}

const wholeWeight = math.MaxUint16

type openLink struct {
	to        uint32
	older     int32 // one more than the place of the last link to that surfel
	weight    float32
	direction rgb // summed by weight
}

func (g *gather) skyTint() rgb {
	return spatial.XYZ(1, 1, 1).Sub(spatial.XYZ(float32(g.skyLoss[0]), float32(g.skyLoss[1]),
		float32(g.skyLoss[2])).Scale(1.0 / 255))
}

func (g *gather) surfelLinks() []link { return g.links[g.skyLinks:] }

// encodeLength rounds a ray's length up, to eight steps in each doubling from a sixteenth of a cell.
func encodeLength(t, side float64) uint8 {
	return uint8(min(max(int64(math.Float64bits(t/side)>>49)-(1023-4)<<3+1, 0), math.MaxUint8))
}

func decodeLength(code uint8, side float64) float64 {
	if code == math.MaxUint8 {
		return farthest
	}
	return side * math.Float64frombits((uint64(code)+(1023-4)<<3)<<49)
}

func (t *tracer) begin() {
	t.epoch++
	t.skyLoss = rgb{}
	t.links, t.missed, t.lost, t.sky = t.links[:0], t.missed[:0], 0, [skyCount]float32{}
}

// add links a ray to a surfel. Rays join a link only if the cosine of their angle to it is at least closeness.
func (t *tracer) add(s *surfel, direction vec, weight, closeness float32) {
	t.newest = cpu.Extend(t.newest, int(s.id)+1)
	d := narrow(direction)
	for at := t.newest[s.id]; at > 0; at = t.links[at-1].older {
		if l := &t.links[at-1]; l.direction.Dot(d) >= closeness*l.weight {
			l.weight, l.direction = l.weight+weight, l.direction.Add(d.Scale(weight))
			return
		}
	}
	t.links = append(t.links, openLink{s.id, t.newest[s.id], weight, d.Scale(weight)})
	t.newest[s.id] = int32(len(t.links))
}

func (t *tracer) forgetLinks() {
	for i := range t.links {
		t.newest[t.links[i].to] = 0
	}
	t.links = t.links[:0]
}

// end keeps the links. The weight of the rays that found no surfel is shared among those that did.
func (t *tracer) end(g *gather, directed bool) {
	count, found := len(t.links), float32(0)
	open := float32(1e-30)
	for _, weight := range &t.sky {
		if weight > 0 {
			count, open = count+1, open+weight
		}
	}
	g.skyLoss = [3]uint8{pbr.Level(t.skyLoss.X / open), pbr.Level(t.skyLoss.Y / open), pbr.Level(t.skyLoss.Z / open)}
	g.links = make([]link, 0, count)
	round := func(weight float32) uint16 { return uint16(min(weight*wholeWeight+0.5, wholeWeight)) }
	for sector, weight := range &t.sky {
		if weight > 0 {
			g.links = append(g.links, link{uint32(sector), t.skyLobes[sector], round(weight)})
		}
	}
	g.skyLinks = uint16(len(g.links))
	for i := range t.links {
		found += t.links[i].weight
	}
	for _, l := range t.links {
		closed := link{to: l.to, weight: round(l.weight * (1 + t.lost/found))}
		if directed {
			closed.lobe = uint16(sectorOf(widen(l.direction.Unit()), linkSide))
		}
		g.links = append(g.links, closed)
	}
	t.forgetLinks()
	g.missed, g.traced = append([]*patch(nil), t.missed...), true
}

// A recentPatch spares a gather from looking up a patch twice.
type recentPatch struct {
	epoch  uint32
	key    patchKey
	patch  *patch
	sole   *surfel // its only surfel, once a ray of this gather has been found to reach that
	missed bool
}

// surfelAt returns the surfel of about some side that stands for a hit, or nil.
func (t *tracer) surfelAt(origin, direction vec, h *rayHit, side float64) *surfel {
	at := origin.Add(direction.Scale(h.t))
	key := patchKey{keyAt(at, levelOf(side)), facingOf(h.normal), h.back}
	r := &t.recent[(key.hash(0)+uint32(key.facing))%uint32(len(t.recent))]
	if r.epoch != t.epoch || r.key != key {
		*r = recentPatch{epoch: t.epoch, key: key, patch: t.patches.get(key, t)}
	}
	if r.sole != nil {
		return r.sole
	}
	// The ray has just come this way, so a step back along it cannot pass through a wall.
	s := t.nearestSeen(r.patch.surfels, at.Sub(direction.Scale(min(h.t/2, lift*key.side()))))
	if len(r.patch.surfels) == 1 {
		r.sole = s
	}
	if s == nil && !r.missed {
		r.missed, t.missed = true, append(t.missed, r.patch)
	}
	return s
}

// nearestSeen returns the surfel with the nearest anchor that a point can see. That ray is what keeps light from
// passing through a wall which runs across a cell.
func (t *tracer) nearestSeen(surfels []*surfel, from vec) *surfel {
	var distances [mostSurfels]float64
	for i, s := range surfels {
		offset := s.anchor.Sub(from)
		distances[i] = offset.Dot(offset)
	}
	for range surfels {
		nearest := 0
		for i := range surfels {
			if distances[i] < distances[nearest] {
				nearest = i
			}
		}
		if t.sees(from, surfels[nearest].anchor) {
			return surfels[nearest]
		}
		distances[nearest] = math.Inf(1)
	}
	return nil
}
