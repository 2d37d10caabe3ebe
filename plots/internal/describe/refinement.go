package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func refinement(r *result.Refinement) view.Document {
	d := view.Document{
		Title:      "Refinement of " + demoName(r.Original),
		Command:    refineCommand(r),
		Provenance: provenance(r.Run),
	}
	d.Finding = headline(r)
	d.Brief, d.Summary = refinementBrief(r), refinementSummary(r)
	switch {
	case r.Improved:
		d.Handover = handover("The new prompt", "refined", r.Recommended)
		d.Next = takeAway(d.Handover)
	case r.ProblemsNeeded > 0:
		d.Handover = handover("The edited prompt, which is not recommended on this evidence", "unproven", r.Candidate)
		d.Next = settling(r)
	default:
		d.Next = &view.Next{Text: "Go on with the original. This edit is ruled out, so nothing more needs to be run."}
	}
	d.Charts = []view.Chart{editsText(r), checkBars(r)}
	check := checkTable(r)
	if d.Tables = []*view.Table{check}; r.Frontier != nil {
		check.Hidden = true // the frontier has its figures
		d.Charts[1], d.Tables = frontierChart(r), []*view.Table{frontierTable(r), check}
	}
	for i, a := range r.Attributions {
		c := valuesBars(a)
		if i > 0 { // values, values2, …
			c.Name += fmt.Sprint(i + 1)
		}
		d.Charts = append(d.Charts, c)
	}
	d.Tables = append(d.Tables, editsTable(r), triedTable(r),
		setup{run: r.Run, design: r.Design, reward: r.Reward, heldOut: r.HeldOut}.selectionTable(r.Search),
		answersTable(r.Problems, "original", "edited"))
	return d
}

// refinementBrief has the frontier. Format 1 has none, and so only its two prompts.
func refinementBrief(r *result.Refinement) *view.Brief {
	t := &view.Table{Header: []string{"#", "tokens", "accuracy", "change, in points", "prompt"}}
	for i, p := range r.Frontier {
		change, name := points(p.Difference), p.Name
		if p.Prompt == r.Original.Text {
			change = ""
		}
		if p.Prompt == r.Prompt {
			name += " (recommended)"
		}
		t.Add(i+1, number(p.PromptTokens, "%.0f"), fmt.Sprintf("%.0f%%", 100*p.Accuracy), change, name)
	}
	if r.Frontier == nil {
		return &view.Brief{Notes: notes(result.FindingOf(r).Detail)}
	}
	edit := editsLine(r)
	var words []string
	for _, q := range edit.Quotes {
		words = append(words, strings.TrimSpace("“"+q.Text+"” "+q.Remark)+".")
	}
	note := strings.TrimSpace(edit.Label + ": " + strings.Join(append(words, edit.Text), " "))
	return &view.Brief{Table: t, Notes: notes(note)}
}

func refinementSummary(r *result.Refinement) view.Summary {
	accuracy := fmt.Sprintf("%.1f%% before and %.1f%% after, a change of %s.",
		100*r.Before.Accuracy, 100*r.After.Accuracy, r.Gain.Points())
	length := fmt.Sprintf("%.0f tokens before and %.0f after, counting the question.",
		r.Before.PromptTokens, r.After.PromptTokens)
	return view.Summary{
		Scope:     scope(r.Run, splitProblems(r.Data, r.HeldOut)),
		Lines:     []view.Line{editsLine(r), {Label: "Accuracy", Text: accuracy}, {Label: "Length", Text: length}},
		Certainty: "Accuracy is on the held-out problems alone. " + intervalsNote,
	}
}

// editsLine quotes the first edits.
func editsLine(r *result.Refinement) view.Line {
	const mostQuoted, longest = 2, 60
	line := view.Line{Label: "The edit"}
	if !r.Improved {
		line.Label = "The best edit tried"
	}
	onlyDrops := !slices.ContainsFunc(r.Edits, func(e result.Edit) bool {
		return e.Kind != "drop-shot" && e.Kind != "no-demo"
	})
	switch left := len(r.Candidate.Shots); {
	case onlyDrops && left == 0:
		line.Text = "leave out all the worked examples."
		return line
	case onlyDrops && len(r.Edits) > mostQuoted:
		line.Text = fmt.Sprintf("keep only %d of the %d worked examples.", left, len(r.Original.Shots))
		return line
	}
	formulas := latex.Formulas(r.Original.Text)
	for i, e := range r.Edits[:min(mostQuoted, len(r.Edits))] {
		q := view.Quote{Span: deleted(view.Shorten(e.Before, longest), i+1), InFormula: within(formulas, e.Start, e.End)}
		q.Remark = "is deleted"
		if e.Before == "" {
			q.Span, q.Remark = inserted(view.Shorten(e.After, longest), i+1), "is added"
		} else if e.After != "" {
			line.Quotes = append(line.Quotes, q)
			q.Span = inserted(view.Shorten(e.After, longest), i+1)
			q.Remark = "takes its place"
		}
		line.Quotes = append(line.Quotes, q)
	}
	if more := len(r.Edits) - mostQuoted; more > 0 {
		line.Text = fmt.Sprintf("It makes %s more.", counted(more, "change"))
	}
	return line
}

// settling says what would settle a check that is undecided.
func settling(r *result.Refinement) *view.Next {
	needed := r.ProblemsNeeded
	cost := fmt.Sprintf("%d held-out problems, or %s", needed, costOf(2*max(1, needed-r.HeldOut.Used), r.Run))
	switch available := r.HeldOut.Total - r.HeldOut.Skip; {
	case float64(r.Gain.Value) <= -r.Margin():
		return &view.Next{Text: "Go on with the original. Nothing here is a reason to pay for a larger test."}
	case needed > available-available/3: // a third of the data is never held out
		return &view.Next{Text: fmt.Sprintf("Go on with the original, or run this again on data of %d problems or more. "+
			"To settle it takes about %s.", 3*needed/2, cost)}
	}
	larger := *r
	larger.Design.HeldOut, larger.Search = needed, result.Search{}
	larger.Run = onward(r.Run, r.Original)
	return &view.Next{
		Text:    "If the difference is real, to settle it takes about " + cost + ":",
		Command: refineCommand(&larger),
	}
}

func refineCommand(r *result.Refinement) string {
	c := newCommand("refine", resultFile, "--original")
	c.flag("goal", r.Goal)
	c.setting("max-loss", r.MaxLoss)
	for _, text := range r.Keep {
		c.add("--keep=" + text)
	}
	c.setting("pool", r.Pool)
	c.setting("within", r.Design.Within)
	c.setting("budget", r.Design.Budget)
	c.setting("held-out", r.Design.HeldOut)
	c.caps(r.Search, r.Price)
	run := r.Run
	run.Decoding.Absent = ""
	return c.line(run)
}

// caps adds those that a search was sized by.
func (c *command) caps(s result.Search, p result.Price) {
	c.setting("max-requests", s.MaxRequests)
	if c.setting("max-cost", s.MaxCost); s.MaxCost > 0 {
		c.price(p)
	}
}

func frontierChart(r *result.Refinement) view.Chart {
	others := view.Series{Name: "other prompts", Colour: view.Grey}
	recommended := view.Series{Name: "recommended", Colour: view.Blue}
	for i, p := range r.Frontier {
		d := p.Difference
		point := view.Point{
			X: p.PromptTokens, Y: 100 * float64(d.Value), Low: 100 * float64(d.Low), High: 100 * float64(d.High),
		}
		point.Tip = fmt.Sprintf("#%d, %s: %s", i+1, p.Name, d.Points())
		if p.Prompt == r.Prompt {
			recommended.Add(point)
		} else {
			others.Add(point)
		}
	}
	return view.Chart{
		Name:    "frontier",
		Caption: "The best prompt found at each length, against the original on held-out problems, with 95% intervals.",
		Data: view.XY{
			XLabel: "Prompt tokens", YLabel: "Accuracy gained (points)", Series: []view.Series{others, recommended},
		},
	}
}

func frontierTable(r *result.Refinement) *view.Table {
	t := &view.Table{
		Name: "frontier",
		Title: "The best prompt found at each length, on held-out problems. Its difference from the original is paired. " +
			"To export one, add its number to the result's name, as in last#1.",
		Header: []string{"#", "prompt", "tokens", "problems", "accuracy", "difference", "low", "high"},
	}
	for i, p := range r.Frontier {
		t.Add(row(i+1, p.Name, number(p.PromptTokens, "%.0f"), p.Problems, share(p.Accuracy),
			withInterval(change, p.Difference.Value, p.Difference.Interval))...)
	}
	return t
}

// editsText is the original demo with the best candidate's edits, as a diff.
func editsText(r *result.Refinement) view.Chart {
	var m view.MarkedText
	original := r.Original.Text
	done := 0
	for i, e := range r.Edits {
		old := trimEnd(original[e.Start:e.End])
		m.Add(view.Span{Text: original[done:e.Start]})
		if old != "" {
			m.Add(withTip(deleted(old, i+1), e.Evidence))
		}
		if e.After != "" {
			m.Add(view.Span{Text: " "})
			m.Add(withTip(inserted(e.After, i+1), e.Evidence))
		}
		done = e.Start + len(old)
	}
	m.Add(view.Span{Text: trimEnd(original[done:])})
	m.Legend = []view.Span{deleted("deleted", 0), inserted("new", 0)}
	return view.Chart{Name: "edits", Caption: "The original prompt, with the best edit.", Data: m}
}

func withTip(s view.Span, tip string) view.Span {
	s.Tip = tip
	return s
}

func checkBars(r *result.Refinement) view.Chart {
	original := accuracyBar("original", r.Before.Accuracy, r.Before.Interval, !r.Improved)
	edited := accuracyBar("edited", r.After.Accuracy, r.After.Interval, r.Improved)
	recommended := &original
	if r.Improved {
		recommended = &edited
	}
	recommended.Meaning = "recommended"
	bars := view.Bars{Axis: accuracyAxis, Bars: []view.Bar{original, edited}}
	return view.Chart{Name: "check", Caption: "Held-out accuracy with 95% intervals.", Data: bars}
}

func checkTable(r *result.Refinement) *view.Table {
	t := &view.Table{
		Name:   "check",
		Title:  "On the held-out problems. The change is paired.",
		Header: []string{"prompt", "accuracy", "low", "high", "prompt tokens"},
	}
	add := func(name string, m result.Measured) {
		t.Add(row(name, withInterval(share, m.Accuracy, m.Interval), number(m.PromptTokens, "%.0f"))...)
	}
	add("original", r.Before)
	add("edited", r.After)
	addedTokens := r.After.PromptTokens - r.Before.PromptTokens
	t.Add(row("change", withInterval(change, r.Gain.Value, r.Gain.Interval), number(addedTokens, "%+.0f"))...)
	return t
}

func editsTable(r *result.Refinement) *view.Table {
	t := &view.Table{Name: "edits", Title: "The best candidate's edits.", Header: []string{"edit", "kind", "evidence"}}
	for i, e := range r.Edits {
		t.Add(i+1, e.Kind, e.Evidence)
	}
	return t
}

func triedTable(r *result.Refinement) *view.Table {
	t := &view.Table{
		Name:   "candidates",
		Title:  "The search's own estimates for the prompts that it tried most. They flatter the winner.",
		Header: []string{"candidate", "problems", "gain", "low", "high", "fate"},
	}
	for _, c := range r.Candidates {
		t.Add(row(c.Name, c.Problems, blankIfUndefined(withInterval(change, c.Gain.Value, c.Gain.Interval)), c.Fate)...)
	}
	return t
}
