package encoder

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// modelFiles is a tiny model's files, taken apart so that a test can alter them.
type modelFiles struct {
	config  map[string]any
	tensors map[string]storedTensor
}

type storedTensor struct {
	tensor
	data []byte
}

func readFiles(t *testing.T, name string) modelFiles {
	t.Helper()
	file, err := os.Open(filepath.Join(tinyFolder(name), weightsFile))
	require.NoError(t, err)
	defer file.Close()
	tensors, err := readHeader(file)
	require.NoError(t, err)

	f := modelFiles{readJSON[map[string]any](t, filepath.Join(tinyFolder(name), configFile)), map[string]storedTensor{}}
	for name, entry := range tensors {
		f.tensors[name] = storedTensor{entry, make([]byte, entry.bytes())}
		require.NoError(t, readAt(file, f.tensors[name].data, entry.base+entry.Offsets[0]))
	}
	return f
}

// write returns a new folder with the files.
func (f modelFiles) write(t *testing.T) string {
	t.Helper()
	var data []byte
	entries := map[string]tensor{}
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		stored := f.tensors[name]
		stored.Offsets = [2]int64{int64(len(data)), int64(len(data) + len(stored.data))}
		entries[name], data = stored.tensor, append(data, stored.data...)
	}
	header, err := json.Marshal(entries)
	require.NoError(t, err)
	config, err := json.Marshal(f.config)
	require.NoError(t, err)

	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, configFile), config, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, weightsFile), safetensors(string(header), data), 0o600))
	return dir
}

func safetensors(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func (f modelFiles) edit(name string, change func(*storedTensor)) {
	stored := f.tensors[name]
	change(&stored)
	f.tensors[name] = stored
}

func (f modelFiles) renamed(rename func(string) string) modelFiles {
	tensors := map[string]storedTensor{}
	for name, stored := range f.tensors {
		tensors[rename(name)] = stored
	}
	return modelFiles{f.config, tensors}
}

// withLayers has a tiny model's two layers in turn, n in all.
func (f modelFiles) withLayers(n int) modelFiles {
	g := modelFiles{maps.Clone(f.config), map[string]storedTensor{}}
	g.config["num_hidden_layers"] = n
	for name, stored := range f.tensors {
		if !strings.Contains(name, "encoder.layer.") {
			g.tensors[name] = stored
		}
		for i := range n {
			if from := layerName(i % 2); strings.Contains(name, from) {
				g.tensors[strings.Replace(name, from, layerName(i), 1)] = stored
			}
		}
	}
	return g
}

// widened has new random weights, and rows of several panels.
func (f modelFiles) widened() modelFiles {
	wider := map[int]int{}
	for field, size := range map[string]int{"hidden_size": 72, "intermediate_size": 100} {
		wider[int(f.config[field].(float64))], f.config[field] = size, size
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		f.edit(name, func(s *storedTensor) {
			count := 1
			for i, size := range s.Shape {
				s.Shape[i] = max(size, wider[size])
				count *= s.Shape[i]
			}
			s.data = nil
			for range count { // each from 0.25 to 0.5, of either sign
				if bits := random.Uint32(); s.Type == "F16" {
					s.data = binary.LittleEndian.AppendUint16(s.data, uint16(bits)&0x83ff|0x3400)
				} else {
					s.Type, s.data = "F32", binary.LittleEndian.AppendUint32(s.data, bits&0x807fffff|math.Float32bits(0.25))
				}
			}
		})
	}
	return f
}
