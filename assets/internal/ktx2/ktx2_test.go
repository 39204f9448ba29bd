package ktx2

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

// fixtures names the files in testdata. Beside each is a PNG of the texels that Basis Universal 1.50 transcodes it to
// (RGBA32). That version encoded them too, from generated gradients, noise and flat colour, except for uastc_modes.
// There, row n has 30 blocks of mode n, which go through its partition patterns and are otherwise random bits.
func fixtures() []string {
	return []string{"etc1s_alpha", "etc1s_gray", "etc1s_tiny", "uastc_zstd", "uastc_modes"}
}

func TestTexelsMatchBasisUniversal(t *testing.T) {
	for _, name := range fixtures() {
		t.Run(name, func(t *testing.T) {
			got := mustDecode(t, fixture(t, name+".ktx2"))
			want, err := png.Decode(bytes.NewReader(fixture(t, name+".png")))
			if err != nil {
				t.Fatal(err)
			}
			if got.Rect != want.Bounds() {
				t.Fatalf("the size is %v, and should be %v", got.Rect, want.Bounds())
			}
			for y := range got.Rect.Dy() {
				for x := range got.Rect.Dx() {
					if got.At(x, y) != want.At(x, y) {
						t.Fatalf("texel %d, %d is %v, and should be %v", x, y, got.At(x, y), want.At(x, y))
					}
				}
			}
		})
	}
}

func lastTexel(picture *image.NRGBA) texel { return texel(picture.Pix[len(picture.Pix)-4:]) }

// In these tests, red and green of 204 and 51 are 0.6 and -0.6, so Z is the root of 0.28, which is the byte 195.
func TestPlainFormatsUnderEachSupercompression(t *testing.T) {
	for _, c := range []struct {
		vkFormats []uint32
		size      int
		want      texel
	}{
		{[]uint32{9, 15}, 1, texel{204, 0, 0, 255}},
		{[]uint32{16}, 2, texel{204, 51, 195, 255}},
		{[]uint32{22}, 2, texel{204, 51, 0, 255}},
		{[]uint32{23, 29}, 3, texel{204, 51, 3, 255}},
		{[]uint32{30, 36}, 3, texel{3, 51, 204, 255}},
		{[]uint32{37, 43, 51, 57}, 4, texel{204, 51, 3, 4}},
		{[]uint32{44, 50}, 4, texel{3, 51, 204, 4}},
	} {
		for _, vkFormat := range c.vkFormats {
			for _, s := range []scheme{schemeNone, schemeZstandard, schemeZLIB} {
				f := plainFile(vkFormat, 3, 2, append(make([]byte, 5*c.size), []byte{204, 51, 3, 4}[:c.size]...))
				if s != schemeNone {
					f.compress(t, s)
				}
				if got := lastTexel(mustDecode(t, f.bytes())); got != c.want {
					t.Errorf("vkFormat %d, scheme %d: got %v, want %v", vkFormat, s, got, c.want)
				}
			}
		}
	}
}

func TestUASTCChannelsAndSwizzles(t *testing.T) {
	rgba, rrrg := texel{204, 51, 3, 4}, texel{204, 204, 204, 51}
	for _, c := range []struct {
		id, transfer uint8
		swizzle      string
		stored, want texel
	}{
		{uastcRGB, 0, "", rgba, texel{204, 51, 3, 255}},
		{uastcRGBA, 0, "", rgba, rgba},
		{uastcRRR, 0, "", rgba, texel{204, 51, 3, 255}},
		{uastcRG, 0, "", rgba, texel{204, 51, 195, 255}},
		{uastcRG, 0, "", texel{255, 255, 0, 0}, texel{255, 255, 128, 255}},
		{uastcRG, 0, "rgba", rgba, texel{204, 51, 195, 255}},
		{uastcRG, 0, "brga", rgba, texel{0, 204, 51, 255}},
		{uastcRRRG, 0, "", rrrg, texel{204, 51, 195, 255}},
		{uastcRRRG, transferSRGB, "", rrrg, rrrg},
		{uastcRRRG, transferSRGB, "rrrg", rrrg, rrrg},
		{uastcRRRG, 0, "ra01", rrrg, texel{204, 51, 0, 255}},
		{uastcRGBA, 0, "a10b", rgba, texel{4, 255, 0, 3}},
	} {
		f := uastcFile(1, 1, solidBlock(c.stored))
		f.ids[0], f.Transfer = c.id, c.transfer
		f.set("KTXorientation", "rd")
		if c.swizzle != "" {
			f.set("KTXswizzle", c.swizzle)
		}
		if got := lastTexel(mustDecode(t, f.bytes())); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestETC1SChannels(t *testing.T) {
	for _, c := range []struct {
		ids  []uint8
		want texel
	}{
		{[]uint8{etc1sRGB}, texel{140, 140, 140, 255}},
		{[]uint8{etc1sRRR}, texel{140, 140, 140, 255}},
		{[]uint8{etc1sRGB, etc1sAAA}, texel{140, 140, 140, 140}},
		{[]uint8{etc1sRRR, etc1sGGG}, texel{140, 140, 254, 255}},
	} {
		f := flatStream().file(5, 5)
		f.ids = c.ids
		if got := lastTexel(mustDecode(t, f.bytes())); got != c.want {
			t.Errorf("channels %v: got %v, want %v", c.ids, got, c.want)
		}
	}
}

func TestOrientationMovesNoTexel(t *testing.T) {
	f := plainFile(9, 1, 2, []byte{10, 20})
	f.set("KTXorientation", "ru")
	if got := lastTexel(mustDecode(t, f.bytes())); got[0] != 20 {
		t.Errorf("the last texel is %v", got)
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"etc1s_alpha", "uastc_modes"} {
		b.Run(name, func(b *testing.B) {
			data := fixture(b, name+".ktx2")
			b.SetBytes(int64(len(mustDecode(b, data).Pix)))
			for b.Loop() {
				mustDecode(b, data)
			}
		})
	}
}

func TestBlocksDoNotAllocate(t *testing.T) {
	// This has 570 blocks.
	data := fixture(t, "uastc_modes.ktx2")
	if n := testing.AllocsPerRun(1, func() { mustDecode(t, data) }); n > 60 {
		t.Errorf("decoding allocates %v times", n)
	}
}
