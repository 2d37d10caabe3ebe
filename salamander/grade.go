package salamander

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Grade finds the final answer of a model's output and compares it with gold, a bare answer or a
// whole solution. kind is "number", "choice" or "math", or empty to tell from gold.
func Grade(output, gold, kind string) (result.Verdict, error) {
	return Lab{}.grade(output, gold, kind, nil)
}

func (l Lab) grading() answer.Rules {
	l, _ = l.withUse()
	return answer.Rules{Field: l.AnswerField, Tolerance: l.Tolerance}
}

func (l Lab) grade(output, gold, kind string, choices []string) (result.Verdict, error) {
	g, err := answer.ParseGold(gold, kind, choices)
	if err != nil {
		return result.Verdict{}, err
	}
	g.Rules = l.grading()
	a, _ := g.Find(output, answer.Ending{})
	return result.Verdict{Answer: a.Text, Gold: g.Text, Correct: g.Accepts(a)}, nil
}

// GradeFile grades a file whose rows have "output", "gold", and optionally "kind" and "options",
// with the Lab's AnswerField and Tolerance. It asks no model.
func (l Lab) GradeFile(path string) (*result.Grades, error) {
	if err := l.grading().Check(); err != nil {
		return nil, err
	}
	file, err := dataset.ReadFile(path)
	if err != nil {
		return nil, err
	}
	records, err := dataset.Records(file.Text, file.Format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	g := &result.Grades{Header: result.NewHeader("grade"), AnswerField: l.AnswerField, Tolerance: l.Tolerance}
	right := 0
	for _, r := range records {
		v, err := l.gradeRecord(r)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, r.Line, err)
		}
		g.Rows = append(g.Rows, v)
		if v.Correct {
			right++
		} else if v.Answer == "" {
			g.Unanswered++
		}
	}
	g.Accuracy = float64(right) / float64(len(g.Rows))
	if g.Unanswered > 0 {
		hint := ""
		if l.AnswerField != "" {
			hint = fmt.Sprintf(" Only the field %q was read, as --answer-field asks.", l.AnswerField)
		}
		g.Warn("no-answer", "%d of %d outputs had no answer, and count as wrong.%s", g.Unanswered, len(g.Rows), hint)
	}
	return g, nil
}

func (l Lab) gradeRecord(r dataset.Record) (result.Verdict, error) {
	gold, choices, err := r.Gold()
	if err != nil {
		return result.Verdict{}, err
	}
	return l.grade(r.Text("output"), gold, strings.ToLower(r.Text("kind")), choices)
}
