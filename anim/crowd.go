package anim

import (
	"unsafe"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
)

// A Character is one figure for a [Crowd] to pose.
type Character struct {
	Clip *Clip
	Time float32
	// Blends are mixed in one after another, as by [Pose.Blend]. Their clips must be of the same skeleton.
	Blends []Blend
	// Matrices gets what [Pose.Skin] would write for Skin or, if that is nil, what [Pose.Matrices] would with no root.
	Skin     *Skin
	Matrices []geom.Affine
}

// A Blend is a clip at a time, and its share in a character's pose.
type Blend struct {
	Clip         *Clip
	Time, Weight float32
	Mask         *Mask
}

// A Crowd poses many characters, about twice as fast as a [Pose] does one at a time. Those that play the same clips go
// through the vector kernels eight at once, a character to a lane, each at its own time. The results are the same to
// the last bit, so they do not depend on which characters shared a vector.
//
// The zero value is ready. It is working memory, which one goroutine may use at a time.
type Crowd struct {
	// Portable has it pose each character by itself, in plain Go.
	Portable bool

	pose, other Pose
	runs        []run
	table       []int32 // a hash table of runs, counted from 1
	next        []int32 // by character: the next in its run
	lanes       lanePoser
}

// A run is the characters that differ only in their times and weights.
type run struct {
	first, last, count int32
	clip               *Clip
	skin               *Skin
	blends             []Blend
}

// A run shorter than leastRun does not repay getting the lanes ready, and nor do fewer than leastLanes a vector.
const leastRun, leastLanes = 6, 4

// Pose writes the matrices of each character. It allocates only for more characters, or larger skeletons, than it has
// seen. It panics if a character's Matrices are too few, or if its clips, masks and skin are not all of one skeleton.
func (c *Crowd) Pose(characters []Character) {
	c.pose.Portable, c.other.Portable = c.Portable, c.Portable
	c.sort(characters)
	for _, r := range c.runs {
		at := r.first
		if r.count >= leastRun && c.pose.vector() {
			c.lanes.prepare(&characters[at])
			for ; r.count >= leastLanes; r.count -= lanes {
				var vector [lanes]*Character
				for lane := range vector {
					vector[lane] = &characters[at] // spare lanes repeat the last
					if int32(lane+1) < r.count {
						at = c.next[at]
					}
				}
				c.lanes.pose(&vector)
			}
		}
		for ; r.count > 0; r.count-- {
			c.poseAlone(&characters[at])
			at = c.next[at]
		}
	}
}

func (c *Crowd) poseAlone(ch *Character) {
	ch.Clip.Sample(&c.pose, ch.Time)
	for _, b := range ch.Blends {
		b.Clip.Sample(&c.other, b.Time)
		c.pose.Blend(&c.pose, &c.other, b.Weight, b.Mask)
	}
	if ch.Skin != nil {
		c.pose.Skin(ch.Matrices, ch.Skin)
	} else {
		c.pose.Matrices(ch.Matrices, nil)
	}
}

// sort links the characters into runs, each in the order given. It starts again if the table proves too small.
func (c *Crowd) sort(characters []Character) {
	c.runs, c.next, c.table = c.runs[:0], cpu.Extend(c.next, len(characters)), cpu.Extend(c.table, 1024)
	clear(c.table)
	table, next, mask := c.table, c.next, len(c.table)-1
	for i := range int32(len(characters)) {
		ch := &characters[i]
		place := ch.hash() & mask
		for table[place] != 0 && !c.runs[table[place]-1].takes(ch) {
			place = (place + 1) & mask
		}
		if table[place] == 0 && 8*len(c.runs) > mask {
			c.table = make([]int32, 8*len(table))
			c.sort(characters)
			return
		} else if table[place] == 0 {
			c.runs = append(c.runs, run{i, i, 0, ch.Clip, ch.Skin, ch.Blends})
			table[place] = int32(len(c.runs))
		}
		r := &c.runs[table[place]-1]
		next[r.last], r.last, r.count = i, i, r.count+1
	}
}

func (ch *Character) hash() int {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio
	sum := uint64(uintptr(unsafe.Pointer(ch.Clip))+uintptr(unsafe.Pointer(ch.Skin))) * golden
	for i := range ch.Blends {
		sum = (sum + uint64(uintptr(unsafe.Pointer(ch.Blends[i].Clip)))) * golden
	}
	return int(sum >> 33)
}

func (r *run) takes(ch *Character) bool {
	if ch.Clip != r.clip || ch.Skin != r.skin || len(ch.Blends) != len(r.blends) {
		return false
	}
	for i := range r.blends {
		if r.blends[i].Clip != ch.Blends[i].Clip || r.blends[i].Mask != ch.Blends[i].Mask {
			return false
		}
	}
	return true
}
