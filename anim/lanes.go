package anim

import (
	"slices"
	"unsafe"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// Here a lane is a character, so a block is one joint of eight. The kernels do the arithmetic of those that pose one
// character, in the same order, and those are their twins.

// A laneSampler samples one clip for eight characters.
type laneSampler struct {
	clip    *Clip
	alone   Pose    // has its constants
	blocks  []block // by joint
	tracks  []laneTrack
	moving  []bool  // by joint
	listed  []int32 // the joints whose blocks are in use
	keys    [2][]row
	scalars [4]scalar
	// shuffles take a key out of a word: none, one byte from each of four places, or two from each of two.
	shuffles [7]pattern
	// counts has, for each group, how many of tracks are its rotations and its vectors.
	counts [][2]int
}

// A laneTrack tells a kernel how to decode a track. All offsets are in bytes.
type laneTrack struct {
	dst        uint32 // among the blocks
	components [4]struct {
		word, shuffle uint32
		step, middle  float32
	}
}

const rowSize = uint32(unsafe.Sizeof(row{}))

// prepare gets ready for a clip. Unless all is set, only the joints that it moves get blocks.
func (s *laneSampler) prepare(c *Clip, all bool) {
	joints := c.skeleton.Len()
	if s.clip == nil {
		s.makeShuffles()
	}
	s.clip, s.tracks, s.counts, s.listed = c, s.tracks[:0], s.counts[:0], s.listed[:0]
	s.blocks, s.moving = cpu.Extend(s.blocks, joints), cpu.Extend(s.moving, joints)
	clear(s.moving)
	for i := range c.groups {
		var count [2]int
		c.groups[i].eachTrack(&s.scalars, func(joint int, channel Channel, components []scalar) {
			s.tracks = slices.Grow(s.tracks, 1)[:len(s.tracks)+1]
			track := &s.tracks[len(s.tracks)-1]
			track.dst = uint32(joint*blockRows+channel.firstRow()) * rowSize
			for k := range components {
				from, to := &components[k], &track.components[k]
				shuffle := (1 + (from.bytes-1)*4 + from.offset&3>>(from.bytes>>1)) * min(from.bytes, 1)
				to.word, to.shuffle = uint32(from.offset>>2)*rowSize, uint32(shuffle)*rowSize
				to.step, to.middle = from.step, from.middle
			}
			s.moving[joint] = true
			count[4-len(components)]++
		})
		s.counts = append(s.counts, count)
		for k := range s.keys {
			s.keys[k] = cpu.Extend(s.keys[k], int(c.groups[i].stride)/4+lanes+1)
		}
	}
	for i := range c.curves {
		s.moving[c.curves[i].Joint] = true
	}
	for joint := range int32(joints) {
		if s.moving[joint] = s.moving[joint] || all; s.moving[joint] {
			s.listed = append(s.listed, joint)
		}
	}
	c.Sample(&s.alone, 0)
	if len(s.listed) > 0 {
		spreadLanes(&s.blocks[0], &s.alone.blocks[0], &s.listed[0], len(s.listed))
	}
}

func (s *laneSampler) makeShuffles() {
	for lane := range lanes {
		word := byte(lane % 4 * 4)
		s.shuffles[0][lane] = [4]byte{noByte, noByte, noByte, noByte}
		for i := range byte(4) {
			s.shuffles[1+i][lane] = [4]byte{noByte, noByte, noByte, word + i}
			s.shuffles[5+i/2][lane] = [4]byte{noByte, noByte, word + i&2, word + i&2 + 1}
		}
	}
}

// sample turns each character's two frames on their side, so that a row holds one word of eight, and decodes those.
func (s *laneSampler) sample(times *row) {
	tracks := s.tracks
	for i := range s.clip.groups {
		g := &s.clip.groups[i]
		var a, b [lanes]int
		var shares row
		var all [5]row
		for lane, t := range times {
			a[lane], b[lane], shares[lane] = g.frames(t)
		}
		if g.far {
			for lane, share := range &shares {
				all[0][lane], all[1][lane], all[2][lane], all[3][lane], all[4][lane] = farFactors(share)
			}
		} else {
			for lane, share := range &shares {
				all[0][lane], all[1][lane] = nearFactors(share)
			}
		}
		from, to := &s.keys[0][0], &s.keys[1][0]
		transposeLanes(from, &g.keys[0], &a, int(g.stride)/16+1)
		transposeLanes(to, &g.keys[0], &b, int(g.stride)/16+1)
		rotations, vectors := s.counts[i][0], s.counts[i][1]
		if rotations > 0 && g.far {
			farRotationLanes(&s.blocks[0], &s.shuffles[0], from, to, &tracks[0], rotations, &all)
		} else if rotations > 0 {
			nearRotationLanes(&s.blocks[0], &s.shuffles[0], from, to, &tracks[0], rotations, &all)
		}
		if vectors > 0 {
			vectorLanes(&s.blocks[0], &s.shuffles[0], from, to, &tracks[rotations], vectors, &shares)
		}
		tracks = tracks[rotations+vectors:]
	}
	for i := range s.clip.curves {
		for lane, t := range times {
			s.clip.curves[i].sample(s.blocks, s.clip.curves[i].Joint*lanes+lane, t)
		}
	}
}

// A laneMatrix is the twelve numbers of a matrix, for eight characters.
type laneMatrix [12]row

// A step sets one slot to another times a matrix, and may write the result out. The matrix is a block's local
// transform, or is the same for every character and lies among some pairs. Slots and places are in bytes.
type step struct {
	matrix   unsafe.Pointer
	from, to uint32
	place    int32 // in the output, or -1
	isBlock  bool
	isLeaf   bool // no later step reads its slot, so a kernel need not store that
}

// A stepsKey is all that the steps depend on, but for which joints move.
type stepsKey struct {
	skeleton *Skeleton
	skin     *Skin
}

// A lanePoser poses eight characters that play the same clips.
type lanePoser struct {
	samplers []laneSampler
	mixed    []block
	slots    []laneMatrix
	steps    []step
	size     int // of the output
	stepsOf  stepsKey
	stepAt   []int32 // by joint
}

// prepare gets ready for characters like one.
func (p *lanePoser) prepare(ch *Character) {
	s := ch.Clip.skeleton
	p.samplers = cpu.Extend(p.samplers, 1+len(ch.Blends))
	first := &p.samplers[0]
	first.prepare(ch.Clip, len(ch.Blends) > 0)
	blocks := first.blocks
	for i, b := range ch.Blends {
		if b.Clip.skeleton != s || b.Mask != nil && b.Mask.skeleton != s {
			panic("anim: blending across different skeletons")
		}
		p.samplers[1+i].prepare(b.Clip, true)
		p.mixed = cpu.Extend(p.mixed, s.Len())
		blocks = p.mixed
	}
	if ch.Skin != nil && ch.Skin.skeleton != s {
		panic("anim: the skin and the pose have different skeletons")
	}
	if key := (stepsKey{s, ch.Skin}); key != p.stepsOf {
		p.stepsOf = key
		p.listSteps(s, ch.Skin)
	}
	if s.Len() > 0 {
		localMatricesVector(&first.alone.locals[0], &first.alone.blocks[0], len(first.alone.blocks))
	}
	for joint, at := range p.stepAt[:s.Len()] {
		matrix := unsafe.Pointer(&blocks[joint])
		if !first.moving[joint] {
			matrix = unsafe.Add(unsafe.Pointer(&first.alone.locals[0]), paired(joint))
		}
		p.steps[at].matrix, p.steps[at].isBlock = matrix, first.moving[joint]
	}
}

// listSteps walks the skeleton depth first. A joint's slot is one past its depth, so few are in use, and those stay in
// the cache. The first holds the identity.
func (p *lanePoser) listSteps(s *Skeleton, skin *Skin) {
	const slotSize = uint32(unsafe.Sizeof(laneMatrix{}))
	p.steps, p.stepAt, p.size = p.steps[:0], cpu.Extend(p.stepAt, s.Len()), s.Len()
	for i, visit := range s.depthFirst {
		joint, slot := int(visit.joint), uint32(visit.depth+1)*slotSize
		next := step{from: slot - slotSize, to: slot, place: int32(joint) * int32(matrixSize)}
		p.stepAt[joint] = int32(len(p.steps))
		if skin == nil {
			next.isLeaf = i+1 == len(s.depthFirst) || s.depthFirst[i+1].depth <= visit.depth
			p.steps = append(p.steps, next)
			continue
		}
		next.place = -1
		p.steps, p.size = append(p.steps, next), skin.Len()
		for _, entry := range skin.entries[joint] {
			bind := unsafe.Pointer(matrixAt(skin.inverseBind, paired(int(entry))))
			p.steps = append(p.steps, step{bind, slot, slot + slotSize, entry * int32(matrixSize), false, true})
		}
	}
	p.slots = cpu.Extend(p.slots, s.depth+3)
	for _, diagonal := range [3]int{0, 5, 10} {
		p.slots[0][diagonal] = row{1, 1, 1, 1, 1, 1, 1, 1}
	}
}

func (p *lanePoser) pose(characters *[lanes]*Character) {
	if p.size == 0 {
		return
	}
	var dst [lanes]*geom.Affine
	var times, weights row
	for lane, ch := range characters {
		times[lane], dst[lane] = ch.Time, &ch.Matrices[:p.size:len(ch.Matrices)][0]
	}
	p.samplers[0].sample(&times)
	from := p.samplers[0].blocks
	for i, b := range characters[0].Blends {
		for lane, ch := range characters {
			times[lane], weights[lane] = ch.Blends[i].Time, blendWeight(ch.Blends[i].Weight)
		}
		p.samplers[1+i].sample(&times)
		other, joints := p.samplers[1+i].blocks, b.Clip.skeleton.Len()
		if b.Mask == nil {
			blendVector(&p.mixed[0], &from[0], &other[0], &weights, 0, joints, 1)
		}
		for j := 0; j < joints && b.Mask != nil; j++ {
			blendVector(&p.mixed[j], &from[j], &other[j], &weights, 0, 1, b.Mask.shares[j/lanes][j%lanes])
		}
		from = p.mixed
	}
	placeLanes(&dst, &p.slots[0], &p.steps[0], len(p.steps))
}
