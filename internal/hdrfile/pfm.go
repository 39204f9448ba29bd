package hdrfile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/shadowpass/shadowpass/linear"
)

// A PFM file is a short header of text, and then rows of floats from the bottom up. A negative scale in the
// header says that they are little-endian.

// EncodePFM writes a picture as a little-endian PFM.
func EncodePFM(w io.Writer, picture *linear.Image) error {
	_, err := fmt.Fprintf(w, "PF\n%d %d\n-1.0\n", picture.Width, picture.Height)
	for y := picture.Height - 1; y >= 0 && err == nil; y-- {
		row := make([]byte, 0, 12*picture.Width)
		for _, pixel := range picture.Row(y) {
			for _, v := range pixel {
				row = binary.LittleEndian.AppendUint32(row, math.Float32bits(v))
			}
		}
		_, err = w.Write(row)
	}
	return err
}

// openPFM takes the start of the file too, which has the header.
func openPFM(source *io.SectionReader, start []byte) (decoder, error) {
	var kind string
	var width, height int
	var scale float64
	header := bytes.NewReader(start)
	if _, err := fmt.Fscan(header, &kind, &width, &height, &scale); err != nil || len(kind) != 2 {
		return decoder{}, errors.New("its PFM header is broken")
	}
	if err := checkSize(width, height); err != nil {
		return decoder{}, err
	}
	step, order := 4, binary.ByteOrder(binary.BigEndian) // from one channel to the next
	if kind == "Pf" {
		step = 0
	}
	if scale < 0 {
		order = binary.LittleEndian
	}
	size, end := 4+2*step, len(start)-header.Len()
	stride := int64(size * width)
	first := int64(end + 1) // after the end of the header's last line
	if bytes.HasPrefix(start[end:], []byte("\r\n")) && source.Size() > first+stride*int64(height) {
		first++
	}
	if source.Size() < first+stride*int64(height) {
		return decoder{}, errTruncated
	}
	rows := func(_ context.Context, use rowFunc) error {
		data, row := make([]byte, stride), make([]mgl32.Vec3, width)
		for i := range height {
			if _, err := source.ReadAt(data, first+int64(i)*stride); err != nil {
				return explainEOF(err)
			}
			for x := range row {
				for k := range 3 {
					row[x][k] = math.Float32frombits(order.Uint32(data[x*size+k*step:]))
				}
			}
			if err := use(height-1-i, row); err != nil {
				return err
			}
		}
		return nil
	}
	return decoder{Header{Width: width, Height: height}, rows}, nil
}
