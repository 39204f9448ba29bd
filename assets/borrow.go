package assets

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/internal/words"
	"github.com/shadowpass/shadowpass/scene"
)

// joinFiles makes a list into something that can be compared.
func joinFiles(paths []string) string { return strings.Join(paths, "\x00") }

// joinMap does the same for a map of names.
func joinMap(names map[string]string) (joined string) {
	for _, name := range slices.Sorted(maps.Keys(names)) {
		joined += name + "\x00" + names[name] + "\x00"
	}
	return joined
}

// jointMap returns a source's, once it has found that the model has the joints which that leads to.
func (from *source) jointMap(spec *scene.ModelSpec) (map[string]string, error) {
	names, own := map[string]string{}, namesOf(from.path, spec.Nodes).Nodes
	for pair := range slices.Chunk(strings.Split(from.joints, "\x00"), 2) {
		if len(pair) < 2 {
			break
		} else if !slices.Contains(own, pair[1]) {
			return nil, fmt.Errorf("%s: the joint map leads to %.60q, which it lacks; %s", from.path, pair[1],
				words.Suggest(pair[1], own))
		}
		names[pair[0]] = pair[1]
	}
	return names, nil
}

// borrowClips adds the clips of a source's other files to its model.
func (s *Stage) borrowClips(ctx context.Context, spec *scene.ModelSpec, from source) error {
	names, err := from.jointMap(spec)
	if err != nil {
		return err
	}
	unused := maps.Clone(names)
	for _, path := range strings.FieldsFunc(from.clipFiles, func(c rune) bool { return c == 0 }) {
		f, err := gltf.Read(ctx, path, gltf.Options{Bare: true})
		if err != nil {
			return err
		}
		s.Files = append(s.Files, f.Sources...)
		s.warn(f.Warnings...)
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		for i := range f.Spec.Clips {
			name := &f.Spec.Clips[i].Name
			taken := slices.ContainsFunc(spec.Clips, func(c anim.ClipSpec) bool { return c.Name == *name })
			// Mixamo gives every clip its own address for a name.
			if len(f.Spec.Clips) == 1 && (taken || *name == "" || strings.Contains(*name, "mixamo.com")) {
				*name = stem
			} else if taken {
				*name = stem + "/" + *name
			}
		}
		for _, name := range f.Spec.Rename(names) {
			delete(unused, name)
		}
		unmatched, err := spec.Borrow(&f.Spec)
		if err != nil {
			return fmt.Errorf("%s: %s cannot use its clips: %w; if the names differ, give a joint map", path, from.path,
				err)
		}
		if len(unmatched) > 0 {
			s.warn(fmt.Sprintf("%s: %s has no match for %d of the joints that it moves, such as %q",
				path, from.path, len(unmatched), unmatched[:min(len(unmatched), 3)]))
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf("%s: the joint map has %.60q, which no file of clips does", from.path,
			slices.Sorted(maps.Keys(unused))[0])
	}
	return nil
}
