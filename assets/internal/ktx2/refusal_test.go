package ktx2

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime"
	"strings"
	"testing"
)

// checkRefused also checks that a refusal is cheap, whatever the file claims.
func checkRefused(t *testing.T, data []byte, want string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := decode(data, 16384)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should have %q", err, want)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2<<20 {
		t.Errorf("%q took %d bytes", want, allocated)
	}
}

func TestBadContainersAreRefused(t *testing.T) {
	huge := func(f *file) { f.PixelWidth, f.PixelHeight = 16384, 16384 }
	for _, c := range []struct {
		want  string
		spoil func(*file)
	}{
		{"another version", func(f *file) { copy(f.Identifier[5:], "11") }},
		{"cube map", func(f *file) { f.FaceCount = 6 }},
		{"0 faces", func(f *file) { f.FaceCount = 0 }},
		{"3D", func(f *file) { f.PixelDepth = 2 }},
		{"4294967295 layers", func(f *file) { f.LayerCount = math.MaxUint32 }},
		{"4 mip levels", func(f *file) { f.LevelCount = 4 }},
		{"it is 4x0", func(f *file) { f.PixelHeight = 0 }},
		{"it is 16385x4", func(f *file) { f.PixelWidth = 16385 }},
		{"vkFormat 145", func(f *file) { f.VkFormat = 145 }},
		{"colour model 167", func(f *file) { f.ColorModel = 167 }},
		{"premultiplied", func(f *file) { f.Flags = flagPremultiplied }},
		{"descriptor is cut short", func(f *file) { f.ids = nil }},
		{"channel 7", func(f *file) { f.ids[0] = 7 }},
		{"channels [4]", func(f *file) { f.ColorModel, f.ids[0] = modelETC1S, etc1sGGG }},
		{"scheme 4", func(f *file) { f.Supercompression = 4 }},
		{"without the other", func(f *file) { f.Supercompression = schemeBasisLZ }},
		{"without the other", func(f *file) { f.ColorModel = modelETC1S }},
		{`KTXswizzle is "rzba"`, func(f *file) { f.set("KTXswizzle", "rzba") }},
		{`KTXswizzle is "rgb"`, func(f *file) { f.set("KTXswizzle", "rgb") }},
		{"reserved mode", func(f *file) { f.level[0] = 0x45 }},
		{"partition pattern", func(f *file) { binary.LittleEndian.PutUint32(f.level, 0x1d|30<<20) }},
		{"does not decompress", func(f *file) { f.Supercompression = schemeZstandard }},
		{"does not decompress", func(f *file) { f.Supercompression = schemeZLIB }},
		{"need 268435456", huge},
		{"need 268435456", func(f *file) { huge(f.compress(t, schemeZstandard)) }},
		{"need 1073741824", func(f *file) {
			f.VkFormat = 37
			huge(f)
		}},
		{"window size", func(f *file) {
			// This frame asks for 256 MB of history, and holds one empty block.
			f.Supercompression, f.level = schemeZstandard, []byte("\x28\xb5\x2f\xfd\x00\x90\x01\x00\x00")
		}},
	} {
		f := uastcFile(4, 4, solidBlock(texel{}))
		c.spoil(f)
		checkRefused(t, f.bytes(), c.want)
	}
}

func TestABombIsNotHeldInMemory(t *testing.T) {
	for _, s := range []scheme{schemeZstandard, schemeZLIB} {
		f := uastcFile(4, 4, make([]byte, 17<<20)).compress(t, s)
		checkRefused(t, f.bytes(), "more than the 16 bytes")
		f.PixelWidth, f.PixelHeight = 4096, 4096
		checkRefused(t, f.bytes(), "more than the 16777216 bytes")
		f.VkFormat = 37
		checkRefused(t, f.bytes(), "need 67108864 bytes")
	}
}

func TestAWrongChecksumIsRefused(t *testing.T) {
	for _, s := range []scheme{schemeZstandard, schemeZLIB} {
		f := plainFile(9, 64, 64, make([]byte, 64*64)).compress(t, s)
		f.level[len(f.level)-1]++
		checkRefused(t, f.bytes(), "does not decompress")
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, name := range fixtures() {
		data := fixture(t, name+".ktx2")
		for n := range data {
			if _, err := decode(data[:n], 16384); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%d bytes of %s: %v", n, name, err)
			}
		}
	}
}

func TestBadSlicesAreRefused(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*etc1sStream)
	}{
		{"data is cut short", func(*etc1sStream) {}},
		{"outside the image", func(s *etc1sStream) { s.preds = []int{0xfc} }},
		{"outside the image", func(s *etc1sStream) { s.preds = []int{0xfc | predAbove} }},
		{"outside the image", func(s *etc1sStream) { s.preds = []int{0xf3 | predAboveLeft<<2} }},
		{"endpoint is not in", func(s *etc1sStream) { s.deltas = []int{2} }},
		{"selector is not in", func(s *etc1sStream) { s.selectors = []int{3} }},
		{"code is not in", func(s *etc1sStream) { s.slice.data[0] = 1 }},
		{"more codes than", func(s *etc1sStream) { s.deltas = []int{0, 1, 2} }},
		{"run is too long", func(s *etc1sStream) {
			s.selectors, s.runs = []int{2}, []int{longRunSymbol}
			s.slice = *new(bitWriter).write(0, 4).write(-1, 60)
		}},
	} {
		s := flatStream()
		c.spoil(s)
		checkRefused(t, s.file(16384, 16384).bytes(), c.want)
	}
}

func TestBadGlobalDataIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*globalHeader){
		"codebook is empty":                        func(h *globalHeader) { h.SelectorCount = 0 },
		"earlier frame":                            func(h *globalHeader) { h.BaseImage.Flags = flagPFrame },
		"endpoint codebook, the data is cut short": func(h *globalHeader) { h.EndpointCount = math.MaxUint16 },
		"selector codebook, the data is cut short": func(h *globalHeader) { h.SelectorCount = math.MaxUint16 },
		"tables is cut short":                      func(h *globalHeader) { h.TablesLength = math.MaxUint32 },
		"slice is cut short":                       func(h *globalHeader) { h.BaseImage.RGB.Offset = math.MaxUint32 },
	} {
		f := flatStream().file(4, 4)
		var h globalHeader
		if err := binary.Read(bytes.NewReader(f.globalData), binary.LittleEndian, &h); err != nil {
			t.Fatal(err)
		}
		spoil(&h)
		copy(f.globalData, pack(h))
		checkRefused(t, f.bytes(), want)
	}
}

func TestBadHuffmanTablesAreRefused(t *testing.T) {
	// Each table has two symbols. The first two in the order of length codes are runs of zeros, and the third repeats.
	for want, w := range map[string]*bitWriter{
		"too many length codes":     new(bitWriter).write(2, 14).write(22, 5),
		"more lengths than symbols": new(bitWriter).write(2, 14).write(1, 5).write(1, 3),
		"starts with a repeat":      new(bitWriter).write(2, 14).write(3, 5).write(1<<6, 9),
	} {
		r := bitReader{data: w.write(0, 32).data}
		r.readHuffman()
		if r.err == nil || !strings.Contains(r.err.Error(), want) {
			t.Errorf("the error is %v, and should have %q", r.err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range fixtures() {
		f.Add(fixture(f, name+".ktx2"))
	}
	swizzled := plainFile(16, 2, 2, make([]byte, 8)).compress(f, schemeZLIB)
	swizzled.set("KTXswizzle", "rrrg")
	f.Add(swizzled.bytes())
	f.Add(flatStream().file(9, 9).bytes())
	f.Add(uastcFile(3, 3, solidBlock(texel{1, 2, 3, 4})).bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		texture, err := Parse(data, 512)
		if err != nil {
			return
		}
		picture, err := texture.Decode()
		if err == nil && len(picture.Pix) != 4*texture.Width*texture.Height {
			t.Errorf("%dx%d texels have %d bytes", texture.Width, texture.Height, len(picture.Pix))
		}
	})
}
