package assets

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/scene"
)

// LoadPanorama loads an equirectangular sky from a Radiance .hdr, OpenEXR or PFM file. One with more pixels than
// 8192 x 4096 is averaged down to that as it is read. Values that no light can have are treated as [scene.NewPanorama]
// says. If the context ends, it stops reading.
func LoadPanorama(ctx context.Context, path string) (*scene.Panorama, error) {
	return loadPanorama(ctx, path, nil)
}

// loadPanorama tells progress, if it is not nil, how many of the picture's rows have been read.
func loadPanorama(ctx context.Context, path string, progress func(done, total int)) (*scene.Panorama, error) {
	file, err := hdrfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.CubeMap {
		return nil, fmt.Errorf("%s: it is a cube map; make it equirectangular, as exrenvmap -l does", path)
	}
	builder := pbr.NewPanoramaBuilder(file.Width, file.Height)
	if err := file.Rows(ctx, progress, builder.AddRow); err != nil {
		return nil, err
	}
	panorama, err := scene.NewPanorama(builder.Image())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if file.Width*file.Height > manyPixels {
		debug.FreeOSMemory()
	}
	return panorama, nil
}

// After reading this many pixels, the decoder's memory is given back at once, before the driver makes its copy.
const manyPixels = 4096 * 2048

// loadSky gives the scene the panorama that is asked for. A scene with no sky of its own gets the usual one.
func (s *Stage) loadSky(ctx context.Context) (err error) {
	e := &s.Scene.Environment
	if s.options.Environment != "" {
		s.sky.Path, s.sky.Where = s.options.Environment, ""
	}
	if s.sky.Path == "" {
		s.warnOfSky(s.sky.Idle, "there is no panorama")
		if !s.sky.Colored {
			if s.outdoors == nil {
				s.outdoors = new(scene.Outdoors())
			}
			usual := s.outdoors
			e.Panorama, e.PlainBackground = usual.Panorama, true
			if !s.sky.AmbientGiven {
				e.Ambient = usual.Ambient
			}
		}
		return nil
	}
	if s.options.Environment == "" {
		s.warnOfSky(s.sky.Covered, "the panorama is the background")
	}
	s.Files = append(s.Files, s.sky.Path)
	s.options.startTask("reading the sky")
	if s.panorama == nil {
		s.panorama, err = loadPanorama(ctx, s.sky.Path, s.options.Progress)
	}
	if e.Panorama = s.panorama; err != nil && s.sky.Where != "" {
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
	var err error
	if s.added.skySun, err = s.Scene.AddLight(sun); err != nil {
		return fmt.Errorf("%s: %w", s.sky.Path, err)
	}
	s.Scene.Advance(0)
	return nil
}
