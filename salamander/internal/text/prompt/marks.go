package prompt

import (
	"fmt"
	"regexp"
	"strings"
)

// These tell text from a mark.
var (
	matrixRows = regexp.MustCompile(`\]\s*,\s*\[`)  // [[1, 2], [3, 4]]
	fieldName  = regexp.MustCompile(`^ ## .+ ## $`) // DSPy's [[ ## answer ## ]]
)

// Unmarked returns a text without its marks, as it is sent if they play.
func Unmarked(text string) string {
	if plain, _, err := findMarks(text); err == nil {
		return plain
	}
	return text
}

// takeMarks removes the brackets of each [[player]] and returns where the players then are.
func takeMarks(text, players string) (string, []Span, error) {
	choice, err := ParseChoice(players)
	if err != nil || choice.Main == Expressions {
		return text, nil, err
	}
	plain, marks, err := findMarks(text)
	if own, found := ownBrackets(plain, marks); found && choice.Main != Marked {
		err = fmt.Errorf("[[%s]] may be the prompt's own notation or a marked part; "+
			"give --players expressions to send the brackets, or --players marked", plain[own.Start:own.End])
	}
	if err != nil && choice.Main != Auto && choice.Main != Marked {
		return text, nil, nil // marks do not play, so a stray [[ is plain text
	}
	return plain, marks, err
}

func findMarks(text string) (string, []Span, error) {
	var out strings.Builder
	var marks []Span
	for rest := text; ; {
		before, opened, found := strings.Cut(rest, "[[")
		out.WriteString(before)
		if !found {
			return out.String(), marks, nil
		}
		end := closingMark(opened)
		if end < 0 || strings.TrimSpace(opened[:end]) == "" {
			return "", nil, fmt.Errorf("line %d: [[ opens a part that is empty or has no ]]; "+
				"if it is plain text, use --players expressions", lineNumber(text, len(text)-len(opened)))
		}
		inside := opened[:end]
		isText := matrixRows.MatchString(inside) || fieldName.MatchString(inside)
		if isText && !strings.Contains(inside, "[[") {
			out.WriteString("[[" + inside + "]]")
		} else {
			marks = append(marks, Span{out.Len(), out.Len() + len(inside)})
			out.WriteString(inside)
		}
		rest = opened[end+2:]
	}
}

var (
	keyword = regexp.MustCompile(`^[a-z]+ `)
	// bareValue matches a number, a word or a letter, which no one would ask the worth of if it is an answer.
	bareValue = regexp.MustCompile(`^[$-]?[\pL\pN_.,/%]*[\pL\pN%]$|^\.\.\.$`)
	// leadsToValue matches the words before a final answer, or before an example of one.
	leadsToValue  = regexp.MustCompile(`(?i)(?:\b(?:is|as|like|or|e\.g\.,?|example,?|format|form)|[:"'(]|####|^) ?$`)
	namesBrackets = regexp.MustCompile(`(?i)\b(?:double|square) brackets`)
)

// ownBrackets returns a mark that looks like the prompt's own notation: "The answer is [[8]]", "[[var a]]".
func ownBrackets(plain string, marks []Span) (Span, bool) {
	keywords := map[string]bool{}
	for _, m := range marks {
		inside, before := plain[m.Start:m.End], lineBefore(plain, m.Start)
		keywords[keyword.FindString(inside)] = true
		opensSentence := before == "" && strings.HasPrefix(plain[m.End:], " ")
		isValue := bareValue.MatchString(inside) || partOfReply.MatchString(strings.ReplaceAll(inside, " ", "_"))
		if isValue && leadsToValue.MatchString(before) && !opensSentence || namesBrackets.MatchString(before) {
			return m, true
		}
	}
	if len(marks) > 2*len(keywords) && !keywords[""] {
		return marks[0], true
	}
	return Span{}, false
}

// closingMark finds the ]] that ends a mark, passing over brackets opened inside it.
func closingMark(s string) int {
	depth := 0
	for i := range len(s) {
		switch {
		case depth <= 0 && strings.HasPrefix(s[i:], "]]"):
			return i
		case s[i] == '[':
			depth++
		case s[i] == ']':
			depth--
		}
	}
	return -1
}

// lineBefore is the text before an offset on its line, or the end of that if it is long.
func lineBefore(text string, at int) string {
	const most = 120
	before := text[max(0, at-most):at]
	return before[lineStart(before, len(before)):]
}

func lineNumber(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
