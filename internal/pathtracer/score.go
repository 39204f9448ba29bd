package pathtracer

import (
	"context"
	"image"
	"image/color"
	"image/draw"
)

// A Tally counts pixels.
type Tally struct {
	Scored    int
	Wrong     int // the mask disagrees with the truth
	Gross     int // and is more than two pixels from a true edge
	SoftError int // the sum of the differences from the soft truth, each of 255

	Reached int // pixels that face the light, within its cone and reach, whether scored or not
	Lit     int // those of them that nothing shades
	Missing int // those of them in a shadow or on a surface of which the mask has no trace
}

// Add sums two tallies.
func (t *Tally) Add(other Tally) {
	*t = Tally{
		t.Scored + other.Scored, t.Wrong + other.Wrong, t.Gross + other.Gross, t.SoftError + other.SoftError,
		t.Reached + other.Reached, t.Lit + other.Lit, t.Missing + other.Missing,
	}
}

// Percent returns a count as a percentage of the scored pixels.
func (t Tally) Percent(count int) float64 { return 100 * float64(count) / float64(max(t.Scored, 1)) }

// OfReached returns a count as a percentage of the pixels that the light could reach.
func (t Tally) OfReached(count int) float64 { return 100 * float64(count) / float64(max(t.Reached, 1)) }

// MeanError returns the mean absolute difference from the soft truth, from 0 to 1.
func (t Tally) MeanError() float64 { return t.Percent(t.SoftError) / 100 / 255 }

// A Sheet gathers the comparisons of one or more lights for a picture.
type Sheet struct {
	survey *Survey
	bounds image.Rectangle
	pixels []pixel
	truths map[int][]Verdict // by light; nil until Clear asks for them to be kept
}

type pixel struct {
	ours, truth, lights uint32 // sums over the lights that score it
	worst               mistake
}

type mistake uint8

const (
	none mistake = iota
	slightLight
	slightShadow
	grossLight
	grossShadow
	missing
)

// NewSheet surveys what a tracer sees in a picture of the given bounds.
func NewSheet(ctx context.Context, t *Tracer, bounds image.Rectangle) (*Sheet, error) {
	survey, err := t.Survey(ctx)
	return &Sheet{survey: survey, bounds: bounds, pixels: make([]pixel, bounds.Dx()*bounds.Dy())}, err
}

// Clear makes the sheet blank, for more masks of the same lights. From then on each light is traced only once.
func (s *Sheet) Clear() {
	if clear(s.pixels); s.truths == nil {
		s.truths = map[int][]Verdict{}
	}
}

func (s *Sheet) truth(ctx context.Context, light int) ([]Verdict, error) {
	if kept, ok := s.truths[light]; ok {
		return kept, nil
	}
	truth, err := s.survey.Truth(ctx, light)
	if err == nil && s.truths != nil {
		s.truths[light] = truth
	}
	return truth, err
}

// Gray returns a picture as a mask.
func Gray(picture image.Image) *image.Gray {
	mask := image.NewGray(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(mask, mask.Rect, picture, picture.Bounds().Min, draw.Src)
	return mask
}

// Compare scores the mask of a light, in which 128 or more is lit.
func (s *Sheet) Compare(ctx context.Context, light int, mask *image.Gray) (t Tally, err error) {
	truth, err := s.truth(ctx, light)
	if err != nil {
		return t, err
	}
	findMissing(truth, mask, func(pixel int) {
		t.Missing++
		s.pixels[pixel].worst = missing
	})
	for i, v := range truth {
		if v.Reached {
			t.Reached++
		}
		if v.Reached && v.Lit {
			t.Lit++
		}
		if !v.Scored {
			continue
		}
		p, ours := &s.pixels[i], mask.Pix[i]
		p.ours += uint32(ours)
		p.truth += uint32(v.Soft)
		p.lights++
		t.Scored++
		t.SoftError += int(max(ours, v.Soft) - min(ours, v.Soft))
		if (ours >= 128) == v.Lit {
			continue
		}
		kind := slightLight
		t.Wrong++
		if v.Lit {
			kind = slightShadow
		}
		if !v.NearEdge {
			t.Gross, kind = t.Gross+1, kind+grossLight-slightLight
		}
		p.worst = max(p.worst, kind)
	}
	return t, nil
}

// Errors shows false shadow in red and false light in blue, strong where gross and pale where not.
// What is missing altogether is yellow.
func (s *Sheet) Errors() *image.RGBA { return s.panels(2) }

// Picture shows the mask, the truth and the errors, side by side. Green is not scored.
func (s *Sheet) Picture() *image.RGBA { return s.panels(0, 1, 2) }

func (s *Sheet) panels(which ...int) *image.RGBA {
	mistakes := [...]color.RGBA{
		slightLight:  {130, 170, 255, 255},
		slightShadow: {255, 150, 130, 255},
		grossLight:   {0, 60, 255, 255},
		grossShadow:  {255, 0, 0, 255},
		missing:      {255, 210, 0, 255},
	}
	width := s.bounds.Dx()
	picture := image.NewRGBA(image.Rect(0, 0, width*len(which), s.bounds.Dy()))
	for i, p := range s.pixels {
		for place, panel := range which {
			c := color.RGBA{44, 72, 64, 255}
			if panel == 2 && p.worst != none {
				c = mistakes[p.worst]
			} else if p.lights > 0 {
				v := uint8([...]uint32{p.ours, p.truth, p.truth/3 + 30*p.lights}[panel] / p.lights)
				c = color.RGBA{v, v, v, 255}
			}
			picture.SetRGBA(place*width+i%width, i/width, c)
		}
	}
	return picture
}
