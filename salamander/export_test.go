package salamander

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

func SetMaxBatchRequests(n int) (restore func()) {
	before := maxBatchRequests
	maxBatchRequests = n
	return func() { maxBatchRequests = before }
}

var CheckRewrite = checkRewrite

// RefineWith checks another search's pick on the problems that Refine holds out.
func (l Lab) RefineWith(ctx context.Context, demo *Demo, problems Problems, o RefineOptions, search func(working []Problem) *Demo) (*Refinement, error) {
	r, err := l.refinement(ctx, demo, problems, o, false)
	if err != nil {
		return nil, err
	}
	defer r.close()
	var working []Problem
	for _, p := range r.working {
		working = append(working, p.Problem)
	}
	picked, err := search(working).parsed()
	if err != nil {
		return nil, err
	}
	return r.check(ctx, &candidate{demo: picked})
}

// RefineAtRandom deletes random steps and shots in place of those that values suggest, and spends the requests saved on more problems.
func (l Lab) RefineAtRandom(ctx context.Context, demo *Demo, problems Problems, o RefineOptions, requests int) (*Refinement, error) {
	o.Limit = 3 * len(problems.Rows)
	r, err := l.refinement(ctx, demo, problems, o, false)
	if err != nil {
		return nil, err
	}
	defer r.close()
	random := rand.New(rand.NewPCG(uint64(o.Seed), 3))
	var proposed []candidate
	for i := range 100 {
		var parts []candidate
		for _, kind := range []string{prompt.Shots, prompt.Steps} {
			for _, span := range withPlayers(r.original, kind).Players {
				if random.IntN(2) == 0 && (kind == prompt.Steps || len(r.original.Shots) > 1) {
					parts = append(parts, r.edit("remove", span, "", "At random."))
				}
			}
		}
		proposed = append(proposed, joined(fmt.Sprint("random ", i), parts...))
	}
	candidates := firstOf(r.enter(proposed...), 6)
	var winner *candidate
	if r.result.Goal == Shorter {
		r.working = firstOf(r.working, requests/(len(candidates)+1))
		slices.SortStableFunc(candidates, func(a, b *candidate) int { return len(a.demo.Text) - len(b.demo.Text) })
		if winner, err = r.shortest(ctx, candidates); err == nil {
			winner = r.crownOr(winner, candidates)
		}
	} else {
		n := len(candidates)
		r.working = firstOf(r.working, 4*requests/(n+1+survivors(n)+1+2*(survivors(survivors(n))+1)))
		winner, err = r.race(ctx, candidates)
	}
	if err != nil {
		return nil, err
	}
	return r.check(ctx, winner)
}
