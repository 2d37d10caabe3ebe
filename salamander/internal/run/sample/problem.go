package sample

import (
	"errors"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Problem is a row of a data set, ready to grade.
type Problem struct {
	dataset.Problem
	Row    int // its place in the data, from 0
	Gold   answer.Gold
	IsText bool // its answer is no number or option

	asked string // its question, and any other fields that the demos send
}

// parseGold readies the problem for grading. With anyAnswer, an answer that is no number or option stays text.
func (p *Problem) parseGold(anyAnswer bool) error {
	gold, err := answer.ParseGold(p.Answer, "", p.Choices)
	switch {
	case err == nil:
		p.Gold = gold
	case anyAnswer:
		p.Gold.Text = p.Answer
		p.IsText = true
	default:
		return err
	}
	if strings.TrimSpace(p.Question) == "" {
		return errors.New("it has no question")
	}
	return nil
}

// IDs returns the problems' ids.
func IDs(problems []Problem) []string {
	return lists.Map(problems, func(p Problem) string { return p.ID })
}

// InDataOrder returns a copy of the problems, in the order that the data has them.
func InDataOrder(problems []Problem) []Problem {
	return slices.SortedFunc(slices.Values(problems), func(a, b Problem) int { return a.Row - b.Row })
}

// fold drops case and spacing.
func fold(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }

// wording is the same for problems that differ only in case and spacing.
func (p Problem) wording() string { return fold(p.asked + strings.Join(p.Choices, "")) }

// IsShot reports whether a problem is a shot of any of the demos.
// It ignores case, spacing and the options that follow a shot's question.
func IsShot(p dataset.Problem, demos ...*prompt.Demo) bool {
	question := fold(p.Question)
	for _, d := range demos {
		for _, shot := range d.Shots {
			rest, matches := strings.CutPrefix(fold(d.Slice(shot.Question)), question)
			if matches && (rest == "" || len(p.Choices) > 0 && strings.Contains(rest, fold(p.Choices[0]))) {
				return true
			}
		}
	}
	return false
}

// LeavesOutShot is [IsShot], with a warning that the problem is left out if it is one.
func LeavesOutShot(p dataset.Problem, warn notice.Warn, demos ...*prompt.Demo) bool {
	if !IsShot(p, demos...) {
		return false
	}
	warn("shot-in-data", "Problem %s is also an example in the prompt, so it was left out.", p.ID)
	return true
}

// withoutRepeats drops the problems that come earlier, or are among seen, under another id.
// They would get the same replies, and so make intervals too narrow.
func withoutRepeats(problems, seen []Problem) []Problem {
	asked := map[string]bool{}
	for _, p := range seen {
		asked[p.wording()] = true
	}
	var distinct []Problem
	for _, p := range problems {
		wording := p.wording()
		if !asked[wording] {
			distinct = append(distinct, p)
		}
		asked[wording] = true
	}
	return distinct
}
