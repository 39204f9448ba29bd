package world

// A Key holds an instance's flags in its low bits, and its batch in the rest.
type Key uint32

// The flags. The last three are part of the batch.
const (
	NoCast Key = 1 << iota
	NoReceive
	Animated // expected to change every frame
	OfActor  // it is one part of an actor
	Blended
	Asleep // it moves, but its row is left as it was while nothing looks at it
	Odd    // its row has been given out an odd number of times
	Mirrored
	Posed   // a character's part
	Skinned // and one with joint weights

	meshShift  = 10
	batchShift = 7

	// BatchesPerMesh is the number of batch numbers that each mesh has.
	BatchesPerMesh = 1 << (meshShift - batchShift)
)

// MeshKey returns the key of a mesh number, with no flags.
func MeshKey(mesh uint32) Key { return Key(mesh << meshShift) }

// BatchKey returns the key that the instances of a batch have in common.
func BatchKey(batch uint32) Key { return Key(batch << batchShift) }

// Mesh returns the mesh number.
func (k Key) Mesh() uint32 { return uint32(k >> meshShift) }

// Batch returns a number that is the same for instances that one instanced draw can hold.
func (k Key) Batch() uint32 { return uint32(k >> batchShift) }
