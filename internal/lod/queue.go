package lod

// An offer is a place that could move. Its cost is a guess until it says where to.
type offer struct {
	cost     float32
	from, to int32
}

// A queue is a binary heap, with the cheapest first. With container/heap, each push would allocate.
type queue []offer

func (q *queue) push(o offer) {
	heap := append(*q, o) //nolint:gocritic // it is stored below
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].cost > o.cost; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *q = o, heap
}

func (q *queue) pop() offer {
	top, last, heap := (*q)[0], (*q)[len(*q)-1], (*q)[:len(*q)-1]
	*q = heap
	for i := 0; len(heap) > 0; {
		child := 2*i + 1
		if child+1 < len(heap) && heap[child+1].cost < heap[child].cost {
			child++
		}
		if child >= len(heap) || heap[child].cost >= last.cost {
			heap[i] = last
			break
		}
		heap[i], i = heap[child], child
	}
	return top
}
