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
	plain, _, _ := takeMarks(text, Steps)
	return plain
}

// takeMarks removes the brackets of each [[player]] and returns where the players then are.
func takeMarks(text, players string) (string, []Span, error) {
	choice, err := ParseChoice(players)
	if err != nil || choice.Main == Expressions {
		return text, nil, err
	}
	plain, marks, err := findMarks(text)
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
			return "", nil, fmt.Errorf("line %d: [[ opens a player that is empty or has no ]]; "+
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

// OwnBrackets is the code of the warning on marks that may be a prompt's own notation.
const OwnBrackets = "own-brackets"

var keyword = regexp.MustCompile(`^[a-z]+ `)

// warnOfOwnBrackets warns of marks that all start with a few keywords, as in [[var a]] and [[eq a = 5]].
func (d *Demo) warnOfOwnBrackets(marks []Span, players string) {
	keywords := map[string]bool{}
	for _, m := range marks {
		keywords[keyword.FindString(d.Slice(m))] = true
	}
	choice, _ := ParseChoice(players) // it has been checked
	if choice.Main != Marked && len(marks) > 2*len(keywords) && !keywords[""] {
		d.Warn(OwnBrackets, "The brackets of [[%s]] and the like were taken for marks, and are not sent. "+
			"If they belong to the prompt, give --players expressions.", d.Slice(marks[0]))
	}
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

func lineNumber(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
