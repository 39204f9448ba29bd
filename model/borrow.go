package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
)

// Borrow adds the clips of another description, whose joints it matches by name. It returns the names of the
// joints that those move and that have no match. If that is over half of them, the rigs are unrelated, and it fails.
//
// Letter case and a prefix such as "mixamorig:" do not count. The two rigs must have their joints' axes the same way,
// as those from one tool do. If they differ in size, the model keeps its own bones' lengths, and travels in proportion.
func (spec *ModelSpec) Borrow(from *ModelSpec) (unmatched []string, err error) {
	match := matchJoints(from.Nodes, spec.Nodes)
	moved := map[int]bool{}
	for _, clip := range from.Clips {
		for _, t := range clip.Tracks {
			if t.Joint < 0 || t.Joint >= len(match) {
				return nil, fmt.Errorf("clip %q: node %d does not exist", clip.Name, t.Joint)
			} else if err := t.Check(len(from.Nodes[t.Joint].Weights)); err != nil {
				return nil, fmt.Errorf("clip %q, node %d: %w", clip.Name, t.Joint, err)
			}
			moved[t.Joint] = true
		}
	}
	for _, s := range from.Switches {
		if s.Node < 0 || s.Node >= len(match) || s.Clip < 0 || s.Clip >= len(from.Clips) {
			return nil, fmt.Errorf("a switch is for clip %d or node %d, which does not exist", s.Clip, s.Node)
		}
		moved[s.Node] = true
	}
	var ratios []float32
	for i, to := range match {
		if own := from.Nodes[i].Rest.Translation.Len(); moved[i] && to < 0 {
			unmatched = append(unmatched, from.Nodes[i].Name)
		} else if to >= 0 && own > 0 && spec.Nodes[to].Rest.Translation.Len() > 0 {
			ratios = append(ratios, spec.Nodes[to].Rest.Translation.Len()/own)
		}
	}
	if len(moved) == 0 {
		return nil, errors.New("it has no clips")
	} else if 2*len(unmatched) > len(moved) {
		return nil, fmt.Errorf("it is for another rig: the model lacks %d of the %d joints that it moves, such as %q",
			len(unmatched), len(moved), unmatched[:min(len(unmatched), 3)])
	}
	// The median is not misled by the hips, whose rest in a file of clips is often that of the first frame.
	size := float32(1)
	if slices.Sort(ratios); len(ratios) > 0 {
		size = ratios[len(ratios)/2]
	}
	spec.Clips, spec.Switches = slices.Clip(spec.Clips), slices.Clip(spec.Switches)
	for _, s := range from.Switches {
		if s.Clip, s.Node = s.Clip+len(spec.Clips), match[s.Node]; s.Node >= 0 {
			spec.Switches = append(spec.Switches, s)
		}
	}
	for _, clip := range from.Clips {
		tracks := clip.Tracks
		clip.Tracks = nil
		for _, t := range tracks {
			if match[t.Joint] < 0 {
				continue
			}
			was, is := &from.Nodes[t.Joint], &spec.Nodes[match[t.Joint]]
			t.Joint = match[t.Joint]
			if t.Channel == anim.Weights && len(was.Weights) != len(is.Weights) {
				if !slices.Contains(unmatched, was.Name) {
					unmatched = append(unmatched, was.Name)
				}
			} else if t.Channel != anim.Translation || resize(&t, was.Rest.Translation, size) {
				clip.Tracks = append(clip.Tracks, t)
			}
		}
		spec.Clips = append(spec.Clips, clip)
	}
	return unmatched, nil
}

// resize fits a track of translations to a rig of another size. It returns false for one that only repeats the
// length of the other rig's bone.
func resize(t *anim.Track, rest mgl32.Vec3, size float32) bool {
	const same = 1e-3
	if mgl32.Abs(size-1) < same || len(t.Times) == 0 {
		return true
	}
	var first mgl32.Vec3
	if t.Sample(first[:], 0); !t.Translates() && first.Sub(rest).Len() <= same*rest.Len() {
		return false
	}
	t.Values = slices.Clone(t.Values)
	for i := range t.Values {
		t.Values[i] *= size
	}
	return true
}

// matchJoints returns, for each of some nodes, the number of the other with its name, or -1.
func matchJoints(nodes, others []Node) []int {
	prefix := regexp.MustCompile(`^(.*[:|]|mixamorig\d*_?)`)
	bare := func(name string) string { return prefix.ReplaceAllString(strings.ToLower(name), "") }
	exact, loose := map[string]int{}, map[string]int{}
	for i := len(others) - 1; i >= 0; i-- {
		exact[others[i].Name], loose[bare(others[i].Name)] = i, i
	}
	match := make([]int, len(nodes))
	for i := range nodes {
		var ok bool
		if match[i], ok = exact[nodes[i].Name]; !ok {
			match[i], ok = loose[bare(nodes[i].Name)]
		}
		if !ok || nodes[i].Name == "" {
			match[i] = -1
		}
	}
	return match
}
