package pathtracer

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"time"

	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/linear"
)

// Progressive says how a path-traced picture is built up, and when that stops short of Shot.Samples. Package reference
// explains each field.
type Progressive struct {
	Seed       uint32
	Noise      float64
	TimeLimit  time.Duration
	Checkpoint string
	Denoise    bool
	Preview    func(Picture)
	// Progress is told the share of the work that seems to be done, by one goroutine at a time. It never falls.
	Progress func(share float64)
}

// A progression is a picture on its way, in passes over the whole of it.
type progression struct {
	*Tracer
	shot    *Shot
	paths   *pathTracer
	film    film
	samples int     // that every pixel has
	goal    float64 // the samples that it seems it will end with
	told    float64

	start     time.Time
	perSample time.Duration // for the whole picture, in the last pass
}

func (t *Tracer) pathTrace(ctx context.Context, shot *Shot) (Picture, error) {
	g := progression{
		Tracer: t, shot: shot, paths: newPathTracer(t, shot.Bounces), goal: float64(shot.Samples), start: time.Now(),
		film: film{t.width, t.height, make([]filmPixel, t.width*t.height)},
	}
	g.paths.indirect = shot.View == pbr.ViewIndirect
	store, err := openCheckpoint(t, shot, &g.film)
	if err != nil {
		return Picture{}, err
	}
	unsaved := false
	var next int // a pass that was interrupted is finished before anything is decided
	for g.samples, next = g.film.samples(); err == nil; {
		if next == g.samples {
			next = g.nextPass()
		}
		if next <= g.samples {
			break
		}
		err, unsaved = g.pass(ctx, next), true
		if err == nil && store.due(g.start) {
			err, unsaved = store.save(&g.film), false
		}
		if err == nil && shot.Preview != nil {
			shot.Preview(g.develop(g.film.light()))
		}
	}
	if unsaved && (err == nil || ctx.Err() != nil) {
		err = errors.Join(err, store.save(&g.film))
	}
	if err != nil {
		return Picture{}, err
	}
	g.report(1)
	light := g.film.light()
	if shot.Denoise {
		if light, err = g.denoised(ctx); err != nil {
			return Picture{}, err
		}
	}
	return g.develop(light), nil
}

// nextPass returns the samples that each pixel should have after another pass, or no more than it has if it is done.
//
// The noise is looked at only when the number of samples is a round one, of which there are four to each doubling.
// So the picture does not depend on the sizes of the passes, which follow the clock.
func (g *progression) nextPass() int {
	const (
		trusted = 8 // samples; with fewer, the estimate of the noise misses rare paths
		longest = 2 * time.Second
	)
	step := 1 << max(bits.Len(uint(g.samples))-3, 0)
	if g.shot.Noise > 0 && g.samples >= trusted && g.samples%step == 0 {
		ratio := g.film.noise() / g.shot.Noise
		if ratio <= 1 {
			return 0
		}
		g.goal = min(float64(g.shot.Samples), float64(g.samples)*ratio*ratio)
	}
	more := max(g.samples, 1)
	if g.shot.Noise > 0 {
		more = step - g.samples%step
	}
	if g.perSample == 0 {
		more = 1
	} else {
		more = min(more, max(int(longest/g.perSample), 1))
	}
	if g.shot.TimeLimit > 0 && g.perSample > 0 {
		affordable := int((g.shot.TimeLimit - time.Since(g.start)) / g.perSample)
		more, g.goal = min(more, affordable), min(g.goal, float64(g.samples+affordable+1))
	}
	return min(g.samples+more, g.shot.Samples)
}

// pass brings every pixel up to so many samples.
func (g *progression) pass(ctx context.Context, samples int) error {
	if g.paths.guide.cells == nil {
		if err := g.paths.train(ctx, g.Tracer); err != nil {
			return err
		}
	}
	start, rows, each := time.Now(), 0, g.fork()
	each.Progress = func() {
		rows++
		g.report(min((float64(g.samples)+float64((samples-g.samples)*rows)/float64(g.height))/g.goal, 0.999))
	}
	err := each.eachPixel(ctx, func(t *Tracer, x, y int) {
		for p := &g.film.pixels[y*t.width+x]; int(p.Samples) < samples; {
			one, r := g.paths.start(t, x, y, newSampler(g.shot.Seed, uint32(y*t.width+x), p.Samples))
			one.traceCamera(r)
			p.add(one.sum, one.bounced)
		}
	})
	if err == nil {
		g.perSample, g.samples = max(time.Since(start)/time.Duration(samples-g.samples), 1), samples
	}
	return err
}

func (g *progression) report(share float64) {
	if share > g.told && g.shot.Progress != nil {
		g.told = share
		g.shot.Progress(share)
	}
}

// develop exposes and tone maps whole pixels, since single samples are too noisy for that.
func (g *progression) develop(light *linear.Image) Picture {
	for i := range light.Pix {
		light.Pix[i] = light.Pix[i].Mul(g.shot.Exposure)
	}
	unlit := func(i int) float32 { return g.film.pixels[i].Unlit / float32(g.film.pixels[i].Samples) }
	return Picture{g.Develop(light, g.shot.View, cmp.Or(g.shot.Gain, 1), unlit), g.samples, g.film.noise()}
}
