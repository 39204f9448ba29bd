// Command describe prints what a scene file loads to, at a few times. It uses only what the first release has, so
// that a test can build it against each release and compare the answers.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/shadowpass/shadowpass/assets"
	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/scene"
)

func main() {
	stage, err := assets.Load(context.Background(), os.Args[1], assets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	s := stage.Scene
	e := &s.Environment
	fmt.Println("settings", stage.Quality, stage.Filter, s.Exposure, e.Zenith, e.Horizon, e.Ground, e.Glow, e.Haze)
	for _, time := range []float64{0, 1, 2.6} {
		s.Advance(time)
		for _, c := range s.Cameras() {
			fmt.Println("camera", c.Name, c.Transform, c.FOV, c.Height, c.Near, c.Far)
		}
		for _, l := range s.Lights() {
			fmt.Println("light", l.Name, l.Kind, l.Transform, l.Color, l.Intensity, l.Range, l.InnerCone, l.OuterCone,
				l.Size, l.NoShadow)
		}
		var surfaces []string
		for surface := range s.Surfaces() {
			surfaces = append(surfaces, describe(surface))
		}
		slices.Sort(surfaces) // their order is not promised
		for _, line := range surfaces {
			fmt.Println(line)
		}
	}
}

func describe(s scene.Instance) string {
	box, m := geom.EmptyBox(), s.Mesh.Material
	for _, index := range s.Mesh.Indices {
		at := s.Transform.Point(s.Mesh.Positions[index])
		box.Add(&geom.Box{Min: at, Max: at})
	}
	// Adding a little keeps a round number from falling either way.
	box.Min, box.Max = box.Min.Add([3]float32{1e-4, 1e-4, 1e-4}), box.Max.Add([3]float32{1e-4, 1e-4, 1e-4})
	return fmt.Sprintf("surface %.2f %.2f %v %v %v %v %v %v %v %v %v", box.Min, box.Max, len(s.Mesh.Indices), s.NoCast,
		s.NoReceive, m.BaseColor, m.Metallic, m.Roughness, m.Emissive, m.Alpha, m.DoubleSided)
}
