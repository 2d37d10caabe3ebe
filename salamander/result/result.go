// Package result declares what each call of a salamander.Lab finds: its figures, its finding in words, and its JSON.
// The studies fill these types in, and package plots shows them.
package result

import (
	"fmt"
	"slices"
)

// A Result is a pointer to one of this package's types that embed a [Header].
type Result interface{ Head() *Header }

// A Study is a result that rests on a model's replies. It embeds a [Run].
type Study interface {
	Result
	Account() *Run
}

// kinds has every type of result, by the verb that makes it.
var kinds = map[string]func() Result{
	"attribute": func() Result { return new(Attribution) },
	"batch":     func() Result { return new(Batch) },
	"cache":     func() Result { return new(Cache) },
	"choose":    func() Result { return new(Choice) },
	"compare":   func() Result { return new(Comparison) },
	"converge":  func() Result { return new(Convergence) },
	"correlate": func() Result { return new(Correlation) },
	"demo":      func() Result { return new(Demo) },
	"doctor":    func() Result { return new(Diagnosis) },
	"evaluate":  func() Result { return new(Evaluation) },
	"export":    func() Result { return new(Exported) },
	"grade":     func() Result { return new(Grades) },
	"perturb":   func() Result { return new(Perturbation) },
	"plan":      func() Result { return new(Plan) },
	"rank":      func() Result { return new(Ranking) },
	"refine":    func() Result { return new(Refinement) },
	"suite":     func() Result { return new(Suite) },
	"theorems":  func() Result { return new(Theorems) },
	"trace":     func() Result { return new(Trace) },
	"transfer":  func() Result { return new(Transfer) },
}

// New returns an empty result of a kind, or nil if there is no such kind.
func New(kind string) Result {
	if kinds[kind] == nil {
		return nil
	}
	return kinds[kind]()
}

// A Header starts every result.
type Header struct {
	Format   int       `json:"format"`
	Kind     string    `json:"kind"` // the verb that makes it
	Warnings []Warning `json:"warnings"`
}

// Head implements [Result].
func (h *Header) Head() *Header { return h }

// A Warning says why a result needs care, and what to try. Its code is stable.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// NewHeader starts a result of a kind.
func NewHeader(kind string, warnings ...Warning) Header {
	h := Header{Format: Format, Kind: kind, Warnings: []Warning{}}
	for _, w := range warnings {
		h.Warn(w.Code, "%s", w.Message)
	}
	return h
}

// Warn adds a warning, unless the result has it already.
func (h *Header) Warn(code, format string, args ...any) {
	w := Warning{Code: code, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(h.Warnings, w) {
		h.Warnings = append(h.Warnings, w)
	}
}

// Warns reports whether the result has a warning with a code.
func (h *Header) Warns(code string) bool {
	return slices.ContainsFunc(h.Warnings, func(w Warning) bool { return w.Code == code })
}

// Check reports a result whose parts do not fit each other, as may happen when its file is edited.
func Check(r Result) error {
	if checked, ok := r.(interface{ Check() error }); ok {
		return checked.Check()
	}
	return nil
}

// A HeldDemo is a demo that a result stands for, and the system prompt that was sent beside it.
type HeldDemo struct {
	Demo   *Demo
	System string
}

// HeldDemos returns the demos that a result stands for: those that it measured, or the one that it recommends.
func HeldDemos(r Result) []HeldDemo {
	if holder, ok := r.(interface{ held() []HeldDemo }); ok {
		return holder.held()
	}
	return nil
}
