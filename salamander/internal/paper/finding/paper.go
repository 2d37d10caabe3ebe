package finding

import (
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/correlation"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/theorems"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// A Correlation is the paper's §4.2: how CoSP-0 follows accuracy.
type Correlation struct {
	Cells, Defined int
	Demos          int // of the first cell
	Pearson        correlation.Coefficient
	Paper          float64 // its figure for the same data sets and shot counts, or NaN
	Excluded       float64 // the r that the run was large enough to find or rule out, or 0
	CutOff         bool    // many replies were unfinished
}

func (c Correlation) String() string {
	if math.IsNaN(c.Pearson.Value) {
		return fmt.Sprintf("CoSP-0's correlation with accuracy is %s.", Coefficient(c.Pearson))
	}
	scope := fmt.Sprintf("Over %s, the correlation", words.Count(c.Demos, "demo"))
	if c.Cells > 1 {
		scope = fmt.Sprintf("Over the %d of %d cells in which it is defined, the mean correlation", c.Defined, c.Cells)
	}
	neither := "Whether demos with a higher CoSP-0 are more accurate is undecided at this size"
	if c.Excluded > 0 {
		neither = fmt.Sprintf("No link between CoSP-0 and accuracy is shown, and one as strong as %+.2f is ruled out",
			c.Excluded)
	}
	answer := c.Pearson.Side(
		"Demos with a higher CoSP-0 are more accurate, as the paper claims",
		"Demos with a higher CoSP-0 are less accurate, so the paper's claim did not hold here",
		neither)
	if c.CutOff {
		answer = "Nothing is decided, since many replies were cut off"
	}
	return fmt.Sprintf("%s. %s is %s.%s", answer, scope, Coefficient(c.Pearson), c.besideThePaper())
}

func (c Correlation) besideThePaper() string {
	if math.IsNaN(c.Paper) {
		return ""
	}
	place := "within"
	if c.Paper > c.Pearson.High {
		place = "above"
	} else if c.Paper < c.Pearson.Low {
		place = "below"
	}
	return fmt.Sprintf(" For the same data and number of shots the paper has %+.2f, which is %s that interval.",
		c.Paper, place)
}

// A Ranking is the paper's §4.3.
type Ranking struct {
	Problems int
	Gaps     []stats.Estimate // each is a demo's accuracy less that of one with a lower CoSP
	Tied     int              // pairs with the same CoSP
	Noisy    bool             // the values did not clearly agree between halves of the problems
	Excluded float64          // the lead that the run was large enough to find or rule out, or 0
}

func (r Ranking) String() string {
	if len(r.Gaps) == 0 {
		return "All the demos are tied in pooled CoSP-0, so there is no order to test."
	}
	inOrder := count(r.Gaps, func(gap stats.Estimate) bool { return gap.Value > 0 })
	agree := count(r.Gaps, stats.Estimate.Above)
	disagree := count(r.Gaps, stats.Estimate.Below)
	ties := ""
	if r.Tied > 0 {
		ties = fmt.Sprintf(", leaving out %s", words.Count(r.Tied, "tied pair"))
	}
	return fmt.Sprintf("%s. On %s, the demo with the higher CoSP is the more accurate in %d of %s%s. "+
		"It is clearly ahead in %d, and clearly behind in %d.",
		r.answer(agree, disagree), problems(r.Problems), inOrder, words.Count(len(r.Gaps), "ordered pair"), ties,
		agree, disagree)
}

func (r Ranking) answer(agree, disagree int) string {
	answer := "Accuracy leans towards the order of CoSP"
	switch {
	case disagree > 0:
		return "Accuracy does not always follow CoSP, so the paper's claim did not hold here"
	case agree == 0 && r.Excluded > 0:
		return fmt.Sprintf("Accuracy is not shown to follow CoSP, and a lead of %.0f points is ruled out", 100*r.Excluded)
	case agree == 0:
		return "Whether accuracy follows CoSP is undecided at this size"
	case agree == len(r.Gaps):
		answer = "Accuracy follows CoSP, as the paper claims"
	}
	if r.Noisy {
		answer += ", but that is weak evidence, since the scores may be noise or only reflect the demos' lengths"
	}
	return answer
}

// A Perturbation is the paper's §4.4.
type Perturbation struct {
	Problems      int
	AlterationGap stats.Estimate
	Excluded      float64 // the gap that the run was large enough to find or rule out, or 0
	// Changes are each altered demo's accuracy less the baseline's.
	Changes []stats.Estimate
}

func (p Perturbation) String() string {
	const more = "altering the highest-valued expression costs more accuracy than altering the lowest"
	neither := "Whether " + more + " is undecided at this size"
	if p.Excluded > 0 {
		neither = fmt.Sprintf("Altering the highest-valued expression is not shown to cost more accuracy "+
			"than altering the lowest, and a gap of %.0f points is ruled out", 100*p.Excluded)
	}
	answer := p.AlterationGap.Side(
		"Here "+more+", as the paper claims",
		"Altering the highest-valued expression costs less accuracy than altering the lowest, against the paper's claim",
		neither)
	return fmt.Sprintf("%s. On %s, the gap is %s, where the paper expects one above 0. "+
		"Of the %d alterations, %d clearly lowered accuracy.",
		answer, problems(p.Problems), Points(p.AlterationGap), len(p.Changes), count(p.Changes, stats.Estimate.Below))
}

// Theorems are the simulations of the paper's two theorems.
type Theorems struct {
	Covariances, Steps []theorems.Point
}

func (t Theorems) String() string {
	positive := count(t.Covariances, func(p theorems.Point) bool { return p.Simulated.Above() })
	fewest := t.Covariances[0]
	most := t.Covariances[len(t.Covariances)-1]
	first := fmt.Sprintf("Theorem 1: the covariance is clearly positive in %d of %d settings. "+
		"It is %.0f%% of the paper's formula with %s, and %.0f%% with %.0f.", positive, len(t.Covariances),
		100*fewest.Simulated.Value/fewest.Paper, problems(int(fewest.X)), 100*most.Simulated.Value/most.Paper, most.X)

	for _, p := range t.Steps {
		if rise := p.Simulated; p.Lambda == 1 && p.X > 0.5 && rise.Above() {
			return first + fmt.Sprintf(" Theorem 2 fails for CoSP-1: at p = %g, one more expression changes it by "+
				"%+.2f (%+.2f to %+.2f), where the paper has %+.2f.", p.X, rise.Value, rise.Low, rise.High, p.Paper)
		}
	}
	return first + " Theorem 2: no clear rise of CoSP-1 was seen at this size."
}
