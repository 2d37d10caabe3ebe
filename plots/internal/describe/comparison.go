package describe

import (
	"fmt"
	"image/color"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func comparison(c *result.Comparison) view.Document {
	if c.Of == result.Prompts {
		return variants(c)
	}
	first, second := view.OneLine(c.Names[0]), view.OneLine(c.Names[1])
	if path.Base(first) != path.Base(second) && !strings.Contains(first, " ") {
		first, second = path.Base(first), path.Base(second)
	}
	d := view.Document{Title: "Comparison of " + first + " and " + second}
	d.Finding = headline(c)
	d.Summary.Lines = []view.Line{{Label: "Measured", Text: result.FindingOf(c).Detail}}
	d.Summary.Certainty = correctedNote
	d.Brief = &view.Brief{Notes: notes(result.FindingOf(c).Detail)}
	d.Charts = []view.Chart{comparisonBars(c, first, second)}
	d.Tables = []*view.Table{comparisonTable(c, first, second)}
	d.Next = afterComparison(c)
	if len(c.Sides) == 0 {
		d.Summary.Scope = "This comparison does not hold its models, problems or prompts. Run compare again to see them."
		return d
	}

	a, b := c.Sides[0], c.Sides[1]
	d.Summary.Scope, d.Command = comparisonScope(a, b), compareCommand(c)
	if addDifferences(&d, a, b, first, second) == 0 && c.Of != "evaluate" {
		d.Next = &view.Next{Text: "The model and the prompt are the same, so there is nothing to choose between. " +
			"The chart shows how far the values agree."}
	}
	return d
}

// addDifferences shows how two runs' prompts and settings differ, and counts the differences that could move accuracy.
func addDifferences(d *view.Document, a, b result.ComparedSide, first, second string) int {
	chart, places := promptsChart(a.Demo, b.Demo, first, second)
	settings := differences(a, b)
	lines := differenceLines(places, settings)
	d.Summary.Lines = append(d.Summary.Lines, lines...)
	if len(settings) > 0 {
		d.Brief.Notes = append(d.Brief.Notes, lines[1].Label+": "+lines[1].Text)
	}
	if places > 0 {
		d.Charts = slices.Insert(d.Charts, 0, chart)
	}
	if len(settings) > 0 {
		d.Tables = append(d.Tables, differencesTable(settings, first, second))
	}
	n := causes(places, settings)
	if n > 1 {
		const several = "More than one thing differs, so this cannot tell which of them matters."
		d.Summary.Certainty += " " + several
		d.Brief.Notes = append(d.Brief.Notes, several)
	}
	return n
}

// promptsChart marks the places where two prompts differ, and counts them.
func promptsChart(a, b *result.Demo, first, second string) (_ view.Chart, places int) {
	text, places := diff(a.Text, b.Text)
	if slotOf(a) != slotOf(b) {
		text, places = diff(a.Text+slotOf(a), b.Text+slotOf(b))
	}
	text.Legend = []view.Span{deleted("only in "+first, 0), inserted("only in "+second, 0)}
	return view.Chart{Name: "prompts", Caption: "The two prompts in one.", Data: text}, places
}

// slotOf is the place of each problem, unless the prompt's text or its turns hold that.
func slotOf(d *result.Demo) string {
	if d.Ending != nil || d.Messages != nil {
		return ""
	}
	return "\n\n" + d.Before + "{question}" + d.After
}

// Edit shows what an edit changed in a prompt.
func Edit(before, after *result.Demo) view.Document {
	chart, places := promptsChart(before, after, "the old prompt", "the new one")
	d := view.Document{Title: "Edit of " + demoName(after)}
	d.Finding, d.Charts = "This edit changed "+counted(places, "place")+".", []view.Chart{chart}
	if after.Name != "" {
		d.Next = &view.Next{
			Text:    "To learn whether it is better:",
			Command: newCommand("compare", after.Name+"@previous", after.Name, "--data", "PROBLEMS").String(),
		}
	}
	return d
}

func comparisonScope(a, b result.ComparedSide) string {
	one, other := scope(a.Run, problemsOf(a.Data)), scope(b.Run, problemsOf(b.Data))
	if one == other {
		return one
	}
	return "First: " + one + " Second: " + other
}

func differenceLines(places int, settings []difference) []view.Line {
	prompts := view.Line{Label: "The prompts", Text: "have the same text."}
	if places > 0 {
		prompts.Text = "differ in " + counted(places, "place") + ", marked and numbered below."
	}
	others := view.Line{Label: "Differences in model, data or settings", Text: "none."}
	if len(settings) > 0 {
		var phrases []string
		for _, s := range settings {
			phrases = append(phrases, s.String())
		}
		others.Text = strings.Join(phrases, "; ") + "."
	}
	return []view.Line{prompts, others}
}

// causes counts the differences that could move accuracy.
func causes(places int, settings []difference) int {
	for _, s := range settings {
		if s.ofAccuracy {
			places++
		}
	}
	return places
}

func afterComparison(c *result.Comparison) *view.Next {
	gap := c.Accuracy.Difference
	switch {
	case gap.Value.IsNaN():
		return &view.Next{Text: "Give compare the two prompts with --data, so that it runs them on the same problems."}
	case gap.Low > 0 || gap.High < 0:
		return &view.Next{Text: "For accuracy, use “" + gap.Side(c.Names[1], c.Names[0], "") +
			"”. If these problems helped to choose it, test both on others first."}
	case gap.Low.IsNaN():
		return &view.Next{Text: "One problem gives no interval. Run both with a higher --limit."}
	}
	// An interval narrows as the root of the number of problems.
	const wanted = 0.05
	half := float64(gap.High-gap.Low) / 2
	if half <= wanted {
		return &view.Next{Text: fmt.Sprintf("Use either: any difference in accuracy is likely under %.0f points. "+
			"Nothing more needs to be run.", math.Ceil(100*float64(max(gap.High, -gap.Low))))}
	}
	// Of few problems, the interval is widened and cut. None can vary by more than 1 either way.
	const most = 1.96 * 1.96 / (wanted * wanted)
	needed := int(min(most, float64(c.Paired)*half*half/(wanted*wanted)))
	return &view.Next{Text: fmt.Sprintf("To narrow the range to ±5 points, give compare the two prompts with --data and "+
		"--within 0.05. That takes roughly %s problems, and %s requests.", roughly(needed), roughly(2*needed))}
}

// compareCommand repeats both runs, and compares them. It is empty if either has no command.
func compareCommand(c *result.Comparison) string {
	files := []string{"first.json", "second.json"}
	var lines []string
	for i, s := range c.Sides {
		line := attributeCommand(heldDemo(i), s.Method, 0, s.Run)
		if c.Of == "evaluate" {
			line = newCommand("evaluate", heldDemo(i)).line(s.Run)
		}
		if line == "" {
			return ""
		}
		lines = append(lines, line+" --out "+files[i])
	}
	return strings.Join(append(lines, newCommand("compare", files...).String()), "\n")
}

func comparisonTable(c *result.Comparison, first, second string) *view.Table {
	t := &view.Table{
		Name: "comparison",
		Title: "The first is “" + first + "”, and the second “" + second + "”, each on all of its problems. " +
			"The difference is the second less the first, " +
			"paired on those that they share if both have it by problem. What a result lacks is blank.",
		Header: []string{
			"of", "first", "first low", "first high", "second", "second low", "second high",
			"difference", "low", "high", "decision",
		},
	}
	if slices.ContainsFunc(c.Rows, func(r result.ComparedRow) bool { return r.Changed || r.Edited != "" }) {
		t.Header = append(t.Header, "changed", "edited to")
	}
	cells := func(e result.Estimate) []any { return blankIfUndefined(withInterval(change, e.Value, e.Interval)) }
	add := func(r result.ComparedRow) {
		name, edited := view.Shorten(r.Name, longestQuote), view.Shorten(r.Edited, longestQuote)
		figures := row(name, cells(r.First), cells(r.Second), cells(r.Difference.Estimate), r.Difference.Decision)
		t.Add(row(figures, r.Move(), edited)[:len(t.Header)]...)
	}
	for _, r := range c.Rows {
		add(r)
	}
	if c.Of != "evaluate" { // the rows of other results are accuracies already
		add(c.Accuracy)
	}
	return t
}

// comparisonBars come in pairs, with one label for both.
func comparisonBars(c *result.Comparison, first, second string) view.Chart {
	bars := view.Bars{Axis: "Accuracy"}
	if c.Of != "evaluate" {
		bars.Axis = "Mean Shapley value"
	}
	for _, r := range c.Rows {
		if c.Of == "evaluate" {
			r.Name = conditionLabel(r.Name, "part")
		}
		upper := estimateBar(view.OneLine(r.Name)+", "+first, r.First, view.Blue)
		upper.Label = r.Name
		lower := estimateBar(view.OneLine(r.Name)+", "+second, r.Second, view.Green)
		upper.Meaning, lower.Meaning = first, second
		bars.Bars = append(bars.Bars, upper, lower)
	}
	caption := fmt.Sprintf("“%s” is above, in blue, and “%s” below, in green, with 95%% intervals.", first, second)
	return view.Chart{Name: "comparison", Caption: caption, Data: bars}
}

func estimateBar(subject string, e result.Estimate, colour color.NRGBA) view.Bar {
	bar := view.Bar{
		Tip:    subject + ": " + shapleyRange(e.Value, e.Interval),
		Value:  float64(e.Value),
		Low:    float64(e.Low),
		High:   float64(e.High),
		Colour: colour,
	}
	if math.IsNaN(bar.Value) {
		bar.Value = 0
	}
	return bar
}
