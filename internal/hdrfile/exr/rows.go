package exr

import (
	"context"
	"image"
	"runtime"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
)

// workerMemory bounds the bytes that the workers hold between them, which many cores would otherwise multiply.
const workerMemory = 192 << 20

// A band is the pixels of one row of chunks, across the data window.
type band struct {
	pixels []mgl32.Vec3
	err    error
}

// Rows gives each row of the display window to use, from the top, in Rec. 709 primaries with a D65 white. Pixels
// outside the data window are black. NaN and infinite values are passed on. Use is called on the caller's goroutine.
// It may change the row, but not keep it, and its error stops the decoding.
func (f *File) Rows(ctx context.Context, use func(y int, row []mgl32.Vec3) error) error {
	data, height := f.part.dataWindow, f.part.chunkSize().Y
	out := window{display: f.display, data: data, space: &f.space, row: make([]mgl32.Vec3, f.Width), use: use}
	put, flush := out.put, func() error { return nil }
	if f.layer.chroma {
		sampling := f.part.channels[f.layer.channels[0]].sampling
		chroma := &upsampler{sampling: sampling, space: &f.space, next: out.put}
		put, flush = chroma.put, chroma.flush
	}
	// A row's chroma may come from the rows above and below it.
	if needed := f.display.Inset(-1).Intersect(data).Sub(data.Min); !needed.Empty() {
		first, end := needed.Min.Y/height, ceilDiv(needed.Max.Y, height)
		err := f.eachBand(ctx, first, end, func(i int, pixels []mgl32.Vec3) error {
			for y := range len(pixels) / data.Dx() {
				if err := put(data.Min.Y+i*height+y, pixels[y*data.Dx():][:data.Dx()]); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if err := flush(); err != nil {
		return err
	}
	return out.padTo(f.Height)
}

// eachBand decodes the bands from first up to end in parallel, and uses them in order. The workers take turns. Each
// has the memory for one band, and waits for that to be used before it decodes its next.
func (f *File) eachBand(ctx context.Context, first, end int, use func(i int, pixels []mgl32.Vec3) error) error {
	count := max(min(runtime.GOMAXPROCS(0), end-first, int(workerMemory/f.part.bandMemory())), 1)
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	orders, results := make([]chan int, count), make([]chan band, count)
	for w := range count {
		orders[w], results[w] = make(chan int, 1), make(chan band, 1)
		defer close(orders[w])
		orders[w] <- first + w
		workers.Go(func() {
			d := decoder{file: f}
			for i := range orders[w] {
				results[w] <- d.band(ctx, i)
			}
		})
	}
	for i := first; i < end; i++ {
		w := (i - first) % count
		b := <-results[w]
		if b.err != nil {
			return b.err
		}
		if err := use(i, b.pixels); err != nil {
			return err
		}
		if i+count < end {
			orders[w] <- i + count
		}
	}
	return nil
}

// A window crops and pads the rows of the data window to make those of the display window.
type window struct {
	display, data image.Rectangle
	space         *colorSpace
	row           []mgl32.Vec3
	done          int // rows that have been used
	use           func(y int, row []mgl32.Vec3) error
}

// put takes a row of the data window, at the file's own y.
func (w *window) put(y int, pixels []mgl32.Vec3) error {
	shown := w.display.Intersect(w.data)
	if y < shown.Min.Y || y >= shown.Max.Y {
		return nil
	}
	if err := w.padTo(y - w.display.Min.Y); err != nil {
		return err
	}
	clear(w.row)
	copy(w.row[shown.Min.X-w.display.Min.X:], pixels[shown.Min.X-w.data.Min.X:])
	w.space.convert(w.row)
	w.done++
	return w.use(w.done-1, w.row)
}

// padTo gives black rows until so many are done.
func (w *window) padTo(count int) error {
	for ; w.done < count; w.done++ {
		clear(w.row)
		if err := w.use(w.done, w.row); err != nil {
			return err
		}
	}
	return nil
}
