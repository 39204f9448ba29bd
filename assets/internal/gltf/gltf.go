// Package gltf reads glTF 2.0 files into descriptions of models.
package gltf

import (
	"context"
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/assets/internal/images"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/scene"
)

const (
	maxFileSize = 1<<32 - 1 // as GLB's own length field allows

	// A file may decode to baseBudget bytes, and budgetRatio more for each byte that it and
	// its buffers have. Accessors that overlap or have no data cannot blow it up further.
	baseBudget, budgetRatio = 256 << 20, 64

	maxWarnings = 50
)

// A File is what a glTF file holds. Node i of the spec is node i of the file. Nodes outside
// the chosen scene are kept, and carry nothing.
type File struct {
	Spec     scene.ModelSpec
	Images   []images.Request // they fill in the materials
	Sources  []string         // the files that it is made of
	Warnings []string

	Scenes, Variants []string // the names of those that it has
	Empty            string   // why it shows nothing, if it does not
}

// Options say what to read.
type Options struct {
	Scene   string // by name or number; "" is the file's default
	Variant string // likewise, of its materials; it is no error if the file lacks it
	Bare    bool   // leaves out all but the nodes and the clips
}

type reader struct {
	document
	File
	Options
	ctx     context.Context
	path    string
	chunk   []byte // of a GLB
	size    int64  // of the file, and of the buffers that have been read
	budget  int64
	scene   int
	variant ref

	buffers, views map[whole][]byte
	external       map[string][]byte
	floatCache     map[reading][]float32
	packed         map[whole]*packedMesh // by buffer view
	meshes         map[whole][]*scene.Mesh
	skins          map[whole]*scene.Skin
	materials      map[ref]*readyMaterial
	imageUsers     map[whole]*[]imageUser
	renumbering    []uint32
}

// Read loads a .glb or .gltf file. Errors and warnings start with the path.
func Read(ctx context.Context, path string, o Options) (*File, error) {
	data, err := files.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	return Decode(ctx, path, data, o)
}

// Decode is Read for a file whose bytes are at hand.
func Decode(ctx context.Context, path string, data []byte, o Options) (*File, error) {
	r := &reader{
		File:       File{Sources: []string{path}},
		ctx:        ctx,
		path:       path,
		budget:     baseBudget,
		Options:    o,
		packed:     map[whole]*packedMesh{},
		buffers:    map[whole][]byte{},
		views:      map[whole][]byte{},
		external:   map[string][]byte{},
		floatCache: map[reading][]float32{},
		meshes:     map[whole][]*scene.Mesh{},
		skins:      map[whole]*scene.Skin{},
		materials:  map[ref]*readyMaterial{},
		imageUsers: map[whole]*[]imageUser{},
	}
	r.addToSize(len(data))
	if err := r.read(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file := r.File // a copy, which does not keep the document alive
	return &file, nil
}

func (r *reader) read(data []byte) error {
	text, chunk, err := split(r.path, data)
	if err != nil {
		return err
	}
	r.chunk = chunk
	if len(chunk) < len(text) {
		r.chunk = slices.Clone(chunk) // lets go of the JSON of a file with very many nodes
	}
	if err := parse(text, &r.document); err != nil {
		return err
	}
	if err := r.checkExtensions(); err != nil {
		return err
	}
	r.chooseVariant()
	if err := r.readNodes(); err != nil {
		return err
	}
	return r.readAnimations()
}

func (r *reader) warn(format string, args ...any) {
	warning := r.path + ": " + fmt.Sprintf(format, args...)
	if len(r.Warnings) < maxWarnings && !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// addToSize raises the budget for bytes that have been read.
func (r *reader) addToSize(bytes int) {
	r.size, r.budget = r.size+int64(bytes), r.budget+budgetRatio*int64(bytes)
}

// charge accounts for bytes before they are allocated.
func (r *reader) charge(bytes int64) error {
	r.budget -= bytes
	if r.budget < 0 {
		return fmt.Errorf("the data would decode to more than the limit of %d MB plus %d times the file's size",
			baseBudget>>20, budgetRatio)
	}
	return context.Cause(r.ctx)
}

// item returns an element of one of the document's arrays.
func item[T any](list []T, index whole, what string) (*T, error) {
	if int64(index) >= int64(len(list)) {
		return nil, fmt.Errorf("%s %d does not exist: the file has %d", what, index, len(list))
	}
	return &list[index], nil
}

// label names a thing for a message.
func label[I int | whole](what string, index I, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %d", what, index)
	}
	return fmt.Sprintf("%s %d %.80q", what, index, name)
}
