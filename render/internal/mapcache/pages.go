package mapcache

import (
	"image"
	"iter"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/spatial"
	"github.com/shadowpass/shadowpass/shadow"
)

// The endless grid of a cascade that scrolls is cut into pages of its tile's size, which all lie on that tile. Its
// window covers parts of up to four:
//
//	┌────────┬────────┐
//	│     ┌──┼─────┐  │          ┌─────┬──┐
//	│     │ c│  d  │  │          │  b  │ a│
//	├─────┼──┼─────┼──┤    ▶     │     │  │
//	│     │ a│  b  │  │          ├─────┼──┤
//	│     └──┼─────┘  │          │  d  │ c│
//	└────────┴────────┘          └─────┴──┘
//
// A texel is always drawn with its page's own projection. So it comes out the same, to the last bit, whether it was
// drawn with a strip or with the whole window. Any other map is all in page 0, 0.

// Rect returns a tile's rectangle in the atlas.
func Rect(t shadow.Tile) image.Rectangle { return image.Rect(t.X, t.Y, t.X+t.Size, t.Y+t.Size) }

// window returns the texels of its grid that a map holds.
func window(v *shadow.View) image.Rectangle {
	return image.Rectangle{v.Scroll, v.Scroll.Add(image.Pt(v.Tile.Size, v.Tile.Size))}
}

// Projection returns that of one of a map's pages.
func Projection(v *shadow.View, page image.Point) shadow.Projection {
	p, x, y := v.Projection, 2*float64(page.X)*v.HalfSize[0], 2*float64(page.Y)*v.HalfSize[1]
	for k := range p.Origin {
		p.Origin[k] = v.Anchor[k] + x*v.Axes[0][k] + y*v.Axes[1][k]
	}
	return p
}

// pages yields each page that some texels of a grid lie in, with those that do. The size is a power of two.
func pages(r image.Rectangle, size int) iter.Seq2[image.Point, image.Rectangle] {
	return func(yield func(image.Point, image.Rectangle) bool) {
		for y := r.Min.Y &^ (size - 1); y < r.Max.Y && !r.Empty(); y += size {
			for x := r.Min.X &^ (size - 1); x < r.Max.X; x += size {
				if !yield(image.Pt(x/size, y/size), r.Intersect(image.Rect(x, y, x+size, y+size))) {
					return
				}
			}
		}
	}
}

func inAtlas(v *shadow.View, page image.Point, part image.Rectangle) image.Rectangle {
	return part.Sub(page.Mul(v.Tile.Size)).Add(image.Pt(v.Tile.X, v.Tile.Y))
}

// without returns what a window has that a rectangle in one of its corners lacks: some columns, and some rows.
func without(now, kept image.Rectangle) (strips [2]image.Rectangle) {
	if kept.Min.X > now.Min.X {
		strips[0] = image.Rect(now.Min.X, now.Min.Y, kept.Min.X, now.Max.Y)
	} else if kept.Max.X < now.Max.X {
		strips[0] = image.Rect(kept.Max.X, now.Min.Y, now.Max.X, now.Max.Y)
	}
	if kept.Min.Y > now.Min.Y {
		strips[1] = image.Rect(kept.Min.X, now.Min.Y, kept.Max.X, kept.Min.Y)
	} else if kept.Max.Y < now.Max.Y {
		strips[1] = image.Rect(kept.Min.X, kept.Max.Y, kept.Max.X, now.Max.Y)
	}
	return strips
}

// sidesOf returns the planes round some texels of a map's grid.
func (c *Cache) sidesOf(v *shadow.View, texels image.Rectangle) []geom.Plane {
	if texels == window(v) {
		return v.Volume[:sides]
	}
	vec := func(a [3]float64) spatial.Vec { return spatial.Vec{X: a[0], Y: a[1], Z: a[2]} }
	texels, origin := texels.Sub(v.Scroll), vec(v.Origin)
	slack := (origin.Length() + v.Far) / (1 << 20) // a few of float32's last places
	for i, edge := range [sides]int{texels.Min.X - 1, texels.Max.X + 1, texels.Min.Y - 1, texels.Max.Y + 1} {
		at, inwards := v.Center[i/2]+(2*float64(edge)/float64(v.Tile.Size)-1)*v.HalfSize[i/2], float64(1-i%2*2)
		normal, d := vec(v.Axes[i/2]), -at
		if v.Perspective {
			normal, d = normal.Sub(vec(v.Axes[2]).Scale(at)).Unit(), 0
		}
		c.planes = append(c.planes, geom.Plane{
			Normal: spatial.Narrow(normal.Scale(inwards)), D: float32(inwards*(d-normal.Dot(origin)) + slack),
		})
	}
	return c.planes[len(c.planes)-sides:]
}
