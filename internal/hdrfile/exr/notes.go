package exr

import "math"

// Notes are what a path tracer says of its picture, in the header. They are all zero for any other picture.
type Notes struct {
	Samples, Bounces, Denoised int32
	Noise                      float32
	Seeds, Scene               string
}

const notePrefix = "shadowpass."

func (n *Notes) attributes() []headerAttribute {
	if n.Samples == 0 {
		return nil
	}
	return []headerAttribute{
		{notePrefix + "samples", "int", words(uint32(n.Samples))},
		{notePrefix + "noise", "float", words(math.Float32bits(n.Noise))},
		{notePrefix + "bounces", "int", words(uint32(n.Bounces))},
		{notePrefix + "denoised", "int", words(uint32(n.Denoised))},
		{notePrefix + "seeds", "string", []byte(n.Seeds)},
		{notePrefix + "scene", "string", []byte(n.Scene)},
	}
}

// parser is as part.parser.
func (n *Notes) parser(name string) func(value []byte) error {
	return map[string]func([]byte) error{
		notePrefix + "samples": fixedParser(&n.Samples), notePrefix + "noise": fixedParser(&n.Noise),
		notePrefix + "bounces": fixedParser(&n.Bounces), notePrefix + "denoised": fixedParser(&n.Denoised),
		notePrefix + "seeds": stringParser(&n.Seeds), notePrefix + "scene": stringParser(&n.Scene),
	}[name]
}
