package attribute

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A result holds replies for so many problems, and so many bytes of each. The cache has them all.
const (
	problemsWithEvidence = 200
	longestReply         = 4000
)

// addReplies gives the problems their questions, and the first of them the replies that most moved their values.
// It reads those back from the cache, since a run keeps only their rewards.
func (r *Rules) addReplies(ctx context.Context, m *run.Model, rows []result.ProblemValues, games []Game) {
	byID := map[string]*result.ProblemValues{}
	for k := range rows {
		byID[rows[k].ID] = &rows[k]
	}
	for k, g := range games {
		row := byID[g.Problem.ID]
		row.Question = prompt.Question(g.Problem.Question, g.Problem.Choices)
		if k < problemsWithEvidence {
			r.addContrasts(ctx, m, row, g)
		}
	}
}

func (r *Rules) addContrasts(ctx context.Context, m *run.Model, row *result.ProblemValues, g Game) {
	coalitions := r.design(g.Problem).Coalitions()
	places := map[int]int{} // in row.Replies, by the coalition's index
	keep := func(i int) int {
		if _, kept := places[i]; !kept {
			places[i] = len(row.Replies)
			row.Replies = append(row.Replies, r.recall(ctx, m, coalitions[i].Set(), g.Problem, g.Rewards[i]))
		}
		return places[i]
	}
	for player, value := range row.Values {
		best := bestContrast(coalitions, g.Rewards, player, float64(cmp.Compare(value, 0)))
		row.Contrasts = append(row.Contrasts, result.Contrast{With: keep(best.With), Without: keep(best.Without)})
	}
}

// recall reads back the reply that gave the players present their reward. One that has been deleted shows as empty.
func (r *Rules) recall(
	ctx context.Context, m *run.Model, present shapley.Set, p *sample.Problem, value float64,
) result.Reply {
	trial := r.trial(present.Xor(shapley.Everyone(len(r.Demo.Players))))
	got, _ := m.Prompter.Evaluate(ctx, m.Cache.Stored(), trial, p)
	if excess := len(got.Text) - longestReply; excess > 0 {
		got.Text = "…" + strings.ToValidUTF8(got.Text[excess:], "")
	}
	return result.Reply{
		Coalition: present.AppendTo([]int{}), Reward: value, Answer: got.Answer, Correct: got.Correct, Text: got.Text,
	}
}

// bestContrast picks the player's largest gain in the direction of its value, and of equals the fullest prompt.
// If no two coalitions differ in the player alone, it is the largest gain for each player that differs.
// The coalitions are in increasing order, and the result indexes them.
func bestContrast(coalitions []shapley.Coalition, rewards []float64, player int, direction float64) result.Contrast {
	var best result.Contrast
	bestGain := math.Inf(-1)
	consider := func(with, without int) {
		differing := (coalitions[with] ^ coalitions[without]).Size()
		gain := direction * (rewards[with] - rewards[without]) / float64(differing)
		if gain >= bestGain {
			best = result.Contrast{With: with, Without: without}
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
