package viewer

import (
	"fmt"
	"slices"
	"time"

	"github.com/shadowpass/shadowpass/internal/gpu"
	"github.com/shadowpass/shadowpass/render"
)

// governorTopic keeps its messages from piling up.
const governorTopic = "governor"

// percents are the render scales.
func percents() []int { return []int{100, 75, 60, 50, 40, 33} }

// A governor lowers the quality, and then the render scale, until frames are fast enough.
// It raises them again when there is room to spare.
type governor struct {
	active      bool
	keepQuality bool           // the user chose it
	best        render.Quality // that it may go back to
	// A better quality may prove too slow, so each try of one waits twice as long as the last, in fast seconds.
	calm, patience int
	target         time.Duration
	step           int // in percents
	samples        []time.Duration
	spent          time.Duration
}

// start returns what it has to say, if anything.
func (g *governor) start(driver string, quality *render.Quality, keepQuality bool) (note string) {
	*g = governor{active: true, keepQuality: keepQuality, best: *quality, patience: 1, target: time.Second / 25}
	if !gpu.IsSoftware(driver) {
		return ""
	}
	g.target, g.step = time.Second/12, len(percents())-1
	if !keepQuality {
		*quality, g.best = render.QualityLow, render.QualityLow
	}
	return "this is a software driver, so " + g.describe(*quality)
}

func (g *governor) percent() int          { return percents()[g.step] }
func (g *governor) scaled(pixels int) int { return max(pixels*g.percent()/100, 1) }

func (g *governor) describe(q render.Quality) string {
	return fmt.Sprintf("quality is %s and the render scale %d%% while things move", q, g.percent())
}

// observe judges by the median of a second or so, which a stall to compile a shader does not sway.
func (g *governor) observe(frame time.Duration, quality *render.Quality) (note string) {
	if !g.active {
		return ""
	}
	g.samples = append(g.samples, frame)
	g.spent += frame
	if g.spent < time.Second || len(g.samples) < 7 {
		return ""
	}
	slices.Sort(g.samples)
	median := g.samples[len(g.samples)/2]
	g.samples, g.spent = g.samples[:0], 0
	switch slow := median > g.target; {
	case slow && *quality < render.QualityLow && !g.keepQuality:
		*quality++
	case slow && g.step < len(percents())-1:
		g.step++
	case median < g.target/2 && g.step > 0:
		g.step--
		return fmt.Sprintf("there is time to spare, so the render scale is now %d%%", g.percent())
	case median < g.target/2 && *quality > g.best && !g.keepQuality:
		if g.calm++; g.calm < g.patience {
			return ""
		}
		*quality--
		g.calm, g.patience = 0, 2*g.patience
		return "there is time to spare, so " + g.describe(*quality)
	default:
		return ""
	}
	return fmt.Sprintf("frames take %d ms, so %s", median.Milliseconds(), g.describe(*quality))
}

// scaleNames lists the choices of scale. The first leaves it to the governor.
func scaleNames() []string {
	names := []string{"auto"}
	for _, percent := range percents() {
		names = append(names, fmt.Sprint(percent, "%"))
	}
	return names
}

func (g *governor) scaleChoice() int {
	if g.active {
		return 0
	}
	return g.step + 1
}

func (g *governor) chooseScale(i int) {
	g.active = i == 0
	if i > 0 {
		g.step = i - 1
	}
}
