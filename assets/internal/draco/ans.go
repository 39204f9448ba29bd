package draco

// Draco's entropy coder is an asymmetric numeral system. Its state is one number. Each symbol owns a share of the
// range of that number's low bits, in proportion to its probability. So those bits name the next symbol, and
// decoding it leaves a smaller number, which is topped up with bytes from the end of the data towards its start.

type ans struct {
	data  []byte
	state uint32
}

// readANS starts on a block of coded bytes. The state is kept at floor or above.
func (r *reader) readANS(floor uint32) ans {
	data := r.take(r.count())
	check(len(data) > 0)
	size := 1 + int(data[len(data)-1]>>6) // of the first state, whose top two bits say so
	check(size <= len(data))
	last := reader{data[len(data)-size:]}
	return ans{data[:len(data)-size], last.unsigned(int64(size))&(1<<(8*size-2)-1) + floor}
}

func (a *ans) refill(floor uint32) {
	for a.state < floor && len(a.data) > 0 {
		last := len(a.data) - 1
		a.state, a.data = a.state<<8|uint32(a.data[last]), a.data[:last]
	}
}

// A flagReader decodes bits that all have the same probability.
type flagReader struct {
	ans
	ones uint32 // the probability of a 1, in 256ths
}

const flagFloor = 4096

func (r *reader) readFlags() flagReader {
	ones := uint32(-r.byte())
	return flagReader{r.readANS(flagFloor), ones}
}

func (f *flagReader) flag() bool {
	f.refill(flagFloor)
	high, low := f.state>>8*f.ones, f.state&255
	if low < f.ones {
		f.state = high + low
		return true
	}
	f.state -= high + f.ones
	return false
}

// A symbolReader decodes small numbers, whose probabilities come from a table in the stream.
type symbolReader struct {
	ans
	precision uint32   // the bits of the state that name a symbol
	symbolAt  []int32  // by those bits
	starts    []uint32 // where each symbol's share begins, and then where the last ends
}

// readSymbolTable starts on symbols of up to so many bits.
func (d *decoder) readSymbolTable(bits uint32) symbolReader {
	const leastPrecision, mostPrecision, longestRun = 12, 20, 64
	s := symbolReader{precision: min(max(3*bits/2, leastPrecision), mostPrecision)}
	count := d.count()
	check(count <= longestRun*int64(len(d.data)))
	s.starts, s.symbolAt = allocate[uint32](d, count+1), allocate[int32](d, 1<<s.precision)
	total := uint32(0)
	for symbol := int64(0); symbol < count; {
		// The low two bits count the further bytes of a probability. A 3 means a run of symbols that never occur.
		first := d.byte()
		run, share := int64(first>>2)+1, uint32(0)
		if first&3 != 3 {
			run, share = 1, uint32(first>>2)|d.unsigned(int64(first&3))<<6
		}
		check(symbol+run <= count && total+share <= 1<<s.precision)
		for i := range s.symbolAt[total:][:share] {
			s.symbolAt[total+uint32(i)] = int32(symbol)
		}
		for total += share; run > 0; run-- {
			symbol++
			s.starts[symbol] = total
		}
	}
	check(total == 1<<s.precision)
	s.ans = d.readANS(4 << s.precision)
	return s
}

func (s *symbolReader) symbol() int32 {
	precision := s.precision & 31
	s.refill(4 << precision)
	low := s.state & (1<<precision - 1)
	symbol := s.symbolAt[low]
	start, end := s.starts[symbol], s.starts[symbol+1]
	s.state = s.state>>precision*(end-start) + low - start
	return symbol
}

// symbols reads count numbers, in groups of width.
func (d *decoder) symbols(count int64, width int) []int32 {
	values := allocate[int32](d, count)
	if count == 0 {
		return values
	}
	const tagged, raw, tagBits, mostRawBits = 0, 1, 5, 18
	switch scheme := d.byte(); scheme {
	case tagged: // only the length of each group's numbers is coded, and their bits follow as they are
		lengths := d.readSymbolTable(tagBits)
		plain := bitReader{data: d.data}
		for i := 0; i < len(values); i += width {
			length := lengths.symbol()
			check(length <= 32)
			for k := range values[i:][:width] {
				values[i+k] = int32(plain.bits(length))
			}
		}
		d.take(plain.bytesUsed())
	case raw:
		bits := uint32(d.byte())
		check(bits <= mostRawBits)
		coded := d.readSymbolTable(bits)
		for i := range values {
			values[i] = coded.symbol()
		}
	default:
		unsupported("symbol scheme", int(scheme))
	}
	return values
}
