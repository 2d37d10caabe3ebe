package gguf

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
)

// Type codes of the GGUF specification, version 3.
const (
	typeUint32  uint32 = 4
	typeInt32   uint32 = 5
	typeFloat32 uint32 = 6
	typeBool    uint32 = 7
	typeString  uint32 = 8
	typeArray   uint32 = 9

	tensorF32 uint32 = 0
	tensorQ8  uint32 = 8

	alignment = 32
)

type field struct {
	key   string
	value any
}

// A tensor's values are read only when its turn comes, so that one is in memory at a time.
type tensor struct {
	name   string
	shape  []int // outermost first
	values func() ([]float32, error)
}

// Norms stay in full precision, as in llama.cpp's own quantiser.
func (t tensor) quantised() bool { return len(t.shape) == 2 && t.shape[1]%blockValues == 0 }

func (t tensor) size() int {
	if t.quantised() {
		return product(t.shape) / blockValues * blockBytes
	}
	return 4 * product(t.shape)
}

func product(shape []int) int {
	n := 1
	for _, d := range shape {
		n *= d
	}
	return n
}

func padding(n int) int { return (alignment - n%alignment) % alignment }

func write(out io.Writer, fields []field, tensors []tensor) error {
	header := appendValues([]byte("GGUF"), uint32(3), uint64(len(tensors)), uint64(len(fields)))
	for _, f := range fields {
		header = appendField(appendString(header, f.key), f.value)
	}
	offset := 0
	for _, t := range tensors {
		header = appendValues(appendString(header, t.name), uint32(len(t.shape)))
		for i := len(t.shape) - 1; i >= 0; i-- {
			header = appendValues(header, uint64(t.shape[i]))
		}
		kind := tensorF32
		if t.quantised() {
			kind = tensorQ8
		}
		header = appendValues(header, kind, uint64(offset))
		offset += t.size() + padding(t.size())
	}

	w := bufio.NewWriter(out)
	writePadded := func(b []byte) error {
		_, err := w.Write(append(b, make([]byte, padding(len(b)))...))
		return err
	}
	if err := writePadded(header); err != nil {
		return err
	}
	for _, t := range tensors {
		values, err := t.values()
		if err != nil {
			return fmt.Errorf("tensor %s: %w", t.name, err)
		}
		var data []byte
		if t.quantised() {
			data = quantise(values)
		} else {
			data = appendValues(nil, values)
		}
		if err := writePadded(data); err != nil {
			return err
		}
	}
	return w.Flush()
}

func appendField(b []byte, value any) []byte {
	switch v := value.(type) {
	case int:
		return appendValues(b, typeUint32, uint32(v))
	case float64:
		return appendValues(b, typeFloat32, float32(v))
	case bool:
		return appendValues(b, typeBool, v)
	case string:
		return appendString(appendValues(b, typeString), v)
	case []int32:
		return appendValues(b, typeArray, typeInt32, uint64(len(v)), v)
	case []string:
		b = appendValues(b, typeArray, typeString, uint64(len(v)))
		for _, s := range v {
			b = appendString(b, s)
		}
	}
	return b
}

func appendString(b []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint64(b, uint64(len(s))), s...)
}

func appendValues(b []byte, values ...any) []byte {
	for _, v := range values {
		b, _ = binary.Append(b, binary.LittleEndian, v) // fails only on types of no fixed size
	}
	return b
}
