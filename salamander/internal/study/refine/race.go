package refine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// rounds are the numbers of problems after each round: a quarter, a half and all of them.
func (s *Search) rounds() []int {
	n := len(s.problems)
	return slices.Compact([]int{min(n, max(8, n/4)), min(n, max(16, n/2)), n})
}

// survivors is how many candidates go on to the next round, besides those that are backed.
func survivors(candidates int) int { return min(candidates, max(2, (candidates+1)/2)) }

// race is successive halving (Jamieson and Talwalkar, 2016): each round takes more problems and fewer candidates.
func (s *Search) race(ctx context.Context, candidates []*Candidate) (*Candidate, error) {
	done := 0
	for _, n := range s.rounds() {
		requests := (len(candidates) + 1) * (n - done)
		if done > 0 && (len(candidates) == 1 || !s.affords(requests)) {
			break
		}
		columns, err := s.try(ctx, candidates, n)
		if err != nil {
			return nil, err
		}
		candidates = halve(candidates, columns)
		done = n
	}
	for _, c := range candidates {
		c.tried.Fate = lost
	}
	return candidates[0], nil
}

// halve keeps the better half, the best first, less any that is clearly behind the leader.
func halve(candidates []*Candidate, columns []accuracy.Column) []*Candidate {
	order := lists.Order(len(candidates), func(i, j int) int {
		a, b := candidates[i], candidates[j]
		return cmp.Or(cmp.Compare(b.tried.Gain.Value, a.tried.Gain.Value), a.place-b.place)
	})
	leader := columns[order[0]]
	var kept []*Candidate
	for rank, i := range order {
		c := candidates[i]
		c.tried.Fate = dropped
		behind := leader.Less(columns[i], 1).Above()
		if !behind && (rank < survivors(len(order)) || c.backed) {
			kept = append(kept, c)
		}
	}
	return kept
}

// try runs candidates on the first n problems, and records how they did.
func (s *Search) try(ctx context.Context, candidates []*Candidate, n int) ([]accuracy.Column, error) {
	step := fmt.Sprintf("Trying %s on %s", words.Count(len(candidates), "candidate"), words.Count(n, "problem"))
	demos := lists.Map(candidates, func(c *Candidate) *prompt.Demo { return c.Demo })
	answered, columns, err := s.measure(ctx, step, s.problems[:n], demos...)
	if err != nil || len(answered) == 0 {
		return nil, cmp.Or(err, run.ErrNoAnswers)
	}
	for i, c := range candidates {
		c.tried.Problems = len(answered)
		c.tried.Gain = columns[1+i].Less(columns[0], 1)
	}
	return columns[1:], nil
}
