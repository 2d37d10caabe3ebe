package salamander

import (
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/trace"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
)

// A Trace is the result of [Lab.Trace]. For one problem it is that problem's [Solution]. Else it has Traces.
type Trace struct {
	Header
	Run
	Demo *Demo `json:"demo,omitempty"` // nil if the problems were asked on their own
	// These are as in [TraceOptions], with the defaults filled in.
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

// A Change is in the chance of a right answer. It is undefined if a prefix has no rollouts.
// Its interval is the one that the decision rests on, and all of a run's hold together 95 times in 100.
type Change struct {
	Value Float `json:"value"`
	Interval
	Decision string `json:"decision"` // [Helps], [Hurts], [Negligible] or [Open]
}

// A Step is a part of a solution, with the change that it made.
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

func traceOf(r *trace.Rules, found *trace.Found) *Trace {
	t := &Trace{
		Players:            r.Cut,
		Within:             r.Goal.Within,
		EveryStep:          r.Goal.Even,
		Rollouts:           r.Goal.Most,
		Given:              r.Text != "",
		RolloutTemperature: r.Temperature,
	}
	solutions := []Solution{}
	slices.SortFunc(found.Solutions, func(a, b *trace.Solution) int { return a.Problem.Row - b.Problem.Row })
	for _, s := range found.Solutions {
		t.Evaluations += s.Rollouts()
		solutions = append(solutions, solutionOf(s, found.Goal))
	}
	if r.OnlyWrong {
		t.Traces = solutions
	} else {
		t.Solution = solutions[0]
	}
	return t
}

func solutionOf(found *trace.Solution, goal changepoint.Goal) Solution {
	p := found.Problem
	s := Solution{Problem: p.ID, Question: p.Question, Gold: p.Gold.Text, Steps: []Step{}, Stretches: []Stretch{}}
	s.Text, s.Answer, s.Correct = found.Text, found.Answer, found.Correct
	s.Truncated = found.Truncated
	s.Unfinished = !found.Finished
	if len(found.Steps) == 0 {
		return s
	}
	shown := goal.Judge(found.Counts)
	for i, span := range found.Steps {
		step := Step{Text: s.Text[span.Start:span.End], Start: span.Start, End: span.End, Change: changeOf(shown.Steps[i])}
		if isStump := found.Truncated && found.Ending() == "" && i == len(found.Steps)-1; !isStump {
			step.FalseArithmetic, step.Unchecked = checkArithmetic(step.Text)
		}
		s.Steps = append(s.Steps, step)
	}
	if !found.Truncated {
		s.FinalSlips, _ = checkArithmetic(found.Ending())
	}
	s.Stretches = append(s.Stretches, lists.Map(shown.Stretches, stretchOf)...)
	for i, smoothed := range goal.Smooth(found.Counts) {
		c := found.Counts[i]
		prefix := Prefix{Rollouts: c.Rollouts, Right: c.Right, Truncated: found.CutOff[i], Smoothed: smoothed}
		prefix.Chance = estimate(stats.Proportion(c.Right, c.Rollouts))
		prefix.Continuations = []Continuation{}
		for _, e := range found.Examples[i] {
			prefix.Continuations = append(prefix.Continuations, Continuation{e.Text, e.Answer, e.Correct})
		}
		s.Prefixes = append(s.Prefixes, prefix)
	}
	if fall, fell := trace.Fall(shown); fell && !s.Correct {
		s.WentWrong = new(stretchOf(fall))
	}
	return s
}

func checkArithmetic(text string) (slips []Slip, unchecked int) {
	found := arith.Check(text)
	for _, slip := range found.Slips {
		slips = append(slips, Slip(slip))
	}
	return slips, found.Unchecked
}

func changeOf(c changepoint.Change) Change {
	return Change{Float(c.Value), Interval{Float(c.Low), Float(c.High)}, string(c.Decision)}
}

func stretchOf(c changepoint.Change) Stretch { return Stretch{c.From + 1, c.To, changeOf(c)} }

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
