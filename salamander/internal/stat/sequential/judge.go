package sequential

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A design splits its 5% between two kinds of false decision: a wrong sign, and a player wrongly called negligible.
// The rest is kept in hand for the approximations in its intervals.
const (
	signRisk = 0.025
	sizeRisk = 0.02
)

// Each kind is spent over the looks. These are the numbers of looks that spend the first half.
// A player's size is only tested once its interval is narrow enough, and is then soon settled.
const (
	signPatience = 20
	sizePatience = 4
)

// earlyShare of the sign's risk goes to the first look of an enumerated design, which is there to find large effects.
const earlyShare = 0.8

// A purse holds a share of a risk, and spends it over looks.
type purse struct {
	share    float64
	patience int
	looks    int // that it has paid for
}

// left is the share that has not been spent.
func (p purse) left() float64 { return p.share * float64(p.patience) / float64(p.patience+p.looks) }

// tail is the chance of error that the next look may take, in a test whose whole risk is given.
// A final look takes all that is left.
func (p purse) tail(risk float64, final bool) float64 {
	if final {
		return risk * p.left()
	}
	tail := risk * p.left() / float64(p.patience+p.looks+1)
	if p.looks == 0 {
		return tail
	}
	// A look shares most of its data with the one before, and only the errors that are new need be paid for.
	// Their share follows from the angle between the two, as in the Hunter–Worsley bound.
	angle := math.Acos(1 / math.Sqrt(growth))
	return tail / (2*distuv.UnitNormal.CDF(normalBeyond(tail)*angle/2) - 1)
}

// A view is what a look has to judge by.
type view struct {
	estimates []estimate
	problems  int
	scale     float64 // what a player could be worth on a problem unlike those seen
	levels    map[float64]level
}

// level remembers its answers, since many players share a tail and Student's quantile is slow.
func (v *view) level(tail float64) level {
	if l, ok := v.levels[tail]; ok {
		return l
	}
	if v.levels == nil {
		v.levels = map[float64]level{}
	}
	v.levels[tail] = newLevel(tail, v.problems)
	return v.levels[tail]
}

// A judge makes decisions over a series of looks.
type judge struct {
	margin  float64
	players []Player
	started bool
	signs   purse
	sizes   []purse   // for each player
	shownAt []float64 // for each negligible player, the tail at which it was shown to be
}

func newJudge(players int, margin float64) judge {
	j := judge{
		margin:  margin,
		players: make([]Player, players),
		signs:   purse{share: 1, patience: signPatience},
		sizes:   make([]purse, players),
		shownAt: make([]float64, players),
	}
	for i := range players {
		j.players[i].Decision = Open
		j.sizes[i] = purse{share: 1, patience: sizePatience}
	}
	return j
}

// signRiskEach is the risk of one sign of one player, by Bonferroni's correction.
func signRiskEach(players int) float64 { return signRisk / float64(2*players) }

// spendOnSigns returns the tail at which this look tests signs.
func (j *judge) spendOnSigns(early, final bool) float64 {
	each := signRiskEach(len(j.players))
	first := !j.started
	j.started = true
	if first && early && !final {
		j.signs.share = 1 - earlyShare
		return each * earlyShare
	}
	tail := j.signs.tail(each, final)
	j.signs.looks++
	return tail
}

// look updates the players. If early, a first look spends most of the risk of signs.
func (j *judge) look(v view, early, final bool) {
	signLevel := v.level(j.spendOnSigns(early, final))
	for i, e := range v.estimates {
		p := &j.players[i]
		now := e.sign(signLevel)
		switch {
		case p.Decision == Open || !p.Decision.allows(e.mean-e.slack.Below, j.margin) ||
			!p.Decision.allows(e.mean+e.slack.Above, j.margin):
			*p = now
			continue
		case p.Decision == Negligible:
			now = e.size(v.level(j.shownAt[i]), j.margin, v.scale)
		}
		if now.Decision == p.Decision {
			*p = now
		} else {
			p.Mean = e.mean
			*p = p.holding(e.mean-e.slack.Below, e.mean+e.slack.Above)
		}
	}
	j.testSizes(&v, final)
}

// testSizes finds negligible players by Holm's method: each that is found leaves its risk to the rest.
func (j *judge) testSizes(v *view, final bool) {
	// To test a player while few could pass would waste its risk. So first a far stricter interval must be short
	// enough to fit inside the margin.
	const stricter = 30
	gate := sizeRisk / float64(len(j.players)) / stricter
	var tested []int
	for i, e := range v.estimates {
		if j.players[i].Decision != Open {
			continue
		}
		p := e.size(v.level(gate), j.margin, v.scale)
		if final || p.width() < 2*j.margin {
			tested = append(tested, i)
		} else {
			j.players[i] = j.players[i].holding(p.Low, p.High)
		}
	}

	latest := make([]Player, len(j.players))
	for found := true; found; {
		found = false
		each := sizeRisk / float64(j.rivals(v))
		for _, i := range tested {
			if j.players[i].Decision != Open {
				continue
			}
			tail := j.sizes[i].tail(each, final)
			latest[i] = v.estimates[i].size(v.level(tail), j.margin, v.scale)
			if latest[i].Decision == Negligible {
				j.players[i] = latest[i]
				j.shownAt[i] = tail
				found = true
			}
		}
	}
	for _, i := range tested {
		j.sizes[i].looks++
		if j.players[i].Decision == Open {
			j.players[i] = j.players[i].holding(latest[i].Low, latest[i].High)
		}
	}
}

// rivals counts the players that share the risk of being wrongly called negligible, and is at least 1.
// Those that help or hurt count too, unless they lie clearly beyond the margin. Otherwise, of many players
// at the margin, the few that happen to look small would have all the risk to themselves.
func (j *judge) rivals(v *view) int {
	count := 0
	for i, p := range j.players {
		e := v.estimates[i]
		beyond := math.Abs(e.mean)-2*math.Sqrt(e.variance) > j.margin
		if p.Decision == Open || p.Decision != Negligible && !beyond {
			count++
		}
	}
	return max(1, count)
}

// exhausted reports whether more visits to the same problems are of no use to any open player:
// either they would hardly narrow its intervals, or even a final look without noise would leave it open.
// So a look is never made final, and so more lenient, because that would settle a player.
func (j *judge) exhausted(v view) bool {
	const hardlyNarrower = 0.9
	signLevel := v.level(j.signs.tail(signRiskEach(len(j.players)), true))
	each := sizeRisk / float64(j.rivals(&v))
	for i, e := range v.estimates {
		if j.players[i].Decision != Open {
			continue
		}
		sizeLevel := v.level(j.sizes[i].tail(each, true))
		size := func(e estimate) Player { return e.size(sizeLevel, j.margin, v.scale) }

		// The mean may yet move by twice its noise, away from 0 or towards it.
		limit := e.withoutNoise()
		move := math.Copysign(2*math.Sqrt(e.noise), e.mean)
		larger, smaller := limit, limit
		larger.mean += move
		smaller.mean -= math.Copysign(min(math.Abs(move), math.Abs(e.mean)), e.mean)

		if larger.sign(signLevel).Decision != Open &&
			limit.sign(signLevel).width() < hardlyNarrower*e.sign(signLevel).width() {
			return false
		}
		if size(smaller).Decision != Open && size(limit).width() < hardlyNarrower*size(e).width() {
			return false
		}
	}
	return true
}
