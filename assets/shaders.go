package assets

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/shadowpass/shadowpass/assets/internal/images"
	"github.com/shadowpass/shadowpass/assets/internal/scenefile"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/scene"
)

// loadShaders gives the groups of a scene file their shaders. That copies their materials, so it must follow the
// images.
func (s *Stage) loadShaders(ctx context.Context) error {
	for _, p := range s.shaded {
		if err := s.loadShader(ctx, p.Shader); err != nil {
			return fmt.Errorf("%s: %w", p.Shader.Where, err)
		}
		for _, h := range p.copies {
			if err := s.shade(h, p.Shader); err != nil {
				return fmt.Errorf("%s: %w", p.Shader.Where, err)
			}
		}
	}
	s.shaded = nil
	return nil
}

func (s *Stage) loadShader(ctx context.Context, shader *scenefile.Shader) error {
	const mostBytes = 16 << 20
	s.Files = append(s.Files, shader.Name)
	text, err := files.Read(shader.Name, mostBytes)
	if err != nil {
		return err
	}
	shader.GLSL, shader.Textures = string(files.TrimBOM(text)), map[string]*image.NRGBA{}
	for name, path := range shader.Pictures {
		if shader.Textures[name], err = s.loadPicture(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) shade(h scene.Handle, shader *scenefile.Shader) error {
	if len(shader.Parts) == 0 {
		return s.Scene.SetShader(h, &shader.Shader)
	}
	for _, name := range shader.Parts {
		part, err := s.Scene.Part(h, name)
		if err == nil {
			err = s.Scene.SetShader(part, &shader.Shader)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loadPicture reads an image that a scene file names. Each file is read once.
func (s *Stage) loadPicture(ctx context.Context, path string) (*image.NRGBA, error) {
	const mostBytes = 1 << 30
	if s.pictures[path] != nil {
		return s.pictures[path], nil
	}
	s.Files = append(s.Files, path)
	warnings, err := images.Decode(ctx, []images.Request{{
		Name: path, Key: path,
		Read:    func() ([]byte, error) { return files.Read(path, mostBytes) },
		Deliver: func(picture *image.NRGBA) { s.pictures[path] = picture },
	}}, images.Options{Budget: mostBytes})
	if err == nil && s.pictures[path] == nil {
		err = errors.New(strings.Join(warnings, "; "))
	}
	s.warn(warnings...)
	return s.pictures[path], err
}
