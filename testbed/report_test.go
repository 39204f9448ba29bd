//go:build cgo && linux

package testbed_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/shadow"
	"github.com/shadowpass/shadowpass/testbed"
)

// markup is a name that would change the page, if it did not stay text.
const markup = `</script><i id="own">&amp;`

// roofed is seen from below its roof, whose shadow fills the right half of the picture.
const roofed = `version = 1
ground = {size = 30}
camera = [
  {name = '` + markup + `', position = [0, 2, 0], direction = [0, -1, 0]},
  {position = [0, 2, 6], target = [0, 0, 0]},
]
light = [{type = "sun"}]
shape = [{type = "box", size = [8, 0.1, 8], position = [4, 3, 0]}]
`

func TestTheReportInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	dir := t.TempDir()
	page := filepath.Join(dir, "report.html")
	o := testbed.Options{Techniques: map[string]string{"lit": allLit}, Splits: []shadow.SplitScheme{halves()}}
	runWith(t, o, 0, "report", testkit.WriteFile(t, dir, "<b>.toml", roofed), "--size=64x36", "--quality=low",
		testkit.WriteFile(t, dir, "dark.toml", strings.Replace(roofed, `"sun"`, `"sun", shadow = false`, 1)), "-o",
		page)
	b := openPage(t, page)
	texts := b.texts
	series := []string{
		"pcf", "hard", "pcss", "exact", "lit", "moments", "pcf with logarithmic splits", "pcf with halves splits",
	}
	if got := texts(".key"); !slices.Equal(got, series) || len(texts(".view")) != 4 ||
		len(texts(".sweep td.bar")) != 20 {
		t.Errorf("it plots %q, and has %d views", got, len(texts(".view")))
	}
	if names := texts("#own, h2 b, .view b, h2"); names[0] != filepath.Join(dir, "<b>.toml") ||
		names[1] != "camera 0: "+markup || len(names) != 6 {
		t.Errorf("the names are %q", names)
	}
	if wrong := texts(".view tr[data-setting] td:nth-child(4)"); wrong[3] != "0.000%" || wrong[4] != "50.000%" ||
		wrong[len(wrong)-1] != "nothing to score" {
		t.Errorf("the scores are %q", wrong)
	}
	const lit, exact = `.mark[data-setting="4"]`, `.mark[data-setting="3"]`
	if b.find(lit, 0, 0).Y > b.find(exact, 0, 0).Y-200 {
		t.Error("the plot does not have more error higher up")
	}

	sunny, shaded := b.find(".slider", 0.25, 0.5), b.find(".slider", 0.75, 0.5)
	dark := func() bool { return b.pixel(shaded)[1] < b.pixel(sunny)[1]-30 }
	before := dark()
	b.click(lit)
	after := dark()
	b.drag(b.find(".slider", 0.5, 0.5), b.find(".slider", 0.95, 0.5))
	if truth := dark(); !before || after || !truth {
		t.Errorf("pcf, the technique and the truth have a shadow: %v, %v and %v", before, after, truth)
	}
	b.drag(sunny, b.find(".slider", 0.05, 0.5))
	if b.click("[type=checkbox]"); b.pixel(shaded)[2] < 200 && b.pixel(shaded)[0] < 200 || b.pixel(sunny)[0] != 115 {
		t.Errorf("the errors are %v and %v", b.pixel(sunny), b.pixel(shaded))
	}
	if b.click(`tr[data-setting="5"]`); b.pixel(shaded) != [3]int{30, 30, 30} {
		t.Errorf("the next setting's errors are %v", b.pixel(shaded))
	}
}

func TestFlagsNarrowAReport(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	dir := t.TempDir()
	page := filepath.Join(dir, "new", "report.html")
	run(t, 0, "report", testkit.WriteFile(t, dir, "s.toml", roofed), "--size=16x9", "--camera=1", "--quality=low",
		"--filter=hard", "--splits=fitted", "-o", page)
	text := string(read(t, page))
	if got := regexp.MustCompile(`<b>camera \d|<td>\w[\w ]*, \w+`).FindAllString(text, -1); !slices.Equal(got,
		[]string{"<td>pcf, low", "<td>hard, low", "<b>camera 1", "<b>camera 1"}) {
		t.Errorf("it has %q", got)
	}
	if got := regexp.MustCompile(`(\w+)</code>: light error \d`).FindAllStringSubmatch(text, -1); len(got) != 3 ||
		got[2][1] != "bounced" {
		t.Errorf("its light errors are %q", got)
	}
}

func TestAReportsScoresAreThoseOfCompareOverAllTheCameras(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	dir := t.TempDir()
	page := filepath.Join(dir, "report.html")
	level := testkit.WriteFile(t, dir, "s.toml", strings.Replace(roofed, `"sun"}`,
		`"sun", direction = [1, -2, 1]}, {type = "point", position = [-1, 4, 1], range = 30}`, 1))
	o, flags := testbed.Options{Techniques: map[string]string{"lit": allLit}},
		"--size=48x27 --quality=low --filter=lit "
	var wrong, scored float64
	for camera := range 2 {
		out, _ := runWith(t, o, 0, strings.Fields(fmt.Sprint("compare --json ", flags, level, " --camera=", camera))...)
		got := decode[struct{ Wrong, Scored float64 }](t, out)
		wrong, scored = wrong+got.Wrong*got.Scored, scored+got.Scored
	}
	runWith(t, o, 0, strings.Fields("report "+flags+level+" -o "+page)...)
	got := regexp.MustCompile(`<td>lit, low.*\n<td>([\d.]+)%`).FindSubmatch(read(t, page))
	if want := fmt.Sprintf("%.3f", wrong/scored); got == nil || string(got[1]) != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestAReportSaysWhatWasAddedToAScene(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "report.html")
	run(t, 0, "report", testkit.WriteFile(t, dir, "s.toml", roofed), "--size=16x9", "--camera=1", "--quality=low",
		"--filter=pcss", "-o", page)
	if !strings.Contains(string(read(t, page)), "so suns get 1.5°") {
		t.Error("the page does not say that the lights were given a size")
	}
}

func TestCompareScoresOurOwnLight(t *testing.T) {
	if testing.Short() {
		t.Skip("it path traces")
	}
	path := testkit.WriteFile(t, t.TempDir(), "s.toml", `version = 1
light = [{ type = "sun", direction = [0.3, -1, 0.2] }]
camera = [{ position = [0, 0.5, 2], target = [0, 0.3, 0] }]
shape = [{ type = "box", size = [9, 0.1, 9] }, { type = "box", position = [0, 1, 0], size = [6, 0.1, 6] }]`)
	score := func(status int, flags ...string) float64 {
		out, _ := run(t, status, append([]string{"compare", path, "--bounces=4", "--samples=32", "--size=192x108",
			"--json"}, flags...)...)
		return decode[struct {
			Error float64 `json:"light_error"`
		}](t, out).Error
	}
	if bounced, flat := score(0), score(1, "--ambient=flat", "--max-error=20"); !(bounced > 0 && bounced < 8 &&
		flat > 50) {
		t.Errorf("the errors are %v with bounced light, and %v without", bounced, flat)
	}
	run(t, 2, "compare", path, "--bounces=4", "--max-wrong=1")
}
