package sequential

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Before any reply, a plan can only assume how much rewards from 0 to 1 vary. These are mean squares of the
// difference between a set's reward and its complement's. The first is about that of the recorded attributions.
// The second is that of a coin flip for every set of every problem.
const (
	usualMeanSquare = 0.2
	highMeanSquare  = 0.5
)

// power is the chance with which a planned run is to find an effect.
const power = 0.8

// A Cost is a forecast for a design that has not begun.
type Cost struct {
	Typical result.Forecast
	// High holds if every problem is a coin flip, or a player lies at half the margin, where it is hardest to settle.
	High result.Forecast
	// Most is the evaluations that the design cannot pass on the problems at hand.
	Most int
}

// An assumption is what a forecast assumes of one player.
type assumption struct {
	effect         float64 // its absolute mean
	between, noise float64 // the variances of a problem's value, and of a visit's estimate of that
	unseen, scale  float64 // how large a missed value is taken to be, in the tests of direction and of equivalence
}

// assume describes a player in a game with rewards from 0 to 1, in which a set's reward and its complement's
// differ by the given mean square.
func (s timetable) assume(meanSquare float64) assumption {
	// Between problems, this is about what coin flips give up to six players, and half of what an additive game gives.
	a := assumption{between: meanSquare / max(1, 2*float64(s.n-1)), unseen: 1, scale: 1}
	if !s.enumerated() {
		a.noise = meanSquare * s.totalWeight() * s.totalWeight() / 4
	}
	return a
}

// sampledVariance is that of one problem's value from the paired estimator, or from all the coalitions.
func (s timetable) sampledVariance(meanSquare, evaluations float64) float64 {
	a := s.assume(meanSquare)
	unsampled := max(0, 1-evaluations/math.Exp2(float64(s.n)))
	return a.between + a.noise*unsampled/(evaluations/2)
}

// Smallest is about the minimum detectable effect of [FixedSample] at a power of 80%, for rewards from 0 to 1 and
// the exact or paired estimator at so many evaluations a problem. It is +Inf if no effect is large enough.
func Smallest(players, problems int, evaluations float64) float64 {
	variance := newTimetable(players, problems).sampledVariance(usualMeanSquare, evaluations)
	return smallest(variance, problems, fixedTail(players))
}

// SmallestBySalama is [Smallest] for Algorithm 1, with so many samples for each player and size.
func SmallestBySalama(players, problems, samples int) float64 {
	between := newTimetable(players, problems).assume(usualMeanSquare).between
	variance := max(between, usualMeanSquare/float64(players*samples)+between/2)
	return smallest(variance, problems, fixedTail(players))
}

// SmallestPooled is [Smallest] for a [Design] that visits the problems as often as it can.
// A design also stops once every player is settled, so it may call a larger effect negligible.
func SmallestPooled(players, problems int) float64 {
	s := newTimetable(players, problems)
	a := s.assume(usualMeanSquare)
	directions := spending{share: 1, halfLife: directionHalfLife, looks: s.looksBefore(math.Inf(1))}
	if s.enumerated() && directions.looks > 0 {
		directions.share = 1 - earlyShare
	}
	return smallest(a.between+a.noise/usualPasses, problems, directions.tail(bonferroniAlpha(players), true))
}

// smallest is the minimum detectable effect of a test of direction, given the variance of a problem's value.
func smallest(variance float64, problems int, tail float64) float64 {
	if problems < 2 {
		return math.Inf(1)
	}
	// Values are sparse, so the largest lies several deviations out.
	const deviations = 4
	e := estimate{
		variance: variance / float64(problems),
		unseen:   min(1, max(leastUnseen, deviations*math.Sqrt(variance))),
	}
	effect := float64(e.direction(newCritical(tail, problems)).High) + normalBeyond(1-power)*math.Sqrt(e.variance)
	if effect > 1 {
		return math.Inf(1)
	}
	return effect
}

// Likely forecasts the cost of a [Design] for rewards from 0 to 1.
func Likely(players, problems int, margin float64) Cost {
	s := newTimetable(players, problems)
	hardest := s.assume(usualMeanSquare)
	hardest.effect = margin / 2
	return Cost{
		Typical: s.typical(margin),
		High:    s.need([]assumption{hardest, s.assume(highMeanSquare)}, margin, 0),
		Most:    MostEvaluations(players, problems),
	}
}

// Typical is the [Cost.Typical] of the design, with its groups and its share of the 5%, if it had so many problems.
func (d *Design) Typical(problems int) result.Forecast {
	s := d.timetable
	s.problems = problems
	return s.typical(d.monitor.margin)
}

func (s timetable) typical(margin float64) result.Forecast {
	return s.need([]assumption{s.assume(usualMeanSquare)}, margin, 0)
}

// MostEvaluations is the number that a [Design] cannot pass, whatever its rewards and margin.
func MostEvaluations(players, problems int) int {
	s := newTimetable(players, problems)
	everySet := float64(problems) * math.Exp2(float64(players))
	if s.enumerated() {
		return int(everySet)
	}
	return int(min(everySet, float64(2*s.lastLook()+2*problems)))
}

// LikelyAfter forecasts the cost of a [Design] on so many problems, from an ordinary run of the same game.
// The columns and the scale are as for [FixedSample], and evaluations is that run's mean for a problem.
// It is zero if the run had fewer than two problems.
func LikelyAfter(columns [][]float64, scale, evaluations float64, problems int, margin float64) result.Forecast {
	if len(columns) == 0 || len(columns[0]) < 2 {
		return result.Forecast{}
	}
	s := newTimetable(len(columns), problems)
	all := estimateColumns(columns, scale)
	variances := make([]float64, len(all))
	for i, e := range all {
		variances[i] = e.variance * float64(len(columns[i]))
	}
	// A visit's noise comes from all the players, so they share one mean square.
	meanSquare := stat.Mean(variances, nil) / s.sampledVariance(1, evaluations)
	assumptions := make([]assumption, len(all))
	for i, e := range all {
		assumptions[i] = s.assume(meanSquare)
		assumptions[i].effect = e.likelyEffect()
		assumptions[i].unseen = e.unseen
		assumptions[i].scale = scale
	}
	return s.need(assumptions, margin, 0)
}

// likelyEffect is the absolute mean, shrunk by what its error may have added.
func (e estimate) likelyEffect() float64 {
	const standardErrors = 2
	return math.Sqrt(max(0, e.mean*e.mean-standardErrors*standardErrors*e.variance))
}

// more forecasts what would settle the open players, at a look with the given reason to stop.
func (d *Design) more(v interim, s totals, stop Stop) result.Forecast {
	if v.problems < 2 || len(s.gains) == 0 {
		return result.Forecast{}
	}
	noise := func(e estimate) float64 {
		if !d.enumerated() && s.visits < 2*v.problems {
			return e.variance // it cannot yet be told apart, and is usually most of it
		}
		return e.noise
	}
	meanNoise := stat.Mean(lists.Map(v.estimates, noise), nil) // a visit's noise comes from all the players
	var assumptions []assumption
	for i, e := range v.estimates {
		if d.monitor.players[i].Decision != result.Open {
			continue
		}
		assumptions = append(assumptions, assumption{
			effect:  e.likelyEffect(),
			between: (e.variance - noise(e)) * float64(v.problems),
			noise:   meanNoise * float64(s.visits),
			unseen:  e.unseen,
			scale:   v.scale,
		})
	}
	if stop == Futile || stop == LastLook {
		return d.needWithMore(assumptions, d.monitor.margin, s.visits)
	}
	return d.need(assumptions, d.monitor.margin, s.visits)
}

// need forecasts what settles all the given players, beyond the visits that have been made.
func (s timetable) need(assumptions []assumption, margin float64, made int) result.Forecast {
	visits := s.visitsToSettle(assumptions, margin, s.lookAfter(made), usualPasses)
	if math.IsInf(visits, 1) {
		return s.needWithMore(assumptions, margin, made)
	}
	return result.Forecast{Within: margin, Evaluations: int(s.evaluations(visits) - s.evaluations(float64(made)))}
}

// needWithMore is need where the problems at hand are too few. It asks for enough to visit each only a few times.
func (s timetable) needWithMore(assumptions []assumption, margin float64, made int) result.Forecast {
	const (
		passes       = 4
		mostProblems = 1e9
	)
	enough, visits := s, math.Inf(1)
	for math.IsInf(visits, 1) && enough.problems < mostProblems {
		enough.problems = 1 + int(growth*float64(enough.problems))
		visits = enough.visitsToSettle(assumptions, margin, enough.firstLook(), passes)
	}
	visits = min(visits, float64(enough.lastLook()))
	reused := min(float64(made), visits*float64(s.problems)/float64(enough.problems))
	evaluations := int(enough.evaluations(visits) - s.evaluations(reused))
	return result.Forecast{Within: margin, Evaluations: evaluations, Problems: enough.problems}
}

// visitsToSettle is the least number of visits, from a given one on, that is likely to settle all the players.
// It is +Inf if so many passes over the problems would not.
func (s timetable) visitsToSettle(assumptions []assumption, margin float64, least, passes int) float64 {
	most := float64(min(s.lastLook(), max(s.firstLook(), passes*s.problems)))
	open := assumptions
	visits := min(float64(least), most)
	for {
		for len(open) > 0 && s.settles(open[0], margin, visits) {
			open = open[1:]
		}
		if len(open) == 0 {
			return visits
		}
		if visits == most {
			return math.Inf(1)
		}
		visits = min(most, math.Ceil(visits*math.Sqrt(growth)))
	}
}

// settles reports whether so many visits are likely to settle a player.
func (s timetable) settles(a assumption, margin, visits float64) bool {
	problems := min(float64(s.problems)/s.perGroup, visits)
	deviation := math.Sqrt(a.between/problems + a.noise/visits)

	directions := spending{share: 1, halfLife: directionHalfLife, looks: directionHalfLife}
	directionTail := directions.tail(s.share*bonferroniAlpha(s.n), false)
	directionHalf := max(normalBeyond(directionTail)*deviation, -math.Log(directionTail)/problems*a.unseen)

	// A run ends with its unluckiest player, who has the whole alpha to itself but lies furthest from its true value.
	equivalences := spending{share: 1, halfLife: equivalenceHalfLife, looks: equivalenceHalfLife}
	equivalenceTail := equivalences.tail(s.share*equivalenceAlpha, false)
	missed := -math.Log(equivalenceTail/float64(s.n)) / problems
	equivalenceHalf := math.Hypot(normalBeyond(equivalenceTail)*deviation, missed*a.scale)
	unlucky := normalBeyond(1/float64(2*s.n+2)) * deviation

	return a.effect > directionHalf || max(a.effect+deviation, unlucky)+equivalenceHalf < margin
}
