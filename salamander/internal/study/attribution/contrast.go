package attribution

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// Evidence is the replies to one problem that most moved each player's value.
type Evidence struct {
	Contrasts []Contrast // one for each player
	Replies   []Reply
}

// A Contrast indexes a reply with a player and one without it.
type Contrast struct{ With, Without int }

// A Reply is what the model made of one coalition.
type Reply struct {
	Coalition []int
	Reward    float64
	Answer    string
	Correct   bool
	Text      string
}

// A result holds replies for so many problems, and so many bytes of each. The cache has them all.
const (
	problemsWithEvidence = 200
	longestReply         = 4000
)

// Evidence returns that of the first games, by their problems' ids.
// It reads the replies back from the cache, since a run keeps only their rewards.
func (r *Rules) Evidence(ctx context.Context, s *study.Session, games []Game, rows []Row) map[string]Evidence {
	values := map[string][]float64{}
	for _, row := range rows {
		values[row.ID] = row.Values
	}
	evidence := map[string]Evidence{}
	for _, g := range lists.First(games, problemsWithEvidence) {
		evidence[g.Problem.ID] = r.evidence(ctx, s, g, values[g.Problem.ID])
	}
	return evidence
}

func (r *Rules) evidence(ctx context.Context, s *study.Session, g Game, values []float64) Evidence {
	var e Evidence
	coalitions := r.design(g.Problem).Coalitions()
	places := map[int]int{} // in e.Replies, by the coalition's index
	keep := func(i int) int {
		if _, kept := places[i]; !kept {
			places[i] = len(e.Replies)
			e.Replies = append(e.Replies, Recall(ctx, s, r.trial(coalitions[i]), g.Problem, g.Rewards[i]))
		}
		return places[i]
	}
	for player, value := range values {
		best := bestContrast(coalitions, g.Rewards, player, float64(cmp.Compare(value, 0)))
		e.Contrasts = append(e.Contrasts, Contrast{With: keep(best.With), Without: keep(best.Without)})
	}
	return e
}

// Recall reads back the reply that gave a trial its reward. One that has since been deleted shows as empty.
func Recall(ctx context.Context, s *study.Session, t game.Trial, p *sample.Problem, value float64) Reply {
	result, _ := s.Prompter.Evaluate(ctx, s.Cache.Stored(), t, p)
	reply := Reply{Coalition: []int{}, Reward: value, Answer: result.Answer, Correct: result.Correct, Text: result.Text}
	if excess := len(reply.Text) - longestReply; excess > 0 {
		reply.Text = "…" + strings.ToValidUTF8(reply.Text[excess:], "")
	}
	for player := range t.Demo.Players {
		if t.Absent.Keeps(player) {
			reply.Coalition = append(reply.Coalition, player)
		}
	}
	return reply
}

// bestContrast picks the player's largest gain in the direction of its value, and of equals the fullest prompt.
// If no two coalitions differ in the player alone, it is the largest gain for each player that differs.
// The coalitions are in increasing order, and the result indexes them.
func bestContrast(coalitions []shapley.Coalition, rewards []float64, player int, direction float64) Contrast {
	var best Contrast
	bestGain := math.Inf(-1)
	consider := func(with, without int) {
		differing := (coalitions[with] ^ coalitions[without]).Size()
		gain := direction * (rewards[with] - rewards[without]) / float64(differing)
		if gain >= bestGain {
			best = Contrast{With: with, Without: without}
			bestGain = gain
		}
	}
	for without, c := range coalitions {
		with, drawn := slices.BinarySearch(coalitions, c|1<<player)
		if drawn && !c.Has(player) {
			consider(with, without)
		}
	}
	if !math.IsInf(bestGain, -1) {
		return best
	}
	// The search starts from the full and the empty coalition, so it always finds a pair.
	stride := 1 + len(coalitions)/128 // bounds its time
	for with := len(coalitions) - 1; with >= 0; with -= stride {
		if !coalitions[with].Has(player) {
			continue
		}
		for without := 0; without < len(coalitions); without += stride {
			if !coalitions[without].Has(player) {
				consider(with, without)
			}
		}
	}
	return best
}
