package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
)

// A Solution is a traced reply.
type Solution struct {
	Problem, Answer, Gold string
	Correct, Unfinished   bool
	Steps                 []string
	Slips                 map[int]string      // by step from 1, such as "7 * 2 = 15 should give 14"
	Counts                []changepoint.Count // for each prefix

	FinalSlip string // after the last step
	Moves     []Move // in order
	WentWrong *Move
}

// A Move is a step or a stretch that was shown to help or hurt. Steps count from 1.
type Move struct {
	First, Last int
	Decision    sequential.Decision
}

func (s Solution) String() string {
	sentences := []string{s.verdict()}
	switch {
	case len(s.Steps) == 0:
		return sentences[0] + " It has no steps to trace."
	case s.WentWrong != nil:
		sentences = append(sentences, "It went wrong "+s.describe(*s.WentWrong))
	case len(s.Moves) == 0:
		sentences = append(sentences, s.noMove())
	}
	const mostNamed = 3
	others := lists.Filter(s.Moves, func(m Move) bool { return s.WentWrong == nil || m != *s.WentWrong })
	for _, m := range lists.First(others, mostNamed) {
		verb := "rose"
		if m.Decision == sequential.Hurts {
			verb = "fell"
		}
		sentences = append(sentences, "The chance of a right answer "+verb+" "+s.describe(m))
	}
	if more := len(others) - mostNamed; more > 0 {
		sentences = append(sentences, fmt.Sprintf("It moved at %s more.", words.Count(more, "place")))
	}
	if late := s.lateLoss(); late != "" && s.WentWrong == nil {
		sentences = append(sentences, late)
	}
	if s.FinalSlip != "" {
		sentences = append(sentences, "The arithmetic of its last line is false: "+s.FinalSlip+".")
	}
	if s.Unfinished {
		sentences = append(sentences, "The search was cut short, so other steps may matter.")
	}
	return strings.Join(sentences, " ")
}

func (s Solution) verdict() string {
	switch {
	case s.Correct:
		return fmt.Sprintf("The solution of problem %s is right.", s.Problem)
	case s.Answer == "":
		return fmt.Sprintf("The solution of problem %s gives no answer.", s.Problem)
	}
	return fmt.Sprintf("The solution of problem %s is wrong: it gives %s, not %s.", s.Problem, s.Answer, s.Gold)
}

func (s Solution) describe(m Move) string {
	where := fmt.Sprintf("somewhere in steps %d to %d", m.First, m.Last)
	if m.First == m.Last {
		where = fmt.Sprintf("at step %d (%s)", m.First, words.Excerpt(s.Steps[m.First-1]))
	}
	text := fmt.Sprintf("%s: %s continuations were right before it, and %s after.",
		where, outOf(s.Counts[m.First-1]), outOf(s.Counts[m.Last]))
	if step, slipped := s.slipIn(m); slipped && m.Decision == sequential.Hurts {
		text += fmt.Sprintf(" The arithmetic of step %d is false: %s.", step, s.Slips[step])
	}
	return text
}

// lateLoss is for a wrong solution whose steps mostly lead to a right answer, and is empty for any other.
func (s Solution) lateLoss() string {
	const enough, mostly = 8, 0.75
	last := s.Counts[len(s.Steps)]
	if s.Correct || s.Answer == "" || last.Rollouts < enough || last.Share() < mostly {
		return ""
	}
	return fmt.Sprintf("With %s right after the last step, the answer was lost in the line that states it.", outOf(last))
}

func (s Solution) slipIn(m Move) (step int, found bool) {
	for step := m.First; step <= m.Last; step++ {
		if s.Slips[step] != "" {
			return step, true
		}
	}
	return 0, false
}

func (s Solution) noMove() string {
	first, last := s.Counts[0], s.Counts[len(s.Steps)]
	if first.Rollouts == 0 || last.Rollouts == 0 {
		return "No step is yet shown to move the chance of a right answer."
	}
	return fmt.Sprintf("No step is shown to move the chance of a right answer: %s continuations were right "+
		"before the first step, and %s after the last.", outOf(first), outOf(last))
}

func outOf(c changepoint.Count) string { return fmt.Sprintf("%d of %d", c.Right, c.Rollouts) }

// Mistakes are the wrong solutions among some problems.
type Mistakes struct {
	Problems  int
	Solutions []Solution
}

func (m Mistakes) String() string {
	if len(m.Solutions) == 0 {
		return fmt.Sprintf("The model was wrong on none of %s, so there is no mistake to trace.", problems(m.Problems))
	}
	text := fmt.Sprintf("The model was wrong on %d of %s.", len(m.Solutions), problems(m.Problems))
	located := lists.Filter(m.Solutions, func(s Solution) bool { return s.WentWrong != nil })
	slips := count(located, func(s Solution) bool {
		_, slipped := s.slipIn(*s.WentWrong)
		return slipped
	})
	if len(located) == 0 {
		text += " In none of those is a step shown to have lost the answer."
	} else {
		text += fmt.Sprintf(" The trace shows where in %d of those, and finds false arithmetic there in %s.",
			len(located), noneOr(slips))
	}
	if slices.ContainsFunc(m.Solutions, func(s Solution) bool { return s.Unfinished }) {
		text += " The search was cut short, so it may find more."
	}
	return text
}

func noneOr(n int) string {
	if n == 0 {
		return "none"
	}
	return fmt.Sprint(n)
}
