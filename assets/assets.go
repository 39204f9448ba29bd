// Package assets turns glTF files, scene files and the built-in scenes into scenes.
// It needs neither cgo nor a GPU.
//
// [Load] gives a scene that is ready to draw. [LoadModel] gives a model to place in a scene
// of your own, and [LoadAnimation] only a skeleton and its clips. Only regular files are
// read, and nothing is fetched from a network. Errors and warnings name the file.
package assets

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/assets/internal/builtin"
	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/assets/internal/images"
	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/scene"
)

// Options control loading. The zero value is fine.
type Options struct {
	// ImageBudget is the bytes of decoded pixels to keep, before mipmaps. Past it the largest
	// images are halved, with a warning. The default is 1 GiB.
	ImageBudget int64
	// NoImages checks the images' headers but leaves the materials without them.
	NoImages bool
	// Unprepared saves the time of [scene.Mesh.Prepared], for a scene that is not to be rasterised.
	Unprepared bool
	// Bare adds no camera, light or ground to a scene that lacks them.
	Bare bool
	// TrueUnits leaves out the automatic exposure, so that a linear picture holds radiance in the lights' own units.
	TrueUnits bool
	// Editable gives the stage of a file a [Document].
	Editable bool
	// Text, if set, is read in place of the scene file, which need not exist.
	Text []byte
	// Clip, if set, is passed to [Stage.Play] before any camera is framed.
	Clip string
	// Scene picks one of a glTF file's scenes, by name or number. The default is the file's own choice.
	Scene string
	// Variant picks a set of materials, by name or number, in each model that has it. One of them must.
	Variant string
	// ClipFiles, for a glTF file, names others whose clips are added to its own by [scene.ModelSpec.Borrow].
	// A clip that is alone in its file takes the file's name, if its own is not of use.
	ClipFiles []string
	// JointMap takes the names of joints in those files to the model's, where they differ.
	JointMap map[string]string
	// RootMotion and RootJoint, for a glTF file, are as in [scene.ModelSpec].
	RootMotion bool
	RootJoint  string
	// Environment, if set, is a file for [LoadPanorama], which takes the place of the scene's sky.
	Environment string
	// Aspect is the picture's width over its height, for a camera that frames the scene. The default is 16/9.
	Aspect float32
	// Progress, if set, is told how far the present task is, by one goroutine at a time. It counts the triangles that
	// have been prepared, the images that have been decoded, or the rows of the sky that have been read.
	Progress func(done, total int)
	// StartTask, if set, is told the name of each task before Progress counts it, such as "decoding images".
	StartTask func(name string)
}

// A Stage is a loaded scene, and what is known of it.
type Stage struct {
	Scene *scene.Scene
	// Files are those that it was made from, or looked for: the ones to watch for changes.
	Files []string
	// Models are those of its files, each once, or a built-in scene's figures.
	Models []NamedModel
	// Warnings say what will not look as the file meant. Notes say what was added.
	Warnings, Notes []string
	// Quality and Filter are the scene file's shadow settings, as the flags spell them, or empty.
	Quality, Filter string

	// Scenes names those of a glTF file, and Variants the sets of materials that the models have.
	Scenes, Variants []string
	// Document is nil unless the stage is of a file, and [Options.Editable] was set.
	Document *Document

	name            string
	options         Options
	warned          map[string]bool
	sky             scenefile.Sky
	variantUsed     bool
	triangles       int    // that have been prepared
	emptyModel      string // why a model shows nothing, if one does not
	added           furnishings
	panorama        *scene.Panorama    // that sky.Path names
	outdoors        *scene.Environment // the usual sky, once it has been needed
	lights, cameras []scene.Handle     // of a scene file, with their copies
	recast          map[uint32]bool    // the instances that cast otherwise than they were added to, and how that was
	actors          []builtin.Actor
	images          []images.Request
	named, shaded   []placed
	pictures        map[string]*image.NRGBA           // that a scene file names
	groups          map[scene.Handle]*scenefile.Group // those that say what casts
}

// A NamedModel is a model and the file that it came from.
type NamedModel struct {
	Name  string
	Model *scene.Model
}

// Builtins lists the names of the built-in scenes. The first is the demo.
func Builtins() []string { return builtin.Names() }

// Load loads a .glb, .gltf or .toml file, or a built-in scene; "" is the demo. A glTF file
// plays its [scene.Model.DefaultClip] in a loop. A scene with no camera is framed, and one
// with no light or panorama gets a sun and a ground. Unless the file gives an exposure, it gets one
// that suits its lights. A sky dome does not block the sun, a bulb its lamp, nor an outline its figure. The
// scene comes back advanced to time 0.
func Load(ctx context.Context, name string, o Options) (*Stage, error) {
	s := newStage(cmp.Or(name, Builtins()[0]), o)
	var ground *scenefile.Ground
	var err error
	switch extension := filepath.Ext(s.name); {
	case slices.Contains(Builtins(), s.name):
		err = s.loadBuiltin(ctx)
	case strings.EqualFold(extension, ".toml"):
		ground, err = s.loadSceneFile(ctx)
	case extension == "" && !files.Exists(name):
		near, _ := filepath.Glob(name + ".[gt][lo]*") // a name that is not a pattern has no match
		err = fmt.Errorf("%s: there is no such file or built-in scene; %s",
			name, words.Suggest(name, append(near, Builtins()...)))
	default:
		err = s.loadGLTF(ctx)
	}
	if err == nil {
		err = s.checkChoices()
	}
	if err == nil && o.Clip != "" {
		err = s.Play(o.Clip)
	}
	if err == nil {
		err = s.decodeImages(ctx)
	}
	if err == nil {
		err = s.loadShaders(ctx)
	}
	if err == nil {
		err = s.loadSky(ctx)
	}
	if err == nil {
		err = s.settle(ctx, ground)
	}
	if err == nil && o.Editable && s.isOneModel() {
		s.documentModel()
	}
	if err != nil {
		return nil, err
	}
	s.Scene.World().KeepGaps()
	s.groups, s.options.Text = nil, nil
	if s.triangles > manyTriangles {
		debug.FreeOSMemory()
	}
	for i, note := range s.Notes {
		s.Notes[i] = words.Line(note)
	}
	slices.Sort(s.Files)
	s.Files = slices.Compact(s.Files)
	return s, nil
}

// settle works out all that follows from the rest: what is added, the exposure, and what casts.
func (s *Stage) settle(ctx context.Context, ground *scenefile.Ground) error {
	if err := s.furnish(ctx, ground); err != nil {
		return err
	} else if err := s.addSkySun(); err != nil {
		return err
	}
	return s.settleCasting()
}

func newStage(name string, o Options) *Stage {
	return &Stage{Scene: &scene.Scene{Environment: scene.Daylight()}, name: name, options: o, warned: map[string]bool{},
		pictures: map[string]*image.NRGBA{}, recast: map[uint32]bool{}}
}

func (s *Stage) loadBuiltin(ctx context.Context) (err error) {
	s.sky.Colored = true
	s.actors, err = builtin.Build(s.Scene, s.name, func(meshes []*scene.Mesh) error { return s.prepare(ctx, meshes) })
	for _, a := range s.actors {
		if named := (NamedModel{"figure", a.Model}); !slices.Contains(s.Models, named) {
			s.Models = append(s.Models, named)
		}
	}
	return err
}

func (s *Stage) loadGLTF(ctx context.Context) error {
	m, err := s.readModel(ctx, s.options.source(s.name))
	if err != nil {
		return err
	}
	h, err := s.addActor(scene.Actor{Model: m, Animation: scene.Loop(m.DefaultClip())}, 0)
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	} else if s.options.Editable {
		s.Document = &Document{stage: s, groups: []placed{{model: m, copies: []scene.Handle{h}}}}
	}
	return nil
}

func (s *Stage) addActor(a scene.Actor, phase float64) (scene.Handle, error) {
	h, err := s.Scene.AddActor(a)
	if err == nil && len(a.Animation.Cues) > 0 {
		s.actors = append(s.actors, builtin.Actor{Actor: a, Handle: h, Phase: phase})
	}
	return h, err
}

// A source is a glTF file, and what is chosen of it.
type source struct {
	path, scene, variant string
	clipFiles            string // as joinFiles writes them
	joints               string // as joinMap writes them
	rootMotion           bool
	rootJoint            string
}

func (o *Options) startTask(name string) {
	if o.StartTask != nil {
		o.StartTask(name)
	}
}

func (o *Options) source(path string) source {
	return source{path, o.Scene, o.Variant, joinFiles(o.ClipFiles), joinMap(o.JointMap), o.RootMotion, o.RootJoint}
}

func (s *Stage) readModel(ctx context.Context, from source) (*scene.Model, error) {
	path := from.path
	f, err := gltf.Read(ctx, path, gltf.Options{Scene: from.scene, Variant: from.variant})
	if err != nil {
		return nil, err
	}
	s.Files = append(s.Files, f.Sources...)
	s.warn(f.Warnings...)
	if err := s.noteChoices(from, f); err != nil {
		return nil, err
	}
	if err := s.borrowClips(ctx, &f.Spec, from); err != nil {
		return nil, err
	}
	f.Spec.RootMotion, f.Spec.RootJoint = from.rootMotion, from.rootJoint
	s.images = append(s.images, f.Images...)
	var meshes []*scene.Mesh
	for i := range f.Spec.Nodes {
		meshes = append(meshes, f.Spec.Nodes[i].Meshes...)
	}
	if err := s.prepare(ctx, meshes); err != nil {
		return nil, err
	}
	m, err := scene.NewModel(f.Spec)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.Models = append(s.Models, NamedModel{path, m})
	return m, nil
}

func (s *Stage) decodeImages(ctx context.Context) error {
	o := s.options
	o.startTask("decoding images")
	warnings, err := images.Decode(ctx, s.images, images.Options{
		Budget: cmp.Or(o.ImageBudget, 1<<30), CheckOnly: o.NoImages, Progress: o.Progress,
	})
	s.warn(warnings...)
	s.images = nil
	return err
}

// warn adds warnings that are new. Each is one line, whatever the names in it hold.
func (s *Stage) warn(warnings ...string) {
	for _, w := range warnings {
		w = words.Line(w)
		if !s.warned[w] {
			s.Warnings, s.warned[w] = append(s.Warnings, w), true
		}
	}
}
