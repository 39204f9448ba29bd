//go:build cgo

package viewer

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/testbed/internal/ui"
)

// lap is the seconds that the time bar spans, unless a clip is what is on show.
const lap = 120

// A player looks after the time and the clip.
type player struct {
	*state
	split     *split
	paused    bool
	scrubbing bool
}

// held reports whether time stands still for the ray tracer.
func (p *player) held() bool { return p.Errors || p.split.against == againstTruth }

func (p *player) playing() bool { return !p.paused && !p.scrubbing && !p.held() }

func (p *player) togglePause() {
	p.paused = !p.paused
	p.notices.update("paused", "paused: "+onOff(p.paused))
}

// seek returns the action that pauses, and moves time by a frame or, with Shift, by half a second.
func (p *player) seek(direction float64) func(shift bool) {
	return func(shift bool) {
		p.paused = true
		p.Frame.Time += direction * [...]float64{1.0 / 60, 0.5}[bit(shift)]
	}
}

// clips returns, for each number, that clip of the first model which has one.
func (p *player) clips() (clips []scene.ClipInfo) {
	for _, m := range p.stage.Models {
		own := m.Model.Clips()
		clips = append(clips, own[min(len(clips), len(own)):]...)
	}
	return clips
}

func (p *player) clipNames() []string {
	names := []string{"default"}
	for i, c := range p.clips() {
		names = append(names, fmt.Sprint(i, " ", c.Name))
	}
	return append(names, "all", "none")
}

// chosen returns the place of the clip among clipNames.
func (p *player) chosen() int {
	clips := p.clips()
	if i := slices.Index([]string{"all", "none"}, p.Clip); i >= 0 {
		return 1 + len(clips) + i
	} else if i, err := strconv.Atoi(p.Clip); err == nil && i >= 0 && i < len(clips) {
		return 1 + i
	}
	return bit(p.Clip != "") * (1 + slices.IndexFunc(clips, func(c scene.ClipInfo) bool { return c.Name == p.Clip }))
}

func (p *player) choose(i int) {
	p.Clip = strconv.Itoa(i - 1)
	if i == 0 {
		p.Clip = ""
	} else if i > len(p.clips()) {
		p.Clip = p.clipNames()[min(i, len(p.clips())+2)]
	}
	p.edition++
	if err := p.stage.Play(p.Clip); err != nil {
		p.notices.tell("%v", err)
	}
}

// length returns the seconds that the time bar spans.
func (p *player) length() (seconds float64) {
	playing := p.chosen() - 1
	if models := p.stage.Models; p.Clip == "" && len(models) == 1 && models[0].Name == p.Path { // a glTF file
		playing = models[0].Model.DefaultClip()
	} else if p.Clip == "" {
		return lap
	}
	for i, c := range p.clips() {
		if i == playing || playing == scene.AllClips || p.Clip == "all" {
			seconds = max(seconds, float64(c.Duration))
		}
	}
	if seconds == 0 {
		return lap
	}
	return seconds
}

// drawBar draws the time bar in the bottom of some room, and returns what is left above.
func (p *player) drawBar(u *ui.UI, room image.Rectangle) image.Rectangle {
	box := room
	box.Min.Y = box.Max.Y - u.Px(26)
	u.Box(box, ui.Backdrop)
	u.Add(ui.Control{Name: "time box", Rect: box})
	button := image.Rect(box.Min.X, box.Min.Y, box.Min.X+u.Px(32), box.Max.Y)
	if u.Add(ui.Control{Name: "pause", Rect: button, Press: func(image.Point) { p.togglePause() }}) {
		u.Box(button, ui.Track)
	}
	middle, half := button.Min.Add(button.Size().Div(2)), u.Px(5)
	for i := range 2 * half { // the columns of a triangle, or of two bars
		x, reach := middle.X-half+i, half
		if p.paused {
			reach = half - i/2
		}
		if p.paused || i < u.Px(3) || i >= 2*half-u.Px(3) {
			u.Rect(image.Rect(x, middle.Y-reach, x+1, middle.Y+reach), ui.Ink)
		}
	}

	clock := fmt.Sprintf("%.2f s", p.Frame.Time)
	if p.held() {
		clock = "held at " + clock
	}
	track := image.Rect(button.Max.X, box.Min.Y, box.Max.X-u.Px(8), box.Max.Y)
	u.Text(track, clock, ui.Right, ui.Ink)
	track.Max.X -= max(u.Px(float32(64+44*bit(p.held()))), u.Width(clock))
	length := p.length()
	start := math.Floor(p.Frame.Time/length) * length
	u.Bar(ui.Control{Name: "time", Rect: track, Release: func() { p.scrubbing = false }}, (p.Frame.Time-start)/length,
		func(share float64) { p.Frame.Time, p.scrubbing = start+min(share, 0.9999)*length, true })
	room.Max.Y = box.Min.Y - u.Px(4)
	return room
}
