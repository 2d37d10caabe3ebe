package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// variants describes a comparison that ran its prompts.
func variants(c *result.Comparison) view.Document {
	baseline := c.Variants[0]
	d := view.Document{
		Title: "Comparison with " + view.OneLine(baseline.Name), Command: variantsCommand(c), Provenance: provenance(*c.Run),
	}
	d.Finding, d.Next = headline(c), afterVariants(c)
	d.Summary = view.Summary{Scope: scope(*c.Run, problemsOf(c.Data)), Certainty: correctedNote}
	if len(result.HeldDemos(c)) < len(c.Variants) {
		d.Summary.Scope = "Baseline: " + d.Summary.Scope
	}

	table := &view.Table{
		Name:   "variants",
		Title:  "A variant stops once it is decided. Its difference is from the baseline on the same problems.",
		Header: append([]string{"variant"}, conditionHeader("difference")...),
	}
	table.Header = append(table.Header, "problems", "fixes", "breaks", "decision")
	bars := view.Bars{Axis: "Change in accuracy from " + view.OneLine(baseline.Name) + " (points)"}
	for i, v := range c.Variants {
		d.Summary.Lines = append(d.Summary.Lines, variantLine(v))
		table.Add(row(v.Name, conditionCells(v.Condition), v.Problems, len(v.Fixes), len(v.Breaks), v.Decision)...)
		if p := accuracyPoint(0, "", v.Difference, v.DifferenceInterval); i > 0 {
			effect := result.Effect{Mean: v.Difference, Interval: v.DifferenceInterval, Decision: v.Decision}
			bars.Bars = append(bars.Bars, view.Bar{
				Label: v.Name, Tip: view.OneLine(v.Name) + ": " + v.Change().Points(), Value: p.Y, Low: p.Low, High: p.High,
				Colour: effectColour(effect), Meaning: signMeaning(effect, "more accurate", "less accurate", "negligible or open"),
			})
		}
	}
	d.Brief = variantsBrief(c)
	d.Charts = []view.Chart{{Name: "comparison", Caption: "Paired differences, with intervals.", Data: bars}}
	d.Tables = []*view.Table{table, variantCases(c)}
	if len(c.Variants) == 2 {
		addDifferences(&d, c.Side(0), c.Side(1), view.OneLine(baseline.Name), view.OneLine(c.Variants[1].Name))
	}
	d.Tables = append(d.Tables, studyTable(*c.Run, fmt.Sprintf("paired, until decided within ±%g", c.Within)))
	return d
}

func variantsBrief(c *result.Comparison) *view.Brief {
	t := &view.Table{Header: []string{"accuracy", "change, in points", "fixes", "breaks", "problems", "prompt"}}
	b, baseline := &view.Brief{Table: t}, c.Variants[0]
	t.Add(percent(baseline.Accuracy, baseline.Interval), "", "", "", baseline.Problems, baseline.Name)
	byGain := func(a, b result.Variant) int { return cmp.Compare(b.Difference, a.Difference) }
	for _, v := range slices.SortedStableFunc(slices.Values(c.Variants[1:]), byGain) {
		change := points(v.Change().Estimate)
		t.Add(percent(v.Accuracy, v.Interval), change, len(v.Fixes), len(v.Breaks), v.Problems, v.Name)
		if len(v.Breaks) > 0 {
			b.Notes = append(b.Notes, fmt.Sprintf("“%s” breaks %s.", v.Name, someCases(v.Breaks)))
		}
	}
	return b
}

func variantLine(v result.Variant) view.Line {
	if v.Decision == "" {
		return view.Line{Label: v.Name, Text: "the baseline, " + percent(v.Accuracy, v.Interval) + " right."}
	}
	return view.Line{Label: v.Name, Text: fmt.Sprintf("%s, %s on %s. It breaks %s, and fixes %s.",
		v.Decision, v.Change().Points(), counted(v.Problems, "problem"), someCases(v.Breaks), someCases(v.Fixes))}
}

// someCases counts some problems, and gives the first few ids.
func someCases(ids []string) string {
	const most = 8
	if len(ids) == 0 {
		return "none"
	}
	listed := slices.Clone(ids[:min(most, len(ids))])
	if len(ids) > most {
		listed = append(listed, "…")
	}
	return fmt.Sprintf("%d (%s)", len(ids), view.OneLine(strings.Join(listed, ", ")))
}

// variantCases is shown unasked only if it is short.
func variantCases(c *result.Comparison) *view.Table {
	const mostShown = 20
	t := &view.Table{Name: "cases", Header: strings.Fields("variant problem outcome gold before after question")}
	cases := 0
	for _, v := range c.Variants {
		for _, one := range v.Cases {
			outcome := "broken"
			if one.Fixed {
				outcome = "fixed"
			}
			t.Add(v.Name, one.Problem, outcome, view.Numeral(one.Gold), view.Numeral(one.Before), view.Numeral(one.After),
				view.Shorten(one.Question, longestQuote))
		}
		cases += len(v.Cases)
	}
	t.Hidden = cases == 0 || cases > mostShown
	return t
}

func afterVariants(c *result.Comparison) *view.Next {
	needed, best, anyEqual := 0, c.Variants[0], false
	for _, v := range c.Variants[1:] {
		needed, anyEqual = max(needed, v.ProblemsNeeded), anyEqual || v.Decision == result.Negligible
		if v.Decision == result.Helps && v.Difference > best.Difference {
			best = v
		}
	}
	switch {
	case needed > 0 && isUnfinished(*c.Run) && c.Status != result.Partial:
		return &view.Next{Text: "Run this again to go on. The replies so far are stored."}
	case needed > 0:
		return &view.Next{Text: fmt.Sprintf("To decide what is open takes about %d problems, and this had %d. "+
			"Give it more, or a wider margin.", needed, c.Data.Used)}
	case best.Decision == "" && anyEqual:
		return &view.Next{Text: "None is shown to be better. To look for a smaller difference, lower --within."}
	}
	return &view.Next{Text: "For accuracy, use “" + best.Name + "”."}
}

func variantsCommand(c *result.Comparison) string {
	line, demos := newCommand("compare"), len(result.HeldDemos(c))
	for i := range demos {
		line.add(heldDemo(i))
	}
	line.flag("within", c.Within)
	var models command
	for i := demos; i < len(c.Variants); i += demos {
		models.endpoint(c.Variants[i].Endpoint)
	}
	models = slices.DeleteFunc(models, func(word string) bool { return !strings.HasPrefix(word, "--model=") })
	return strings.TrimSpace(line.line(*c.Run) + " " + models.String())
}
