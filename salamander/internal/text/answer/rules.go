package answer

import (
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
)

// Rules are a user's choices about grading. The zero value is the default.
type Rules struct {
	// Field names the only part of a reply that is read: a JSON key or dotted path, an XML tag, a field of DSPy's,
	// or a line's label.
	Field string
	// Tolerance is the share of the gold by which a number may differ from it. It replaces the rule for rounding.
	Tolerance float64
}

// Check reports rules that could grade nothing, or would pass anything.
func (r Rules) Check() error {
	if !(r.Tolerance >= 0 && r.Tolerance < 1) {
		return option.Bad("--tolerance is %v; it must be a share of the gold below 1, such as 0.01 for 1%%", r.Tolerance)
	}
	hasGap := slices.Contains(strings.Split(foldName(r.Field), "."), "")
	if r.Field != "" && (hasGap || strings.ContainsAny(r.Field, "<>[]{}\"':#\n")) {
		return option.Bad("--answer-field is %q; give a bare name such as total, or a path such as result.value", r.Field)
	}
	return nil
}

// sameNumber reports whether a is the gold b. Without a tolerance, whole numbers must be equal,
// and others may differ by rounding from the fourth decimal on, up to a thousandth of b.
func (r Rules) sameNumber(a, b float64) bool {
	const noise = 1e-14 // of floating point
	gap, size := math.Abs(a-b), math.Abs(b)
	switch {
	case r.Tolerance > 0:
		return gap <= (r.Tolerance+noise)*size
	case a == math.Trunc(a) || b == math.Trunc(b):
		return gap <= min(1e-9, 1e-9*size)
	}
	return gap <= min(1e-4, 1e-3*size)
}
