package salamander

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// A Result is a pointer to one of this package's types that embed a [Header].
type Result interface{ Head() *Header }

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

func newHeader(kind string) Header { return Header{Format, kind, []Warning{}} }

// warn implements [warning.Func]. It adds no warning twice.
func (h *Header) warn(code, format string, args ...any) {
	w := Warning{code, fmt.Sprintf(format, args...)}
	if !slices.Contains(h.Warnings, w) {
		h.Warnings = append(h.Warnings, w)
	}
}

func (h *Header) inherit(warnings []Warning) {
	for _, w := range warnings {
		h.warn(w.Code, "%s", w.Message)
	}
}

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

// An Interval is a 95% confidence interval, unless said otherwise.
type Interval struct {
	Low  Float `json:"low"`
	High Float `json:"high"`
}

func interval(e stats.Estimate) Interval { return Interval{Float(e.Low), Float(e.High)} }

func (i Interval) around(value float64) stats.Estimate {
	return stats.Estimate{Value: value, Low: float64(i.Low), High: float64(i.High)}
}

// An Estimate is a value with its interval.
type Estimate struct {
	Value Float `json:"value"`
	Interval
}

func estimate(e stats.Estimate) Estimate { return Estimate{Float(e.Value), interval(e)} }

func (e Estimate) plain() stats.Estimate { return e.around(float64(e.Value)) }

// Verdicts, by whether an interval is above 0, below it, or neither.
const (
	Helpful   = "helpful"
	Harmful   = "harmful"
	Undecided = "undecided"
)
