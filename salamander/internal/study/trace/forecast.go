package trace

import (
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
)

// Left implements [run.Search].
func (s *search) Left() notice.Progress {
	if !s.searching {
		return notice.Progress{Total: int64(len(s.round))}
	}
	return notice.Progress{Total: int64(s.inHand().Likely)}
}

// Outlook implements [run.Search].
func (s *search) Outlook(m *run.Model, missing int) run.Outlook {
	o := s.inHand()
	longest := 0 // of a prefix, in tokens
	for _, one := range s.solutions {
		longest = max(longest, len(one.Text))
	}
	if !s.searching {
		// A solution has no more steps than tokens.
		longest = max(longest, m.Prompter.Base.MostCompletionTokens(), m.Prompter.Base.Ceiling)
		unsolved := len(s.Sample.Problems) - s.solved
		low, likely, high := s.guess(m, unsolved)
		o.Low, o.Likely, o.High = o.Low+missing+low, o.Likely+missing+likely, o.High+missing+high
		o.Most += missing + unsolved*s.Goal.Bound(longest)
		o.Continues = true
	}
	o.Dearest = m.Prompter.LongestRequest(s.Demo, s.Sample.Problems)
	o.Dearest.Given, o.Dearest.NoLogprobs = strings.Repeat(" ", longest), true
	return o
}

// inHand is the number of rollouts that the solutions in hand have left.
func (s *search) inHand() (o run.Outlook) {
	for _, one := range lists.Filter(s.solutions, (*solution).isOpen) {
		spent, most := one.rollouts(), s.Goal.Bound(len(one.Steps))
		fewest, greatest := s.costRange(len(one.Steps))
		room := max(0, most-spent)
		o.Low += max(0, fewest-spent)
		// A search that has outrun its forecast is a hard one, and seldom about to end.
		o.Likely += min(room, max(s.Goal.Likely(len(one.Steps))-spent, spent/3))
		o.High += max(0, min(most, max(greatest, 3*spent))-spent)
		o.Most += room
	}
	return o
}

// A search takes from and to so many times its forecast.
const easiest, hardest = 0.4, 6.0

// costRange is that of the rollouts of a solution with so many steps.
func (s *search) costRange(steps int) (low, high int) {
	likely, most := float64(s.Goal.Likely(steps)), s.Goal.Bound(steps)
	if s.Goal.Even {
		return most, most
	}
	return int(easiest * likely), min(most, int(hardest*likely))
}

// guess is the number of rollouts that solutions which are not yet written will take.
func (s *search) guess(m *run.Model, unsolved int) (low, likely, high int) {
	const tokensInStep = 25
	steps := func(tokens float64) int { return max(1, int(tokens/tokensInStep)) }
	length := m.GuessLength()
	longest := min(length.Range.High, float64(max(m.Prompter.Base.MostCompletionTokens(), m.Prompter.Base.Ceiling)))
	low, _ = s.costRange(steps(length.Range.Low))
	likely = s.Goal.Likely(steps(length.Completion))
	_, high = s.costRange(steps(longest))
	if s.OnlyWrong { // the model may get all right, or none
		return 0, int(math.Ceil(float64(unsolved)/2)) * likely, unsolved * high
	}
	return unsolved * low, unsolved * likely, unsolved * high
}
