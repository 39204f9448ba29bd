//go:build cgo && linux

package viewer

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/testkit"
	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/editor"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

func (d *driver) text() string { return string(d.stage.Document.Text()) }

func TestEditingWithTheListTheFieldsAndTheHandles(t *testing.T) {
	d, _ := driveYard(t, 640, 360, "")
	d.governor.chooseScale(len(percents()))
	d.xdo("key ctrl+f type crwas")
	d.xdo("key BackSpace BackSpace BackSpace Return")
	_, lamp := d.control("list: point 1")
	d.expect("typing to search, and not to fly", !lamp && d.Frame.Eye == nil)
	d.click("list: crate")
	listed := d.editor.Chosen
	on := d.at(0, 2, 0)
	d.editing.choose(editor.Choice{})
	d.xdo("mousemove %d %d click 1", on.X, on.Y)
	d.expect("the list and the picture to agree", d.editor.Chosen == listed && listed.Kind == editor.Group)

	handle := middle(d.find("move x"))
	d.drag(handle, handle.Add(d.at(1, 1, 0).Sub(d.at(0, 1, 0))).Add(image.Pt(0, 25)))
	pivot, _ := d.editor.Pivot()
	d.expect("it to move along X alone", mgl32.Abs(pivot[0]-1) < 0.05 && strings.Contains(d.text(), ", 1, 0]\n"))
	d.click("rotation 0")
	d.xdo("type 10")
	d.click("rotation 1")
	d.xdo("type 45")
	d.xdo("key Return")
	d.expect("two typed turns", strings.Contains(d.text(), "rotation = [10, 45, 0]"))
	d.click("hidden")
	d.expect("it to be hidden", d.editor.Bounds().Size()[0] < 0 && strings.Contains(d.text(), "hidden = true"))
	d.xdo("key ctrl+z ctrl+z ctrl+z ctrl+z")
	d.expect("four steps in all", d.text() == yard && !d.editor.Unsaved())

	d.xdo("key ctrl+f BackSpace Return")
	d.click("list: point 1")
	field := middle(d.find("range 0"))
	d.drag(field, field.Sub(image.Pt(d.overlay.ui.Px(50), 0)))
	l := d.stage.Scene.Lights()[1]
	d.expect("half the range, and the same intensity", mgl32.Abs(l.Range-1.5) < 0.05 && l.Intensity == 27.0/16)
	d.until("its cost", func() bool { return len(d.picture.costs) > 0 })
	cost := d.picture.costs[0]
	d.expect("the sun's maps and triangles", cost.maps > 0 && cost.triangles >= 12 && cost.time > 0)
	d.xdo("key f")
	d.expect("F to centre it", d.at(3, 2, -3).Sub(image.Pt(320, 180)).In(around(image.Point{}, 2)))
}

func TestNoEditIsLostOnTheWayOut(t *testing.T) {
	d, _ := driveYard(t, 400, 225, "")
	stored := func(name string) string {
		text, _ := os.ReadFile(name)
		return string(text)
	}
	d.xdo("mousemove 300 150 key j Escape")
	d.expect("a question", d.question != nil && !d.window.ShouldClose())
	d.xdo("key Escape")
	d.reloader.open("c.glb")
	d.until("another", func() bool { return d.question != nil })
	d.click("Cancel")
	d.expect("the edit to stay", d.editor.Unsaved() && filepath.Base(d.Path) == "yard.toml")

	testkit.WriteFile(t, "", "yard.toml", "half written")
	d.xdo("key ctrl+s")
	d.expect("the file to be left", d.question != nil && stored("yard.toml") == "half written")
	d.click("Overwrite it")
	stage := d.stage
	d.expect("it to be saved", stored("yard.toml") == d.text() && d.editing.title == "yard.toml - driven")
	d.xdo("mousemove 300 120 key j")
	d.editing.rescue()
	d.expect("a signal to leave a copy", stored("yard-unsaved.toml") == d.text() && d.text() != stored("yard.toml"))
	d.xdo("key Escape")
	d.click("Discard")
	d.expect("it to quit", d.window.ShouldClose() && d.stage == stage)
}

func TestTheDemosLightsAreDraggedAndPutBack(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens a window")
	}
	d := drive(t, "level", func(s *session.Settings) {
		s.Frame.Width, s.Frame.Height, s.Frame.Quality, s.QualityGiven = 400, 225, render.QualityLow, true
	})
	d.player.paused = true
	before := d.stage.Scene.Lights()[0].Transform
	d.drag(middle(d.find("sun 0")), middle(d.find("sun 0")).Add(image.Pt(15, 0)))
	d.expect("the sun to move", d.stage.Scene.Lights()[0].Transform != before && d.hasSaid("sun 0: direction = ["))
	d.xdo("key ctrl+s")
	d.click("page: Scene", "Reset lights")
	d.expect("it back", d.stage.Scene.Lights()[0].Transform == before && d.hasSaid("built-in scene cannot be edited"))
}

func TestLettersFollowTheLayoutAndFlyingDoesNot(t *testing.T) {
	const y, w = 29, 25 // X's codes for where an American keyboard has them
	testkit.NeedProgram(t, "setxkbmap")
	d, _ := driveYard(t, 160, 90, "")
	use := func(layout string) {
		d.xdo("key Shift_L") // a server makes xdotool's keyboard the current one only when it is first used
		if out, err := exec.CommandContext(t.Context(), "setxkbmap", layout).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	use("de")
	d.xdo("key %d", y)
	d.expect("Z to freeze", d.Frame.CullFrom != nil)
	use("fr")
	before := d.cameras.eye().Transform
	d.xdo("keydown %d", w)
	d.xdo("keyup %d", w)
	d.expect("the key above S to fly", d.cameras.eye().Transform != before && d.Frame.CullFrom != nil)
}

// BenchmarkDrag compares dragging the first lamp of the scene file $SCENE with walking there.
func BenchmarkDrag(b *testing.B) {
	if os.Getenv("SCENE") == "" {
		b.Skip("it needs SCENE")
	}
	for _, name := range []string{"walking", "dragging"} {
		b.Run(name, func(b *testing.B) {
			d := drive(b, os.Getenv("SCENE"), func(s *session.Settings) { s.Frame.Width, s.Frame.Height = 1280, 720 })
			d.governor.chooseScale(len(percents()))
			d.until("bounced light", func() bool {
				return !d.draft && d.picture.finish != quick &&
					d.picture.settled()
			})
			lamp := slices.IndexFunc(d.stage.Scene.Lights(), func(l scene.Light) bool { return l.Kind != scene.Sun })
			d.editing.choose(editor.Choice{Kind: editor.Light, Number: lamp})
			d.editor.Begin()
			for i := 0; b.Loop(); i++ {
				if step := float32(1 - i/20%2*2); name == "walking" {
					d.cameras.steer().move(mgl32.Vec3{0, 0, -0.005 * step})
				} else {
					d.editing.did(d.editor.Move(mgl32.Vec3{0.05 * step}, 5))
				}
				d.repaint = true
				d.once()
			}
			d.editing.dropped = true
		})
	}
}
