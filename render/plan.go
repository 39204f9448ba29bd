//go:build cgo

package render

import (
	"fmt"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/render/internal/lighting"
	"github.com/shadowpass/shadowpass/scene"
	"github.com/shadowpass/shadowpass/shadow"
)

// A planner fixes a frame's cameras and shadow maps.
type planner struct {
	eye     scene.Camera // the picture is seen through it
	culled  scene.Camera // culling and shadows are done for it; it is the eye, but for Frame.CullFrom
	maps    shadow.Plan
	outside shadow.Plan // for the eye, when culling is for another camera
}

func (p *planner) chooseCameras(s *scene.Scene, f *Frame) (err error) {
	switch cameras := s.Cameras(); {
	case f.Eye != nil:
		p.eye, err = f.Eye.Resolved()
	case f.Camera >= 0 && f.Camera < len(cameras):
		p.eye = cameras[f.Camera]
	default:
		err = fmt.Errorf("the scene has %d cameras, and none is number %d", len(cameras), f.Camera)
	}
	p.culled = p.eye
	if err == nil && f.CullFrom != nil {
		p.culled, err = f.CullFrom.Resolved()
	}
	return err
}

func (p *planner) plan(s *scene.Scene, bounds geom.Box, f *Frame) error {
	if err := p.chooseCameras(s, f); err != nil {
		return err
	}
	if lights := len(s.Lights()); f.View.spec().oneLight && (f.Light < 0 || f.Light >= lights) {
		return fmt.Errorf("the scene has %d lights, and none is number %d", lights, f.Light)
	}
	o := shadow.Options{
		Width:     f.Width,
		Height:    f.Height,
		AtlasSize: f.Quality.atlasSize(),
		Soft:      f.Filter == FilterPCSS,
		Loose:     f.Disable&OptTight != 0,
	}
	if err := p.maps.Update(s, p.culled, bounds, o); err != nil || f.CullFrom == nil {
		return err
	}
	return p.outside.Update(s, p.eye, bounds, o)
}

// lighting returns what the lighting table is made from.
func (p *planner) lighting(s *scene.Scene, f *Frame) lighting.Source {
	seen := &p.maps
	if f.CullFrom != nil {
		seen = &p.outside
	}
	return lighting.Source{
		Scene: s, Plan: &p.maps, Eye: &p.eye, Near: seen.Near, Far: seen.Far, Culled: &p.culled,
		Width: f.Width, Height: f.Height, Light: f.Light,
	}
}
