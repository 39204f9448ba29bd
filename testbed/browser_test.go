//go:build cgo && linux

package testbed_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shadowpass/shadowpass/internal/gltest"
)

// A browser is a page in headless Chromium, worked through the DevTools protocol on a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	calls    int
	events   []string // each with its parameters
}

func openPage(t *testing.T, path string) *browser {
	t.Helper()
	gltest.NeedProgram(t, "chromium")
	profile := t.TempDir()
	chromium := exec.Command("chromium", "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--window-size=1400,4000", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND")
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox") // it refuses root otherwise
	}
	pipe := func() (r, w *os.File) {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = r.Close(), w.Close() })
		return r, w
	}
	theirCommands, commands := pipe()
	replies, theirReplies := pipe()
	chromium.ExtraFiles = []*os.File{theirCommands, theirReplies}
	// Wait then lasts until its helpers, which write to the profile, have gone too.
	chromium.Stderr, chromium.WaitDelay = &bytes.Buffer{}, time.Minute
	if err := chromium.Start(); err != nil || replies.SetReadDeadline(time.Now().Add(3*time.Minute)) != nil {
		t.Fatal("cannot start Chromium: ", err)
	}
	t.Cleanup(func() { _, _ = commands.Close(), chromium.Wait() })

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := decode[struct{ TargetID string }](t, b.call("Target.createTarget", `"url":"about:blank"`)).TargetID
	attached := b.call("Target.attachToTarget", fmt.Sprintf(`"targetId":%q,"flatten":true`, target))
	b.session = decode[struct{ SessionID string }](t, attached).SessionID
	for _, domain := range []string{"Network", "Log", "Runtime"} {
		b.call(domain+".enable", "")
	}
	b.call("Page.navigate", fmt.Sprintf(`"url":%q`, "file://"+path))
	b.eval(`new Promise(done => document.readyState == "complete" ? done() : addEventListener("load", () => done()))`)
	return b
}

func (b *browser) call(method, parameters string) (result string) {
	b.t.Helper()
	b.calls++
	fmt.Fprintf(b.commands, `{"id":%d,"sessionId":%q,"method":%q,"params":{%s}}`+"\x00", b.calls, b.session, method,
		parameters)
	for {
		text, err := b.replies.ReadString(0)
		if err != nil {
			b.t.Fatal(method, err)
		}
		reply := decode[struct {
			ID                    int
			Method                string
			Result, Error, Params json.RawMessage
		}](b.t, strings.TrimSuffix(text, "\x00"))
		if reply.Error != nil {
			b.t.Fatal(method, string(reply.Error))
		} else if reply.ID == b.calls {
			return string(reply.Result)
		}
		b.events = append(b.events, reply.Method+" "+string(reply.Params))
	}
}

// eval returns the value of some JavaScript as JSON.
func (b *browser) eval(script string) string {
	b.t.Helper()
	reply := decode[struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}](b.t, b.call("Runtime.evaluate", `"awaitPromise":true,"returnByValue":true,"expression":`+strconv.Quote(script)))
	if reply.ExceptionDetails != nil {
		b.t.Fatal(script, string(reply.ExceptionDetails))
	}
	return string(reply.Result.Value)
}

// find returns a point of the first element that a selector matches, given as shares of its size.
func (b *browser) find(selector string, across, down float64) image.Point {
	b.t.Helper()
	box := decode[struct{ X, Y, Width, Height float64 }](b.t,
		b.eval(fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector)))
	return image.Pt(int(box.X+across*box.Width), int(box.Y+down*box.Height))
}

func (b *browser) drag(from, to image.Point) {
	b.t.Helper()
	for i, event := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
		at := [...]image.Point{from, to, to}[i]
		b.call("Input.dispatchMouseEvent",
			fmt.Sprintf(`"type":%q,"x":%d,"y":%d,"button":"left","buttons":1,"clickCount":1`, event, at.X, at.Y))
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
	b.eval("Promise.all([...document.images].map(i => i.decode()))")
	shot := b.call("Page.captureScreenshot", fmt.Sprintf(`"clip":{"x":%d,"y":%d,"width":1,"height":1,"scale":1}`,
		at.X, at.Y))
	picture, err := png.Decode(bytes.NewReader(decode[struct{ Data []byte }](b.t, shot).Data))
	if err != nil {
		b.t.Fatal(err)
	}
	red, green, blue, _ := picture.At(0, 0).RGBA()
	return [3]int{int(red >> 8), int(green >> 8), int(blue >> 8)}
}
