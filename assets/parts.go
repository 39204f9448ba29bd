package assets

import (
	"context"
	"fmt"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/assets/internal/gltf"
	"github.com/shadowpass/shadowpass/scene"
)

// LoadModel loads a glTF file's scene as a model. Bare, Clip, Environment and Aspect do not apply.
func LoadModel(ctx context.Context, path string, o Options) (m *scene.Model, warnings []string, err error) {
	s := newStage(path, o)
	if m, err = s.readModel(ctx, o.source(path)); err == nil {
		err = s.checkChoices()
	}
	if err == nil {
		err = s.decodeImages(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	if s.emptyModel != "" {
		s.warn(s.emptyModel)
	}
	return m, s.Warnings, nil
}

// LoadAnimation loads only the nodes and the clips of a glTF file, without decoding a mesh or
// an image. Joint i of the skeleton is node i of the file.
func LoadAnimation(ctx context.Context, path string) (*anim.Skeleton, []*anim.Clip, error) {
	f, err := gltf.Read(ctx, path, gltf.Options{Bare: true})
	if err != nil {
		return nil, nil, err
	}
	joints := make([]anim.Joint, len(f.Spec.Nodes))
	for i := range joints {
		joints[i] = f.Spec.Nodes[i].Joint
	}
	skeleton, err := anim.NewSkeleton(joints)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if n := len(joints) * len(f.Spec.Clips); n > maxJointClips {
		return nil, nil, fmt.Errorf("%s: its %d nodes times %d clips is more than the limit of %d",
			path, len(joints), len(f.Spec.Clips), maxJointClips)
	}
	clips := make([]*anim.Clip, len(f.Spec.Clips))
	for i, spec := range f.Spec.Clips {
		if clips[i], err = anim.NewClip(skeleton, spec); err != nil {
			return nil, nil, fmt.Errorf("%s: animation %d: %w", path, i, err)
		}
	}
	return skeleton, clips, nil
}

// maxJointClips bounds LoadAnimation's memory, since a clip holds 40 bytes for every joint.
const maxJointClips = 1 << 25
