// Package refine proposes edits of a demo, and races them against each other.
// A Judge measures the demos, so the search knows nothing of servers or storage.
package refine

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Judge measures demos for a search.
type Judge interface {
	// Values attributes a demo. ValuesCost is the number of requests that takes, or 0 if it cannot be done.
	Values(context.Context, *prompt.Demo) (Values, error)
	ValuesCost(*prompt.Demo) int
	// Answers puts the original and some edited demos to the same problems.
	Answers(ctx context.Context, step string, problems []sample.Problem, edited ...*prompt.Demo) (Answers, error)
	// Write has the model do a task as a guide's shots show it. The text is empty if the model cannot.
	Write(ctx context.Context, guide *prompt.Demo, task string) (string, error)
	// Affords reports whether the search may still send so many requests.
	Affords(requests int) bool
}

// Values are what a demo's players are worth.
type Values struct {
	Problems int
	// Players have the intervals that edits are proposed by, and Decisions those that are reported.
	Players   []stats.Estimate
	Decisions []sequential.Player
}

// Answers are the verdicts on the problems that every demo has answered.
type Answers struct {
	Problems []sample.Problem
	Original accuracy.Column
	Edited   []accuracy.Column
}

// A Search looks for the best edit of one demo.
type Search struct {
	Original *prompt.Demo
	// MaxLoss, if not 0, asks for the shortest demo that loses no more accuracy, and not for the most accurate.
	MaxLoss float64
	// ByDecisions proposes only what the decisions call for.
	ByDecisions bool
	// Pool has shots to swap in.
	Pool []sample.Shot
	// Problems are those for choosing.
	Problems []sample.Problem
	Judge    Judge
	Warn     notice.Warn

	// Tried has every candidate so far, in the order in which they were proposed.
	Tried []*Tried
}

// Tried is a candidate's showing on the problems for choosing.
type Tried struct {
	Name     string
	Problems int            // before it was dropped
	Gain     stats.Estimate // over the original
	Fate     string
}

// Fates of a candidate. One that is rejected has the reason instead.
const (
	notNeeded = "not needed"
	dropped   = "dropped"
	lost      = "lost"
	won       = "won"
)

// WantsShorter reports whether the goal is a shorter demo.
func (s *Search) WantsShorter() bool { return s.MaxLoss > 0 }

// Run returns the best candidate, which may still be worse than the original.
func (s *Search) Run(ctx context.Context) (*Candidate, error) {
	search := s.mostAccurate
	if s.WantsShorter() {
		search = s.shortest
	}
	winner, err := search(ctx)
	if err != nil {
		return nil, err
	}
	winner.tried.Fate = won
	return winner, nil
}

func (s *Search) mostAccurate(ctx context.Context) (*Candidate, error) {
	v, err := s.values(ctx, s.Original)
	if err != nil {
		return nil, err
	}
	if s.ByDecisions {
		return s.race(ctx, s.proposeByDecisions(v))
	}
	candidates, err := s.propose(ctx, v)
	if err != nil {
		return nil, err
	}
	return s.race(ctx, candidates)
}

// values have the word for their players too.
type values struct {
	Values
	noun string
}

func (s *Search) values(ctx context.Context, d *prompt.Demo) (values, error) {
	v, err := s.Judge.Values(ctx, d)
	return values{v, prompt.Noun(d.Kind)}, err
}

// lowestFirst lists the players by their means.
func (v values) lowestFirst() []int {
	return lists.Order(len(v.Players), func(i, j int) int { return cmp.Compare(v.Players[i].Value, v.Players[j].Value) })
}

func (v values) evidence(player int) string {
	p := v.Decisions[player]
	interval := ""
	if !math.IsNaN(p.Low) { // one problem gives none
		interval = fmt.Sprintf(" (%+.3f to %+.3f)", p.Low, p.High)
	}
	return fmt.Sprintf("The %s's value is %+.3f%s on %s: %s.",
		v.noun, p.Mean, interval, words.Count(v.Problems, "problem"), p.Decision)
}
