package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// summary says what to do with each player.
func (s standing) summary() view.Summary {
	summary := view.Summary{Scope: scope(s.Run, problemsOf(s.Data)), Certainty: s.certainty()}
	add := func(label, decision, advice string) {
		if indices := s.with(decision); len(indices) > 0 {
			summary.Lines = append(summary.Lines, s.line(label, indices, advice))
		}
	}
	above, below := "Keep", "Change or remove"
	if s.isInverted() {
		above, below = "Above 0", "Below 0"
	}
	add(above, result.Helps, "")
	add(below, result.Hurts, "")
	add("Negligible", result.Negligible, fmt.Sprintf("Each is worth under %s either way, "+
		"the margin that was asked for. Smaller effects are not ruled out, and they add up, "+
		"so test a prompt that drops any.", s.size(s.Within)))
	add("Still open", result.Open, "Not shown to help, to hurt or to be useless, so no reason for an edit yet.")
	return summary
}

// with lists the players that have a decision, the largest first.
func (s standing) with(decision string) []int {
	indices := s.With(decision)
	size := func(i int) float64 { return math.Abs(s.Expressions[i].Mean) }
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	return indices
}

// line quotes the largest players that help or hurt. The means of the others may be noise, so they are only listed.
func (s standing) line(label string, indices []int, advice string) view.Line {
	const mostQuoted = 3
	line := view.Line{Label: label}
	if !s.Expressions[indices[0]].HasSign() {
		line.Text = s.Demo.NamePlayers(indices) + ". " + advice
		return line
	}
	formulas := latex.Formulas(s.Demo.Text)
	for _, i := range indices[:min(mostQuoted, len(indices))] {
		q := quote(s.Demo, formulas, i)
		q.Share = shareOf(s.Expressions[i], largestSigned(s.Expressions))
		q.Remark = s.value(s.Expressions[i])
		line.Quotes = append(line.Quotes, q)
	}
	if len(indices) > mostQuoted {
		line.Text = "Also " + s.Demo.NamePlayers(indices[mostQuoted:]) + "."
	}
	return line
}

// quote is the start of a player's text.
func quote(d *result.Demo, formulas []latex.Formula, i int) view.Quote {
	const longest = 70
	e := d.Expressions[i]
	return view.Quote{
		Span:      view.Span{Text: view.Shorten(e.Text, longest), Number: i + 1},
		InFormula: within(formulas, e.Start, e.End),
	}
}

// within reports whether a part of a text lies inside one of its formulas.
func within(formulas []latex.Formula, start, end int) bool {
	return slices.ContainsFunc(formulas, func(f latex.Formula) bool { return f.BodyStart <= start && end <= f.BodyEnd })
}

// inPoints reports whether values can be read as points of accuracy, or nearly.
func (s standing) inPoints() bool {
	return !s.CustomReward && (s.Reward == "correct" || s.Reward == "confidence")
}

func (s standing) value(p result.ExpressionValue) string {
	if s.inPoints() {
		return p.Estimate().Points()
	}
	return fmt.Sprintf("%+.3g (%+.3g to %+.3g)", p.Mean, p.Low, p.High)
}

func (s standing) size(value float64) string {
	if s.inPoints() {
		return fmt.Sprintf("%.3g points", 100*value)
	}
	return fmt.Sprint(value)
}

func (s standing) certainty() string {
	if len(s.with(result.Open)) == len(s.Expressions) {
		return "Nothing is decided. That does not show that the " + s.Demo.Noun() + "s are useless."
	}
	text := "The chance that any of these decisions is false is at most 5%, for this model on problems like these."
	if !slices.ContainsFunc(s.Expressions, result.ExpressionValue.HasSign) {
		return text
	}
	unit := "units of the reward “" + s.Reward + "”, which is not accuracy"
	if s.inPoints() {
		unit = "points of accuracy"
	}
	if s.inPoints() && s.Reward == "confidence" {
		unit += ", weighted by the model's confidence"
	}
	return text + " Figures are Shapley values with their ranges, in " + unit + ". " +
		"They are averages, so one edit can gain or lose more."
}
