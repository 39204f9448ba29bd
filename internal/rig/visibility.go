package rig

import (
	"fmt"
	"slices"
	"sort"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A visibilityTrack is a node that clips show and hide. What it carries shows only while all the tracks above it
// show too.
type visibilityTrack struct {
	parent   TrackNumber
	hidden   bool                    // at rest
	switches map[int32]*model.Switch // by clip, as the rigs number them
}

// A TrackNumber is one more than a place in a rig's visibility tracks.
type TrackNumber int32

// The numbers of parts that have no track.
const (
	AlwaysShown TrackNumber = 0
	neverShown  TrackNumber = -1
)

func (b *modelBuilder) checkSwitches() error {
	m := b.model
	for i, s := range b.Switches {
		if s.Clip < 0 || s.Clip >= len(m.clips) || s.Node < 0 || s.Node >= len(b.Nodes) {
			return fmt.Errorf("switch %d: clip %d or node %d does not exist", i, s.Clip, s.Node)
		}
		if len(s.Times) == 0 || len(s.Times) != len(s.Hidden) || !spatial.Finite(s.Times...) ||
			!slices.IsSorted(s.Times) {
			return fmt.Errorf("clip %d %q, node %d: its visibility needs a value for each time, and those in order",
				s.Clip, m.clips[s.Clip].Name, s.Node)
		}
		b.noteKeys(s.Clip, s.Node, s.Times)
		b.animated[s.Node] = true
	}
	return nil
}

// buildVisibility finds the track of each node. A node that is switched counts as animated, so all that it carries is
// in its rig.
func (b *modelBuilder) buildVisibility() error {
	byNode := map[int]map[int32]*model.Switch{}
	for _, s := range b.Switches {
		s.Times, s.Hidden = slices.Clone(s.Times), slices.Clone(s.Hidden)
		if byNode[s.Node] == nil {
			byNode[s.Node] = map[int32]*model.Switch{}
		}
		all, _ := b.model.resolve(model.AllClips)
		for _, clip := range [2]int32{int32(s.Clip), all} {
			if first := byNode[s.Node][clip]; first == nil || first.Clip > s.Clip {
				byNode[s.Node][clip] = &s
			}
		}
	}
	b.trackOf = make([]TrackNumber, len(b.Nodes))
	for _, i := range b.order {
		n, r := &b.Nodes[i], b.model.Rigs[b.rigOf[i]]
		if n.Parent != anim.NoParent {
			b.trackOf[i] = b.trackOf[n.Parent]
		}
		if switches := byNode[int(i)]; switches != nil && b.trackOf[i] != neverShown {
			r.Visibility = append(r.Visibility, visibilityTrack{b.trackOf[i], n.Hidden, switches})
			b.trackOf[i] = TrackNumber(len(r.Visibility))
		} else if n.Hidden {
			b.trackOf[i] = neverShown
		}
	}
	return nil
}

// HiddenTracks returns, in scratch and by number, whether each track hides what it carries.
func (r *Rig) HiddenTracks(p *Playback, scratch *Scratch) []bool {
	m, hiddenBy := p.now, scratch.Hidden[:0]
	hiddenBy = append(hiddenBy, false)
	if p.share > 0.5 {
		m = p.before
	}
	for i := range r.Visibility {
		g := &r.Visibility[i]
		hidden := g.hidden
		if s := g.switches[m.clip]; s != nil {
			hidden = s.Hidden[max(sort.Search(len(s.Times), func(k int) bool { return s.Times[k] > m.time })-1, 0)]
		}
		hiddenBy = append(hiddenBy, hidden || hiddenBy[g.parent])
	}
	scratch.Hidden = hiddenBy
	return hiddenBy
}
