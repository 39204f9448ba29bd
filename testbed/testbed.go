// Package testbed is the whole shadowdemo program: the window, and the render, compare,
// bench, report and inspect commands. Call [Main] from your own module to get it with your own
// spatial index, shadow techniques or split schemes.
//
// Importing it locks the main goroutine to the main thread, which a window needs.
package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/cull"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/shaders"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

func init() { runtime.LockOSThread() }

// Options are what a program can plug in. The zero value is shadowdemo itself.
type Options struct {
	// Name is the program's name in help and messages.
	Name string
	// NewIndex replaces the octree. The flag --check-index compares it with brute force.
	NewIndex func() cull.Index
	// Techniques holds the GLSL of shadow techniques by name, as for [shaders.Set.WithTechnique]. They become values
	// of --filter. A file of the same name in the --shaders folder wins, so that one can be edited live.
	Techniques map[string]string
	// Splits become values of --splits.
	Splits []shadow.SplitScheme
	// Passes join every lit picture, after those in the --shaders folder.
	Passes []render.Pass
}

// Main runs the command line and exits. Call it from the main goroutine.
func Main(o Options) {
	cobra.MousetrapHelpText = "" // on Windows, a double click opens the demo
	cobra.EnableCaseInsensitive = true
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // under nohup the run is meant to outlive its terminal
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		// A second one kills the program, but not a second SIGHUP: both the shell and the terminal send one.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		cancel(errors.New("interrupted"))
	}()
	os.Exit(Run(ctx, o, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command line, and returns its exit status: 0, 1 for a failure, or 2 for wrong usage.
func Run(ctx context.Context, o Options, args []string, stdout, stderr io.Writer) int {
	o.Name = cmp.Or(o.Name, "shadowdemo")
	a := &app{name: o.Name, stdout: stdout, stderr: stderr}
	if err := a.plugIn(o); err != nil {
		a.say("%v", err)
		return 1
	}
	root := a.windowCommand()
	root.AddCommand(a.renderCommand(), a.compareCommand(), a.benchCommand(), a.reportCommand(args), a.inspectCommand(),
		a.mergeCommand(), a.checkCommand(), a.shadersCommand())
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetFlagErrorFunc(explainFlag)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	a.say("%v", err)
	_, wrongUsage := errors.AsType[usageError](err)
	if _, conflict := errors.AsType[*files.ConflictError](err); conflict || wrongUsage || !a.started {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return 2
	}
	return 1
}

type app struct {
	name string
	flags
	stdout, stderr io.Writer
	started        bool     // the command line has been accepted
	traces         bool     // the command uses the ray tracer
	shaderPaths    []string // of the files in the --shaders folder
}

// plugIn adds a program's own parts to the settings.
func (a *app) plugIn(o Options) error {
	a.CustomIndex, a.Techniques, a.Passes = o.NewIndex, o.Techniques, o.Passes
	a.Schemes = []*shadow.SplitScheme{session.Logarithmic()}
	for _, scheme := range o.Splits {
		if scheme.Name == "" || scheme.Split == nil || slices.Contains(a.SplitNames(), scheme.Name) {
			return fmt.Errorf("the split scheme %q needs a Split function, and a name that is not among %v",
				scheme.Name, a.SplitNames())
		}
		a.Schemes = append(a.Schemes, &scheme)
	}
	_, err := a.LoadShaders()
	return err
}

// A usageError is a mistake in the command line that only the command itself can see.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// say writes a line to standard error. Names from files cannot command the terminal through it.
func (a *app) say(format string, args ...any) {
	fmt.Fprintf(a.stderr, "%s: %s\n", a.name, words.Printable(fmt.Sprintf(format, args...)))
}

// sceneCommand makes a command that takes an optional scene.
func (a *app) sceneCommand(c *cobra.Command, run func(ctx context.Context, scene string) error) *cobra.Command {
	c.Args, c.ValidArgsFunction = oneScene, completeScene
	c.Example = fmt.Sprintf(c.Example, a.name)
	c.RunE = func(c *cobra.Command, args []string) error {
		a.started, a.given = true, c.Flags().Changed
		if err := a.applyChoices(); err != nil {
			return err
		}
		a.PathTraced, a.traces = a.given("bounces"), c.Name() == "compare" || c.Name() == "report" ||
			a.given("reference")
		if a.given("msaa") {
			a.Frame.Samples = max(a.Frame.Samples, 1) // to a user, 0 is none
		}
		return run(c.Context(), sceneName(append(args, "")[0]))
	}
	return c
}

// sceneName spells a built-in scene's name as the loader does, unless a file has the name as it was typed.
func sceneName(typed string) string {
	if i := words.Choose(typed, assets.Builtins()); i >= 0 && !files.Exists(typed) {
		return assets.Builtins()[i]
	}
	return typed
}

func oneScene(c *cobra.Command, args []string) error {
	switch {
	case len(args) <= 1:
		return nil
	case c.HasParent() || filepath.Ext(args[0]) != "":
		return fmt.Errorf("give one scene, not %d; a scene file can place several models", len(args))
	}
	if near := c.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("there is no command %q; the window needs none: %s %s", args[0], c.Name(), args[1])
}

// explainFlag adds to an unknown flag the commands that have it, or the nearest flag of this one.
func explainFlag(c *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := unknown.GetSpecifiedName()
	var owners []string
	for _, other := range append([]*cobra.Command{c.Root()}, c.Root().Commands()...) {
		if other.Flags().Lookup(name) != nil || len(name) == 1 && other.Flags().ShorthandLookup(name) != nil {
			owners = append(owners, other.CommandPath())
		}
	}
	if len(owners) > 0 {
		return fmt.Errorf("%w; it belongs to: %s", err, strings.Join(owners, ", "))
	}
	var names []string
	c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w; %s", err, words.Suggest("--"+name, names))
}

func (a *app) shadersCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "shaders DIR",
		Short:   "Write out the shaders, to edit and run with --shaders",
		Args:    cobra.ExactArgs(1),
		Example: fmt.Sprintf("  %[1]s shaders mine && %[1]s --shaders mine", a.name),
		RunE: func(_ *cobra.Command, args []string) error {
			a.started = true
			return shaders.Write(args[0])
		},
	}
}

// release is set when linking an archive.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return release
}
