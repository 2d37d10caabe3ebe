package refine

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// RunAtRandom is the baseline that a search must beat. It deletes random steps and shots in place of those that
// values suggest, and takes as many of the problems as make it cost about so many requests.
func (s *Search) RunAtRandom(ctx context.Context, seed int64, requests int) (*Candidate, error) {
	candidates := lists.First(s.enter(s.randomProposals(seed)...), 6)
	n := len(candidates)
	var winner *Candidate
	var err error
	if s.wantsShorter() {
		s.problems = lists.First(s.problems, requests/(n+1))
		slices.SortStableFunc(candidates, func(a, b *Candidate) int { return len(a.Demo.Text) - len(b.Demo.Text) })
		winner, err = s.firstGoodEnough(ctx, candidates)
		winner = cmp.Or(winner, leastLoss(candidates))
	} else {
		// The rounds take a quarter, a quarter and a half of the problems.
		perFourProblems := (n + 1) + (survivors(n) + 1) + 2*(survivors(survivors(n))+1)
		s.problems = lists.First(s.problems, 4*requests/perFourProblems)
		winner, err = s.race(ctx, candidates)
	}
	return winner, err
}

func (s *Search) randomProposals(seed int64) []proposal {
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	var proposals []proposal
	for i := range 100 {
		var parts []proposal
		for _, kind := range cutKinds {
			for _, span := range withPlayers(s.Original, kind).Players {
				if random.IntN(2) == 0 && (kind == prompt.Steps || len(s.Original.Shots) > 1) {
					parts = append(parts, s.edit("remove", span, "", "At random."))
				}
			}
		}
		proposals = append(proposals, join(fmt.Sprint("random ", i), parts...))
	}
	return proposals
}
