package tables

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

func fromParquet(data []byte) (string, error) {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("not a whole Parquet file: %w", err)
	}
	tooLarge := fmt.Errorf("%w when unpacked", files.ErrTooLarge)
	var size int64
	for _, group := range file.Metadata().RowGroups {
		size += group.TotalByteSize
		if size > files.MaxSize {
			return "", tooLarge
		}
	}
	var scaled []string
	for _, field := range file.Schema().Fields() {
		if field.Leaf() && strings.HasPrefix(field.Type().String(), "DECIMAL") {
			scaled = append(scaled, field.Name())
		}
	}
	reader := parquet.NewReader(file)
	defer reader.Close()
	var out strings.Builder
	for line := 1; out.Len() <= files.MaxSize; line++ {
		row := map[string]any{}
		err := reader.Read(&row)
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		}
		if err != nil {
			return "", fmt.Errorf("row %d: %w", line, err)
		}
		for _, name := range scaled { // they come without their decimal point
			row[name] = "#decimal:use-text-or-floats"
		}
		if err := json.NewEncoder(&out).Encode(plain(row)); err != nil {
			return "", fmt.Errorf("row %d: %w", line, err)
		}
	}
	return "", tooLarge
}

// plain rewrites what JSON would garble or refuse.
func plain(value any) any {
	switch v := value.(type) {
	case []byte:
		return string(v)
	case float32:
		if plain(float64(v)) == nil {
			return nil
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = plain(v[name])
		}
	}
	return value
}
