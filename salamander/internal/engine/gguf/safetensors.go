package gguf

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
)

const maxHeader = 100 << 20 // the format's own limit

// readSafetensors lists a file's tensors in name order.
func readSafetensors(r io.ReaderAt) ([]tensor, error) {
	var length [8]byte
	if _, err := r.ReadAt(length[:], 0); err != nil {
		return nil, fmt.Errorf("reading the header: %w", err)
	}
	size := binary.LittleEndian.Uint64(length[:])
	if size > maxHeader {
		return nil, errors.New("not a safetensors file")
	}
	var header map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	if err := json.NewDecoder(io.NewSectionReader(r, 8, int64(size))).Decode(&header); err != nil {
		return nil, fmt.Errorf("reading the header: %w", err)
	}
	delete(header, "__metadata__")

	var tensors []tensor
	for _, name := range slices.Sorted(maps.Keys(header)) {
		entry := header[name]
		count := product(entry.Shape)
		if entry.Type != "BF16" || int64(2*count) != entry.Offsets[1]-entry.Offsets[0] {
			return nil, fmt.Errorf("tensor %s is %s%v; only BF16 weights can be converted", name, entry.Type, entry.Shape)
		}
		tensors = append(tensors, tensor{name, entry.Shape, func() ([]float32, error) {
			raw := make([]byte, 2*count)
			if _, err := r.ReadAt(raw, 8+int64(size)+entry.Offsets[0]); err != nil {
				return nil, err
			}
			values := make([]float32, count)
			for i := range values {
				// A BF16 is the upper half of a float32.
				values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
			}
			return values, nil
		}})
	}
	return tensors, nil
}
