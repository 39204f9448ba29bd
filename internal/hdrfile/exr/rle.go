package exr

// RLE is ZIP with run-length encoding in place of deflate.
type rleCodec struct{ differences, plain []byte }

func (r *rleCodec) decode(c *chunk, stored []byte) error {
	r.differences = resized(r.differences, len(c.data))
	if err := expandRuns(r.differences, stored); err != nil {
		return err
	}
	r.plain = undoPredictor(r.plain, r.differences)
	c.fill(r.plain)
	return nil
}

// expandRuns fills out. A run starts with a signed byte n. If that is negative, -n bytes follow. Otherwise one does,
// and stands for n+1 of itself.
func expandRuns(out, runs []byte) error {
	for len(runs) >= 2 {
		n := int(int8(runs[0]))
		switch {
		case n < 0 && -n <= min(len(out), len(runs)-1):
			copy(out, runs[1:1-n])
			out, runs = out[-n:], runs[1-n:]
		case n >= 0 && n < len(out):
			for i := range n + 1 {
				out[i] = runs[1]
			}
			out, runs = out[n+1:], runs[2:]
		default:
			return corrupt("a run is too long")
		}
	}
	if len(out) > 0 {
		return corrupt("there are too few runs")
	}
	return nil
}
