package recording

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// BenchmarkWholeProcess times a test binary from start to exit. Unless a case
// says otherwise, it judges 21 questions x 5 systems at 200 ms a call.
func BenchmarkWholeProcess(b *testing.B) {
	binary := testkit.Build(b, "./scenario")
	b.Run("FirstRun", func(b *testing.B) {
		measure(b, 105, true, func() checkout { return newCheckout(b, binary).asking(&fakeapi.Provider{Delay: latency}) })
	})
	b.Run("EveryTenth429", func(b *testing.B) {
		measure(b, 105, true, func() checkout { return newCheckout(b, binary).asking(limitingEveryTenth(latency, "Retry-After", "1")) })
	})
	b.Run("Replay", func(b *testing.B) {
		c := newCheckout(b, binary)
		c.calls()
		measure(b, 105, true, func() checkout { return c })
	})
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint("Questions", n), func(b *testing.B) {
			c := newCheckout(b, binary).with(fmt.Sprint("QUESTIONS=", n), "SYSTEMS=1")
			c.calls()
			b.Run("Replay", func(b *testing.B) { measure(b, n, true, func() checkout { return c }) })
			b.Run("AllMiss", func(b *testing.B) { measure(b, n, false, func() checkout { return c.with("CHANGED=all") }) })
		})
	}
}

// measure adds CPU time, which a busy machine disturbs less, and on Linux the
// highest peak of resident memory.
func measure(b *testing.B, answers int, passes bool, prepare func() checkout) {
	var cpu time.Duration
	peakKiB := 0
	for b.Loop() {
		b.StopTimer()
		cmd := prepare().Command()
		b.StartTimer()
		output, err := cmd.CombinedOutput()
		require.Equal(b, passes, err == nil, "%.2000s", output)
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		if found := peakLine.FindSubmatch(output[max(len(output)-100, 0):]); found != nil {
			kib, _ := strconv.Atoi(string(found[1]))
			peakKiB = max(peakKiB, kib)
		}
	}
	b.ReportMetric(cpu.Seconds()*1e3/float64(b.N), "cpu-ms/op")
	b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*answers), "µs/answer")
	if peakKiB > 0 {
		b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
		b.ReportMetric(float64(peakKiB)/float64(answers), "KiB/answer")
	}
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
