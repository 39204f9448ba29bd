package testkit

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Builder gathers buffer views and accessors. The rest of a file is given as JSON text.
type Builder struct {
	Data             []byte
	views, accessors []string
}

// Numbers are the kinds of component that a test can write.
type Numbers interface {
	float32 | uint8 | uint16 | int16
}

// View adds a buffer view, and returns its index. extra is more of its JSON, starting with a comma.
func View[T Numbers](b *Builder, extra string, values ...T) int {
	start := len(b.Data)
	b.Data, _ = binary.Append(b.Data, binary.LittleEndian, values) // numbers always encode
	b.views = append(b.views,
		fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, start, len(b.Data)-start, extra))
	b.Data = append(b.Data, make([]byte, -len(b.Data)&3)...)
	return len(b.views) - 1
}

// Accessor adds an accessor from its JSON.
func (b *Builder) Accessor(text string) { b.accessors = append(b.accessors, text) }

// Floats adds a view and an accessor with elements of so many numbers.
func (b *Builder) Floats(width int, values ...float32) {
	kind := map[int]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width]
	b.Accessor(fmt.Sprintf(`{"bufferView":%d,"componentType":5126,"type":%q,"count":%d}`,
		View(b, "", values...), kind, len(values)/width))
}

// Triangle returns a builder whose accessor 0 is the corners (0, 0, 0), (1, 0, 0) and (0, 1, 0).
func Triangle() *Builder {
	b := &Builder{}
	b.Floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0)
	return b
}

// JSON returns a document with a buffer at a URI, and with further top-level properties.
func (b *Builder) JSON(uri, body string) string {
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"uri":%q,"byteLength":%d}],"bufferViews":[%s],"accessors":[%s],%s}`,
		uri, len(b.Data), strings.Join(b.views, ","), strings.Join(b.accessors, ","), body)
}

// GLTF returns a .gltf file with its buffer embedded.
func (b *Builder) GLTF(body string) string {
	return b.JSON("data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(b.Data), body)
}

// GLB returns a .glb file.
func (b *Builder) GLB(body string) string {
	text := strings.Replace(b.JSON("", body), `"uri":"",`, "", 1)
	text += "   "[:-len(text)&3]
	word := func(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }
	return "glTF" + word(2) + word(28+len(text)+len(b.Data)) + word(len(text)) + "JSON" + text + word(len(b.Data)) +
		"BIN\x00" + string(b.Data)
}

// WriteFile saves a file under a folder, and returns its path.
func WriteFile(tb testing.TB, dir, name, content string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Draco returns a sequential Draco stream that is not compressed at all. Attribute 0 is the positions, and each
// other has four bytes to a point.
func Draco(indices []byte, positions []float32, others ...[]byte) []byte {
	const plainIndices, groups, generic, ofBytes, ofFloats = 1, 1, 4, 2, 9
	data := append([]byte("DRACO\x02\x02\x01\x00\x00\x00"), byte(len(indices)/3), byte(len(positions)/3), plainIndices)
	data = append(append(data, indices...), groups, byte(1+len(others)), 0, ofFloats, 3, 0, 0)
	for i := range others {
		data = append(data, generic, ofBytes, 4, 0, byte(i+1))
	}
	data, _ = binary.Append(append(data, make([]byte, 1+len(others))...), binary.LittleEndian, positions)
	return slices.Concat(data, slices.Concat(others...))
}

// Character returns a .glb with a triangle that has two sets of joints and a morph target, a
// prop on a joint, and the clips "lift", which raises the second joint by 2, and "swell".
func Character() string {
	b := Triangle()
	b.Floats(4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)   // 1: JOINTS_0
	b.Floats(4, 1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0, 0, 0) // 2: WEIGHTS_0
	b.Floats(4, 9, 9, 9, 9, 9, 9, 9, 9, 1, 9, 9, 9)   // 3: JOINTS_1, with rubbish beside zero weights
	b.Floats(4, 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0, 0, 0) // 4: WEIGHTS_1
	b.Floats(3, 0, 0, 0, 4, 0, 0, 0, 0, 0)            // 5: the target
	b.Floats(1, 0, 2)                                 // 6: times
	b.Floats(3, 0, 0, 0, 0, 2, 0)                     // 7
	b.Floats(1, 0, 1)                                 // 8
	return b.GLB(`"meshes":[{"weights":[0.25],"primitives":[{"targets":[{"POSITION":5}],
	"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]},{"primitives":[{"attributes":{"POSITION":0}}]}],
	"nodes":[{"name":"root","children":[1]},{"name":"tip","children":[3]},{"mesh":0,"skin":0,"translation":[50,0,0]},
	{"mesh":1,"translation":[-1,0,0],"scale":[0.5,0.25,1]}],"skins":[{"joints":[0,1]}],
	"animations":[{"name":"lift","samplers":[{"input":6,"output":7}],"channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}]},
	{"name":"swell","samplers":[{"input":6,"output":8}],"channels":[{"sampler":0,"target":{"node":2,"path":"weights"}}]}]`)
}
