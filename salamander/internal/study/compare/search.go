package compare

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A search is the [run.Search] of [Prompts]. A look takes one round for each model.
type search struct {
	Prompts
	models   []*run.Model
	variants []*variant      // the baseline first
	out      map[string]bool // the problems that failed with any of them
	asked    int             // problems in the latest round
	cut      []*variant      // those whose series ended because the run did
}

// A variant is one demo on one model, by their indices.
type variant struct {
	demo, model int
	sheet       *accuracy.Sheet
	series      *sequential.Series // nil for the baseline
}

func (p Prompts) newSearch(models []*run.Model) *search {
	s := &search{Prompts: p, models: models, out: map[string]bool{}}
	for model := range models {
		for demo, parsed := range p.Parsed {
			sheet := accuracy.NewSheet(accuracy.Trial(parsed))
			s.variants = append(s.variants, &variant{demo: demo, model: model, sheet: sheet})
		}
	}
	for _, v := range s.variants[1:] {
		v.series = sequential.NewRival(len(p.Sample.Problems), p.Margin, len(s.variants)-1)
	}
	return s
}

// underWay lists the variants that have a look to come. All take the same problems to it.
func (s *search) underWay() []*variant {
	return lists.Filter(s.variants[1:], func(v *variant) bool { return v.series.Until() > 0 })
}

// passed is the number of problems that a variant has taken, with any that were left out.
func (s *search) passed(v *variant) (n int) {
	if v.series != nil {
		return v.series.Passed()
	}
	for _, other := range s.variants[1:] {
		n = max(n, other.series.Passed())
	}
	return n
}

// answered returns those of the first n problems that a variant and the baseline have, up to one that is still to come.
func (s *search) answered(v *variant, n int) (problems []sample.Problem) {
	for _, p := range s.Sample.Problems[:n] {
		if v.sheet.Has(p) && s.variants[0].sheet.Has(p) {
			problems = append(problems, p)
		} else if !s.out[p.ID] {
			break
		}
	}
	return problems
}

func (s *search) anyRight() bool {
	return slices.ContainsFunc(s.variants, func(v *variant) bool {
		for _, verdict := range v.sheet.Verdicts {
			if verdict.Score() > 0 {
				return true
			}
		}
		return false
	})
}

// Next implements [run.Search].
func (s *search) Next(*run.Model) (round run.Round[[]accuracy.Entry], more bool) {
	const firstRound = 300 // requests, which no later look passes until some variant has got something right
	variants := s.underWay()
	if len(variants) == 0 {
		return round, false
	}
	until, begun := variants[0].series.Until(), variants[0].series.Problems > 0
	if begun && until*len(s.variants) > firstRound && !s.anyRight() {
		return round, false
	}
	problems := lists.Filter(s.Sample.Problems[:until], func(p sample.Problem) bool { return !s.out[p.ID] })
	for model := 0; model < len(s.models) && len(round.Problems) == 0; model++ {
		own := lists.Filter(append(s.variants[:1:1], variants...), func(v *variant) bool { return v.model == model })
		round = accuracy.Missing("Comparing", problems, lists.Map(own, func(v *variant) *accuracy.Sheet { return v.sheet }))
		round.Model, round.Continues, round.InBlocks = model, begun, begun
	}
	s.asked = len(round.Problems)
	return round, s.asked > 0
}

// Add implements [run.Search].
func (s *search) Add(m *run.Model, found run.Conclusions[[]accuracy.Entry]) error {
	accuracy.Enter(found)
	for _, id := range found.FailedIDs() {
		s.out[id] = true
	}
	if len(found.Answered)+len(found.Failed) < s.asked {
		s.cut = s.underWay()
	} else if _, more := s.Next(m); more { // another model is still to answer
		return nil
	}
	for _, v := range s.underWay() {
		problems := s.answered(v, v.series.Until())
		before, after := []accuracy.Column{s.variants[0].sheet.On(problems)}, []accuracy.Column{v.sheet.On(problems)}
		v.series.Look(accuracy.Differences(after, before), accuracy.GapSlack(after, before), s.cut != nil)
		if s.Gate && s.cut == nil && s.mayYetPass(v.series.Effect) {
			v.series.Resume()
		}
	}
	return nil
}

// mayYetPass reports a loss that is not shown to be less than the margin, and is not a standard error beyond it.
func (s *search) mayYetPass(e result.Effect) bool {
	const errorsInHalf = 3 // of an interval
	return e.Decision == result.Hurts && float64(e.Low) <= -s.Margin &&
		e.Mean+(float64(e.High)-e.Mean)/errorsInHalf > -s.Margin
}

// left counts the evaluations that take some variants, and the baseline, to the number of problems that each needs.
func (s *search) left(variants []*variant, needs func(*sequential.Series) int) (evaluations int) {
	furthest := 0
	for _, v := range variants {
		n := min(needs(v.series), len(s.Sample.Problems))
		evaluations, furthest = evaluations+max(0, n-len(v.sheet.Verdicts)), max(furthest, n)
	}
	return evaluations + max(0, furthest-len(s.variants[0].sheet.Verdicts))
}

// Left implements [run.Search].
func (s *search) Left() notice.Progress {
	return notice.Progress{Total: int64(s.left(s.underWay(), (*sequential.Series).Likely))}
}

// Outlook implements [run.Search]. A large difference ends a series at once, and one of half the margin late.
func (s *search) Outlook(m *run.Model, missing int) run.Outlook {
	const late = 4
	longest := slices.MaxFunc(s.Parsed, func(a, b *prompt.Demo) int { return len(a.Text) - len(b.Text) })
	return run.Outlook{
		Low:     missing,
		Likely:  s.left(s.cut, (*sequential.Series).Likely),
		High:    s.left(s.cut, func(series *sequential.Series) int { return late * series.Likely() }),
		Most:    s.left(s.cut, func(*sequential.Series) int { return sample.All }),
		Dearest: m.Prompter.LongestRequest(longest, s.Sample.Problems),
	}
}
