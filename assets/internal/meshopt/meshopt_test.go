package meshopt_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/shadowpass/shadowpass/assets/internal/meshopt"
)

type stream struct {
	mode          string
	count, stride int
	data, want    []byte
}

func streams() []stream {
	return []stream{
		// Only the first byte of the elements changes, by +1 and then -2, from a baseline of 5.
		{"ATTRIBUTES", 2, 4, slices.Concat([]byte{0xa0, 1, 0xb0, 0, 0, 0, 3, 0, 0, 0}, make([]byte, 28),
			[]byte{5, 6, 7, 8}), []byte{6, 6, 7, 8, 4, 6, 7, 8}},
		{"TRIANGLES", 6, 2, append([]byte{0xe1, 0xf0, 0x10},
			make([]byte, 16)...), []byte{0, 0, 1, 0, 2, 0, 2, 0, 1, 0, 3, 0}},
		{"INDICES", 3, 2, []byte{0xd1, 5 << 2, 9<<2 | 1, 2, 0, 0, 0, 0}, []byte{5, 0, 9, 0, 4, 0}},
	}
}

func TestEachMode(t *testing.T) {
	for _, s := range streams() {
		if got, err := meshopt.Decode(s.data, s.count, s.stride, s.mode, ""); err != nil || !bytes.Equal(got, s.want) {
			t.Errorf("%s: got %v and %v", s.mode, got, err)
		}
		if _, err := meshopt.Decode(s.data[:len(s.data)-1], s.count, s.stride, s.mode, ""); err == nil {
			t.Errorf("%s: a short stream passed", s.mode)
		}
	}
}

// version1 is what meshoptimizer makes of the elements in TestVersion1. It has each kind of plane and of channel.
const version1 = "oXm7uqEAAAECAQECAgEAAgBK3o0GmtE9VuqBEqbFMWL2dR6yuSVu/Wkqvq0ZevFdNsqhDYblUUIqBmZmZmZmZmZmZmZmZmZm" +
	"ZmZmZmYAAAAAAMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyACzs7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7Oz" +
	"s7Ozs7Ozs7Ozs7Ozs7Ozs7MAHWlx1QXBmc1teeHldRFJfb0JUbWlITmtjVkBRZWxKd1dqTEVxYHZAGCMGRlkZOExxuGQkHFx" +
	"hIQYAMnJGABQKA8DAxgABAQAAAAAAAcAAAAA6P0AAAAAAAAAAAABMgI="

func fromBase64(tb testing.TB, text string) []byte {
	tb.Helper()
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestVersion1(t *testing.T) {
	var want []byte
	for i := range uint32(40) {
		words := []uint32{i>>3 | 7<<8 | i*i*37&255<<16 | 3*i<<24, 100*i | (65000-90*i)<<16, i * i * 29 & 255 << 13, 0}
		if i%5 == 0 {
			words[3] = i * i
		}
		want, _ = binary.Append(want, binary.LittleEndian, words)
	}
	if got, err := meshopt.Decode(fromBase64(t, version1), 40, 16, "ATTRIBUTES", ""); !bytes.Equal(got, want) {
		t.Errorf("got %v and %v", got, err)
	}
	// The colour 1, 0.5, 0.25, 0.75, in 6 bits and in 12.
	for text, want := range map[string][]byte{
		"oaoAAAAAAAAAAAAAAAAAAAAAAAAAJBf9NwA=": {251, 134, 65, 190},
		"oaqqAAAAAAAAAAAAAAAAAAAACf8FAf//DQAA": {239, 255, 24, 128, 4, 64, 251, 191},
	} {
		if got, err := meshopt.Decode(fromBase64(t, text), 1, len(want), "ATTRIBUTES", "COLOR"); !bytes.Equal(got,
			want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for i, s := range streams() {
		f.Add(s.data, s.count, s.stride, uint8(i))
	}
	f.Add(fromBase64(f, version1), 40, 16, uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, count, stride int, kind uint8) {
		filter := []string{"", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}[kind/3%5]
		out, err := meshopt.Decode(data, count, stride, streams()[kind%3].mode, filter)
		if err == nil && len(out) != count*stride {
			t.Errorf("%d bytes for %d elements of %d", len(out), count, stride)
		}
	})
}
