// Package images decodes the textures of a scene, in parallel and within a memory budget.
package images

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // likewise
	"runtime"
	"sync"

	_ "golang.org/x/image/webp" // likewise
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/shadowpass/shadowpass/assets/internal/ktx2"
	"github.com/shadowpass/shadowpass/internal/files"
)

const (
	// MaxSide is the longest side of an image, and what OpenGL 4.1 guarantees.
	MaxSide = 16384
	// maxInFlight is the bytes of full-size pixels that may exist at once, unless one image is larger.
	maxInFlight = 512 << 20
)

// A Request is an image that a material wants.
type Request struct {
	Name string // for warnings
	Key  string // requests with the same key, if it is not empty, share one image
	Read func() ([]byte, error)
	// Deliver takes the image, or nil if it cannot be had.
	Deliver func(*image.NRGBA)
}

// Options control Decode.
type Options struct {
	Budget    int64 // bytes of pixels to keep
	CheckOnly bool  // reads the headers, for the warnings, and decodes nothing
	Progress  func(done, total int)
}

type job struct {
	Request
	sharers       []Request
	width, height int
	picture       *image.NRGBA
	err           error
}

// Decode meets the requests. An image that fails gives a warning, not an error.
func Decode(ctx context.Context, requests []Request, o Options) (warnings []string, err error) {
	var jobs []*job
	byKey := map[string]*job{}
	for _, r := range requests {
		j := byKey[r.Key]
		if j == nil || r.Key == "" {
			j = &job{Request: r}
			j.err = j.measure()
			jobs, byKey[r.Key] = append(jobs, j), j
		}
		j.sharers = append(j.sharers, r)
	}
	side := MaxSide
	for side > 1 && footprint(jobs, side) > o.Budget {
		side /= 2
	}
	if whole := footprint(jobs, MaxSide); side < MaxSide {
		warnings = append(warnings, fmt.Sprintf("the images need %d MB, over the budget of %d MB, "+
			"so they are scaled down to at most %d pixels a side", whole>>20, o.Budget>>20, side))
	}
	if !o.CheckOnly {
		if err := decodeAll(ctx, jobs, side, o.Progress); err != nil {
			return nil, err
		}
	}
	for _, j := range jobs {
		if j.err != nil {
			warnings = append(warnings, fmt.Sprintf("%s: %v; a plain colour stands in", j.Name, j.err))
		}
		for _, r := range j.sharers {
			r.Deliver(j.picture)
		}
	}
	return warnings, nil
}

func (j *job) measure() error {
	data, err := j.Read()
	if err != nil {
		return err
	}
	if ktx2.Is(data) {
		texture, err := ktx2.Parse(data, MaxSide)
		if err == nil {
			j.width, j.height = texture.Width, texture.Height
		}
		return err
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case files.IsLFSPointer(data):
		return files.ErrLFSPointer
	case errors.Is(err, image.ErrFormat):
		return errors.New("it is not a PNG, JPEG, WebP or KTX2 image")
	case err != nil:
		return fmt.Errorf("it is broken (%w)", err)
	case min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > MaxSide:
		return fmt.Errorf("it is %dx%d, and each side must be from 1 to %d", config.Width, config.Height, MaxSide)
	}
	j.width, j.height = config.Width, config.Height
	return nil
}

// factor returns the power of two that brings the image within a side.
func (j *job) factor(side int) int {
	factor := 1
	for max(j.width, j.height) > side*factor {
		factor *= 2
	}
	return factor
}

func footprint(jobs []*job, side int) (bytes int64) {
	for _, j := range jobs {
		f := j.factor(side)
		bytes += 4 * int64((j.width+f-1)/f) * int64((j.height+f-1)/f)
	}
	return bytes
}

func decodeAll(ctx context.Context, jobs []*job, side int, progress func(done, total int)) error {
	var group errgroup.Group
	var reporting sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	memory, done := semaphore.NewWeighted(maxInFlight), 0
	for _, j := range jobs {
		group.Go(func() error {
			size := min(8*int64(j.width)*int64(j.height), maxInFlight)
			if err := memory.Acquire(ctx, size); err != nil {
				return context.Cause(ctx)
			}
			defer memory.Release(size)
			if j.err == nil {
				j.err = j.decode(side)
			}
			reporting.Lock()
			defer reporting.Unlock()
			done++
			if progress != nil {
				progress(done, len(jobs))
			}
			return nil
		})
	}
	return group.Wait()
}

func (j *job) decode(side int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is broken (%v)", cause)
		}
	}()
	data, err := j.Read()
	if err != nil {
		return err
	}
	picture, err := decodeFile(data)
	if err != nil {
		return err
	}
	j.picture = shrink(picture, j.factor(side))
	return nil
}

func decodeFile(data []byte) (*image.NRGBA, error) {
	if ktx2.Is(data) {
		texture, err := ktx2.Parse(data, MaxSide)
		if err != nil {
			return nil, err
		}
		return texture.Decode()
	}
	decoded, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is broken (%w)", err)
	}
	return straightAlpha(decoded, format), nil
}
