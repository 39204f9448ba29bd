//go:build !cgo

package testbed

import (
	"context"
	"errors"

	"github.com/shadowpass/shadowpass/testbed/internal/session"
)

var errNoGL = errors.New("this build has no OpenGL, so it can only inspect, render --reference and compare --mask; " +
	"for the rest, install a C compiler and the OpenGL and X11 headers (make deps), and build with CGO_ENABLED=1")

func (*app) headless() (session.Renderer, error)      { return nil, errNoGL }
func (*app) openWindow(context.Context, string) error { return errNoGL }
