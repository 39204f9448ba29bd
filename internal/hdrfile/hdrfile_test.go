package hdrfile

import (
	"bytes"
	"io"
	"math/rand/v2"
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

// halves is an OpenEXR file of one row in runs, with alpha and a layer, at X = 5. A, B and G are 1, and R is 1.0029.
func halves(compression string) string {
	var channels string
	for _, name := range []string{"l.A", "l.B", "l.G", "l.R"} {
		channels += name + "\x00" + string(words(exrHalf, 0, 1, 1))
	}
	attribute := func(name, value string) string {
		return name + "\x00x\x00" + string(words(uint32(len(value)))) + value
	}
	header := exrMagic + string(words(2)) + attribute("channels", channels+"\x00") +
		attribute("compression", compression) +
		attribute("dataWindow", string(words(5, 0, 6, 0))) + "\x00"
	const runs = "\xff\x00" + "\x04\x80" + "\xfd\x83\x80\xb9" + "\x06\x80"
	return header + string(words(uint32(len(header)+8), 0, 0, uint32(len(runs)))) + runs
}

const radiance = "#?RADIANCE\r\n# made by hand\nFORMAT=32-bit_rle_rgbe\n\n"

func samples() map[string][2]mgl32.Vec3 { // the first pixel and the last
	return map[string][2]mgl32.Vec3{
		radiance + "-Y 2 +X 1\n\x80\x40\x20\x81\x80\x00\x00\x8b": {{1, 0.5, 0.25}, {1024}},
		radiance + "+Y 2 +X 1\n\x80\x40\x20\x81\x80\x00\x00\x00": {{}, {1, 0.5, 0.25}},
		radiance + "-Y 1 +X 8\n\x02\x02\x00\x08\x87\x80\x01\x40\x88\x00\x88\x20\x88\x80": {{0.5, 0, 0.125},
			{0.25, 0, 0.125}},
		"Pf\n1 2\n1.0\n\x40\x00\x00\x00\x3f\x80\x00\x00": {{1, 1, 1}, {2, 2, 2}},
		halves("\x01"): {{1 + 3.0/1024, 1, 1}, {1 + 3.0/1024, 1, 1}},
	}
}

func TestFilesFromElsewhere(t *testing.T) {
	for file, want := range samples() {
		if got, err := Decode([]byte(file)); err != nil || [2]mgl32.Vec3{got.Pix[0], got.Pix[len(got.Pix)-1]} != want {
			t.Errorf("%q: got %v and %v", file, got, err)
		}
	}
}

func TestTheRightChannelsAreChosen(t *testing.T) {
	for names, want := range map[string]string{
		"B G R Y": "R", "Y A": "Y", "v.AO.B v.AO.G v.AO.R v.Combined.B v.Combined.G v.Combined.R": "v.Combined.R",
		"a.B a.G a.R b.B b.G b.R": "",
	} {
		var list []byte
		for name := range strings.FieldsSeq(names) {
			list = append(append(list, name+"\x00"...), words(exrHalf, 0, 1, 1)...)
		}
		if colors, _, err := readChannels(list); colors[0].name != want || (err != nil) != (want == "") {
			t.Errorf("of %s it took %q: %v", names, colors[0].name, err)
		}
	}
	cropped := encoded(t, EncodeEXR, linear.New(3, 2))
	cropped[bytes.Index(cropped, []byte("displayWindow"))+len("displayWindow box2i ")+4+8]++
	if _, err := Decode(cropped); err == nil || !strings.Contains(err.Error(), "crop") {
		t.Errorf("got %v", err)
	}
}

func TestBadFilesSayWhy(t *testing.T) {
	for want, file := range map[string]string{
		"empty": "", "not a Radiance": "\x89PNG", "60000x30000": radiance + "-Y 30000 +X 60000\n",
		"truncated": radiance + "-Y 4096 +X 8192\nabcd",
		"xyze":      "#?RGBE\nFORMAT=32-bit_rle_xyze\n", "no size": radiance,
		"corrupt": radiance + "-Y 1 +X 8\n\x02\x02\x00\x08\x89\x80", "ZIP, RLE or none": halves("\x04"),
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
