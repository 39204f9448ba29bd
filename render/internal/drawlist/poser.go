package drawlist

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/shadowpass/shadowpass/geom"
	"github.com/shadowpass/shadowpass/internal/cpu"
	"github.com/shadowpass/shadowpass/internal/jobs"
	"github.com/shadowpass/shadowpass/internal/rig"
	"github.com/shadowpass/shadowpass/internal/world"
)

// poseBatchSize is about how many matrices a goroutine writes before it looks for other work. That is enough
// characters for those that play the same clip to fill the vector lanes.
const poseBatchSize = 16384

// A Poser fills the frame's palette with the matrices of the characters that are seen, and no others.
// The first job to find a character claims room for it, in a batch. Batches are the pool's spare
// work, so any worker may pose one, and the GL thread sends each while later ones are being posed.
type Poser struct {
	Tag      jobs.Tag // for the timeline
	Portable bool     // the sampler keeps to plain Go

	pool      *jobs.Pool
	world     *world.World
	scratches []rig.Scratch // by worker
	palette   []geom.Affine
	batches   []poseBatch
	lent      []geom.Affine // the memory of the last of those
	sent      int           // batches that Next has returned

	mutex   sync.Mutex
	offsets []uint32        // by character: one more than its place in the palette, or 0
	queue   []uint32        // the claimed characters
	used    int             // of the palette
	spare   [][]geom.Affine // the memory of batches that have been sent, which is still in the cache

	_ [128]byte // idle workers watch what follows
	// progress has the number of batches that have been claimed in its high half, and of those
	// that a worker has taken in its low half.
	progress atomic.Uint64
	_        [128]byte
}

type poseBatch struct {
	characters []uint32
	start, end int           // in the palette
	matrices   []geom.Affine // once it is done
	done       atomic.Bool
	err        error
}

func (p *Poser) begin(w *world.World) {
	for _, character := range p.queue {
		p.offsets[character] = 0
	}
	if len(p.scratches) == 0 || p.scratches[0].Pose.Portable != p.Portable {
		p.scratches = rig.NewScratches(p.pool.Size(), p.Portable)
	}
	p.world, p.used, p.spare = w, 0, p.spare[:0]
	p.palette = cpu.Extend(p.palette, w.PaletteSize)
	p.offsets = cpu.Extend(p.offsets, w.Characters)
	p.queue = p.queue[:0]
	if cap(p.queue) < w.Characters {
		p.queue = make([]uint32, 0, 2*w.Characters)
		p.batches, p.spare = make([]poseBatch, 2*w.Characters), make([][]geom.Affine, 0, 2*w.Characters)
	}
}

func (p *Poser) claimed() int { return int(p.progress.Load() >> 32) }

// claim gives each posed instance its place in the palette, and returns how many batches
// must be done before they can be drawn.
func (p *Poser) claim(instances []Instance) (needed int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	first, start := len(p.queue), p.used
	for i := range instances {
		in := &instances[i]
		if p.world.Keys[in.ID]&world.Posed == 0 {
			continue
		}
		posing := p.world.Posings[in.ID]
		if p.offsets[posing.Character] == 0 {
			p.offsets[posing.Character] = uint32(p.used + 1)
			p.queue = append(p.queue, posing.Character)
			p.used += p.world.PaletteSizeOf(posing.Character)
			if p.used-start >= poseBatchSize {
				p.publish(first, start)
				p.pool.WakeHelpers()
				first, start = len(p.queue), p.used
			}
		}
		in.Data = in.Data&^2 | (p.offsets[posing.Character]-1+posing.Offset)<<1
	}
	if len(p.queue) > first {
		p.publish(first, start)
	}
	return p.claimed()
}

func (p *Poser) publish(first, start int) {
	b := &p.batches[p.claimed()]
	b.characters, b.start, b.end, b.err = p.queue[first:], start, p.used, nil
	b.done.Store(false)
	p.progress.Add(1 << 32)
}

// Waiting reports whether a batch has been claimed and not taken.
func (p *Poser) Waiting() bool {
	progress := p.progress.Load()
	return uint32(progress) < uint32(progress>>32)
}

// Take poses a batch, if one is waiting.
func (p *Poser) Take(w *jobs.Worker) bool {
	for {
		progress := p.progress.Load()
		if uint32(progress) >= uint32(progress>>32) {
			return false
		}
		if p.progress.CompareAndSwap(progress, progress+1) {
			p.pose(&p.batches[uint32(progress)], w)
			return true
		}
	}
}

func (p *Poser) pose(b *poseBatch, w *jobs.Worker) {
	defer func() {
		b.err = jobs.Recovered(recover())
		b.done.Store(true)
	}()
	start := w.Now()
	b.matrices = p.memoryFor(b)
	p.world.PoseAll(b.characters, b.matrices[:b.end-b.start], &p.scratches[w.Index])
	w.Record(p.Tag, jobs.NoJob, start)
}

func (p *Poser) memoryFor(b *poseBatch) []geom.Affine {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.spare) - 1; last >= 0 && len(p.spare[last]) >= b.end-b.start {
		memory, _ := cpu.Pop(&p.spare)
		return memory
	}
	return p.palette[b.start:b.end]
}

// Next returns the next run of the palette that a list needs, and where it starts, or nil when the list has all that it
// needs. The run is valid until the next call. It is for the pool's caller, which poses batches too while it waits.
func (p *Poser) Next(l *List) (first int, matrices []geom.Affine) {
	if len(p.lent) >= poseBatchSize {
		p.mutex.Lock()
		p.spare = append(p.spare, p.lent)
		p.mutex.Unlock()
	}
	if p.lent = nil; p.sent >= l.Poses {
		return 0, nil
	}
	b := &p.batches[p.sent]
	p.await(b)
	p.sent, p.lent = p.sent+1, b.matrices
	return b.start, b.matrices[:b.end-b.start]
}

func (p *Poser) await(b *poseBatch) {
	for caller := p.pool.Caller(); !b.done.Load(); {
		if !p.Take(caller) && !caller.Spin(b.done.Load) {
			runtime.Gosched() // the batch is with a goroutine that has no core
		}
	}
}

// End waits for any batch that a failed frame left behind, and returns what went wrong. No job may be running.
func (p *Poser) End() (err error) {
	for i := range p.claimed() {
		p.await(&p.batches[i])
		if err == nil {
			err = p.batches[i].err
		}
	}
	if p.claimed() > 0 {
		p.progress.Store(0)
	}
	p.sent, p.lent = 0, nil
	return err
}

// Posed returns how many characters the frame has posed.
func (p *Poser) Posed() int { return len(p.queue) }
