package assets

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/scene"
)

// LoadPanorama loads an equirectangular sky from a Radiance .hdr, OpenEXR or PFM file. If the context ends, it stops
// before the next of its two steps: reading the picture, and working out its light.
func LoadPanorama(ctx context.Context, path string) (*scene.Panorama, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	picture, err := hdrfile.Read(path)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	p, err := scene.NewPanorama(picture)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// loadSky gives the scene the panorama that is asked for. A scene with no sky of its own gets the usual one.
func (s *Stage) loadSky(ctx context.Context) (err error) {
	e := &s.Scene.Environment
	if s.options.Environment != "" {
		s.sky.Path, s.sky.Where = s.options.Environment, ""
	}
	if s.sky.Path == "" {
		s.warnOfSky(s.sky.Idle, "there is no panorama")
		if !s.sky.Colored {
			e.Panorama, e.PlainBackground = scene.Outdoors().Panorama, true
		}
		return nil
	}
	if s.options.Environment == "" {
		s.warnOfSky(s.sky.Covered, "the panorama is the background")
	}
	s.Files = append(s.Files, s.sky.Path)
	if e.Panorama, err = LoadPanorama(ctx, s.sky.Path); err != nil && s.sky.Where != "" {
		return fmt.Errorf("%s: %w", s.sky.Where, err)
	} else if !s.sky.AmbientGiven {
		e.Ambient = 1
	}
	return err
}

func (s *Stage) warnOfSky(keys []string, why string) {
	for _, key := range keys {
		s.warn(fmt.Sprintf("%s: sky.%s does nothing, since %s", s.name, key, why))
	}
}

// addSkySun must follow the choice of an exposure, which the sky does not follow.
func (s *Stage) addSkySun() error {
	sun, ok := s.Scene.SkySun()
	if !ok || s.sky.NoSun {
		return nil
	}
	note := fmt.Sprintf("%s has a sun in it, which becomes light %d", s.sky.Path, len(s.Scene.Lights()))
	if slices.ContainsFunc(s.Scene.Lights(), func(l scene.Light) bool { return l.Kind == scene.Sun }) {
		note += " beside the scene's own; in a scene file, sun = false under [sky] leaves it out"
	}
	s.Notes = append(s.Notes, note)
	if _, err := s.Scene.AddLight(sun); err != nil {
		return fmt.Errorf("%s: %w", s.sky.Path, err)
	}
	s.Scene.Advance(0)
	return nil
}
