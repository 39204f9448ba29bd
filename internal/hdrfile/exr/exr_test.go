package exr

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"go.uber.org/goleak"

	"github.com/shadowpass/shadowpass/linear"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(data []byte) (*File, error) {
	return Open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// decode also checks that the rows come in order.
func decode(data []byte) (*linear.Image, error) {
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	picture := &linear.Image{Width: f.Width}
	return picture, f.Rows(context.Background(), func(y int, row []mgl32.Vec3) error {
		if y != picture.Height || y >= f.Height || len(row) != f.Width {
			return errInternal
		}
		picture.Pix, picture.Height = append(picture.Pix, row...), y+1
		return nil
	})
}

func mustDecode(t *testing.T, data []byte) *linear.Image {
	t.Helper()
	picture, err := decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// forms lists the files that make.sh wrote, but for those that they are compared with.
func forms(tb testing.TB) (names []string) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.*.exr")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("found %q: %v", paths, err)
	}
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestEachFormDecodesAsOpenImageIODecodesIt(t *testing.T) {
	for _, name := range forms(t) {
		t.Run(name, func(t *testing.T) {
			plain, _, _ := strings.Cut(name, ".")
			got, want := mustDecode(t, fixture(t, name)), mustDecode(t, fixture(t, plain+".exr"))
			if got.Width != want.Width || got.Height != want.Height {
				t.Fatalf("it is %dx%d", got.Width, got.Height)
			}
			// DWA rounds the result of its inverse DCT to a half, so about one value in 500 lands on the next one.
			allowed, tolerance := 0, 0.0
			if strings.HasPrefix(name, "dwa") {
				allowed, tolerance = len(got.Pix)/100, 0.005
			}
			for i, p := range got.Pix {
				if p != want.Pix[i] {
					allowed--
				}
				if allowed < 0 || float64(p.Sub(want.Pix[i]).Len()) > tolerance*float64(p.Len()) {
					t.Fatalf("pixel %d, %d is %v, want %v", i%got.Width, i/got.Width, p, want.Pix[i])
				}
			}
		})
	}
}

// A chunk that does not shrink is stored as it is, and would not test its codec.
func TestTheFormsAreReallyCompressed(t *testing.T) {
	for _, name := range forms(t) {
		f, err := open(fixture(t, name))
		if err != nil {
			t.Fatal(err)
		}
		d := decoder{file: f}
		if b := d.band(t.Context(), 0); b.err != nil || (d.codec == nil) != (f.part.compression == uncompressed) {
			t.Errorf("%s: the codec is %T: %v", name, d.codec, b.err)
		}
	}
}

func TestDWAFromBeforeChunksHadRules(t *testing.T) {
	f, err := open(fixture(t, "dwab.packed.exr"))
	if err != nil {
		t.Fatal(err)
	}
	d := decoder{file: f}
	d.band(t.Context(), 0)
	want, rules := slices.Clone(d.chunk.data), binary.Size(dwaHeader{})
	old := slices.Delete(d.stored, rules, rules+int(binary.LittleEndian.Uint16(d.stored[rules:])))
	old[0] = 1 // the version
	clear(d.chunk.data)
	if err := d.codec.decode(&d.chunk, old); err != nil || !slices.Equal(d.chunk.data, want) {
		t.Errorf("it decodes differently: %v", err)
	}
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := mustDecode(t, fixture(t, "half.zips.exr"))
	for _, cores := range []int{2, 7, 64} {
		runtime.GOMAXPROCS(cores)
		if got := mustDecode(t, fixture(t, "half.zips.exr")); !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("%d cores give another picture", cores)
		}
	}
}

func TestDecodingStopsWhenTold(t *testing.T) {
	f, err := open(fixture(t, "half.zips.exr"))
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows := 0
	err = f.Rows(ctx, func(int, []mgl32.Vec3) error {
		rows++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || rows > 2 {
		t.Errorf("got %v after %d rows", err, rows)
	}
}

func TestAPanicOnAWorkerIsAnError(t *testing.T) {
	f, err := open(fixture(t, "half.zips.exr"))
	if err != nil {
		t.Fatal(err)
	}
	f.layer.channels[0] = len(f.part.channels)
	err = f.Rows(t.Context(), func(int, []mgl32.Vec3) error { return nil })
	if !errors.Is(err, errInternal) || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v", err)
	}
}

func TestEveryTruncatedFormIsRefused(t *testing.T) {
	for _, name := range forms(t) {
		if strings.Contains(name, "ipmap") { // their smaller levels are never read
			continue
		}
		data := fixture(t, name)
		for size := len(data) - 1; size >= 0; size -= 1 + len(data)/30 {
			if _, err := decode(data[:size]); !errors.Is(err, errTruncated) {
				t.Fatalf("%s: %d of %d bytes gave %v", name, size, len(data), err)
			}
		}
	}
}

func TestWhatIsEncodedKeepsItsValuesThatAreNotFinite(t *testing.T) {
	picture := linear.New(1, 1)
	picture.Pix[0] = mgl32.Vec3{float32(math.Inf(1)), float32(math.NaN()), -2}
	var file bytes.Buffer
	if err := Encode(&file, picture, Notes{}); err != nil {
		t.Fatal(err)
	}
	p := mustDecode(t, file.Bytes()).Pix[0]
	if !math.IsInf(float64(p[0]), 1) || !math.IsNaN(float64(p[1])) || p[2] != -2 {
		t.Errorf("got %v", p)
	}
}

func FuzzFile(f *testing.F) {
	for _, name := range forms(f) {
		f.Add(fixture(f, name))
	}
	f.Add(chromaFile().bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := open(data)
		if err != nil || file.Width*file.Height > 1<<18 {
			return
		}
		picture, err := decode(data)
		if errors.Is(err, errInternal) || err == nil && picture.Height != file.Height {
			t.Errorf("got %d of %d rows: %v", picture.Height, file.Height, err)
		}
	})
}

// FuzzCodec spends its time in the codecs, where FuzzFile spends most of it on headers.
func FuzzCodec(f *testing.F) {
	var parts []*part
	for i, name := range forms(f) {
		file, err := open(fixture(f, name))
		if err != nil {
			f.Fatal(err)
		}
		d := decoder{file: file}
		d.band(f.Context(), 0)
		parts = append(parts, file.part)
		f.Add(uint8(i), uint8(d.chunk.bounds.Dx()-1), uint8(d.chunk.bounds.Dy()-1), d.stored)
	}
	codecs := make([]codec, len(parts))
	for i, p := range parts {
		codecs[i] = p.compression.newCodec()
	}
	f.Fuzz(func(t *testing.T, form, width, height uint8, stored []byte) {
		i := int(form) % len(parts)
		var c chunk
		c.allocate(c.shape(parts[i].channels, box(0, 0, int(width)+1, int(height)+1)))
		if err := codecs[i].decode(&c, stored); err != nil && !errors.Is(err, errCorrupt) {
			t.Error(err)
		}
	})
}
