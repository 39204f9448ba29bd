package reference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/hdrfile/exr"
	"github.com/shadowpass/shadowpass/internal/pathtracer"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/linear"
	"github.com/shadowpass/shadowpass/scene"
)

// A Trace says how a path-traced picture was made.
type Trace struct {
	Samples, Bounces int
	// Noise estimates the picture's root mean square error before any denoising, in percent. A pixel's error is taken
	// relative to the mean of the 3 x 3 pixels round it, plus a tenth of the picture's mean. With one sample it cannot
	// be told, and is 0.
	Noise    float64
	Seeds    []uint32
	Denoised bool
	// Scene is a hash of the scene, the camera, the picture's shape, the view and the exposure. See [Identify].
	Scene string
}

// Identify returns the [Trace.Scene] that Render would, without tracing. It tells whether a stored picture still holds.
func Identify(ctx context.Context, s *scene.Scene, o Options) (string, error) {
	o.Width, o.Height = cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720)
	t, err := o.tracer(ctx, s, 1)
	if err != nil {
		return "", err
	}
	return o.identify(t), nil
}

func (o *Options) identify(t *pathtracer.Tracer) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %.2f %s %v", t.Digest(), float64(o.Width)/float64(o.Height),
		cmp.Or(o.View, ViewColor), cmp.Or(o.Exposure, 1)))
	return fmt.Sprintf("%x", sum[:16])
}

// Merge averages two path-traced pictures of different seeds by their samples, which gives the picture of all those
// samples. It changes neither, and the result has no Image. To merge many, start with the zero Picture as a.
func Merge(a, b Picture) (Picture, error) {
	first, second := &a.Trace, &b.Trace
	shared := slices.IndexFunc(second.Seeds, func(seed uint32) bool { return slices.Contains(first.Seeds, seed) })
	switch {
	case b.Linear == nil || second.Samples < 1 || a.Linear != nil && first.Samples < 1:
		return Picture{}, errors.New("it does not say how many samples it has; only a path-traced EXR does")
	case first.Denoised || second.Denoised:
		return Picture{}, errors.New("it is denoised, and averaging would not take away its bias")
	case a.Linear == nil:
		return Picture{Linear: b.Linear, Trace: b.Trace}, nil
	case a.Linear.Width != b.Linear.Width || a.Linear.Height != b.Linear.Height:
		return Picture{}, fmt.Errorf("it is %dx%d, not %dx%d", b.Linear.Width, b.Linear.Height, a.Linear.Width,
			a.Linear.Height)
	case first.Bounces != second.Bounces:
		return Picture{}, fmt.Errorf("it has %d bounces, not %d", second.Bounces, first.Bounces)
	case first.Scene != second.Scene:
		return Picture{}, errors.New("it is of another scene, camera, time, view or exposure")
	case shared >= 0:
		return Picture{}, fmt.Errorf("the samples of seed %d would count twice", second.Seeds[shared])
	case first.Samples > math.MaxInt32-second.Samples:
		return Picture{}, errors.New("that would be too many samples to count")
	}
	merged := Picture{Linear: linear.New(a.Linear.Width, a.Linear.Height), Trace: a.Trace}
	merged.Trace.Samples, merged.Trace.Seeds = first.Samples+second.Samples, slices.Concat(first.Seeds, second.Seeds)
	share := float64(second.Samples) / float64(merged.Trace.Samples)
	for i, p := range a.Linear.Pix {
		merged.Linear.Pix[i] = spatial.Narrow(spatial.Wide(p).Mix(spatial.Wide(b.Linear.Pix[i]), share))
	}
	if merged.Trace.Noise = math.Hypot((1-share)*first.Noise, share*second.Noise); first.Noise*second.Noise == 0 {
		merged.Trace.Noise = 0
	}
	return merged, nil
}

// WriteEXR writes the linear picture, whole or not at all, with its Trace in the header.
func (p Picture) WriteEXR(path string) error {
	t := &p.Trace
	notes := exr.Notes{
		Samples: int32(t.Samples), Bounces: int32(t.Bounces), Noise: float32(t.Noise), Scene: t.Scene,
		Seeds: strings.Trim(fmt.Sprint(t.Seeds), "[]"),
	}
	if t.Denoised {
		notes.Denoised = 1
	}
	return files.Write(path, func(w io.Writer) error { return exr.Encode(w, p.Linear, notes) })
}

// Read loads an OpenEXR, PFM or Radiance picture, which then has no Image. It has a Trace if WriteEXR stored one.
func Read(path string) (Picture, error) {
	light, notes, err := hdrfile.ReadWithNotes(path)
	if err != nil {
		return Picture{}, err
	}
	t := Trace{
		Samples: int(notes.Samples), Bounces: int(notes.Bounces), Noise: float64(notes.Noise),
		Denoised: notes.Denoised != 0, Scene: notes.Scene,
	}
	for _, word := range strings.Fields(notes.Seeds) {
		seed, err := strconv.ParseUint(word, 10, 32)
		if err != nil {
			return Picture{}, fmt.Errorf("%s: the seeds in its header: %w", path, err)
		}
		t.Seeds = append(t.Seeds, uint32(seed))
	}
	if !(t.Noise >= 0 && t.Noise <= math.MaxFloat32) {
		return Picture{}, fmt.Errorf("%s: the noise in its header is %v", path, t.Noise)
	}
	return Picture{Linear: light, Trace: t}, nil
}
