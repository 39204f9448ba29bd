package draco_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/assets/internal/draco"
	"github.com/shadowpass/shadowpass/internal/testkit"
)

var errLimit = errors.New("over the limit")

func limit(bytes int64) func(int64) error {
	return func(n int64) error {
		if bytes -= n; bytes < 0 {
			return errLimit
		}
		return nil
	}
}

// tori returns an OBJ file of bumpy rings. Each is closed, so its texture has seams, and has a crease in its normals.
// holes is the share of the faces to leave out, and rubbish the share to join at random.
func tori(count, side int, holes, rubbish float64) string {
	var obj strings.Builder
	random := rand.New(rand.NewPCG(1, uint64(side)))
	for ring := range count {
		for i := range side * side {
			su, cu := math.Sincos(2 * math.Pi * float64(i%side) / float64(side))
			sv, cv := math.Sincos(2 * math.Pi * float64(i/side) / float64(side))
			r := 1 + 0.1*random.Float64()
			fmt.Fprintln(&obj, "v", (3+r*cv)*cu+9*float64(ring), r*sv, (3+r*cv)*su)
			fmt.Fprintln(&obj, "vn", cv*cu, sv, cv*su)
			fmt.Fprintln(&obj, "vn", -sv*cu, cv, -sv*su)
		}
		for i := range (side + 1) * (side + 1) {
			fmt.Fprintln(&obj, "vt", float64(i%(side+1))/float64(side), float64(i/(side+1))/float64(side))
		}
		for i := range side * side {
			corner := func(x, y int) string {
				x, y = x+i%side, y+i/side
				v := ring*side*side + y%side*side + x%side
				if random.Float64() < rubbish {
					v = random.IntN(side * side)
				}
				return fmt.Sprintf("%d/%d/%d", v+1, ring*(side+1)*(side+1)+y*(side+1)+x+1, 2*v+1+3*(i%side)/side%2)
			}
			for _, face := range [2][6]int{{0, 0, 1, 1, 1, 0}, {0, 0, 0, 1, 1, 1}} {
				if random.Float64() >= holes {
					fmt.Fprintln(&obj, "f", corner(face[0], face[1]), corner(face[2], face[3]),
						corner(face[4], face[5]))
				}
			}
		}
	}
	return obj.String()
}

func run(tb testing.TB, program string, args ...string) {
	tb.Helper()
	testkit.NeedProgram(tb, program)
	if out, err := exec.CommandContext(tb.Context(), program, args...).CombinedOutput(); err != nil {
		tb.Fatal(err, string(out))
	}
}

// encode returns the path of Draco's own encoding of an OBJ file, and its bytes.
func encode(tb testing.TB, obj, flags string) (path string, data []byte) {
	tb.Helper()
	dir := tb.TempDir()
	path = filepath.Join(dir, "m.drc")
	run(tb, "draco_encoder", append(strings.Fields(flags), "-i", testkit.WriteFile(tb, dir, "m.obj", obj), "-o",
		path)...)
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return path, data
}

// oracle returns each corner's position, texture coordinates and normal, as Draco's own decoder has them.
func oracle(t *testing.T, path string) (corners [][]float64) {
	t.Helper()
	run(t, "draco_decoder", "-i", path, "-o", path+".obj")
	text, err := os.ReadFile(path + ".obj")
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][][]float64{}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		var numbers []float64
		for _, word := range words[min(1, len(words)):] {
			if words[0] != "f" {
				v, _ := strconv.ParseFloat(word, 64)
				numbers = append(numbers, v)
				continue
			}
			var corner []float64
			for k, index := range strings.Split(word, "/") {
				if i, err := strconv.Atoi(index); err == nil {
					corner = append(corner, lists[[3]string{"v", "vt", "vn"}[k]][i-1]...)
				}
			}
			corners = append(corners, corner)
		}
		if numbers != nil {
			lists[words[0]] = append(lists[words[0]], numbers)
		}
	}
	return corners
}

func TestEveryLevelMatchesDracosOwnDecoder(t *testing.T) {
	flags := []string{"-qp 0 -qt 0 -qn 0", "-cl 10 -qp 22 -qt 20 -qn 16", "--skip NORMAL --skip TEX_COORD",
		"--metadata"}
	for level := range 11 {
		flags = append(flags, fmt.Sprint("-cl ", level))
	}
	// The encoder takes to counting valences at 1,000 faces.
	for name, obj := range map[string]string{
		"small": tori(2, 5, 0, 0), "closed": tori(2, 20, 0, 0), "holed": tori(1, 30, 0.1, 0),
		"tangled": "o named\n" + tori(1, 26, 0.02, 0.03),
	} {
		for _, flag := range flags {
			path, data := encode(t, obj, flag)
			mesh, err := draco.Decode(data, limit(1<<30))
			if err != nil {
				t.Fatalf("%s %s: %v", name, flag, err)
			}
			want := oracle(t, path)
			if len(want) != len(mesh.Indices) || len(want) == 0 {
				t.Fatalf("%s %s: %d corners, and should be %d", name, flag, len(mesh.Indices), len(want))
			}
			for c, point := range mesh.Indices {
				var got []float32
				for id := uint32(0); len(got) < len(want[c]); id++ {
					a := mesh.Attributes[id]
					got = append(got, a.Values[int(point)*a.Width:][:a.Width]...)
				}
				if !slices.EqualFunc(got, want[c], func(a float32,
					b float64) bool {
					return math.Abs(float64(a)-b) < 3e-6
				}) {
					t.Fatalf("%s %s: corner %d is %v, and should be %v", name, flag, c, got, want[c])
				}
			}
		}
	}
}

func TestIndicesAsCodedSteps(t *testing.T) {
	// One face of 0, 3, 2. The steps +0, +3 and -1 are 0, 6 and 3, each tagged with a length of 3 bits.
	stream := "DRACO\x02\x02\x01\x00\x00\x00" + "\x01\x04\x00" + "\x00\x04\x0b\x01\x40\x01\x00" + "\xf0\x00" + "\x00"
	mesh, err := draco.Decode([]byte(stream), limit(1<<20))
	if err != nil || !slices.Equal(mesh.Indices, []uint32{0, 3, 2}) {
		t.Errorf("got %v and %v", mesh, err)
	}
}

func TestDamageIsAnErrorAndMemoryIsBounded(t *testing.T) {
	_, data := encode(t, tori(1, 6, 0.1, 0), "-cl 10")
	for size := range data {
		if _, err := draco.Decode(data[:size], limit(1<<24)); err == nil {
			t.Fatalf("%d of %d bytes were enough", size, len(data))
		}
		for _, flip := range []byte{1, 0x10, 0xff} {
			damaged := slices.Clone(data)
			damaged[size] ^= flip
			checkDecoding(t, damaged)
		}
	}
	vast := "DRACO\x02\x02\x01\x00\x00\x00\xff\xff\xff\x7f\x03\x00"
	if _, err := draco.Decode([]byte(vast), limit(1<<24)); !errors.Is(err, errLimit) {
		t.Errorf("a vast mesh gave %v", err)
	}
}

// checkDecoding allows an error, but not a mesh that is at odds with itself.
func checkDecoding(t *testing.T, data []byte) {
	t.Helper()
	mesh, err := draco.Decode(data, limit(1<<24))
	if err != nil {
		return
	}
	if len(mesh.Indices)%3 != 0 || len(mesh.Indices) > 0 && int(slices.Max(mesh.Indices)) >= mesh.Points {
		t.Errorf("the indices do not suit %d points", mesh.Points)
	}
	for id, a := range mesh.Attributes {
		if len(a.Values) != a.Width*mesh.Points {
			t.Errorf("attribute %d has %d values for %d points of %d", id, len(a.Values), mesh.Points, a.Width)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, flags := range []string{"-cl 0", "-cl 3 --metadata", "-cl 7", "-cl 10", "-qp 0"} {
		_, data := encode(f, tori(2, 4, 0.1, 0.02), flags)
		f.Add(data)
	}
	_, data := encode(f, tori(1, 23, 0.01, 0), "--skip NORMAL --skip TEX_COORD -qp 3")
	f.Add(data)
	f.Fuzz(checkDecoding)
}

func BenchmarkDecode(b *testing.B) {
	obj := tori(1, 300, 0.001, 0)
	for _, level := range []string{"0", "4", "7", "10"} {
		_, data := encode(b, obj, "-cl "+level)
		b.Run("level "+level, func(b *testing.B) {
			for b.Loop() {
				if _, err := draco.Decode(data, limit(1<<30)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
