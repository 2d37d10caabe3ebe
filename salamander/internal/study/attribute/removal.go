package attribute

import (
	"cmp"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// isLarger reports a part whose removal is always measured. A calculation or a step must first have a sign.
func isLarger(part result.ExpressionValue) bool {
	return !part.IsExpression() && part.Kind != prompt.Noun(prompt.Steps)
}

func isUnderWay(s *sequential.Series) bool { return s != nil && s.Until() > 0 }

// askRemovals starts a series for some players. Each has an equal share of the alpha, whether or not it is ever asked
// for, so that it does no harm to choose them by their values on the same problems.
func (s *pooled) askRemovals(wanted func(player int) bool) {
	for i, series := range s.removals {
		if series == nil && wanted(i) {
			s.removals[i] = sequential.NewSeries(len(s.problems), s.Margin, s.alpha/float64(len(s.removals)))
		}
	}
}

// removalLots are the evaluations behind the next look of each series.
func (s *pooled) removalLots() (lots []lot) {
	for k := range s.problems {
		l := lot{problem: k, absent: []shapley.Set{""}}
		for i, series := range s.removals {
			if series != nil && k < series.Until() {
				l.absent = append(l.absent, shapley.SetOf(i))
			}
		}
		if len(l.absent) == 1 {
			break
		}
		if !s.table.out[k] {
			lots = append(lots, l)
		}
	}
	return lots
}

// paired returns the verdicts with a player and without it, on the first n problems that count, as far as they are
// known.
func (s *pooled) paired(player, n int) (with, without accuracy.Column, cut bool) {
	for k := range n {
		if s.table.out[k] {
			continue
		}
		both, known := s.table.get(lot{problem: k, absent: []shapley.Set{"", shapley.SetOf(player)}})
		if !known {
			return with, without, true
		}
		with = append(with, accuracy.CellOf(s.problems[k], both[0].Verdict))
		without = append(without, accuracy.CellOf(s.problems[k], both[1].Verdict))
	}
	return with, without, false
}

// lookAtRemovals tests those that are under way, and tells of advice as it is found.
func (s *pooled) lookAtRemovals(m *run.Model, _ bool) error {
	for i, series := range s.removals {
		if !isUnderWay(series) {
			continue
		}
		with, without, cut := s.paired(i, series.Until())
		after, before := []accuracy.Column{without}, []accuracy.Column{with}
		series.Look(accuracy.Differences(after, before), accuracy.GapSlack(after, before), cut)
		if series.Effect.HasSign() {
			s.announce(m, result.Removal{Effect: series.Effect}.Advice()+" %s", i)
		}
	}
	return nil
}

// addRemovals gives the players their removals and their advice.
func (s *pooled) addRemovals(a *result.Attribution) {
	for i, series := range s.removals {
		if series == nil || series.Problems == 0 {
			continue
		}
		r := &result.Removal{Effect: series.Effect, Problems: series.Problems}
		with, without, _ := s.paired(i, series.Passed())
		r.Fixes, r.Breaks = without.Cases(with)
		a.Expressions[i].Removal, a.Expressions[i].Advice = r, r.Advice()
	}
}

// changedCase is the first case that a removal changes the way of its mean. It is nil for an optional part.
func (s *pooled) changedCase(player int, r *result.Removal) *sequential.Contrast {
	cases := r.Fixes
	if r.Mean < 0 {
		cases = r.Breaks
	}
	if r.Mean == 0 || len(cases) == 0 || r.Advice() == result.Optional {
		return nil
	}
	k := slices.IndexFunc(s.problems, func(p sample.Problem) bool { return p.ID == cases[0] })
	everyone, absent := shapley.Everyone(len(s.parts)), shapley.SetOf(player)
	return &sequential.Contrast{
		Problem: k,
		With:    everyone, RewardWith: s.table.outcomes[k][""].Value,
		Without: everyone.Xor(absent), RewardWithout: s.table.outcomes[k][absent].Value,
	}
}

// needOfRemovals forecasts the evaluations that would settle the open removals, and the problems if those are too few.
func (s *pooled) needOfRemovals() (need result.Forecast) {
	furthest := 0
	for _, series := range s.removals {
		if series == nil || series.Likely() == 0 {
			continue
		}
		more := series.Likely() - series.Passed()
		need.Evaluations, furthest = need.Evaluations+more, max(furthest, more)
		if series.Likely() > len(s.problems) {
			need.Problems = max(need.Problems, series.Likely())
		}
	}
	need.Evaluations += furthest // of the whole prompt
	need.Evaluations = need.Evaluations * cmp.Or(len(s.Share), len(s.problems)) / len(s.problems)
	return need
}
