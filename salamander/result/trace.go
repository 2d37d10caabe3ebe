package result

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// A Trace is the result of Lab.Trace. For one problem it is that problem's [Solution]. Else it has Traces.
type Trace struct {
	Header
	Run
	Demo *Demo `json:"demo,omitempty"` // nil if the problems were asked on their own
	// These are as in TraceOptions, with the defaults filled in.
	Players   string  `json:"players"`
	Within    float64 `json:"within"`
	EveryStep bool    `json:"every_step,omitempty"`
	Rollouts  int     `json:"rollouts"`
	// Given says that the solution is the user's, and not one that the model wrote.
	Given bool `json:"given,omitempty"`
	// RolloutTemperature is that of the continuations. Decoding has that of the solutions.
	RolloutTemperature float64 `json:"rollout_temperature"`
	Evaluations        int     `json:"evaluations"` // all rollouts

	Solution
	// Traces are the wrong solutions among the problems, in the data's order.
	Traces []Solution `json:"traces,omitzero"`
}

// A Solution is a reply to a problem, cut into steps. Offsets count bytes of Text.
type Solution struct {
	Problem  string `json:"problem,omitempty"` // its id
	Question string `json:"question,omitempty"`
	Gold     string `json:"gold,omitempty"`
	Text     string `json:"text,omitempty"`
	Answer   string `json:"answer,omitempty"`
	Correct  bool   `json:"correct"`
	// Truncated says that the solution hit the token cap.
	Truncated bool `json:"truncated,omitempty"`
	// FinalSlips are the false calculations after the last step, where the answer is stated.
	FinalSlips []Slip `json:"final_false_arithmetic,omitempty"`

	Steps []Step `json:"steps,omitzero"`
	// Stretches are runs of two or more steps of which none was shown to help or hurt.
	// If one has such a decision itself, the chance moved somewhere in it.
	Stretches []Stretch `json:"stretches,omitzero"`
	// Prefixes are one more than the steps: the first has none of them, and the last has all.
	Prefixes []Prefix `json:"prefixes,omitzero"`
	// WentWrong, if not nil, is the step or stretch of a wrong solution with the largest fall that it does not make up.
	WentWrong *Stretch `json:"went_wrong,omitempty"`
	// Unfinished says that the run stopped before this search came to its end.
	Unfinished bool `json:"unfinished,omitempty"`
}

// A Step is a part of a solution, with the change that it made in the chance of a right answer.
// That is undefined if a prefix has no rollouts.
type Step struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Change
	FalseArithmetic []Slip `json:"false_arithmetic,omitempty"`
	// Unchecked counts the calculations that could not be worked out, such as algebra.
	Unchecked int `json:"unchecked,omitempty"`
}

// A Slip is a calculation whose stated result is not its true one.
type Slip struct {
	Text string  `json:"text"`
	True float64 `json:"true"`
}

// A Stretch is the steps from First to Last, which count from 1, with their net change.
type Stretch struct {
	First int `json:"first"`
	Last  int `json:"last"`
	Change
}

// A Prefix is the start of a solution, with what came of continuing it.
type Prefix struct {
	Rollouts int `json:"rollouts"`
	Right    int `json:"right"`
	// Truncated counts those that hit the token cap.
	Truncated int `json:"truncated,omitempty"`
	// Chance is the share that were right, with Wilson's interval. That allows for neither the search nor other prefixes.
	Chance Estimate `json:"chance"`
	// Smoothed is a likely chance of a right answer, which draws on the prefixes around. It is no finding.
	Smoothed float64 `json:"smoothed"`
	// Continuations are the first two right and the first two wrong ones. A long one lacks its middle.
	Continuations []Continuation `json:"continuations"`
}

// A Continuation is what the model wrote after a prefix.
type Continuation struct {
	Text    string `json:"text"`
	Answer  string `json:"answer"`
	Correct bool   `json:"correct"`
}

// Check reports a trace whose parts do not fit each other.
func (t *Trace) Check() error {
	if t.Traces == nil && len(t.Steps) == 0 {
		return errors.New("the result has neither steps nor traces")
	}
	if !t.fits() || slices.ContainsFunc(t.Traces, func(s Solution) bool { return !s.fits() }) {
		return errors.New("the result's steps do not fit its text, prefixes or stretches")
	}
	if t.Demo == nil {
		return nil
	}
	return t.Demo.Check()
}

func (s Solution) fits() bool {
	end := 0
	for _, step := range s.Steps {
		if step.Start < end || step.End < step.Start || step.End > len(s.Text) {
			return false
		}
		end = step.End
	}
	outside := func(r Stretch) bool { return r.First < 1 || r.Last < r.First || r.Last > len(s.Steps) }
	if slices.ContainsFunc(s.Stretches, outside) || s.WentWrong != nil && outside(*s.WentWrong) {
		return false
	}
	return len(s.Steps) == 0 || len(s.Prefixes) == len(s.Steps)+1
}

// Of returns one of many traces as a result of its own.
func (t *Trace) Of(problem string) (*Trace, error) {
	all := lists.Filter(append([]Solution{t.Solution}, t.Traces...), func(s Solution) bool { return len(s.Steps) > 0 })
	i := slices.IndexFunc(all, func(s Solution) bool { return s.Problem == problem })
	if i < 0 {
		ids := lists.Map(all, func(s Solution) string { return s.Problem })
		return nil, option.Bad("problem %q was not traced; the result has %s: %s",
			problem, words.Count(len(ids), "trace"), words.List(ids))
	}
	one := *t
	one.Solution = all[i]
	one.Traces = nil
	return &one, nil
}

// Moves returns the steps and the stretches that were shown to help or hurt, in order.
func (s Solution) Moves() []Stretch {
	all := slices.Clone(s.Stretches)
	for i, step := range s.Steps {
		all = append(all, Stretch{First: i + 1, Last: i + 1, Change: step.Change})
	}
	moves := lists.Filter(all, Stretch.HasSign)
	slices.SortFunc(moves, func(a, b Stretch) int { return a.First - b.First })
	return moves
}

func (s Slip) String() string { return fmt.Sprintf("%s should give %.10g", s.Text, s.True) }

func (t *Trace) held() []HeldDemo { return t.holding(t.Demo) }
