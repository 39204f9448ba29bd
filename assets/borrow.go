package assets

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/scene"
)

// joinFiles makes a list into something that can be compared.
func joinFiles(paths []string) string { return strings.Join(paths, "\x00") }

// borrowClips adds the clips of a source's other files to its model.
func (s *Stage) borrowClips(ctx context.Context, spec *scene.ModelSpec, from source) error {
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
		unmatched, err := spec.Borrow(&f.Spec)
		if err != nil {
			return fmt.Errorf("%s: %s cannot use its clips: %w", path, from.path, err)
		}
		if len(unmatched) > 0 {
			s.warn(fmt.Sprintf("%s: %s has no match for %d of the joints that it moves, such as %q",
				path, from.path, len(unmatched), unmatched[:min(len(unmatched), 3)]))
		}
	}
	return nil
}
