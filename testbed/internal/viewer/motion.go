package viewer

import (
	"slices"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

// A motion tells whether anything in a scene has moved. Time runs on in a level where nothing ever does.
type motion struct {
	version uint64
	eye     geom.Affine
	lights  []lightState
}

type lightState struct {
	place     geom.Affine
	intensity float32
}

// moved compares a scene that has been advanced, and the camera, with those that were last remembered.
func (m *motion) moved(s *scene.Scene, eye geom.Affine) bool {
	w := s.World()
	return eye != m.eye || slices.ContainsFunc(w.ChunkStamps, func(stamp uint64) bool { return stamp > m.version }) ||
		!slices.EqualFunc(s.Lights(), m.lights, func(l scene.Light, was lightState) bool {
			return was == lightState{l.Transform, l.Intensity}
		})
}

func (m *motion) remember(s *scene.Scene, eye geom.Affine) {
	w := s.World()
	m.version, m.eye, m.lights = w.Version, eye, m.lights[:0]
	for _, l := range s.Lights() {
		m.lights = append(m.lights, lightState{l.Transform, l.Intensity})
	}
}
