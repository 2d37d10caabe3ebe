package salamander

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Grade finds the final answer of a model's output and compares it with gold, a bare answer or a
// whole solution. kind is "number", "choice" or "math", or empty to tell from gold.
func Grade(output, gold, kind string) (result.Verdict, error) {
	g, err := answer.ParseGold(gold, kind, nil)
	if err != nil {
		return result.Verdict{}, err
	}
	s := reward.Submission{Problem: &sample.Problem{Gold: g}, Text: output}
	mark, err := reward.BuiltIn(Lab{}.grading()).Grade(context.Background(), nil, s)
	return verdictOf(s, &mark), err
}

func (l Lab) grading() answer.Rules {
	l, _ = l.withUse()
	return answer.Rules{Field: l.AnswerField, Tolerance: l.Tolerance}
}

// verdictOf takes a nil mark for a reply that a judge failed on.
func verdictOf(s reward.Submission, mark *reward.Mark) result.Verdict {
	v := result.Verdict{Gold: s.Problem.Gold.Text, Score: result.NaN()}
	if mark != nil {
		v.Answer, v.Correct, v.Score = mark.Answer.Text, mark.Score == 1, result.Float(mark.Score)
	}
	return v
}

// GradeFile is [Lab.GradeFileContext] with no context.
func (l Lab) GradeFile(path string) (*result.Grades, error) {
	return l.GradeFileContext(context.Background(), path)
}

// GradeFileContext grades a file whose rows have "output" and "gold", and optionally "kind" and "options".
// With a Grader or a Judge, only "output" is needed. It asks no model but the judge.
func (l Lab) GradeFileContext(ctx context.Context, path string) (*result.Grades, error) {
	s := l.newSession()
	ctx, end := s.begin(ctx)
	defer end()
	if err := s.lab.checkGrading(); err != nil {
		return nil, err
	}
	outputs, err := s.readOutputs(path)
	if err != nil {
		return nil, err
	}
	if err := s.readyGrader(); err != nil {
		return nil, err
	}
	if s.lab.Judge != "" {
		if err := s.open(ctx); err != nil {
			return nil, err
		}
		if err := s.connectJudge(ctx); err != nil {
			return nil, err
		}
	}
	s.grading.Grader = reward.Or(s.grading.Grader, s.lab.grading())
	marks, err := s.GradeAll(ctx, s.grading, outputs)
	if err := cmp.Or(err, s.command.Close(), s.Confirm(ctx)); err != nil {
		return nil, err
	}
	if s.Planning {
		return nil, l.planner.price(ctx, s, s.grading.Judge, func(p *Plan) {
			p.Study, p.Data = "grade", result.Sample{Name: path, Total: len(outputs), Used: len(outputs)}
		})
	}
	return s.grades(outputs, marks), nil
}

func (s *session) grades(outputs []reward.Submission, marks []*reward.Mark) *result.Grades {
	l := s.lab
	g := &result.Grades{Header: s.Header("grade"), AnswerField: l.AnswerField, Tolerance: l.Tolerance}
	g.Grader = s.grading.Record
	scored := 0
	for k, mark := range marks {
		g.Rows = append(g.Rows, verdictOf(outputs[k], mark))
		if mark == nil {
			continue
		}
		scored++
		g.Accuracy += mark.Score
		if mark.Score == 0 && mark.Answer.Text == "" {
			g.Unanswered++
		}
	}
	g.Accuracy /= float64(scored)
	if g.Unanswered > 0 {
		hint := ""
		if l.AnswerField != "" {
			hint = fmt.Sprintf(" Only the field %q was read, as --answer-field asks.", l.AnswerField)
		}
		g.Warn("no-answer", "%d of %d outputs had no answer, and count as wrong.%s", g.Unanswered, len(g.Rows), hint)
	}
	return g
}

// readOutputs also gives the session the rows as its problems.
func (s *session) readOutputs(path string) ([]reward.Submission, error) {
	file, err := dataset.ReadFile(path)
	if err != nil {
		return nil, err
	}
	records, err := dataset.Records(file.Text, file.Format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	outputs, anyGold := make([]reward.Submission, len(records)), s.lab.hasGrader()
	for i, r := range records {
		p, err := problemOfOutput(r, anyGold)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, r.Line, err)
		}
		p.ID = cmp.Or(r.Text("id"), strconv.Itoa(i+1))
		outputs[i] = reward.Submission{Problem: p, Text: r.Text("output")}
		s.asking.Problems = append(s.asking.Problems, p.Problem)
	}
	return outputs, nil
}

// problemOfOutput leaves the record's output and gold as text, if they were a list, an object or a boolean.
func problemOfOutput(r dataset.Record, anyGold bool) (p *sample.Problem, err error) {
	p = &sample.Problem{Problem: dataset.Problem{Question: r.Text("question"), Fields: r.Written()}}
	for _, name := range []string{"output", "gold"} {
		if _, isText := r.Fields[name].(string); !isText && r.Fields[name] != nil && r.Text(name) == "" {
			text, _ := result.Marshal(r.Fields[name], "") // it was read from JSON or the like
			r.Fields[name] = string(text)
		}
	}
	if _, hasOutput := r.Fields["output"]; hasOutput && anyGold {
		p.Answer = r.Text("gold")
		p.Gold.Text = p.Answer
		return p, nil
	}
	if p.Answer, p.Choices, err = r.Gold(); err != nil {
		return nil, err
	}
	p.Gold, err = answer.ParseGold(p.Answer, strings.ToLower(r.Text("kind")), p.Choices)
	return p, err
}
