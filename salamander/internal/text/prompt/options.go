package prompt

import (
	"fmt"
	"regexp"
	"strings"
)

// An optionStyle is how a multiple-choice question writes its options.
type optionStyle struct {
	heading          string
	opening, closing string // round each letter
	first            byte   // 'A' or 'a'
	separator        string
}

var defaultStyle = optionStyle{heading: "\nAnswer Choices: ", opening: "(", first: 'A', closing: ") ", separator: " "}

// firstOptions matches a question's options up to the second one's letter.
var firstOptions = regexp.MustCompile(`(\s+(?i:answer choices|options|choices) ?:\s*|\n)` + // the heading
	`(\(? ?)([Aa])( ?[).:] ?)` + // the first label: its opening, letter and closing
	`.+?` +
	`( ?,? ?\n|( ?,)? +)` + // the separator
	`\(? ?[Bb] ?[).:]`)

// Question writes a question and its options as the demo's own shots do.
func (d *Demo) Question(question string, choices []string) string {
	if len(choices) == 0 {
		return question
	}
	return question + d.optionStyle(defaultStyle).write(choices)
}

// Options writes them for a place of their own, with no heading.
func (d *Demo) Options(choices []string) string {
	style := d.optionStyle(optionStyle{opening: "(", first: 'A', closing: ") ", separator: "\n"})
	style.heading = ""
	return style.write(choices)
}

func (d *Demo) optionStyle(otherwise optionStyle) optionStyle {
	for _, s := range d.Shots {
		if m := firstOptions.FindStringSubmatch(d.Slice(s.Question)); m != nil {
			return optionStyle{heading: m[1], opening: m[2], first: m[3][0], closing: m[4], separator: m[5]}
		}
	}
	return otherwise
}

// Question writes a question and its options in the default style.
func Question(question string, choices []string) string {
	return question + defaultStyle.write(choices)
}

func (s optionStyle) write(choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	labelled := make([]string, len(choices))
	for i, choice := range choices {
		labelled[i] = fmt.Sprintf("%s%c%s%s", s.opening, int(s.first)+i, s.closing, choice)
	}
	return s.heading + strings.Join(labelled, s.separator)
}
