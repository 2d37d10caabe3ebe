// Package reward turns a model's replies to one problem into a number.
// Each reward is one file: the requests that it needs, and its value from their replies.
// It knows nothing of coalitions or of servers.
package reward

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// table has every built-in reward. A changed formula gets a new name.
var table = []*Reward{
	Correct,
	Confidence,
	Logprob,
	Logit,
	Likelihood,
}

// Defaults are the rewards that "auto" may stand for, the better first.
var Defaults = []*Reward{Confidence, Correct}

// A Reward is one way to score a prompt on a problem.
type Reward struct {
	Name string
	// Evaluate asks for what it needs. It may be called from many goroutines, and more than once for a question.
	Evaluate func(context.Context, model.Backend, Question) (Result, error)

	// Supports reports whether a model can give this reward. Needs says what that takes, for an error.
	Supports func(model.Abilities) bool
	Needs    string

	Bounded         bool // it lies from 0 to 1
	Inverted        bool // a wrong answer scores above a right one
	ScoresText      bool // it scores a given text, so it gives no verdict and may need another API
	NeedsServer     bool // batch files cannot give it
	IgnoresLogprobs bool // its requests need not ask for them
}

// A Question is a problem as it is put to a model.
type Question struct {
	Problem *sample.Problem
	Request model.Request // generates the model's solution
	Model   model.Abilities
	Grader  Grader // nil for the built-in one
	// Stop is how the demo opens a new question, and Gap the space that the prompt leaves for the reply to start with.
	Stop, Gap string
}

// An Outcome is what a study keeps of an evaluation. It is small, since a run holds many.
type Outcome struct {
	Value  float64
	Graded bool // false for a scored text, which has no Verdict
	Verdict
}

// A Verdict is what the grader made of a reply. Its JSON is part of the stored format.
type Verdict struct {
	Answer       string  `json:"answer"`
	Correct      bool    `json:"correct,omitempty"` // its score is 1
	Credit       float64 `json:"credit,omitempty"`  // its score, if that is less
	Truncated    bool    `json:"truncated,omitempty"`
	Looping      bool    `json:"looping,omitempty"` // it was cut off for repeating itself
	PromptTokens int32   `json:"prompt_tokens,omitempty"`
}

// Score is the reply's accuracy, from 0 to 1. Only a user's grader gives anything between.
func (v Verdict) Score() float64 { return max(stats.OneIf(v.Correct), v.Credit) }

// Unfinished reports a reply that a cap cut off before it was right, so that it might yet have been.
func (v Verdict) Unfinished() bool { return v.Truncated && !v.Looping && !v.Correct }

// A Result is an outcome with the text of its reply.
type Result struct {
	Outcome
	Text string
}

// Names lists the built-in rewards.
func Names() []string { return lists.Map(table, func(r *Reward) string { return r.Name }) }

// Supported lists the rewards that a model can give.
func Supported(a model.Abilities) []string {
	return lists.Filter(Names(), func(name string) bool { return Named(name).Supports(a) })
}

// Check accepts the name of a built-in reward, "auto", or none.
func Check(name string) error {
	return option.OneOf("--reward", name, append([]string{option.Auto}, Names()...)...)
}

// Named returns the built-in reward of that name. For any other name it has no traits, and cannot evaluate.
func Named(name string) *Reward {
	for _, r := range table {
		if r.Name == name {
			return r
		}
	}
	return &Reward{Name: name}
}

// Choose returns the reward of a name that [Check] accepts, if the model can give it.
func Choose(name string, a model.Abilities, problems []sample.Problem, warn notice.Warn) (*Reward, error) {
	if option.WithoutAuto(name) == "" {
		if Confidence.Supports(a) {
			return Confidence, nil
		}
		return Correct, nil
	}
	r := Named(name)
	if !r.Supports(a) {
		return nil, fmt.Errorf("%w: --reward %s needs %s; this endpoint supports %s",
			errors.ErrUnsupported, name, r.Needs, strings.Join(Supported(a), ", "))
	}
	if r.Inverted {
		warn("logprob-sign", "With %s, a right answer scores below a wrong one's 0, "+
			"so helpful parts come out negative. confidence has the intended sign.", name)
	}
	return r, r.Suits(problems)
}

// CheckSign is for a study that acts on the signs of values. It refuses a reward that has them the wrong way round.
func CheckSign(name string) error {
	if Named(name).Inverted {
		return option.Bad("--reward %s scores a wrong answer above a right one, so nothing can be decided by it; "+
			"--reward confidence uses the same replies", name)
	}
	return nil
}

// Suits refuses a problem that has no text for the reward to score. Its bare answer would do as one,
// but a demo that teaches the model to show its working would then seem to hurt.
func (r *Reward) Suits(problems []sample.Problem) error {
	i := slices.IndexFunc(problems, func(p sample.Problem) bool { return p.Solution == "" })
	if !r.ScoresText || i < 0 {
		return nil
	}
	return option.Bad("--reward %s scores each problem's written solution, and problem %s has none; "+
		"name that field with --columns solution=FIELD, or use another reward", r.Name, problems[i].ID)
}
