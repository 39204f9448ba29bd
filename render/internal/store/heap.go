//go:build cgo

package store

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/shadowpass/shadowpass/internal/gpu"
)

// An extent is a run of elements in a heap.
type extent struct{ first, count int }

// A heap hands out runs of elements in some parallel buffers, which it grows as needed.
type heap struct {
	strides  []int
	buffers  []uint32
	staging  uint32
	capacity int
	used     int
	expected int      // elements that are about to be taken
	gaps     []extent // sorted, and never touching
}

func newHeap(reserved int, strides ...int) heap {
	return heap{strides: strides, buffers: make([]uint32, len(strides)), capacity: reserved}
}

// take returns a run, and grows if none is free.
func (h *heap) take(count int) extent {
	i := slices.IndexFunc(h.gaps, func(gap extent) bool { return gap.count >= count })
	if i < 0 {
		h.grow(max(count, h.expected+h.expected/8, h.capacity/2)) // with room for some meshes to be swapped
		i = len(h.gaps) - 1
	}
	h.used, h.expected = h.used+count, max(h.expected-count, 0)
	run := extent{h.gaps[i].first, count}
	h.gaps[i] = (extent{run.first + count, h.gaps[i].count - count})
	if h.gaps[i].count == 0 {
		h.gaps = slices.Delete(h.gaps, i, i+1)
	}
	return run
}

func (h *heap) give(run extent) {
	h.used -= run.count
	h.addGap(run)
}

// wasteful reports whether under a quarter of a large heap is in use.
func (h *heap) wasteful() bool {
	const large = 1 << 16
	return h.capacity > large && h.used < h.capacity/4
}

func (h *heap) addGap(run extent) {
	i, _ := slices.BinarySearchFunc(h.gaps, run, func(a, b extent) int { return a.first - b.first })
	h.gaps = slices.Insert(h.gaps, i, run)
	for k := min(i, len(h.gaps)-2); k >= max(i-1, 0); k-- {
		if gap := &h.gaps[k]; gap.first+gap.count == h.gaps[k+1].first {
			gap.count += h.gaps[k+1].count
			h.gaps = slices.Delete(h.gaps, k+1, k+2)
		}
	}
}

func (h *heap) grow(by int) {
	for i, stride := range h.strides {
		old := h.buffers[i]
		h.buffers[i] = gpu.New(gl.GenBuffers)
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, h.buffers[i])
		gl.BufferData(gl.COPY_WRITE_BUFFER, (h.capacity+by)*stride, nil, gl.STATIC_DRAW)
		if old != 0 {
			gl.BindBuffer(gl.COPY_READ_BUFFER, old)
			gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, 0, h.capacity*stride)
			gpu.Free(gl.DeleteBuffers, &old)
		}
	}
	h.addGap(extent{h.capacity, by})
	h.capacity += by
}

// fill writes a run. The GPU may still be reading the buffer for the last frame, so the data goes by a staging buffer,
// for the reason that gpu.Table gives. A mesh so large that a second copy would matter takes longer than that wait.
func fill[E any](h *heap, buffer int, run extent, elements []E) {
	const large = 8 << 20
	data, size := gpu.Data(elements)
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, h.buffers[buffer])
	if size > large {
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, run.first*h.strides[buffer], size, data)
		return
	} else if h.staging == 0 {
		h.staging = gpu.New(gl.GenBuffers)
	}
	gl.BindBuffer(gl.COPY_READ_BUFFER, h.staging)
	gl.BufferData(gl.COPY_READ_BUFFER, size, data, gl.STREAM_COPY)
	gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, run.first*h.strides[buffer], size)
}

// fillInChunks is fill for elements that must be worked out first. It asks for a few at a time, each with the number
// of the first, so that a large mesh needs no second copy in memory.
func fillInChunks[E any](h *heap, buffer int, run extent, write func(dst []E, first int)) {
	const most = 1 << 16
	chunk := make([]E, min(run.count, most))
	for first := 0; first < run.count; first += most {
		dst := chunk[:min(run.count-first, most)]
		write(dst, first)
		fill(h, buffer, extent{run.first + first, len(dst)}, dst)
	}
}

func (h *heap) free() {
	gpu.Free(gl.DeleteBuffers, &h.staging)
	for i := range h.buffers {
		gpu.Free(gl.DeleteBuffers, &h.buffers[i])
	}
}
