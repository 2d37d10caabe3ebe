package result

import (
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// Finding states the result in plain sentences.
func (t *Trace) Finding() string { return FindingOf(t).String() }

func (t *Trace) find() Finding {
	if t.Traces == nil {
		return Finding{Headline: t.outcome(), Detail: t.detail()}
	}
	tried := problems(t.Data.Used)
	if len(t.Traces) == 0 {
		return Finding{Headline: fmt.Sprintf("The model was wrong on none of %s, so there is no mistake to trace.", tried)}
	}
	located := lists.Filter(t.Traces, func(s Solution) bool { return s.WentWrong != nil })
	slips := count(located, func(s Solution) bool {
		_, slipped := s.slipIn(*s.WentWrong)
		return slipped
	})
	detail := "In none of those is a step shown to have lost the answer."
	if located != nil {
		detail = fmt.Sprintf("The trace shows where in %d of those, and finds false arithmetic there in %s.",
			len(located), noneOr(slips))
	}
	if slices.ContainsFunc(t.Traces, func(s Solution) bool { return s.Unfinished }) {
		detail += " The search was cut short, so it may find more."
	}
	return Finding{Headline: fmt.Sprintf("The model was wrong on %d of %s.", len(t.Traces), tried), Detail: detail}
}

func (s Solution) detail() string {
	var said []string
	moves := s.Moves()
	switch {
	case len(s.Steps) == 0:
		return "It has no steps to trace."
	case s.WentWrong != nil:
		said = append(said, "It went wrong "+s.describe(*s.WentWrong))
	case len(moves) == 0:
		said = append(said, s.noMove())
	}
	const mostNamed = 3
	others := lists.Filter(moves, func(m Stretch) bool { return s.WentWrong == nil || m.First != s.WentWrong.First })
	for _, m := range lists.First(others, mostNamed) {
		verb := "rose"
		if m.Decision == Hurts {
			verb = "fell"
		}
		said = append(said, "The chance of a right answer "+verb+" "+s.describe(m))
	}
	if more := len(others) - mostNamed; more > 0 {
		said = append(said, fmt.Sprintf("It moved at %s more.", words.Count(more, "place")))
	}
	if late := s.lateLoss(); late != "" && s.WentWrong == nil {
		said = append(said, late)
	}
	if s.FinalSlips != nil {
		said = append(said, "The arithmetic of its last line is false: "+listed(s.FinalSlips)+".")
	}
	if s.Unfinished {
		said = append(said, "The search was cut short, so other steps may matter.")
	}
	return sentences(said...)
}

func (s Solution) outcome() string {
	switch {
	case s.Correct:
		return fmt.Sprintf("The solution of problem %s is right.", s.Problem)
	case s.Answer == "":
		return fmt.Sprintf("The solution of problem %s gives no answer.", s.Problem)
	}
	return fmt.Sprintf("The solution of problem %s is wrong: it gives %s, not %s.", s.Problem, s.Answer, s.Gold)
}

func (s Solution) describe(m Stretch) string {
	where := fmt.Sprintf("somewhere in steps %d to %d", m.First, m.Last)
	if m.First == m.Last {
		where = fmt.Sprintf("at step %d (%s)", m.First, words.Excerpt(s.Steps[m.First-1].Text))
	}
	text := fmt.Sprintf("%s: %s continuations were right before it, and %s after.",
		where, outOf(s.Prefixes[m.First-1]), outOf(s.Prefixes[m.Last]))
	if step, slipped := s.slipIn(m); slipped && m.Decision == Hurts {
		text += fmt.Sprintf(" The arithmetic of step %d is false: %s.", step, listed(s.Steps[step-1].FalseArithmetic))
	}
	return text
}

// lateLoss is for a wrong solution whose steps mostly lead to a right answer, and is empty for any other.
func (s Solution) lateLoss() string {
	const enough, mostly = 8, 0.75
	last := s.Prefixes[len(s.Steps)]
	if s.Correct || s.Answer == "" || last.Rollouts < enough || last.Chance.Value < mostly {
		return ""
	}
	return fmt.Sprintf("With %s right after the last step, the answer was lost in the line that states it.", outOf(last))
}

func (s Solution) slipIn(m Stretch) (step int, found bool) {
	for step := m.First; step <= m.Last; step++ {
		if s.Steps[step-1].FalseArithmetic != nil {
			return step, true
		}
	}
	return 0, false
}

func (s Solution) noMove() string {
	first, last := s.Prefixes[0], s.Prefixes[len(s.Steps)]
	if first.Rollouts == 0 || last.Rollouts == 0 {
		return "No step is yet shown to move the chance of a right answer."
	}
	return fmt.Sprintf("No step is shown to move the chance of a right answer: %s continuations were right "+
		"before the first step, and %s after the last.", outOf(first), outOf(last))
}

func outOf(p Prefix) string { return fmt.Sprintf("%d of %d", p.Right, p.Rollouts) }

func noneOr(n int) string {
	if n == 0 {
		return "none"
	}
	return fmt.Sprint(n)
}

func listed(slips []Slip) string { return words.List(lists.Map(slips, Slip.String)) }
