package testbed

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/gpu/window"
)

func (a *app) windowCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   a.name + " [SCENE]",
		Short: "A multithreaded shadow-pass renderer",
		Long: `A multithreaded shadow-pass renderer. With no command it opens a window; press H there for the keys.

SCENE is a .glb, .gltf or .toml file, or a built-in scene: demo (the default), crowd or level.`,
		Example: `  %[1]s
  %[1]s Fox.glb --clip Run
  %[1]s render town.toml -o town.png
  %[1]s bench crowd --sweep`,
		SuggestionsMinimumDistance: 2,
	}
	a.sceneCommand(c, func(ctx context.Context, name string) error {
		near := c.SuggestionsFor(name)
		if name != "" && len(near) > 0 && !files.Exists(name) && !slices.Contains(assets.Builtins(), name) {
			return usage("there is no command or file %q; did you mean %q?", name, near[0])
		}
		err := a.openWindow(ctx, name)
		if !errors.Is(err, window.ErrNoDisplay) {
			return err
		}
		a.output = a.name + ".png"
		if err := a.declareOutputs(nil, outputFile("with no display, the picture", a.output)); err != nil {
			return err
		}
		a.say("%v", err)
		if err = a.render(ctx, name, sequence{}, false); err == nil {
			a.say("the picture is in %s instead", a.output)
		}
		return err
	})
	a.sceneFlags(c)
	a.timeFlag(c)
	a.viewFlag(c)
	a.drawFlags(c)
	return c
}
