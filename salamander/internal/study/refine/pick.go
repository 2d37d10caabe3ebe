package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// usualCheck is the fewest held-out problems that a check takes, unless the data, an option or a cap has a say.
const usualCheck = 300

// frontier returns the best edited prompt between each two limits, the shortest first.
func (s *search) frontier() (points []*candidate) {
	above := math.MinInt
	for _, limit := range s.limits() {
		edited := lists.Filter(s.contenders(above, limit), func(c *candidate) bool { return c.index > 0 })
		if best, _ := s.bestOf(s.fit.mean, edited); best != nil {
			points = append(points, best)
		}
		above = limit
	}
	return points
}

// pick chooses the one point of the frontier that may be recommended: the shortest that is likely to do as well as
// the original, or as the best if that is likely to be more accurate. Failing that it is the best.
func (r *Refinement) pick(s *search) (points []*candidate, pick *candidate) {
	points = s.frontier()
	best, _ := s.bestOf(s.fit.mean, points)
	// A locked rule may go if that is the only edit, since the check then shows whether it hurts.
	for _, c := range s.candidates[1:len(s.fit.mean.prompts)] {
		if len(c.edited) == 1 && s.parts[c.edited[0]].locked &&
			(best == nil || s.gain(c.edited, nil, 0.05).Above() && s.gain(c.edited, best.edited, 0.1).Above()) {
			best = c
		}
	}
	if best == nil { // a cap left only the original, or no other prompt was answered
		best = s.candidate(s.survey()[1])
	}
	if !slices.Contains(points, best) {
		points = append(points, best)
	}
	var reference set
	if r.Goal != result.Shorter && s.gain(best.edited, nil, 0.1).Above() {
		reference = best.edited
	}
	asGood := lists.Filter(points, func(c *candidate) bool {
		return r.margin(s, c) > 0 && float64(s.gain(c.edited, reference, 0).Value) >= -r.MaxLoss/2
	})
	// There is one check, so it does not go to a prompt that is much less likely to pass than a longer one.
	const nearly = 0.7
	chances := lists.Map(asGood, func(c *candidate) float64 { return r.chance(s, c) })
	for i, c := range asGood {
		if chances[i] >= nearly*slices.Max(chances) {
			return points, c
		}
	}
	return points, best
}

// chance is the posterior probability that a candidate passes a check on all the held-out problems.
func (r *Refinement) chance(s *search, c *candidate) float64 {
	margin := r.margin(s, c)
	standardError := math.Sqrt(2 * s.fit.noise / float64(sample.Groups(r.HeldOut.Problems).Effective()))
	return float64(s.fit.estimate(0, func(d draw) float64 {
		return distuv.UnitNormal.CDF((s.accuracy(d, c.edited)-s.accuracy(d, nil)+margin)/standardError - 1.96)
	}).Value)
}

// allowed is the loss that a candidate may have if it is short enough: none, if it lacks a rule that may be needed.
func (r *Refinement) allowed(s *search, c *candidate) float64 {
	return r.MaxLoss * stats.OneIf(s.allows(c.edited))
}

// margin is the loss that a candidate is likely to be allowed.
func (r *Refinement) margin(s *search, c *candidate) float64 {
	likely := result.Refinement{Goal: r.Goal, MaxLoss: r.allowed(s, c)}
	original := s.candidates[0]
	likely.Before.PromptTokens, likely.After.PromptTokens = s.tokens(original, s.problems), s.tokens(c, s.problems)
	return likely.Margin()
}

// tokens is the mean length of a prompt with those of some problems that it was put to. If the server counts none,
// it is a guess.
func (s *search) tokens(c *candidate, problems []sample.Problem) float64 {
	if counted := c.sheet.On(lists.Filter(problems, c.sheet.Has)).PromptTokens(); counted > 0 {
		return counted
	}
	return float64(model.GuessTokens(len(s.demoOf(c).Text) + len(problems[0].Question)))
}

// toCheck is the number of held-out problems that are likely to bear the pick out, as far as there are so many.
func (r *Refinement) toCheck(s *search, pick *candidate) int {
	const worthFinding = 0.02
	gain, margin := s.gain(pick.edited, nil, 0.025), r.margin(s, pick)
	room, n := float64(gain.Value)+margin, r.HeldOut.Used
	switch {
	case r.Design.HeldOut > 0:
		return n
	case float64(gain.High) < -margin: // it is measured only for the frontier
		return min(n, mostForOthers)
	case room < worthFinding:
		return min(n, usualCheck)
	}
	// The pick's gain on the working problems flatters it, so the check is sized for the least that is likely.
	return min(n, max(usualCheck, r.needed(max(worthFinding, float64(gain.Low)+margin), 2*s.fit.noise)))
}

// needed is the number of held-out problems that show a difference, if a share of the verdicts change.
func (r *Refinement) needed(difference, discord float64) int {
	related := float64(r.HeldOut.Used) / float64(sample.Groups(r.HeldOut.Problems).Effective())
	return 10 * int(math.Ceil(accuracy.ProblemsToDetect(difference, discord*related)/10))
}
