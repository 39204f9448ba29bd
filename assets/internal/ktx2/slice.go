package ktx2

// blockIndices are an ETC1S block's places in the two codebooks.
type blockIndices struct{ endpoint, selector uint16 }

// A block's endpoint prediction says which neighbour's endpoint it shares, or that a difference follows.
const (
	predLeft = iota
	predAbove
	predAboveLeft
	predDelta
)

const (
	predRunSymbol = 256 // the symbols below it hold the predictions of 2x2 blocks, two bits each
	longRunSymbol = 63  // says that the length of a run of selectors follows as a VLC
	shortestRun   = 3
)

// A sliceDecoder holds what BasisLZ carries from one block of a slice to the next.
type sliceDecoder struct {
	*globalData
	bitReader

	preds, predRun int // the last symbol of predictions, and how many more times it repeats
	endpoint       int // the last block's

	// history is an approximate move-to-front list of selectors. New ones go in its back half, at the rover.
	history     []uint16
	rover       int
	selectorRun int // how many more blocks use the front of the history
}

// decodeSlice returns the indices of a slice's blocks, row by row.
func (g *globalData) decodeSlice(level []byte, where sliceDesc, columns, rows int) ([][]blockIndices, error) {
	data, err := section(level, uint64(where.Offset), uint64(where.Length), "ETC1S slice")
	if err != nil {
		return nil, err
	}
	d := sliceDecoder{
		globalData: g, bitReader: bitReader{data: data},
		history: make([]uint16, g.historySize), rover: g.historySize / 2,
	}
	blocks := make([][]blockIndices, rows)
	groupPreds := make([]int, (columns+1)/2)
	var above []blockIndices
	for y := range blocks {
		row := make([]blockIndices, columns)
		for x := range row {
			if x%2 == 0 && y%2 == 0 {
				groupPreds[x/2] = d.readPreds()
			}
			pred := groupPreds[x/2] >> (4*(y%2) + 2*(x%2)) & 3
			row[x].endpoint = d.readEndpoint(pred, x, above)
			row[x].selector = d.readSelector()
		}
		if d.err != nil {
			return nil, broken("in an ETC1S slice, %w", d.err)
		}
		blocks[y], above = row, row
	}
	return blocks, nil
}

// readPreds returns the endpoint predictions of the next 2x2 blocks.
func (d *sliceDecoder) readPreds() int {
	if d.predRun > 0 {
		d.predRun--
	} else if symbol := d.readSymbol(d.endpointPredModel); symbol == predRunSymbol {
		d.predRun = d.readVLC(4) + shortestRun - 1
	} else {
		d.preds = symbol
	}
	return d.preds
}

// readEndpoint returns the endpoint of the block in column x. In the first row, above is nil.
func (d *sliceDecoder) readEndpoint(pred, x int, above []blockIndices) uint16 {
	switch {
	case pred == predLeft && x > 0:
	case pred == predAbove && above != nil:
		d.endpoint = int(above[x].endpoint)
	case pred == predAboveLeft && above != nil && x > 0:
		d.endpoint = int(above[x-1].endpoint)
	case pred == predDelta:
		d.endpoint += d.readSymbol(d.endpointDeltaModel)
		if d.endpoint >= len(d.endpoints) {
			d.endpoint -= len(d.endpoints)
		}
		if d.endpoint >= len(d.endpoints) {
			d.fail("an endpoint is not in the codebook")
		}
	default:
		d.fail("a block is predicted from outside the image")
	}
	return uint16(d.endpoint)
}

// readSelector returns the next block's selector. The symbols are the codebook's entries, then the history's, and
// then one that starts a run.
func (d *sliceDecoder) readSelector() uint16 {
	if d.selectorRun > 0 {
		d.selectorRun--
		return d.history[0]
	}
	symbol := d.readSymbol(d.selectorModel)
	switch recent := symbol - len(d.selectors); {
	case recent < 0:
		d.history[d.rover] = uint16(symbol)
		d.rover++
		if d.rover == len(d.history) {
			d.rover /= 2
		}
		return uint16(symbol)
	case recent < len(d.history):
		d.history[recent/2], d.history[recent] = d.history[recent], d.history[recent/2]
		return d.history[recent/2]
	case recent == len(d.history):
		run := d.readSymbol(d.selectorRunModel)
		if run == longRunSymbol {
			run = d.readVLC(7)
		}
		d.selectorRun = run + shortestRun - 1
		return d.history[0]
	}
	d.fail("a selector is not in the codebook")
	return 0
}
