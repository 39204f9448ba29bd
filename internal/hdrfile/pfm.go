package hdrfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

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

func decodePFM(data []byte) (*linear.Image, error) {
	const longestHeader = 256
	var kind string
	var width, height int64
	var scale float64
	header := bytes.NewReader(data[:min(len(data), longestHeader)])
	if _, err := fmt.Fscan(header, &kind, &width, &height, &scale); err != nil || len(kind) != 2 {
		return nil, errors.New("its PFM header is broken")
	}
	data = data[int(header.Size())-header.Len():]
	step, order := 4, binary.ByteOrder(binary.BigEndian) // from one channel to the next
	if kind == "Pf" {
		step = 0
	}
	if scale < 0 {
		order = binary.LittleEndian
	}
	size := 4 + 2*step
	picture, err := newImage(width, height, data, 1)
	if err != nil {
		return nil, err
	}
	skipped := 1 // the end of the header's last line
	if bytes.HasPrefix(data, []byte("\r\n")) && len(data) > 1+size*len(picture.Pix) {
		skipped = 2
	}
	if data = data[skipped:]; len(data) < size*len(picture.Pix) {
		return nil, errTruncated
	}
	for i := range picture.Pix {
		pixel := &picture.Row(picture.Height - 1 - i/picture.Width)[i%picture.Width]
		for k := range pixel {
			pixel[k] = math.Float32frombits(order.Uint32(data[i*size+k*step:]))
		}
	}
	return picture, nil
}
