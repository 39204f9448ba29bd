package assets

import (
	"errors"
	"fmt"

	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/scene"
)

// Play loops a clip on every model that has it, each keeping its phase. The clip is a number,
// a name, "all" or "none"; "" brings back what the scene came with. It fails if no model has it.
func (s *Stage) Play(clip string) error {
	clips := map[*scene.Model]int{}
	_, missing := pickClip(clip, nil)
	for _, named := range s.Models {
		if index, err := pickClip(clip, named.Model.Clips()); err == nil {
			clips[named.Model] = index
		} else {
			missing = err
		}
	}
	if clip != "" && len(clips) == 0 && missing != nil {
		return fmt.Errorf("%s: %w", s.name, missing)
	}
	for _, a := range s.actors {
		if index, ok := clips[a.Model]; ok && clip != "" {
			a.Animation.Cues, a.Animation.Period = scene.Loop(index).Cues, 0
			if a.Phase != 0 {
				a.Animation.Offset = a.Phase * duration(a.Model, index)
			}
		}
		err := s.Scene.Play(a.Handle, a.Animation)
		if err == nil && a.Mix != nil && clip == "" {
			err = s.Scene.FadeTo(a.Handle, *a.Mix, 0)
		}
		if err != nil && !errors.Is(err, scene.ErrStale) {
			return err
		}
	}
	return nil
}

func pickClip(text string, clips []scene.ClipInfo) (int, error) {
	names := make([]string, len(clips))
	for i, c := range clips {
		names[i] = c.Name
	}
	if special, ok := map[string]int{"all": scene.AllClips, "none": scene.RestPose}[text]; ok {
		return special, nil
	}
	return words.Pick("clip", text, names)
}

func duration(m *scene.Model, clip int) (seconds float64) {
	for i, info := range m.Clips() {
		if clip == i || clip == scene.AllClips {
			seconds = max(seconds, float64(info.Duration))
		}
	}
	return seconds
}
