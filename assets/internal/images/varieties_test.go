package images

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// varieties returns ImageMagick's options for each kind of file, ending with its format.
func varieties() (list []string) {
	const opaque, keyed = "-alpha off ", "-channel A -threshold 50% +channel "
	for _, interlace := range []string{"", "-interlace PNG "} {
		for _, depth := range []string{"1", "2", "4", "8", "16"} {
			grey := interlace + "-colorspace Gray -depth " + depth + " -define png:bit-depth=" + depth + " "
			list = append(list, opaque+grey+"-define png:color-type=0 png")
		}
		for _, depth := range []string{"8", "16"} {
			deep := interlace + "-depth " + depth + " -define png:bit-depth=" + depth + " "
			list = append(list, opaque+deep+"-define png:color-type=2 png", deep+"-define png:color-type=6 png",
				deep+"-colorspace Gray -define png:color-type=4 png",
				opaque+deep+"-transparent #000080 -define png:color-type=2 png",
				opaque+deep+"-colorspace Gray -threshold 50% -transparent white -define png:color-type=0 png")
		}
		for _, colors := range []string{"2", "4", "16", "200"} {
			list = append(list, interlace+opaque+"-colors "+colors+" png", interlace+"-colors "+colors+" png")
		}
		list = append(list, interlace+keyed+"png8")
	}
	for _, interlace := range []string{"", "-interlace JPEG "} {
		for _, kind := range []string{
			"-sampling-factor 1x1", "-sampling-factor 2x1", "-sampling-factor 1x2", "-sampling-factor 2x2",
			"-sampling-factor 4x1", "-sampling-factor 4x2", "-colorspace Gray", "-colorspace CMYK",
		} {
			list = append(list, opaque+interlace+kind+" jpg")
		}
	}
	for _, alpha := range []string{"", opaque} {
		list = append(list, alpha+"webp", alpha+"-define webp:lossless=true webp",
			alpha+"-colors 7 -define webp:lossless=true webp", alpha+"-define webp:alpha-compression=0 webp")
	}
	return list
}

func magick(t *testing.T, args ...string) []byte {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "convert", args...).Output()
	if err != nil {
		t.Fatal(args, err)
	}
	return out
}

func TestEveryVarietyIsReadAsImageMagickReadsIt(t *testing.T) {
	testkit.NeedProgram(t, "convert")
	dir, source := t.TempDir(), image.NewNRGBA(image.Rect(0, 0, 101, 83))
	for i := range 101 * 83 {
		x, y := i%101, i/101
		source.SetNRGBA(x, y, color.NRGBA{uint8(2 * x), uint8(3 * y), 128, uint8(min(max(4*x-80, 0), 255))})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, source); err != nil {
		t.Fatal(err)
	}
	from := testkit.WriteFile(t, dir, "from.png", file.String())
	for _, variety := range varieties() {
		options, path := strings.Fields(variety), filepath.Join(dir, "image")
		format := options[len(options)-1]
		options[len(options)-1] = format + ":" + path
		magick(t, append([]string{from}, options...)...)
		want := magick(t, path, "-colorspace", "sRGB", "-depth", "8", "rgba:-")
		j := job{Request: Request{Read: func() ([]byte, error) { return os.ReadFile(path) }}}
		if err := j.measure(); err != nil || j.decode(MaxSide) != nil {
			t.Errorf("%s: %v, %v", variety, err, j.decode(MaxSide))
			continue
		}
		// Decoders may round as they like, and smooth or repeat the colours of a lossy image, which are coarser.
		worst, sum, mostWorst, mostMean := 0, 0, 1, 0.5
		if format == "jpg" || format == "webp" && !strings.Contains(variety, "lossless") {
			mostWorst, mostMean = 16, 1.5
		}
		for i, v := range j.picture.Pix {
			off := int(max(v, want[i]) - min(v, want[i]))
			worst, sum = max(worst, off), sum+off
		}
		if mean := float64(sum) / float64(len(want)); worst > mostWorst || mean > mostMean {
			t.Errorf("%s: off by %.2f levels on average, and by %d at worst", variety, mean, worst)
		}
	}
}
