package assets

import (
	"cmp"
	"context"
	"slices"

	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/scene"
)

// Revise makes the stage show another text, in place, so that a renderer keeps what it has worked out. The lights, the
// cameras, the sky's numbers, the fog and the exposure may differ, and where models and shapes are, whether they show
// and whether they cast. For anything else it returns [ErrNeedsLoad], and changes nothing.
//
// The stage is then as if it had been loaded from the text, unless that is only a draft, as in the middle of a drag. A
// draft keeps the automatic exposure, the ground and what casts as they were.
func (d *Document) Revise(ctx context.Context, text []byte, draft bool) error {
	f, err := scenefile.Parse(d.Path, text)
	if err != nil {
		return err
	} else if !d.canRevise(f) {
		return ErrNeedsLoad
	}
	s, old, before := d.stage, d.file, d.text
	if err = d.apply(ctx, f, text, draft); err != nil { // as for a joint or a node that a model lacks
		_ = d.apply(ctx, old, before, false) // it has been shown before
	}
	slices.Sort(s.Files)
	s.Files = slices.Compact(s.Files)
	return err
}

// Check returns the mistake in a text, as far as that shows without its models.
func (d *Document) Check(text []byte) error {
	_, err := scenefile.Parse(d.Path, text)
	return err
}

func (d *Document) canRevise(f *scenefile.File) bool {
	old := d.file
	if len(f.Groups) != len(d.groups) || f.Sky.Path != old.Sky.Path || f.Quality != old.Quality ||
		f.Filter != old.Filter {
		return false
	}
	for i := range f.Groups {
		moved, remade := d.groups[i].Compare(&f.Groups[i])
		if _, motion := f.Groups[i].Place(0); remade || moved && motion != nil {
			return false
		}
	}
	return true
}

func (d *Document) apply(ctx context.Context, f *scenefile.File, text []byte, draft bool) error {
	s, old, now := d.stage, d.file, d.stage.Scene.Time()
	defer s.Scene.Advance(now)
	draft = draft && len(f.Lights) == len(old.Lights) // the first takes the place of an added sun
	d.file, d.text, s.Notes, s.sky = f, text, nil, f.Sky
	s.Scene.Environment = f.Environment
	s.warn(f.Warnings...)
	if f.ToneMapper != old.ToneMapper || f.Bloom != old.Bloom { // or else a flag may have chosen them
		s.Scene.ToneMapper, s.Scene.Bloom = f.ToneMapper, f.Bloom
	}
	if !draft || f.Exposure != old.Exposure {
		s.Scene.Exposure, s.Scene.NominalExposure, s.Scene.Metered = f.Exposure, 0, false
	}
	err := cmp.Or(s.loadSky(ctx), d.reviseGroups(), d.reviseSources(ctx, old))
	if draft || err != nil {
		return err
	}
	// Flags and filters may lend the lights a size later, so a load settles without.
	sun, lamp := s.Scene.SunSize, s.Scene.LampSize
	s.Scene.SunSize, s.Scene.LampSize = 0, 0
	err = s.settle(ctx, f.Ground)
	s.Scene.SunSize, s.Scene.LampSize, s.groups = sun, lamp, nil
	return err
}

func (d *Document) reviseGroups() (err error) {
	s := d.stage
	s.groups, s.named = map[scene.Handle]*scenefile.Group{}, nil
	for i := range d.groups {
		p, g := &d.groups[i], &d.file.Groups[i]
		moved, _ := p.Compare(g)
		for k, h := range p.copies {
			if s.groups[h] = g; moved {
				at, _ := g.Place(k)
				err = cmp.Or(err, s.Scene.Move(h, at))
			}
			if p.Hidden != g.Hidden || !slices.Equal(p.Hide, g.Hide) {
				_ = s.hide(h, p.Group, false) // if it names a part that is not there, that has been said
				err = cmp.Or(err, s.hide(h, g, true))
			}
		}
		if p.Group = g; g.Name != "" {
			s.named = append(s.named, *p)
		}
	}
	return err
}

// reviseSources sets the lights in place if they are as many as they were. Otherwise it adds them, and the cameras,
// afresh.
func (d *Document) reviseSources(ctx context.Context, old *scenefile.File) (err error) {
	s, f := d.stage, d.file
	sameLights := slices.EqualFunc(old.Lights, f.Lights, func(a, b scenefile.Light) bool { return a.On == b.On })
	sameCameras := slices.EqualFunc(old.Cameras, f.Cameras, func(a, b scenefile.Camera) bool { return a.On == b.On })
	if sameLights && sameCameras && len(s.lights) == len(f.Lights) && len(s.cameras) == len(f.Cameras) {
		for i, h := range s.lights {
			l := &f.Lights[i]
			err = cmp.Or(err, s.loadTexture(ctx, l), s.Scene.SetLight(h, l.Light), s.Scene.SetHidden(h, l.Hidden))
		}
		for i, h := range s.cameras {
			err = cmp.Or(err, s.Scene.SetCamera(h, f.Cameras[i].Camera))
		}
		return err
	}
	for _, h := range slices.Concat(s.lights, s.cameras) {
		_ = s.Scene.Remove(h) // it is stale if adding it failed
	}
	attachments, err := s.addSources(ctx, f)
	s.Scene.World().PutFirst(slices.Concat(s.lights, s.cameras))
	for _, a := range attachments {
		err = cmp.Or(err, s.attach(a, d.groups))
	}
	return err
}
