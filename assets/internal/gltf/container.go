package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/internal/files"
)

var errVersion1 = errors.New("it is glTF 1.0, and only 2.0 is supported; " +
	"convert it with: npx gltf-pipeline -i OLD -o new.glb")

// split returns a file's JSON and, for a .glb, its binary chunk. The content decides which it is, not the name.
func split(path string, data []byte) (text, chunk []byte, err error) {
	if bytes.HasPrefix(data, []byte("glTF")) {
		return splitGLB(data)
	}
	text = files.TrimBOM(data)
	start := bytes.TrimSpace(text[:min(len(text), 4096)])
	kind := strings.ToUpper(strings.TrimPrefix(filepath.Ext(path), "."))
	begins := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(start, []byte(p)) })
	}
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, nil, errors.New("the file is empty")
	case begins("{") || len(start) == 0:
		return text, nil, nil
	case files.IsLFSPointer(text):
		return nil, nil, files.ErrLFSPointer
	case begins("\xff\xfe", "\xfe\xff"):
		return nil, nil, errors.New("it is saved as UTF-16, and glTF must be UTF-8")
	case begins("<!DOCTYPE", "<!doctype", "<html"):
		return nil, nil, errors.New("it is a web page, not a model; download the raw file")
	case begins("PK\x03\x04", "\x1f\x8b"):
		return nil, nil, errors.New("it is a compressed archive; unpack it first")
	case begins("Kaydara FBX", "; FBX"):
		kind = "FBX"
	case begins("v ", "o ", "mtllib ") || begins("#") && bytes.Contains(start, []byte("\nv ")):
		kind = "OBJ"
	}
	if slices.Contains([]string{"FBX", "OBJ", "DAE", "STL", "PLY", "BLEND", "USD", "USDZ", "3DS"}, kind) {
		return nil, nil, fmt.Errorf("%s files are not supported; export it as glTF 2.0, for example from Blender", kind)
	}
	return nil, nil, errors.New("it is not a glTF file: it starts with neither a GLB header nor JSON")
}

func splitGLB(data []byte) (text, chunk []byte, err error) {
	if len(data) < 20 {
		return nil, nil, errors.New("the file is truncated inside its GLB header")
	}
	switch version, length := binary.LittleEndian.Uint32(data[4:]), int64(binary.LittleEndian.Uint32(data[8:])); {
	case version == 1:
		return nil, nil, errVersion1
	case version != 2:
		return nil, nil, fmt.Errorf("it is GLB version %d, and only 2 is supported", version)
	case length > int64(len(data)):
		return nil, nil, fmt.Errorf("the file is truncated: it has %d of %d bytes", len(data), length)
	default:
		data = data[12:max(length, 12)]
	}
	for len(data) >= 8 && (text == nil || chunk == nil) {
		size, kind := int64(binary.LittleEndian.Uint32(data)), string(data[4:8])
		if size > int64(len(data)-8) {
			return nil, nil, fmt.Errorf("a chunk of %d bytes runs past the end of the file", size)
		}
		if kind == "JSON" && text == nil {
			text = files.TrimBOM(bytes.TrimRight(data[8:8+size], "\x00"))
		} else if kind == "BIN\x00" {
			chunk = data[8 : 8+size]
		}
		data = data[8+size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return text, chunk, nil
}

func parse(text []byte, d *document) error {
	err := json.Unmarshal(text, d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if int(syntax.Offset) >= len(text) && strings.HasPrefix(syntax.Error(), "unexpected end") {
			return errors.New("the file is truncated: its JSON ends early")
		}
		at := max(syntax.Offset-1, 0)
		if bytes.HasPrefix(text[at:], []byte("NaN")) || bytes.HasPrefix(text[at:], []byte("Inf")) {
			err = errors.New("a number is NaN or infinite")
		}
		return fmt.Errorf("line %d of its JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch version := d.Asset.Version; {
	case strings.HasPrefix(version, "1") ||
		mistyped && version == "" && wrong.Value == "object" && !strings.Contains(wrong.Field, "."):
		return errVersion1
	case mistyped:
		return fmt.Errorf("%s must be %s, not %s", lowerFirsts(wrong.Field), describe(wrong.Type), wrong.Value)
	case err != nil:
		return err
	case version == "":
		return errors.New("it is JSON but not glTF: it has no asset.version")
	case version != "2" && !strings.HasPrefix(version, "2.") || d.Asset.MinVersion > "2.0":
		return fmt.Errorf("it is glTF %q, and only 2.0 is supported", version)
	}
	return nil
}

// lowerFirsts turns a path of Go fields into one of glTF properties.
func lowerFirsts(path string) string {
	names := strings.Split(path, ".")
	for i, name := range names {
		if name == "URI" {
			names[i] = "uri"
		} else if name != "" && !strings.Contains(name, "_") {
			names[i] = strings.ToLower(name[:1]) + name[1:]
		}
	}
	return strings.Join(names, ".")
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Array:
		return fmt.Sprintf("%d finite numbers", t.Len())
	case reflect.Uint32:
		return "a whole number from 0 to 4294967294"
	case reflect.Float32:
		return "a finite number"
	case reflect.Slice:
		return "an array"
	case reflect.String, reflect.Bool:
		return "a " + t.Kind().String()
	default:
		return "an object"
	}
}
