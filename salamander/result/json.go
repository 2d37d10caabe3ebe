package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// Format is the version of the JSON that results, and the saved parts of experiments, are written in.
const Format = 2

// ParseHeader reads only the format and the kind, since a newer format may have changed the rest.
// The error of a newer format matches salamander.ErrNewerFormat.
func ParseHeader(data []byte) (Header, error) {
	var start struct {
		Format int
		Kind   string
	}
	err := json.Unmarshal(data, &start)
	if err == nil && start.Format < 1 {
		err = errors.New(`it has no "format"`)
	}
	if err != nil && start.Format <= Format {
		return Header{}, fmt.Errorf("not a result of SalaMAnder: %w", err)
	}
	return Header{Format: start.Format, Kind: start.Kind}, files.CheckFormat(start.Format, Format)
}

// Marshal returns a value as JSON that is safe to print. With an empty indent it is one line.
func Marshal(value any, indent string) ([]byte, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // keeps <<2*3=6>> readable
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return []byte(escapeControls.Replace(out.String())), err
}

// JSON allows the C1 controls as they are, but a terminal obeys them.
var escapeControls = func() *strings.Replacer {
	var pairs []string
	for r := rune(0x7f); r < 0xa0; r++ {
		pairs = append(pairs, string(r), fmt.Sprintf(`\u%04x`, r))
	}
	return strings.NewReplacer(pairs...)
}()

// A Float is NaN where it is undefined, which is null in JSON.
type Float float64

// MarshalJSON implements [json.Marshaler].
func (f Float) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Float) UnmarshalJSON(data []byte) error {
	*f = Float(math.NaN())
	return json.Unmarshal(data, (*float64)(f))
}

// IsNaN reports whether the number is undefined.
func (f Float) IsNaN() bool { return math.IsNaN(float64(f)) }

// NaN returns the undefined number.
func NaN() Float { return Float(math.NaN()) }
