package rig

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// buildClips gives each rig its share of each clip, and of all of them together.
func (b *modelBuilder) buildClips() error {
	b.findSkins()
	all, switched := map[int32][]anim.Track{}, map[int][]int32{}
	for _, s := range b.Switches {
		switched[s.Clip] = append(switched[s.Clip], b.rigOf[s.Node])
	}
	for c, clip := range b.Clips {
		shares := map[int32][]anim.Track{}
		for _, r := range switched[c] {
			shares[r] = nil // it follows the clip's time, even with no track
		}
		for _, t := range clip.Tracks {
			if r := b.rigOf[t.Joint]; r != 0 {
				t.Joint = int(b.jointOf[t.Joint])
				shares[r] = append(shares[r], t)
			}
		}
		if err := b.addClip(c, clip.Tolerance, shares); err != nil {
			return fmt.Errorf("clip %d %q: %w", c, clip.Name, err)
		}
		for r, tracks := range shares {
			all[r] = append(all[r], tracks...)
		}
	}
	if len(b.Clips) < 2 {
		return nil
	}
	return b.addClip(len(b.Clips), b.Clips[0].Tolerance, all)
}

// findSkins boxes what each joint of a character carries, at rest, so that its clips can be fitted to that. A rig with
// a light or a camera gets none, since those show any error from afar.
func (b *modelBuilder) findSkins() {
	b.skins = make([][]geom.Box, len(b.model.Rigs))
	for i, r := range b.model.Rigs {
		if r.Character && len(b.Clips) > 0 {
			b.skins[i] = slices.Repeat([]geom.Box{geom.EmptyBox()}, r.Skeleton.Len())
		}
	}
	for i := range b.Nodes {
		n, boxes := &b.Nodes[i], b.skins[b.rigOf[i]]
		if n.Light != nil || n.Camera != nil || len(n.Copies) > 0 {
			b.skins[b.rigOf[i]] = nil
		}
		for _, mesh := range n.Meshes {
			if boxes != nil && skinned(n, mesh) {
				b.addSkin(boxes, n.Skin, mesh)
			} else if boxes != nil {
				boxes[b.jointOf[i]].Add(&b.model.MeshBounds[b.meshIndex[mesh]])
			}
		}
	}
}

func (b *modelBuilder) addSkin(boxes []geom.Box, skin *model.Skin, mesh *model.Mesh) {
	for _, set := range mesh.Influences {
		for v := range set {
			for k, entry := range set[v].Joints {
				if set[v].Weights[k] > 0 && int(entry) < len(skin.Joints) {
					boxes[b.jointOf[skin.Joints[entry]]].AddPoint(skin.InverseBind[entry].Point(mesh.Positions[v]))
				}
			}
		}
	}
}

func (b *modelBuilder) addClip(index int, tolerance float32, shares map[int32][]anim.Track) error {
	for i, tracks := range shares {
		r := b.model.Rigs[i]
		clip, err := anim.NewClip(r.Skeleton, anim.ClipSpec{Tracks: tracks, Tolerance: tolerance, Boxes: b.skins[i]})
		if err != nil {
			return err
		}
		if r.clips == nil {
			r.clips = map[int32]*rigClip{}
		}
		r.clips[int32(index)] = (&rigClip{Clip: clip})
		if index < len(b.Clips) {
			sum, part := &b.model.clips[index].ClipStats, clip.Stats()
			*sum = anim.ClipStats{
				Bytes: sum.Bytes + part.Bytes, Tracks: sum.Tracks + part.Tracks, Constant: sum.Constant + part.Constant,
			}
		}
	}
	return nil
}

func (b *modelBuilder) checkClips() error {
	m := b.model
	b.animated, b.flips, b.clipOf = make([]bool, len(b.Nodes)), make([]bool, len(b.Nodes)), map[int]int{}
	for c, clip := range b.Clips {
		if !spatial.Finite(clip.Duration) {
			return fmt.Errorf("clip %d %q: its duration is NaN or infinite", c, clip.Name)
		}
		m.clips = append(m.clips, model.ClipInfo{Name: clip.Name, Duration: max(clip.Duration, 0)})
		m.longest = max(m.longest, clip.Duration)
		for i := range clip.Tracks {
			t := &clip.Tracks[i]
			if t.Joint < 0 || t.Joint >= len(b.Nodes) {
				return fmt.Errorf("clip %d %q: node %d does not exist", c, clip.Name, t.Joint)
			}
			if err := t.Check(len(b.Nodes[t.Joint].Weights)); err != nil {
				return fmt.Errorf("clip %d %q, node %d: %w", c, clip.Name, t.Joint, err)
			}
			if len(t.Times) == 0 {
				continue
			}
			b.noteKeys(c, t.Joint, t.Times)
			b.animated[t.Joint] = b.animated[t.Joint] || t.Channel != anim.Weights
			if rest := b.Nodes[t.Joint].Rest.Scale; t.Channel == anim.Scale {
				b.flips[t.Joint] = b.flips[t.Joint] || min(slices.Min(t.Values), rest[0], rest[1], rest[2]) < 0
			}
		}
	}
	return nil
}

// noteKeys takes note that a clip animates a node at some times.
func (b *modelBuilder) noteKeys(clip, node int, times []float32) {
	m, last := b.model, times[len(times)-1]
	if other, ok := b.clipOf[node]; ok && other != clip {
		m.overlap = true
	}
	b.clipOf[node] = clip
	m.clips[clip].Duration, m.longest = max(m.clips[clip].Duration, last), max(m.longest, last)
}

func (b *modelBuilder) measureStretches() error {
	b.stretches = make([]float32, len(b.Nodes))
	grow := func(node int, scales []float32) {
		for _, scale := range scales {
			b.stretches[node] = max(b.stretches[node], scale, -scale)
		}
	}
	for _, clip := range b.Clips {
		for i := range clip.Tracks {
			if t := &clip.Tracks[i]; t.Channel == anim.Scale {
				grow(t.Joint, t.Values)
			}
		}
	}
	for _, i := range b.order {
		n := &b.Nodes[i]
		rest := n.Rest.Matrix()
		if grow(int(i), []float32{spatial.Stretch(&rest)}); n.Parent != anim.NoParent {
			b.stretches[i] *= b.stretches[n.Parent]
			b.flips[i] = b.flips[i] || b.flips[n.Parent]
		}
	}
	return nil
}
