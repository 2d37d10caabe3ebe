package sequential

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An interim holds the estimates at a look, or interim analysis.
type interim struct {
	estimates []estimate
	problems  int
	scale     float64 // what a player could be worth on a problem unlike those seen
	criticals map[float64]critical
}

// critical remembers its answers, since many players share a tail and Student's quantile is slow.
func (v *interim) critical(tail float64) critical {
	if c, ok := v.criticals[tail]; ok {
		return c
	}
	if v.criticals == nil {
		v.criticals = map[float64]critical{}
	}
	v.criticals[tail] = newCritical(tail, v.problems)
	return v.criticals[tail]
}

// A monitor runs the group sequential tests: it makes decisions over a series of looks.
type monitor struct {
	margin       float64
	share        float64 // of the run's 5%, where it has other decisions to make
	players      []result.Effect
	started      bool
	directions   spending
	equivalences []spending  // for each player
	rejections   []rejection // for each player, the latest
}

// A rejection is a decision that a look has made, and the largest tail at which one has. The zero value is none.
type rejection struct {
	decision string
	tail     float64
}

func newMonitor(players int, margin float64) monitor {
	m := monitor{
		margin:       margin,
		share:        1,
		players:      make([]result.Effect, players),
		directions:   spending{share: 1, halfLife: directionHalfLife},
		equivalences: make([]spending, players),
		rejections:   make([]rejection, players),
	}
	for i := range players {
		m.players[i].Decision = result.Open
		m.equivalences[i] = spending{share: 1, halfLife: equivalenceHalfLife}
	}
	return m
}

// spendOnDirections returns the tail at which this look tests directions.
func (m *monitor) spendOnDirections(early, final bool) float64 {
	each := m.share * bonferroniAlpha(len(m.players))
	first := !m.started
	m.started = true
	if first && early && !final {
		m.directions.share = 1 - earlyShare
		return each * earlyShare
	}
	tail := m.directions.tail(each, final)
	m.directions.looks++
	return tail
}

// look updates the players. If early, a first look spends most of the alpha of directions.
//
// A player's latest decision is tested again on all the data, at the tail at which it was made, and is shown only at
// the looks where it stands. So every interval is of the latest look. That spends no alpha, even when a decision that
// was withdrawn comes back: if it is false, the error was counted at the look that made it.
func (m *monitor) look(v interim, early, final bool) {
	tail := m.spendOnDirections(early, final)
	for i, e := range v.estimates {
		now := e.direction(v.critical(tail))
		again, stands := m.retest(&v, i)
		switch {
		case stands && now.Decision == again.Decision:
			m.rejections[i].tail = max(m.rejections[i].tail, tail)
		case stands:
			now = again
		case now.HasSign():
			m.rejections[i] = rejection{now.Decision, tail}
		}
		m.players[i] = now
	}
	m.testEquivalence(&v, final)
}

// retest tests a player's latest decision again, and reports whether it stands.
func (m *monitor) retest(v *interim, player int) (again result.Effect, stands bool) {
	r, e := m.rejections[player], v.estimates[player]
	switch r.decision {
	case result.Negligible:
		again = e.equivalence(v.critical(r.tail), m.margin, v.scale)
	case result.Helps, result.Hurts:
		again = e.direction(v.critical(r.tail))
	default:
		return again, false
	}
	return again, again.Decision == r.decision
}

// testEquivalence finds negligible players by Holm's (1979) step-down procedure:
// each that is found leaves its alpha to the rest.
func (m *monitor) testEquivalence(v *interim, final bool) {
	// To test a player while few could pass would waste its alpha. So first a far stricter interval must be short
	// enough to fit inside the margin.
	const stricter = 30
	gate := m.share * equivalenceAlpha / float64(len(m.players)) / stricter
	var tested []int
	for i, e := range v.estimates {
		if m.players[i].Decision != result.Open {
			continue
		}
		p := e.equivalence(v.critical(gate), m.margin, v.scale)
		if final || width(p) < 2*m.margin {
			tested = append(tested, i)
		} else {
			m.players[i] = holding(m.players[i], p.Interval)
		}
	}

	latest := make([]result.Effect, len(m.players))
	for found := true; found; {
		found = false
		each := m.share * equivalenceAlpha / float64(m.holmDivisor(v))
		for _, i := range tested {
			if m.players[i].Decision != result.Open {
				continue
			}
			tail := m.equivalences[i].tail(each, final)
			latest[i] = v.estimates[i].equivalence(v.critical(tail), m.margin, v.scale)
			if latest[i].Decision == result.Negligible {
				m.players[i] = latest[i]
				m.rejections[i] = rejection{result.Negligible, tail}
				found = true
			}
		}
	}
	for _, i := range tested {
		m.equivalences[i].looks++
		if m.players[i].Decision == result.Open {
			m.players[i] = holding(m.players[i], latest[i].Interval)
		}
	}
}

// holmDivisor counts the players that share the alpha of being wrongly called negligible, and is at least 1.
// Those that help or hurt count too, unless they lie clearly beyond the margin. Otherwise, of many players
// at the margin, the few that happen to look small would have all the alpha to themselves.
func (m *monitor) holmDivisor(v *interim) int {
	count := 0
	for i, p := range m.players {
		e := v.estimates[i]
		beyond := math.Abs(e.mean)-2*math.Sqrt(e.variance) > m.margin
		if p.Decision == result.Open || p.Decision != result.Negligible && !beyond {
			count++
		}
	}
	return max(1, count)
}

// isFutile is the rule of stopping for futility. It reports whether more visits to the same problems are of no use
// to any open player: either they would hardly narrow its intervals, or even a final look without noise would leave it
// open. That includes a player whose decision this look withdraws.
// So a look is never made final, and so more lenient, because that would settle a player.
func (m *monitor) isFutile(v interim) bool {
	const hardlyNarrower = 0.9
	forDirection := v.critical(m.directions.tail(m.share*bonferroniAlpha(len(m.players)), true))
	each := m.share * equivalenceAlpha / float64(m.holmDivisor(&v))
	for i, e := range v.estimates {
		if _, stands := m.retest(&v, i); stands {
			continue
		}
		forEquivalence := v.critical(m.equivalences[i].tail(each, true))
		equivalence := func(e estimate) result.Effect { return e.equivalence(forEquivalence, m.margin, v.scale) }

		// The mean may yet move by twice the standard deviation of its noise, away from 0 or towards it.
		noiseless := e.withoutNoise()
		move := math.Copysign(2*math.Sqrt(e.noise), e.mean)
		larger, smaller := noiseless, noiseless
		larger.mean += move
		smaller.mean -= math.Copysign(min(math.Abs(move), math.Abs(e.mean)), e.mean)

		if larger.direction(forDirection).Decision != result.Open &&
			width(noiseless.direction(forDirection)) < hardlyNarrower*width(e.direction(forDirection)) {
			return false
		}
		if equivalence(smaller).Decision != result.Open &&
			width(equivalence(noiseless)) < hardlyNarrower*width(equivalence(e)) {
			return false
		}
	}
	return true
}
