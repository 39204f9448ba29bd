package testbed

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// maxPixels bounds --size, at four times an 8K picture.
const maxPixels = 1 << 27

// flags are those that several commands share.
type flags struct {
	session.Settings
	session.Tracing
	output    string
	truthPath string
	json      bool
	given     func(flag string) bool
	chosen    []func() error // applies each choice, once --shaders has had its say in what there is to choose
}

// A value is a flag that checks itself.
type value struct {
	kind, text string
	set        func(string) error
}

func (v *value) Type() string          { return v.kind }
func (v *value) String() string        { return v.text }
func (v *value) Set(text string) error { return v.set(text) }

func (f *flags) choiceFlag(c *cobra.Command, choice session.Choice) {
	choose := func(text string) error {
		values := choice.Values(&f.Settings)
		i := words.Choose(text, values)
		if i < 0 {
			hint := map[string]string{"filter": "; for your own, give its folder to --shaders"}[choice.Name]
			return usage("invalid argument %q for \"--%s\" flag: it must be one of: %s%s", text, choice.Name,
				strings.Join(values, ", "), hint)
		}
		if choice.Set(&f.Settings, i); choice.Given != nil {
			choice.Given(&f.Settings)
		}
		return nil
	}
	values := choice.Values(&f.Settings)
	c.Flags().Var(&value{kind: "name", set: func(text string) error {
		f.chosen = append(f.chosen, func() error { return choose(text) })
		return nil
	}}, choice.Name, choice.Usage+": "+strings.Join(values, ", "))
	_ = c.RegisterFlagCompletionFunc(choice.Name,
		cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// applyChoices follows the parsing of the flags.
func (a *app) applyChoices() error {
	set, err := a.LoadShaders()
	if err != nil {
		return err
	}
	a.shaderPaths = set.Paths()
	for _, choose := range a.chosen {
		if err := choose(); err != nil {
			a.warn(set.Warnings()) // a misnamed file may be why
			return err
		}
	}
	return nil
}

// numberFlag leaves the default in to.
func numberFlag[T int | uint32 | float64](c *cobra.Command, to *T, name, usage string, least, most T) {
	v := &value{kind: "number", set: func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !(x >= float64(least) && x <= float64(most)) {
			return fmt.Errorf("it must be a number from %v to %v", least, most)
		}
		*to = T(x)
		if float64(*to) != x {
			return errors.New("it must be a whole number")
		}
		return nil
	}}
	if *to != 0 {
		v.text = fmt.Sprint(*to)
	}
	c.Flags().Var(v, name, usage)
}

// sceneFlags say what is looked at.
func (f *flags) sceneFlags(c *cobra.Command) {
	f.Frame.Width, f.Frame.Height = 1280, 720
	c.Flags().Var(&value{"WxH", "1280x720", f.setSize}, "size", "size of the picture, in pixels")
	c.Flags().StringVar(&f.Camera, "camera", "", "camera to look through, by `number or name` (default 0)")
	c.Flags().StringVar(&f.Clip, "clip", "", "clip to play, by `number or name`; or all, or none")
	c.Flags().StringVar(&f.Scene, "scene", "", "scene of a glTF file, by `number or name` (default the file's own)")
	c.Flags().StringVar(&f.Variant, "variant", "", "set of materials, by `name or number`")
}

func (f *flags) setSize(text string) error {
	across, down, _ := strings.Cut(strings.ToLower(text), "x")
	width, _ := strconv.Atoi(across)
	height, _ := strconv.Atoi(down)
	if min(width, height) < 1 || max(width, height) > render.MaxSize || width*height > maxPixels {
		return fmt.Errorf("it must be like 1280x720, with sides from 1 to %d and at most %d pixels",
			render.MaxSize, maxPixels)
	}
	f.Frame.Width, f.Frame.Height = width, height
	return nil
}

func (f *flags) timeFlag(c *cobra.Command) {
	numberFlag(c, &f.Frame.Time, "time", "time to show, in `seconds`", -1e12, 1e12)
}

func (f *flags) lightFlag(c *cobra.Command, usage string) {
	numberFlag(c, &f.Frame.Light, "light", usage, 0, math.MaxInt32)
}

func (f *flags) viewFlag(c *cobra.Command) {
	f.choiceFlag(c, session.View())
	f.lightFlag(c, "light that a debug view shows, by number (default 0)")
}

// drawFlags say how it is drawn.
func (f *flags) drawFlags(c *cobra.Command) {
	for _, choice := range session.Choices() {
		f.choiceFlag(c, choice)
	}
	f.choiceFlag(c, session.ToneMapper())
	c.Flags().Var(&value{kind: "number", set: func(text string) error {
		x, err := strconv.ParseFloat(text, 32)
		if f.Bloom = new(float32(x)); err != nil || !(x >= 0 && x <= 1) {
			return errors.New("it must be a share from 0 to 1, such as 0.04")
		}
		return nil
	}}, "bloom", "share of the light that is spread round each pixel (default 0)")
	numberFlag(c, &f.LightSize, "light-size",
		"diameter of every light: degrees for a sun, else metres", 0, 90)
	c.Flags().StringVar(&f.Environment, "environment", "",
		"light it with the panorama in this .hdr, .exr or .pfm `file`")
	exposure := &value{kind: "number", set: func(text string) error {
		x, err := strconv.ParseFloat(text, 32)
		f.Frame.Exposure = float32(x)
		if err != nil || !(x >= 1e-9 && x <= 1e9) {
			return errors.New("it must be a factor from 1e-9 to 1e9: 2 is one stop more")
		}
		return nil
	}}
	c.Flags().Var(exposure, "exposure", "multiply the whole linear picture by this (default 1)")
	numberFlag(c, &f.Frame.Samples, "msaa", "`samples` to a pixel (default by quality: 4, 2 or 1)", 0, 64)
	numberFlag(c, &f.ImageBudget, "image-budget",
		"`megabytes` of textures past which they are scaled down (default 1024)", 1, 1<<20)
	f.driverFlags(c)
	c.Flags().BoolVar(&f.CheckIndex, "check-index", false, "compare every query of the spatial index with brute force")
	switches := session.Switches()
	c.Flags().Var(&value{kind: "names", set: func(text string) error {
		for _, name := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' }) {
			i := words.Choose(name, switches)
			if i < 0 {
				return fmt.Errorf("there is no optimisation %q; %s", name, words.Suggest(name, switches))
			}
			f.Frame.Disable |= 1 << i
		}
		return nil
	}}, "disable", "optimisations to turn off: "+strings.Join(switches, ","))
}

// driverFlags say what it is drawn with.
func (f *flags) driverFlags(c *cobra.Command) {
	c.Flags().StringVar(&f.Shaders, "shaders", "",
		"`folder` of techniques, and of shaders to replace the built-in ones")
	c.Flags().BoolVar(&f.NoExtensions, "no-extensions", false, "keep to OpenGL 4.1, as macOS must")
	c.Flags().StringVar(&f.Device, "device", "", "GPU of a run with no window, by `number or name` (default the best)")
}

func (f *flags) outputFlag(c *cobra.Command, usage string) {
	c.Flags().StringVarP(&f.output, "output", "o", "", usage)
}

// checkPictureName also keeps a slip of the hand from overwriting a model.
func (f *flags) checkPictureName(mayBeLinear bool) error {
	if f.output == "-" {
		return usage("-o needs the name of a file; for standard output, give /dev/stdout")
	}
	switch extension := filepath.Ext(f.output); {
	case extension == "" || strings.EqualFold(extension, ".png") || mayBeLinear && session.IsLinear(f.output):
		return nil
	case mayBeLinear:
		return usage("%s: the name must end in .png, or for linear light in .exr or .pfm", f.output)
	}
	return usage("%s: this picture is written as PNG, so the name must end in .png", f.output)
}

func (f *flags) jsonFlag(c *cobra.Command) {
	c.Flags().BoolVar(&f.json, "json", false, "print one line of JSON")
}

func completeScene(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	names := slices.DeleteFunc(assets.Builtins(), func(name string) bool {
		return !strings.HasPrefix(name, typed)
	})
	if typed != "" && len(names) > 0 {
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	return []string{"glb", "gltf", "toml"}, cobra.ShellCompDirectiveFilterFileExt
}
