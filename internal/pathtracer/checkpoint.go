package pathtracer

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/shadowpass/shadowpass/internal/files"
	"github.com/shadowpass/shadowpass/internal/pbr"
)

const (
	checkpointMagic   = "shadowpass trace"
	checkpointVersion = 1
)

// A checkpointHeader starts a checkpoint. The pixels follow row by row, and then the CRC-32 of all that came before.
// Everything is little-endian.
type checkpointHeader struct {
	Magic                        [len(checkpointMagic)]byte
	Version                      uint32
	Width, Height, Bounces, Seed uint32
	Indirect                     bool
	Scene                        [sha256.Size]byte
}

// A checkpoint is the file in which a film is kept. One with no path keeps nothing.
type checkpoint struct {
	path   string
	header checkpointHeader
	saved  time.Time
	took   time.Duration
}

// openCheckpoint fills a film from the shot's checkpoint, if that exists.
func openCheckpoint(t *Tracer, shot *Shot, f *film) (*checkpoint, error) {
	c := &checkpoint{path: shot.Checkpoint}
	if c.path == "" {
		return c, nil
	}
	c.header = checkpointHeader{
		[len(checkpointMagic)]byte([]byte(checkpointMagic)), checkpointVersion, uint32(t.width), uint32(t.height),
		uint32(shot.Bounces), shot.Seed, shot.View == pbr.ViewIndirect, t.Digest(),
	}
	info, err := os.Stat(c.path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Mode().IsRegular() && info.Size() == 0:
		return c, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: a checkpoint must be a regular file", c.path)
	}
	file, err := os.Open(c.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := c.read(bufio.NewReader(file), f); err != nil {
		return nil, fmt.Errorf("%s: %w; it is left as it is", c.path, err)
	}
	return c, nil
}

func (c *checkpoint) read(r io.Reader, f *film) error {
	sum := crc32.NewIEEE()
	summed := io.TeeReader(r, sum)
	var h checkpointHeader
	err := binary.Read(summed, binary.LittleEndian, &h)
	switch want := &c.header; {
	case err != nil || h.Magic != want.Magic:
		return errors.New("it is not a checkpoint")
	case h.Version != want.Version:
		return fmt.Errorf("it is a checkpoint of format %d, and this program reads %d", h.Version, want.Version)
	case h.Width != want.Width || h.Height != want.Height:
		return fmt.Errorf("its picture is %dx%d, not %dx%d", h.Width, h.Height, want.Width, want.Height)
	case h.Bounces != want.Bounces:
		return fmt.Errorf("it was traced with %d bounces, not %d", h.Bounces, want.Bounces)
	case h.Seed != want.Seed:
		return fmt.Errorf("it was traced with seed %d, not %d", h.Seed, want.Seed)
	case h.Indirect != want.Indirect:
		return errors.New("it is of another view")
	case h.Scene != want.Scene:
		return errors.New("it is of another scene, camera or time, or was begun for a PNG in place of a linear " +
			"file or the reverse, which changes the automatic exposure")
	}
	for y := 0; y < f.height && err == nil; y++ {
		err = binary.Read(summed, binary.LittleEndian, f.pixels[y*f.width:][:f.width])
	}
	var stored uint32
	if err != nil || binary.Read(r, binary.LittleEndian, &stored) != nil || stored != sum.Sum32() {
		return errors.New("it is truncated or damaged")
	}
	return nil
}

// due reports whether it is time to save a trace that began at some time. Killing it loses at most a quarter of its
// work or a minute, and a pass, unless saving that often would take over a twentieth of the time.
func (c *checkpoint) due(start time.Time) bool {
	return time.Since(c.saved) > max(min(time.Since(start)/4, time.Minute), 20*c.took)
}

func (c *checkpoint) save(f *film) error {
	if c.path == "" {
		return nil
	}
	start := time.Now()
	defer func() { c.saved, c.took = time.Now(), time.Since(start) }()
	return files.Write(c.path, func(w io.Writer) error {
		sum := crc32.NewIEEE()
		summed := io.MultiWriter(w, sum)
		err := binary.Write(summed, binary.LittleEndian, &c.header)
		for y := 0; y < f.height && err == nil; y++ {
			err = binary.Write(summed, binary.LittleEndian, f.pixels[y*f.width:][:f.width])
		}
		return cmp.Or(err, binary.Write(w, binary.LittleEndian, sum.Sum32()))
	})
}
