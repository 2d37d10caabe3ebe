package result

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Evaluation is the result of Lab.Evaluate.
type Evaluation struct {
	Header
	Run
	Accuracy float64 `json:"accuracy"` // the full demo's, from 0 to 1
	// Conditions are "demo", "whiteboard" and "no-demo", in that order.
	Conditions  []Condition `json:"conditions"`
	Evaluations int         `json:"evaluations"`
	// Next is the likely cost of attributing the demo on all the data. It is nil if the demo has no players.
	Next     *Forecast        `json:"next,omitempty"`
	Demo     *Demo            `json:"demo"`
	Problems []ProblemAnswers `json:"problems"` // in the data's order
}

// A Condition is the accuracy of one prompt.
type Condition struct {
	Name     string  `json:"name"`
	Accuracy float64 `json:"accuracy"`
	Interval
	// Difference is this accuracy less the first condition's, with a paired interval. That and the Decision are an
	// [Effect]'s, and the first condition has no decision.
	Difference         float64  `json:"difference"`
	DifferenceInterval Interval `json:"difference_interval"`
	Decision           string   `json:"decision,omitempty"`
	Changed            int      `json:"changed"` // problems whose verdict differs from the first condition's
}

// Change returns the difference from the first condition.
func (c Condition) Change() Change {
	return Change{Estimate: c.DifferenceInterval.Around(c.Difference), Decision: c.Decision}
}

// SetChange is the inverse of [Condition.Change].
func (c *Condition) SetChange(to Change) {
	c.Difference, c.DifferenceInterval, c.Decision = float64(to.Value), to.Interval, to.Decision
}

// ProblemAnswers are one problem's answers, one for each condition.
type ProblemAnswers struct {
	ID string `json:"id"`
	// Group, if other problems are related to this one, is the id of the first of them all.
	Group   string   `json:"group,omitempty"`
	Gold    string   `json:"gold"`
	Answers []string `json:"answers"`
	Correct []bool   `json:"correct"` // the score is 1
	// Scores is there if a grader gave any of the replies partial credit.
	Scores []float64 `json:"scores,omitempty"`
	// Unfinished is there if a cap cut off any of the replies.
	Unfinished []bool `json:"unfinished,omitempty"`
}

// Score is that of the i-th condition's reply, from 0 to 1.
func (p ProblemAnswers) Score(i int) float64 {
	if p.Scores != nil {
		return p.Scores[i]
	}
	return ProblemValues{Correct: p.Correct[i]}.Score()
}

// allHave reports whether each problem has an answer for each of n conditions.
func allHave(problems []ProblemAnswers, n int) bool {
	misfit := func(p ProblemAnswers) bool {
		return len(p.Correct) != n || len(p.Answers) != n || p.Scores != nil && len(p.Scores) != n
	}
	return !slices.ContainsFunc(problems, misfit)
}

// Check reports an evaluation whose parts do not fit each other.
func (e *Evaluation) Check() error {
	if len(e.Conditions) < 3 || !allHave(e.Problems, len(e.Conditions)) {
		return errors.New("the result does not have one answer for each condition and problem")
	}
	return e.Demo.Check()
}

func (e *Evaluation) held() []HeldDemo { return e.holding(e.Demo) }

// Finding states the result in plain sentences.
func (e *Evaluation) Finding() string { return FindingOf(e).String() }

func (e *Evaluation) find() Finding {
	whiteboard, noDemo := e.Conditions[1], e.Conditions[2]
	effect := func(removal Condition) string {
		return removal.Change().Side("hurt", "help", "are not shown to help or hurt")
	}
	var clauses []string
	if len(e.Demo.Shots) > 0 {
		clauses = append(clauses, "the worked examples "+effect(noDemo))
	}
	if len(clauses) == 0 || len(e.Demo.Expressions) > 0 && e.Demo.Noun() != "example" {
		clauses = append(clauses, "the "+e.Demo.Noun()+"s, taken together, "+effect(whiteboard))
	}
	return Finding{
		Headline: "On " + problems(len(e.Problems)) + ", " + strings.Join(clauses, "; ") + ".",
		Detail: fmt.Sprintf("The prompt scores %.0f%%, %.0f%% without its %ss, and %.0f%% with no examples.",
			100*e.Accuracy, 100*whiteboard.Accuracy, e.Demo.Noun(), 100*noDemo.Accuracy),
	}
}
