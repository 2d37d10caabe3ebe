package describe

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// claimBars starts a chart of gaps in accuracy that the paper finds above 0. It gives no sizes for them.
func claimBars(axis string) view.Bars { return view.Bars{Axis: axis, Expected: "the paper's claim"} }

// gapBar is blue or orange by a gap's sign, and grey unless that sign is a verdict.
func gapBar(label string, g result.Gap) view.Bar {
	bar := view.Bar{
		Label:   label,
		Tip:     label + ": " + g.String(),
		Value:   100 * g.Difference,
		Low:     100 * float64(g.Low),
		High:    100 * float64(g.High),
		Colour:  view.Faint(view.Grey),
		Meaning: result.Undecided,
	}
	if g.Verdict == result.Agrees || g.Verdict == result.Disagrees {
		bar.Colour, bar.Meaning = view.Shade(math.Copysign(1, g.Difference), 1), g.Verdict
	}
	return bar
}
