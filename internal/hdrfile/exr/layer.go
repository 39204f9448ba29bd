package exr

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
)

// A layer is the channels that make a picture.
type layer struct {
	// channels are indices of red, green and blue, which for grey are all the same. With chroma, they are those of
	// RY, Y and BY.
	channels [3]int
	chroma   bool
}

// The kinds of layer, from the most likely to be the picture that was meant.
const (
	rankCombined  = iota // Blender's finished picture, in a part of its own
	rankUnnamed          // R, G and B, or Y, RY and BY
	rankNamedPass        // Blender's finished picture, among other layers
	rankNamed
	rankLuminance
	rankOnlyChannel
)

type candidate struct {
	layer
	part *part
	name string
	rank int
}

// chooseLayer finds the picture. If there are only named layers, and none is Blender's finished picture, it does not
// guess between them.
func chooseLayer(parts []*part) (*part, layer, error) {
	var all []candidate
	for _, p := range parts {
		if !p.deep {
			all = append(all, p.candidates()...)
		}
	}
	switch {
	case len(all) == 0 && parts[0].deep:
		return nil, layer{}, errors.New("it has deep data, which is not supported; flatten it first")
	case len(all) == 0:
		return nil, layer{}, errors.New("it has no channels R, G and B")
	}
	best := slices.MinFunc(all, func(a, b candidate) int { return a.rank - b.rank })
	var named []string
	for _, c := range all {
		if c.rank == rankNamed {
			named = append(named, c.name)
		}
	}
	if best.rank == rankNamed && len(named) > 1 {
		return nil, layer{}, fmt.Errorf("it has the layers %q; save the one that you want by itself", named)
	}
	return best.part, best.layer, best.checkSampling()
}

func (p *part) candidates() (found []candidate) {
	indices := map[string]int{}
	for i, c := range p.channels {
		indices[c.name] = i
	}
	add := func(rank int, prefix string, names ...string) {
		c := candidate{part: p, name: strings.TrimSuffix(prefix, "."), rank: rank}
		for k, name := range names {
			index, ok := indices[prefix+name]
			if !ok {
				return
			}
			c.channels[k] = index
		}
		c.chroma = slices.Equal(names, []string{"RY", "Y", "BY"})
		found = append(found, c)
	}
	triples := [][]string{{"R", "G", "B"}, {"r", "g", "b"}, {"red", "green", "blue"}, {"RY", "Y", "BY"}}
	combined := func(name string) bool { return strings.HasSuffix("."+name, ".Combined") }
	for _, c := range p.channels {
		split := strings.LastIndexByte(c.name, '.') + 1
		prefix, rank := c.name[:split], rankNamed
		switch {
		case prefix == "" && combined(p.name):
			rank = rankCombined
		case prefix == "":
			rank = rankUnnamed
		case combined(prefix[:split-1]):
			rank = rankNamedPass
		}
		for _, names := range triples {
			if c.name[split:] == names[0] {
				add(rank, prefix, names...)
			}
		}
	}
	add(rankLuminance, "", "Y", "Y", "Y")
	if len(p.channels) == 1 {
		found = append(found, candidate{part: p, rank: rankOnlyChannel})
	}
	return found
}

// checkSampling allows what programs write: chroma at full or half resolution, and everything else at full.
func (c *candidate) checkSampling() error {
	first := c.part.channels[c.channels[0]].sampling
	for k, index := range c.channels {
		channel, want := c.part.channels[index], image.Pt(1, 1)
		if c.chroma && k != 1 && max(first.X, first.Y) <= 2 {
			want = first
		}
		if channel.sampling != want {
			return fmt.Errorf("its channel %q has one sample for %dx%d pixels, which is not supported", channel.name,
				channel.sampling.X, channel.sampling.Y)
		}
	}
	return nil
}
