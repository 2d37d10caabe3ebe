package salamander

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
)

// Format is the version of the JSON that results are written in.
const Format = 1

// ErrNewerFormat matches the refusal to read or replace a result or a cache that a later version wrote.
var ErrNewerFormat = files.ErrNewerFormat

// WriteResult writes a result as JSON, atomically. It replaces no file of a newer format.
func WriteResult(path string, r Result) error {
	data, err := MarshalResult(r)
	if err != nil {
		return err
	}
	old, _ := files.ReadText(path) // what cannot be read is no newer result
	if _, err := parseHeader([]byte(old)); errors.Is(err, ErrNewerFormat) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return files.Write(path, data)
}

// MarshalResult returns a result as indented JSON.
func MarshalResult(r Result) ([]byte, error) { return marshal(r, "  ") }

func marshal(r Result, indent string) ([]byte, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // keeps <<2*3=6>> readable
	encoder.SetIndent("", indent)
	err := encoder.Encode(r)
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

var resultKinds = map[string]func() Result{
	"attribute": func() Result { return new(Attribution) },
	"batch":     func() Result { return new(Batch) },
	"transfer":  func() Result { return new(Transfer) },
	"cache":     func() Result { return new(Cache) },
	"correlate": func() Result { return new(Correlation) },
	"rank":      func() Result { return new(Ranking) },
	"perturb":   func() Result { return new(Perturbation) },
	"converge":  func() Result { return new(Convergence) },
	"compare":   func() Result { return new(Comparison) },
	"theorems":  func() Result { return new(Theorems) },
	"refine":    func() Result { return new(Refinement) },
	"choose":    func() Result { return new(Choice) },
	"export":    func() Result { return new(Exported) },
	"suite":     func() Result { return new(Suite) },
	"demo":      func() Result { return new(Demo) },
	"doctor":    func() Result { return new(Diagnosis) },
	"evaluate":  func() Result { return new(Evaluation) },
	"grade":     func() Result { return new(Grades) },
	"plan":      func() Result { return new(Plan) },
}

// ReadResult reads a file that [WriteResult] wrote. A newer format is refused.
func ReadResult(path string) (Result, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	r, err := parseResult([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// parseHeader reads only the format and the kind, since a newer format may have changed the rest.
func parseHeader(data []byte) (Header, error) {
	var h struct {
		Format int
		Kind   string
	}
	if err := json.Unmarshal(data, &h); h.Format <= Format && (err != nil || h.Format < 1) {
		return Header{}, fmt.Errorf("not a result of SalaMAnder: %w", cmp.Or(err, errors.New(`it has no "format"`)))
	}
	return Header{Format: h.Format, Kind: h.Kind}, files.CheckFormat(h.Format, Format)
}

func parseResult(data []byte) (Result, error) {
	h, err := parseHeader(data)
	if err != nil {
		return nil, err
	} else if resultKinds[h.Kind] == nil {
		return nil, fmt.Errorf("unknown kind of result %q; a newer SalaMAnder may read it", h.Kind)
	}
	r := resultKinds[h.Kind]()
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	if c, ok := r.(interface{ Check() error }); ok {
		err = c.Check()
	}
	return r, err
}
