//go:build models && unix

package encoder

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/internal/infer/kernel"
)

var (
	python   = flag.String("python", "", "an interpreter that has onnxruntime")
	onnxPeer = flag.String("onnx-peer", "", "the path of onnx_peer.py")
)

func usage(b *testing.B) (u syscall.Rusage) {
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &u))
	return u
}

// cpuMilliseconds is steadier than the clock on a shared machine.
func cpuMilliseconds(b *testing.B, work func() error) float64 {
	before := usage(b)
	err := work()
	after := usage(b)
	require.NoError(b, err)
	return float64(after.Utime.Nano()+after.Stime.Nano()-before.Utime.Nano()-before.Stime.Nano()) / 1e6
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// The two take turns on the same input, so that both meet the same noise.
func BenchmarkBesideOnnxruntime(b *testing.B) {
	if *python == "" {
		b.Skip("run .ci/models/speed.sh")
	}
	peer := exec.Command(*python, *onnxPeer)
	peer.Stderr = os.Stderr
	requests, err := peer.StdinPipe()
	require.NoError(b, err)
	replies, err := peer.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, peer.Start())
	defer func() {
		requests.Close()
		require.NoError(b, peer.Wait())
	}()
	decoder := json.NewDecoder(replies)

	useWorkers(b, 1)
	m := mustLoad(b, realFolder(b, hub.Embedding))
	for _, tokens := range []int{16, 128, 512} {
		b.Run(fmt.Sprint(tokens), func(b *testing.B) {
			inputs := randomInputs(tokens)
			var ours, theirs, ratios []float64
			for b.Loop() {
				var reply struct {
					Time time.Duration
					Mean []float32
				}
				require.NoError(b, json.NewEncoder(requests).Encode(inputs[0].IDs))
				require.NoError(b, decoder.Decode(&reply))
				var means [][]float32
				our, their := cpuMilliseconds(b, func() (err error) {
					means, err = m.Embed(b.Context(), inputs, MeanPooling)
					return err
				}), reply.Time.Seconds()*1000
				require.InDeltaSlice(b, reply.Mean, means[0], 1e-3)
				ours, theirs, ratios = append(ours, our), append(theirs, their), append(ratios, our/their)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "cpu-ms")
			b.ReportMetric(median(theirs), "onnx-cpu-ms")
			b.ReportMetric(median(ratios), "ratio")
			b.ReportMetric(slices.Min(ours)/slices.Min(theirs), "ratio-of-least")
		})
	}
}

// judgedPairs are the lengths of a typical batch of the judge's.
var judgedPairs = []int{30, 45, 60, 75, 90, 105, 120, 150}

func BenchmarkOneThread(b *testing.B) {
	useWorkers(b, 1)
	for _, model := range [][2]string{{"MiniLM", hub.Embedding}, {"DeBERTa", hub.Entailment}} {
		for _, kernels := range kernel.Available() {
			for _, lengths := range [][]int{{32}, {128}, {512}, judgedPairs} {
				if kernels.Name == "plain" && lengths[0] != 128 {
					continue // it would take minutes
				}
				name := fmt.Sprint(lengths[0])
				if len(lengths) > 1 {
					name = "batch"
				}
				b.Run(model[0]+"/"+kernels.Name+"/"+name, func(b *testing.B) {
					m, err := load(realFolder(b, model[1]), kernels)
					require.NoError(b, err)
					var times []float64
					for b.Loop() {
						times = append(times, cpuMilliseconds(b, func() error { return use(b, m, lengths...) }))
					}
					b.ReportMetric(median(times), "cpu-ms")
					b.ReportMetric(slices.Min(times), "least-cpu-ms")
				})
				runtime.GC()
			}
		}
	}
}

func use(b *testing.B, m *Model, lengths ...int) error {
	_, err := outputs(b.Context(), m, randomInputs(lengths...))
	return err
}

func BenchmarkAllCores(b *testing.B) {
	m := mustLoad(b, realFolder(b, hub.Entailment))
	for name, lengths := range map[string][]int{"64": {64}, "512": {512}, "batch": judgedPairs} {
		b.Run(name, func(b *testing.B) {
			cpu := 0.0
			for b.Loop() {
				cpu += cpuMilliseconds(b, func() error { return use(b, m, lengths...) })
			}
			b.ReportMetric(cpu/1000/b.Elapsed().Seconds(), "cores")
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, pinned := range realModels {
		b.Run(pinned.fixture, func(b *testing.B) {
			dir := realFolder(b, pinned.name)
			var times []float64
			for b.Loop() {
				times = append(times, cpuMilliseconds(b, func() error { _, err := Load(dir); return err }))
				runtime.GC()
			}
			b.ReportMetric(median(times), "cpu-ms")
		})
	}
}

var garbage []byte

// The peak is the process's, so run this one alone.
func BenchmarkPeakMemory(b *testing.B) {
	var models []*Model
	for _, pinned := range realModels {
		models = append(models, mustLoad(b, realFolder(b, pinned.name)))
	}
	for b.Loop() {
		for _, m := range models {
			require.NoError(b, use(b, m, 512, 512))
			for range 1000 {
				garbage = make([]byte, 1<<20)
				clear(garbage)
			}
		}
	}
	perMiB := 1 << 10
	if runtime.GOOS == "darwin" {
		perMiB = 1 << 20
	}
	b.ReportMetric(float64(usage(b).Maxrss)/float64(perMiB), "peak-MiB")
}
