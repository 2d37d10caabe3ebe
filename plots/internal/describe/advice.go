package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/internal/latex"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// summary gives the advice on each part whose removal was measured, and the decision on each other's value.
func (s standing) summary() view.Summary {
	summary := view.Summary{Scope: scope(s.Run, problemsOf(s.Data)), Certainty: s.certainty()}
	add := func(label string, parts []int, remark func(result.ExpressionValue) string, text string) {
		if parts != nil {
			summary.Lines = append(summary.Lines, s.line(label, parts, remark, text))
		}
	}
	ifSeveral := func(parts []int, text string) string {
		if len(parts) > 1 {
			return " " + text
		}
		return ""
	}
	helps, hurts := "Helps", "Hurts"
	if s.isInverted() {
		helps, hurts = "Above 0", "Below 0"
	}
	remove, optional, negligible := s.with(result.Remove), s.with(result.Optional), s.with(result.Negligible)
	add("Remove", remove, s.removalRemark, ifSeveral(remove, result.OneAtATime))
	add("Keep", s.with(result.Keep), s.removalRemark, "")
	add("Optional", optional, nil, fmt.Sprintf("Removing one changes accuracy by under %s.%s",
		s.size(s.Within), ifSeveral(optional, result.NotAllAtOnce)))
	add("Suspects", s.suspects(), s.removalRemark, "That may be chance.")
	add(helps, s.with(result.Helps), s.value, "")
	add(hurts, s.with(result.Hurts), s.value, "")
	add("Negligible", negligible, nil, fmt.Sprintf("Each is worth under %s either way.%s",
		s.size(s.Within), ifSeveral(negligible, result.NotAllAtOnce)))
	add("Still open", s.with(result.Open), nil, "Not shown to help, to hurt or to be useless.")
	if why := s.Disagreements(); why != nil {
		summary.Lines = append(summary.Lines, view.Line{Label: "Why", Text: strings.Join(why, " ")})
	}
	if text := lengthWords(s.Attribution); text != "" && s.Lengths != nil {
		summary.Lines = append(summary.Lines, view.Line{Label: "By length", Text: text})
	}
	return summary
}

// with lists the parts that have a standing, the largest first.
func (s standing) with(word string) []int {
	parts := s.WithStanding(word)
	size := func(i int) float64 { return math.Abs(s.Expressions[i].Worth().Mean) }
	slices.SortStableFunc(parts, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	return parts
}

const mostQuoted, longestQuote = 3, 70

// suspects are the parts whose advice is open, and whose removal gained the most.
func (s standing) suspects() (parts []int) {
	for i, e := range s.Expressions {
		if e.Advice == result.Open && e.Removal.Mean > 0 {
			parts = append(parts, i)
		}
	}
	gain := func(i int) float64 { return s.Expressions[i].Removal.Mean }
	slices.SortStableFunc(parts, func(i, j int) int { return cmp.Compare(gain(j), gain(i)) })
	return parts[:min(mostQuoted, len(parts))]
}

// line quotes the first parts with a remark, or only names them all, where their means may be noise.
func (s standing) line(label string, parts []int, remark func(result.ExpressionValue) string, text string) view.Line {
	line := view.Line{Label: label, Text: strings.TrimSpace(text)}
	if remark == nil {
		line.Text = s.Name(parts...) + ". " + line.Text
		return line
	}
	formulas, largest := latex.Formulas(s.Demo.Text), largestSigned(s.Expressions)
	for _, i := range parts[:min(mostQuoted, len(parts))] {
		e, name := s.Expressions[i], ""
		if s.IsWhole() { // its number alone does not tell it
			name = "(" + s.Name(i) + ") "
		}
		line.Quotes = append(line.Quotes, view.Quote{
			Span:      view.Span{Text: view.Shorten(e.Text, longestQuote), Number: s.Number(i), Share: shareOf(e, largest)},
			InFormula: within(formulas, e.Start, e.End),
			Remark:    name + remark(e),
		})
	}
	if len(parts) > mostQuoted {
		line.Text = strings.TrimSpace("Also " + s.Name(parts[mostQuoted:]...) + ". " + line.Text)
	}
	return line
}

// removalRemark is what a part's removal does, with the cases of a suspect.
func (s standing) removalRemark(e result.ExpressionValue) string {
	const mostCases = 5
	r := e.Removal
	fixes := counted(len(r.Fixes), "problem")
	if e.Advice == result.Open && len(r.Fixes) > 0 {
		fixes += " (" + strings.Join(r.Fixes[:min(mostCases, len(r.Fixes))], ", ")
		if len(r.Fixes) > mostCases {
			fixes += ", …"
		}
		fixes += ")"
	}
	return fmt.Sprintf("%s without it%s, which fixes %s and breaks %d",
		r.Estimate().Points(), s.leaving(e), fixes, len(r.Breaks))
}

// leaving says what stood in for a part in its removal, unless that was nothing.
func (s standing) leaving(e result.ExpressionValue) string {
	if e.Shot == 0 {
		return ""
	}
	return map[string]string{
		"result": " (its result stays)", "placeholder": " (dots take its place)", "step": " (its sentence goes too)",
	}[s.Decoding.Absent]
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
	return fmt.Sprintf("%.3g", value)
}

func (s standing) certainty() string {
	if len(s.with(result.Open)) == len(s.Expressions) {
		return "Nothing is decided. That does not show that the " + s.Noun() + "s are useless."
	}
	text := "The chance that any of these decisions is false is at most 5%, for this model on problems like these."
	if s.with(result.Helps) == nil && s.with(result.Hurts) == nil {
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
		"They are averages over shorter prompts, so they do not say what an edit would do."
}
