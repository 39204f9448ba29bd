package gltf

import (
	"fmt"
	"slices"

	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/scene"
)

// chooseVariant finds the variant that was asked for. A file that lacks it keeps its own materials.
func (r *reader) chooseVariant() {
	for _, v := range r.Extensions.Variants.Variants {
		r.Variants = append(r.Variants, v.Name)
	}
	if index, err := words.Pick("variant", r.Variant, r.Variants); err == nil && r.Variant != "" {
		r.variant = ref{whole(index) + 1}
	}
}

// materialOf returns a primitive's material in the chosen variant.
func (r *reader) materialOf(p *primitive) ref {
	for _, m := range p.Extensions.Variants.Mappings {
		if r.variant.present() && slices.Contains(m.Variants, r.variant.get()) {
			return m.Material
		}
	}
	return p.Material
}

// chooseScene marks the nodes of the scene that was asked for, or else the file's default. A file with no scene
// shows them all.
func (r *reader) chooseScene() (shown []bool, err error) {
	for _, s := range r.document.Scenes {
		r.File.Scenes = append(r.File.Scenes, s.Name)
	}
	switch {
	case r.Options.Scene != "" && (len(r.File.Scenes) > 0 || r.Options.Scene != "0"):
		r.scene, err = words.Pick("scene", r.Options.Scene, r.File.Scenes)
	case len(r.File.Scenes) == 0:
		return slices.Repeat([]bool{true}, len(r.Nodes)), nil
	case r.document.Scene.present():
		_, err = item(r.document.Scenes, r.document.Scene.get(), "scene")
		r.scene = int(r.document.Scene.get())
	}
	if err != nil {
		return nil, err
	}
	shown = make([]bool, len(r.Nodes))
	return shown, r.mark(shown, r.scene)
}

// mark marks the nodes of a scene.
func (r *reader) mark(nodes []bool, scene int) error {
	for queue := slices.Clone(r.document.Scenes[scene].Nodes); len(queue) > 0; queue = queue[1:] {
		if _, err := item(r.Nodes, queue[0], "node"); err != nil {
			return fmt.Errorf("the scene's %w", err)
		}
		if !nodes[queue[0]] {
			nodes[queue[0]] = true
			queue = append(queue, r.Nodes[queue[0]].Children...)
		}
	}
	return nil
}

// explainEmpty says why a file shows no triangle, if it does not.
func (r *reader) explainEmpty(shown []bool) {
	if slices.ContainsFunc(r.Spec.Nodes, func(n scene.Node) bool { return len(n.Meshes) > 0 }) {
		return
	}
	hasMesh := func(nodes []bool) bool {
		for i, n := range r.Nodes {
			if nodes[i] && n.Mesh.present() {
				return true
			}
		}
		return false
	}
	if len(r.Meshes) == 0 {
		r.Empty = "it has no mesh"
		return
	}
	if hasMesh(shown) {
		r.Empty = "its meshes have nothing to draw"
		return
	}
	r.Empty = "no node of any scene has one of its meshes"
	const mostTried = 100
	for other := range min(len(r.document.Scenes), mostTried) {
		if r.mark(shown, other) == nil && hasMesh(shown) {
			r.Empty = fmt.Sprintf("its scene %d is empty; choose another, as with --scene %d", r.scene, other)
			return
		}
	}
}
