package prompt

import (
	"regexp"
	"slices"
	"strings"
)

var (
	listItem = regexp.MustCompile(`^[ \t]*(?:` + anyOf(
		`(?:[-*+–]|\(?\d{1,2}[.)-]|\(?[a-z]\)|(?i:rule|step) ?\d+[.:])[ \t\x{a0}]+\S`,
		`(?:[•·・]|（?\d{1,2}[、）．])[ \t]*\S`,
		`\d{1,2}\.[`+unspaced+`]`,
		`<(?:rule|item|li)>`,
	) + `)`)
	indented = regexp.MustCompile(`^[ \t]+\S`)
	// notARule matches a heading, a fence or a tag, and what only introduces other text.
	notARule = regexp.MustCompile("(?s)^(?:#+ |```|<[^<>]*>$)|[:：][*_]*$")
	// ruleFrame matches an opening tag or an answer's label, which stays when the rule after it goes.
	ruleFrame = regexp.MustCompile(`^(?:<` + tagName + `>|(?:A|Answer|Solution): +)`)
	ruleEnd   = regexp.MustCompile(`[.!?。！？]["'”’)]?\s*$|\n\s*$`)
)

// addRules makes players of the rules that no other player touches.
func (d *Demo) addRules(c Choice) {
	others := slices.Clone(d.Players)
	for _, rule := range d.rules(c) {
		if !slices.ContainsFunc(others, rule.overlaps) {
			d.Players = append(d.Players, rule)
		}
	}
	slices.SortFunc(d.Players, func(a, b Span) int { return a.Start - b.Start })
}

// rules finds those of the system prompt, the instruction and the ending. A part that plays as a whole has none.
func (d *Demo) rules(c Choice) (found []Span) {
	if !c.System {
		found = d.within(Span{0, d.System}, findRules)
	}
	found = append(found, d.within(d.instruction(), findRules)...)
	return append(found, d.rulesOfEnding()...)
}

// holdsData reports whether a line or a sentence is there for its field, as "Order: {order}" is.
// "Reply in {language}." is a rule all the same.
func holdsData(rule string) bool {
	return slices.ContainsFunc(inputs(rule), func(p place) bool {
		before := strings.TrimRight(rule[:p.Start], ` "'`)
		return p.standsAlone(rule) || strings.HasSuffix(before, ":") || len(before) < len("10.") ||
			strings.EqualFold(p.name, nameIn(Slot))
	})
}

// rulesOfEnding leaves out what the shots repeat, which is their layout, and the words that run into the question.
func (d *Demo) rulesOfEnding() []Span {
	if !d.HoldsSlot() {
		return nil
	}
	slot := d.Ending.Slot
	before, after := Span{d.Ending.Start, slot.Start}, Span{slot.End, len(d.Text)}
	shots := d.Slice(d.AllShots())
	return slices.DeleteFunc(append(d.within(before, findRules), d.within(after, findRules)...), func(s Span) bool {
		runsOn := s.End == slot.Start && !ruleEnd.MatchString(d.Slice(s))
		return runsOn || strings.Contains(shots, strings.TrimSpace(d.Slice(s)))
	})
}

// showRulesOfEnding writes out how a problem is asked, if that has rules. Only text can play.
func (d *Demo) showRulesOfEnding() {
	if d.HoldsSlot() {
		return
	}
	shown := *d
	shown.writeOutEnding()
	if len(shown.rulesOfEnding()) > 0 {
		*d = shown
	}
}

// DSPyObjective is what DSPy writes above a signature's instructions.
const DSPyObjective = "In adhering to this structure, your objective is:"

// endOfFormat matches the end of what DSPy says of the format of a reply, which its user cannot change.
var endOfFormat = regexp.MustCompile(anyOf(fieldMarker.String(), DSPyObjective, `without XML or JSON escaping\.`))

// findRules returns the items of a text's lists, or if it has none, its sentences.
func findRules(text string) []Span {
	own := between(text, endOfFormat)
	start := own[len(own)-1].Start
	text = text[start:]

	rules := slices.DeleteFunc(listItems(text), func(s Span) bool { return holdsData(text[s.Start:s.End]) })
	if len(rules) == 0 {
		rules = ruleSentences(text)
	}
	rules = slices.DeleteFunc(rules, func(s Span) bool {
		return notARule.MatchString(strings.TrimSpace(text[s.Start:s.End])) || holdsData(text[s.Start:s.End])
	})
	for i, s := range rules {
		rules[i] = s.shifted(start)
	}
	return rules
}

// listItems gives each with its marker, the indented lines that continue it, and its line end.
func listItems(text string) (items []Span) {
	for _, line := range lines(text) {
		last := len(items) - 1
		switch {
		case listItem.MatchString(text[line.Start:line.End]):
			items = append(items, line)
		case last >= 0 && items[last].End == line.Start && indentation(text, line) > indentation(text, items[last]):
			items[last].End = line.End
		}
	}
	return items
}

func indentation(text string, line Span) int {
	return len(indented.FindString(text[line.Start:line.End]))
}

// ruleSentences joins sentences that were wrapped, and leaves the blank lines between paragraphs to none of them.
func ruleSentences(text string) (rules []Span) {
	for _, s := range sentences(text) {
		s = trim(text, s)
		last := len(rules) - 1
		if last >= 0 && isWrapped(text, rules[last], s) {
			rules[last].End = s.End
		} else {
			rules = append(rules, s)
		}
	}
	for i, s := range rules {
		rules[i] = withOwnSpace(text, withoutFrame(text, s))
	}
	return slices.DeleteFunc(rules, func(s Span) bool {
		return !isSentence(strings.ReplaceAll(text[s.Start:s.End], "\n", " "))
	})
}

func isWrapped(text string, line, next Span) bool {
	isOpen := isSentence(text[line.Start:line.End]) && !strings.ContainsAny(text[line.End-1:line.End], ".!?:>")
	return isOpen && strings.Count(text[line.End:next.Start], "\n") == 1 && lowerStart.MatchString(text[next.Start:])
}

// withoutFrame leaves out a label, and tags that enclose more than the sentence.
func withoutFrame(text string, s Span) Span {
	s.Start += len(ruleFrame.FindString(text[s.Start:s.End]))
	sentence := text[s.Start:s.End]
	for _, m := range closeTag.FindAllStringSubmatch(sentence, -1) {
		if strings.HasSuffix(sentence, m[0]) && !strings.Contains(sentence, "<"+m[1]+">") {
			return Span{s.Start, s.End - len(m[0])}
		}
	}
	return s
}

// withOwnSpace adds the space after a sentence, up to one line end. One that fills its line takes its indentation too.
func withOwnSpace(text string, s Span) Span {
	s.End = len(text) - len(strings.TrimLeft(text[s.End:], " \t"))
	if !strings.HasPrefix(text[s.End:], "\n") {
		return s
	}
	s.End++
	if start := lineStart(text, s.Start); start > 0 && strings.TrimSpace(text[start:s.Start]) == "" {
		s.Start = start
	} else if start == 0 && s.Start > 0 && strings.TrimSpace(text[:s.Start]) == "" {
		s.End-- // it follows the question on its line
	}
	return s
}
