package assets

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/scene"
)

func (s *Stage) loadSceneFile(ctx context.Context) (*scenefile.Ground, error) {
	f, text, err := readSceneFile(s.name, s.options.Text)
	if err != nil {
		return nil, err
	}
	s.Files, s.Quality, s.Filter = []string{s.name}, f.Quality, f.Filter
	if files.Exists(f.Sky.Path) { // it is part of the scene even while another takes its place
		s.Files = append(s.Files, f.Sky.Path)
	}
	s.warn(f.Warnings...)
	s.Scene.Exposure, s.Scene.Environment, s.sky = f.Exposure, f.Environment, f.Sky
	s.Scene.ToneMapper, s.Scene.Bloom = f.ToneMapper, f.Bloom
	attachments, err := s.addSources(ctx, f)
	if err != nil {
		return nil, err
	}
	s.groups = map[scene.Handle]*scenefile.Group{}
	if err := s.giveShapesMaterials(ctx, f.Groups); err != nil {
		return nil, err
	}
	models, groups := map[source]*scene.Model{}, make([]placed, len(f.Groups))
	for i := range f.Groups {
		g := &f.Groups[i]
		from := s.options.sourceOf(g)
		if g.Mesh == nil && models[from] == nil {
			if models[from], err = s.readModel(ctx, from); err != nil {
				return nil, fmt.Errorf("%s: %w", g.Where, err)
			}
			if s.emptyModel != "" && g.NoLights && g.NoCameras { // it was meant to show something
				s.warn(g.Where + ": " + s.emptyModel)
			}
			s.emptyModel = ""
		}
		groups[i] = placed{Group: g, model: models[from]}
		if err := s.addGroup(ctx, &groups[i]); err != nil {
			return nil, err
		}
		for number := 0; g.On != nil && number < g.Count; number++ {
			attachments = append(attachments, attachment{groups[i].copies[number], g.On, number})
		}
	}
	for _, a := range attachments {
		if err := s.attach(a, groups); err != nil {
			return nil, err
		}
	}
	if s.options.Editable {
		s.Document = &Document{Path: s.name, stage: s, text: text, file: f, groups: slices.Clone(groups)}
	}
	s.shaded = slices.DeleteFunc(slices.Clone(groups), func(p placed) bool { return p.Shader == nil })
	s.named = slices.DeleteFunc(groups, func(p placed) bool { return p.Name == "" })
	return f.Ground, nil
}

// readSceneFile reads the file, unless its text is given.
func readSceneFile(path string, text []byte) (f *scenefile.File, _ []byte, err error) {
	if text == nil {
		if text, err = scenefile.ReadText(path); err != nil {
			return nil, nil, err
		}
	}
	f, err = scenefile.Parse(path, text)
	return f, text, err
}

// sourceOf returns the glTF file of a group of models, and what is chosen of it.
func (o *Options) sourceOf(g *scenefile.Group) source {
	return source{
		g.Path, g.Scene, cmp.Or(g.Variant, o.Variant), joinFiles(g.ClipFiles), joinMap(g.JointMap), g.RootMotion,
		g.RootJoint,
	}
}

// addSources adds the cameras and the lights. An attached light has a copy for each of the model's, and a camera
// rides on the first.
func (s *Stage) addSources(ctx context.Context, f *scenefile.File) (attachments []attachment, err error) {
	s.lights, s.cameras = nil, nil
	for _, c := range f.Cameras {
		h, err := s.Scene.AddCamera(c.Camera)
		if s.cameras = append(s.cameras, h); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		} else if c.On != nil && c.On.Count > 0 {
			attachments = append(attachments, attachment{h, c.On, 0})
		}
	}
	for i := range f.Lights {
		l := &f.Lights[i]
		if err := s.loadTexture(ctx, l); err != nil {
			return nil, err
		}
		for number := range copiesOf(l) {
			h, err := s.Scene.AddLight(l.Light)
			if s.lights = append(s.lights, h); err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			} else if l.On != nil {
				attachments = append(attachments, attachment{h, l.On, number})
			}
			_ = s.Scene.SetHidden(h, l.Hidden) // it exists
		}
	}
	return attachments, nil
}

func copiesOf(l *scenefile.Light) int { return cmp.Or(l.On, &scenefile.Attachment{Count: 1}).Count }

func (s *Stage) loadTexture(ctx context.Context, l *scenefile.Light) (err error) {
	if l.TexturePath == "" {
		return nil
	} else if l.Texture, err = s.loadPicture(ctx, l.TexturePath); err != nil {
		return fmt.Errorf("%s: %w", l.Where, err)
	}
	return nil
}

// giveShapesMaterials gives each shape a mesh with its material. Equal shapes get the same one, so they are drawn
// together, and all of a kind share their vertices and their detail.
func (s *Stage) giveShapesMaterials(ctx context.Context, groups []scenefile.Group) error {
	type look struct {
		kind     *scene.Mesh
		material scene.Material
	}
	dressed := map[look]*scene.Mesh{}
	for i := range groups {
		g := &groups[i]
		if g.Mesh == nil {
			continue
		}
		if g.Mesh.Material == nil {
			g.Mesh.Material = scene.Matte(1, 1, 1)
			if err := s.prepare(ctx, []*scene.Mesh{g.Mesh}); err != nil {
				return err
			}
		}
		key := look{g.Mesh, g.Material}
		if dressed[key] == nil {
			dressed[key] = new(*g.Mesh)
			dressed[key].Material = new(g.Material)
		}
		g.Mesh = dressed[key]
	}
	return nil
}

// addGroup places the copies of a model or, if that is nil, of a shape.
func (s *Stage) addGroup(ctx context.Context, p *placed) error {
	g, m := p.Group, p.model
	a := scene.Actor{
		Model: m, NoCast: g.NoCast, NoReceive: g.NoReceive, NoLights: g.NoLights, NoCameras: g.NoCameras,
		Travels: g.Travels,
	}
	var length float64
	var err error
	if m != nil {
		if a.Animation, length, err = schedule(g, m); err != nil {
			return err
		}
		err = s.Scene.Fits(m, g.Count)
	}
	for i := 0; i < g.Count && err == nil; i++ {
		a.Transform, a.Motion = g.Place(i)
		phase := g.Start + scenefile.Phase(i)
		a.Animation.Offset = phase * length
		if a.Model == nil && a.Motion != nil {
			root := scene.Node{Joint: anim.Joint{Parent: anim.NoParent}, Meshes: []*scene.Mesh{g.Mesh}}
			a.Model, err = scene.NewModel(scene.ModelSpec{Nodes: []scene.Node{root}})
		}
		var h scene.Handle
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case a.Model != nil:
			h, err = s.addActor(a, phase)
		case err == nil:
			h, err = s.Scene.Add(scene.Instance{
				Mesh: g.Mesh, Transform: a.Transform, NoCast: g.NoCast, NoReceive: g.NoReceive,
			})
		}
		if g.On != nil || g.Name != "" || g.Shader != nil || s.options.Editable {
			p.copies = append(p.copies, h)
		}
		if err == nil {
			err = s.tintAndHide(h, g)
		}
		if g.CastGiven || len(g.NodeCasts) > 0 {
			s.groups[h] = g
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", g.Where, err)
	}
	return nil
}

// schedule returns a group's animation, and the length that its phases are shares of.
func schedule(g *scenefile.Group, m *scene.Model) (a scene.Animation, length float64, err error) {
	a = scene.Animation{Period: g.Period, Speed: g.Speed, Paused: g.Speed == 0}
	clips := m.Clips()
	for _, cue := range g.Cues {
		if cue.Clip, err = pickClip(cue.Name, clips); err != nil {
			return a, 0, fmt.Errorf("%s: in %s, %w", cue.Where, g.Path, err)
		}
		a.Cues = append(a.Cues, cue.Cue)
	}
	if len(a.Cues) == 0 {
		a.Cues = scene.Loop(m.DefaultClip()).Cues
	}
	return a, cmp.Or(g.Period, duration(m, a.Cues[0].Clip)), nil
}

// NameOf returns the name that the scene file gives to the model or shape of which a handle is a copy, or "".
// It searches all the named copies, so it suits a click and not a loop.
func (s *Stage) NameOf(h scene.Handle) string {
	for _, p := range s.named {
		if slices.Contains(p.copies, h) {
			return p.Name
		}
	}
	return ""
}
