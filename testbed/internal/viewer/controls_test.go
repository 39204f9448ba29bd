//go:build cgo && linux

package viewer

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

// yard is seen from straight above, with +X to the right. The sun throws the crate's shadow to the right of it.
const yard = `version = 1
[ground]
[[camera]]
name = "above"
position = [0, 12, 0]
direction = [0, -1, 0]
[[camera]]
name = "aside"
position = [0, 3, 9]
target = [0, 0, 0]
[[light]]
type = "sun"
direction = [1, -1, 0]
[[light]]
type = "point"
position = [3, 2, -3]
range = 3
[[shape]]
name = "crate"
type = "box"
size = 2
position = [0, 1, 0]
`

func driveYard(t *testing.T, width, height int, more string) (d *driver, dir string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it opens a window")
	}
	dir = t.TempDir()
	t.Chdir(dir)
	testkit.WriteFile(t, dir, "c.glb", testkit.Character())
	testkit.WriteFile(t, dir, "glsl/lit.technique.glsl", "float shadowFilter(ShadowLookup s) { return 1.0; }")
	return drive(t, testkit.WriteFile(t, dir, "yard.toml", yard+more), func(s *session.Settings) {
		s.Frame.Width, s.Frame.Height, s.Shaders = width, height, "glsl"
		s.Frame.Quality, s.QualityGiven = render.QualityLow, true
	}), dir
}

func (d *driver) at(x, y, z float32) image.Point {
	return nearestPixel(new(d.lens()).pixel(mgl32.Vec3{x, y, z}))
}

func (d *driver) expect(what string, ok bool) {
	d.tb.Helper()
	if !ok {
		d.tb.Errorf("expected %s; the frame is %+v, and it said %q", what, d.picture.drawn, d.said)
	}
}

func (d *driver) slide(name string, share float64) {
	d.tb.Helper()
	r := d.find(name)
	d.drag(middle(r), image.Pt(r.Min.X+int(share*float64(r.Dx())), r.Min.Y-30))
}

func TestEveryControlInTheSmallestWindow(t *testing.T) {
	d, dir := driveYard(t, 400, 225, "[[model]]\nfile = 'c.glb'\nposition = [-2, 0, 0]\n")
	f, s := &d.picture.drawn, d.stage.Scene
	d.click("pause")
	paused := d.Frame.Time
	d.once()
	d.expect("time to stop", d.Frame.Time == paused)
	d.slide("time", 0.5)
	d.expect("half of the lap", math.Abs(f.Time-lap/2) < 1)

	tried := map[string]bool{}
	for _, c := range []struct {
		name, value string
		holds       func() bool
	}{
		{"view", "cascades", func() bool { return f.View == render.ViewCascades }},
		{"filter", "moments", func() bool { return f.Technique == "moments" }},
		{"filter", "hard", func() bool { return f.Technique == "" && f.Filter == render.FilterHard }},
		{"splits", "logarithmic", func() bool { return f.Splits != nil }},
		{"quality", "medium", func() bool { return f.Quality == render.QualityMedium }},
		{"ambient", "flat", func() bool { return f.Ambient == render.AmbientFlat }},
		{"quality", "low", func() bool { return f.Quality == render.QualityLow }},
		{"msaa", "off", func() bool { return f.Samples == 1 }},
		{"scale", "50%", func() bool { return d.Frame.Width == 200 }},
		{"compare", "truth", func() bool { return d.player.held() }},
		{"compare", "off", func() bool { return !d.player.held() }},
		{"camera", "aside", func() bool { return f.Camera == 1 }},
		{"clip", "none", func() bool { return d.Clip == "none" }},
		{"light", "point 1", func() bool { return f.Light == 1 }},
		{"cull", "serial", func() bool { return f.Cull.String() == "serial" }},
	} {
		d.choose(c.name, c.value)
		d.expect(c.name+" "+c.value, c.holds())
		tried[c.name] = true
	}
	for bit, name := range session.Switches() {
		d.choose(name, "off")
		d.expect(name+" off", f.Disable == 2<<bit-1)
		tried[name] = true
	}
	d.choose("freeze", "on")
	d.expect("a frozen camera", f.CullFrom != nil && f.Eye != nil)
	d.expect("every setting to be tried", len(tried)+1 == len(d.settings))

	bar := d.find("panel scroll")
	d.drag(middle(bar), bar.Min)
	_, shows := d.control("page: Scene")
	d.expect("the scroll bar to bring the top back", shows)
	d.click("page: Scene")
	for name, value := range map[string]*float32{
		"sky light": &s.Environment.Ambient, "sun size": &s.SunSize, "lamp size": &s.LampSize,
	} {
		d.slide(name, 1)
		most := *value
		d.slide(name, 0.5)
		d.expect(name+" to halve", most > 0 && mgl32.Abs(*value/most-0.5) < 0.06)
	}
	before := f.Eye.Transform
	d.click("Frame it all", "page: Picture")
	d.expect("another view", f.Eye.Transform != before)
	d.slide("exposure", 1)
	d.expect("four stops more", f.Exposure == 16)
	d.click("Screenshot", "Help")
	_, err := os.Stat(filepath.Join(dir, "driven-001.png"))
	_, shows = d.control("help")
	d.expect("a screenshot and the help", err == nil && shows)
	for _, c := range d.overlay.ui.Controls() {
		d.expect(c.Name+" to be in the window", c.Rect.In(image.Rect(0, 0, 400, 225)))
	}
	d.xdo("key Tab")
	d.expect("no controls", len(d.overlay.ui.Controls()) == 0)
}

func TestEveryKeyStepsItsSettingAndBack(t *testing.T) {
	d, _ := driveYard(t, 160, 90, "[[model]]\nfile = 'c.glb'\n")
	for _, s := range d.settings {
		was := s.get()
		d.xdo("key %c", s.key|0x20)
		d.expect(s.name+" to change", s.get() != was && d.hasSaid(s.name+": "+s.all()[s.get()]))
		d.xdo("key shift+%c", s.key|0x20)
		d.expect(s.name+" to change back", s.get() == was)
	}
}

func TestDraggingLightsAndClickingThings(t *testing.T) {
	for _, width := range []int{640, 2560} { // the latter is too large for controls of the usual size
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			d, _ := driveYard(t, width, width*9/16, "")
			d.governor.chooseScale(len(percents()))
			lights := d.stage.Scene.Lights
			d.expect("larger controls in a vast window", d.find("pause").Dy() > 26 == (width > 2000))
			d.drag(middle(d.find("point 1")), d.at(2, 2, 0))
			d.expect("the lamp to follow", lights()[1].Transform.Position().Sub(mgl32.Vec3{2, 2, 0}).Len() < 0.1)
			d.expect("the title to show an edit", d.editing.title == "*yard.toml - driven")

			on := d.at(0, 2, 0)
			d.xdo("mousemove %d %d click 1", on.X, on.Y)
			d.expect("the crate's story", d.hasSaid("crate: box\n12 triangles\ncasts into") &&
				d.hasSaid("sun 0: cascade") &&
				d.hasSaid("point 1: -X"))
			d.expect("the camera to stay", d.Frame.Eye == nil)

			dial := d.find("sun 0")
			d.drag(middle(dial), middle(dial).Add(image.Pt((dial.Dx()/2-d.overlay.ui.Px(7))/2, 0)))
			want := mgl32.Vec3{-1, -1, 0}.Normalize()
			d.expect("a sun half way down on the right", lights()[0].Direction().Sub(want).Len() < 0.08)
			d.xdo("key ctrl+z ctrl+z")
			d.expect("the lights back", lights()[0].Direction()[0] > 0.7 && lights()[1].Transform.Position()[0] == 3)
		})
	}
}

func TestReloadingKeepsDraggedLightsUnlessTheFileChangedThem(t *testing.T) {
	d, _ := driveYard(t, 640, 360, "")
	d.governor.chooseScale(len(percents()))
	d.choose("filter", "pcss") // which lends the lights a size that the file does not give
	d.drag(middle(d.find("point 1")), d.at(2, 2, 0))
	d.drag(middle(d.find("sun 0")), middle(d.find("sun 0")).Add(image.Pt(15, 0)))
	sun, lamp := d.stage.Scene.Lights()[0].Transform, d.stage.Scene.Lights()[1].Transform
	d.expect("both to have moved", sun.Axis(2)[0] > 0 && lamp.Position()[2] > -1)
	text := yard
	edit := func(old, with string) []scene.Light {
		text = strings.Replace(text, old, with, 1)
		d.said = nil
		testkit.WriteFile(t, "", "yard.toml", text)
		d.until("a reload", func() bool { return d.hasSaid("reloaded") })
		return d.stage.Scene.Lights()
	}
	now := edit("size = 2", "size = 1")
	d.expect("both to stay", now[0].Transform == sun && now[1].Transform == lamp)
	now = edit("[[light]]", "[[light]]\ntype = 'point'\nposition = [0, 5, 0]\n[[light]]")
	d.expect("both to stay under new numbers",
		now[0].Transform.Position()[1] == 5 && now[1].Transform == sun && now[2].Transform == lamp)
	testkit.WriteFile(t, "", "yard.toml", strings.Replace(text, "[3, 2, -3]", "[3, 2, -2]", 1))
	d.until("a question", func() bool { return d.question != nil })
	d.xdo("key 1")
	d.expect("it to name the lamp, and to hold the keys", d.hasSaid("changed light 2") && d.Frame.Disable == 0)
	d.click("Take the file's")
	now = d.stage.Scene.Lights()
	d.expect("only the lamp to follow the file",
		now[1].Transform == sun && now[2].Transform.Position() == mgl32.Vec3{3, 2, -2})
}

func TestAScreenshotReplacesNothing(t *testing.T) {
	d, dir := driveYard(t, 160, 90, "")
	if err := os.Symlink("yard.toml", filepath.Join(dir, "driven-001.png")); err != nil {
		t.Fatal(err)
	}
	d.xdo("key p")
	kept, _ := os.ReadFile("yard.toml")
	d.expect("the next free name", d.hasSaid("saved driven-002.png") && string(kept) == yard)
}

func TestTheSplitViewAndReloadingATechnique(t *testing.T) {
	d, dir := driveYard(t, 640, 360, "")
	shade := d.at(2.2, 0, 0.7)
	moveLine := func(by int) { d.drag(middle(d.find("split line")).Add(image.Pt(0, 60)), shade.Add(image.Pt(by, 90))) }
	dark := func() bool { return d.pixel(shade)[0] < 128 }
	d.choose("view", "shadow")
	d.choose("compare", "settings")
	d.choose("filter", "lit")
	for _, against := range []string{"settings", "truth"} {
		if against == "truth" {
			d.choose("compare", against)
			d.until("the truth", func() bool { return d.picture.tracing.truth.filled && !d.picture.tracing.busy() })
		}
		moveLine(150)
		d.expect(against+" to have the shadow", dark())
		moveLine(-150)
		d.expect("the technique to have none", !dark())
	}
	testkit.WriteFile(t, dir, "glsl/lit.technique.glsl", "\n#define MAP_FORMAT rg33")
	d.until("an error", func() bool { return d.hasSaid("lit.technique.glsl:2: there is no format") })
	d.expect("the old technique to stay", !dark())
	testkit.WriteFile(t, dir, "glsl/lit.technique.glsl", "#define MAP_FORMAT r8\n"+
		"vec4 shadowCaster(ShadowCaster c) { return vec4(0.0); }\n"+
		"float shadowFilter(ShadowLookup s) { return mapTexel(s, s.texel).r; }")
	d.until("the new technique", dark)
	if err := os.Rename(filepath.Join(dir, "glsl/lit.technique.glsl"),
		filepath.Join(dir, "glsl/filter.glsl")); err != nil {
		t.Fatal(err)
	}
	testkit.WriteFile(t, dir, "glsl/filter.glsl", "float shadowFilter(ShadowLookup s) { return 1.0; }")
	d.until("the new filter", func() bool { return session.FilterOf(&d.picture.drawn) == "pcf" && !dark() })
	d.choose("view", "errors")
	d.until("a score", func() bool { return d.picture.tracing.errors.filled && d.hasSaid("% gross") })
	d.expect("word of the change", d.hasSaid("the filter is now pcf"))
	clear(d.picture.tracing.scored.Pix[4:]) // so that a second trace would show
	d.xdo("key p")
	saved, _ := os.ReadFile("driven-001.png")
	shot, err := png.Decode(bytes.NewReader(saved))
	d.expect("the score on show to be saved", err == nil && shot.At(9, 9) == color.NRGBA{})
}

func TestAStillPictureIsRefinedAndThenLeftAlone(t *testing.T) {
	d, _ := driveYard(t, 320, 180, "[[model]]\nfile = 'c.glb'\n")
	d.governor.keepQuality = false
	d.governor.chooseScale(len(percents()))
	d.xdo("key space")
	d.until("rest", func() bool { return d.picture.finish == refined })
	f := &d.picture.drawn
	d.expect("full size and quality", f.Width == 320 && f.Quality == render.QualityHigh)
	d.xdo("mousemove 260 120 mousedown 1 mousemove 280 120 mousemove 290 120")
	d.expect("a quick frame", f.Width == 105 && f.Quality == render.QualityLow)

	d.xdo("mouseup 1")
	testkit.WriteFile(t, "", "yard.toml", yard)
	d.until("a level in which nothing moves", func() bool { return d.hasSaid("reloaded") })
	d.xdo("key space")
	d.until("rest", func() bool { return d.picture.finish == refined })
	frames, then := d.picture.frames, d.Frame.Time
	for range 10 {
		d.once()
	}
	d.expect("no more frames, though time runs", d.picture.frames == frames && d.Frame.Time > then)
	testkit.WriteFile(t, "", "yard.toml", yard+"motion = {type = 'spin'}")
	d.until("frames again", func() bool { return d.picture.frames > frames+20 && d.picture.finish == quick })
}

func TestAnotherFileIsFreeOfTheFlagsAndMayHaveNoLight(t *testing.T) {
	d, dir := driveYard(t, 400, 225, "")
	d.Scene, d.Variant = "1", "beach"
	d.choose("view", "errors")
	d.reloader.open(testkit.WriteFile(t, dir, "dark.toml", "version = 1\n[[shape]]\ntype = 'box'"))
	d.until("the file", func() bool { return d.hasSaid("dark.toml") })
	d.expect("it to load", d.hasSaid("loaded "+d.Path) && d.Variant == "")
	d.stage.Scene = &scene.Scene{}
	_, _ = d.stage.Scene.AddCamera(scene.Camera{})
	d.stage.Scene.Advance(0)
	d.edition++
	d.once()
	d.until("rest", func() bool { return d.picture.finish == refined })
	d.expect("a message, and no rays", d.hasSaid("has 0 lights") && !d.picture.tracing.busy())
}

func TestTheLeftOfASplitKeepsTheSkyAndTheSizes(t *testing.T) {
	d, _ := driveYard(t, 640, 360, "")
	s, shade := d.stage.Scene, d.at(2.2, 0, 0.7)
	d.choose("filter", "pcss")
	d.expect("pcss to lend sizes", s.SunSize > 0)
	d.choose("filter", "exact")
	d.expect("it to take them back", s.SunSize == 0 && s.LampSize == 0)
	d.choose("compare", "settings")
	d.split.line = 0.99
	before := d.pixel(shade)
	d.click("page: Scene")
	d.slide("sky light", 0)
	d.expect("the left to stay", d.pixel(shade) == before)
	d.split.line = 0
	d.expect("the right to darken", d.pixel(shade)[2] < before[2]/2)
	d.slide("sun size", 0.5)
	d.expect("only the right to have a size", s.SunSize > 0 && d.split.tuning.sunSize == 0)
}

func TestAPlayingSceneIsNotTakenToBeAtRest(t *testing.T) {
	d, _ := driveYard(t, 160, 90, "motion = {type = 'spin'}")
	d.xdo("key space")
	d.xdo("key g")
	d.xdo("key space")
	d.expect("the renderer to advance it, on all cores", !d.picture.resting)
}

func TestANewFileIsLeftAloneByWhatWasGoingOn(t *testing.T) {
	d, dir := driveYard(t, 640, 360, "")
	crate, lamp := d.at(0, 2, 0), middle(d.find("point 1"))
	d.xdo("mousemove %d %d click 1", crate.X, crate.Y)
	d.xdo("mousemove %d %d mousedown 1 mousemove %d %d", lamp.X, lamp.Y, lamp.X-9, lamp.Y)
	d.reloader.open(testkit.WriteFile(t, dir, "other.toml", yard))
	d.reloader.watcher.sceneDue = time.Now().Add(-time.Second) // the old file has just been saved
	d.until("a load", func() bool { return d.reloader.loader.job.ended() })
	d.xdo("mousemove %d %d mouseup 1", lamp.X-40, lamp.Y)
	d.click("Discard")
	d.expect("the dropped file", filepath.Base(d.Path) == "other.toml")
	d.expect("its lamp to stay", d.stage.Scene.Lights()[1].Transform.Position() == mgl32.Vec3{3, 2, -3})
	d.expect("the old scene to be let go", d.editor.Chosen.Kind == 0)
}

func TestALightThatIsNotThereGetsAWarning(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens a window")
	}
	d := drive(t, testkit.WriteFile(t, t.TempDir(), "yard.toml", yard), func(s *session.Settings) {
		s.Frame.Width, s.Frame.Height, s.Frame.Light = 160, 90, 9
	})
	d.expect("a warning", d.hasSaid("there is no light 9"))
}
