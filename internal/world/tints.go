package world

import "github.com/go-gl/mathgl/mgl32"

// Tints multiply the base colours of instances. They have stamps of their own, since they change no shadow.
type Tints struct {
	Colors []mgl32.Vec3 // by instance, in whole chunks; empty until one is tinted
	Stamps []uint64     // by chunk
	Latest uint64
}

func white() mgl32.Vec3 { return mgl32.Vec3{1, 1, 1} }

// Tint returns an instance's tint, or zero if it has none.
func (t *Table) Tint(id uint32) mgl32.Vec3 {
	if len(t.Tints.Colors) == 0 || t.Tints.Colors[id] == white() {
		return mgl32.Vec3{}
	}
	return t.Tints.Colors[id]
}

// setTint takes zero for none. It must be called for each instance that is new.
func (t *Table) setTint(id uint32, color mgl32.Vec3) {
	tints := &t.Tints
	if color == (mgl32.Vec3{}) {
		color = white()
		if len(tints.Colors) == 0 {
			return
		}
	}
	for len(tints.Stamps) < len(t.ChunkStamps) {
		tints.Latest++
		tints.Stamps = append(tints.Stamps, tints.Latest)
		for range ChunkSize {
			tints.Colors = append(tints.Colors, white())
		}
	}
	if tints.Colors[id] != color {
		tints.Latest++
		tints.Colors[id], tints.Stamps[id/ChunkSize] = color, tints.Latest
	}
}
