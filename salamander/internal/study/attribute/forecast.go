package attribute

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// margins are those that forecasts are made for, where rewards lie from 0 to 1. The last is the cheapest.
var margins = []float64{0.02, 0.05, 0.1, 0.2}

// Forecast is the cost of settling the open players of an attribution that had no margin, on all its data. It takes
// the narrowest margin that is of use and that the data can settle. It is nil if the problems so far say too little.
func Forecast(a *result.Attribution) *result.Forecast {
	if a.With(result.Open) == nil {
		return nil
	}
	columns, scale, have := Groups(a.Problems).PoolEach(Columns(a.Problems)), Scale(a), Groups(a.Problems).Count()
	problems := max(len(a.Problems), a.Data.Total-a.Data.Skip)
	var need result.Forecast
	for _, margin := range margins[1:] {
		need = accuracy.ByGroup(a.Data, problems, func(independent int) (need result.Forecast) {
			if have > 1 {
				each := float64(a.Evaluations) / float64(have)
				need = sequential.LikelyAfter(columns, scale, each, independent, stats.TwoFigures(margin*scale))
			} else if isBounded(a) {
				need = sequential.Likely(len(columns), independent, margin).Typical
			}
			return need
		})
		if need.Problems == 0 {
			break
		}
	}
	return ifKnown(need)
}

func ifKnown(need result.Forecast) *result.Forecast {
	if need.Evaluations <= 0 {
		return nil
	}
	return &need
}

// Outline implements [run.Study].
func (s *Study) Outline(p *result.Plan) {
	p.Study, p.Data = "attribute", s.Sample.Record
	p.Reward, p.Estimator, p.Within = s.Reward.Name, s.Estimator.Name, s.Margin
	if !s.Reward.Bounded {
		return
	}
	independent := sample.Groups(s.Sample.Problems).Effective()
	for _, demo := range s.demos() {
		p.SmallestEffect = max(p.SmallestEffect, min(1, s.smallestEffect(len(demo.Players), independent)))
	}
	for _, margin := range margins {
		need := s.usualNeed(margin, p.Data.Total-p.Data.Skip)
		cost := float64(need.Evaluations)
		p.Forecasts = append(p.Forecasts, need)
		p.Range.Forecasts = append(p.Range.Forecasts, result.Range{Low: math.Floor(usualLow * cost), High: usualHigh * cost})
	}
}

// usualNeed forecasts the study at a margin, before any reply. One that has none would then take all the data.
func (s Study) usualNeed(margin float64, all int) (need result.Forecast) {
	if s.Margin == 0 {
		s.Sample.Problems = make([]sample.Problem, all)
		for k := range s.Sample.Problems {
			s.Sample.Problems[k].Group = strconv.Itoa(int(float64(k) / s.Sample.GroupSize()))
		}
	}
	s.Margin = margin
	games, _ := s.games() // a study that cannot start has no plan
	for _, g := range games {
		need = plus(need, g.withRemovals(g.usualNeed()))
	}
	return need
}

func plus(a, b result.Forecast) result.Forecast {
	return result.Forecast{
		Within: max(a.Within, b.Within), Evaluations: a.Evaluations + b.Evaluations, Problems: max(a.Problems, b.Problems),
	}
}

// usualNeed is that of the game's values, before any reply.
func (s *pooled) usualNeed() result.Forecast {
	return s.design.Typical(cmp.Or(len(s.Share), len(s.problems)))
}

// need is what would settle the game, beyond its evaluations so far.
func (s *pooled) need() result.Forecast { return s.withRemovals(s.report.More) }

// withRemovals adds their need to that of the values. A design that evaluates every set has the removals among those.
func (s *pooled) withRemovals(values result.Forecast) result.Forecast {
	removals := s.needOfRemovals()
	need := plus(values, removals)
	if len(s.parts) <= sequential.MaxEnumerated {
		need.Evaluations = max(values.Evaluations, removals.Evaluations)
	}
	need.Within = s.Margin
	return need
}

// smallestEffect is about the smallest that so many problems decide four times in five. It may be infinite.
func (r *Rules) smallestEffect(players, problems int) float64 {
	switch {
	case r.Margin > 0:
		return max(r.Margin, sequential.SmallestPooled(players, problems))
	case r.Estimator.Samples > 0:
		return sequential.SmallestBySalama(players, problems, r.Estimator.Samples)
	}
	return sequential.Smallest(players, problems, cmp.Or(float64(r.Estimator.Budget), math.Exp2(float64(players))))
}

// The whole cost lies within these factors of its forecast: from the run's own noise, and from the usual noise.
const (
	ownLow, ownHigh     = 0.3, 3.0
	usualLow, usualHigh = 0.1, 6.0
)

// MayNeed is the top of the range of the study's evaluations, before any reply.
func (s *Study) MayNeed() (evaluations int) {
	if s.Margin == 0 {
		return s.Round("", s.Sample.Problems).Size()
	}
	games, _ := s.games() // the run reports that
	for _, g := range games {
		o := g.outlook(0, notice.Ignore)
		evaluations += min(o.Most, o.High)
	}
	return evaluations
}

// Outlook implements [run.Search].
func (s *pooled) Outlook(m *run.Model, missing int) run.Outlook {
	o := s.outlook(missing, m.Warn)
	o.Dearest = m.Prompter.LongestRequest(s.Demo, s.problems)
	removals := min(o.Likely, s.needOfRemovals().Evaluations)
	values := sequential.SharedPrompts(len(s.parts), len(s.problems), s.report.Evaluations+o.Likely-removals)
	o.Shared = values + (1-values)*float64(removals)/float64(max(1, o.Likely))
	if s.Reward.ScoresText {
		longest := slices.MaxFunc(s.problems, func(a, b sample.Problem) int { return len(a.Worked()) - len(b.Worked()) })
		o.Dearest = o.Dearest.Scoring("", s.Demo.Gap()+longest.Worked())
	}
	return o
}

// outlook is the number of evaluations that a search which is under way, or has not begun, will add.
func (s *pooled) outlook(missing int, warn notice.Warn) run.Outlook {
	const enoughToTell = 12 // problems
	players, problems := len(s.Demo.Players), cmp.Or(len(s.Share), len(s.problems))
	done, _ := s.table.counts()
	most := sequential.MostEvaluations(players, problems)
	if s.removals != nil {
		most = int(min(float64(most+(players+1)*problems), float64(problems)*math.Exp2(float64(players))))
	}
	most = max(missing, most-done)
	need, below, above := s.need(), ownLow, ownHigh
	switch {
	case s.report.Problems >= enoughToTell:
	case s.Reward.Bounded:
		need, below, above = s.withRemovals(s.usualNeed()), usualLow, usualHigh
		need.Evaluations -= done
	default: // nothing says how much the reward varies
		return run.Outlook{Low: missing, Likely: int(math.Sqrt(float64(missing) * float64(most))), High: most, Most: most}
	}
	if need.Problems > 0 {
		warn("too-few-problems", "To settle every part within ±%g is likely to take about %d problems, and there are %d. "+
			"The run finds the larger effects, and stops once these problems have no more to tell.",
			s.Margin, need.Problems, problems)
	}
	likely := min(most, need.Evaluations)
	whole := float64(done + likely)
	return run.Outlook{Low: int(below*whole) - done, Likely: likely, High: int(above*whole) - done, Most: most}
}

// OutlineDesign outlines a study that attributes several demos, and tests them on other problems.
func OutlineDesign(
	p *result.Plan, study string, d result.Design, r *reward.Reward, data result.Sample, parts ...result.PlanPart,
) {
	p.Study, p.Data, p.Parts = study, data, parts
	p.Estimator, p.Within, p.Reward = d.Estimator, d.Within, r.Name
}
