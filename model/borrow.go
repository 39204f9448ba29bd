package model

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/anim"
)

// Borrow adds the clips of another description, whose joints it matches by name. It returns the names of the
// joints that those move and that have no match. If that is over half of them, the rigs are unrelated, and it fails.
//
// Letter case and a prefix such as "mixamorig:" do not count; rename the other's nodes if they differ by more. The
// clips are retargeted. The rigs may differ in their armatures' transforms, units, proportions, joint axes, helper
// nodes and rest poses. The model keeps its own bones' lengths, and travels in proportion to its legs.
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
	r, err := newRetargeter(from.Nodes, spec.Nodes, match, moved)
	if err != nil {
		return nil, err
	}
	var lacking, all float32 // the lengths of the bones, by which a hand's fingers count for little
	for i, to := range match {
		if length := r.from.length(i); moved[i] && to < 0 && !strings.Contains(from.Nodes[i].Name, "$AssimpFbx$") {
			unmatched, lacking, all = append(unmatched, from.Nodes[i].Name), lacking+length, all+length
		} else if moved[i] {
			all += length
		}
	}
	if len(moved) == 0 {
		return nil, errors.New("it has no clips")
	} else if 2*len(unmatched) > len(moved) && 5*lacking >= 2*all {
		return nil, fmt.Errorf("it is for another rig: the model lacks %d of the %d joints that it moves, such as %q",
			len(unmatched), len(moved), unmatched[:min(len(unmatched), 3)])
	}
	spec.Clips, spec.Switches = slices.Clip(spec.Clips), slices.Clip(spec.Switches)
	for _, s := range from.Switches {
		if s.Clip, s.Node = s.Clip+len(spec.Clips), match[s.Node]; s.Node >= 0 {
			spec.Switches = append(spec.Switches, s)
		}
	}
	for _, clip := range from.Clips {
		tracks := clip.Tracks
		clip.Tracks = r.retarget(tracks)
		for _, t := range tracks {
			if len(t.Times) > 0 {
				clip.Duration = max(clip.Duration, t.Times[len(t.Times)-1])
			}
			if was := &from.Nodes[t.Joint]; t.Channel != anim.Weights || match[t.Joint] < 0 {
				continue
			} else if t.Joint = match[t.Joint]; len(was.Weights) == len(spec.Nodes[t.Joint].Weights) {
				clip.Tracks = append(clip.Tracks, t)
			} else if !slices.Contains(unmatched, was.Name) {
				unmatched = append(unmatched, was.Name)
			}
		}
		spec.Clips = append(spec.Clips, clip)
	}
	return unmatched, nil
}

// matchJoints returns, for each of some nodes, the number of the other with its name, or -1.
func matchJoints(nodes, others []Node) []int {
	bare := bareNames()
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

// bareNames returns a function that leaves out of a joint's name what does not count.
func bareNames() func(string) string {
	prefix := regexp.MustCompile(`^(.*[:|]|mixamorig\d*_?)`)
	return func(name string) string { return prefix.ReplaceAllString(strings.ToLower(name), "") }
}

// Rename gives new names to nodes, so that [ModelSpec.Borrow] matches them with another rig's. The old names are
// compared as it compares them. It returns those of them that it found.
func (spec *ModelSpec) Rename(names map[string]string) (found []string) {
	bare, olds, taken := bareNames(), map[string]string{}, map[string]bool{}
	for _, old := range slices.Sorted(maps.Keys(names)) {
		olds[bare(old)], taken[bare(names[old])] = old, true
	}
	spec.Nodes = slices.Clone(spec.Nodes)
	for i := range spec.Nodes {
		name := &spec.Nodes[i].Name
		if old, ok := olds[bare(*name)]; ok {
			*name, found = names[old], append(found, old)
		} else if taken[bare(*name)] {
			*name += " (unmapped)"
		}
	}
	return found
}
