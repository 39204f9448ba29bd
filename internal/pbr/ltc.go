package pbr

import _ "embed" // for the table

//go:generate go run ./ltcfit ltc.bin

// LTCTable holds linearly transformed cosines (Heitz, Dupuy, Hill and Neubelt, 2016) that are fitted to the specular
// lobe. It has the rows and columns of the [DFGLUT]. Each cell is four little-endian floats a, b, c and d, of the
// matrix that takes the lobe to a cosine. In a frame with Z along the normal and X towards the eye, its rows are (a, 0,
// b), (0, 1, 0) and (c, 0, d).
func LTCTable() string { return ltcTable }

//go:embed ltc.bin
var ltcTable string
