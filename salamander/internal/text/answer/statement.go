package answer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file weighs what a marker announces, where that is no answer of the gold's kind.

// A weight is how far such a statement overrules the rest of its reply.
type weight int

const (
	idle    weight = iota // it only talks about the answer
	barring               // what was merely mentioned before it does not count
	final                 // nothing else counts
)

var (
	// declines matches a statement that there is no answer. The group is its words.
	declines = regexp.MustCompile(`(?i)^(?:[\s:*$"(]|\\text(?:bf)?\{|\\[\[(])*` +
		`(?:that )?(?:(?:it|there) (?:is|are) |it )?(` + anyOf(
		`none(?: of (?:the above|these|them|the (?:\w+ )?(?:options|choices|answers))[\pL ]*)?`,
		`no (?:\w+ ){0,2}(?:solutions?|answers?|values?|roots?|numbers?)(?: exists?)?`,
		`(?:impossible|not possible|unable)(?: to [\pL ]+)?`,
		`(?:can ?not|can't) be \w+[\pL ]*`,
		`(?:not enough|insufficient) (?:information|data)[\pL ]*`,
		`not (?:listed|given|provided|among|in the)[\pL ]*`,
		`undefined|unknown|undetermined|indeterminate|unclear|infinitely many[\pL ]*|does not exist|n/a|dne|无解`,
	) + `)(?:[}*$")]*(?:[.,;!(\n]|$| \(| because| since| as\b))`)
	// commentary matches what says something of an answer, and gives none.
	commentary = regexp.MustCompile(`(?i)\b(?:correct|right|consistent|reasonable|verified|confirmed|valid|above|same|` +
		`unchanged|helpful|useful|clear|answer|here|richtig|correct[ae])\b|正确|^\W*(?:in|given|rounded|expressed)\b`)
	// linksOption matches the words that tie a value to an option, as in "This corresponds to (D)".
	linksOption = regexp.MustCompile(`(?i)\b(?:correspond|match|closest|nearest|(?:this|that|which) is)`)
)

func (g Gold) weigh(text string, m marker, said span) weight {
	words, after := text[said.start:said.end], text[said.end:]
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	number, hasNumber := numberAfter(text, said.start, said.end)
	switch {
	case declines.MatchString(words):
		return final
	case !strings.ContainsFunc(words, isWord), !hasNumber && commentary.MatchString(words):
		return idle
	case g.Kind == Choice && hasNumber && g.mayOffer(number):
		return idle
	case negation.MatchString(words):
		return barring
	case g.Kind == Choice && hasNumber && number.Text != notPlain && !strings.Contains(words, "="):
		if linksOption.MatchString(after) || m.isLabel() && strings.ContainsFunc(after, isWord) {
			return barring
		}
		return final
	case m.isBox() && g.Kind != Choice, !m.isBox() && isBrief(words) && !strings.ContainsFunc(after, isWord):
		return final
	}
	return barring
}

// mayOffer reports whether a number is in some option, or the options are not known.
func (g Gold) mayOffer(number Answer) bool {
	return len(g.choices) == 0 || slices.ContainsFunc(g.choices, func(choice string) bool {
		return slices.ContainsFunc(numbers(choice, 0, len(choice)), func(a Answer) bool {
			return g.sameNumber(number.value, a.value)
		})
	})
}
