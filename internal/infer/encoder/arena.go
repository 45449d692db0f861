package encoder

import (
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

// An arena holds a model's weights outside Go's heap. Inside it, the collector
// would let as much garbage again pile up before it ran.
type arena struct {
	mutex   sync.Mutex
	regions []mmap.MMap
	unused  []byte // of the last region
}

const (
	regionBytes = 64 << 20 // of which only the pages in use cost memory
	// Less than this goes on the heap, so that a tiny model needs no region.
	leastArenaBytes = 16 << 10
)

// allocate returns room for a packed matrix, which lasts until the arena is freed.
func allocate[T float32 | kernel.Half](a *arena, rows, columns int) []T {
	n := kernel.PackedSize(rows, columns) // which fills whole cache lines
	size := n * int(unsafe.Sizeof(T(0)))
	if size < leastArenaBytes {
		return make([]T, n)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.unused) < size {
		region, err := mmap.MapRegion(nil, max(size, regionBytes), mmap.COPY, mmap.ANON, 0)
		if err != nil { // as on a system without mmap
			return make([]T, n)
		}
		preferHugePages(region)
		a.regions, a.unused = append(a.regions, region), region
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(&a.unused[0])), n)
	a.unused = a.unused[size:]
	return values
}

func (a *arena) free() {
	for _, region := range a.regions {
		_ = region.Unmap() // nobody is left to tell
	}
}
