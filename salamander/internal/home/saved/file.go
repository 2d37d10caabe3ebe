// Package saved keeps results in files and under names, and reads those of earlier formats.
package saved

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Marshal returns a result as its file has it.
func Marshal(r result.Result) ([]byte, error) { return result.Marshal(r, "  ") }

// Write writes a result's file atomically, unless that would replace one of a newer format.
func Write(path string, r result.Result) error {
	data, err := Marshal(r)
	if err := cmp.Or(err, checkNotNewer(path)); err != nil {
		return err
	}
	return files.Write(path, data)
}

// Read reads a result's file. A newer format is refused.
func Read(path string) (result.Result, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	r, err := Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// IsResult reports whether a text starts as a result does.
func IsResult(text string) bool {
	h, _ := result.ParseHeader([]byte(text))
	return h.Kind != ""
}

// Parse reads a result of this format or an earlier one.
func Parse(data []byte) (result.Result, error) {
	h, err := result.ParseHeader(data)
	if err != nil {
		return nil, err
	}
	if h.Format == 1 {
		return migrate(data)
	}
	return decode(h.Kind, data)
}

func decode(kind string, data []byte) (result.Result, error) {
	r := result.New(kind)
	if r == nil {
		return nil, fmt.Errorf("unknown kind of result %q; a newer SalaMAnder may read it", kind)
	}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	return r, result.Check(r)
}

// LooksUnedited reports whether a file is a result with the fields and the layout that [Marshal] gives.
// A demo never is, since it is edited by hand and the cache cannot give it again.
func LooksUnedited(content []byte) bool {
	h, err := result.ParseHeader(content)
	if err != nil || h.Kind == "demo" {
		return false
	}
	laidOut, err := result.Marshal(json.RawMessage(content), "  ")
	if err != nil || !bytes.Equal(laidOut, content) {
		return false
	}
	if h.Format == 1 {
		h.Kind, content, err = reshape(content)
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	return err == nil && result.New(h.Kind) != nil && decoder.Decode(result.New(h.Kind)) == nil
}

// checkNotNewer refuses a file that holds a result of a newer format.
func checkNotNewer(path string) error {
	old, _ := files.ReadText(path) // what cannot be read is no newer result
	if _, err := result.ParseHeader([]byte(old)); errors.Is(err, files.ErrNewerFormat) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// repeats reports whether two results differ at most in when they were run and what that took.
func repeats(a, b []byte) bool {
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
