//go:build cgo

package viewer

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/render"
)

// A panel is what the box on the left shows.
type panel struct {
	bindings []binding
	clock    string
	stats    *render.Stats
}

// drawPanel returns the row below it.
func (o *overlay) drawPanel(p *panel) float32 {
	c, s := &o.canvas, p.stats
	settings := slices.IndexFunc(p.bindings, func(b binding) bool { return b.state == nil })
	counters := [][2]string{
		{"time", p.clock},
		{"draw calls", fmt.Sprint(s.DrawCalls)},
		{"triangles", fmt.Sprint(s.Triangles)},
		{"objects", fmt.Sprintf("%d, %d hidden", s.ObjectsDrawn, s.ObjectsHidden)},
		{"posed", fmt.Sprint(s.CharactersPosed)},
		{"lights", fmt.Sprintf("%d, %d unshadowed", s.LightsVisible, s.LightsUnshadowed)},
		{"shadow maps", fmt.Sprintf("%d, %d redrawn", s.ShadowViews, s.ShadowViewsDrawn)},
		{"casters", fmt.Sprint(s.Casters)},
	}
	if s.CharactersUntraced > 0 {
		counters = append(counters, [2]string{"untraced", fmt.Sprint(s.CharactersUntraced, " characters")})
	}
	c.rect(1, 0.5, panelWidth+2, float32(len(counters)+settings)+6, rgba(backdrop))
	y := o.drawGraph(2, 0.9)
	for _, counter := range counters {
		c.text(2, y, rgba(faint), counter[0])
		c.text(15, y, rgba(ink), counter[1])
		y++
	}
	y += 0.4
	for _, b := range p.bindings[:settings] {
		c.text(2, y, rgba(accent), b.label)
		c.text(4, y, rgba(faint), b.name)
		c.text(15, y, rgba(ink), fmt.Sprintf("%.18s", b.state()))
		y++
	}
	c.text(c.text(2, y, rgba(accent), "H "), y, rgba(faint), "more keys")
	return y + 1.2
}

// drawGraph shows the recent frame times, and returns the row below.
func (o *overlay) drawGraph(x, y float32) float32 {
	const height = 2.2
	if len(o.frames) == 0 {
		return y + height + 1.5
	}
	sorted := slices.Sorted(slices.Values(o.frames))
	median := max(milliseconds(sorted[len(sorted)/2]), 1e-3)
	o.canvas.text(x, y, rgba(ink), fmt.Sprintf("%.1f ms  %.1f fps", median, 1000/median))
	o.canvas.rect(x, y+1.2, panelWidth, height, rgba(track))
	for i, frame := range o.frames {
		bar := height * min(milliseconds(frame)/median/2, 1)
		o.canvas.rect(x+panelWidth*float32(i)/graphFrames, y+1.2+height-bar, float32(panelWidth)/graphFrames, bar,
			rgba(0x7fb4e0ff))
	}
	return y + height + 1.5
}
