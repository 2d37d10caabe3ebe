package salamander

import (
	"encoding/json"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/resultfile"
)

// Format is the version of the JSON that results are written in.
const Format = resultfile.Format

// ErrNewerFormat matches the refusal to read or replace a result or a cache that a later version wrote.
var ErrNewerFormat = files.ErrNewerFormat

// WriteResult writes a result as JSON, atomically. It replaces no file of a newer format.
func WriteResult(path string, r Result) error {
	data, err := MarshalResult(r)
	if err != nil {
		return err
	}
	return resultfile.Replace(path, data)
}

// MarshalResult returns a result as indented JSON.
func MarshalResult(r Result) ([]byte, error) { return resultfile.Marshal(r, "  ") }

var resultKinds = map[string]func() Result{
	"attribute": func() Result { return new(Attribution) },
	"decide":    func() Result { return new(Decisions) },
	"batch":     func() Result { return new(Batch) },
	"transfer":  func() Result { return new(Transfer) },
	"cache":     func() Result { return new(Cache) },
	"correlate": func() Result { return new(Correlation) },
	"rank":      func() Result { return new(Ranking) },
	"perturb":   func() Result { return new(Perturbation) },
	"converge":  func() Result { return new(Convergence) },
	"compare":   func() Result { return new(Comparison) },
	"trace":     func() Result { return new(Trace) },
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

func parseResult(data []byte) (Result, error) {
	h, err := resultfile.ParseHeader(data)
	if err != nil {
		return nil, err
	}
	newResult := resultKinds[h.Kind]
	if newResult == nil {
		return nil, fmt.Errorf("unknown kind of result %q; a newer SalaMAnder may read it", h.Kind)
	}
	r := newResult()
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	if c, ok := r.(interface{ Check() error }); ok {
		err = c.Check()
	}
	if err == nil {
		addDecisions(r)
	}
	return r, err
}
