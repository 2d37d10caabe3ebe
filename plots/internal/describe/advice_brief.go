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

// brief lists the parts whose removal was measured, or if there are none, every part's value.
func (s standing) brief() *view.Brief {
	const mostRows = 14
	parts := everyIndex(s.Expressions)
	removals := slices.ContainsFunc(s.Expressions, hasRemoval)
	if removals {
		parts = slices.DeleteFunc(parts, func(i int) bool { return !hasRemoval(s.Expressions[i]) })
	}
	weight := func(i int) float64 { // a decided part comes before any other
		if worth := s.Expressions[i].Worth(); !worth.HasSign() {
			return -1 / math.Abs(worth.Mean)
		}
		return math.Abs(s.Expressions[i].Worth().Mean)
	}
	slices.SortStableFunc(parts, func(i, j int) int { return cmp.Compare(weight(j), weight(i)) })
	parts = parts[:min(mostRows, len(parts))]

	table := s.valuesBrief
	if removals {
		table = s.removalsBrief
	}
	return &view.Brief{
		Headline: s.headline(), Table: table(parts),
		Notes: notes(s.unlisted(parts), s.caution(), lengthWords(s.Attribution), s.cospWords()),
	}
}

// headline is empty where the result's own says it all.
func (s standing) headline() string {
	if s.isInverted() {
		return "These are values of the reward “logprob”, whose signs are no advice."
	}
	advise := func(verb, change string, i int) string {
		e := s.Expressions[i]
		return fmt.Sprintf("%s %s: accuracy %s by %.0f points without it%s.",
			verb, s.quote(i), change, 100*math.Abs(e.Removal.Mean), s.leaving(e))
	}
	if remove := s.with(result.Remove); remove != nil {
		return advise("Remove", "rises", remove[0])
	}
	if s.isAboutLength() {
		with := func(l result.Length) string { return fmt.Sprintf("%.0f%% with %s", 100*l.Accuracy, partsKept(l)) }
		return fmt.Sprintf("No one %s is shown to be needed. Accuracy is %.0f%% with the whole prompt, %s, and %s.",
			s.Noun(), 100*s.Accuracy, with(s.Lengths[1]), with(s.Lengths[0]))
	}
	var sentences []string
	if keep := s.with(result.Keep); keep != nil {
		sentences = append(sentences, advise("Keep", "falls", keep[0]))
	} else if helps := s.with(result.Helps); helps != nil {
		sentences = append(sentences, "On average, "+s.quote(helps[0])+" helps"+most(helps)+".")
	}
	if hurts := s.with(result.Hurts); hurts != nil {
		sentences = append(sentences, "On average, "+s.quote(hurts[0])+" hurts"+most(hurts)+".")
	}
	switch open := len(s.with(result.Open)); {
	case sentences != nil, s.Responded == 0, open == len(s.Expressions):
		return strings.Join(sentences, " ")
	case open > 0:
		return fmt.Sprintf("No %s is shown to help or hurt. Of the %d, %d could not be decided.",
			s.Noun(), len(s.Expressions), open)
	case s.with(result.Optional) != nil: // others may cover for a part that is worth more
		return fmt.Sprintf("No one %s is shown to be needed: each removal that was tried changes accuracy by under %s.",
			s.Noun(), s.size(s.Within))
	}
	return fmt.Sprintf("No single %s is worth as much as %s.", s.Noun(), s.size(s.Within))
}

// isAboutLength reports whether every shot and rule is optional, and no part is to be kept or does harm.
// What is left to learn is then how short the prompt can be.
func (s standing) isAboutLength() bool {
	saysMore := func(e result.ExpressionValue) bool {
		if e.IsExpression() {
			return slices.Contains([]string{result.Keep, result.Remove, result.Hurts}, e.Standing())
		}
		return e.Advice != result.Optional
	}
	return len(s.Lengths) >= 3 && s.Responded > 0 && s.with(result.Optional) != nil &&
		!slices.ContainsFunc(s.Expressions, saysMore)
}

func most(parts []int) string {
	if len(parts) > 1 {
		return " the most"
	}
	return ""
}

// opening is the start of a part's text, without the label that every worked example has.
func opening(a *result.Attribution, i int) string {
	const longest = 48
	e := a.Expressions[i]
	if e.Kind == "shot" {
		e.Text = strings.TrimPrefix(e.Text, strings.TrimSpace(a.Demo.Before))
	}
	text := view.Shorten(e.Text, longest)
	end := strings.LastIndex(text, " ")
	if end <= longest/2 || !strings.HasSuffix(text, "…") {
		return text
	}
	for _, f := range latex.Formulas(view.OneLine(e.Text)) { // half a formula would keep its delimiter
		if 0 < f.Start && f.Start < end && end < f.End {
			end = f.Start
		}
	}
	return strings.TrimSpace(text[:end]) + "…"
}

// quote is such as: example 2, “A gardener plants…”.
func (s standing) quote(i int) string {
	e, text := s.Expressions[i], "“"+opening(s.Attribution, i)+"”"
	switch {
	case e.Kind == "shot":
		return s.Name(i) + ", " + text
	case e.Shot > 0 && len(s.Demo.Shots) > 1:
		return fmt.Sprintf("%s in example %d", text, e.Shot)
	}
	return text
}

func (s standing) removalsBrief(parts []int) *view.Table {
	gain := func(i int) float64 { return s.Expressions[i].Removal.Mean }
	t := &view.Table{Header: []string{"advice", "points without it", "fixes", "breaks", "part"}}
	slices.SortStableFunc(parts, func(i, j int) int { return cmp.Compare(gain(j), gain(i)) })
	for _, i := range parts {
		e, advice := s.Expressions[i], s.Expressions[i].Advice
		if e.Standing() != advice && !s.isInverted() {
			advice += ", " + e.Decision + " on average"
		}
		t.Add(advice, points(e.Removal.Estimate()), len(e.Removal.Fixes), len(e.Removal.Breaks), s.quote(i)+s.leaving(e))
	}
	return t
}

func (s standing) valuesBrief(parts []int) *view.Table {
	mean := func(i int) float64 { return s.Expressions[i].Mean }
	t := &view.Table{Header: []string{"decision", "Shapley value, in points", "part"}}
	if !s.inPoints() {
		t.Header[1] = "Shapley value (" + s.Reward + ")"
	}
	slices.SortStableFunc(parts, func(i, j int) int { return cmp.Compare(mean(i), mean(j)) })
	for _, i := range parts {
		e := s.Expressions[i]
		decision, value := e.Decision, s.value(e)
		if s.inPoints() {
			value = points(e.Estimate())
		}
		if s.isInverted() && e.HasSign() {
			decision = e.Side("above 0", "below 0", "")
		}
		t.Add(decision, value, s.quote(i))
	}
	return t
}

// unlisted counts the parts that the table lacks, by their standing.
func (s standing) unlisted(listed []int) string {
	var counts []string
	for _, word := range []string{
		result.Remove, result.Keep, result.Optional, result.Helps, result.Hurts, result.Negligible, result.Open,
	} {
		if n := len(slices.DeleteFunc(s.with(word), func(i int) bool { return slices.Contains(listed, i) })); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", word))
		}
	}
	if counts == nil {
		return ""
	}
	return "Not in the table: " + strings.Join(counts, ", ") + "."
}

// caution keeps the table from being read as more than it shows.
func (s standing) caution() string {
	var sentences []string
	if len(s.with(result.Remove)) > 1 {
		sentences = append(sentences, result.OneAtATime)
	}
	if small := len(s.with(result.Optional)) + len(s.with(result.Negligible)); small > 1 {
		sentences = append(sentences, "An optional or negligible part is worth under "+s.size(s.Within)+". "+
			result.NotAllAtOnce)
	}
	if suspects := s.suspects(); suspects != nil && s.with(result.Remove) == nil {
		fixes := s.Expressions[suspects[0]].Removal.Fixes
		sentences = append(sentences, fmt.Sprintf("The likeliest suspect is %s, whose removal fixes %s. That may be chance.",
			s.quote(suspects[0]), someCases(fixes)))
	}
	if !slices.ContainsFunc(s.Expressions, hasRemoval) {
		sentences = append(sentences, "A Shapley value is an average over shorter prompts, and not the effect of an edit.")
	}
	return strings.Join(append(sentences, s.Disagreements()...), " ")
}

// cospWords is empty if the study had no calculations to count.
func (s standing) cospWords() string {
	if s.IsWhole() && !slices.ContainsFunc(s.Expressions, result.ExpressionValue.IsExpression) {
		return ""
	}
	return fmt.Sprintf("CoSP-0 is %g (%g to %g).", s.CoSP0, s.CoSP0Range.Low, s.CoSP0Range.High)
}
