package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/words"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// A Page is a whole report.
type Page struct {
	Program, Command string
	Width, Height    int
	Scenes           []Scene
}

// Write writes it as one file that needs no other. The template escapes every name, and the page's own policy lets
// no script run but its own.
func (p Page) Write(w io.Writer) error {
	script := strings.ReplaceAll(pageJS, "\r", "") // as a browser reads it, if a checkout has changed the line ends
	digest := sha256.Sum256([]byte(script))
	t, err := template.New("page").Funcs(template.FuncMap{
		"text":   words.Line,
		"style":  func() template.CSS { return template.CSS(pageCSS) },
		"script": func() template.JS { return template.JS(script) },
		"digest": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// A Picture is a data URL.
type Picture = template.URL

func photograph(picture image.Image) Picture {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 92}) // a buffer cannot fail, and no frame is too large
	return Picture("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(file.Bytes()))
}

// diagram is for a picture in which single pixels matter.
func diagram(picture image.Image) Picture {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // likewise
	return Picture("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes()))
}

// Wrong returns the percentage of the scored pixels that disagree with the truth.
func (r Result) Wrong() float64 { return r.Tally.Percent(r.Tally.Wrong) }

// Gross returns the percentage that do so far from an edge.
func (r Result) Gross() float64 { return r.Tally.Percent(r.Tally.Gross) }

// Missing returns the percentage of the light's pixels in a shadow, or on a surface, that the mask lacks.
func (r Result) Missing() float64 { return r.Tally.OfReached(r.Tally.Missing) }

// Opening returns the number of the result that a view shows at first: the scene's own filter, at its best.
func (s Scene) Opening() int {
	for i, r := range slices.Backward(s.Means) {
		if r.Splits == nil && r.Filter.Name == s.Sweep.Rows[0].Filter {
			return i
		}
	}
	return 0
}

// Bar returns the length of a sweep's bar, as a percentage of the longest.
func (s Scene) Bar(ratio float64) int {
	longest := 1.0
	for _, row := range s.Sweep.Rows {
		longest = max(longest, row.Ratio)
	}
	return int(100 * ratio / longest)
}
