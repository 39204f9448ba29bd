//go:build cgo

package pass

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/render/internal/mapcache"
	"github.com/shadowpass/shadowpass/shadow"
)

// A loan is a tile that is to be copied from another view's atlas.
type loan struct {
	from  *Shadow
	tile  image.Rectangle
	saved bool
}

// Borrow takes any of a light's maps that a lender has, and this pass lacks. Call it between Plan and the search.
func (p *Shadow) Borrow(views []shadow.View) {
	for _, from := range p.Lenders {
		for i := range views {
			if borrowed, saved := p.Cache.Borrow(&views[i], &from.Cache); borrowed {
				p.loans = append(p.loans, loan{from, mapcache.Rect(views[i].Tile), saved})
				*p.tints.digest(&views[i]) = 0
			}
		}
	}
}

func (p *Shadow) copyLoans() error {
	for _, l := range p.loans {
		l.from.atlas.copyTo(&p.atlas, l.tile, l.tile)
		if !l.saved {
			continue
		} else if err := p.allocate(&p.still); err != nil {
			return err
		}
		l.from.still.copyTo(&p.still, l.tile, l.tile)
	}
	return nil
}

// borrowMoving copies a map's moving casters from a lender in place of some steps, and reports whether it could.
func (p *Shadow) borrowMoving(v *shadow.View, todo *mapcache.Steps, covered image.Rectangle) bool {
	for _, from := range p.Lenders {
		rects := p.Cache.BorrowMoving(v, &from.Cache, todo, covered)
		for _, r := range rects {
			from.atlas.copyTo(&p.atlas, r, r)
		}
		if len(rects) > 0 {
			gl.BindFramebuffer(gl.FRAMEBUFFER, p.atlas.framebuffer)
			return true
		}
	}
	return false
}
