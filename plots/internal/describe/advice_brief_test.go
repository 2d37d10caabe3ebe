package describe

import (
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// redundantShots has two shots that cover for each other, and a calculation that is open.
func redundantShots() *result.Attribution {
	shot := result.ExpressionValue{Kind: "shot", Advice: result.Optional, Removal: new(result.Removal)}
	shot.Decision, shot.Removal.Decision = result.Helps, result.Negligible
	calculation := result.ExpressionValue{Kind: "expression", Effect: result.Effect{Decision: result.Open}}
	a := &result.Attribution{Demo: new(result.Demo), Expressions: []result.ExpressionValue{shot, shot, calculation}}
	a.Responded, a.Accuracy = 1, 0.38
	a.Lengths = []result.Length{{Accuracy: 0.27}, {Parts: 1, Accuracy: 0.4}, {Parts: 2, Accuracy: 0.38}}
	return a
}

func TestWhenEachShotIsOptionalTheResultOpensOnTheLengths(t *testing.T) {
	a := redundantShots()
	const want = "Accuracy is 38% with the whole prompt, 40% with 1 part, and 27% with 0 parts."
	if got := (standing{a}).headline(); !strings.HasSuffix(got, want) {
		t.Errorf("got %q", got)
	}
	a.Expressions[2].Decision = result.Hurts
	if got := (standing{a}).headline(); !strings.Contains(got, "hurts") {
		t.Errorf("a harmful calculation gives %q", got)
	}
}

func TestAQuoteEndsBeforeAFormulaThatItWouldCut(t *testing.T) {
	a := redundantShots()
	a.Expressions[0].Text = `Find the largest whole number for which $x + 1 < 2 y + 3$ holds.`
	if got := opening(a, 0); got != "Find the largest whole number for which…" {
		t.Errorf("got %q", got)
	}
}

func TestTheNextRunOverridesALimitThatItLifts(t *testing.T) {
	a := redundantShots()
	a.Within, a.Data = 0.1, result.Sample{Name: "d.csv", Total: 500, Skip: 20, Limit: 30, Used: 30}
	a.Next = &result.Forecast{Within: 0.1, Problems: 200}
	if words := strings.Fields(standing{a}.goingOn().Command); !slices.Contains(words, "--limit=480") {
		t.Errorf("got %q", words)
	}
}

func TestAGapIsDrawnBesideThePapersClaim(t *testing.T) {
	below := result.Interval{Low: -0.3, High: -0.1}.Around(-0.2).Gap()
	bars := alterationGaps(&result.Perturbation{AlterationGap: below}).Data.(view.Bars)
	legend := bars.Legend()
	if bars.Range().Max < 15 || legend[0].Meaning != "the paper's claim" || legend[1].Colour != view.Orange {
		t.Errorf("the range is %v, and the legend %+v", bars.Range(), legend)
	}
}
