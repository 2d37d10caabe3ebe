package sequential

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Series tests the mean of a paired difference, from −1 to 1, on more and more of the problems, until it has a sign
// or lies within a margin. Its looks and tests are those of a [Design] with one player.
type Series struct {
	// Effect is that of the latest look, on so many Problems. It means nothing while those are 0.
	Effect   result.Effect
	Problems int

	monitor  monitor
	all      int // the problems at hand
	first    int // of those, at the first look
	passed   int // of those, by the latest look, with any that were left out
	over     bool
	assuming estimate // of a single group, for forecasts
	perGroup float64  // problems, in effect
}

// NewSeries starts one that has a share of the 5%. The problems must be in a random order.
func NewSeries(problems int, margin, share float64) *Series {
	s := &Series{monitor: newMonitor(1, margin), all: problems, first: firstWithEnds, perGroup: 1}
	s.assuming.variance = usualMeanSquare
	s.monitor.share = share
	return s
}

// NewRival starts one of so many series that are all the tests of a run, each against the same baseline.
// Most of its alpha goes to the seven looks from 63 to 149 problems, where a difference of 15 points shows.
//
// It has more than its share, since a series is open to only one of the two errors that split an alpha: a direction
// where there is none, or calling a difference of the margin negligible. Several keep more in hand, because their
// tails are smaller, and so less exact.
func NewRival(problems int, margin float64, rivals int) *Series {
	share := 1.8
	if rivals > 1 {
		share = 1.2 / float64(rivals)
	}
	s := NewSeries(problems, margin, share)
	s.first, s.monitor.directions.halfLife = 63, 4
	return s
}

// Until is the number of problems that the next look takes, from the first, or 0 once the series is over.
func (s *Series) Until() int {
	if s.over {
		return 0
	}
	return s.nextLook(s.passed, s.all)
}

// Passed is the number of problems that the latest look took.
func (s *Series) Passed() int { return s.passed }

// nextLook is the number of problems at the look that follows one at passed.
func (s *Series) nextLook(passed, all int) int {
	return min(all, max(s.first, int(math.Ceil(growth*float64(passed)))))
}

// Look tests the differences on those problems, less any that were left out, with the slack that unknown outcomes
// leave their mean. If cut, they are only the start of those, and the series ends.
// The caller must not choose such an end by the decision.
func (s *Series) Look(differences stats.Sample, slack result.Slack, cut bool) {
	s.passed = s.Until()
	s.over = cut || s.passed == s.all
	if len(differences.Values) == 0 {
		return
	}
	pooled := differences.Groups.Pool(differences.Values)
	v := interim{problems: differences.Size(), scale: 1, estimates: estimateColumns([][]float64{pooled}, 1)}
	v.estimates[0].slack = slack
	s.monitor.look(v, false, s.over)
	s.Effect, s.Problems = clipped(s.monitor.players[0], 1), len(differences.Values)
	s.perGroup = float64(s.Problems) / float64(v.problems)
	s.over = s.over || s.Effect.Decision != result.Open || s.monitor.isBlocked(v)
	if e := v.estimates[0]; v.problems >= stats.FewestToForecast {
		s.assuming = estimate{mean: e.likelyEffect(), variance: e.variance * float64(v.problems)}
	}
}

// Resume goes on with a series that is decided, if it has problems left.
func (s *Series) Resume() { s.over = s.passed == s.all }

// Likely is about the number of problems that settle the series in all, which may be more than it has.
// It is 0 if the series is settled.
func (s *Series) Likely() int {
	if s.Problems > 0 && s.Effect.Decision != result.Open {
		return 0
	}
	const mostProblems = 1e9
	t := newTimetable(1, mostProblems)
	t.share = s.monitor.share
	a := assumption{effect: s.assuming.mean, between: s.assuming.variance, unseen: 1, scale: 1}
	n := s.nextLook(s.passed, mostProblems)
	for n < mostProblems && !t.settles(a, s.monitor.margin, float64(n)/s.perGroup) {
		n = s.nextLook(n, mostProblems)
	}
	return n
}
