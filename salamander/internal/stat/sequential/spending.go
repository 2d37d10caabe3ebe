package sequential

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A design splits its alpha of 5% between two kinds of false decision: a wrong direction, and a player wrongly called
// negligible. The rest is kept in hand for the approximations in its intervals.
const (
	directionAlpha   = 0.025
	equivalenceAlpha = 0.02
)

// These are the numbers of looks that spend the first half of each alpha.
// A player's equivalence is only tested once its interval is narrow enough, and is then soon settled.
const (
	directionHalfLife   = 20
	equivalenceHalfLife = 4
)

// earlyShare of directionAlpha goes to the first look of an enumerated design, which is there to find large effects.
const earlyShare = 0.8

// bonferroniAlpha is the part of directionAlpha for one direction of one player.
func bonferroniAlpha(players int) float64 { return directionAlpha / float64(2*players) }

// A spending is an alpha-spending function (Lan and DeMets, 1983) over the number of looks:
// after k looks it has spent k/(halfLife + k) of its share of an alpha.
type spending struct {
	share    float64
	halfLife int
	looks    int
}

// left is the share that has not been spent.
func (s spending) left() float64 { return s.share * float64(s.halfLife) / float64(s.halfLife+s.looks) }

// tail is that of the next look, in a one-sided test whose whole alpha is given. It follows from the increment of
// the spending function, and a final look takes all that is left.
func (s spending) tail(alpha float64, final bool) float64 {
	if final {
		return alpha * s.left()
	}
	tail := alpha * s.left() / float64(s.halfLife+s.looks+1)
	if s.looks == 0 {
		return tail
	}
	// A look shares most of its data with the one before, and only the errors that are new need be paid for.
	// Their share follows from the correlation of the two, 1/√growth, as in the Hunter–Worsley improvement of
	// Bonferroni's inequality. It is approximated from the angle whose cosine that is.
	angle := math.Acos(1 / math.Sqrt(growth))
	return tail / (2*distuv.UnitNormal.CDF(normalBeyond(tail)*angle/2) - 1)
}
