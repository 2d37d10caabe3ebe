package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// rewrites has the model rewrite the steps that have a wrong sum, and then those of the lowest values.
func (r *refinement) rewrites(ctx context.Context, a *Attribution, lowestFirst []int) (proposed []candidate, _ error) {
	type weak struct {
		prompt.Span
		evidence string
	}
	var suspects []weak
	for _, s := range r.wrongSums() {
		suspects = append(suspects, weak{s.Span, "Its calculation is wrong."})
	}
	for _, i := range lowestFirst {
		if a.Expressions[i].Verdict != Helpful {
			suspects = append(suspects, weak{r.original.Players[i], valueEvidence(a, i)})
		}
	}
	var asked []prompt.Span
	for _, suspect := range suspects {
		step, shot, ok := r.original.StepOf(suspect.Span)
		old := strings.TrimSpace(r.original.Slice(step))
		if sums, unchecked := prompt.Sums(old); !ok || len(sums) == 0 || unchecked > 0 || slices.Contains(asked, step) || len(asked) == mostRewrites {
			continue
		}
		asked = append(asked, step)
		s := r.original.Shots[shot]
		question, earlier := r.original.Slice(s.Question), r.original.Text[s.Answer.Start:step.Start]
		text, err := r.rewrite(ctx, question, earlier, old)
		if err != nil {
			return nil, err
		}
		name := "rewrite " + excerpt(r.original.Slice(suspect.Span))
		if fault := checkRewrite(text, old, question+" "+earlier, r.answerAfter(step)); fault != nil {
			r.result.Candidates = append(r.result.Candidates, Tried{Name: name, Gain: undefined, Fate: "rejected: " + fault.Error()})
			continue
		}
		step.End = step.Start + len(old)
		proposed = append(proposed, joined(name, r.edit("rewrite", step, text, suspect.evidence+" The model rewrote the step, and its arithmetic is verified.")))
	}
	return proposed, nil
}

const rewriteInstruction = "Rewrite one step of a worked solution as a single clear sentence. Show its calculation with an equals sign, and make the arithmetic right."

func rewriteTask(question, earlier, step string) string {
	return fmt.Sprintf("%s\nEarlier steps: %s\nStep: %s", question, cmp.Or(strings.Join(strings.Fields(earlier), " "), "none"), step)
}

func (r *refinement) rewrite(ctx context.Context, question, earlier, step string) (string, error) {
	guide, err := prompt.Build(rewriteInstruction, []prompt.Pair{
		{Question: rewriteTask("A crate holds 6 melons. How many melons are in 7 crates?", "", "So 6 * 7 = 44."),
			Answer: "Each of the 7 crates holds 6 melons, so there are 7 * 6 = 42 melons."},
		{Question: rewriteTask("Ida has 15 figs, buys 4 more and eats 6. How many are left?", "She gets to 15 + 4 = 19 figs.", "19 - 6 = 13."),
			Answer: "She eats 6 of her 19 figs, so 19 - 6 = 13 figs are left."},
	}, prompt.Layout{Before: "Problem: ", After: "\nRewritten step: "}, prompt.Expressions)
	if err != nil {
		return "", err
	}
	request := r.generation(guide, func(int) bool { return true }, rewriteTask(question, earlier, step))
	if !r.profile.Thinks {
		request.MaxTokens = min(request.MaxTokens, 128)
	}
	r.report(Progress{Step: "Rewriting a step"})
	e := &errand{ctx: ctx, session: r.session}
	reply, err := e.ask(request)
	if _, unstored := e.settle(); errors.Is(err, errMissing) {
		return "", errors.New("the rewritten step is not stored; run it on a server without --offline")
	} else if err = cmp.Or(unstored, err); err != nil && !isIncurable(err) {
		return "", err
	}
	start, _ := answer.Visible(reply.Text)
	line, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(reply.Text[start:]), "Rewritten step:")), "\n")
	return strings.TrimSpace(line), nil
}

// checkRewrite accepts only true arithmetic on known numbers that ends where the old step should.
func checkRewrite(text, old, context, rest string) error {
	sums, unchecked := prompt.Sums(text)
	before, _ := prompt.Sums(old)
	meant := before[len(before)-1].Meant(rest)
	known := prompt.Numbers(context + " " + old)
	for _, s := range sums {
		known = append(known, prompt.Numbers(fmt.Sprintf("%g", s.Stated))...)
	}
	switch {
	case len(sums) == 0 || unchecked > 0:
		return errors.New("its arithmetic cannot be checked")
	case slices.ContainsFunc(sums, func(s prompt.Sum) bool { return !s.Right }):
		return errors.New("its arithmetic is wrong")
	case math.Abs(sums[len(sums)-1].True-meant) > 1e-9 && sums[len(sums)-1].Stated != meant:
		return errors.New("it has another result")
	case slices.ContainsFunc(prompt.Numbers(text), func(n string) bool { return !slices.Contains(known, n) }):
		return errors.New("it makes up a number")
	case text == old:
		return errors.New("it is unchanged")
	}
	return nil
}
