package rig

import (
	"fmt"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
)

// Scratch is one goroutine's working memory, reused so that it stays in cache.
type Scratch struct {
	Pose, Fading anim.Pose
	Start        anim.Pose // of an additive clip
	Matrices     []geom.Affine
	crowd        anim.Crowd
	queued       []anim.Character
	blends       []anim.Blend
	Hidden       []bool    // which of a rig's nodes its clips are hiding
	_            [128]byte // keeps the next goroutine's off its cache lines
}

// NewScratches returns working memory for so many goroutines. If portable, the sampler keeps to plain Go.
func NewScratches(count int, portable bool) []Scratch {
	scratches := make([]Scratch, count)
	for i := range scratches {
		s := &scratches[i]
		s.crowd.Portable = portable
		s.Pose.Portable, s.Fading.Portable, s.Start.Portable = portable, portable, portable
	}
	return scratches
}

// A NodeInfo is the name and the parent of a node in a model. The parent of a root is -1.
type NodeInfo struct {
	Name   string
	Parent int
}

const (
	// MaxParts fills a texture of 256 matrices a row, at the height that OpenGL 4.1 guarantees.
	MaxParts = 256 * 16384
	// WeightsPerMatrix is how many morph weights fill the place of one matrix in a palette.
	// A part's weights lie just before its matrices.
	WeightsPerMatrix = len(geom.Affine{})
)

// ErrTooMany is the error for more than MaxParts mesh instances.
var ErrTooMany = fmt.Errorf("more than the limit of %d mesh instances", MaxParts)
