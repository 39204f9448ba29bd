// Package layout gives both generators of assembly the sizes and offsets, in bytes, of what their kernels work on.
package layout

// Row is eight floats: one AVX2 vector, or two of NEON's.
const Row = 32

// BoxBlock is eight of the octree's boxes.
const BoxBlock = 6 * Row

// BufferRow is one line of the occlusion buffer.
const BufferRow = 128 * 4

// The types in anim/layout.go.
const (
	PoseBlock = 10 * Row
	PairSize  = 96 // two affine matrices
)

// The fields of anim's strip, laneTrack and step.
const (
	StripAbsent   = 4
	StripPatterns = 6
	StripSizes    = 14
	StripSize     = 20

	TrackComponents = 4 // each has a word, a shuffle, a step and a middle
	TrackComponent  = 16
	TrackSize       = 68

	StepFrom    = 8
	StepTo      = 12
	StepPlace   = 16
	StepIsBlock = 20
	StepIsLeaf  = 21
	StepSize    = 24
)

// The fields of bvh's state, wideNode and leaf. A test there checks them.
const (
	WalkOrigin    = 0
	WalkDirection = 12
	WalkInverse   = 24
	WalkEnter     = 36
	WalkLeave     = 48
	WalkFaces     = 60
	WalkNear      = 72
	WalkFar       = 76
	WalkRemote    = 80
	WalkSpeed     = 84
	WalkFound     = 88
	WalkMask      = 92
	WalkNodes     = 96
	WalkLeaves    = 104
	WalkTop       = 112
	WalkTimes     = 120
	WalkStack     = 152

	NodeChildren = 6 * Row
	NodeSize     = 7 * Row

	LeafCorner = 0
	LeafFirst  = 3 * Row
	LeafSecond = 6 * Row
	LeafSizes  = 9 * Row
	LeafSize   = 12 * Row
)

// The low bits of a link in bvh, which say where it leads.
const (
	ToLeaf  = 1
	Nowhere = 3
)

// The fields of lod's Query and Classes, and the size of its planes.
const (
	QueryStretch  = 48
	QueryRadius   = 96
	QueryQuads    = 100
	QueryPlanes   = 104
	QueryPlane    = 32
	ClassesInside = 2 * Row
)
