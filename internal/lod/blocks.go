package lod

import (
	"context"
	"slices"

	"github.com/shadowpass/shadowpass/internal/jobs"
)

// The fine levels of a large mesh are nearly all of the work. They are made in blocks, which are subtrees of the
// pieces. A piece's border never moves, so the blocks are independent: any core may take any of them, and only those
// that are under way need a simplifier's memory. What is left of them all is then simplified as one.
const (
	blockLeaves = 256
	leastBlocks = 4
	// blockMerges leaves a sixteenth of the triangles. After more, a block would be mostly border.
	blockMerges = 6
)

// A block is what came of simplifying one.
type block struct {
	// levels has the patches of level 0, and then those after each merge that simplifies.
	levels [][]patch
	// These are what is left, with the mesh's own vertices. The groups' triangles lie in a row.
	corners   []uint32
	triangles []triangle
	groups    []group
}

// reduceBlocks adds level 0 and the levels that the blocks give, and returns what is left.
func (b *builder) reduceBlocks(ctx context.Context, leaves []group, place []int32) (*submesh, error) {
	shared, blocks := b.sharedPlaces(leaves, place), make([]block, len(leaves)/blockLeaves)
	err := jobs.For(ctx, len(blocks), func(i int) {
		blocks[i] = b.reduceBlock(ctx, leaves[i*blockLeaves:][:blockLeaves], func(vertex uint32) bool {
			return shared[place[vertex]]
		})
	})
	if err != nil {
		return nil, err
	}
	for level := range blocks[0].levels {
		patches, indices := concat(blocks, func(k *block) []patch { return k.levels[level] }), 0
		for _, p := range patches {
			indices += len(p.indices)
		}
		if level == 0 || b.isWorthIt(indices/3) {
			b.addLevel(patches)
		}
	}
	groups := concat(blocks, func(k *block) []group { return k.groups })
	numberInOrder(groups)
	return extract(b.source, concat(blocks, func(k *block) []uint32 { return k.corners }),
		concat(blocks, func(k *block) []triangle { return k.triangles }), groups), nil
}

// sharedPlaces says of each place whether more than one block has it.
func (b *builder) sharedPlaces(leaves []group, place []int32) []bool {
	shared, last := make([]bool, len(place)), slices.Repeat([]int32{none}, len(place))
	for leaf, g := range leaves {
		block := int32(leaf / blockLeaves)
		for _, t := range g.triangles {
			for _, vertex := range b.source.Indices[3*t:][:3] {
				p := place[vertex]
				shared[p] = shared[p] || last[p] != none && last[p] != block
				last[p] = block
			}
		}
	}
	return shared
}

func (b *builder) reduceBlock(ctx context.Context, leaves []group, isShared func(vertex uint32) bool) (k block) {
	corners := cornersOf(leaves, b.source.Indices)
	numberInOrder(leaves)
	m := extract(b.source, corners, nil, leaves)
	k.levels = append(k.levels, m.patches(corners))
	m.start(&b.whole)
	for vertex, original := range m.original {
		if isShared(original) {
			m.simplifier.share(vertex)
		}
	}
	for range blockMerges {
		m.merge(ctx)
		if blockLeaves/len(m.groups) >= simplifiedLeaves {
			k.levels = append(k.levels, m.patches(m.simplifier.corners))
		}
	}

	k.groups, k.corners = m.groups, cornersOf(m.groups, m.simplifier.corners)
	for i, vertex := range k.corners {
		k.corners[i] = m.original[vertex]
	}
	k.triangles = make([]triangle, 0, len(k.corners)/3)
	for _, g := range m.groups {
		for _, t := range g.triangles {
			m.triangles[t].renumber(func(vertex uint32) uint32 { return m.original[vertex] })
			k.triangles = append(k.triangles, m.triangles[t])
		}
	}
	return k
}

// cornersOf copies the corners of some groups' triangles out of a list.
func cornersOf(groups []group, all []uint32) []uint32 {
	count := 0
	for _, g := range groups {
		count += len(g.triangles)
	}
	corners := make([]uint32, 0, 3*count)
	for _, g := range groups {
		for _, t := range g.triangles {
			corners = append(corners, all[3*t:][:3]...)
		}
	}
	return corners
}

// numberInOrder renumbers some groups' triangles to match the result of cornersOf.
func numberInOrder(groups []group) {
	next := int32(0)
	for _, g := range groups {
		for i := range g.triangles {
			g.triangles[i] = next
			next++
		}
	}
}

// concat joins one list of each block.
func concat[E any](blocks []block, list func(*block) []E) []E {
	lists := make([][]E, len(blocks))
	for i := range blocks {
		lists[i] = list(&blocks[i])
	}
	return slices.Concat(lists...)
}
