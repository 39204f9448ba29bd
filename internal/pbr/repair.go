package pbr

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/internal/cpu"
)

// overflow is far above any radiance: the sun's is 2e9 nits. Programs that cannot store infinity write the largest
// float in its place.
const overflow = 1e12

func isLight(v float32) bool { return v >= 0 && v < overflow }

// sound reports whether a row needs no repair.
func sound(row []mgl32.Vec3) bool {
	for x := range row {
		if p := &row[x]; !isLight(p[0]) || !isLight(p[1]) || !isLight(p[2]) {
			return false
		}
	}
	return true
}

// repair replaces the values in a row that no light can have.
//
// A value that overflowed was at least the largest half float, and at least as bright as anything that did not. It
// becomes the greater of that half and the row's brightest value. Negative values, which lossy compression and wide
// gamuts leave, become zero. NaNs take the darker of the values on either side, so that they never spread a sun.
func repair(row []mgl32.Vec3) {
	if sound(row) {
		return
	}
	brightest := float32(cpu.MaxFloat16)
	for _, p := range row {
		for _, v := range p {
			if isLight(v) {
				brightest = max(brightest, v)
			}
		}
	}
	for k := range 3 {
		for x := range row {
			if v := row[x][k]; v >= overflow {
				row[x][k] = brightest
			} else if v < 0 {
				row[x][k] = 0
			}
		}
		fillNaNs(row, k)
	}
}

// fillNaNs treats the row as a circle. If a channel has nothing but NaN, it becomes zero.
func fillNaNs(row []mgl32.Vec3, channel int) {
	at := func(x int) *float32 { return &row[x%len(row)][channel] }
	first := slices.IndexFunc(row, func(p mgl32.Vec3) bool { return isLight(p[channel]) })
	if first < 0 {
		first, row[0][channel] = 0, 0
	}
	left := first
	for right := first + 1; right <= first+len(row); right++ {
		if !isLight(*at(right)) {
			continue
		}
		for x := left + 1; x < right; x++ {
			*at(x) = min(*at(left), *at(right))
		}
		left = right
	}
}
