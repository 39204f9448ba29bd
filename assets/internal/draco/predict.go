package draco

// The ways of predicting an entry.
const (
	noPrediction   = -2
	fromPrevious   = 0
	parallelogram  = 1
	parallelograms = 4
	textureMapping = 5
	faceNormals    = 6
)

// The ways of applying a correction to a prediction.
const wrapped, onOctahedron = 1, 3

// A correction turns an entry's stored numbers into its value, given the prediction.
type correction func(entry, predicted []int32)

// readPredicted reads an attribute's integers, which come in entries of width.
func (d *decoder) readPredicted(a *attribute, width int) {
	scheme, transform := int8(d.byte()), byte(wrapped)
	if scheme != noPrediction {
		transform = d.byte()
	}
	count := a.count * int64(width)
	if compressed := d.byte() != 0; compressed {
		a.integers = d.symbols(count, width)
	} else {
		size := int64(d.byte())
		check(size <= 4)
		a.integers = allocate[int32](d, count)
		for i := range a.integers {
			a.integers[i] = int32(d.unsigned(size))
		}
	}
	switch transform {
	case wrapped:
		for i, v := range a.integers { // the lowest bit is the sign
			a.integers[i] = int32(uint32(v)>>1) ^ -(v & 1)
		}
	case onOctahedron:
		check(a.storage == asNormals)
	default:
		unsupported("prediction transform", int(transform))
	}
	d.predict(a, width, scheme, transform)
}

// predict reads what a scheme needs besides the corrections, and applies them.
func (d *decoder) predict(a *attribute, width int, scheme int8, transform byte) {
	e := entries{a.order, a.integers, width}
	check(a.order != nil || scheme == noPrediction || scheme == fromPrevious)
	switch scheme {
	case noPrediction:
	case fromPrevious:
		correct, predicted := d.readCorrection(transform), make([]int32, width)
		for i := range int32(a.count) {
			correct(e.at(i), predicted)
			predicted = e.at(i)
		}
	case parallelogram:
		e.predictByParallelogram(d.readCorrection(transform))
	case parallelograms:
		var creases [mostParallelograms]flagReader
		for i := range creases {
			if d.count() > 0 {
				creases[i] = d.readFlags()
			}
		}
		e.predictByParallelograms(&creases, d.readCorrection(transform))
	case textureMapping:
		check(width == 2 && d.positions != nil)
		sides := d.readSides(a.count)
		e.predictTextureCoordinates(d.positions, sides, d.readCorrection(transform))
	case faceNormals:
		check(transform == onOctahedron && d.positions != nil)
		o := d.readOctahedron()
		e.predictNormals(d.positions, o, d.readFlags())
	default:
		unsupported("prediction scheme", int(scheme))
	}
}

func (d *decoder) readCorrection(transform byte) correction {
	if transform == onOctahedron {
		return d.readOctahedron().correct
	}
	// A correction takes the shorter way round the range of the values.
	least, most := d.int32(), d.int32()
	span := most - least + 1
	return func(entry, predicted []int32) {
		for k, guess := range predicted[:len(entry)] {
			v := entry[k] + min(max(guess, least), most)
			if v > most {
				v -= span
			} else if v < least {
				v += span
			}
			entry[k] = v
		}
	}
}

// entries is an attribute's integers. They start as corrections, and become values one by one.
type entries struct {
	*order
	integers []int32
	width    int
}

func (e *entries) at(i int32) []int32 { return e.integers[int(i)*e.width:][:e.width] }

// before writes the entry before i, or zeros for the first.
func (e *entries) before(dst []int32, i int32) {
	if clear(dst); i > 0 {
		copy(dst, e.at(i-1))
	}
}

// complete predicts entry i, at corner c, as the fourth corner of a parallelogram with the face across from it.
// It reports whether there is such a face, with all its entries decoded.
func (e *entries) complete(dst []int32, i int32, c corner) bool {
	if c = e.opposites[c]; c == none {
		return false
	}
	far, next, previous := e.entries[c], e.entries[c.next()], e.entries[c.previous()]
	if max(far, next, previous) >= i {
		return false
	}
	a, b, opposite := e.at(next)[:len(dst)], e.at(previous)[:len(dst)], e.at(far)[:len(dst)]
	for k := range dst {
		dst[k] = a[k] + b[k] - opposite[k]
	}
	return true
}

func (e *entries) predictByParallelogram(correct correction) {
	predicted := make([]int32, e.width)
	for i, c := range e.corners {
		if !e.complete(predicted, int32(i), c) {
			e.before(predicted, int32(i))
		}
		correct(e.at(int32(i)), predicted)
	}
}

const mostParallelograms = 4

// predictByParallelograms averages the parallelograms round each vertex, but for those that the encoder marked as
// lying across a crease. There is a list of those marks for each number of parallelograms.
func (e *entries) predictByParallelograms(creases *[mostParallelograms]flagReader, correct correction) {
	predicted, guesses := make([]int32, e.width), make([]int32, mostParallelograms*e.width)
	for i, start := range e.corners {
		found, used := 0, int32(0)
		for c := range e.fan(start) {
			if e.complete(guesses[found*e.width:][:e.width], int32(i), c) {
				if found++; found == mostParallelograms {
					break
				}
			}
		}
		clear(predicted)
		for g := range found {
			if !creases[found-1].flag() {
				used++
				for k := range predicted {
					predicted[k] += guesses[g*e.width+k]
				}
			}
		}
		if used == 0 {
			e.before(predicted, int32(i))
		}
		for k := 0; k < len(predicted) && used > 1; k++ {
			predicted[k] /= used
		}
		correct(e.at(int32(i)), predicted)
	}
}
