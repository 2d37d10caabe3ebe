package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
)

// ErrNothingRight matches the error of [Model.NothingRight].
var ErrNothingRight = errors.New("no reply was right")

// NothingRight is the error of a study in which no prompt has got anything right. It shows the stored reply to a
// trial, how that was read, and the likely remedy.
func (m *Model) NothingRight(ctx context.Context, t Trial, p *sample.Problem) error {
	const longest = 300 // of the reply's last characters
	got, _ := m.Prompter.Evaluate(context.WithoutCancel(ctx), m.Cache.Stored(), t, p)
	text := []rune(strings.TrimSpace(got.Text))
	if len(text) > longest {
		text = append([]rune("…"), text[len(text)-longest:]...)
	}
	reading := "No answer was found in it."
	if m.Prompter.Grader != nil {
		reading = "The grader gave it 0."
	} else if got.Answer != "" {
		reading = fmt.Sprintf("That was read as %q.", got.Answer)
	}
	err := fmt.Errorf("none of %d replies was right, with the whole prompt or less of it, so nothing can be learnt.\n"+
		"Problem %s has the answer %q, and the model replied %q. %s\n%s",
		m.Tally.Graded, p.ID, p.Gold.Text, string(text), reading, m.remedy(got, p))
	return notice.Mark(err, ErrNothingRight)
}

func (m *Model) remedy(got reward.Result, p *sample.Problem) string {
	var object map[string]any
	given, badGiven := strconv.ParseFloat(got.Answer, 64)
	gold, badGold := strconv.ParseFloat(p.Gold.Text, 64)
	switch t := m.Tally; {
	case 2*t.Truncated > t.Graded:
		return "Most replies were cut off. " + m.moreRoom()
	case m.Prompter.Grader != nil:
		return "If that deserves a score above 0, check the grader. Otherwise try easier problems, or a stronger model."
	case m.Prompter.Base.Grading.Field != "" && got.Answer == "":
		return "Check --answer-field, which names the only field that is read."
	case json.Unmarshal([]byte(got.Text), &object) == nil && m.Prompter.Base.Grading.Field == "":
		return "Name the field that holds the answer with --answer-field."
	case 2*t.Unanswered > t.Graded && !m.Prompter.Model.Chat:
		return "Instruction-tuned models often need --api chat."
	case 2*t.Unanswered > t.Graded:
		return "Ask for a final answer in the prompt or with --system, as in “End with: The answer is N.”"
	case badGiven == nil && badGold == nil && math.Abs(given-gold) < 0.01*math.Abs(gold):
		return "If rounding is no mistake, allow for it with --tolerance."
	}
	return "If the problem's answer comes from the wrong field, name the right one with --columns answer=FIELD. " +
		"Otherwise try easier problems, a stronger model, or --reward likelihood."
}
