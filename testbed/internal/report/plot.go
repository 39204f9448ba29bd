package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// The plot's own area, within the SVG's 720 by 420 units.
const plotLeft, plotRight, plotTop, plotBottom = 64.0, 704.0, 16.0, 372.0

// leastWrong is the percentage at which anything less is drawn, since a logarithmic axis has no 0.
const leastWrong = 0.001

// A Plot is cost against error, laid out for the page.
type Plot struct {
	Across, Up []Tick
	Lines      []Line
}

// A Tick is a labelled place on an axis.
type Tick struct {
	At    float64
	Label string
}

// A Line joins the qualities of one series.
type Line struct {
	Name, Color string
	Marks       []Mark
}

// A Mark is one result.
type Mark struct {
	X, Y         float64
	Number       int // among the settings
	Letter, Hint string
}

// An axis is logarithmic, and runs between round numbers.
type axis struct {
	marks    []float64
	from, to float64 // in the SVG
}

func newAxis(values []float64, from, to float64) axis {
	least, most := slices.Min(values)/1.05, slices.Max(values)*1.05
	var round []float64
	for decade := math.Floor(math.Log10(least)); decade <= math.Ceil(math.Log10(most)); decade++ {
		for _, digit := range []float64{1, 2, 5} {
			round = append(round, digit*math.Pow(10, decade))
		}
	}
	first, _ := slices.BinarySearch(round, least)
	last, _ := slices.BinarySearch(round, most)
	return axis{round[max(first-1, 0) : last+1], from, to}
}

func (a axis) place(value float64) float64 {
	share := math.Log(value/a.marks[0]) / math.Log(a.marks[len(a.marks)-1]/a.marks[0])
	return math.Round(a.from + share*(a.to-a.from))
}

func (a axis) ticks() (ticks []Tick) {
	for _, value := range a.marks {
		ticks = append(ticks, Tick{a.place(value), strconv.FormatFloat(value, 'f', -1, 32)})
	}
	return ticks
}

// Plot lays out the scene's means. It is nil if no pixel was scored.
func (s Scene) Plot() *Plot {
	if s.Means[0].Tally.Scored == 0 {
		return nil
	}
	var costs, wrongs []float64
	for _, r := range s.Means {
		costs, wrongs = append(costs, max(r.Cost, 1e-3)), append(wrongs, max(r.Wrong(), leastWrong))
	}
	across, up := newAxis(costs, plotLeft, plotRight), newAxis(wrongs, plotBottom, plotTop)
	p := &Plot{Across: across.ticks(), Up: up.ticks()}
	for i, r := range s.Means {
		if i == 0 || r.Series() != s.Means[i-1].Series() {
			// Steps of the golden angle keep any number of hues apart.
			p.Lines = append(p.Lines, Line{Name: r.Series(), Color: fmt.Sprintf("hsl(%d,62%%,46%%)",
				(212+137*len(p.Lines))%360)})
		}
		line := &p.Lines[len(p.Lines)-1]
		line.Marks = append(line.Marks, Mark{
			X: across.place(costs[i]), Y: up.place(wrongs[i]), Number: i, Letter: r.Quality.String()[:1],
			Hint: fmt.Sprintf("%v: %.4g ms, %.3f%% wrong", r.Setting, r.Cost, r.Wrong()),
		})
	}
	return p
}
