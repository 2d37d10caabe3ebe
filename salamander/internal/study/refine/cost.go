package refine

import (
	"cmp"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// attributed lists the games that the search may play. For steps, it is the dearest case: that no shot is dropped.
func (s *Search) attributed() []*prompt.Demo {
	if !s.wantsShorter() {
		return []*prompt.Demo{s.Original}
	}
	var demos []*prompt.Demo
	for _, kind := range cutKinds {
		d := withPlayers(s.Original, kind)
		if len(cutSizes(d)) > 0 && s.valuesCost(d) > 0 {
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
	case s.wantsShorter():
		for _, d := range s.attributed() {
			candidates += len(cutSizes(d))
		}
	case s.byDecisions():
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
		rounds = append(rounds, round{candidates, s.problems[done:n]})
		done = n
		if !s.wantsShorter() {
			candidates = min(candidates, survivors(candidates)+backed)
		}
	}
	return rounds
}

// mostRewritten is how many steps the search may have the model rewrite.
func (s *Search) mostRewritten() int {
	if s.wantsShorter() || s.byDecisions() {
		return 0
	}
	return mostRewrites
}

// mostRequests is the cost of the dearest search.
func (s *Search) mostRequests() int {
	requests := mostRewrites
	for _, d := range s.attributed() {
		requests += s.valuesCost(d)
	}
	for _, r := range s.dearestRounds() {
		requests += (r.candidates + 1) * len(r.problems)
	}
	return requests
}

func (s *Search) resize(limit int) {
	s.Working = s.All.Working.First(max(1, limit/3))
	s.Working.Limit = limit
	s.HeldOut = s.All.HeldOut.First(cmp.Or(s.Design.HeldOut, limit-limit/3))
	s.HeldOut.Limit = s.HeldOut.Used
	s.valued = s.Working.First(min(s.Working.Used, max(16, s.Working.Used/3)))
	s.problems = s.Working.Problems
}

// fitCaps takes fewer problems until the dearest search fits the caps, and reports whether it had to.
// It ignores the cache, so that a rerun has the same size.
func (s *Search) fitCaps() (scaledDown bool) {
	const leastLimit = 12
	for s.model.Ledger.HasCaps() && s.Working.Limit > leastLimit && !s.affords(s.mostRequests()) {
		s.resize(s.Working.Limit - 1 - s.Working.Limit/20)
		scaledDown = true
	}
	return scaledDown
}

// affords reports whether the search may still send so many requests. It keeps back enough for the final check.
func (s *Search) affords(requests int) bool {
	requests += 2 * s.HeldOut.Used
	return s.free || s.model.Ledger.Afford(replies.Spend{Requests: requests, Cost: s.costOf(requests)}) == nil
}

// costOf prices requests at the mean cost so far, or else at a guess.
func (s *Search) costOf(requests int) float64 {
	const enoughToTell = 20
	if spent := s.model.Ledger.Spent(); spent.Requests >= enoughToTell {
		return float64(requests) * spent.Cost / float64(spent.Requests)
	}
	guess := model.Usage{
		Prompt:     model.GuessTokens(len(s.Original.Text) + len(s.Working.Problems[0].Question)),
		Completion: int(math.Ceil(s.model.GuessLength().Completion)),
	}
	return float64(requests) * replies.Cost(s.model.Ledger.Price, guess)
}
