// Package resultcache keeps a model's outputs on disk, by the hash of their input.
//
// A model's file is a hash table that is read and written in place, so opening
// it costs nothing however much it holds. It is a row of levels, each with twice
// the buckets of the last. An entry goes to the first level where its bucket has
// room, which lets the file grow with its content. With no room at any level, it
// replaces an entry at random.
//
//	bucket: 16 keys, then 16 records
//	record: the float32 values, then a CRC-32 of the key and the values
//
// Processes share a file without locks. A race, a crash or damage can lose an
// entry, but the checksum keeps it from being read as another.
package resultcache

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

const (
	formatVersion = 1 // in each file's name, so that versions share a folder

	keySize      = 16
	slots        = 16 // in a bucket
	firstBuckets = 64
	maxLevels    = 8
)

// A Key stands for one input to one model.
type Key [keySize]byte

// A Cache is one model's results. It is safe for concurrent use. It has no
// errors: what cannot be read is missing, and what cannot be written is dropped.
type Cache struct {
	id     [sha256.Size]byte
	width  int
	levels int
	file   *os.File   // nil if nothing is kept
	mu     sync.Mutex // held from choosing a slot to filling it
}

// Open returns the results in dir of a model that gives width values for an
// input. The identity must change whenever those could. With an empty dir,
// nothing is kept.
func Open(dir, identity string, width int) *Cache {
	c := &Cache{id: sha256.Sum256(fmt.Append(nil, width, " ", identity)), width: width, levels: maxLevels}
	for c.levels > 1 && c.bucketSize()*firstBuckets*(1<<c.levels-1) > maxFileSize {
		c.levels--
	}
	if dir == "" {
		return c
	}
	path := filepath.Join(dir, fmt.Sprintf("v%d-%x%s", formatVersion, c.id[:keySize], extension))
	_ = os.MkdirAll(dir, 0o777)
	var err error
	if c.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		c.file, _ = os.Open(path)
	}
	trim(dir, path, maxFolderSize)
	return c
}

// Close is for tests, since Windows cannot remove an open file.
func (c *Cache) Close() {
	if c.file != nil {
		_ = c.file.Close()
	}
}

// Key returns the key of an input made of these texts.
func (c *Cache) Key(texts ...string) Key {
	h := sha256.New()
	h.Write(c.id[:])
	for _, text := range texts {
		h.Write(binary.AppendUvarint(nil, uint64(len(text))))
		h.Write([]byte(text))
	}
	return Key(h.Sum(nil))
}

// Get returns the values kept for key, or nil.
func (c *Cache) Get(key Key) []float32 {
	if c.file == nil {
		return nil
	}
	at, found := c.find(key)
	if !found {
		return nil
	}
	record := make([]byte, c.recordSize())
	if _, err := c.file.ReadAt(record, at.record); err != nil {
		return nil
	}
	data, sum := record[:4*c.width], record[4*c.width:]
	if binary.LittleEndian.Uint32(sum) != checksum(key, data) {
		return nil
	}
	values := make([]float32, c.width)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

// Put keeps values for key if it can. They outlast a process that is killed right after.
func (c *Cache) Put(key Key, values []float32) (kept bool) {
	if c.file == nil || len(values) != c.width {
		return false
	}
	record := make([]byte, 0, c.recordSize())
	for _, v := range values {
		record = binary.LittleEndian.AppendUint32(record, math.Float32bits(v))
	}
	record = binary.LittleEndian.AppendUint32(record, checksum(key, record))

	c.mu.Lock()
	defer c.mu.Unlock()
	at, _ := c.find(key)
	_, err := c.file.WriteAt(record, at.record)
	if err == nil {
		_, err = c.file.WriteAt(key[:], at.key)
	}
	return err == nil
}

func checksum(key Key, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, data)
}

// place is the offsets in the file of a slot's two parts.
type place struct{ key, record int64 }

// find returns where key is, or else where it should go.
func (c *Cache) find(key Key) (at place, found bool) {
	for level := range c.levels {
		var keys [slots * keySize]byte
		_, _ = c.file.ReadAt(keys[:], c.place(key, level, 0).key) // past the end, they stay empty
		for slot := range slots {
			if k := Key(keys[slot*keySize:]); k == key || k == (Key{}) {
				return c.place(key, level, slot), k == key
			}
		}
	}
	// A level is chosen in proportion to its size, so that all entries are as safe.
	level := c.levels - 1
	for level > 0 && rand.N(2) == 0 {
		level--
	}
	return c.place(key, level, rand.N(slots)), false
}

func (c *Cache) place(key Key, level, slot int) place {
	buckets := uint64(firstBuckets) << level
	// Each level goes by other bytes of the key, so that a crowded bucket spreads out.
	bucket := buckets - firstBuckets + binary.LittleEndian.Uint64(key[level:])%buckets
	start := int64(bucket) * c.bucketSize()
	return place{start + int64(slot)*keySize, start + slots*keySize + int64(slot)*c.recordSize()}
}

func (c *Cache) recordSize() int64 { return 4*int64(c.width) + crc32.Size }

func (c *Cache) bucketSize() int64 { return slots * (keySize + c.recordSize()) }
