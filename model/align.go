package model

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// A retargeter carries clips from one rig to another. A joint is turned in the model's space as its twin is, and then
// by a fixed correction that makes up for their axes:
//
//	own(t) = twin(t) × correction
//
// Each joint's local rotation follows from that and its parent's, whatever nodes lie between them.
type retargeter struct {
	from, to *restPose
	// The rest are by node of the second rig. A joint is one that has a twin which a clip can move.
	joints      []int // parents first
	twins       []int
	parents     []int // the nearest ancestor that is a joint
	children    [][]int
	corrections []mgl32.Quat
	trunk       []bool    // it is the hips, or above them
	lifts       []float32 // what raises the trunk so that the soles meet the ground
	size        float32   // the second rig's over the first's
}

func newRetargeter(from, to []Node, match []int, moved map[int]bool) (r *retargeter, err error) {
	n := len(to)
	r = &retargeter{
		twins: slices.Repeat([]int{-1}, n), parents: make([]int, n), children: make([][]int, n),
		corrections: make([]mgl32.Quat, n), trunk: make([]bool, n), lifts: make([]float32, n),
	}
	if r.from, err = newRestPose(from); err != nil {
		return nil, err
	} else if r.to, err = newRestPose(to); err != nil {
		return nil, err
	}
	moves := maps.Clone(moved)
	for _, i := range r.from.order {
		moves[i] = moves[i] || moves[from[i].Parent]
		if j := match[i]; j >= 0 && moves[i] && r.twins[j] < 0 {
			r.twins[j] = i
		}
	}
	for _, j := range r.to.order {
		parent := to[j].Parent
		if parent >= 0 && r.twins[parent] < 0 {
			parent = r.parents[parent]
		}
		if r.parents[j] = parent; r.twins[j] < 0 {
			continue
		} else if r.to.matrices[j].Mirrors() != r.from.matrices[r.twins[j]].Mirrors() {
			return nil, fmt.Errorf("joint %q is mirrored in one rig and not in the other; apply the armature's scale, "+
				"and export it again", to[j].Name)
		}
		r.joints = append(r.joints, j)
		if parent >= 0 && r.to.bone(parent, j).Len()*r.twinBone(parent, j).Len() > 0 {
			r.children[parent] = append(r.children[parent], j)
		}
	}
	r.measure()
	r.align()
	return r, nil
}

func (r *retargeter) twinOf(joint int) int {
	if joint < 0 {
		return anim.NoParent
	}
	return r.twins[joint]
}

func (r *retargeter) twinBone(from, to int) mgl32.Vec3 {
	return r.from.bone(r.twinOf(from), r.twinOf(to))
}

// measure finds the trunk, and the ratio of the rigs' sizes. That is of their legs if they have any, so that the feet
// meet the ground.
func (r *retargeter) measure() {
	hips, foot, ratios := -1, -1, []float32(nil)
	for _, j := range r.joints {
		r.trunk[j] = r.parents[j] < 0
		if hips < 0 && len(r.children[j]) > 1 {
			hips, foot = j, j
		}
		if own, twin := r.to.bone(r.parents[j], j).Len(), r.twinBone(r.parents[j], j).Len(); own*twin > 0 {
			ratios = append(ratios, own/twin)
		}
	}
	r.size = 1
	if slices.Sort(ratios); len(ratios) > 0 {
		r.size = ratios[len(ratios)/2]
	}
	for j := hips; j >= 0; j = r.parents[j] {
		r.trunk[j] = true
	}
	for _, j := range r.joints { // a rest pose may be in mid-stride, so take the foot that is lowest in both rigs
		_, _, common := r.to.paths(hips, j)
		if hips >= 0 && common == hips && r.to.bone(foot, j)[1]+r.size*r.twinBone(foot, j)[1] < 0 {
			foot = j
		}
	}
	var leg, twinLeg []int // from the top of the thigh down
	for j := foot; j != hips; j = r.parents[j] {
		leg, twinLeg = slices.Insert(leg, 0, j), slices.Insert(twinLeg, 0, r.twins[j])
	}
	if len(leg) < 3 {
		return
	}
	own, bend, stands := r.to.leg(leg)
	twin, twinBend, twinStands := r.from.leg(twinLeg)
	if own*twin > 0 {
		r.size = own / twin
	}
	for j := hips; j >= 0 && stands && twinStands; j = r.parents[j] {
		r.lifts[j] = r.to.bone(r.parents[j], j)[1] - r.size*r.twinBone(r.parents[j], j)[1]
		if j == hips {
			r.lifts[j] += bend - r.size*twinBend
		}
	}
}

// align finds the corrections. It turns each bone of the second rig's rest pose to lie as its twin does, so that one
// rig may rest in a T and the other in an A. Short bones are left unless they are far out, since those differ with the
// build of a body.
func (r *retargeter) align() {
	const longBone, farOut, samePose, sameAxis, sameRoll = 0.08, 35, 8, 25, 50 // a share of the extent, and degrees
	extent, turns := geom.EmptyBox(), make([]mgl32.Quat, len(r.twins))
	for _, j := range r.joints {
		extent.AddPoint(r.to.matrices[j].Position())
	}
	var posed, rolled, bones, alike int
	for _, j := range r.joints {
		turns[j] = mgl32.QuatIdent()
		if r.parents[j] >= 0 {
			turns[j] = turns[r.parents[j]]
		}
		fit := r.fit(j, turns[j])
		long := len(r.children[j]) == 1 && r.to.bone(j, r.children[j][0]).Len() > longBone*extent.Size().Len()
		if long && !r.trunk[j] || degrees(fit) > farOut {
			turns[j] = fit.Mul(turns[j])
		}
		twin := r.from.rotations[r.twins[j]].Conjugate()
		r.corrections[j] = twin.Mul(turns[j]).Mul(r.to.rotations[j]).Normalize()
		posed, rolled = posed+count(degrees(turns[j]) > samePose), rolled+count(degrees(r.corrections[j]) > sameRoll)
		for _, child := range r.children[j] {
			own := r.to.rotations[j].Conjugate().Rotate(r.to.bone(j, child))
			bones, alike = bones+1, alike+count(degrees(swing(own, twin.Rotate(r.twinBone(j, child)))) < sameAxis)
		}
	}
	// Where the rest poses differ, they do not tell how a bone is rolled. If the axes seem to be the same, they are.
	if posed > 0 && 10*alike >= 9*bones && 10*rolled <= len(r.joints) {
		for _, j := range r.joints {
			r.corrections[j] = mgl32.QuatIdent()
		}
	}
}

// fit returns the rotation that best takes a joint's bones, after a turn, to its twin's.
func (r *retargeter) fit(joint int, turn mgl32.Quat) mgl32.Quat {
	children := r.children[joint]
	if len(children) == 0 {
		return mgl32.QuatIdent()
	} else if len(children) == 1 {
		return swing(turn.Rotate(r.to.bone(joint, children[0])), r.twinBone(joint, children[0]))
	}
	// This is the iteration of Müller and others (2016), from several starts since a half turn is a saddle.
	var own, twins []mgl32.Vec3
	for _, child := range children {
		own, twins = append(own, turn.Rotate(r.to.bone(joint, child)).Normalize()),
			append(twins, r.twinBone(joint, child).Normalize())
	}
	best, most := mgl32.QuatIdent(), float32(math.Inf(-1))
	for _, q := range [...]mgl32.Quat{{W: 1}, {V: mgl32.Vec3{0, 1, 0}}, {V: mgl32.Vec3{1, 0, 0}},
		{V: mgl32.Vec3{0, 0, 1}}} {
		var agreement float32
		for range 100 {
			var torque mgl32.Vec3
			agreement = 0
			for i := range own {
				torque, agreement = torque.Add(q.Rotate(own[i]).Cross(twins[i])),
					agreement+q.Rotate(own[i]).Dot(twins[i])
			}
			q = mgl32.Quat{W: 1, V: torque.Mul(0.5 / float32(len(own)))}.Mul(q).Normalize()
		}
		if agreement > most+0.01 {
			best, most = q, agreement
		}
	}
	return best
}

// swing returns the least rotation that takes one direction to another.
func swing(from, to mgl32.Vec3) mgl32.Quat { return mgl32.QuatBetweenVectors(from, to).Normalize() }

func degrees(q mgl32.Quat) float64 {
	return 2 * math.Acos(min(math.Abs(float64(q.W)), 1)) * 180 / math.Pi
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
