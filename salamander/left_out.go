package salamander

import (
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
)

// LeftOut are the problems that the server could not answer with every prompt.
type LeftOut struct {
	Problems []string `json:"problems"` // their ids
	// Share is their share of the problems that were tried. Failures that depend on the prompt could have moved
	// an accuracy by as much, and a difference of two accuracies or a Shapley value by up to twice as much.
	Share float64 `json:"share"`
}

// IsMany reports whether they are more than a few: over a quarter, or over two and over a twentieth.
// The intervals of attribute, evaluate, refine and choose then allow for any outcome on them,
// and a command exits with 1.
func (l LeftOut) IsMany() bool { return l.Share > 0.25 || len(l.Problems) > 2 && l.Share > 0.05 }

// widen is for a mean of values from least to most.
func (l LeftOut) widen(i *Interval, least, most float64) {
	if l.IsMany() {
		*i = interval(i.around(0).Without(l.Share, least, most))
	}
}

// reopen widens the interval of a decision on values within ±scale, and withdraws one that no longer holds.
func (l LeftOut) reopen(decision *string, i *Interval, scale, margin float64) {
	l.widen(i, -scale, scale)
	p := sequential.Player{Low: float64(i.Low), High: float64(i.High), Decision: sequential.Decision(*decision)}
	if l.IsMany() {
		*decision = string(p.With(stats.Slack{}, margin).Decision)
	}
}

func (a *Attribution) allowForLeftOut() {
	scale := attribution.Scale(a.rows(), reward.Named(a.Reward).Bounded)
	a.LeftOut.widen(&a.AccuracyInterval, 0, 1)
	a.LeftOut.widen(&a.SSVInterval, -scale, scale)
	for i := range a.Expressions {
		e := &a.Expressions[i]
		a.LeftOut.reopen(&e.Decision, &e.DecisionInterval, scale, a.Within)
		a.LeftOut.widen(&e.Interval, -scale, scale)
		e.Verdict = e.around(e.Mean).Side(Helpful, Harmful, Undecided)
	}
}

func (d *Decisions) allowForLeftOut() {
	scale := 1.0
	if !reward.Named(d.Reward).Bounded {
		scale = max(math.Abs(float64(d.Gain.Low)), math.Abs(float64(d.Gain.High)))
	}
	d.LeftOut.widen(&d.Accuracy.Interval, 0, 1)
	d.LeftOut.widen(&d.Gain.Interval, -scale, scale)
	for i := range d.Expressions {
		e := &d.Expressions[i]
		d.LeftOut.reopen(&e.Decision, &e.DecisionInterval, scale, d.Within)
	}
}

// allowFor widens the intervals of some conditions, of which the first is the baseline.
func (l LeftOut) allowFor(conditions ...*Condition) {
	for i, c := range conditions {
		l.widen(&c.Interval, 0, 1)
		if i > 0 {
			l.widen(&c.DifferenceInterval, -1, 1)
		}
	}
}

// preface is the sentence that a finding starts with, if they are many.
func (l LeftOut) preface() string {
	if !l.IsMany() {
		return ""
	}
	return fmt.Sprintf("%.0f%% of the problems could not be evaluated, so what follows holds only for the rest. ",
		100*l.Share)
}

// allowForLeftOut withdraws a recommendation that the problems which were left out could overturn.
func (r *Refinement) allowForLeftOut() {
	r.LeftOut.widen(&r.Before.Interval, 0, 1)
	r.LeftOut.widen(&r.After.Interval, 0, 1)
	r.LeftOut.widen(&r.Gain.Interval, -1, 1)
	if r.Improved && float64(r.Gain.Low) <= -r.MaxLoss {
		r.Improved, r.Recommended, r.Prompt = false, r.Original, r.Original.Text
	}
}
