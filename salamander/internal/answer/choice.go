package answer

import (
	"regexp"
	"strings"
)

var (
	markedLetter = regexp.MustCompile(`^(?:[\s:*_"'$({\[=–-]|\\(?:text|textbf|mathrm|mathbf|boxed)\b|\\[(\[]|(?i:option|choice|letter)\b)*([A-Ja-j])\b`)
	// After these, "A" is an option; before another word it is the article.
	afterOptionA = regexp.MustCompile(`^(?:[ \t]*(?:[^\pL\d \t]|$)| (?:because|since|as|and|which|with|so|is)\b)`)
	optionLine   = regexp.MustCompile(`(?m)^[ \t*(]*[A-J](?:[.)*]|$)`)
	loneLetter   = regexp.MustCompile(`(?m)\(([A-Ja-j])\)|(?i:\b(?:option|choice|ans)\b[ :.(-]*([a-j])\b)|^[ \t*]*([A-Ja-j])[ .)*]*$|^[ \t*]*([A-J])[.)] |\*\*([A-J])\b[.)]?\*\*|\b([A-Ja-j]) is (?:the )?(?:correct|right|answer)\b|\b([B-H])[ .]*\z`)
)

func letterAt(text string, i, to int) (Answer, bool) {
	if strings.Contains("aAiI", text[i:i+1]) && !afterOptionA.MatchString(text[i+1:to]) || strings.HasPrefix(text[i+1:to], "'") {
		return Answer{}, false
	}
	return Answer{Text: strings.ToUpper(text[i : i+1]), Start: i, End: i + 1}, true
}

// choiceAfter reads the option that follows a marker, by its letter or else by its value.
func (g Gold) choiceAfter(text string, from, to int) (Answer, bool) {
	if m := markedLetter.FindStringSubmatchIndex(text[from:to]); m != nil {
		if a, ok := letterAt(text, from+m[2], to); ok && g.offers(a) {
			return a, true
		}
	}
	if a, ok := first(g.letters(text, from, to)); ok {
		return a, true
	}
	return g.optionWorth(numberAfter(text, from, to))
}

func (g Gold) unmarkedChoice(text string, from, to int) (Answer, bool) {
	letters := g.letters(text, from, to)
	// A reply that opens with its option explains it afterwards, unless it goes through a list of them.
	if len(letters) > 0 && strings.Trim(text[from:letters[0].Start], " \n*(") == "" && len(optionLine.FindAllString(text[from:to], 2)) == 1 {
		return letters[0], true
	}
	if a, ok := last(letters); ok {
		return a, true
	}
	return g.optionWorth(last(numbers(text, from, to)))
}

func (g Gold) letters(text string, from, to int) []Answer {
	var found []Answer
	for _, m := range loneLetter.FindAllStringSubmatchIndex(text[from:to], -1) {
		for group := 2; group < len(m); group += 2 {
			if m[group] < 0 {
				continue
			}
			if a, ok := letterAt(text, from+m[group], to); ok && g.offers(a) {
				found = append(found, a)
			}
		}
	}
	return found
}

func (g Gold) offers(a Answer) bool { return len(g.choices) == 0 || g.option(a.Text) != "" }

func (g Gold) option(letter string) string {
	if i := int(letter[0] - 'A'); i < len(g.choices) {
		return g.choices[i]
	}
	return ""
}

// optionWorth finds the option whose only number is a, if no different option has it too.
func (g Gold) optionWorth(a Answer, found bool) (Answer, bool) {
	letter := ""
	for i, choice := range g.choices {
		if in := numbers(choice, 0, len(choice)); found && len(in) == 1 && sameNumber(a.value, in[0].value) {
			if letter != "" && g.option(letter) != choice {
				return Answer{}, false
			}
			letter = string(rune('A' + i))
		}
	}
	a.Text = letter
	return a, letter != ""
}
