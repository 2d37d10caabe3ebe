package refine

import (
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Attributed lists the games that the search may play. For steps, it is the dearest case: that no shot is dropped.
func (s *Search) Attributed() []*prompt.Demo {
	if !s.WantsShorter() {
		return []*prompt.Demo{s.Original}
	}
	var demos []*prompt.Demo
	for _, kind := range cutKinds {
		d := withPlayers(s.Original, kind)
		if len(cutSizes(d)) > 0 && s.Judge.ValuesCost(d) > 0 {
			demos = append(demos, d)
		}
	}
	return demos
}

// A round is the most that a search asks at one size: so many candidates, and the original, on these problems.
type round struct {
	candidates int
	problems   []sample.Problem
}

func (s *Search) dearestRounds() []round {
	const noDemo = 1
	corrections := min(1, len(s.wrongSums()))
	candidates := noDemo
	backed := 1 + corrections
	switch {
	case s.WantsShorter():
		for _, d := range s.Attributed() {
			candidates += len(cutSizes(d))
		}
	case s.ByDecisions:
		backed = 2 + corrections
		candidates += backed + len(s.Pool)
	default:
		players := len(s.Original.Players)
		// A removal is of one player, of all the harmful ones or of all the negative ones. Few players have fewer sets.
		removals := min(2+min(mostRemovals, players), 1<<min(players, 8)-1)
		drops := min(mostDrops, len(s.Original.Shots)-1)
		candidates += corrections + removals + mostRewrites + drops + len(s.Pool)
	}
	var rounds []round
	done := 0
	for _, n := range s.rounds() {
		rounds = append(rounds, round{candidates, s.Problems[done:n]})
		done = n
		if !s.WantsShorter() {
			candidates = min(candidates, survivors(candidates)+backed)
		}
	}
	return rounds
}

// MostRewrites is how many steps the search may have the model rewrite.
func (s *Search) MostRewrites() int {
	if s.WantsShorter() || s.ByDecisions {
		return 0
	}
	return mostRewrites
}

// MostRequests is the cost of the dearest search.
func (s *Search) MostRequests() int {
	requests := mostRewrites
	for _, d := range s.Attributed() {
		requests += s.Judge.ValuesCost(d)
	}
	for _, r := range s.dearestRounds() {
		requests += (r.candidates + 1) * len(r.problems)
	}
	return requests
}

// Rehearse puts the rounds of the dearest search to the judge, with stand-ins for the candidates.
func (s *Search) Rehearse(ctx context.Context) error {
	for _, r := range s.dearestRounds() {
		standIns := lists.Map(lists.Indices(r.candidates), s.StandIn)
		if _, err := s.Judge.Answers(ctx, "", r.problems, standIns...); err != nil {
			return err
		}
	}
	return nil
}

// StandIn is a demo as long as the original, and different for each number.
func (s *Search) StandIn(number int) *prompt.Demo {
	if s.Original.HoldsSlot() { // text at its end would become a part of the slot
		other := *s.Original
		other.Settings.Body = map[string]any{"stand_in": number}
		return &other
	}
	end := prompt.Span{Start: len(s.Original.Text), End: len(s.Original.Text)}
	return s.Original.Apply(prompt.Change{Span: end, Text: fmt.Sprint(" ", number)})
}
