package session

import (
	"image"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/hdrfile"
	"github.com/shadowpass/shadowpass/internal/pbr"
	"github.com/shadowpass/shadowpass/internal/probes"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/render"
)

// Tracing is what only the ray tracer is told.
type Tracing struct {
	PathTraced       bool
	Bounces, Samples int
	reference.Convergence
}

// Traces reports whether the ray tracer has a view.
func Traces(v render.View) bool { return slices.Contains(pbr.Views(), pbr.View(v.String())) }

// tracedSamples returns the rays to a pixel that smooth edges if the rasteriser would.
func tracedSamples(f *render.Frame) int {
	if f.Samples == 1 || f.Samples == 0 && f.Quality == render.QualityLow {
		return 1
	}
	return 4
}

// bounces reports whether what the rasteriser aims at in a frame takes the path tracer to find.
func bounces(f *render.Frame) bool { return f.AmbientUsed() == render.AmbientBounced }

// Options returns those with which a frame is ray traced.
func (t Tracing) Options(f *render.Frame) reference.Options {
	if !t.PathTraced && bounces(f) {
		t.PathTraced, t.Bounces = true, probes.Bounces
	}
	if t == (Tracing{}) {
		t.Samples = tracedSamples(f)
	}
	return reference.Options{
		Time: f.Time, Camera: f.Camera, Eye: f.Eye, Width: f.Width, Height: f.Height,
		View: reference.View(f.View.String()), Light: f.Light, Exposure: f.Exposure,
		Occluded: f.Ambient == render.AmbientOccluded, PathTraced: t.PathTraced, Bounces: t.Bounces, Samples: t.Samples,
		Convergence: t.Convergence,
	}
}

// IsLinear reports whether a file's name says that it holds linear light.
func IsLinear(path string) bool {
	return slices.Contains([]string{".exr", ".pfm"}, strings.ToLower(filepath.Ext(path)))
}

// WriteLinear writes such a file whole or not at all.
func WriteLinear(path string, picture reference.Picture) error {
	if strings.EqualFold(filepath.Ext(path), ".exr") {
		return picture.WriteEXR(path)
	}
	return files.Write(path, func(w io.Writer) error { return hdrfile.EncodePFM(w, picture.Linear) })
}

// WritePNG writes a picture whole or not at all.
func WritePNG(path string, picture image.Image) error {
	return files.Write(path, func(w io.Writer) error { return png.Encode(w, picture) })
}
