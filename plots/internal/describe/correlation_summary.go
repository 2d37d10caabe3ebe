package describe

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// largestSuite is the most demos that --size can draw.
const largestSuite = 35

func correlationSummary(c *result.Correlation) view.Summary {
	s := view.Summary{Scope: gridScope(c)}
	s.Lines = []view.Line{{Label: claimLabel, Text: "It claims that CoSP-0 predicts how accurate a demo makes a model, " +
		"and better than three other scores do. A correlation, r, of +1 would be a perfect prediction, and 0 none. " +
		"Its three models have 7 to 13 billion parameters, and others may differ."}}
	if c.Overall.Metrics[0].Pearson.Undefined == "" {
		s.Lines = append(s.Lines, view.Line{Label: "Other scores", Text: "CoSP-0 " + rivalsWords(c) + "."})
	}
	if first := c.Cells[0]; len(c.Cells) == 1 {
		s.Lines = append(s.Lines, halvesLines(first.Halves, playersNoun(c.Design))...)
		s.Lines = append(s.Lines, view.Line{Label: neededLabel, Text: demosNeededWords(c, first)})
	} else {
		s.Lines = append(s.Lines, gridLines(c)...)
	}
	s.Certainty = intervalsNote + " Noise in the values or the accuracies draws r towards 0."
	return s
}

func playersNoun(d result.Design) string {
	if d.Players == "" {
		return "expression"
	}
	return "player"
}

func gridScope(c *result.Correlation) string {
	var models, data []string
	for _, cell := range c.Cells {
		models = append(models, cell.Model)
		data = append(data, cell.Data.Name)
	}
	spaced := func(names []string) string { return strings.ReplaceAll(distinctList(names), ",", ", ") }
	run := c.Run
	run.Endpoint.Model = spaced(models)
	if len(c.Cells) == 1 {
		return scope(run, measuredOn(c.Design, c.Cells[0].Data, c.Cells[0].HeldOut))
	}
	return scope(run, fmt.Sprintf("%s, in %d cells. A cell is one model, data set and number of shots",
		spaced(data), len(c.Cells)))
}

// measuredOn says which problems gave an experiment's values, and which its accuracies.
func measuredOn(d result.Design, values, heldOut result.Sample) string {
	if d.SameProblems {
		return problemsOf(values) + " for both the values and the accuracy"
	}
	return fmt.Sprintf("%s for the values, and %d held-out ones for accuracy", problemsOf(values), heldOut.Used)
}

// rivalsWords says how CoSP-0 stands against the other metrics.
func rivalsWords(c *result.Correlation) string {
	const ahead, behind, level = "beats", "loses to", "cannot be told from"
	rivals := map[string][]string{}
	for i, m := range c.Overall.Metrics[1:] {
		side := level
		if m.Lead.Low > 0 {
			side = ahead
		} else if m.Lead.High < 0 {
			side = behind
		}
		rivals[side] = append(rivals[side], metricNames[i+1])
	}
	var parts []string
	for _, side := range []string{ahead, behind, level} {
		if rivals[side] != nil {
			parts = append(parts, side+" "+strings.Join(rivals[side], ", "))
		}
	}
	return strings.Join(parts, "; it ")
}

func demosNeededWords(c *result.Correlation, cell result.GridCell) string {
	n := cell.Needed
	claim := fmt.Sprintf("the paper's %+.2f", n.Effect)
	if c.LikeForLike(cell) == nil {
		claim = fmt.Sprintf("the paper's overall %+.2f", n.Effect)
	}
	switch {
	case n.Decided:
		return "This run is large enough to tell " + claim + " from 0, allowing for noisy accuracy."
	case n.Unknown == "":
		return fmt.Sprintf("About %d demos, measured like these, would tell %s from 0, about four times in five.",
			roundUp(n.Demos), claim)
	case n.FewestDemos > 0:
		return fmt.Sprintf("%s Only if accuracies were exact would %d demos be enough to tell %s from 0.",
			cannotTell(n), n.FewestDemos, claim)
	}
	return cannotTell(n)
}

// gridLines count the cells, whose own figures are in the table "sizes".
func gridLines(c *result.Correlation) []view.Line {
	clearly := map[string]int{}
	var decided int
	var sizes []int
	for _, cell := range c.Cells {
		for _, a := range cell.Halves {
			if a.Clear {
				clearly[a.Of]++
			}
		}
		if n := cell.Needed; n.Decided {
			decided++
		} else if n.Demos > 0 {
			sizes = append(sizes, roundUp(n.Demos))
		}
	}
	halves := fmt.Sprintf("Between two halves of the problems, the values agree more than chance allows in %d of the "+
		"%d cells, and the demos' accuracies in %d.", clearly["values"], len(c.Cells), clearly["accuracy"])
	needed := fmt.Sprintf("Of the cells, %d are large enough, and for %d the size cannot be told from this run.",
		decided, len(c.Cells)-decided-len(sizes))
	if sizes != nil {
		needed += fmt.Sprintf(" The rest need up to about %d demos each.", slices.Max(sizes))
	}
	return []view.Line{{Label: halvesLabel, Text: halves}, {Label: neededLabel, Text: needed + ` See the table "sizes".`}}
}

// sizesTable is shown only for several cells, since the summary says it all for one.
func sizesTable(c *result.Correlation) *view.Table {
	t := &view.Table{
		Name: "sizes",
		Title: "The correlation between two halves of the problems, " +
			"and the demos that would tell the paper's r from 0 four times in five.",
		Header: []string{"model", "data", "shots", "of values", "of accuracy", "paper's r", "demos needed", "remark"},
	}
	twoDecimals := func(v result.Float) view.Number { return number(v, "%+.2f") }
	for _, cell := range c.Cells {
		n := cell.Needed
		if len(cell.Halves) != 2 {
			return nil
		}
		demos, remark := math.NaN(), n.Unknown
		if n.Decided {
			remark = "decided"
		} else if n.Demos > 0 {
			demos = float64(n.Demos)
		}
		t.Add(path.Base(cell.Model), cell.Data.Name, cell.Shots, twoDecimals(cell.Halves[0].Correlation),
			twoDecimals(cell.Halves[1].Correlation), number(n.Effect, "%+.2f"), count(demos), remark)
	}
	t.Hidden = len(t.Rows) == 1 || len(t.Rows) > shownRows
	return t
}

// correlationNext takes more demos where their number is known and can be drawn, and else more problems.
func correlationNext(c *result.Correlation) *view.Next {
	own := c.Models[0]
	if isUnfinished(c.Run) {
		return finishRun(correlateCommand(c))
	}
	var size, demos, have, available int
	isOpen := false
	for _, cell := range c.Cells {
		n := cell.Needed
		isOpen = isOpen || !n.Decided
		size, demos = max(size, n.Demos), max(demos, cell.Planned)
		have, available = max(have, cell.HeldOut.Used), max(available, othersIn(cell.Data))
	}
	if !isOpen {
		return claimIsDecided()
	}

	next := *c
	next.Run = withoutDefaults(c.Run)
	next.Models = slices.Clone(c.Models)
	next.Models[0].Decoding = withoutDefaults(result.Run{Decoding: own.Decoding}).Decoding
	if first := c.Cells[0]; len(c.Cells) == 1 && first.Pool != "" && first.Shots == 1 && demos < min(size, largestSuite) {
		first.Planned = min(roundUp(size), largestSuite)
		next.Cells = []result.GridCell{first}
		purpose := fmt.Sprintf("To decide it, measure %d demos", first.Planned)
		if size > largestSuite {
			purpose = fmt.Sprintf("A suite has at most %d demos, which may not decide it. Measure them all", largestSuite)
		}
		evaluations := (first.Planned - demos) * own.Recorded.Evaluations / max(1, own.Demos)
		return nextRun(purpose, evaluations, c.Run, own.Recorded, correlateCommand(&next))
	}

	heldOut, purpose := heldOutStep(result.Needed{}, have, available)
	if heldOut == 0 {
		return &view.Next{Text: "The data has no more problems to give, so add demos of your own, or a larger --data."}
	}
	next.Design.HeldOut, next.Design.SameProblems = heldOut, false
	if c.Design.SameProblems {
		have = 0
	}
	if heldOut < available {
		purpose = "First measure accuracy on more problems, to see whether the demos differ at all. " +
			"Only then is a higher --limit worth its cost"
	}
	return nextRun(purpose, own.Demos*(heldOut-have), c.Run, own.Recorded, correlateCommand(&next))
}
