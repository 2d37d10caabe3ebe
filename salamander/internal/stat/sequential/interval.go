package sequential

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// The moments gather what the problems say about one player's mean.
type moments struct {
	mean           float64
	squares, cubes float64 // sums of powers of the problems' influences
	largest        float64 // of the problems' absolute values
}

// add counts a problem, whose influence is how far it moves the mean.
func (m *moments) add(value, influence float64) {
	m.squares += influence * influence
	m.cubes += influence * influence * influence
	if size := math.Abs(value); size > m.largest {
		m.largest = size
	}
}

// An estimate is a player's mean, with all that its intervals need.
type estimate struct {
	mean     float64
	variance float64      // of the mean
	noise    float64      // the part of the variance that more visits to the same problems would remove
	skew     float64      // the mean's third cumulant over its variance
	unseen   float64      // how large a value is taken to be, if it is of a kind that the sample missed
	slack    result.Slack // that unfinished replies leave the mean
}

// estimates turns the sums of one run into estimates. No value is taken to be larger than scale.
func estimates(sums []moments, problems int, scale float64) []estimate {
	// A player's sample may miss its large values, but then other players' samples show how large those are.
	typical := 0.0
	for _, m := range sums {
		typical += m.largest / float64(len(sums))
	}
	all := make([]estimate, len(sums))
	for i, m := range sums {
		e := &all[i]
		e.mean = shapley.Clean(m.mean)
		e.variance = m.squares * float64(problems) / float64(problems-1)
		e.unseen = min(scale, max(m.largest, typical, scale*leastUnseen))
		if m.squares > 0 {
			e.skew = m.cubes / m.squares
		}
	}
	return all
}

// leastUnseen is the least share of the scale that a missed value is taken to have. With the whole scale,
// 50 problems could not show an effect of 0.1 even if every one of them had it.
const leastUnseen = 0.25

// A critical holds the critical values for one end of an interval, at a given tail.
type critical struct {
	t float64 // Student's quantile

	// skew times an estimate's skew is the first term of the Cornish–Fisher expansion of a studentised mean's
	// quantile.
	skew float64

	// missed is the share of the population that so many problems may miss altogether:
	// (1 − missed)^problems is about the tail, as in the rule of three.
	missed float64
}

func newCritical(tail float64, problems int) critical {
	if problems < 2 {
		return critical{math.NaN(), math.NaN(), math.NaN()}
	}
	z := normalBeyond(tail)
	return critical{
		t:      -distuv.StudentsT{Sigma: 1, Nu: float64(problems - 1)}.Quantile(tail),
		skew:   (2*z*z + 1) / 6,
		missed: -math.Log(tail) / float64(problems),
	}
}

// normalBeyond is the upper quantile of the standard normal distribution: it is passed with the given chance.
func normalBeyond(tail float64) float64 { return -distuv.UnitNormal.Quantile(tail) }

// around returns the interval of the given half-width, made longer by the slack, and on the side to which the values
// are skewed.
func (e estimate) around(half float64, c critical) result.Effect {
	return result.Effect{
		Mean: e.mean,
		Interval: result.Interval{
			Low:  result.Float(e.mean - half + min(0, e.skew*c.skew) - e.slack.Below),
			High: result.Float(e.mean + half + max(0, e.skew*c.skew) + e.slack.Above),
		},
		Decision: result.Open,
	}
}

// direction is the two-sided t test of whether the player helps or hurts. Its interval is at least as wide as missed
// problems could move the mean, because a sample that misses the rare large values also has far too small a variance.
func (e estimate) direction(c critical) result.Effect {
	effect := holding(e.around(c.t*math.Sqrt(e.variance), c), e.around(c.missed*e.unseen, critical{}).Interval)
	effect.Decision = effect.Side(result.Helps, result.Hurts, result.Open)
	return effect
}

// equivalence is Schuirmann's (1987) two one-sided tests (TOST) of whether the player lies within ±margin.
// It allows for missed problems in which the player is worth the whole scale, so a few problems that never respond
// show nothing. A negligible player's interval is extended to 0.
func (e estimate) equivalence(c critical, margin, scale float64) result.Effect {
	effect := e.around(math.Hypot(c.t*math.Sqrt(e.variance), c.missed*scale), c)
	if -margin < float64(effect.Low) && float64(effect.High) < margin {
		effect.Decision = result.Negligible
		return holding(effect, result.Interval{})
	}
	return effect
}

// withoutNoise is the estimate that endless visits to the same problems would give, if its mean stayed.
func (e estimate) withoutNoise() estimate {
	if e.noise == 0 {
		return e
	}
	left := 1 - e.noise/e.variance
	return estimate{
		mean:     e.mean,
		variance: e.variance * left,
		skew:     e.skew * left,
		slack:    e.slack,
		unseen:   e.unseen * max(leastUnseen, math.Sqrt(left)),
	}
}
