package describe

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

const accuracyAxis = "Accuracy (%)"

func accuracyPoint(x float64, name string, accuracy float64, i result.Interval) view.Point {
	p := view.Point{X: x, Y: 100 * accuracy, Low: 100 * float64(i.Low), High: 100 * float64(i.High)}
	p.Tip = fmt.Sprintf("%s: %.1f%% (%.1f%% to %.1f%%)", name, p.Y, p.Low, p.High)
	return p
}

// accuracyBar is blue for the prompt that is chosen, and else grey.
func accuracyBar(name string, accuracy float64, i result.Interval, chosen bool) view.Bar {
	colour := view.Blue
	if !chosen {
		colour = view.Grey
		colour.A = 150
	}
	p := accuracyPoint(0, name, accuracy, i)
	return view.Bar{Label: name, Tip: p.Tip, Value: p.Y, Low: p.Low, High: p.High, Colour: colour}
}

// conditionCells are a prompt's accuracy and its paired difference, each with its interval.
func conditionCells(c result.Condition) []any {
	return row(withInterval(share, c.Accuracy, c.Interval), withInterval(change, c.Difference, c.DifferenceInterval))
}

// conditionHeader names the [conditionCells].
func conditionHeader(difference string) []string {
	return []string{"accuracy", "low", "high", difference, difference + " low", difference + " high"}
}

// gapCells are a difference in accuracy, its interval and its verdict.
func gapCells(g result.Gap) []any {
	return row(withInterval(change, g.Difference, g.Interval), g.Verdict)
}

// answersTable has a row for each problem and prompt.
func answersTable(problems []result.ProblemAnswers, prompts ...string) *view.Table {
	t := &view.Table{Name: "answers", Header: []string{"problem", "prompt", "gold", "answer", "correct"}, Hidden: true}
	for _, p := range problems {
		for i, prompt := range prompts {
			correct := 0
			if p.Correct[i] {
				correct = 1
			}
			t.Add(p.ID, prompt, view.Numeral(p.Gold), view.Numeral(p.Answers[i]), correct)
		}
	}
	return t
}
