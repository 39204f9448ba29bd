package scene

import (
	"fmt"
	"slices"
	"sort"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/internal/world"
)

// A Switch is the part of a clip that shows and hides a node. In a cross-fade, the clip with more weight decides.
type Switch struct {
	Clip, Node int       // indices into the model's Clips and Nodes
	Times      []float32 // seconds, in order
	Hidden     []bool    // from each time on; the first also holds before its time
}

// A gate is a node that clips show and hide. What it carries shows only while all the gates above it are open too.
type gate struct {
	parent   gateNumber
	hidden   bool              // at rest
	switches map[int32]*Switch // by clip, as the rigs number them
}

// A gateNumber is one more than a place in a rig's gates.
type gateNumber int32

const alwaysShown, neverShown gateNumber = 0, -1

func (b *modelBuilder) checkSwitches() error {
	m := b.model
	for i, s := range b.Switches {
		if s.Clip < 0 || s.Clip >= len(m.clips) || s.Node < 0 || s.Node >= len(b.Nodes) {
			return fmt.Errorf("switch %d: clip %d or node %d does not exist", i, s.Clip, s.Node)
		}
		if len(s.Times) == 0 || len(s.Times) != len(s.Hidden) || !finite(s.Times...) || !slices.IsSorted(s.Times) {
			return fmt.Errorf("clip %d %q, node %d: its visibility needs a value for each time, and those in order",
				s.Clip, m.clips[s.Clip].Name, s.Node)
		}
		b.noteKeys(s.Clip, s.Node, s.Times)
		b.animated[s.Node] = true
	}
	return nil
}

// buildGates finds the gate of each node. A node that is switched counts as animated, so all that it carries is
// in its rig.
func (b *modelBuilder) buildGates() error {
	byNode := map[int]map[int32]*Switch{}
	for _, s := range b.Switches {
		s.Times, s.Hidden = slices.Clone(s.Times), slices.Clone(s.Hidden)
		if byNode[s.Node] == nil {
			byNode[s.Node] = map[int32]*Switch{}
		}
		all, _ := b.model.resolve(AllClips)
		for _, clip := range [2]int32{int32(s.Clip), all} {
			if first := byNode[s.Node][clip]; first == nil || first.Clip > s.Clip {
				byNode[s.Node][clip] = &s
			}
		}
	}
	b.gateOf = make([]gateNumber, len(b.Nodes))
	for _, i := range b.order {
		n, r := &b.Nodes[i], b.model.rigs[b.rigOf[i]]
		if n.Parent != anim.NoParent {
			b.gateOf[i] = b.gateOf[n.Parent]
		}
		if switches := byNode[int(i)]; switches != nil && b.gateOf[i] != neverShown {
			r.gates = append(r.gates, gate{b.gateOf[i], n.Hidden, switches})
			b.gateOf[i] = gateNumber(len(r.gates))
		} else if n.Hidden {
			b.gateOf[i] = neverShown
		}
	}
	return nil
}

// closedGates returns, in scratch and by number, whether each gate hides what it carries.
func (r *rig) closedGates(p *playback, scratch *world.Scratch) []bool {
	m, closed := p.now, scratch.Closed[:0]
	closed = append(closed, false)
	if p.share > 0.5 {
		m = p.before
	}
	for i := range r.gates {
		g := &r.gates[i]
		hidden := g.hidden
		if s := g.switches[m.clip]; s != nil {
			hidden = s.Hidden[max(sort.Search(len(s.Times), func(k int) bool { return s.Times[k] > m.time })-1, 0)]
		}
		closed = append(closed, hidden || closed[g.parent])
	}
	scratch.Closed = closed
	return closed
}
