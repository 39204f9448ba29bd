package assets

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/scene"
)

// Names are what a scene file may call the parts of a model. Each list is in the file's order, and has no repeats.
type Names struct {
	File string
	// Nodes are all the nodes that have a name. Joints are those of them that a skin is bound to.
	Nodes, Joints []string
	// Meshes and Materials are those that the chosen scene and variant show.
	Meshes, Materials []string
}

// LoadNames reads the names in a glTF file, or in each model of a scene file. A built-in scene has none.
// Of the options, only Scene and Variant apply.
func LoadNames(ctx context.Context, name string, o Options) ([]Names, error) {
	sources := []source{o.source(name)}
	if name == "" || slices.Contains(Builtins(), name) {
		return nil, nil
	} else if strings.EqualFold(filepath.Ext(name), ".toml") {
		f, _, err := readSceneFile(name, o.Text)
		if err != nil {
			return nil, err
		}
		sources = nil
		for i := range f.Groups {
			if g := &f.Groups[i]; g.Mesh == nil {
				from := o.sourceOf(g)
				sources = append(sources, source{path: from.path, scene: from.scene, variant: from.variant})
			}
		}
	}
	var all []Names
	for _, from := range distinct(sources) {
		f, err := gltf.Read(ctx, from.path, gltf.Options{Scene: from.scene, Variant: from.variant})
		if err != nil {
			return nil, err
		}
		all = append(all, namesOf(from.path, f.Spec.Nodes))
	}
	return all, nil
}

func namesOf(path string, nodes []scene.Node) Names {
	var names, joints, meshes, materials []string
	var skins []*scene.Skin
	for i := range nodes {
		names, skins = append(names, nodes[i].Name), append(skins, nodes[i].Skin)
		for _, mesh := range nodes[i].Meshes {
			meshes, materials = append(meshes, mesh.Name), append(materials, mesh.Material.Name)
		}
	}
	for _, skin := range distinct(skins) {
		for _, joint := range skin.Joints {
			joints = append(joints, nodes[joint].Name)
		}
	}
	return Names{path, distinct(names), distinct(joints), distinct(meshes), distinct(materials)}
}

// distinct returns a list without its repeats and its zero values.
func distinct[T comparable](list []T) (kept []T) {
	var zero T
	seen := map[T]bool{zero: true}
	for _, item := range list {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
