package attribute

import (
	"cmp"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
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
	columns, scale, have := Columns(a.Problems), Scale(a), len(a.Problems)
	problems := max(have, a.Data.Total-a.Data.Skip)
	var need result.Forecast
	for _, margin := range margins[1:] {
		if have > 1 {
			each := float64(a.Evaluations) / float64(have)
			need = sequential.LikelyAfter(columns, scale, each, problems, stats.TwoFigures(margin*scale))
		} else if isBounded(a) {
			need = sequential.Likely(len(columns), problems, margin).Typical
		}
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
	players, problems := len(s.Demo.Players), len(s.Sample.Problems)
	p.SmallestEffect = min(1, s.smallestEffect(players, problems))
	if s.Margin == 0 {
		problems = p.Data.Total - p.Data.Skip
	}
	for _, margin := range margins {
		need := sequential.Likely(players, problems, margin).Typical
		cost := float64(need.Evaluations)
		p.Forecasts = append(p.Forecasts, need)
		p.Range.Forecasts = append(p.Range.Forecasts, result.Range{Low: math.Floor(usualLow * cost), High: usualHigh * cost})
	}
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
	usualLow, usualHigh = 0.4, 6.0
)

// MayNeed is the top of the range of the study's evaluations, before any reply.
func (s *Study) MayNeed() int {
	if s.Margin == 0 {
		return s.Round("", s.Sample.Problems).Size()
	}
	rules := s.Rules
	if option.WithoutAuto(rules.Reward.Name) == "" && s.Custom == nil {
		rules.Reward = reward.Correct // every default is bounded
	}
	search := pooled{Rules: &rules, problems: s.Sample.Problems}
	o := search.outlook(0, notice.Ignore)
	return min(o.Most, o.High)
}

// Outlook implements [run.Search].
func (s *pooled) Outlook(m *run.Model, missing int) run.Outlook {
	o := s.outlook(missing, m.Warn)
	o.Dearest = m.Prompter.LongestRequest(s.Demo, s.problems)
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
	done := s.report.Evaluations
	most := max(missing, sequential.MostEvaluations(players, problems)-done)
	need, below, above := s.report.More, ownLow, ownHigh
	switch {
	case s.report.Problems >= enoughToTell:
	case s.Reward.Bounded:
		need, below, above = sequential.Likely(players, problems, s.Margin).Typical, usualLow, usualHigh
		need.Evaluations -= done
	default: // nothing says how much the reward varies
		return run.Outlook{Low: missing, Likely: int(math.Sqrt(float64(missing) * float64(most))), High: most, Most: most}
	}
	if need.Problems > 0 {
		warn("too-few-problems", "To settle every player within ±%g is likely to take about %d problems, and there are %d. "+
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
