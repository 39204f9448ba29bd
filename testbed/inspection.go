package testbed

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/scene"
)

// An inspection is the output of inspect. Matrices are column-major.
type inspection struct {
	Triangles  int                   `json:"triangles"`
	Instances  int                   `json:"instances"`
	Materials  int                   `json:"materials"`
	Bounds     *boundsInfo           `json:"bounds"` // null with no triangle
	Clips      []clipInfo            `json:"clips"`
	Nodes      map[string]mgl32.Mat4 `json:"nodes"`
	Camera     *cameraInfo           `json:"camera"` // the chosen one, or null
	Cameras    []cameraInfo          `json:"cameras"`
	Lights     []lightInfo           `json:"lights"`
	Fog        *fogInfo              `json:"fog,omitempty"`
	ToneMapper string                `json:"tonemap"`
	Bloom      float32               `json:"bloom"`
	Scenes     []string              `json:"scenes"`
	Variants   []string              `json:"variants"`
	Names      []namesInfo           `json:"names"`
	Warnings   []string              `json:"warnings"`
}

// A namesInfo is what a scene file may call the parts of one model.
type namesInfo struct {
	Model     string   `json:"model"`
	Nodes     []string `json:"nodes"`
	Joints    []string `json:"joints"`
	Meshes    []string `json:"meshes"`
	Materials []string `json:"materials"`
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
	Size      []float32  `json:"size,omitempty"` // of a rectangle
	Projects  bool       `json:"projects,omitempty"`
}

type fogInfo struct {
	Density    float32    `json:"density"`
	Color      mgl32.Vec3 `json:"color"`
	Anisotropy float32    `json:"anisotropy"`
	Height     float32    `json:"height"`
	Falloff    float32    `json:"falloff"`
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
		if l.Size != nil {
			where += fmt.Sprintf(", %.4g x %.4g m", l.Size[0], l.Size[1])
		} else if l.Projects {
			where += ", with a texture"
		}
		fmt.Fprintf(w, "  %d\t%s\t%s\tintensity %.4g\t%s\n", l.Index, name(l.Name), l.Type, l.Intensity, where)
	}
	if f := in.Fog; f != nil {
		fmt.Fprintf(w, "\nfog: density %.4g, anisotropy %.2g, falloff %.4g\n", f.Density, f.Anisotropy, f.Falloff)
	}
	fmt.Fprintf(w, "\nclips: %d\n", len(in.Clips))
	for _, c := range in.Clips {
		if c.Index == 0 && in.Clips[0].Model != in.Clips[len(in.Clips)-1].Model {
			fmt.Fprintf(w, " of %s\n", name(c.Model))
		}
		fmt.Fprintf(w, "  %d\t%s\t%.3f s\t%.1f KB\t%d tracks, %d%% constant\n",
			c.Index, name(c.Name), c.Duration, float64(c.Bytes)/1000, c.Tracks, 100*c.Constant/max(c.Tracks, 1))
	}
	for _, choice := range []struct {
		what  string
		names []string
		least int // that are worth listing
	}{{"scenes", in.Scenes, 2}, {"variants", in.Variants, 1}} {
		if len(choice.names) >= choice.least {
			fmt.Fprintf(w, "\n%s: %d\n", choice.what, len(choice.names))
			for i, text := range choice.names {
				fmt.Fprintf(w, "  %d\t%s\n", i, name(text))
			}
		}
	}
	printNames(w, in.Names)
	fmt.Fprintf(w, "\nwarnings: %d\n", len(in.Warnings))
	for _, warning := range in.Warnings {
		fmt.Fprintf(w, "  %s\n", words.Printable(warning))
	}
	return w.Flush()
}

// The text lists so many models, and so many names of each kind, which is enough for a detailed skeleton.
const maxListedModels, maxListedNames = 20, 200

func printNames(w io.Writer, models []namesInfo) {
	for _, m := range models[:min(len(models), maxListedModels)] {
		isJoint := map[string]bool{}
		for _, name := range m.Joints {
			isJoint[name] = true
		}
		others := slices.DeleteFunc(slices.Clone(m.Nodes), func(name string) bool { return isJoint[name] })
		fmt.Fprintf(w, "\nnames in %s\n", words.Line(m.Model))
		if len(m.Joints) > 0 {
			printList(w, "joints", m.Joints)
			printList(w, "other nodes", others)
		} else {
			printList(w, "nodes", others)
		}
		printList(w, "meshes", m.Meshes)
		printList(w, "materials", m.Materials)
	}
	if more := len(models) - maxListedModels; more > 0 {
		fmt.Fprintf(w, "\n--json also lists the names in %d more models\n", more)
	}
}

// printList fills lines with names, in quotes as a scene file has them.
func printList(w io.Writer, what string, names []string) {
	const columns, maxNameLength, indent = 100, 200, "\n   "
	fmt.Fprintf(w, "  %s: %d", what, len(names))
	column := columns
	for _, name := range names[:min(len(names), maxListedNames)] {
		text := fmt.Sprintf(" %.*q", maxNameLength, name)
		if utf8.RuneCountInString(name) > maxNameLength {
			text += "..."
		}
		width := utf8.RuneCountInString(text)
		if column+width > columns {
			fmt.Fprint(w, indent)
			column = len(indent)
		}
		fmt.Fprint(w, text)
		column += width
	}
	if more := len(names) - maxListedNames; more > 0 {
		fmt.Fprintf(w, "%s and %d more, which --json lists", indent, more)
	}
	fmt.Fprintln(w)
}
