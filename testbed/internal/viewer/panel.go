//go:build cgo

package viewer

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

const (
	panelWidth  = 256 // on an ordinary display
	graphFrames = 80
)

// A panel is the box of controls on the left.
type panel struct {
	*viewer
	column ui.Column
	page   page
	frames []time.Duration // the latest quick ones
}

func (p *panel) record(frame time.Duration) {
	p.frames = append(p.frames[max(len(p.frames)+1-graphFrames, 0):], frame)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// draw draws it in the top left of some room, and returns what is left to the right.
func (p *panel) draw(u *ui.UI, room image.Rectangle) image.Rectangle {
	c, own := &p.column, room
	own.Max.X = own.Min.X + u.Px(panelWidth)
	box := c.Begin(u, "panel", own)
	room.Min.X, own.Min.Y = box.Max.X+u.Px(6), box.Max.Y+u.Px(4)
	p.drawSpeed(u)
	c.Tabs("page", []string{"Picture", "Scene", "Engine", "Edit"}, int(p.page), func(i int) { p.page = page(i) })
	for i := range p.settings {
		if s := &p.settings[i]; s.page == p.page && s.values == nil {
			c.Toggle(string(s.key), s.name, s.get() == 1, func() { s.step(1) })
		} else if s.page == p.page {
			c.Choice(string(s.key), s.name, s.values(), s.get(), s.set)
		}
	}
	[...]func(){
		picturePage: p.drawPicturePage, scenePage: p.drawScenePage, enginePage: p.drawCounters,
		editPage: func() { p.overlay.outliner.drawCommands(c) },
	}[p.page]()
	if c.End(); p.page == editPage && own.Dy() > 0 {
		p.overlay.outliner.draw(u, own)
	}
	p.repaint = p.repaint || c.Stale
	return room
}

// drawSpeed shows the recent frame times, and the size that is being drawn.
func (p *panel) drawSpeed(u *ui.UI) {
	f, speed, median := &p.picture.drawn, "", 1.0
	if len(p.frames) > 0 {
		median = max(milliseconds(slices.Sorted(slices.Values(p.frames))[len(p.frames)/2]), 1e-3)
		speed = fmt.Sprintf("%.1f ms, %.1f fps", median, 1000/median)
	}
	speed = [...]string{quick: speed, sharp: "at rest", polishing: "refining…", refined: "at rest"}[p.picture.finish]
	row := p.column.Row(20)
	u.Text(row, speed, ui.Left, ui.Ink)
	u.Text(row, fmt.Sprintf("%d×%d, %s", f.Width, f.Height, f.Quality), ui.Right, ui.Faint)
	graph := p.column.Row(26)
	graph.Max.Y -= u.Px(4)
	u.Rect(graph, ui.Track)
	for i, frame := range p.frames {
		edge := func(i int) int { return graph.Min.X + graph.Dx()*i/graphFrames }
		height := int(float64(graph.Dy()) * min(milliseconds(frame)/median/2, 1))
		u.Rect(image.Rect(edge(i), graph.Max.Y-height, edge(i+1), graph.Max.Y), 0x7fb4e0c0)
	}
}

func (p *panel) drawPicturePage() {
	const stops, steps = 4, 4 // each way, and to a stop
	exposure := math.Log2(exposureOf(&p.Frame))
	p.column.Slider("exposure", fmt.Sprintf("%.2f", exposureOf(&p.Frame)), (exposure/stops+1)/2, func(share float64) {
		p.Frame.Exposure = float32(math.Exp2(math.Round((2*share-1)*stops*steps) / steps))
	})
	p.column.Buttons([]string{"Screenshot", "Help"}, func(i int) {
		[]func(){p.askForScreenshot, p.overlay.toggleHelp}[i]()
	})
}

func (p *panel) drawScenePage() {
	s := p.stage.Scene
	// store makes an edit of a value that a scene file has a key for.
	store := func(key, value string) {
		if key != "" && p.editor.CanEdit() {
			p.editor.Begin()
			p.editing.did(p.editor.SetTop(key, value))
		}
	}
	// slider shows a number of the scene, from 0 to most, in some unit.
	slider := func(name, key, format string, value *float32, unit, most float32, zero string) {
		text := fmt.Sprintf(format, *value/unit)
		if *value == 0 {
			text = zero
		}
		p.column.Slider(name, text, float64(*value/unit/most), func(share float64) {
			const steps = 200
			x := float32(math.Round(share*steps)/steps*float64(most)) * unit
			store(key, fmt.Sprintf("%.4g", x))
			if key == "" || !p.editor.CanEdit() {
				*value = x
			}
			p.edition++
		})
	}
	slider("sky light", "sky.ambient", "%.2f", &s.Environment.Ambient, 1, 2, "none")
	slider("sun size", "", "%.1f°", &s.SunSize, mgl32.DegToRad(1), 6, "own")
	slider("lamp size", "", "%.2f m", &s.LampSize, 1, 1, "own")
	slider("fog", "fog.density", "%.3f / m", &s.Environment.Fog.Density, 1, 0.1, "none")
	slider("bloom", "bloom", "%.2f", &s.Bloom, 1, 0.3, "none")
	tones := session.ToneMapper().Values(nil)
	p.column.Choice("", "tone", tones, int(s.ToneMapper), func(i int) {
		store("tonemap", strconv.Quote(tones[i]))
		s.ToneMapper = scene.ToneMapper(i)
		p.edition++
	})
	p.column.Buttons([]string{"Frame it all", "Reset lights"}[:1+bit(len(p.dragged) > 0)], func(i int) {
		[]func(){p.cameras.frameScene, lights{p.viewer}.putBack}[i]()
	})
}

func (p *panel) drawCounters() {
	c, s := &p.column, &p.picture.stats
	c.Row(4)
	c.Pair("draw calls", fmt.Sprint(s.DrawCalls))
	c.Pair("triangles", fmt.Sprint(s.Triangles))
	c.Pair("objects", fmt.Sprintf("%d, %d hidden", s.ObjectsDrawn, s.ObjectsHidden))
	c.Pair("characters posed", fmt.Sprint(s.CharactersPosed))
	c.Pair("lights", fmt.Sprintf("%d, %d unshadowed", s.LightsVisible, s.LightsUnshadowed))
	c.Pair("shadow maps", fmt.Sprintf("%d, %d redrawn", s.ShadowViews, s.ShadowViewsDrawn))
	c.Pair("casters", fmt.Sprint(s.Casters))
	if s.CharactersUntraced > 0 {
		c.Pair("characters untraced", fmt.Sprint(s.CharactersUntraced))
	}
}
