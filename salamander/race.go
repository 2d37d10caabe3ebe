package salamander

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
)

func (r *refinement) searchAccurate(ctx context.Context) (*candidate, error) {
	a, err := r.attribute(ctx, r.original)
	if err != nil {
		return nil, err
	}
	candidates, err := r.propose(ctx, a)
	if err != nil {
		return nil, err
	}
	return r.race(ctx, candidates)
}

// rounds are a quarter, a half and all of the working problems.
func (r *refinement) rounds() []int {
	n := len(r.working)
	return slices.Compact([]int{min(n, max(8, n/4)), min(n, max(16, n/2)), n})
}

func survivors(candidates int) int { return min(candidates, max(2, (candidates+1)/2)) }

// race halves the candidates after each round, and drops any that is clearly behind the leader.
func (r *refinement) race(ctx context.Context, candidates []*candidate) (*candidate, error) {
	done := 0
	for round, n := range r.rounds() {
		if round > 0 && (len(candidates) == 1 || !r.affords((len(candidates)+1)*(n-done))) {
			break
		}
		rows, err := r.try(ctx, candidates, n)
		if err != nil {
			return nil, err
		}
		gain := func(i int) Float { return r.result.Candidates[candidates[i].report].Gain.Value }
		order := sortedIndices(len(candidates), func(i, j int) int {
			return cmp.Or(cmp.Compare(gain(j), gain(i)), candidates[i].report-candidates[j].report)
		})
		var kept []*candidate
		for place, i := range order {
			r.result.Candidates[candidates[i].report].Fate = "dropped"
			if behind := gapBetween(rows, []int{order[0] + 1}, []int{i + 1}).Low > 0; !behind && (place < survivors(len(order)) || candidates[i].backed) {
				kept = append(kept, candidates[i])
			}
		}
		candidates, done = kept, n
	}
	for _, c := range candidates {
		r.result.Candidates[c.report].Fate = "lost"
	}
	return r.crown(candidates[0]), nil
}

func (r *refinement) crown(c *candidate) *candidate {
	r.result.Candidates[c.report].Fate = "won"
	return c
}

// try runs candidates on the first n working problems, and records how they did.
func (r *refinement) try(ctx context.Context, candidates []*candidate, n int) ([]ProblemAnswers, error) {
	rows, err := r.ask(ctx, candidates, r.working[:n], fmt.Sprintf("Trying %s on %s", counted(len(candidates), "candidate"), counted(n, "problem")))
	if err != nil || len(rows) == 0 {
		return nil, cmp.Or(err, errNoAnswers)
	}
	for i, c := range compareConditions(rows, make([]string, len(candidates)+1)...)[1:] {
		tried := &r.result.Candidates[candidates[i].report]
		tried.Problems, tried.Gain = len(rows), gainOf(c)
	}
	return rows, nil
}

// searchShorter tries no demo, then the best few shots, then what is left without its lowest steps.
func (r *refinement) searchShorter(ctx context.Context) (*candidate, error) {
	tried := r.enter(r.noDemo())
	best, err := r.shortest(ctx, tried)
	if err != nil || best != nil {
		return r.crownOr(best, tried), err
	}
	base := &candidate{demo: r.original}
	for _, kind := range []string{prompt.Shots, prompt.Steps} {
		cuts, err := r.cuts(ctx, base, kind)
		if err != nil {
			return nil, err
		}
		shorter, err := r.shortest(ctx, cuts)
		if tried = append(tried, cuts...); err != nil {
			return nil, err
		} else if shorter != nil {
			base, best = shorter, shorter
		}
	}
	return r.crownOr(best, tried), nil
}

// crownOr falls back on the candidate that lost least.
func (r *refinement) crownOr(best *candidate, tried []*candidate) *candidate {
	if best == nil {
		best = slices.MaxFunc(tried, func(a, b *candidate) int {
			return cmp.Compare(r.result.Candidates[a.report].Gain.Value, r.result.Candidates[b.report].Gain.Value)
		})
	}
	return r.crown(best)
}

func withPlayers(d *prompt.Demo, kind string) *prompt.Demo {
	c := *d
	_ = c.ChoosePlayers(nil, kind) // only marks and an instruction can be missing
	return &c
}

// cutSizes are how many of n players to delete, the most first. Some shot must stay, but no step need.
func cutSizes(n int, kind string) []int {
	sizes := []int{n, 3 * n / 4, n / 2, n / 4}
	if kind == prompt.Shots {
		sizes = []int{n - 1, n - 2, n / 2, n / 4}
	}
	sizes = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(sizes))), func(k int) bool { return k < 1 })
	slices.Reverse(sizes)
	return sizes
}

// cuts delete a candidate's lowest shots or steps.
func (r *refinement) cuts(ctx context.Context, base *candidate, kind string) ([]*candidate, error) {
	d := withPlayers(base.demo, kind)
	sizes := cutSizes(len(d.Players), kind)
	if len(sizes) == 0 || len(d.Players) > shapley.MaxPlayers || !r.affords(r.attributionSize(d)+r.rounds()[0]) {
		return nil, nil
	}
	a, err := r.attribute(ctx, d)
	if err != nil {
		return nil, err
	}
	// The same players, where the original has them.
	spans := slices.DeleteFunc(withPlayers(r.original, kind).Players, func(s prompt.Span) bool {
		return slices.ContainsFunc(base.changes, func(c prompt.Change) bool { return c.Holds(s) })
	})
	var proposed []candidate
	for _, k := range sizes {
		parts, lowest := []candidate{*base}, byValue(a)[:k]
		for _, i := range lowest {
			parts = append(parts, r.edit(map[string]string{prompt.Shots: "drop-shot", prompt.Steps: "remove"}[kind], spans[i], "", valueEvidence(a, i)))
		}
		proposed = append(proposed, joined(strings.TrimPrefix(fmt.Sprintf("%s; drop %s %s", base.name, plural(k, a.Demo.Noun()), numbersOf(lowest)), "; "), parts...))
	}
	return r.enter(proposed...), nil
}

// shortest returns the first candidate that loses at most half of what is allowed, which leaves the final check some room.
func (r *refinement) shortest(ctx context.Context, candidates []*candidate) (*candidate, error) {
	least := Float(-r.result.MaxLoss / 2)
	for _, c := range candidates {
		tried, done := &r.result.Candidates[c.report], 0
		for _, n := range r.rounds() {
			if c.report > 0 && !r.affords(2*(n-done)) || done > 0 && tried.Gain.High < least {
				break
			} else if _, err := r.try(ctx, []*candidate{c}, n); err != nil {
				return nil, err
			}
			done, tried.Fate = n, "dropped"
		}
		if done > 0 && tried.Gain.Value >= least {
			tried.Fate = "lost" // unless it is crowned
			return c, nil
		}
	}
	return nil, nil
}
