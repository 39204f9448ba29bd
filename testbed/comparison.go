package testbed

import (
	"fmt"
	"image"
	"text/tabwriter"

	"github.com/shadowpass/shadowpass/internal/pathtracer"
)

// A comparison is the output of compare. Its own figures are over the pixels of all the lights.
type comparison struct {
	figures
	Lights  []lightFigures  `json:"lights"`
	Ambient *ambientFigures `json:"ambient,omitempty"` // unless one light was asked for
	sheet   image.Image     // if -o is given
}

// ambientFigures are the mean errors of the ambient term, from 0 to 1.
type ambientFigures struct {
	Scored int     `json:"scored"`
	Mean   float64 `json:"mean_error"`
	Flat   float64 `json:"flat_error"` // that it would have if nothing blocked the sky
}

type figures struct {
	Scored int      `json:"scored"`
	Wrong  float64  `json:"wrong"`
	Gross  float64  `json:"gross"`
	Soft   *float64 `json:"soft_error,omitempty"` // for lights that have a size, and for techniques

	// These are percentages of the pixels that the light could reach.
	Coverage float64 `json:"coverage"`
	Lit      float64 `json:"lit"`
	Missing  float64 `json:"missing"`
}

type lightFigures struct {
	Light int    `json:"light"`
	Type  string `json:"type"`
	figures
}

func newFigures(all, sized pathtracer.Tally) figures {
	f := figures{Scored: all.Scored, Wrong: all.Percent(all.Wrong), Gross: all.Percent(all.Gross)}
	f.Coverage, f.Lit, f.Missing = all.OfReached(all.Scored), all.OfReached(all.Lit), all.OfReached(all.Missing)
	if sized.Scored > 0 {
		f.Soft = new(sized.MeanError())
	}
	return f
}

func (a *app) printComparison(c comparison) error {
	if a.json {
		return printJSON(a, c)
	}
	w := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(name string, f figures) {
		fmt.Fprintf(w, "%s\t%d\t%.3f%%\t%.3f%%\t%.3f%%\t%.0f%%\t%.0f%%\t",
			name, f.Scored, f.Wrong, f.Gross, f.Missing, f.Coverage, f.Lit)
		if f.Soft != nil {
			fmt.Fprintf(w, "%.4f\t", *f.Soft)
		} else if c.Soft != nil {
			fmt.Fprint(w, "\t")
		}
		fmt.Fprintln(w)
	}
	fmt.Fprint(w, "light\tscored\twrong\tgross\tmissing\tcoverage\tlit\t")
	if c.Soft != nil {
		fmt.Fprint(w, "soft error\t")
	}
	fmt.Fprintln(w)
	for _, l := range c.Lights {
		row(fmt.Sprint(l.Type, " ", l.Light), l.figures)
	}
	row("overall", c.figures)
	if c.Ambient != nil && c.Ambient.Mean == c.Ambient.Flat {
		fmt.Fprintf(w, "\nWith --ambient flat, the share of the sky's light is out by %.4f on average.\n",
			c.Ambient.Mean)
	} else if c.Ambient != nil {
		fmt.Fprintf(w, "\nThe share of the sky's light is out by %.4f on average, and by %.4f with --ambient flat.\n",
			c.Ambient.Mean, c.Ambient.Flat)
	}
	return w.Flush()
}
