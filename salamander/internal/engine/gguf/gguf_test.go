package gguf

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"
)

// Whole conversions are tested by the real model's answers, in package salamander.

func TestQuantiseRoundsToTheNearestStep(t *testing.T) {
	values := make([]float32, 2*blockValues) // the second block is all zeros
	for i := range blockValues {
		values[i] = float32(math.Sin(float64(i)))
	}
	data := quantise(values)
	for i, want := range values {
		block := data[i/blockValues*blockBytes:]
		got := float16.Frombits(binary.LittleEndian.Uint16(block)).Float32() * float32(int8(block[2+i%blockValues]))
		if !(math.Abs(float64(got-want)) < 0.6/127) {
			t.Errorf("value %d is %v, want %v", i, got, want)
		}
	}
}

func TestInterleavePairsRotatedRows(t *testing.T) {
	if got := interleave([]float32{0, 1, 2, 3, 4, 5, 6, 7}, 4, 1); !slices.Equal(got, []float32{0, 2, 1, 3, 4, 6, 5, 7}) {
		t.Errorf("got %v", got)
	}
}
