package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func (r *reader) readNodes() error {
	if i := slices.Index(r.Nodes, nil); i >= 0 {
		return fmt.Errorf("node %d is null", i)
	}
	nodes := make([]scene.Node, len(r.Nodes))
	for i := range nodes {
		nodes[i].Parent = anim.NoParent
	}
	for i, n := range r.Nodes {
		for _, child := range n.Children {
			c, err := item(nodes, child, "node")
			if err != nil {
				return fmt.Errorf("%s: child %w", label("node", i, n.Name), err)
			}
			if c.Parent != anim.NoParent && c.Parent != i {
				return fmt.Errorf("node %d is a child of both node %d and node %d: "+
					"the nodes must form trees, with no cycle", child, c.Parent, i)
			}
			c.Parent = i
		}
	}
	shown, err := r.chooseScene()
	if err != nil {
		return err
	}
	var meshes []whole
	listed := make([]bool, len(r.Meshes))
	for i, n := range r.Nodes {
		if index := n.Mesh.get(); shown[i] && !r.Bare && int64(index) < int64(len(listed)) && !listed[index] {
			meshes, listed[index] = append(meshes, index), true
		}
	}
	if err := r.unpackMeshes(meshes); err != nil {
		return err
	}
	for i, n := range r.Nodes {
		err := r.readJoint(&nodes[i].Joint, n)
		if err == nil && shown[i] && !r.Bare {
			err = r.readContent(&nodes[i], n)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", label("node", i, n.Name), err)
		}
	}
	r.Spec.Nodes = nodes
	r.explainEmpty(shown)
	r.Nodes = nil
	return nil
}

func quaternion(v mgl32.Vec4) mgl32.Quat { return mgl32.Quat{V: v.Vec3(), W: v[3]}.Normalize() }

func (r *reader) readJoint(j *anim.Joint, n *node) error {
	j.Name, j.Rest = n.Name, anim.Transform{
		Translation: mgl32.Vec3(or(n.Translation, vec3{})),
		Rotation:    quaternion(mgl32.Vec4(or(n.Rotation, vec4{0, 0, 0, 1}))),
		Scale:       mgl32.Vec3(or(n.Scale, vec3{1, 1, 1})),
	}
	if n.Matrix != nil && mgl32.Mat4(*n.Matrix) != mgl32.Ident4() {
		j.Rest = decompose(affine(mgl32.Mat4(*n.Matrix)))
	}
	if !n.Mesh.present() {
		return nil
	}
	m, err := item(r.Meshes, n.Mesh.get(), "mesh")
	if err != nil {
		return err
	}
	targets := 0
	for i := range m.Primitives {
		targets = max(targets, len(m.Primitives[i].Targets))
	}
	if err := r.charge(4 * int64(targets+len(m.Primitives))); err != nil || targets == 0 {
		return err
	}
	j.Weights = make([]float32, targets)
	copy(j.Weights, m.Weights)
	copy(j.Weights, n.Weights)
	return nil
}

func affine(m mgl32.Mat4) geom.Affine {
	rows := m.Transpose()
	return geom.Affine(rows[:12])
}

// decompose splits a matrix that has no shear, as glTF requires. An axis may be scaled to nothing.
func decompose(a geom.Affine) anim.Transform {
	t := anim.Transform{Translation: a.Position()}
	var axes [3]mgl32.Vec3
	for i := range axes {
		x, y, z := a.Axis(i).Elem()
		t.Scale[i] = float32(math.Sqrt(float64(x)*float64(x) + float64(y)*float64(y) + float64(z)*float64(z)))
		if i == 0 && a.Mirrors() {
			t.Scale[0] = -t.Scale[0]
		}
		if s := t.Scale[i]; s != 0 {
			axes[i] = mgl32.Vec3{x / s, y / s, z / s}
		}
	}
	for i := range axes {
		if t.Scale[i] == 0 {
			axes[i] = axes[(i+1)%3].Cross(axes[(i+2)%3])
		}
	}
	t.Rotation = mgl32.Mat4ToQuat(mgl32.Mat3FromCols(axes[0], axes[1], axes[2]).Mat4()).Normalize()
	return t
}

func (r *reader) readContent(to *scene.Node, n *node) (err error) {
	if n.Mesh.present() {
		to.Meshes, err = r.mesh(n.Mesh.get())
	}
	if err == nil && n.Skin.present() && len(to.Meshes) > 0 {
		to.Skin, err = r.skin(n.Skin.get())
	}
	if err == nil && n.Camera.present() {
		to.Camera, err = r.camera(n.Camera.get(), n.Name)
	}
	if err != nil || n.Extensions == nil {
		return err
	}
	if visible := n.Extensions.Visibility.Visible; visible != nil {
		to.Hidden = !*visible
	}
	if index := n.Extensions.Light.Light; index.present() {
		to.Light, err = r.light(index.get(), n.Name)
	}
	if attributes := n.Extensions.Instancing.Attributes; err == nil && len(attributes) > 0 {
		to.Copies, err = r.copies(attributes)
		if len(to.Copies) == 0 {
			to.Meshes = nil
		}
	}
	return err
}

func (r *reader) skin(index whole) (*scene.Skin, error) {
	if s, ok := r.skins[index]; ok {
		return s, nil
	}
	from, err := item(r.Skins, index, "skin")
	if err != nil {
		return nil, err
	}
	binds := slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(from.Joints))
	if from.InverseBindMatrices.present() {
		values, err := r.floats(reading{accessor: from.InverseBindMatrices.get(), width: 16})
		if err != nil {
			return nil, fmt.Errorf("skin %d: %w", index, err)
		}
		binds = asVectors[mgl32.Mat4](values)
	}
	if len(binds) < len(from.Joints) {
		return nil, fmt.Errorf("skin %d has %d inverse bind matrices for %d joints",
			index, len(binds), len(from.Joints))
	}
	s := &scene.Skin{}
	for i, joint := range from.Joints {
		if _, err := item(r.Nodes, joint, "node"); err != nil {
			return nil, fmt.Errorf("skin %d: %w", index, err)
		}
		s.Joints = append(s.Joints, int(joint))
		s.InverseBind = append(s.InverseBind, affine(binds[i]))
	}
	r.skins[index] = s
	return s, nil
}

func (r *reader) copies(attributes map[string]whole) ([]geom.Affine, error) {
	v := vertexReader{reader: r, count: math.MaxInt32}
	for _, accessor := range attributes {
		if a, err := item(r.Accessors, accessor, "accessor"); err == nil {
			v.count = min(v.count, int(a.Count))
		}
	}
	translations := attribute[mgl32.Vec3](&v, attributes, "TRANSLATION")
	rotations := attribute[mgl32.Vec4](&v, attributes, "ROTATION")
	scales := attribute[mgl32.Vec3](&v, attributes, "SCALE")
	if err := errors.Join(v.err, r.charge(48*int64(v.count))); err != nil {
		return nil, fmt.Errorf("instancing: %w", err)
	}
	copies := make([]geom.Affine, v.count)
	for i := range copies {
		t := anim.At(0, 0, 0)
		if translations != nil {
			t.Translation = translations[i]
		}
		if rotations != nil {
			t.Rotation = quaternion(rotations[i])
		}
		if scales != nil {
			t.Scale = scales[i]
		}
		copies[i] = t.Matrix()
	}
	return copies, nil
}

// camera takes the node's name, which is the one that modelling tools show, and else its own.
func (r *reader) camera(index whole, name string) (*scene.Camera, error) {
	from, err := item(r.Cameras, index, "camera")
	if err != nil {
		return nil, err
	}
	p, o := from.Perspective, from.Orthographic
	c := &scene.Camera{Name: cmp.Or(name, from.Name), FOV: p.Yfov, Near: p.Znear, Far: p.Zfar}
	if from.Type == "orthographic" {
		c = &scene.Camera{Name: c.Name, Height: 2 * mgl32.Abs(o.Ymag), Near: max(o.Znear, 0), Far: o.Zfar}
	}
	if c.Far > 1e18 { // a way of writing infinity
		c.Far = 0
	}
	if _, err := c.Resolved(); err != nil {
		r.warn("%s is left out: %v", label("camera", index, c.Name), err)
		return nil, nil
	}
	return c, nil
}

func (r *reader) light(index whole, name string) (*scene.Light, error) {
	from, err := item(r.Extensions.Lights.Lights, index, "light")
	if err != nil {
		return nil, err
	}
	kinds := map[string]scene.LightKind{"directional": scene.Sun, "spot": scene.Spot, "point": scene.Point}
	kind, ok := kinds[from.Type]
	if !ok {
		r.warn("%s is left out: its type %.20q does not exist", label("light", index, from.Name), from.Type)
		return nil, nil
	}
	l := &scene.Light{
		Name:      cmp.Or(name, from.Name),
		Kind:      kind,
		Color:     mgl32.Vec3(or(from.Color, vec3{1, 1, 1})),
		Intensity: max(or(from.Intensity, 1), 0),
		InnerCone: mgl32.Clamp(from.Spot.InnerConeAngle, 0, math.Pi/2),
		OuterCone: mgl32.Clamp(from.Spot.OuterConeAngle, 0, math.Pi/2),
	}
	if kind != scene.Sun && from.Range > 0 && from.Range <= 1e18 {
		l.Range = from.Range
	}
	if l.Color == (mgl32.Vec3{}) {
		l.Intensity = 0
	}
	return l, nil
}
