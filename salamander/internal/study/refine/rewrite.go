package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A suspect is a part of the original whose step may be worth rewriting.
type suspect struct {
	prompt.Span
	evidence string
}

// suspects are the wrong sums, and then the players that are not known to help, the lowest first.
func (s *Search) suspects(v values) []suspect {
	var suspects []suspect
	for _, sum := range s.wrongSums() {
		suspects = append(suspects, suspect{sum.Span, "Its calculation is wrong."})
	}
	for _, player := range v.lowestFirst() {
		if !v.Expressions[player].Above() {
			suspects = append(suspects, suspect{s.Original.Players[player], v.evidence(player)})
		}
	}
	return suspects
}

// rewrites has the model rewrite the steps of the first suspects, where their arithmetic can be checked.
func (s *Search) rewrites(ctx context.Context, v values) ([]proposal, error) {
	d := s.Original
	var proposals []proposal
	var asked []prompt.Span
	for _, suspect := range s.suspects(v) {
		if len(asked) == mostRewrites {
			break
		}
		step, shot, found := d.StepOf(suspect.Span)
		old := strings.TrimSpace(d.Slice(step))
		sums, unchecked := arith.Sums(old)
		if !found || len(sums) == 0 || unchecked > 0 || slices.Contains(asked, step) {
			continue
		}
		asked = append(asked, step)
		question := d.Slice(d.Shots[shot].Question)
		earlier := d.Text[d.Shots[shot].Answer.Start:step.Start]
		text, err := s.rewrite(ctx, rewriteTask(question, earlier, old))
		if err != nil {
			return nil, err
		}
		name := "rewrite " + words.Excerpt(d.Slice(suspect.Span))
		if fault := checkRewrite(text, old, question+" "+earlier, s.answerAfter(step)); fault != nil {
			s.note(name, "rejected: "+fault.Error())
			continue
		}
		step.End = step.Start + len(old)
		evidence := suspect.evidence + " The model rewrote the step, and its arithmetic is verified."
		proposals = append(proposals, join(name, s.edit("rewrite", step, text, evidence)))
	}
	return proposals, nil
}

const (
	rewriteInstruction = "Rewrite one step of a worked solution as a single clear sentence. " +
		"Show its calculation with an equals sign, and make the arithmetic right."
	rewriteLabel = "Rewritten step:"
)

var rewriteExamples = []prompt.Pair{{
	Question: rewriteTask("A crate holds 6 melons. How many melons are in 7 crates?", "", "So 6 * 7 = 44."),
	Answer:   "Each of the 7 crates holds 6 melons, so there are 7 * 6 = 42 melons.",
}, {
	Question: rewriteTask("Ida has 15 figs, buys 4 more and eats 6. How many are left?",
		"She gets to 15 + 4 = 19 figs.", "19 - 6 = 13."),
	Answer: "She eats 6 of her 19 figs, so 19 - 6 = 13 figs are left.",
}}

func rewriteTask(question, earlier, step string) string {
	earlier = cmp.Or(strings.Join(strings.Fields(earlier), " "), "none")
	return fmt.Sprintf("%s\nEarlier steps: %s\nStep: %s", question, earlier, step)
}

// rewrite returns the first line that the model writes.
func (s *Search) rewrite(ctx context.Context, task string) (string, error) {
	layout := prompt.Layout{Before: "Problem: ", After: "\n" + rewriteLabel + " "}
	guide, err := prompt.Build(rewriteInstruction, rewriteExamples, layout, prompt.Expressions)
	if err != nil {
		return "", err
	}
	text, err := s.write(ctx, guide, task)
	if err != nil {
		return "", err
	}
	start, _ := answer.Visible(text)
	text = strings.TrimPrefix(strings.TrimSpace(text[start:]), rewriteLabel)
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line), nil
}

// checkRewrite accepts only true arithmetic on known numbers that ends where the old step should.
// before is the shot's text up to the step, and rest is what follows it.
func checkRewrite(text, old, before, rest string) error {
	sums, unchecked := arith.Sums(text)
	if len(sums) == 0 || unchecked > 0 {
		return errors.New("its arithmetic cannot be checked")
	}
	oldSums, _ := arith.Sums(old)
	meant := oldSums[len(oldSums)-1].Meant(rest)
	last := sums[len(sums)-1]
	known := arith.Numbers(before + " " + old)
	for _, sum := range sums {
		known = append(known, arith.Numbers(fmt.Sprintf("%g", sum.Stated))...)
	}
	switch {
	case slices.ContainsFunc(sums, func(sum arith.Sum) bool { return !sum.Right }):
		return errors.New("its arithmetic is wrong")
	case math.Abs(last.True-meant) > 1e-9 && last.Stated != meant:
		return errors.New("it has another result")
	case slices.ContainsFunc(arith.Numbers(text), func(n string) bool { return !slices.Contains(known, n) }):
		return errors.New("it makes up a number")
	case text == old:
		return errors.New("it is unchanged")
	}
	return nil
}
