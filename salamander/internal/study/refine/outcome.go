package refine

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
)

// An Outcome is what the held-out problems say of a search's winner.
type Outcome struct {
	Gain     stats.Estimate
	Improved bool // the gain's interval is above 0, or above the loss that is allowed
	// ProblemsNeeded is about how many problems would settle a check that is undecided, and else 0.
	ProblemsNeeded int
}

// Conclude compares the verdicts before and after the winner's edits.
func (s *Search) Conclude(before, after accuracy.Column) Outcome {
	o := Outcome{Gain: after.Less(before)}
	o.Improved = o.Gain.Low > -s.MaxLoss
	if ruledOut := o.Gain.High < -s.MaxLoss; o.Improved || ruledOut {
		return o
	}
	margin := max(0.01, math.Abs(o.Gain.Value+s.MaxLoss)) // under a point is not worth finding
	// Two more changes keep the estimate from 0 where none was seen.
	discord := float64(after.Changed(before)+2) / float64(len(after))
	tens := math.Ceil(accuracy.ProblemsToDetect(margin, discord) / 10)
	o.ProblemsNeeded = max(len(after)+1, 10*int(tens))
	return o
}
