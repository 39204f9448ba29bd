package ktx2

import "image"

// An endpoint is the four colours that an ETC1S block chooses from, darkest first.
type endpoint [4]texel

// A selector is a block's choices: two bits for each texel, with the first texel lowest.
type selector uint32

// newEndpoint applies one of ETC1's intensity modifier tables to a base colour of five bits a channel.
func newEndpoint(base [3]int, table int) (e endpoint) {
	small := [...]int{2, 5, 9, 13, 18, 24, 33, 47}[table]
	large := [...]int{8, 17, 29, 42, 60, 80, 106, 183}[table]
	for i, modifier := range [...]int{-large, -small, small, large} {
		for c, value := range base {
			e[i][c] = uint8(min(max(replicate(value, 5, 8)+modifier, 0), 255))
		}
		e[i][3] = 255
	}
	return e
}

func (t *Texture) decodeETC1S() (*image.NRGBA, error) {
	g, err := parseGlobalData(t.globalData, t.levelCount)
	if err != nil {
		return nil, err
	}
	columns, rows := t.blocks()
	color, err := g.decodeSlice(t.level, g.baseImage.RGB, columns, rows)
	if err != nil {
		return nil, err
	}
	var alpha [][]blockIndices
	if t.format.twoSlice {
		if alpha, err = g.decodeSlice(t.level, g.baseImage.Alpha, columns, rows); err != nil {
			return nil, err
		}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, t.Width, t.Height))
	var b block
	for row := range rows {
		for column := range columns {
			colors, choices := g.entries(color[row][column])
			for i := range b {
				b[i] = colors[choices>>(2*i)&3]
			}
			if alpha != nil {
				// The slices share a codebook, so this one is only nearly grey. Basis Universal reads its green.
				colors, choices = g.entries(alpha[row][column])
				for i := range b {
					b[i][3] = colors[choices>>(2*i)&3][1]
				}
			}
			b.store(picture, column, row)
		}
	}
	return picture, nil
}
