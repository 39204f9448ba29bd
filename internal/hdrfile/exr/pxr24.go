package exr

import "encoding/binary"

// PXR24 drops the low byte of each float, and takes each sample's difference from the one to its left, as integers.
// Each row of a channel then has the high bytes of all its differences, the next bytes of all, and so on. The whole
// is deflated.
type pxr24Codec struct{ inflater inflater }

func pxr24Bytes(kind pixelType) int {
	if kind == typeFloat {
		return 3
	}
	return kind.size()
}

func (z *pxr24Codec) decode(c *chunk, stored []byte) error {
	size := 0
	for _, p := range c.planes {
		size += p.width * p.height * pxr24Bytes(p.kind)
	}
	data, err := z.inflater.inflate(stored, size)
	if err != nil {
		return err
	}
	c.eachRow(func(kind pixelType, row []byte) {
		width, count := len(row)/kind.size(), pxr24Bytes(kind)
		var sum uint32 // a sample is in its high bytes
		for x := range width {
			for i := range count {
				sum += uint32(data[i*width+x]) << (24 - 8*i)
			}
			if kind == typeHalf {
				binary.LittleEndian.PutUint16(row[2*x:], uint16(sum>>16))
			} else {
				binary.LittleEndian.PutUint32(row[4*x:], sum)
			}
		}
		data = data[count*width:]
	})
	return nil
}
