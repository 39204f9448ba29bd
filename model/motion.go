package model

import "github.com/shadowpass/shadowpass/geom"

// A Motion gives a transform for any time in seconds. It must depend on nothing
// else, because frames come in any order and several goroutines may call it at once.
// A zero result scales to nothing, as in scene.Scene.Move.
type Motion func(t float64) geom.Affine
