package describe

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// headline is the first sentence of a finding, for a summary that says the rest in its own lines.
func headline(finding string) string {
	return cmp.Or(strings.TrimSpace(firstSentence.FindString(finding)), finding)
}

var firstSentence = regexp.MustCompile(`^(?:“[^”]*”|[^“])*?\. `)

// summary says what to do with each player.
func (s standing) summary() view.Summary {
	summary := view.Summary{Scope: scope(s.run, problemsOf(s.run.Data)), Certainty: s.certainty()}
	add := func(label, decision, advice string) {
		if indices := s.with(decision); len(indices) > 0 {
			summary.Lines = append(summary.Lines, s.line(label, indices, advice))
		}
	}
	above, below := "Keep", "Change or remove"
	if s.isInverted() {
		above, below = "Above 0", "Below 0"
	}
	add(above, salamander.Helps, "")
	add(below, salamander.Hurts, "")
	add("Negligible", salamander.Negligible, fmt.Sprintf("Each is worth under %s either way, "+
		"the margin that was asked for. Smaller effects are not ruled out, and they add up, "+
		"so test a prompt that drops any.", s.size(s.within)))
	add("Still open", salamander.Open, "Not shown to help, to hurt or to be useless, so no reason for an edit yet.")
	return summary
}

// with lists the players that have a decision, the largest first.
func (s standing) with(decision string) []int {
	indices := slices.DeleteFunc(everyIndex(s.players), func(i int) bool { return s.players[i].Decision != decision })
	size := func(i int) float64 { return math.Abs(float64(s.players[i].Mean)) }
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	return indices
}

// line quotes the largest players that help or hurt. The means of the others may be noise, so they are only listed.
func (s standing) line(label string, indices []int, advice string) view.Line {
	const mostQuoted = 3
	line := view.Line{Label: label}
	if !hasSign(s.players[indices[0]]) {
		line.Text = numbered(s.demo.Noun(), indices) + ". " + advice
		return line
	}
	formulas := view.Formulas(s.demo.Text)
	for _, i := range indices[:min(mostQuoted, len(indices))] {
		q := quote(s.demo, formulas, i)
		q.Share = shareOf(s.players[i], largestSigned(s.players))
		q.Remark = s.value(s.players[i])
		line.Quotes = append(line.Quotes, q)
	}
	if len(indices) > mostQuoted {
		line.Text = "Also " + numbered(s.demo.Noun(), indices[mostQuoted:]) + "."
	}
	return line
}

// quote is the start of a player's text.
func quote(d *salamander.Demo, formulas []view.Formula, i int) view.Quote {
	const longest = 70
	e := d.Expressions[i]
	return view.Quote{
		Span:      view.Span{Text: view.Shorten(e.Text, longest), Number: i + 1},
		InFormula: within(formulas, e.Start, e.End),
	}
}

// within reports whether a part of a text lies inside one of its formulas.
func within(formulas []view.Formula, start, end int) bool {
	return slices.ContainsFunc(formulas, func(f view.Formula) bool { return f.BodyStart <= start && end <= f.BodyEnd })
}

// numbered is such as "steps 1, 3", or a count if they are many.
func numbered(noun string, indices []int) string {
	const mostListed = 12
	if len(indices) > mostListed {
		return counted(len(indices), noun)
	}
	var numbers []string
	for _, i := range slices.Sorted(slices.Values(indices)) {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	if len(indices) > 1 {
		noun += "s"
	}
	return noun + " " + strings.Join(numbers, ", ")
}

// inPoints reports whether values can be read as points of accuracy, or nearly.
func (s standing) inPoints() bool {
	return !s.custom && (s.reward == "correct" || s.reward == "confidence")
}

func (s standing) value(p salamander.Decided) string {
	if s.inPoints() {
		return points(p.Mean, p.DecisionInterval)
	}
	return fmt.Sprintf("%+.3g (%+.3g to %+.3g)", p.Mean, p.DecisionInterval.Low, p.DecisionInterval.High)
}

func (s standing) size(value float64) string {
	if s.inPoints() {
		return fmt.Sprintf("%.3g points", 100*value)
	}
	return fmt.Sprint(value)
}

func (s standing) certainty() string {
	if len(s.with(salamander.Open)) == len(s.players) {
		return "Nothing is decided. That does not show that the " + s.demo.Noun() + "s are useless."
	}
	text := "The chance that any of these decisions is false is at most 5%, for this model on problems like these."
	if !slices.ContainsFunc(s.players, hasSign) {
		return text
	}
	unit := "units of the reward “" + s.reward + "”, which is not accuracy"
	if s.inPoints() {
		unit = "points of accuracy"
	}
	if s.inPoints() && s.reward == "confidence" {
		unit += ", weighted by the model's confidence"
	}
	return text + " Figures are Shapley values with their ranges, in " + unit + ". " +
		"They are averages, so one edit can gain or lose more."
}
