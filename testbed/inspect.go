package testbed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
)

// An inspection is the output of inspect. Matrices are column-major.
type inspection struct {
	Triangles int                   `json:"triangles"`
	Instances int                   `json:"instances"`
	Materials int                   `json:"materials"`
	Bounds    *boundsInfo           `json:"bounds"` // null with no triangle
	Clips     []clipInfo            `json:"clips"`
	Nodes     map[string]mgl32.Mat4 `json:"nodes"`
	Camera    *cameraInfo           `json:"camera"` // the chosen one, or null
	Cameras   []cameraInfo          `json:"cameras"`
	Lights    []lightInfo           `json:"lights"`
	Warnings  []string              `json:"warnings"`
}

type boundsInfo struct {
	Min mgl32.Vec3 `json:"min"`
	Max mgl32.Vec3 `json:"max"`
}

type clipInfo struct {
	Index    int     `json:"index"`
	Name     string  `json:"name"`
	Duration float32 `json:"duration"`
	Model    string  `json:"model"`
	Bytes    int     `json:"bytes"`
	Tracks   int     `json:"tracks"`
	Constant int     `json:"constant_tracks"`
}

type cameraInfo struct {
	Index      int        `json:"index"`
	Name       string     `json:"name"`
	World      mgl32.Mat4 `json:"world"`
	View       mgl32.Mat4 `json:"view"`
	Projection mgl32.Mat4 `json:"projection"`
	lens       string
}

type lightInfo struct {
	Index     int        `json:"index"`
	Name      string     `json:"name"`
	Type      string     `json:"type"`
	Position  mgl32.Vec3 `json:"position"`
	Direction mgl32.Vec3 `json:"direction"`
	Color     mgl32.Vec3 `json:"color"`
	Intensity float32    `json:"intensity"`
	Range     float32    `json:"range,omitempty"`
	Inner     float32    `json:"inner_angle,omitempty"` // degrees
	Outer     float32    `json:"outer_angle,omitempty"`
}

func (a *app) inspectCommand() *cobra.Command {
	c := a.sceneCommand(&cobra.Command{
		Use: "inspect [SCENE]", Short: "Describe a scene, without OpenGL",
		Example: `  %[1]s inspect Fox.glb
  %[1]s inspect Fox.glb --clip Run --time 0.3 --json`,
	}, func(ctx context.Context, name string) error {
		a.Clip = cmp.Or(a.Clip, "none")
		stage, frame, err := a.load(ctx, name, assets.Options{NoImages: true, Bare: true})
		if err != nil {
			return err
		}
		in := inspect(stage, frame)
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
	in := inspection{Clips: []clipInfo{}, Nodes: map[string]mgl32.Mat4{}, Cameras: []cameraInfo{}, Lights: []lightInfo{}, Warnings: append([]string{}, stage.Warnings...)}
	bounds, materials := geom.EmptyBox(), map[*scene.Material]bool{}
	for surface := range s.Surfaces() {
		box := surface.Bounds()
		bounds.Add(&box)
		in.Instances, in.Triangles, materials[surface.Mesh.Material] = in.Instances+1, in.Triangles+len(surface.Mesh.Indices)/3, true
	}
	if in.Materials = len(materials); !bounds.Empty() {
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
		world, lens := c.Transform.Mat4(), fmt.Sprintf("perspective, %.4g°", mgl32.RadToDeg(c.FOV))
		if c.Height > 0 {
			lens = fmt.Sprintf("orthographic, %.4g m", c.Height)
		}
		in.Cameras = append(in.Cameras, cameraInfo{i, c.Name, world, world.Inv(), c.Projection(float32(f.Width) / float32(f.Height)), lens})
	}
	if len(in.Cameras) > 0 {
		in.Camera = &in.Cameras[f.Camera]
	}
	for i, l := range s.Lights() {
		info := lightInfo{i, l.Name, l.Kind.String(), l.Transform.Position(), l.Direction(), l.Color, l.Intensity, l.Range, 0, 0}
		if l.Kind == scene.Spot {
			info.Inner, info.Outer = mgl32.RadToDeg(l.InnerCone), mgl32.RadToDeg(l.OuterCone)
		}
		in.Lights = append(in.Lights, info)
	}
	return in
}

// addNodes poses the whole node tree of a glTF file, which a scene keeps only in pieces.
func (in *inspection) addNodes(ctx context.Context, path, clip string, t float64) error {
	skeleton, clips, err := assets.LoadAnimation(ctx, path)
	if err != nil {
		return err
	}
	var pose anim.Pose
	skeleton.Rest(&pose)
	if clip == "all" {
		sampleAll(&pose, clips, t)
	} else if clip != "none" {
		names := make([]string, len(clips))
		for i, c := range clips {
			names[i] = c.Name()
		}
		index, err := words.Pick("clip", clip, names)
		if err != nil {
			return err
		}
		clips[index].Sample(&pose, clips[index].Loop(t))
	}
	matrices := make([]geom.Affine, skeleton.Len())
	pose.Matrices(matrices, nil)
	for i, m := range matrices {
		in.Nodes[strconv.Itoa(i)] = m.Mat4()
	}
	return nil
}

// sampleAll gives each channel of the rest pose to the first clip that changes it.
func sampleAll(pose *anim.Pose, clips []*anim.Clip, t float64) {
	var one anim.Pose
	for _, clip := range slices.Backward(clips) {
		longest := slices.MaxFunc(clips, func(a, b *anim.Clip) int { return cmp.Compare(a.Duration(), b.Duration()) })
		clip.Sample(&one, longest.Loop(t))
		for joint := range clip.Skeleton().Len() {
			rest, sampled, local := clip.Skeleton().Joint(joint).Rest, one.Local(joint), pose.Local(joint)
			if sampled.Translation != rest.Translation {
				local.Translation = sampled.Translation
			}
			if sampled.Rotation != rest.Rotation {
				local.Rotation = sampled.Rotation
			}
			if sampled.Scale != rest.Scale {
				local.Scale = sampled.Scale
			}
			pose.SetLocal(joint, local)
		}
	}
}

func (a *app) printInspection(in inspection) error {
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	point := func(v mgl32.Vec3) string { return fmt.Sprintf("(%.5g, %.5g, %.5g)", v[0]+0, v[1]+0, v[2]+0) }
	name := func(text string) string { return strings.Trim(strconv.QuoteToGraphic(words.Printable(text)), `"`) }
	fmt.Fprintf(w, "triangles\t%d\ninstances\t%d\nmaterials\t%d\n", in.Triangles, in.Instances, in.Materials)
	if b := in.Bounds; b != nil {
		fmt.Fprintf(w, "bounds\t%s to %s\nsize\t%s\n", point(b.Min), point(b.Max), point(b.Max.Sub(b.Min)))
	}
	fmt.Fprintf(w, "\ncameras: %d\n", len(in.Cameras))
	for _, c := range in.Cameras {
		fmt.Fprintf(w, "  %d\t%s\t%s\tat %s\n", c.Index, name(c.Name), c.lens, point(c.World.Col(3).Vec3()))
	}
	fmt.Fprintf(w, "\nlights: %d\n", len(in.Lights))
	for _, l := range in.Lights {
		where := "at " + point(l.Position)
		if l.Type == scene.Sun.String() {
			where = "along " + point(l.Direction)
		} else if l.Range > 0 {
			where += fmt.Sprintf(", range %.4g", l.Range)
		}
		fmt.Fprintf(w, "  %d\t%s\t%s\tintensity %.4g\t%s\n", l.Index, name(l.Name), l.Type, l.Intensity, where)
	}
	fmt.Fprintf(w, "\nclips: %d\n", len(in.Clips))
	for _, c := range in.Clips {
		if c.Index == 0 && in.Clips[0].Model != in.Clips[len(in.Clips)-1].Model {
			fmt.Fprintf(w, " of %s\n", name(c.Model))
		}
		fmt.Fprintf(w, "  %d\t%s\t%.3f s\t%.1f KB\t%d tracks, %d%% constant\n", c.Index, name(c.Name), c.Duration, float64(c.Bytes)/1000, c.Tracks, 100*c.Constant/max(c.Tracks, 1))
	}
	fmt.Fprintf(w, "\nwarnings: %d\n", len(in.Warnings))
	for _, warning := range in.Warnings {
		fmt.Fprintf(w, "  %s\n", words.Printable(warning))
	}
	return w.Flush()
}
