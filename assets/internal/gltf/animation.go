package gltf

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/scene"
)

func (r *reader) readAnimations() error {
	channels := map[string]anim.Channel{
		"translation": anim.Translation, "rotation": anim.Rotation, "scale": anim.Scale, "weights": anim.Weights,
	}
	var ignored []string
	for i := range r.Animations {
		a := &r.Animations[i]
		clip := anim.ClipSpec{Name: a.Name}
		for k, c := range a.Channels {
			node, path := c.Target.Node, c.Target.Path
			if pointer := c.Target.Extensions.Pointer.Pointer; path == "pointer" {
				node, path = followPointer(pointer)
			}
			var err error
			switch channel, known := channels[path]; {
			case node.present() && known:
				track := anim.Track{Joint: int(node.get()), Channel: channel}
				if err = r.readTrack(&track, a, c.Sampler); len(track.Values) > 0 {
					clip.Tracks = append(clip.Tracks, track)
				}
			case node.present() && path == "extensions/KHR_node_visibility/visible":
				err = r.readSwitch(i, node.get(), c.Sampler)
			case known:
				ignored = append(ignored, path+" with no node")
			default:
				ignored = append(ignored, path[strings.LastIndex(path, "/")+1:])
			}
			if err != nil {
				return fmt.Errorf("%s, channel %d: %w", label("animation", i, a.Name), k, err)
			}
		}
		r.Spec.Clips = append(r.Spec.Clips, clip)
	}
	if len(ignored) > 0 {
		r.warn("clips animate only the transforms, morph weights and visibility of nodes; these keep still: %s",
			listed(ignored))
	}
	return nil
}

// followPointer returns the node that a JSON pointer leads into, if it does, and the rest of its path.
func followPointer(pointer string) (node ref, path string) {
	rest, isNode := strings.CutPrefix(pointer, "/nodes/")
	number, path, _ := strings.Cut(rest, "/")
	index, err := strconv.ParseUint(number, 10, 31)
	if !isNode || err != nil {
		return ref{}, pointer
	}
	if _, err := strconv.Atoi(path[strings.LastIndex(path, "/")+1:]); err == nil {
		return ref{}, "single morph weights"
	}
	return ref{whole(index) + 1}, path
}

func (r *reader) readSwitch(clip int, node, sampler whole) error {
	s, err := item(r.Animations[clip].Samplers, sampler, "sampler")
	if err != nil {
		return err
	}
	times, timesErr := r.floats(reading{accessor: s.Input, width: 1})
	visible, err := r.floats(reading{accessor: s.Output, width: 1})
	if err := cmp.Or(timesErr, err, r.charge(5*int64(len(times)))); err != nil || len(times) == 0 {
		return err
	}
	hidden := make([]bool, len(visible))
	for i, v := range visible {
		hidden[i] = v == 0
	}
	r.Spec.Switches = append(r.Spec.Switches, scene.Switch{Clip: clip, Node: int(node), Times: times, Hidden: hidden})
	return nil
}

func (r *reader) readTrack(t *anim.Track, a *animation, sampler whole) error {
	n, err := item(r.Spec.Nodes, whole(t.Joint), "node")
	if err != nil || t.Channel == anim.Weights && len(n.Weights) == 0 {
		return err
	}
	s, err := item(a.Samplers, sampler, "sampler")
	if err != nil {
		return err
	}
	switch s.Interpolation {
	case "", "LINEAR":
	case "STEP":
		t.Interpolation = anim.Step
	case "CUBICSPLINE":
		t.Interpolation = anim.CubicSpline
	default:
		return fmt.Errorf("interpolation %.20q does not exist", s.Interpolation)
	}
	if t.Times, err = r.floats(reading{accessor: s.Input, width: 1}); err != nil {
		return err
	}
	if t.Values, err = r.floats(reading{accessor: s.Output, width: [...]int{3, 4, 3, 1}[t.Channel]}); err != nil {
		return err
	}
	// Channels may share a sampler, but each is stored on its own.
	if err := r.charge(4 * int64(len(t.Values))); err != nil {
		return err
	}
	return t.Check(len(n.Weights))
}
