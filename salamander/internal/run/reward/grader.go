package reward

import (
	"context"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// A Grader scores replies. It is safe for concurrent use, and may see a reply more than once.
type Grader interface {
	// Grade sends any request of its own to the backend, so that it is stored, capped and planned like the others.
	Grade(ctx context.Context, backend model.Backend, s Submission) (Mark, error)
}

// A Submission is a reply to a problem.
type Submission struct {
	Problem *sample.Problem
	Text    string
	Ending  answer.Ending
	// Base is what a built-in reward made of it. Only a [Custom] reward's grader has that.
	Base Outcome
}

// visible is the reply after any thinking, and before any new question.
func (s Submission) visible() string {
	from, thoughtEnded := s.Ending.Visible(s.Text)
	if !thoughtEnded {
		return ""
	}
	text := strings.TrimSpace(s.Text[from:])
	if s.Ending.Stop != "" {
		text, _, _ = strings.Cut(text, s.Ending.Stop)
	}
	return strings.TrimSpace(text)
}

// scored is the mark of a grader that reads all of the reply. The reply's end stands for its answer.
func (s Submission) scored(score float64) Mark {
	const longest = 60
	gist := []rune(strings.Join(strings.Fields(s.visible()), " "))
	if len(gist) > longest {
		gist = append([]rune("…"), gist[len(gist)-longest+1:]...)
	}
	return Mark{Score: score, Answer: answer.Answer{Text: string(gist)}}
}

// A Mark is a reply's score, and what was taken for its answer.
type Mark struct {
	Score  float64
	Answer answer.Answer
}

// Verdict is for a score from 0 to 1.
func (m Mark) Verdict() Verdict {
	v := Verdict{Answer: strings.Clone(m.Answer.Text), Correct: m.Score == 1} // the copy lets go of the reply's text
	if !v.Correct {
		v.Credit = m.Score
	}
	return v
}

// Func lets a function serve as a [Grader].
type Func func(Submission) (float64, error)

// Grade implements [Grader].
func (f Func) Grade(_ context.Context, _ model.Backend, s Submission) (Mark, error) {
	score, err := f(s)
	return s.scored(score), err
}

// BuiltIn is the grader that finds a reply's final answer, and compares it with the gold.
type BuiltIn answer.Rules

// Grade implements [Grader].
func (b BuiltIn) Grade(_ context.Context, _ model.Backend, s Submission) (Mark, error) {
	return b.mark(s), nil
}

func (b BuiltIn) mark(s Submission) Mark {
	if s.Problem.IsText { // the gold cannot be read, so the last line must end in it
		visible := s.visible()
		lastLine := visible[strings.LastIndex(visible, "\n")+1:]
		bare := func(text string) string { return " " + strings.ToLower(strings.Trim(text, ` .!*"'`)) }
		isRight := lastLine != "" && strings.HasSuffix(bare(lastLine), bare(s.Problem.Answer))
		return Mark{Score: stats.OneIf(isRight), Answer: answer.Answer{Text: lastLine}}
	}
	gold := s.Problem.Gold
	gold.Rules = answer.Rules(b)
	found, _ := gold.Find(s.Text, s.Ending)
	return Mark{Score: stats.OneIf(gold.Accepts(found)), Answer: found}
}

// Or returns the user's grader, or else the built-in one with some rules.
func Or(own Grader, rules answer.Rules) Grader {
	if own == nil {
		return BuiltIn(rules)
	}
	return own
}
