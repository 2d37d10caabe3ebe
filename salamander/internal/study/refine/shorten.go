package refine

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// cutKinds are the players that a shorter demo loses, in this order.
var cutKinds = []string{prompt.Shots, prompt.Steps}

// shortest tries no demo, then the best few shots, then what is left without its lowest steps.
func (s *Search) shortest(ctx context.Context) (*Candidate, error) {
	tried := s.enter(s.noDemo())
	best, err := s.firstGoodEnough(ctx, tried)
	if err != nil || best != nil {
		return best, err
	}
	for _, kind := range cutKinds {
		cuts, err := s.cuts(ctx, cmp.Or(best, &Candidate{Demo: s.Original}), kind)
		if err != nil {
			return nil, err
		}
		shorter, err := s.firstGoodEnough(ctx, cuts)
		if err != nil {
			return nil, err
		}
		tried = append(tried, cuts...)
		best = cmp.Or(shorter, best)
	}
	return cmp.Or(best, leastLoss(tried)), nil
}

// leastLoss is the winner if no candidate is good enough.
func leastLoss(candidates []*Candidate) *Candidate {
	return slices.MaxFunc(candidates, func(a, b *Candidate) int {
		return cmp.Compare(a.tried.Gain.Value, b.tried.Gain.Value)
	})
}

// cutSizes are how many of a demo's players to delete, the most first. Some shot must stay, but no step need.
func cutSizes(d *prompt.Demo) []int {
	n := len(d.Players)
	sizes := []int{n, 3 * n / 4, n / 2, n / 4}
	if d.Kind == prompt.Shots {
		sizes = []int{n - 1, n - 2, n / 2, n / 4}
	}
	sizes = lists.Filter(sizes, func(k int) bool { return k >= 1 })
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return slices.Compact(sizes)
}

// cuts delete a candidate's lowest shots or steps.
func (s *Search) cuts(ctx context.Context, base *Candidate, kind string) ([]*Candidate, error) {
	d := withPlayers(base.Demo, kind)
	sizes := cutSizes(d)
	cost := s.valuesCost(d)
	if len(sizes) == 0 || cost == 0 || !s.affords(cost+s.rounds()[0]) {
		return nil, nil
	}
	v, err := s.values(ctx, d)
	if err != nil {
		return nil, err
	}
	// Edits are of the original, so these are the same players where the original has them.
	spans := lists.Filter(withPlayers(s.Original, kind).Players, func(span prompt.Span) bool {
		return !slices.ContainsFunc(base.changes, func(c prompt.Change) bool { return c.Holds(span) })
	})
	editKind := "remove"
	if kind == prompt.Shots {
		editKind = "drop-shot"
	}
	sets := lists.Map(sizes, func(size int) []int { return v.lowestFirst()[:size] })
	if s.byDecisions() {
		sets = v.decidedCuts(d)
	}
	var proposals []proposal
	for _, lowest := range sets {
		parts := []proposal{base.proposal}
		for _, player := range lowest {
			parts = append(parts, s.edit(editKind, spans[player], "", v.evidence(player)))
		}
		name := "drop " + words.Numbered(v.Demo.Noun(), lowest)
		if base.name != "" {
			name = base.name + "; " + name
		}
		proposals = append(proposals, join(name, parts...))
	}
	return s.enter(proposals...), nil
}

// firstGoodEnough returns the first candidate that loses at most half of what is allowed,
// which leaves the final check some room. It is nil if none does.
func (s *Search) firstGoodEnough(ctx context.Context, candidates []*Candidate) (*Candidate, error) {
	least := result.Float(-s.MaxLoss / 2)
	for _, c := range candidates {
		done := 0
		for _, n := range s.rounds() {
			tooDear := c.place > 0 && !s.affords(2*(n-done)) // the first must run, or there is no winner
			hopeless := done > 0 && c.tried.Gain.High < least
			if tooDear || hopeless {
				break
			}
			if _, err := s.try(ctx, []*Candidate{c}, n); err != nil {
				return nil, err
			}
			c.tried.Fate = dropped
			done = n
		}
		if done > 0 && c.tried.Gain.Value >= least {
			c.tried.Fate = lost // unless no shorter one beats it
			return c, nil
		}
	}
	return nil, nil
}
