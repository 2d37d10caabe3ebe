package prompt

import (
	"regexp"
	"slices"
	"strings"
)

// A part of an answer is prose or code.
type part struct {
	Span
	isCode bool
}

var (
	// fence's groups are the language and the lines inside.
	fence     = regexp.MustCompile("(?ms)^[ \t]*```(\\w*)[ \t]*\n(.*?)^[ \t]*```[ \t]*$")
	codeStart = regexp.MustCompile(`(?m)^[ \t]*(?:def \w+\(.*:|import [\w.]+(?: as \w+)?|from [\w.]+ import .+)[ \t]*$`)
	// assignment's group is the value, without a comment.
	assignment = regexp.MustCompile(`^[ \t]*(?:(?:let|const|var) )?[A-Za-z_][\w\[\], ]*? ?[-+*/]?= ?([^=#]+)(?:#.*)?\s*$`)
	// statement matches a line of a plain list of assignments.
	statement = regexp.MustCompile(`^\s*(?:#.*|print\(.*|return\b.*|[A-Za-z_]\w* [-+*/]?= [^=#]*[^=#.\s](?:\s*#.*)?)?\s*$`)
	// namedOperand tells code from algebra, whose names have one letter.
	namedOperand = regexp.MustCompile(`= .*(?:[a-z_]{2}\w* ?[-+*/]|[-+*/] ?[a-z_]{2})`)
	// scaffolding matches a line that is blank, opens or closes a block, or hands over the answer.
	scaffolding = regexp.MustCompile(`^\s*(?:[^#\s].*[:{]|[})\]]+;?|(?:return|print|import|from)\b.*)?\s*$`)
	calculates  = regexp.MustCompile(`[\w)\]] ?(?:[-+*/%]|\*\*|//) ?[\w(]|\w\(`)
)

// splitAtCode parts a span of a text into prose and code, and drops fences and what a program printed.
func splitAtCode(text string, s Span) (parts []part) {
	at := s.Start
	for _, m := range fence.FindAllStringSubmatchIndex(text[s.Start:s.End], -1) {
		language := text[s.Start+m[2] : s.Start+m[3]]
		inside := Span{m[4], m[5]}.shifted(s.Start)
		parts = append(parts, part{Span: trim(text, Span{at, s.Start + m[0]})})
		if language != "output" {
			isProse := slices.Contains([]string{"", "text", "plaintext", "math", "latex"}, language)
			parts = append(parts, part{inside, !isProse || bareCodeStart(text[inside.Start:inside.End]) >= 0})
		}
		at = s.Start + m[1]
	}
	if parts != nil {
		return append(parts, part{Span: trim(text, Span{at, s.End})})
	}
	start := bareCodeStart(text[s.Start:s.End])
	if start < 0 {
		return []part{{Span: s}}
	}
	return []part{{Span: trim(text, Span{s.Start, s.Start + start})}, {Span{s.Start + start, s.End}, true}}
}

// bareCodeStart returns where code without a fence begins, or -1.
func bareCodeStart(text string) int {
	if m := codeStart.FindStringIndex(text); m != nil {
		return m[0]
	}
	count := 0
	for line := range strings.Lines(text) {
		if !statement.MatchString(line) {
			return -1
		}
		count++
	}
	if count < 2 || !namedOperand.MatchString(text) {
		return -1
	}
	return 0
}

var (
	opensBlock = regexp.MustCompile(`^\s*(?:for|while|if|try|with)\b.*:\s*(?:#.*)?\s*$`)
	nextBranch = regexp.MustCompile(`^\s*(?:elif|else|except|finally)\b`)
	handsOver  = regexp.MustCompile(`(?m)^\s*(?:return|print)\b`)
	updates    = regexp.MustCompile(`^[^=]*[-+*/]=`)
)

// codeSteps returns statements as whole lines, so that those that stay keep their indentation.
// A loop or a choice is one statement, since it cannot be left empty. What holds a program together stays.
func codeSteps(code string) (steps []Span) {
	all := lines(code)
	for i := 0; i < len(all); i++ {
		s := all[i]
		first := code[s.Start:s.End]
		isBlock := opensBlock.MatchString(first)
		for i+1 < len(all) && (hasOpenBracket(code[s.Start:s.End]) || isBlock && staysInBlock(code, s, all[i+1])) {
			i++
			s.End = all[i].End
		}
		if isBlock && !handsOver.MatchString(code[s.Start:s.End]) || !scaffolding.MatchString(first) {
			steps = append(steps, s)
		}
	}
	return steps
}

func hasOpenBracket(statement string) bool {
	const longest = 2000 // beyond that, the bracket is in a comment or a string
	count := func(bracket string) int { return strings.Count(statement, bracket) }
	return len(statement) < longest && count("(")+count("[") > count(")")+count("]")
}

func staysInBlock(code string, block, line Span) bool {
	return indentation(code, line) > indentation(code, block) ||
		indentation(code, line) == indentation(code, block) && nextBranch.MatchString(code[line.Start:line.End])
}

// codeCalculations returns the statements that assign more than a constant or another name.
func codeCalculations(code string) []Span {
	return slices.DeleteFunc(codeSteps(code), func(s Span) bool {
		for line := range strings.Lines(code[s.Start:s.End]) {
			m := assignment.FindStringSubmatch(line)
			if m != nil && (calculates.MatchString(m[1]) || updates.MatchString(line)) {
				return false
			}
		}
		return true
	})
}

// codeOf returns the code in a shot's answer.
func (d *Demo) codeOf(s Shot) []Span {
	nothing := func(string) []Span { return nil }
	whole := func(code string) []Span { return []Span{{0, len(code)}} }
	return d.within(s.Answer, func(answer string) []Span { return inParts(answer, nothing, whole) })
}

// HasCode reports whether a shot answers with a program.
func (d *Demo) HasCode() bool {
	return slices.ContainsFunc(d.Shots, func(s Shot) bool { return len(d.codeOf(s)) > 0 })
}

// AfterCode returns what follows the last code in a shot's answer, and whether that has any code.
func (d *Demo) AfterCode(s Shot) (rest string, hasCode bool) {
	code := d.codeOf(s)
	if len(code) == 0 {
		return "", false
	}
	return d.Text[code[len(code)-1].End:s.Answer.End], true
}

func (d *Demo) isCode(p Span) bool {
	return slices.ContainsFunc(d.Shots, func(s Shot) bool {
		return s.Answer.Holds(p) && slices.ContainsFunc(d.codeOf(s), p.overlaps)
	})
}
