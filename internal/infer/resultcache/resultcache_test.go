package resultcache

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func open(t testing.TB, dir string, width int) *Cache {
	c := Open(dir, "model", width)
	t.Cleanup(c.Close)
	return c
}

func entry(c *Cache, i int) (Key, []float32) {
	values := make([]float32, c.width)
	for j := range values {
		values[j] = float32(i) - float32(j)/4
	}
	return c.Key(strconv.Itoa(i)), values
}

func fill(c *Cache, from, to int) {
	for i := from; i < to; i++ {
		c.Put(entry(c, i))
	}
}

// kept counts the entries that c has, each of which must be right.
func kept(t testing.TB, c *Cache, from, to int) (n int) {
	for i := from; i < to; i++ {
		key, want := entry(c, i)
		if got := c.Get(key); got != nil {
			assert.Equal(t, want, got)
			n++
		}
	}
	return n
}

func size(t testing.TB, c *Cache) int64 {
	info, err := c.file.Stat()
	require.NoError(t, err)
	return info.Size()
}

func TestEntriesOutlastTheirWriter(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	const n = 5000 // which takes several levels
	fill(open(t, dir, 3), 0, n)
	c := open(t, dir, 3)
	assert.Equal(t, n, kept(t, c, 0, 2*n))
	assert.Less(t, size(t, c), 4*n*(keySize+c.recordSize()))
}

func TestKeysTellInputsAndModelsApart(t *testing.T) {
	c := Open("", "model", 1)
	keys := map[Key]bool{
		c.Key("ab"): true, c.Key("ab", ""): true, c.Key("a", "b"): true, c.Key("b", "a"): true,
		Open("", "other", 1).Key("ab"): true, Open("", "model", 2).Key("ab"): true,
	}
	assert.Len(t, keys, 6)
}

// A change to any of this needs a new formatVersion.
func TestFormatVersion1(t *testing.T) {
	c := open(t, t.TempDir(), 2)
	c.Put(c.Key("a private text"), []float32{1, -2})
	data, err := os.ReadFile(c.file.Name())
	require.NoError(t, err)
	assert.Equal(t, "v1-1a02b9693260d4ca214a9755a7cdbaa9.results", filepath.Base(c.file.Name()))
	assert.Equal(t, "24012 b55c97e3f3d1dbf2990d4b1dadd3cc94803fc04a15f7ba", fmt.Sprintf("%d %x", len(data), strings.ReplaceAll(string(data), "\x00", "")))
}

func TestDamageIsNeverTrustedAndHeals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, damage := range map[string]func([]byte) []byte{
		"flipped bits": func(data []byte) []byte {
			for range 500 {
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			}
			return data
		},
		"cut short": func(data []byte) []byte { return data[:len(data)/3] },
		"shifted":   func(data []byte) []byte { return data[keySize:] },
		"noise": func(data []byte) []byte {
			_, _ = rand.NewChaCha8([32]byte{}).Read(data)
			return data
		},
	} {
		t.Run(name, func(t *testing.T) {
			const n = 1000
			c := open(t, t.TempDir(), 3)
			fill(c, 0, n)
			data, _ := os.ReadFile(c.file.Name())
			require.NoError(t, os.WriteFile(c.file.Name(), damage(data), 0o644))
			assert.Less(t, kept(t, c, 0, n), n)
			fill(c, 0, n)
			assert.Equal(t, n, kept(t, c, 0, n))
		})
	}
}

func TestAFullFileStopsGrowingAndFavoursWhatIsNew(t *testing.T) {
	c := open(t, t.TempDir(), 1)
	c.levels = 2
	const room = 3 * firstBuckets * slots
	fill(c, 0, 4*room)
	assert.Equal(t, 3*firstBuckets*c.bucketSize(), size(t, c))
	assert.Greater(t, kept(t, c, 4*room-100, 4*room), 85)
	assert.Less(t, kept(t, c, 0, 100), 25)
}

func TestAFilesBound(t *testing.T) {
	for width, entries := range map[int]int{3: 261_120, 384: 261_120, 768: 130_048, 1024: 130_048} {
		c := Open("", "model", width)
		buckets := firstBuckets * (1<<c.levels - 1)
		assert.Equal(t, entries, buckets*slots)
		assert.LessOrEqual(t, int64(buckets)*c.bucketSize(), int64(maxFileSize))
	}
}

// Each Cache has a descriptor and a mutex of its own, as a process has.
func TestWritersShareAFile(t *testing.T) {
	const writers, each = 4, 1000
	dir := t.TempDir()
	var wg sync.WaitGroup
	for w := range writers {
		c := open(t, dir, 8)
		wg.Go(func() {
			fill(c, w*each, (w+1)*each)
			kept(t, c, 0, writers*each)
		})
	}
	wg.Wait()
	assert.Greater(t, kept(t, open(t, dir, 8), 0, writers*each), writers*each*9/10)
}

func TestACacheThatCannotBeWritten(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(blocked, nil, 0o644))
	for _, dir := range []string{"", blocked} {
		c := open(t, dir, 1)
		fill(c, 0, 10)
		assert.Zero(t, kept(t, c, 0, 10))
	}

	dir := t.TempDir()
	c := open(t, dir, 1)
	fill(c, 0, 10)
	require.NoError(t, os.Chmod(c.file.Name(), 0o444))
	c = open(t, dir, 1)
	fill(c, 10, 20)
	assert.Equal(t, 10, kept(t, c, 0, 10))
}

func TestTrim(t *testing.T) {
	dir := t.TempDir()
	const day = 24 * time.Hour
	add := func(name string, size int64, age time.Duration) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, nil, 0o644))
		require.NoError(t, os.Truncate(path, size))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		return path
	}
	ours := func(i int) string { return fmt.Sprintf("v%d-%032x.results", i, i) }
	inUse, recent, idle, foreign := add(ours(1), 40, 90*day), add(ours(2), 40, day), add(ours(3), 1, 31*day), add("my.results", 1, 90*day)
	trim(dir, inUse, 100)
	assert.NoFileExists(t, idle)

	surplus := add(ours(4), 40, 2*day)
	trim(dir, recent, 100)
	assert.NoFileExists(t, surplus)
	for _, path := range []string{inUse, recent, foreign} {
		assert.FileExists(t, path)
	}
}

// BenchmarkRerun opens a cache of embeddings, and reads 1,000 of them.
func BenchmarkRerun(b *testing.B) {
	for _, stored := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(stored), func(b *testing.B) {
			dir := b.TempDir()
			filled := open(b, dir, 384)
			fill(filled, 0, stored)
			for b.Loop() {
				c := Open(dir, "model", 384)
				for i := 0; i < stored; i += stored / 1000 {
					if c.Get(c.Key(strconv.Itoa(i))) == nil {
						b.Fatal("lost entry ", i)
					}
				}
				c.Close()
			}
			b.ReportMetric(float64(size(b, filled))/1e6, "file-MB")
		})
	}
}
