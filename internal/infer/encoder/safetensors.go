package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

// A safetensors file is the length of a JSON header, the header, and the values.
const (
	lengthBytes = 8
	// maxHeaderBytes is room for some 100,000 tensors.
	maxHeaderBytes = 16 << 20
)

// valueBytes has the data types that can be read.
var valueBytes = map[string]int{"F32": 4, "F16": 2, "BF16": 2}

// A tensor is an entry in the header.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	name string
	file *os.File
	base int64 // from which Offsets count
}

// readHeader returns the file's tensors by name.
func readHeader(file *os.File) (map[string]tensor, error) {
	damaged := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s %s", ErrCorrupt, file.Name(), fmt.Sprintf(format, args...))
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var length [lengthBytes]byte
	if err := readAt(file, length[:], 0); err != nil {
		return nil, err
	}
	headerBytes := binary.LittleEndian.Uint64(length[:])
	if headerBytes > maxHeaderBytes {
		return nil, damaged("is not a safetensors file: it starts with %q", length)
	}
	header := make([]byte, headerBytes)
	if err := readAt(file, header, lengthBytes); err != nil {
		return nil, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(header, &entries); err != nil {
		return nil, damaged("has an unreadable header: %v", err)
	}
	delete(entries, "__metadata__")

	tensors := make(map[string]tensor, len(entries))
	base := lengthBytes + int64(headerBytes)
	left := info.Size() - base
	for name, entry := range entries {
		t := tensor{name: name, file: file, base: base}
		if err := json.Unmarshal(entry, &t); err != nil || t.Offsets[0] < 0 || t.Offsets[1] < t.Offsets[0] {
			return nil, damaged("has an unreadable entry for %q", name)
		}
		// The sum keeps overlapping tensors from claiming more memory than the file has bytes.
		if left -= t.bytes(); left < 0 || t.Offsets[1] > info.Size()-base {
			return nil, damaged("is cut short: its tensors do not fit in its %d bytes", info.Size())
		}
		tensors[name] = t
	}
	return tensors, nil
}

func readAt(file *os.File, into []byte, offset int64) error {
	_, err := file.ReadAt(into, offset)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: %s is cut short", ErrCorrupt, file.Name())
	}
	return err
}

func (t tensor) bytes() int64 { return t.Offsets[1] - t.Offsets[0] }

// check says whether t is readable, and has the shape that the config implies.
func (t tensor) check(shape []int) error {
	size := int64(valueBytes[t.Type])
	if size == 0 {
		return fmt.Errorf("%w: %s in %s has data type %q, not F32, F16 or BF16", ErrUnsupported, t.name, t.file.Name(), t.Type)
	}
	if !slices.Equal(t.Shape, shape) {
		return fmt.Errorf("%w: %s in %s has shape %v, and %s implies %v", ErrCorrupt, t.name, t.file.Name(), t.Shape, configFile, shape)
	}
	for _, n := range shape {
		size *= int64(n)
	}
	if size != t.bytes() {
		return fmt.Errorf("%w: %s in %s has %d bytes, and its shape needs %d", ErrCorrupt, t.name, t.file.Name(), t.bytes(), size)
	}
	return nil
}

// readFloats fills dst with the values from the first, by way of a buffer that it may replace.
func (t tensor) readFloats(dst []float32, first int64, buffer *[]byte) error {
	size := valueBytes[t.Type]
	*buffer = resized(*buffer, len(dst)*size)
	raw := *buffer
	err := readAt(t.file, raw, t.base+t.Offsets[0]+first*int64(size))
	switch t.Type {
	case "F16":
		for i := range dst {
			dst[i] = kernel.Half(binary.LittleEndian.Uint16(raw[2*i:])).Float32()
		}
	case "BF16":
		for i := range dst {
			dst[i] = withoutSubnormals(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	default:
		for i := range dst {
			dst[i] = withoutSubnormals(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	}
	return err
}

// withoutSubnormals reads a float32, and takes one below 1e-38 for 0. Those
// count for nothing, and some processors take a hundred times as long over them.
func withoutSubnormals(bits uint32) float32 {
	if bits&(0xff<<23) == 0 {
		return 0
	}
	return math.Float32frombits(bits)
}

// readHalves fills dst with all the values of an F16 tensor.
func (t tensor) readHalves(dst []kernel.Half) error {
	// Straight into dst, since to decode them took a third of the time to load.
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), 2*len(dst))
	err := readAt(t.file, raw, t.base+t.Offsets[0])
	if cpu.IsBigEndian {
		for i := range dst {
			dst[i] = kernel.Half(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	}
	return err
}

// resized returns n arbitrary values, in the memory of s if they fit.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
