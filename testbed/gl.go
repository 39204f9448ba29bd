//go:build cgo

package testbed

import (
	"context"

	"github.com/shadowpass/shadowpass/render"
	"github.com/shadowpass/shadowpass/testbed/internal/session"
	"github.com/shadowpass/shadowpass/testbed/internal/viewer"
)

func (a *app) headless() (session.Renderer, error) {
	o, err := a.RenderOptions()
	if err != nil {
		return nil, err
	}
	a.warn(o.Shaders.Warnings())
	r, err := render.NewHeadless(o)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (a *app) openWindow(ctx context.Context, name string) error {
	return viewer.Run(ctx, viewer.Config{
		Settings: a.Settings,
		Program:  a.name,
		Path:     name,
		Stdout:   a.stdout,
		Say:      func(text string) { a.say("%s", text) },
	})
}
