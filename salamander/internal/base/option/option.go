// Package option checks a caller's settings, and marks the errors that are theirs to mend.
package option

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
)

// Err matches errors in the caller's options, as opposed to failures of the run.
var Err = errors.New("bad options")

// Auto is the value that leaves a choice to the program, as an empty one does.
const Auto = "auto"

// WithoutAuto maps [Auto] to the empty value.
func WithoutAuto(value string) string {
	if value == Auto {
		return ""
	}
	return value
}

// Bad formats an error that matches [Err].
func Bad(format string, args ...any) error { return notice.Mark(fmt.Errorf(format, args...), Err) }

// OneOf accepts an empty value or an allowed one.
func OneOf(flag, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return Bad("%s is %q; use one of %s", flag, value, strings.Join(allowed, ", "))
}

// NotNegative accepts a finite number of 0 or more.
func NotNegative[T int | float64 | time.Duration](flag string, value T) error {
	if value >= 0 && !math.IsInf(float64(value), 0) {
		return nil
	}
	return Bad("%s is %v; it must be a number, 0 or more", flag, value)
}
