package salamander

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// checkGradable refuses a demo that teaches the model to end in a program, whose last number is no answer.
func checkGradable(demos ...prompt.Named) error {
	for _, d := range demos {
		if i := slices.IndexFunc(d.Shots, func(s prompt.Shot) bool { return endsInProgram(d.Demo, s) }); i >= 0 {
			return fmt.Errorf("shot %d of %s ends in code, and a reply's code is never run; end each shot with "+
				"\"The answer is …\", score replies with --grader, or attribute with --reward likelihood and solutions "+
				"in code", i+1, cmp.Or(d.Name, "the prompt"))
		}
	}
	return nil
}

// checkLabelled refuses a demo whose shots answer in JSON, if the grader cannot tell which key has a gold in words.
func checkLabelled(d prompt.Named, problems []dataset.Problem, rules answer.Rules) error {
	if len(problems) == 0 || len(d.Shots) == 0 {
		return nil
	}
	gold, err := answer.ParseGold(problems[0].Answer, "", problems[0].Choices)
	gold.Rules = rules
	shot := strings.TrimSpace(d.Slice(d.Shots[0].Answer))
	if _, found := gold.Find(shot, answer.Ending{}); err == nil && gold.IsWords() && !found && json.Valid([]byte(shot)) {
		return option.Bad("shot 1 of %s answers with %s; name the key that holds the answer with --answer-field",
			cmp.Or(d.Name, "the prompt"), words.Excerpt(shot))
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
