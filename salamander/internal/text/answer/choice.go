package answer

import (
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

const operators = `gg|ll|[lg]eq?|cdot|times|cup|cap|in|subset|propto`

var (
	// The letter that follows a marker, past any punctuation, LaTeX and a word such as "option".
	markedLetter = regexp.MustCompile(`^(?:` + anyOf(
		`[\s:*_"'$({\[=–-]`,
		`\\(?:text|textbf|mathrm|mathbf|boxed)\b`,
		`\\[(\[]`,
		`(?i:option|choice|letter|opción)\b|la |l'|选项`,
	) + `)*([A-Ja-j])\b`)
	// After these, "A" is an option; before another word it is the article.
	afterOptionA = regexp.MustCompile(`^(?:[ \t]*(?:[^\pL\d \t]|[\p{Han}\p{Hiragana}\p{Hangul}\p{Thai}]|$)|` +
		` (?:because|since|as|and|or|which|with|so|is|ist|es|est|weil|denn|porque)\b)`)
	// Beside these, a letter is a variable.
	formulaBefore = regexp.MustCompile(`(?:[+^°≫≪≤≥]|\w [<>*/]|\b[a-z] =|` +
		`\\(?:` + operators + `|angle|triangle|circ))\}? ?$|\b\pL\($`)
	formulaAfter = regexp.MustCompile(`^(?:\^|_[{\d]|\([a-z]\)| ?(?:\+|[<>] |= ?[\pL\\]|\\(?:` + operators + `)\b))`)

	optionLine = regexp.MustCompile(`(?m)^[ \t*(]*[A-J](?:[.)*]|$)`)
	// A letter that is an option without any marker. Each form has one group, for the letter.
	loneLetter = regexp.MustCompile(`(?m)` + anyOf(
		`\(([A-Ja-j])\)`, // "(B)"
		`(?i:\b(?:option|choice|ans)\b[ :.(-]*([a-j])\b)`,     // "option b"
		`^[ \t*]*([A-Ja-j])[ .)*]*$`,                          // alone on its line
		`^[ \t*]*([A-J])[.)] `,                                // "B) 20 m"
		`\*\*([A-J])\b[.)]?\*\*`,                              // "**B**"
		`\b([A-Ja-j]) is (?:the )?(?:correct|right|answer)\b`, // "B is correct"
		`\b([B-H])[ .]*\z`,                                    // the last word
	))
)

// letterAt reads text[i] as an option, unless it is the word "a" or "I", has an apostrophe, or is part of a formula.
func letterAt(text string, i, to int) (Answer, bool) {
	letter, after := text[i:i+1], text[i+1:to]
	isWord := strings.Contains("aAiI", letter) && !afterOptionA.MatchString(after)
	inFormula := formulaBefore.MatchString(text[max(0, i-16):i]) || formulaAfter.MatchString(after[:min(len(after), 16)])
	if isWord || inFormula || strings.HasPrefix(after, "'") {
		return Answer{}, false
	}
	return Answer{Text: strings.ToUpper(letter), Start: i, End: i + 1}, true
}

// choiceAfter reads the option that follows a marker, by its letter or else by its value.
func (g Gold) choiceAfter(text string, from, to int) (Answer, bool) {
	if m := markedLetter.FindStringSubmatchIndex(text[from:to]); m != nil {
		if a, ok := letterAt(text, from+m[2], to); ok && g.offers(a) {
			return judgedOption(text, a, to)
		}
	}
	if a, ok := first(g.letters(text, from, to)); ok {
		return judgedOption(text, a, to)
	}
	if a, ok := g.optionSaying(text, from, to); ok {
		return a, true
	}
	return g.optionWorth(numberAfter(text, from, to))
}

var noneOfThese = regexp.MustCompile(`(?i)^(?:\\text\{)?none\b`)

// optionSaying finds the option that text[from:to] repeats, in words or as a formula.
func (g Gold) optionSaying(text string, from, to int) (Answer, bool) {
	a, ok := written(text, from, to)
	if !ok || plainDigits.MatchString(a.Text) { // that goes by its worth
		return Answer{}, false
	}
	return g.onlyOption(a, func(choice string) bool {
		return noneOfThese.MatchString(choice) && noneOfThese.MatchString(a.Text) || symbolic.Parse(choice).Accepts(a.Text, 0)
	})
}

// unmarkedChoice takes the option that a reply opens with, else its last, else the one worth its last number.
func (g Gold) unmarkedChoice(text string, from, to int) (Answer, bool) {
	letters := g.letters(text, from, to)
	if len(letters) == 0 {
		return g.optionWorth(last(withoutDenied(text, numbers(text, from, to))))
	}
	// A reply that opens with its option explains it afterwards, unless it goes through a list of them.
	opens := strings.Trim(text[from:letters[0].Start], " \n*(") == ""
	if opens && len(optionLine.FindAllString(text[from:to], 2)) == 1 {
		return judgedOption(text, letters[0], to)
	}
	return judgedOption(text, letters[len(letters)-1], to)
}

// letters returns the offered options that text[from:to] names, in order.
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
	return withoutDenied(text, found)
}

// offers reports whether a is among the options. If they are not known, any letter is.
func (g Gold) offers(a Answer) bool { return len(g.choices) == 0 || g.option(a.Text) != "" }

// optionLetter is "A" for option 0.
func optionLetter(i int) string { return string(rune('A' + i)) }

// option returns the text of the option with a capital letter, or "".
func (g Gold) option(letter string) string {
	if i := int(letter[0] - 'A'); i < len(g.choices) {
		return g.choices[i]
	}
	return ""
}

// optionWorth finds the option whose only number is a.
func (g Gold) optionWorth(a Answer, found bool) (Answer, bool) {
	if !found || a.Text == "" {
		return Answer{}, found
	}
	return g.onlyOption(a, func(choice string) bool {
		in := numbers(choice, 0, len(choice))
		return len(in) == 1 && g.sameNumber(a.value, in[0].value)
	})
}

// onlyOption turns an answer into the option that fits it, unless a different one fits too.
func (g Gold) onlyOption(a Answer, fits func(choice string) bool) (Answer, bool) {
	a.Text = ""
	for i, choice := range g.choices {
		if !fits(choice) {
			continue
		}
		if a.Text != "" && g.option(a.Text) != choice {
			return Answer{}, false
		}
		a.Text = optionLetter(i)
	}
	return a, a.Text != ""
}
