package progress

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALineStaysOneLine(t *testing.T) {
	read := Capture(t)
	Say("downloading %s", "a\n--- FAIL: b\x1b[2J")
	assert.Equal(t, "ragtest: downloading a --- FAIL: b\\x1b[2J\n", read())
}

func TestLinesGrowRarer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var due []int
		clock := Start()
		for second := 1; second <= 140; second++ {
			time.Sleep(time.Second)
			if clock.Due() {
				due = append(due, second)
			}
		}
		assert.Equal(t, []int{10, 20, 40, 70, 100, 130}, due)
		assert.Equal(t, 420*time.Second, clock.Left(1, 3))
		assert.Equal(t, 1000*time.Hour, clock.Left(1, 1<<62))
	})
}

func TestSize(t *testing.T) {
	for bytes, want := range map[int64]string{612: "612 B", 466_247: "466 kB", 999_999: "1 MB", 90_868_376: "91 MB", 1_145_600_000: "1.15 GB"} {
		assert.Equal(t, want, Size(bytes))
	}
}
