//go:build cgo && linux

package testbed_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// A browser is a page in headless Chromium. Any error in the page, or request to a network, fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openPage(t *testing.T, path string) *browser {
	t.Helper()
	testkit.NeedProgram(t, "chromium")
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.WindowSize(1400, 4000), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(3*time.Minute), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(stop)
	ctx, _ = chromedp.NewContext(ctx)
	b := &browser{t, ctx}
	b.check(chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *cdplog.EventEntryAdded, *cdpruntime.EventExceptionThrown:
			t.Errorf("the page caused %+v", e)
		case *network.EventRequestWillBeSent:
			if strings.HasPrefix(e.Request.URL, "http") {
				t.Errorf("the page asked for %.400s", e.Request.URL)
			}
		}
	}))
	b.check(chromedp.Do(ctx, chromedp.Navigate("file://"+path)))
	return b
}

func (b *browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// texts returns those of the elements that a selector matches.
func (b *browser) texts(selector string) []string {
	b.t.Helper()
	script := fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent.trim())", selector)
	texts, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](script))
	b.check(err)
	return texts
}

// find returns a point of the first element that a selector matches, given as shares of its size.
func (b *browser) find(selector string, across, down float64) image.Point {
	b.t.Helper()
	script := fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector)
	box, err := chromedp.Run(b.ctx, chromedp.Evaluate[map[string]float64](script))
	b.check(err)
	return image.Pt(int(box["x"]+across*box["width"]), int(box["y"]+down*box["height"]))
}

func (b *browser) drag(from, to image.Point) {
	b.t.Helper()
	for i, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseMoved", "mouseReleased"} {
		at := [...]image.Point{from, to, to}[i]
		_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: float64(at.X), Y: float64(at.Y), Button: "left", Buttons: 1, ClickCount: 1,
		})
		b.check(err)
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	at := b.find(selector, 0.5, 0.5)
	b.drag(at, at)
}

// pixel returns the red, green and blue that show at a point.
func (b *browser) pixel(at image.Point) [3]int {
	b.t.Helper()
	const decoded = "Promise.all([...document.images].map(i => i.decode())).then(() => true)"
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](decoded, chromedp.EvalAwaitPromise))
	b.check(err)
	shot, err := chromedp.Call(b.ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Clip: &page.Viewport{X: float64(at.X), Y: float64(at.Y), Width: 1, Height: 1, Scale: 1},
	})
	b.check(err)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	b.check(err)
	red, green, blue, _ := picture.At(0, 0).RGBA()
	return [3]int{int(red >> 8), int(green >> 8), int(blue >> 8)}
}
