package scene_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/anim"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/reference"
	"github.com/shadowpass/shadowpass/scene"
)

// A description has a value in every field that a program can give a number to.
type description struct {
	Spec     scene.ModelSpec
	Actor    scene.Actor
	Instance scene.Instance
	Scene    *scene.Scene
}

func describeEverything() *description {
	m := scene.Plane(1, 1, scene.Matte(1, 1, 1))
	m.Tangents, m.Colors, m.UV[1] = make([]mgl32.Vec4, 4), make([]mgl32.Vec4, 4), make([]mgl32.Vec2, 4)
	m.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: [4]float32{1}}}, 4)}
	m.Targets = []scene.MorphTarget{{
		Vertices: []uint32{1}, Positions: make([]mgl32.Vec3, 1), Normals: make([]mgl32.Vec3, 1),
		Tangents: make([]mgl32.Vec3, 1), Colors: make([]mgl32.Vec4, 1), UV: [2][]mgl32.Vec2{{{}}, {{}}},
	}}
	return &description{
		Spec: scene.ModelSpec{
			Nodes: []scene.Node{{
				Joint:  anim.Joint{Parent: anim.NoParent, Rest: anim.At(0, 0, 0), Weights: []float32{0}},
				Meshes: []*scene.Mesh{m}, Skin: &scene.Skin{Joints: []int{0},
					InverseBind: []geom.Affine{geom.Identity()}},
				Copies: []geom.Affine{geom.Identity()}, Light: &scene.Light{}, Camera: &scene.Camera{},
			}},
			Clips:    []anim.ClipSpec{{Tracks: []anim.Track{{Times: []float32{0}, Values: []float32{0, 0, 0}}}}},
			Switches: []scene.Switch{{Times: []float32{0}, Hidden: []bool{false}}},
		},
		Actor:    scene.Actor{Animation: scene.Loop(0)},
		Instance: scene.Instance{Mesh: scene.Plane(1, 1, scene.Matte(1, 1, 1))},
		Scene:    &scene.Scene{},
	}
}

func (d *description) render(ctx context.Context) (err error) {
	if d.Actor.Model, err = scene.NewModel(d.Spec); err != nil {
		return err
	}
	_, actorErr := d.Scene.AddActor(d.Actor)
	_, instanceErr := d.Scene.Add(d.Instance)
	_, err = reference.Render(ctx, d.Scene, reference.Options{Width: 2, Height: 2})
	return errors.Join(actorErr, instanceErr, err)
}

// eachFloat visits every float that can be reached through exported fields.
func eachFloat(v reflect.Value, path string, visit func(reflect.Value, string)) {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		visit(v, path)
	case reflect.Pointer:
		eachFloat(v.Elem(), path, visit)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			eachFloat(v.Index(i), fmt.Sprintf("%s[%d]", path, i), visit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				eachFloat(value, path+"."+field.Name, visit)
			}
		}
	default:
	}
}

func TestNaNAndInfinityAreRefusedInEveryField(t *testing.T) {
	var paths []string
	eachFloat(reflect.ValueOf(describeEverything()), "", func(_ reflect.Value, path string) {
		paths = append(paths,
			path)
	})
	if err := describeEverything().render(t.Context()); err != nil || len(paths) < 400 {
		t.Fatalf("the description has %d numbers, and gives %v", len(paths), err)
	}
	for _, spoilt := range paths {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			d := describeEverything()
			eachFloat(reflect.ValueOf(d), "", func(v reflect.Value, path string) {
				if path == spoilt {
					v.SetFloat(bad)
				}
			})
			if err := d.render(t.Context()); err == nil || strings.Contains(err.Error(), "panic") {
				t.Errorf("%v in %s gives the error %v", bad, spoilt, err)
			}
		}
	}
}
