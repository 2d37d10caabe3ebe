package gguf

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// A Q8_0 block is a half-precision scale and 32 signed bytes.
const (
	blockValues = 32
	blockBytes  = 2 + blockValues
)

// quantise writes blocks in which each value is the scale times its byte. The largest in size gets ±127.
func quantise(values []float32) []byte {
	out := make([]byte, 0, len(values)/blockValues*blockBytes)
	for ; len(values) > 0; values = values[blockValues:] {
		block := values[:blockValues]
		var largest float32
		for _, v := range block {
			largest = max(largest, v, -v)
		}
		scale := largest / 127
		var inverse float32
		if scale != 0 {
			inverse = 1 / scale
		}
		out = binary.LittleEndian.AppendUint16(out, float16.Fromfloat32(scale).Bits())
		for _, v := range block {
			out = append(out, byte(int8(math.Round(float64(v*inverse)))))
		}
	}
	return out
}
