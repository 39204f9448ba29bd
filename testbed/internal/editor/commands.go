package editor

import (
	"cmp"
	"errors"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/internal/tomledit"
	"github.com/shadowpass/shadowpass/scene"
)

func field(key, value string) tomledit.Field { return tomledit.Field{Key: key, Value: value} }

// rounded rounds to about a thousandth of a length, so that what the mouse gives is short to read.
func rounded(v mgl32.Vec3, length float32) mgl32.Vec3 {
	step := math.Pow(10, math.Floor(math.Log10(max(float64(length), 1e-20)))-3)
	for i, x := range v {
		v[i] = float32(math.Round(float64(x)/step) * step)
	}
	return v
}

// significant keeps three digits.
func significant(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // it is a number
	return x
}

// AddLamp adds a lamp a little off a surface, bright enough to light it well, and chooses it. gain is that of the
// picture; see [scene.Scene.Metered].
func (e *Editor) AddLamp(on scene.Hit, gain float32) error {
	s, gap := e.Stage.Scene, on.Distance/6
	if across, ok := s.Cast(scene.Ray{Origin: on.Point.Add(on.Normal.Mul(gap / 100)), Direction: on.Normal}); ok {
		gap = max(min(gap, across.Distance/2), gap/50)
	}
	position := rounded(on.Point.Add(on.Normal.Mul(gap)), gap)
	// This lights what is twice as far off as the default sun would, which the default exposure makes white.
	intensity := significant(min(float64(12*gap*gap/cmp.Or(s.Exposure, 1)/cmp.Or(gain, 1)), largest))
	return e.appendLight(false, func(*tomledit.Document) []tomledit.Field {
		return []tomledit.Field{
			field("type", `"point"`), field("position", tomledit.Numbers(position[:]...)),
			field("intensity", tomledit.Numbers(intensity)),
		}
	})
}

func (e *Editor) appendLight(modelLights bool, fields func(*tomledit.Document) []tomledit.Field) error {
	solo := e.Solo()
	err := e.edit(modelLights, func(d *tomledit.Document) error {
		if own := fields(d); len(own) > 0 {
			d.Append("light", own...)
			return nil
		}
		return ErrNotWritten
	})
	if err != nil {
		return err
	}
	e.index()
	copies := 0
	for _, entry := range e.entries[:e.text.Len("light")] {
		copies += len(entry.Copies)
	}
	e.Choose(Choice{Light, max(copies-1, 0)})
	e.SetSolo(solo)
	return nil
}

// Duplicate copies the chosen light, and chooses the copy.
func (e *Editor) Duplicate() error {
	if e.Chosen.Kind != Light {
		return errors.New("choose a light to duplicate")
	}
	at, written := e.table()
	return e.appendLight(!written, func(d *tomledit.Document) []tomledit.Field { return d.Fields(at) })
}

// Delete removes the chosen light or camera.
func (e *Editor) Delete() error {
	if e.Chosen.Kind != Light && e.Chosen.Kind != Camera {
		return errors.New("choose a light or a camera to delete; anything else can be hidden")
	}
	err := e.editChosen(func(t table) error {
		t.Delete(t.at)
		return nil
	})
	if err == nil {
		e.Choose(Choice{})
	}
	return err
}

// Pivot returns the point that the chosen thing is moved by, if it can be.
func (e *Editor) Pivot() (at mgl32.Vec3, ok bool) {
	if _, inGroup := e.group(e.Chosen); e.Chosen.Kind != Light && !inGroup {
		return at, false
	}
	box := e.Bounds()
	return box.Center(), !box.Empty()
}

// Move moves the chosen light, model or shape by an offset in world space. It is rounded to suit a length, such as its
// distance from the camera.
func (e *Editor) Move(by mgl32.Vec3, length float32) error {
	return e.editChosen(func(t table) error {
		if t.has("motion.points") || t.at.List == "" || t.at.List == "camera" {
			return errors.New("only a lamp, a model or a shape that follows no path can be moved")
		}
		position := t.vector("position")
		if t.has("attach") || t.has("motion") {
			by = e.inParent(t, by)
		}
		for i, moved := range rounded(position.Add(by), length) {
			if mgl32.Abs(by[i]) > length*1e-5 { // the others stay as they were written
				position[i] = moved
			}
		}
		t.setVector("position", position)
		return nil
	})
}

// inParent takes a direction into the space that the chosen thing's position is in, which a joint or an orbit turns. It
// finds that by trial, since moving the thing along each axis moves it in the world by a column of the transform.
func (e *Editor) inParent(t table, direction mgl32.Vec3) mgl32.Vec3 {
	d, text := e.Stage.Document, e.Stage.Document.Text()
	start, _ := e.Pivot()
	var axes mgl32.Mat3
	for i := range 3 {
		trial, _ := tomledit.Parse(t.Bytes()) // it has been read
		position := t.vector("position")
		position[i]++
		table{trial, t.at}.setVector("position", position)
		if d.Revise(e.ctx, trial.Bytes(), true) != nil {
			return direction
		}
		e.text = nil
		moved, _ := e.Pivot()
		axes.SetCol(i, moved.Sub(start))
	}
	_ = d.Revise(e.ctx, text, true) // it has been shown
	e.text = nil
	return axes.Inv().Mul3x1(direction)
}

// Aim turns the chosen light towards a point. A point light becomes a spot, and a sun shines as if from the eye.
func (e *Editor) Aim(target, eye mgl32.Vec3) error {
	if e.Chosen.Kind != Light {
		return errors.New("choose a light to aim")
	}
	l := e.Stage.Scene.Lights()[e.Chosen.Number]
	if l.Kind == scene.Sun {
		return e.Turn(target.Sub(eye))
	}
	offset := target.Sub(l.Transform.Position())
	return e.editChosen(func(t table) error {
		if l.Kind == scene.Point {
			t.Set(t.path("type"), `"spot"`)
		}
		if t.has("attach") || t.has("motion") && !t.has("target") {
			offset = e.inParent(t, offset)
			target = t.vector("position").Add(offset)
		}
		if t.has("target") {
			t.setVector("target", rounded(target, offset.Len()))
		} else {
			t.setVector("direction", rounded(spatial.Unit(offset), 1))
		}
		return nil
	})
}

// Turn has the chosen sun shine in a direction.
func (e *Editor) Turn(direction mgl32.Vec3) error {
	return e.editChosen(func(t table) error {
		if t.has("attach") || t.has("motion") {
			return errors.New("a sun that moves cannot be turned")
		}
		t.remove("target", "position")
		t.setVector("direction", rounded(spatial.Unit(direction), 1))
		return nil
	})
}

// StoreCamera adds a camera that looks at a point, and chooses it.
func (e *Editor) StoreCamera(c scene.Camera, target mgl32.Vec3) error {
	number := 0
	err := e.edit(false, func(d *tomledit.Document) error {
		number = d.Len("camera")
		length := target.Sub(c.Transform.Position()).Len() / 10
		position, target := rounded(c.Transform.Position(), length), rounded(target, length)
		lens := field("fov", tomledit.Numbers(math.Round(100*float64(mgl32.RadToDeg(c.FOV)))/100))
		if c.Height > 0 {
			lens = field("height", tomledit.Numbers(c.Height))
		}
		fields := []tomledit.Field{
			field("position", tomledit.Numbers(position[:]...)),
			field("target", tomledit.Numbers(target[:]...)), lens,
		}
		if c.Near > 0 {
			fields = append(fields, field("near", tomledit.Numbers(significant(float64(c.Near)))))
		}
		if c.Far > 0 {
			fields = append(fields, field("far", tomledit.Numbers(c.Far)))
		}
		d.Append("camera", fields...)
		return nil
	})
	if err == nil {
		e.Choose(Choice{Camera, number})
	}
	return err
}

// SetTop gives a key of the whole scene a value, which is TOML.
func (e *Editor) SetTop(key, value string) error {
	return e.edit(false, func(d *tomledit.Document) error {
		d.Set(table{d, tomledit.Path{}}.path(key), value)
		return nil
	})
}
