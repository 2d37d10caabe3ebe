package salamander

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// checkGradable refuses a demo that teaches the model to end in a program, whose last number is no answer.
func checkGradable(demos ...prompt.Named) error {
	for _, d := range demos {
		if i := slices.IndexFunc(d.Shots, func(s prompt.Shot) bool { return endsInProgram(d.Demo, s) }); i >= 0 {
			return fmt.Errorf("shot %d of %s ends in code, and a reply's code is never run; end each shot with "+
				"\"The answer is …\", or attribute with --reward likelihood and solutions in code, or with a reward of "+
				"your own in Go", i+1, cmp.Or(d.Name, "the demo"))
		}
	}
	return nil
}

func endsInProgram(d *prompt.Demo, s prompt.Shot) bool {
	rest, hasCode := d.AfterCode(s)
	if !hasCode || strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return false
	}
	// Code without a fence runs to the shot's end, so it takes in a line that states the answer.
	text := strings.TrimRight(d.Slice(s.Answer), "` \n")
	return !answer.Gold{Kind: answer.Number}.States(text[strings.LastIndex(text, "\n")+1:])
}
