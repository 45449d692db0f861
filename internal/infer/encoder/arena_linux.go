package encoder

import "golang.org/x/sys/unix"

// preferHugePages spares most page faults at load, and TLB misses after it.
func preferHugePages(region []byte) { _ = unix.Madvise(region, unix.MADV_HUGEPAGE) }
