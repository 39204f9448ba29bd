package rig

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/model"
)

// A paletteBuilder lays out the matrices that a character's parts need, and gathers
// the vertices that each joint carries.
type paletteBuilder struct {
	joints []int
	binds  []geom.Affine
	boxes  []geom.Box          // by entry, in the space of the mesh
	skins  map[*model.Skin]int // where a skin's entries start, for the parts without morphs to share
}

func (p *paletteBuilder) add(joint int32, bind geom.Affine) {
	p.joints = append(p.joints, int(joint))
	p.binds = append(p.binds, bind)
	p.boxes = append(p.boxes, geom.EmptyBox())
}

// addWeights reserves the entries that the weights of a mesh's morph targets replace.
func (p *paletteBuilder) addWeights(r *Rig, joint int32, mesh *model.Mesh) {
	if len(mesh.Targets) > 0 {
		m := morph{Joint: int(joint), count: len(mesh.Targets), entry: len(p.joints)}
		m.ranges, m.reaches = r.weightRanges(m.Joint, m.count), make([]float32, m.count)
		for i := range mesh.Targets {
			for _, offset := range mesh.Targets[i].Positions {
				m.reaches[i] = max(m.reaches[i], offset.Len())
			}
		}
		r.Morphs = append(r.Morphs, m)
	}
	for range weightEntries(mesh) {
		p.add(joint, geom.Affine{})
	}
}

func weightEntries(mesh *model.Mesh) int {
	return (len(mesh.Targets) + WeightsPerMatrix - 1) / WeightsPerMatrix
}

func (p *paletteBuilder) addProp(b *modelBuilder, node int, mesh *model.Mesh, place geom.Affine, rest []geom.Affine) {
	r, joint := b.model.Rigs[b.rigOf[node]], b.jointOf[node]
	p.addWeights(r, joint, mesh)
	entry := len(p.joints)
	p.add(joint, place)
	p.boxes[entry] = b.model.MeshBounds[b.meshIndex[mesh]]
	if len(mesh.Targets) > 0 {
		for _, box := range morphed(mesh, r.weightRanges(int(joint), len(mesh.Targets))) {
			p.boxes[entry].Add(&box)
		}
	}
	b.addPosed(r, part{
		Mesh: b.meshIndex[mesh], Node: int32(node), Place: int32(entry), Flags: PartPosed,
		Stretch: b.stretches[node] * spatial.Stretch(&place),
	}, node, &place, rest)
}

func (p *paletteBuilder) addSkinned(b *modelBuilder, node int, mesh *model.Mesh, rest []geom.Affine) error {
	r, skin := b.model.Rigs[b.rigOf[node]], b.Nodes[node].Skin
	entry, shared := p.skins[skin]
	if !shared || len(mesh.Targets) > 0 {
		p.addWeights(r, b.jointOf[node], mesh)
		entry = len(p.joints)
		for i, joint := range skin.Joints {
			p.add(b.jointOf[joint], skin.InverseBind[i])
		}
		if p.skins == nil {
			p.skins = map[*model.Skin]int{}
		}
		p.skins[skin] = entry
	}
	chief, carried := -1, make([]float32, len(skin.Joints))
	for v, box := range morphed(mesh, r.weightRanges(int(b.jointOf[node]), len(mesh.Targets))) {
		for _, set := range mesh.Influences {
			for i, joint := range set[v].Joints {
				if weight := set[v].Weights[i]; int(joint) >= len(skin.Joints) || !(weight >= 0 && weight <= 1.001) {
					return fmt.Errorf("mesh %q: vertex %d has weight %v on joint %d, of a skin with %d",
						mesh.Name, v, weight, joint, len(skin.Joints))
				} else if weight > 0 {
					p.boxes[entry+int(joint)].Add(&box)
					carried[joint] += weight
					if chief < 0 || carried[joint] > carried[chief] {
						chief = int(joint)
					}
				}
			}
		}
	}
	if chief < 0 {
		return fmt.Errorf("mesh %q: all its joint weights are zero", mesh.Name)
	}
	posed := part{Mesh: b.meshIndex[mesh], Node: int32(node), Place: int32(entry), Flags: PartPosed | PartSkinned}
	for i, joint := range skin.Joints {
		if !p.boxes[entry+i].Empty() {
			posed.Stretch = max(posed.Stretch, b.stretches[joint]*spatial.Stretch(&skin.InverseBind[i]))
		}
	}
	b.addPosed(r, posed, skin.Joints[chief], &skin.InverseBind[chief], rest)
	return nil
}

// addPosed adds a part to a character. It is mirrored when the node that carries most of it is, unless its place
// on that is mirrored too. That is settled here, unless a clip may change it.
func (b *modelBuilder) addPosed(r *Rig, p part, carrier int, place *geom.Affine, rest []geom.Affine) {
	p.Track, p.joint, p.flips = b.trackOf[p.Node], b.jointOf[carrier], b.flips[carrier]
	if place.Mirrors() != (!p.flips && rest[carrier].Mirrors()) {
		p.Flags |= PartMirrored
	}
	r.Parts, r.Flips = append(r.Parts, p), r.Flips || p.flips
}

// weightRanges returns the least and greatest of each morph weight, over every clip.
func (r *Rig) weightRanges(joint, count int) []mgl32.Vec2 {
	ranges := make([]mgl32.Vec2, count)
	for i := range ranges {
		weight := r.Skeleton.Joint(joint).Weights[i]
		ranges[i] = mgl32.Vec2{weight, weight}
		for _, clip := range r.clips {
			lo, hi := clip.WeightRange(joint, i)
			ranges[i] = mgl32.Vec2{min(ranges[i][0], lo), max(ranges[i][1], hi)}
		}
	}
	return ranges
}

// morphed returns the boxes within which morph targets keep the vertices.
func morphed(mesh *model.Mesh, ranges []mgl32.Vec2) []geom.Box {
	boxes := make([]geom.Box, len(mesh.Positions))
	for v, p := range mesh.Positions {
		boxes[v] = geom.Box{Min: p, Max: p}
	}
	for i, weight := range ranges {
		t := &mesh.Targets[i]
		for k, offset := range t.Positions {
			box := &boxes[t.Vertex(k)]
			for axis, d := range offset {
				box.Min[axis] += min(d*weight[0], d*weight[1])
				box.Max[axis] += max(d*weight[0], d*weight[1])
			}
		}
	}
	return boxes
}

func (p *paletteBuilder) finish(r *Rig) (err error) {
	r.boxes = slices.Repeat([]geom.Box{geom.EmptyBox()}, r.Skeleton.Len())
	for entry, box := range p.boxes {
		p.binds[entry].Box(&box, &box)
		r.boxes[p.joints[entry]].Add(&box)
		r.bindStretch = max(r.bindStretch, spatial.Stretch(&p.binds[entry]))
	}
	r.restBounds = r.Skeleton.BlendBounds(r.boxes)
	r.Skin, err = anim.NewSkin(r.Skeleton, p.joints, p.binds)
	return err
}
