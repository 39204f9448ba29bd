package assets

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/scene"
)

func (s *Stage) loadSceneFile(ctx context.Context) (*scenefile.Ground, error) {
	f, err := scenefile.Read(s.name)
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
	for i := range f.Lights {
		if l := &f.Lights[i]; l.TexturePath != "" {
			if l.Texture, err = s.loadPicture(ctx, l.TexturePath); err != nil {
				return nil, fmt.Errorf("%s: %w", l.Where, err)
			}
		}
	}
	attachments, err := s.addSources(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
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
	s.shaded = slices.DeleteFunc(slices.Clone(groups), func(p placed) bool { return p.Shader == nil })
	s.named = slices.DeleteFunc(groups, func(p placed) bool { return p.Name == "" })
	return f.Ground, nil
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
func (s *Stage) addSources(f *scenefile.File) (attachments []attachment, err error) {
	for _, c := range f.Cameras {
		h, err := s.Scene.AddCamera(c.Camera)
		if err != nil {
			return nil, err
		} else if c.On != nil && c.On.Count > 0 {
			attachments = append(attachments, attachment{h, c.On, 0})
		}
	}
	for _, l := range f.Lights {
		for number := range cmp.Or(l.On, &scenefile.Attachment{Count: 1}).Count {
			h, err := s.Scene.AddLight(l.Light)
			if err != nil {
				return nil, err
			} else if l.On != nil {
				attachments = append(attachments, attachment{h, l.On, number})
			}
		}
	}
	return attachments, nil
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
		if g.On != nil || g.Name != "" || g.Shader != nil {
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

// Names are what a scene file may call the parts of a model. Each list is in the file's order, and has no repeats.
type Names struct {
	File string
	// Nodes are all the nodes that have a name. Joints are those of them that a skin is bound to.
	Nodes, Joints []string
	// Meshes and Materials are those that the chosen scene and variant show.
	Meshes, Materials []string
}

// LoadNames reads the names in a glTF file, or in each model of a scene file. A built-in scene has none.
// Of the options, only Scene and Variant apply.
func LoadNames(ctx context.Context, name string, o Options) ([]Names, error) {
	sources := []source{o.source(name)}
	if name == "" || slices.Contains(Builtins(), name) {
		return nil, nil
	} else if strings.EqualFold(filepath.Ext(name), ".toml") {
		f, err := scenefile.Read(name)
		if err != nil {
			return nil, err
		}
		sources = nil
		for i := range f.Groups {
			if g := &f.Groups[i]; g.Mesh == nil {
				from := o.sourceOf(g)
				sources = append(sources, source{path: from.path, scene: from.scene, variant: from.variant})
			}
		}
	}
	var all []Names
	for _, from := range distinct(sources) {
		f, err := gltf.Read(ctx, from.path, gltf.Options{Scene: from.scene, Variant: from.variant})
		if err != nil {
			return nil, err
		}
		all = append(all, namesOf(from.path, f.Spec.Nodes))
	}
	return all, nil
}

func namesOf(path string, nodes []scene.Node) Names {
	var names, joints, meshes, materials []string
	var skins []*scene.Skin
	for i := range nodes {
		names, skins = append(names, nodes[i].Name), append(skins, nodes[i].Skin)
		for _, mesh := range nodes[i].Meshes {
			meshes, materials = append(meshes, mesh.Name), append(materials, mesh.Material.Name)
		}
	}
	for _, skin := range distinct(skins) {
		for _, joint := range skin.Joints {
			joints = append(joints, nodes[joint].Name)
		}
	}
	return Names{path, distinct(names), distinct(joints), distinct(meshes), distinct(materials)}
}

// distinct returns a list without its repeats and its zero values.
func distinct[T comparable](list []T) (kept []T) {
	var zero T
	seen := map[T]bool{zero: true}
	for _, item := range list {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
