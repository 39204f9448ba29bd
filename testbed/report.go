package testbed

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/report"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// maxReportPixels bounds report, whose page holds dozens of pictures for each camera.
const maxReportPixels = 1 << 23

func (a *app) reportCommand(args []string) *cobra.Command {
	var c *cobra.Command
	c = a.sceneCommand(&cobra.Command{
		Use:   "report [SCENE...] -o OUT.html",
		Short: "Write a web page of what each filter and quality costs, and how wrong it is",
		Long: `Write one self-contained web page for some scenes. Through each of their cameras it times every filter,
technique and split scheme at every quality, and scores its shadows against the ray-traced truth.

That takes minutes on a software driver. --camera, --quality, --filter and --splits narrow it to one
of each; pcf and the fitted splits stay, to compare with.`,
		Example: `  %[1]s report town.toml ship.toml -o report.html
  %[1]s report town.toml --shaders mine --filter vsm --quality medium -o vsm.html`,
	}, func(ctx context.Context, _ string) error {
		switch extension := strings.ToLower(filepath.Ext(a.output)); {
		case a.output == "" || a.output == "-":
			return usage("name the page to write, as in: -o report.html")
		case !slices.Contains([]string{"", ".html", ".htm"}, extension):
			return usage("%s: the name must end in .html", a.output)
		case a.Frame.Width*a.Frame.Height > maxReportPixels:
			return usage("report takes at most %d pixels", maxReportPixels)
		}
		var scenes []string
		for _, typed := range c.Flags().Args() {
			scenes = append(scenes, sceneName(typed))
		}
		return a.report(ctx, scenes, strings.Join(append([]string{a.name}, args...), " "))
	})
	c.Args = cobra.ArbitraryArgs
	c.ValidArgsFunction = func(c *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeScene(c, nil, typed)
	}
	a.outputFlag(c, "`file` to write")
	a.sceneFlags(c)
	c.Flag("size").DefValue = "640x360"
	c.Flag("camera").Usage = "the only camera to look through, by `number or name`"
	c.PreRunE = func(c *cobra.Command, _ []string) error {
		if size := c.Flag("size"); !size.Changed {
			return a.setSize(size.DefValue)
		}
		return nil
	}
	a.timeFlag(c)
	a.drawFlags(c)
	return c
}

func (a *app) report(ctx context.Context, scenes []string, command string) error {
	if len(scenes) == 0 {
		scenes = assets.Builtins()[:1]
	}
	if err := a.declareOutputs(nil, outputFile("-o", a.output)); err != nil {
		return err
	}
	// A slip in the last name should not cost the minutes that the others take.
	for _, name := range scenes[1:] {
		if _, _, err := a.Load(ctx, name, assets.Options{NoImages: true, Unprepared: true}); err != nil {
			return err
		}
	}
	r, err := a.headless()
	if err != nil {
		return err
	}
	defer r.Close()
	a.warnIfBlank(r)
	page := report.Page{Program: a.name + " " + version(), Command: command, Width: a.Frame.Width,
		Height: a.Frame.Height}
	for _, name := range scenes {
		found, err := a.study(ctx, r, cmp.Or(name, assets.Builtins()[0]))
		if err != nil {
			return err
		}
		page.Scenes = append(page.Scenes, found)
	}
	return files.Write(a.output, page.Write)
}

func (a *app) study(ctx context.Context, r session.Renderer, name string) (report.Scene, error) {
	stage, frame, err := a.load(ctx, name, assets.Options{})
	if err != nil {
		return report.Scene{}, err
	}
	// The shadows are studied with no bounced light, so that one truth, with no noise, serves every quality.
	frame.Ambient = min(a.AmbientAt(render.QualityHigh), render.AmbientOccluded)
	study := report.Study{
		Renderer: r, Stage: stage, Frame: frame, Filter: session.FilterOf(&frame),
		Settings: report.Settings(&a.Settings, &frame),
	}
	for i := range stage.Scene.Cameras() {
		if a.Camera == "" || i == frame.Camera {
			study.Cameras = append(study.Cameras, i)
		}
	}
	bar := a.progress(name, study.Steps())
	defer bar.close()
	study.Progress = bar.step
	return study.Run(ctx, name)
}
