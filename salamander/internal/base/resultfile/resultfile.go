// Package resultfile is the JSON that results and saved parts are written in, and the header that starts each.
package resultfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// Format is the version of that JSON.
const Format = 1

// A Header is the fields that every format has.
type Header struct {
	Format int    `json:"format"`
	Kind   string `json:"kind"`
}

// ParseHeader reads only the header, since a newer format may have changed the rest.
// The error of a newer format matches [files.ErrNewerFormat].
func ParseHeader(data []byte) (Header, error) {
	var h Header
	err := json.Unmarshal(data, &h)
	if err == nil && h.Format < 1 {
		err = errors.New(`it has no "format"`)
	}
	if err != nil && h.Format <= Format {
		return Header{}, fmt.Errorf("not a result of SalaMAnder: %w", err)
	}
	return h, files.CheckFormat(h.Format, Format)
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

// CheckNotNewer refuses a file that holds a result of a newer format.
func CheckNotNewer(path string) error {
	old, _ := files.ReadText(path) // what cannot be read is no newer result
	if _, err := ParseHeader([]byte(old)); errors.Is(err, files.ErrNewerFormat) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Replace writes a file atomically, unless that would replace a result of a newer format.
func Replace(path string, data []byte) error {
	if err := CheckNotNewer(path); err != nil {
		return err
	}
	return files.Write(path, data)
}

// Repeats reports whether two results differ at most in when they were run and what that took.
func Repeats(a, b []byte) bool {
	var first, second any
	if json.Unmarshal(a, &first) != nil || json.Unmarshal(b, &second) != nil {
		return false
	}
	return reflect.DeepEqual(withoutAccounts(first), withoutAccounts(second))
}

// withoutAccounts changes the value in place.
func withoutAccounts(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range []string{"started", "seconds", "usage", "recorded"} {
			delete(value, name)
		}
		for _, field := range value {
			withoutAccounts(field)
		}
	case []any:
		for _, item := range value {
			withoutAccounts(item)
		}
	}
	return value
}
