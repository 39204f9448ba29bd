package testbed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

func (a *app) inspectCommand() *cobra.Command {
	c := a.sceneCommand(&cobra.Command{
		Use:   "inspect [SCENE]",
		Short: "Describe a scene, without OpenGL",
		Example: `  %[1]s inspect Fox.glb
  %[1]s inspect Fox.glb --clip Run --time 0.3 --json`,
	}, func(ctx context.Context, name string) error {
		a.Clip = cmp.Or(a.Clip, "none")
		stage, frame, err := a.load(ctx, name, assets.Options{NoImages: true, Unprepared: true, Bare: true})
		if err != nil {
			return err
		}
		in := inspect(stage, frame)
		if err := in.addNames(ctx, name, assets.Options{Scene: a.Scene, Variant: a.Variant}); err != nil {
			return err
		}
		if !a.json {
			return a.printInspection(in)
		}
		if len(stage.Models) == 1 && stage.Models[0].Name == name { // a glTF file
			if err := in.addNodes(ctx, name, a.Clip, frame.Time); err != nil {
				return err
			}
		}
		if err := printJSON(a, in); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	a.jsonFlag(c)
	a.sceneFlags(c)
	a.timeFlag(c)
	return c
}

func inspect(stage *assets.Stage, f render.Frame) inspection {
	s := stage.Scene
	s.Advance(f.Time)
	in := inspection{
		Clips:    []clipInfo{},
		Nodes:    map[string]mgl32.Mat4{},
		Cameras:  []cameraInfo{},
		Lights:   []lightInfo{},
		Scenes:   append([]string{}, stage.Scenes...),
		Variants: append([]string{}, stage.Variants...),
		Warnings: append([]string{}, stage.Warnings...),
	}
	bounds, materials := geom.EmptyBox(), map[*scene.Material]bool{}
	finder := s.World().NewBoundsFinder()
	for surface := range s.Surfaces() {
		box := finder.Bounds(&surface)
		if len(surface.Mesh.Indices) > 0 {
			bounds.Add(&box)
		}
		in.Instances++
		in.Triangles += len(surface.Mesh.Indices) / 3
		materials[surface.Mesh.Material] = true
	}
	in.Materials = len(materials)
	if !bounds.Empty() {
		in.Bounds = &boundsInfo{bounds.Min, bounds.Max}
	}
	for i, m := range stage.Models {
		if i > 0 && m.Name == stage.Models[i-1].Name { // a built-in figure in another outfit
			continue
		}
		for index, c := range m.Model.Clips() {
			in.Clips = append(in.Clips, clipInfo{index, c.Name, c.Duration, m.Name, c.Bytes, c.Tracks, c.Constant})
		}
	}
	for i, c := range s.Cameras() {
		world := c.Transform.Mat4()
		lens := fmt.Sprintf("perspective, %.4g°", mgl32.RadToDeg(c.FOV))
		if c.Height > 0 {
			lens = fmt.Sprintf("orthographic, %.4g m", c.Height)
		}
		in.Cameras = append(in.Cameras, cameraInfo{
			i, c.Name, world, world.Inv(), c.Projection(float32(f.Width) / float32(f.Height)), lens,
		})
	}
	if len(in.Cameras) > 0 {
		in.Camera = &in.Cameras[f.Camera]
	}
	for i, l := range s.Lights() {
		info := lightInfo{
			i, l.Name, l.Kind.String(), l.Transform.Position(), l.Direction(), l.Color, l.Intensity, l.Range, 0, 0, nil,
			l.Texture != nil,
		}
		if l.Kind == scene.Rect {
			info.Size = []float32{l.Width, l.Height}
		}
		if l.Kind == scene.Spot {
			info.Inner = mgl32.RadToDeg(l.InnerCone)
			info.Outer = mgl32.RadToDeg(l.OuterCone)
		}
		in.Lights = append(in.Lights, info)
	}
	if f := &s.Environment.Fog; f.Density > 0 {
		in.Fog = &fogInfo{f.Density, cmp.Or(f.Color, mgl32.Vec3{1, 1, 1}), f.Anisotropy, f.Height, f.Falloff}
	}
	in.ToneMapper, in.Bloom = s.ToneMapper.String(), s.Bloom
	return in
}

func (in *inspection) addNames(ctx context.Context, name string, o assets.Options) error {
	all, err := assets.LoadNames(ctx, name, o)
	list := func(names []string) []string { return append([]string{}, names...) } // never null
	in.Names = []namesInfo{}
	for _, n := range all {
		in.Names = append(in.Names, namesInfo{n.File, list(n.Nodes), list(n.Joints), list(n.Meshes), list(n.Materials)})
	}
	return err
}

// addNodes poses the whole node tree of a glTF file, which a scene keeps only in pieces.
func (in *inspection) addNodes(ctx context.Context, path, clip string, t float64) error {
	skeleton, clips, err := assets.LoadAnimation(ctx, path)
	if err != nil {
		return err
	}
	names := make([]string, len(clips))
	for i, c := range clips {
		names[i] = c.Name()
	}
	if lower := strings.ToLower(clip); (lower == "none" || lower == "all") && !slices.Contains(names, clip) {
		clip = lower
	}
	var playing *anim.Clip
	switch clip {
	case "none":
		playing = skeleton.Merge()
	case "all":
		playing = skeleton.Merge(clips...)
	default:
		index, err := words.Pick("clip", clip, names)
		if err != nil {
			return err
		}
		playing = clips[index]
	}
	var pose anim.Pose
	playing.Sample(&pose, playing.Loop(t))
	matrices := make([]geom.Affine, skeleton.Len())
	pose.Matrices(matrices, nil)
	for i, m := range matrices {
		in.Nodes[strconv.Itoa(i)] = m.Mat4()
	}
	return nil
}
