package testbed

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shadowpass/shadowpass/testbed/internal/selfcheck"
)

func (a *app) checkCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "check",
		Short: "Prove that this machine draws rightly",
		Long: `Draw known scenes through every filter and pass, and judge them by rays and known answers.
It needs no files, and fails if anything is drawn wrongly. Paste what it prints into a bug report.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			a.started = true
			return a.check(c.Context())
		},
	}
	a.driverFlags(c)
	a.jsonFlag(c)
	return c
}

func (a *app) check(ctx context.Context) error {
	r, err := a.headless()
	if err != nil {
		return err
	}
	defer r.Close()
	a.warnIfBlank(r)
	report := selfcheck.Report{
		Version: version(), System: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.GOMAXPROCS(0),
		Renderer: r.Driver(), Extensions: !a.NoExtensions,
	}
	out := a.stdout
	if a.json {
		out = io.Discard
	}
	if err := report.Run(ctx, r, out); err != nil {
		return err
	}
	if a.json {
		err = printJSON(a, report)
	}
	if failed := report.Failed(); len(failed) > 0 {
		return fmt.Errorf("this machine draws wrongly: %s", strings.Join(failed, "; "))
	}
	return err
}
