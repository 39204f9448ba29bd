package pathtracer

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"unsafe"

	"github.com/shadowpass/shadowpass/linear"
)

// Digest returns a hash of all that decides what light the camera sees, apart from the picture's size. Checkpoints and
// truths store it, so it must stay the same from release to release: a test holds it to that.
func (t *Tracer) Digest() [sha256.Size]byte {
	sum := sha256.New()
	d := digester{hash: sum, seen: map[unsafe.Pointer]int{}}
	for i := range t.tree.Instances {
		if in := &t.tree.Instances[i]; in.Mesh != nil {
			digestValue(&d, &in.Instance)
		}
	}
	for i := range t.lights {
		digestValue(&d, &t.lights[i].Light)
		digestValue(&d, &t.lights[i].color)
	}
	digestValue(&d, &t.camera)
	digestValue(&d, &t.environment)
	if t.sky.panorama != nil {
		digestValue(&d, &[]*linear.Image{t.sky.panorama.Shown, t.sky.panorama.Light})
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

type digester struct {
	hash io.Writer
	seen map[unsafe.Pointer]int
}

func digestValue[T any](d *digester, value *T) { d.value(reflect.ValueOf(value).Elem()) }

// value hashes a struct's exported fields by name, and leaves out those that are zero. So a field can be added without
// changing the digest of a scene that does not use it.
func (d *digester) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() && f.Name != "Name" && !v.Field(i).IsZero() {
				fmt.Fprint(d.hash, f.Name, ":")
				d.value(v.Field(i))
			}
		}
	case reflect.Pointer:
		if number, ok := d.seen[v.UnsafePointer()]; ok || v.IsNil() {
			fmt.Fprint(d.hash, "#", number)
		} else {
			d.seen[v.UnsafePointer()] = len(d.seen) + 1
			d.value(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		if element := v.Type().Elem(); v.Kind() == reflect.Slice && isPlain(element) {
			// Meshes and textures may be gigabytes, which CRC-32C reads ten times as fast as SHA-256 does.
			data := unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(element.Size()))
			fmt.Fprint(d.hash, len(data), crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
			break
		}
		for i := range v.Len() {
			d.value(v.Index(i))
		}
	case reflect.Func, reflect.Interface, reflect.Map: // what a motion has done is in the transforms
	default:
		fmt.Fprintf(d.hash, "%#v", v)
	}
	fmt.Fprint(d.hash, ";")
}

// isPlain reports whether a type is numbers alone.
func isPlain(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return isPlain(t.Elem())
	}
	return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64
}
