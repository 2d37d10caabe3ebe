package salamander

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
)

// A Contrast is a pair of replies whose prompts differ only in one expression.
type Contrast struct {
	With    int `json:"with"`
	Without int `json:"without"`
}

// A Reply is what the model made of one coalition.
type Reply struct {
	Coalition []int   `json:"coalition"` // the expressions present, from 0
	Reward    float64 `json:"reward"`
	// The rest is empty under the likelihood reward, which generates nothing.
	Answer  string `json:"answer,omitempty"`
	Correct bool   `json:"correct,omitempty"`
	Text    string `json:"text,omitempty"` // at most its last 4,000 bytes
}

const maxReplyText = 4000

// addContrasts picks each expression's largest gain in the direction of its value, and of equals the fullest prompt.
func (p *ProblemValues) addContrasts(coalitions []shapley.Coalition, outcomes []outcome) {
	kept := map[int]int{}
	keep := func(i int) int {
		if _, ok := kept[i]; !ok {
			o := outcomes[i]
			r := Reply{Coalition: []int{}, Reward: o.reward, Answer: o.answer, Correct: o.correct, Text: o.text}
			if len(o.text) > maxReplyText {
				r.Text = "…" + strings.ToValidUTF8(o.text[len(o.text)-maxReplyText:], "")
			}
			for player := range p.Values {
				if coalitions[i].Has(player) {
					r.Coalition = append(r.Coalition, player)
				}
			}
			kept[i], p.Replies = len(p.Replies), append(p.Replies, r)
		}
		return kept[i]
	}
	for player, value := range p.Values {
		best, bestGain := Contrast{}, math.Inf(-1)
		for without, c := range coalitions {
			if with, ok := slices.BinarySearch(coalitions, c|1<<player); ok && !c.Has(player) {
				if gain := float64(cmp.Compare(value, 0)) * (outcomes[with].reward - outcomes[without].reward); gain >= bestGain {
					best, bestGain = Contrast{with, without}, gain
				}
			}
		}
		p.Contrasts = append(p.Contrasts, Contrast{keep(best.With), keep(best.Without)})
	}
}

func (p ProblemValues) hasContrasts() bool {
	return len(p.Contrasts) == len(p.Values) && !slices.ContainsFunc(p.Contrasts, func(c Contrast) bool {
		return min(c.With, c.Without) < 0 || max(c.With, c.Without) >= len(p.Replies)
	})
}
