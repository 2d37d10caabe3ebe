package dataset

import (
	"regexp"
	"strings"
)

var (
	pointZero = regexp.MustCompile(`\.0\b`)
	operators = regexp.MustCompile(`([\d)])([-+*/])`)
)

// tidyEquation turns "X=((32.0+42.0)-35.0)" and "- + 32 42 35" into "(32 + 42) - 35".
func tidyEquation(s string) string {
	if infix, rest, ok := fromPrefix(strings.Fields(s)); ok && len(rest) == 0 {
		s = infix
	}
	s = pointZero.ReplaceAllString(s, "")
	s = strings.ReplaceAll(s, " ", "")
	s = strings.TrimPrefix(s, "X=")
	return operators.ReplaceAllString(withoutOuterBrackets(s), "$1 $2 ")
}

// fromPrefix rewrites the first expression of tokens whose operators come before their operands.
func fromPrefix(tokens []string) (infix string, rest []string, ok bool) {
	const mostTokens = 200
	if len(tokens) == 0 || len(tokens) > mostTokens {
		return "", nil, false
	}
	first := tokens[0]
	if len(first) > 1 || !strings.Contains("+-*/", first) {
		return first, tokens[1:], true
	}
	left, rest, _ := fromPrefix(tokens[1:])
	right, rest, ok := fromPrefix(rest)
	return "(" + left + first + right + ")", rest, ok
}

// withoutOuterBrackets turns "(1+2)" into "1+2", and leaves "(1+2)*(3+4)" as it is.
func withoutOuterBrackets(s string) string {
	depth := 0
	for i, c := range s {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth != 0 {
			continue
		}
		if i > 0 && i == len(s)-1 {
			return s[1:i]
		}
		break
	}
	return s
}
