package lod

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/spatial"
)

const (
	// A mesh keeps its largest faces: this many, or one for so many triangles if that is more.
	leastFaces, trianglesPerFace = 256, 12
	facesPerLeaf                 = 8
	// flatness is how far a triangle may lie from its face's plane, as a share of the first triangle's width.
	flatness = 2e-3
)

// Faces are the large flat parts of a mesh, in a tree.
type Faces struct {
	List  []Face
	Edges [][2]uint32 // vertices
	// Nodes has the root at 1, and the children of i at 2i and 2i + 1. The second half are the leaves.
	Nodes []FaceNode
}

// A Face is some joined triangles that lie in one plane and face one way. It may have holes.
type Face struct {
	FaceNode
	Plane     geom.Plane
	Thickness float32 // the farthest that a corner lies from the plane
	// Edges are its outline, in no order. A line from outside has crossed an odd number only where a triangle is.
	Edges Run
}

// A FaceNode holds some faces.
type FaceNode struct {
	Bounds geom.Box
	Width  float32 // the square root of the largest one's area
}

// Leaf returns the faces of a leaf, by its place among the nodes.
func (f *Faces) Leaf(node int) []Face {
	leaves := len(f.Nodes) / 2
	return f.List[(node-leaves)*len(f.List)/leaves : (node-leaves+1)*len(f.List)/leaves]
}

// A faceFinder grows each face outwards from its largest triangle.
type faceFinder struct {
	*Source
	across  []int32 // by corner: the corner whose edge is the reverse of its own, or none
	face    []int32 // by triangle: one more than its face's first triangle, or 0
	members []int32 // the triangles, face by face
}

type foundFace struct {
	Face
	members []int32
}

func findFaces(s *Source, across []int32) Faces {
	count := len(s.Indices) / 3
	f := faceFinder{Source: s, across: across, face: make([]int32, count), members: make([]int32, 0, count)}
	keep := max(leastFaces, count/trianglesPerFace)
	found := make([]foundFace, 0, min(count, keep+keep/4))
	largest := func() {
		if len(found) > keep {
			spatial.Select(found, keep, func(f *foundFace) float32 { return -f.Width })
			found = found[:keep]
		}
	}
	for _, seed := range f.bySize() {
		if f.face[seed] == 0 && f.cross(seed).Unit() != (vec{}) {
			found = append(found, f.grow(seed))
			if len(found) == cap(found) {
				largest()
			}
		}
	}
	largest()
	return f.arrange(found)
}

func (f *faceFinder) corner(i int32) vec { return vecOf(&f.Positions[f.Indices[i]]) }

// cross returns a triangle's normal times twice its area.
func (f *faceFinder) cross(t int32) vec {
	a := f.corner(3 * t)
	return f.corner(3*t + 1).Sub(a).Cross(f.corner(3*t + 2).Sub(a))
}

// bySize lists the triangles roughly from the largest, whose planes are the most precise.
func (f *faceFinder) bySize() []int32 {
	list, squares := make([]int32, len(f.face)), make([]float32, len(f.face))
	for t := range int32(len(list)) {
		cross := f.cross(t)
		list[t], squares[t] = t, cross.Dot(cross)
	}
	for n := len(list); n > 16; n /= 4 {
		spatial.Select(list[:n], n/4, func(t *int32) float32 { return -squares[*t] })
	}
	return list
}

func (f *faceFinder) grow(seed int32) foundFace {
	const sameWay = 0.999
	normal, origin, first := f.cross(seed).Unit(), f.corner(3*seed), len(f.members)
	face := Face{FaceNode: FaceNode{Bounds: geom.EmptyBox()}}
	face.Plane = geom.Plane{Normal: mgl32.Vec3{normal.X, normal.Y, normal.Z}, D: -normal.Dot(origin)}
	height := func(corner int32) float32 { return cpu.Abs(f.corner(corner).Sub(origin).Dot(normal)) }
	tolerance := flatness * cpu.Sqrt(f.cross(seed).Length())
	f.face[seed], f.members = seed+1, append(f.members, seed)
	var area float32
	for i := first; i < len(f.members); i++ {
		t := f.members[i]
		area += f.cross(t).Length() / 2
		for corner := 3 * t; corner < 3*t+3; corner++ {
			face.Bounds.AddPoint(f.Positions[f.Indices[corner]])
			face.Thickness = max(face.Thickness, height(corner))
			if other := f.across[corner]; other != none && f.face[other/3] == 0 &&
				height(after(after(other))) <= tolerance && f.cross(other/3).Unit().Dot(normal) > sameWay {
				f.face[other/3], f.members = seed+1, append(f.members, other/3)
			}
		}
	}
	face.Width = cpu.Sqrt(area)
	face.Thickness += exact * (face.Bounds.Min.Len() + face.Bounds.Max.Len()) // for the rounding of the plane
	return foundFace{face, f.members[first:]}
}

// arrange outlines the faces, and builds their tree.
func (f *faceFinder) arrange(found []foundFace) (faces Faces) {
	if len(found) == 0 {
		return faces
	}
	centers := make([]spatial.Point, len(found))
	for i := range found {
		centers[i] = spatial.Point{At: found[i].Bounds.Center(), ID: int32(i)}
	}
	depth := spatial.SplitDepth(len(found), facesPerLeaf)
	spatial.MedianSplit(centers, depth)
	edges := 0
	for i := range found {
		f.outline(&found[i], func(int32) { edges++ })
	}
	faces.List, faces.Edges = make([]Face, 0, len(found)), make([][2]uint32, 0, edges)
	for _, c := range centers {
		face := &found[c.ID]
		face.Edges.First = uint32(len(faces.Edges))
		f.outline(face, func(corner int32) {
			faces.Edges = append(faces.Edges, [2]uint32{f.Indices[corner], f.Indices[after(corner)]})
		})
		face.Edges.Count = uint32(len(faces.Edges)) - face.Edges.First
		faces.List = append(faces.List, face.Face)
	}
	faces.Nodes = slices.Repeat([]FaceNode{{Bounds: geom.EmptyBox()}}, 2<<depth)
	for i := len(faces.Nodes) - 1; i > 0; i-- {
		if i >= 1<<depth {
			leaf := faces.Leaf(i)
			slices.SortStableFunc(leaf, func(a, b Face) int { return cmp.Compare(b.Width, a.Width) })
			for k := range leaf {
				faces.Nodes[i].add(&leaf[k].FaceNode)
			}
		}
		faces.Nodes[i/2].add(&faces.Nodes[i])
	}
	return faces
}

// outline visits the corners whose edges bound a face.
func (f *faceFinder) outline(face *foundFace, visit func(corner int32)) {
	for _, t := range face.members {
		for corner := 3 * t; corner < 3*t+3; corner++ {
			if other := f.across[corner]; other == none || f.face[other/3] != f.face[t] {
				visit(corner)
			}
		}
	}
}

func (n *FaceNode) add(other *FaceNode) {
	n.Bounds.Add(&other.Bounds)
	n.Width = max(n.Width, other.Width)
}
