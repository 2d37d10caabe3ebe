package salamander

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// An Attribution is the result of [Lab.Attribute].
type Attribution struct {
	Header
	Run
	Reward       string  `json:"reward"`
	CustomReward bool    `json:"custom_reward,omitempty"`
	Estimator    string  `json:"estimator"`
	Samples      int     `json:"samples,omitempty"`
	Budget       int     `json:"budget,omitempty"` // for paired, or if one was given
	Precision    float64 `json:"precision,omitempty"`

	Expressions []ExpressionValue `json:"expressions"`
	// Interactions has every pair, where every coalition was evaluated.
	Interactions []Interaction `json:"interactions,omitempty"`

	// CoSP-λ is #{mean > 0} − λ·#{mean ≤ 0}. A range is what the undecided expressions allow.
	CoSP0      float64  `json:"cosp0"`
	CoSP0Range Interval `json:"cosp0_range"`
	CoSP1      float64  `json:"cosp1"`
	CoSP1Range Interval `json:"cosp1_range"`
	Lambda     float64  `json:"lambda"`
	CoSP       float64  `json:"cosp"`
	CoSPRange  Interval `json:"cosp_range"`
	// Pooled CoSP applies the same formula to every pair of expression and problem.
	PooledCoSP0 float64 `json:"pooled_cosp0"`
	PooledCoSP1 float64 `json:"pooled_cosp1"`
	PooledCoSP  float64 `json:"pooled_cosp"`
	// SSV is the sum of the means, and NoE the number of expressions.
	SSV         float64  `json:"ssv"`
	SSVInterval Interval `json:"ssv_interval"`
	NoE         int      `json:"noe"`
	// Accuracy is the full demo's, from 0 to 1.
	Accuracy         float64  `json:"accuracy"`
	AccuracyInterval Interval `json:"accuracy_interval"`
	// Empty and Full are the mean rewards of the whiteboard alone and of the whole demo.
	Empty float64 `json:"empty"`
	Full  float64 `json:"full"`
	// Evaluations counts pairs of problem and coalition, cached ones too.
	Evaluations int `json:"evaluations"`

	Demo     *Demo           `json:"demo"`
	Problems []ProblemValues `json:"problems"` // in the data's order
}

// An ExpressionValue is an expression's mean Shapley value over the problems.
type ExpressionValue struct {
	Text string  `json:"text"`
	Mean float64 `json:"mean"`
	Interval
	Positives int    `json:"positives"` // problems on which its value is above 0
	Verdict   string `json:"verdict"`
}

// ProblemValues are the Shapley values on one problem.
type ProblemValues struct {
	ID          string    `json:"id"`
	Values      []float64 `json:"values"` // one for each expression
	Empty       float64   `json:"empty"`
	Full        float64   `json:"full"`
	Varied      bool      `json:"varied"` // its reward differed between coalitions
	Gold        string    `json:"gold"`
	Answer      string    `json:"answer"` // with the full demo; empty if there was none
	Correct     bool      `json:"correct"`
	Evaluations int       `json:"evaluations"`

	Question string `json:"question,omitempty"` // experiments leave it out
	// Contrasts show, for each expression, the replies that most moved its value. They index Replies.
	// Only the first 200 problems of the shuffle have them.
	Contrasts []Contrast `json:"contrasts,omitempty"`
	Replies   []Reply    `json:"replies,omitempty"`
}

// Check reports an attribution whose parts do not fit each other, as may happen when its file is edited.
func (a *Attribution) Check() error {
	if err := a.Demo.Check(); err != nil {
		return err
	}
	n := len(a.Demo.Expressions)
	if n == 0 || len(a.Problems) == 0 || len(a.Expressions) != n || slices.ContainsFunc(a.Problems, func(p ProblemValues) bool { return len(p.Values) != n || !p.contrastsFit() }) {
		return errors.New("the result does not have one value for each expression and problem")
	} else if slices.ContainsFunc(a.Interactions, func(i Interaction) bool { return i.First < 0 || i.First >= i.Second || i.Second >= n }) {
		return errors.New("the result has an interaction of expressions that it lacks")
	}
	return nil
}

func (a *Attribution) column(value func(ProblemValues) float64) []float64 {
	column := make([]float64, len(a.Problems))
	for k, p := range a.Problems {
		column[k] = value(p)
	}
	return column
}

// bounded reports whether rewards lie from 0 to 1, and so values from −1 to 1.
func (a *Attribution) bounded() bool {
	return a.Reward == answer.Confidence || a.Reward == answer.Correct
}

// scale is the size that one problem's value could have: the reward's range, or else the largest seen.
func (a *Attribution) scale() float64 {
	if a.bounded() {
		return 1
	}
	return cmp.Or(slices.Max(a.column(func(p ProblemValues) float64 { return floats.Norm(p.Values, math.Inf(1)) })), 1)
}

// summarise derives every figure from the problems' values.
func (a *Attribution) summarise() {
	a.NoE = len(a.Demo.Expressions)
	scale := a.scale()
	means := func(columns ...[]float64) []stats.Estimate {
		estimates := stats.Means(columns, scale)
		for i, e := range estimates {
			if a.bounded() {
				estimates[i] = e.Within(-1, 1)
			}
		}
		return estimates
	}
	columns := make([][]float64, a.NoE)
	for i := range columns {
		columns[i] = a.column(func(p ProblemValues) float64 { return p.Values[i] })
	}
	var widened []string
	verdicts, positive, pooled := map[string]int{}, 0, 0
	for i, estimate := range means(columns...) {
		v := ExpressionValue{Text: a.Demo.Expressions[i].Text, Mean: shapley.Clean(estimate.Value), Interval: interval(estimate), Verdict: interval(estimate).verdict()}
		v.Positives = floats.Count(func(x float64) bool { return x > 0 }, columns[i])
		if v.Mean > 0 {
			positive++
		}
		if estimate.Widened {
			widened = append(widened, fmt.Sprint(i+1))
		}
		verdicts[v.Verdict]++
		pooled += v.Positives
		a.Expressions = append(a.Expressions, v)
	}
	metrics := func(lambda float64) (float64, Interval, float64) {
		return cosp(positive, a.NoE, lambda),
			Interval{Float(cosp(verdicts[Helpful], a.NoE, lambda)), Float(cosp(a.NoE-verdicts[Harmful], a.NoE, lambda))},
			cosp(pooled, a.NoE*len(a.Problems), lambda)
	}
	a.CoSP0, a.CoSP0Range, a.PooledCoSP0 = metrics(0)
	a.CoSP1, a.CoSP1Range, a.PooledCoSP1 = metrics(1)
	a.CoSP, a.CoSPRange, a.PooledCoSP = metrics(a.Lambda)

	ssv := means(a.column(func(p ProblemValues) float64 { return floats.Sum(p.Values) }))[0]
	a.SSV, a.SSVInterval = shapley.Clean(ssv.Value), interval(ssv)
	right := 0
	for _, p := range a.Problems {
		a.Empty += p.Empty
		a.Full += p.Full
		a.Evaluations += p.Evaluations
		if p.Correct {
			right++
		}
	}
	a.Empty, a.Full = a.Empty/float64(len(a.Problems)), a.Full/float64(len(a.Problems))
	accuracy := stats.Proportion(right, len(a.Problems))
	a.Accuracy, a.AccuracyInterval = accuracy.Value, interval(accuracy)
	a.warnOfSignal(widened)
}

func cosp(positive, all int, lambda float64) float64 {
	return float64(positive) - lambda*float64(all-positive)
}

func (a *Attribution) warnOfSignal(widened []string) {
	switch {
	case !slices.ContainsFunc(a.Problems, func(p ProblemValues) bool { return p.Varied }):
		try := "Try --reward likelihood, other problems, or a higher --limit."
		if a.Reward == answer.Likelihood {
			try = "Check that the server really scores the text it is given."
		} else if a.Accuracy == 0 {
			try = "The model was always wrong: try easier problems (--data starter:level1), a stronger model, or --reward likelihood."
		} else if a.Accuracy == 1 {
			try = "The model was always right: try harder problems, or --reward likelihood."
		}
		a.warn("no-signal", "No problem's reward varied across coalitions, so every value is 0. %s", try)
	case len(a.Problems) == 1:
		a.warn("few-signals", "One problem gives no interval. Raise --limit.")
	case len(widened) > 0:
		a.warn("few-signals", "Few problems responded to %s %s, so the intervals there were widened. Raise --limit, or try --reward likelihood if doctor lists it.",
			plural(len(widened), a.Demo.Noun()), strings.Join(widened, ", "))
	}
	if a.Estimator != exact {
		a.warn("sampled", "Values are estimates, so a useless expression does not get exactly 0, and CoSP and positives count that noise. "+
			"CoSP's range shows what the undecided expressions allow.")
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func counted(n int, noun string) string { return fmt.Sprint(n, " ", plural(n, noun)) }

// Finding states the result in a plain sentence.
func (a *Attribution) Finding() string {
	if len(a.Expressions) == 0 || a.Demo == nil {
		return "There are no values."
	}
	noun := a.Demo.Noun()
	scope := fmt.Sprintf("On %s, ", counted(len(a.Problems), "problem"))
	if !slices.ContainsFunc(a.Problems, func(p ProblemValues) bool { return p.Varied }) {
		return scope + "no " + noun + " made any difference."
	}
	var parts []string
	for _, verdict := range []string{Helpful, Harmful, Undecided} {
		var numbers []string
		for i, e := range a.Expressions {
			if e.Verdict == verdict {
				numbers = append(numbers, fmt.Sprint(i+1))
			}
		}
		if len(numbers) == len(a.Expressions) && verdict == Undecided {
			largest := slices.MaxFunc(a.Expressions, func(x, y ExpressionValue) int { return cmp.Compare(math.Abs(x.Mean), math.Abs(y.Mean)) })
			return scope + fmt.Sprintf("no %s is clearly helpful or harmful; the largest value is %+.3f, for %s.", noun, largest.Mean, excerpt(largest.Text))
		} else if len(numbers) == 1 {
			parts = append(parts, fmt.Sprintf("%s %s is %s", noun, numbers[0], verdict))
		} else if len(numbers) > 1 {
			parts = append(parts, fmt.Sprintf("%ss %s are %s", noun, strings.Join(numbers, ", "), verdict))
		}
	}
	return scope + strings.Join(parts, "; ") + "."
}

// excerpt is the start of a player, which may be a whole shot, on one line.
func excerpt(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > 60 {
		return string(runes[:59]) + "…"
	}
	return string(runes)
}
