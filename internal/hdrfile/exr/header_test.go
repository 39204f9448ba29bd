package exr

import (
	"encoding/binary"
	"image"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// A testFile is an uncompressed file of floats. RY and BY are at half resolution.
type testFile struct {
	channels      string
	data, display image.Rectangle
	value         func(channel string, x, y int) float32 // if nil, the file ends after the header
	attributes    []byte                                 // these come last, and so take the place of any others
}

func box(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

func attribute(name string, value []byte) []byte {
	return slices.Concat([]byte(name+"\x00x\x00"), words(uint32(len(value))), value)
}

func floats(values ...float32) (data []byte) {
	for _, v := range values {
		data = append(data, words(math.Float32bits(v))...)
	}
	return data
}

func sampling(name string) int {
	if name == "RY" || name == "BY" {
		return 2
	}
	return 1
}

func (f testFile) header() []byte {
	var list []byte
	for name := range strings.FieldsSeq(f.channels) {
		step := uint32(sampling(name))
		list = slices.Concat(list, []byte(name+"\x00"), words(uint32(typeFloat), 0, step, step))
	}
	window := func(r image.Rectangle) []byte {
		return words(uint32(r.Min.X), uint32(r.Min.Y), uint32(r.Max.X-1), uint32(r.Max.Y-1))
	}
	return slices.Concat([]byte(Magic), words(2), attribute("channels", append(list, 0)),
		attribute("compression", []byte{0}), attribute("dataWindow", window(f.data)),
		attribute("displayWindow", window(f.display)), f.attributes, []byte{0})
}

func (f testFile) bytes() []byte {
	file := f.header()
	start := len(file) + 8*f.data.Dy()
	var chunks []byte
	for y := f.data.Min.Y; y < f.data.Max.Y && f.value != nil; y++ {
		var row []byte
		for name := range strings.FieldsSeq(f.channels) {
			for x := f.data.Min.X; x < f.data.Max.X && y%sampling(name) == 0; x += sampling(name) {
				row = append(row, floats(f.value(name, x, y))...)
			}
		}
		file = binary.LittleEndian.AppendUint64(file, uint64(start+len(chunks)))
		chunks = slices.Concat(chunks, words(uint32(y), uint32(len(row))), row)
	}
	return append(file, chunks...)
}

// onePixel has a colour in R, G and B.
func onePixel(color mgl32.Vec3, attributes ...[]byte) []byte {
	value := func(name string, _, _ int) float32 { return color[strings.Index("RGB", name)] }
	return testFile{"B G R", box(0, 0, 1, 1), box(0, 0, 1, 1), value, slices.Concat(attributes...)}.bytes()
}

// chromaFile has a luminance of 2, and chroma that is linear in x and y.
func chromaFile() testFile {
	value := func(name string, x, y int) float32 {
		return map[string]float32{"Y": 2, "RY": float32(x) / 16, "BY": float32(y) / 32}[name]
	}
	return testFile{"BY RY Y", box(-4, -6, 10, 12), box(-4, -6, 10, 12), value, nil}
}

func drawWindow(t *rapid.T, name string) image.Rectangle {
	place, side := rapid.IntRange(-8, 8), rapid.IntRange(1, 12)
	return box(place.Draw(t, name+" x"), place.Draw(t, name+" y"), side.Draw(t, "width"), side.Draw(t, "height"))
}

func TestThePictureIsTheDisplayWindow(t *testing.T) {
	testkit.CheckProperty(t, func(t *rapid.T) {
		f := testFile{channels: "B G R", data: drawWindow(t, "data"), display: drawWindow(t, "display")}
		f.value = func(name string, x, y int) float32 { return float32(map[string]int{"R": x, "G": y, "B": 1}[name]) }
		picture, err := decode(f.bytes())
		if err != nil || image.Pt(picture.Width, picture.Height) != f.display.Size() {
			t.Fatalf("got %v and %v", picture, err)
		}
		for i, got := range picture.Pix {
			var want mgl32.Vec3
			if at := f.display.Min.Add(image.Pt(i%picture.Width, i/picture.Width)); at.In(f.data) {
				want = mgl32.Vec3{float32(at.X), float32(at.Y), 1}
			}
			if got != want {
				t.Fatalf("pixel %d is %v, want %v", i, got, want)
			}
		}
	})
}

func TestChromaIsInterpolatedInAnyDisplayWindow(t *testing.T) {
	testkit.CheckProperty(t, func(t *rapid.T) {
		f := chromaFile()
		f.display = drawWindow(t, "display")
		picture, err := decode(f.bytes())
		if err != nil || picture.Height != f.display.Dy() {
			t.Fatalf("got %v and %v", picture, err)
		}
		for i, got := range picture.Pix {
			var want mgl32.Vec3
			if at := f.display.Min.Add(image.Pt(i%picture.Width, i/picture.Width)); at.In(f.data) {
				red, blue := 2+float32(min(at.X, 4))/8, 2+float32(min(at.Y, 4))/16 // the last samples are at 4
				want = mgl32.Vec3{red, (2 - 0.21264*red - 0.07219*blue) / 0.71517, blue}
			}
			if !(got.Sub(want).Len() < 1e-4) {
				t.Fatalf("pixel %d is %v, want %v", i, got, want)
			}
		}
	})
}

func TestColoursAreConvertedToRec709(t *testing.T) {
	space := func(values ...float32) []byte { return attribute("chromaticities", floats(values...)) }
	acesCG := space(0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
	xyz, red, white := space(1, 0, 0, 1, 0, 0, 1./3, 1./3), mgl32.Vec3{1, 0, 0}, mgl32.Vec3{1, 1, 1}
	for name, c := range map[string]struct {
		file []byte
		want mgl32.Vec3
	}{
		"ACEScg red":   {onePixel(red, acesCG), mgl32.Vec3{1.7051, -0.1303, -0.024}},
		"ACEScg white": {onePixel(white, acesCG), white},
		"D65 in XYZ":   {onePixel(mgl32.Vec3{0.95046, 1, 1.08906}, xyz), white},
		"neutral":      {onePixel(white, xyz, attribute("adoptedNeutral", floats(1./3, 1./3))), white},
		"Rec. 2020 by name": {
			onePixel(red, attribute("colorInteropID", []byte("lin_rec2020_scene"))),
			mgl32.Vec3{1.6605, -0.1246, -0.0182},
		},
	} {
		if got := mustDecode(t, c.file).Pix[0]; !(got.Sub(c.want).Len() < 2e-4) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	infinity := float32(math.Inf(1))
	sun, rec709 := mgl32.Vec3{infinity, infinity, 6e4}, space(0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.31271, 0.32902)
	if got := mustDecode(t, onePixel(sun, acesCG)).Pix[0]; got != sun {
		t.Errorf("an overflowed sun became %v", got)
	}
	if got := mustDecode(t, onePixel(red, rec709)).Pix[0]; got != red {
		t.Errorf("Rec. 709's red became %v", got)
	}
}

func TestTheRightChannelsAreChosen(t *testing.T) {
	for layout, want := range map[string]string{
		"B G R Y": "0 R", "A Y": "0 Y", "Z": "0 Z", "Y l.blue l.green l.red": "0 l.red", "BY RY Y": "0 RY",
		"v.AO.B v.AO.G v.AO.R v.Combined.B v.Combined.G v.Combined.R":   "0 v.Combined.R",
		"v.AO.B v.AO.G v.AO.R | v.Combined.B v.Combined.G v.Combined.R": "1 v.Combined.R",
		"Z | B G R | B G R": "1 R", "a.B a.G a.R b.B b.G b.R": "", "G R": "",
	} {
		var parts []*part
		for names := range strings.SplitSeq(layout, "|") {
			p := &part{number: len(parts)}
			for name := range strings.FieldsSeq(names) {
				p.channels = append(p.channels, channel{name: name, sampling: image.Pt(1, 1)})
			}
			parts = append(parts, p)
		}
		got := ""
		if p, l, err := chooseLayer(parts); err == nil {
			got = string(rune('0'+p.number)) + " " + p.channels[l.channels[0]].name
		}
		if got != want {
			t.Errorf("of %s it took %q", layout, got)
		}
	}
}

func TestChannelsAreStoredByNameWhateverTheOrderOfTheirList(t *testing.T) {
	entry, want := string(words(uint32(typeFloat), 0, 1, 1)), mgl32.Vec3{1, 2, 3}
	list := "R\x00" + entry + "G\x00" + entry + "B\x00" + entry + "\x00"
	if got := mustDecode(t, onePixel(want, attribute("channels", []byte(list)))).Pix[0]; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadFilesAreRefusedWithoutMuchMemory(t *testing.T) {
	with := func(name string, value []byte) []byte { return onePixel(mgl32.Vec3{}, attribute(name, value)) }
	huge := func(width int, attributes []byte) []byte { // with one chunk, of four bytes
		header := testFile{"B G R", box(0, 0, width, 256), box(0, 0, 1, 1), nil, attributes}.header()
		return slices.Concat(header, words(uint32(len(header)+8), 0, 0, 4, 0))
	}
	dwab, small := attribute("compression", []byte{byte(dwab)}), box(0, 0, 1, 1)
	for want, file := range map[string][]byte{
		"HTJ2K, is not supported": with("compression", []byte{10}),
		"deep data":               with("type", []byte("deepscanline")),
		"tiles are 0x0":           with("type", []byte("tiledimage")),
		"not describe a colour":   with("chromaticities", floats(0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3)),
		"4294967296x1":            with("dataWindow", words(1<<31, 0, 1<<31-1, 0)),
		"does not lead to it":     with("dataWindow", words(0, 1, 0, 1)),
		"2147483647 bytes":        slices.Concat([]byte(Magic), words(2), []byte("channels\x00x\x00"), words(1<<31-1)),
		"version, 0x3":            slices.Concat([]byte(Magic), words(3)),
		"did not finish":          append(testFile{"Y", small, small, nil, nil}.header(), words(0, 0)...),
		"does not fit the data":   testFile{"BY RY Y", box(1, 0, 2, 2), small, nil, nil}.header(),
		"4 bytes cannot hold":     huge(65536, dwab),
		"the limit is 1024 MB": testFile{"B G R", box(0, 0, 65536, 65536), small, nil,
			append(attribute("type", []byte("tiledimage")), attribute("tiles", words(65536, 65536, 0))...)}.header(),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(file)
		runtime.ReadMemStats(&after)
		used := after.TotalAlloc - before.TotalAlloc
		if err == nil || !strings.Contains(err.Error(), want) || used > 1e6 {
			t.Errorf("got %v in %d bytes, want %q", err, used, want)
		}
	}
}
