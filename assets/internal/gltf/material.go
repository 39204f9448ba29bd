package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/assets/internal/images"
	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/scene"
)

// The sampler's constants.
const (
	nearest, linear       = 9728, 9729
	clampToEdge, mirrored = 33071, 33648
)

// A readyMaterial is a material, and the file's UV sets that became its sets 0 and 1.
type readyMaterial struct {
	scene.Material
	uvSets []whole
}

// An imageUser is a map that waits for an image.
type imageUser struct {
	material *scene.Material
	slot     *scene.Map
}

func (u imageUser) deliver(picture *image.NRGBA) {
	// The factors of a missing map are usually 1, which alone would glow or look like metal.
	u.slot.Image = picture
	if picture == nil && u.slot == &u.material.EmissiveMap {
		u.material.Emissive = mgl32.Vec3{}
	} else if picture == nil && u.slot == &u.material.MetallicRoughnessMap {
		u.material.Metallic = 0
	} else if m := u.material; picture == nil && u.slot == &m.GlossinessMap {
		m.Roughness, m.SpecularColor = 1, m.SpecularColor.Mul(0.04)
	}
}

func unit(x float32) float32 { return mgl32.Clamp(x, 0, 1) }

func shares(c vec4) mgl32.Vec4 { return color(vec3(c[:3])).Vec4(bounded(c[3])) }

func (r *reader) material(index ref) (*readyMaterial, error) {
	if m, ok := r.materials[index]; ok {
		return m, nil
	}
	from := &material{} // the default is a rough white metal
	if index.present() {
		var err error
		if from, err = item(r.Materials, index.get(), "material"); err != nil {
			return nil, err
		}
	}
	m, uses := from.convert()
	for _, slot := range m.Maps() {
		if uses[slot] == nil {
			continue
		}
		if err := r.useTexture(m, slot, uses[slot]); err != nil {
			return nil, fmt.Errorf("%s: %w", label("material", index.get(), from.Name), err)
		}
	}
	r.materials[index] = m
	return m, nil
}

// convert returns a material without its maps, and the textures for those.
func (from *material) convert() (*readyMaterial, map[*scene.Map]*textureUse) {
	white, pbr, extensions := vec4{1, 1, 1, 1}, &from.PBR, &from.Extensions
	m := &readyMaterial{}
	m.Material = scene.Material{
		Name:        from.Name,
		BaseColor:   shares(or(pbr.BaseColorFactor, white)),
		Metallic:    unit(or(pbr.MetallicFactor, 1)),
		Roughness:   unit(or(pbr.RoughnessFactor, 1)),
		Emissive:    color(vec3(color(from.EmissiveFactor).Mul(bounded(or(extensions.Emissive.EmissiveStrength, 1))))),
		Alpha:       map[string]scene.AlphaMode{"MASK": scene.Mask, "BLEND": scene.Blend}[from.AlphaMode],
		AlphaCutoff: bounded(or(from.AlphaCutoff, 0.5)),
		DoubleSided: from.DoubleSided,
		Unlit:       extensions.Unlit != nil,
	}
	uses := map[*scene.Map]*textureUse{
		&m.BaseColorMap: pbr.BaseColorTexture, &m.MetallicRoughnessMap: pbr.MetallicRoughnessTexture,
		&m.NormalMap: from.NormalTexture, &m.OcclusionMap: from.OcclusionTexture, &m.EmissiveMap: from.EmissiveTexture,
	}
	if g := extensions.Glossy; g != nil {
		m.BaseColor, m.Metallic = shares(or(g.DiffuseFactor, white)), 0
		m.Roughness = 1 - unit(or(g.GlossinessFactor, 1))
		uses[&m.BaseColorMap], uses[&m.MetallicRoughnessMap] = g.DiffuseTexture, nil
	}
	extensions.addTo(&m.Material, uses)
	if m.Unlit {
		return m, map[*scene.Map]*textureUse{&m.BaseColorMap: uses[&m.BaseColorMap]}
	}
	if use := from.NormalTexture; use != nil {
		m.NormalScale = mgl32.Clamp(or(use.Scale, 1), -1e18, 1e18)
	}
	if use := from.OcclusionTexture; use != nil {
		m.OcclusionStrength = unit(or(use.Strength, 1))
	}
	return m, uses
}

func (r *reader) useTexture(m *readyMaterial, slot *scene.Map, use *textureUse) error {
	t, err := item(r.Textures, use.Index, "texture")
	if err != nil {
		return err
	}
	set := use.TexCoord
	if tf := use.Extensions.Transform; tf != nil {
		slot.Transform = mgl32.Translate2D(tf.Offset.Elem()).Mul3(mgl32.HomogRotate2D(-tf.Rotation)).
			Mul3(mgl32.Scale2D(or(tf.Scale, mgl32.Vec2{1, 1}).Elem()))
		if tf.TexCoord.present() {
			set = tf.TexCoord.get()
		}
	}
	if !slices.Contains(m.uvSets, set) && len(m.uvSets) < 2 {
		m.uvSets = append(m.uvSets, set)
	}
	// A sampler that is missing, as from an empty array, is the default one.
	if s, err := item(r.Samplers, t.Sampler.get(), "sampler"); err == nil {
		wraps := map[whole]scene.Wrap{clampToEdge: scene.Clamp, mirrored: scene.Mirror}
		slot.WrapU = wraps[s.WrapS]
		slot.WrapV = wraps[s.WrapT]
		slot.Nearest = s.MagFilter == nearest
		slot.NoMipmaps = s.MinFilter == nearest || s.MinFilter == linear
	}
	other := &t.Extensions
	source := cmp.Or(other.WebP.Source, t.Source, other.KTX2.Source, other.AVIF.Source, other.DDS.Source)
	user := imageUser{&m.Material, slot}
	slot.UVSet = slices.Index(m.uvSets, set)
	if slot.UVSet < 0 {
		r.warn("a material uses more than two UV sets, and maps on the others are left out")
		slot.UVSet, source = 0, ref{}
	} else if !source.present() {
		r.warn("texture %d has no image of a kind that is supported; a plain colour stands in", use.Index)
	}
	if !source.present() {
		user.deliver(nil)
		return nil
	}
	// Until the image is delivered, a blank says that the mesh has a map.
	slot.Image = image.NewNRGBA(image.Rect(0, 0, 1, 1))
	return r.useImage(source.get(), user)
}

func (r *reader) useImage(index whole, user imageUser) error {
	if users, ok := r.imageUsers[index]; ok {
		*users = append(*users, user)
		return nil
	}
	from, err := item(r.document.Images, index, "image")
	if err != nil {
		return err
	}
	users := &[]imageUser{user}
	request := images.Request{Name: r.path + ": " + label("image", index, from.Name)}
	request.Deliver = func(picture *image.NRGBA) {
		for _, u := range *users {
			u.deliver(picture)
		}
	}
	var data []byte
	switch uri := from.URI; {
	case from.BufferView.present():
		data, _, err = r.view(from.BufferView.get())
		request.Key = fmt.Sprintf("%s#%d", r.path, from.BufferView.get())
	case uri == "":
		err = errors.New("it has neither a URI nor a buffer view")
	case embedded(uri):
		request.Read = func() ([]byte, error) { return decodeDataURI(uri) }
	default:
		if request.Key, err = r.locate(uri); err == nil {
			request.Read = func() ([]byte, error) { return files.Read(request.Key, 1<<30) }
		}
	}
	if request.Read == nil {
		request.Read = func() ([]byte, error) { return data, err }
	}
	r.imageUsers[index] = users
	r.File.Images = append(r.File.Images, request)
	return nil
}
