package hdrfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

func encoded(tb testing.TB, encode func(io.Writer, *linear.Image) error, picture *linear.Image) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := encode(&file, picture); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	random, picture := rand.New(rand.NewPCG(1, 2)), linear.New(7, 37)
	for i := range 7 * 20 { // the last blocks are black, and compress
		picture.Pix[i] = mgl32.Vec3{float32(random.NormFloat64()), 1e9 * random.Float32(), random.Float32()}
	}
	for _, encode := range []func(io.Writer, *linear.Image) error{EncodeEXR, EncodePFM} {
		data := encoded(t, encode, picture)
		if got, err := Decode(data); err != nil || got.Width != 7 || !slices.Equal(got.Pix, picture.Pix) {
			t.Errorf("%.2q: got %v", data, err)
		}
		for size := range data {
			if _, err := Decode(data[:size]); err == nil {
				t.Fatalf("%.2q: %d of %d bytes were enough", data, size, len(data))
			}
		}
	}
}

const radiance = "#?RADIANCE\r\n# made by hand\nFORMAT=32-bit_rle_rgbe\n\n"

func samples() map[string][2]mgl32.Vec3 { // the first pixel and the last
	return map[string][2]mgl32.Vec3{
		radiance + "-Y 2 +X 1\n\x80\x40\x20\x81\x80\x00\x00\x8b": {{1, 0.5, 0.25}, {1024}},
		radiance + "+Y 2 +X 1\n\x80\x40\x20\x81\x80\x00\x00\x00": {{}, {1, 0.5, 0.25}},
		radiance + "-Y 1 +X 8\n\x02\x02\x00\x08\x87\x80\x01\x40\x88\x00\x88\x20\x88\x80": {{0.5, 0, 0.125},
			{0.25, 0, 0.125}},
		"Pf\n1 2\n1.0\n\x40\x00\x00\x00\x3f\x80\x00\x00": {{1, 1, 1}, {2, 2, 2}},
	}
}

func TestFilesFromElsewhere(t *testing.T) {
	for file, want := range samples() {
		if got, err := Decode([]byte(file)); err != nil || [2]mgl32.Vec3{got.Pix[0], got.Pix[len(got.Pix)-1]} != want {
			t.Errorf("%q: got %v and %v", file, got, err)
		}
	}
}

func TestRowsReportProgressAndStopWhenTold(t *testing.T) {
	const height = 250
	for kind, data := range map[string][]byte{
		"exr": encoded(t, EncodeEXR, linear.New(2, height)), "pfm": encoded(t, EncodePFM, linear.New(2, height)),
		"hdr": append([]byte(radiance+"-Y 250 +X 2\n"), make([]byte, 8*height)...),
	} {
		path := filepath.Join(t.TempDir(), "sky."+kind)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		var told []int
		progress := func(done, total int) { told = append(told, 100*done/total) }
		err = f.Rows(t.Context(), progress, func(int, []mgl32.Vec3) {})
		if err != nil || len(told) != 100 || told[0] != 1 || told[99] != 100 {
			t.Errorf("%s: the percentages were %v: %v", kind, told, err)
		}
		ctx, cancel := context.WithCancelCause(t.Context())
		rows := 0
		err = f.Rows(ctx, nil, func(int, []mgl32.Vec3) {
			rows++
			cancel(io.ErrClosedPipe)
		})
		if !errors.Is(err, io.ErrClosedPipe) || rows != 1 {
			t.Errorf("%s: got %v after %d rows", kind, err, rows)
		}
		f.Close()
	}
}

func TestBadFilesSayWhy(t *testing.T) {
	for want, file := range map[string]string{
		"empty": "", "not a Radiance": "\x89PNG", "60000x30000": radiance + "-Y 30000 +X 60000\n",
		"truncated": radiance + "-Y 4096 +X 8192\nabcd",
		"xyze":      "#?RGBE\nFORMAT=32-bit_rle_xyze\n", "no size": radiance,
		"corrupt": radiance + "-Y 1 +X 8\n\x02\x02\x00\x08\x89\x80",
		"git lfs": "version https://git-lfs.github.com/spec/v1\n", "header is broken": "PF\nwide",
	} {
		if _, err := Decode([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for file := range samples() {
		f.Add([]byte(file))
	}
	f.Add(encoded(f, EncodeEXR, linear.New(3, 17)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Decode(data); err == nil && (len(p.Pix) == 0 || len(p.Pix) != p.Width*p.Height) {
			t.Errorf("%d pixels in %dx%d", len(p.Pix), p.Width, p.Height)
		}
	})
}
