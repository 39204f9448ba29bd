//go:build cgo

package gpu

import (
	"errors"
	"fmt"
	"sync"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Advice says how to get a usable OpenGL.
const Advice = "OpenGL 4.1 is needed. Install your GPU's driver, or Mesa's software one " +
	"(Debian and Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri; " +
	"Fedora: dnf install mesa-libEGL mesa-libGL mesa-dri-drivers)"

const useLess = "try a smaller size, fewer samples or a lower quality"

// go-gl keeps its function pointers in globals, so they are loaded once for all contexts.
var loading struct {
	sync.Mutex
	done bool
}

func load(init func() error) error {
	loading.Lock()
	defer loading.Unlock()
	if !loading.done {
		if err := init(); err != nil {
			return fmt.Errorf("the driver lacks %w. %s", err, Advice)
		}
		loading.done = true
	}
	return nil
}

// A Driver describes the current context.
type Driver struct {
	Name       string
	Software   bool // it draws on the CPU
	Extensions map[string]bool
	// MostSamples is the most to a pixel that a target may have.
	MostSamples int

	units   map[string]uint32 // by the name of a sampler
	samples map[[2]int]int    // what has been given, by the format and the number asked for
}

// Open loads OpenGL for the current context and describes it.
func Open() (Driver, error) {
	if err := load(gl.Init); err != nil {
		return Driver{}, err
	}
	version := gl.GetString(gl.VERSION)
	if version == nil {
		return Driver{}, errors.New("no OpenGL context is current on this thread")
	}
	if 10*Integer(gl.MAJOR_VERSION)+Integer(gl.MINOR_VERSION) < 41 {
		return Driver{}, fmt.Errorf("this context is OpenGL %s. %s", gl.GoStr(version), Advice)
	}
	d := Driver{
		Name:       gl.GoStr(gl.GetString(gl.RENDERER)) + ", OpenGL " + gl.GoStr(version),
		Extensions: map[string]bool{},
		units:      map[string]uint32{},
		samples:    map[[2]int]int{},
	}
	d.MostSamples = min(Integer(gl.MAX_SAMPLES), Integer(gl.MAX_COLOR_TEXTURE_SAMPLES),
		Integer(gl.MAX_DEPTH_TEXTURE_SAMPLES))
	d.Software = IsSoftware(d.Name)
	for i := range Integer(gl.NUM_EXTENSIONS) {
		d.Extensions[gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))] = true
	}
	return d, nil
}

// HoldToMinimum gives up whatever OpenGL 4.1 does not promise. Nothing else that we use goes by the driver's limits.
func (d *Driver) HoldToMinimum() {
	clear(d.Extensions)
	d.MostSamples = min(d.MostSamples, 4)
}

// Unit returns the texture unit of a sampler, by its name in GLSL. A name gets the next free unit when a program that
// has it is first linked, or a texture is first bound for it. OpenGL 4.1 guarantees 80 in all, of which one stage may
// read 16. Unit 0 is left for making textures on.
func (d *Driver) Unit(sampler string) uint32 {
	unit, known := d.units[sampler]
	if !known {
		unit = d.Units()
		d.units[sampler] = unit
		gl.BindSampler(unit, 0)
	}
	return unit
}

// Units returns one more than the highest unit in use.
func (d *Driver) Units() uint32 { return uint32(len(d.units)) + 1 }

// Samples returns how many samples to a pixel a target really gets. A driver rounds up to a number that it has.
func (d *Driver) Samples(format int32, asked int) int {
	key := [2]int{int(format), asked}
	if given, known := d.samples[key]; known || asked <= 1 {
		return max(given, 1)
	}
	texture := New(gl.GenTextures)
	defer Free(gl.DeleteTextures, &texture)
	most, given := d.MostSamples, new(int32)
	gl.BindTexture(gl.TEXTURE_2D_MULTISAMPLE, texture)
	gl.TexImage2DMultisample(gl.TEXTURE_2D_MULTISAMPLE, int32(max(min(asked, most), 1)), uint32(format), 1, 1, true)
	gl.GetTexLevelParameteriv(gl.TEXTURE_2D_MULTISAMPLE, 0, gl.TEXTURE_SAMPLES, given)
	d.samples[key] = max(int(*given), 1)
	return d.samples[key]
}

// Integer returns a value of the context.
func Integer(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

// Err returns the first error since it was last called, and clears the rest.
func Err() error {
	code := gl.GetError()
	if code == gl.NO_ERROR {
		return nil
	}
	for i := 0; i < 8 && gl.GetError() != gl.NO_ERROR; i++ { //revive:disable-line:empty-block
	}
	if code == gl.OUT_OF_MEMORY {
		return errors.New("the GPU is out of memory; " + useLess)
	}
	return fmt.Errorf("OpenGL error 0x%04x", code)
}
