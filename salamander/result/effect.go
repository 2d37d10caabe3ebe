package result

import (
	"fmt"
	"math"
)

// An Interval is a 95% confidence interval, unless said otherwise. Its ends are undefined with under two problems.
type Interval struct {
	Low  Float `json:"low"`
	High Float `json:"high"`
}

// Above reports whether the whole interval lies above 0.
func (i Interval) Above() bool { return i.Low > 0 }

// Below reports whether the whole interval lies below 0.
func (i Interval) Below() bool { return i.High < 0 }

// Side picks a word by whether the interval lies above 0, below it, or neither.
func (i Interval) Side(above, below, neither string) string {
	switch {
	case i.Above():
		return above
	case i.Below():
		return below
	}
	return neither
}

// Around returns the estimate of a value that has the interval.
func (i Interval) Around(value float64) Estimate { return Estimate{Value: Float(value), Interval: i} }

// An Estimate is a value with its interval. It decides nothing.
type Estimate struct {
	Value Float `json:"value"`
	Interval
}

// Undefined returns the estimate of what was not measured.
func Undefined() Estimate { return Interval{Low: NaN(), High: NaN()}.Around(math.NaN()) }

// With widens the interval by a slack.
func (e Estimate) With(s Slack) Estimate {
	e.Low -= Float(s.Below)
	e.High += Float(s.Above)
	return e
}

// Clip cuts the interval to what is possible. It still holds the value.
func (e Estimate) Clip(least, most float64) Estimate {
	e.Low = max(e.Low, min(Float(least), e.Value))
	e.High = min(e.High, max(Float(most), e.Value))
	return e
}

// Points writes a difference of accuracies, with its interval if it has one.
func (e Estimate) Points() string {
	if e.Low.IsNaN() {
		return fmt.Sprintf("%+.1f points", 100*e.Value)
	}
	return fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*e.Value, 100*e.Low, 100*e.High)
}

// Decisions, and what each says of its interval.
const (
	Helps      = "helps"      // it lies above 0
	Hurts      = "hurts"      // it lies below 0
	Negligible = "negligible" // it holds 0, and lies inside the margin that was asked for
	Open       = "open"       // anything else
)

// An Effect is a mean over problems, with its interval and the decision that the interval gives. The interval is of
// all the data, and allows for the number of effects in its table, so the chance that any of their decisions is false
// is at most 5%.
type Effect struct {
	Mean float64 `json:"mean"`
	Interval
	Decision string `json:"decision"`
}

// Estimate returns the mean with its interval.
func (e Effect) Estimate() Estimate { return e.Around(e.Mean) }

// HasSign reports whether the effect is shown to lie above 0 or below it.
func (e Effect) HasSign() bool { return e.Decision != Open && (e.Above() || e.Below()) }

// Widened gives the effect a wider interval, and withdraws a decision that this does not bear out.
// A negligible effect lies within ±margin.
func (e Effect) Widened(to Interval, margin float64) Effect {
	e.Interval = to
	isSmall := -Float(margin) < to.Low && to.High < Float(margin)
	if e.Decision == Negligible && !isSmall || e.Decision != Negligible && !e.HasSign() {
		e.Decision = Open
	}
	return e
}

// A Change is an [Effect] that is the difference of two figures, so its JSON calls the mean a value.
type Change struct {
	Estimate
	Decision string `json:"decision"`
}

// Change decides by an interval that has been corrected for the number of comparisons.
func (e Estimate) Change() Change { return Change{Estimate: e, Decision: e.Side(Helps, Hurts, Open)} }

// HasSign reports whether the change is shown to be a rise or a fall.
func (c Change) HasSign() bool { return c.Decision == Helps || c.Decision == Hurts }

// A Slack is how far below and above an estimate it would lie at worst, if some unknown outcomes were known.
// These are Manski's bounds (1989), which assume nothing of why an outcome is unknown.
type Slack struct {
	Below float64 `json:"below"`
	Above float64 `json:"above"`
}

// Plus is the slack of a sum.
func (s Slack) Plus(other Slack) Slack { return Slack{s.Below + other.Below, s.Above + other.Above} }

// Times is the slack of a multiple.
func (s Slack) Times(factor float64) Slack {
	if factor < 0 {
		return Slack{-factor * s.Above, -factor * s.Below}
	}
	return Slack{factor * s.Below, factor * s.Above}
}

// Scaled takes a slack that was found for outcomes from 0 to 1. Unless they are bounded so,
// it returns the slack of outcomes that may lie anywhere within ±scale.
func (s Slack) Scaled(bounded bool, scale float64) Slack {
	if bounded {
		return s
	}
	width := scale * (s.Below + s.Above)
	return Slack{width, width}
}
