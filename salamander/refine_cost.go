package salamander

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// attributed lists the games that the search may play. For steps, it is the dearest case: that no shot is dropped.
func (r *refinement) attributed() (demos []*prompt.Demo) {
	if r.result.Goal == Accurate {
		return []*prompt.Demo{r.original}
	}
	for _, kind := range []string{prompt.Shots, prompt.Steps} {
		if d := withPlayers(r.original, kind); len(cutSizes(len(d.Players), kind)) > 0 && r.attributionSize(d) > 0 {
			demos = append(demos, d)
		}
	}
	return demos
}

// attributionSize is 0 for a demo that cannot be attributed.
func (r *refinement) attributionSize(d *prompt.Demo) int {
	est, err := chooseEstimator(new(Header), len(d.Players), r.method)
	if err != nil {
		return 0
	}
	return (&rules{d, r.reward, est, r.method.Seed}).size(r.valued)
}

// field is the most candidates that each round can have.
func (r *refinement) field() (counts []int) {
	d, most, backed := r.original, 1, 1+min(1, len(r.wrongSums()))
	if r.result.Goal == Shorter {
		for _, game := range r.attributed() {
			most += len(cutSizes(len(game.Players), game.Kind))
		}
		return slices.Repeat([]int{most}, len(r.rounds()))
	}
	most += backed - 1 + min(1<<min(len(d.Players), 8)-1, 2+min(mostRemovals, len(d.Players))) + mostRewrites + min(mostDrops, len(d.Shots)-1) + len(r.pool)
	for range r.rounds() {
		counts, most = append(counts, most), min(most, survivors(most)+backed)
	}
	return counts
}

// costOf is that of so many requests, at the mean cost so far, or else at a guess.
func (r *refinement) costOf(requests int) float64 {
	if r.usage.Requests >= 20 {
		return float64(requests) * r.spent() / float64(r.usage.Requests)
	}
	reply, _ := r.guessReply()
	return float64(requests) * r.lab.Price.of(guessTokens(len(r.original.Text)+len(r.working[0].Question)), 0, int(math.Ceil(reply)))
}

// fitsCaps goes by the dearest search and ignores the cache, so that a rerun has the same size.
func (r *refinement) fitsCaps() bool {
	if !r.hasSpendingCap() {
		return true
	}
	requests, done, field := mostRewrites, 0, r.field()
	for _, d := range r.attributed() {
		requests += r.attributionSize(d)
	}
	for round, n := range r.rounds() {
		requests, done = requests+(field[round]+1)*(n-done), n
	}
	return r.affords(requests)
}

// affords reports whether the caps allow so many requests, and then the final check.
func (r *refinement) affords(requests int) bool {
	requests += 2 * len(r.heldOut)
	return r.afford(spend{requests, r.costOf(requests)}) == nil
}

// rehearse notes the dearest search for a plan, with stand-ins for the candidates.
func (r *refinement) rehearse(ctx context.Context) error {
	for _, d := range r.attributed() {
		if _, err := r.attribute(ctx, d); err != nil {
			return err
		}
	}
	standIns := func(n int) (variants []variant) {
		for i := range n {
			end := prompt.Span{Start: len(r.original.Text), End: len(r.original.Text)}
			variants = append(variants, variantOf("", r.original.Apply(prompt.Change{Span: end, Text: fmt.Sprint(" ", i)}), everyone))
		}
		return variants
	}
	original := []variant{variantOf("", r.original, everyone)}
	ask := func(variants []variant, problems []problem) error {
		_, _, err := r.answers(ctx, r.own, variants, problems, r.result.Data, "")
		return err
	}
	done, field := 0, r.field()
	for round, n := range r.rounds() {
		if err := ask(append(standIns(field[round]), original...), r.working[done:n]); err != nil {
			return err
		}
		done = n
	}
	if r.result.Goal == Accurate {
		r.unsaved = append(r.unsaved, study[ProblemAnswers]{problems: firstOf(r.heldOut, mostRewrites), draw: answering([]trial{{r.original.WithoutShots(), 0, answer.Correct, true}})})
	}
	return ask(append(standIns(1), original...), r.heldOut)
}
