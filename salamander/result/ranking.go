package result

import (
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// A Ranking is the result of Lab.Rank.
type Ranking struct {
	Header
	Run
	Design   Design       `json:"design"`
	Reward   string       `json:"reward"`
	HeldOut  Sample       `json:"held_out"`
	Recorded Recorded     `json:"recorded"`
	Demos    []RankedDemo `json:"demos"` // by pooled CoSP-0, highest first; ties by SSV
	Pairs    []RankedPair `json:"pairs"`
	// Given are the demos as they were passed, so that the run can be repeated. Those of a suite are only named.
	Given []*Demo `json:"given,omitempty"`
	// Halves has the agreement of the values and of the accuracies, and Needed is for the pairs that are not tied.
	Halves []Agreement `json:"halves,omitempty"`
	Needed Needed      `json:"needed"`
}

// A RankedDemo is a demo's metrics and its held-out accuracy.
type RankedDemo struct {
	DemoMetrics
	// Overall is its accuracy with the problems that gave the values included. At Paper scale that is the whole test
	// set.
	Overall         float64  `json:"overall"`
	OverallInterval Interval `json:"overall_interval"`
}

// A RankedPair compares two demos' accuracy on the same problems.
type RankedPair struct {
	Higher string `json:"higher"`
	Lower  string `json:"lower"`
	Gap           // the higher-ranked demo's accuracy less the other's
}

// Check reports a ranking without demos to compare.
func (r *Ranking) Check() error {
	if n := len(r.Demos); n < 2 || len(r.Pairs) != n*(n-1)/2 {
		return errors.New("the result does not have a comparison for each pair of demos")
	}
	return nil
}

func (r *Ranking) held() []HeldDemo { return r.holding(r.Given...) }

// Finding states the result in plain sentences.
func (r *Ranking) Finding() string { return FindingOf(r).String() }

func (r *Ranking) find() Finding {
	ordered := lists.Filter(r.Pairs, func(p RankedPair) bool { return p.Verdict != Tied })
	if len(ordered) == 0 {
		return Finding{Headline: "All the demos are tied in pooled CoSP-0, so there is no order to test."}
	}
	inOrder := count(ordered, func(p RankedPair) bool { return p.Difference > 0 })
	agree, disagree := count(ordered, RankedPair.Above), count(ordered, RankedPair.Below)
	ties := ""
	if tied := len(r.Pairs) - len(ordered); tied > 0 {
		ties = ", leaving out " + words.Count(tied, "tied pair")
	}
	return Finding{
		Headline: r.answer(agree, disagree, len(ordered)) + ".",
		Detail: fmt.Sprintf("On %s, the demo with the higher CoSP is the more accurate in %d of %s%s. "+
			"It is clearly ahead in %d, and clearly behind in %d.",
			problems(r.HeldOut.Used), inOrder, words.Count(len(ordered), "ordered pair"), ties, agree, disagree),
	}
}

func (r *Ranking) answer(agree, disagree, ordered int) string {
	answer := "Accuracy leans towards the order of CoSP"
	switch {
	case disagree > 0:
		return "Accuracy does not always follow CoSP, so the paper's claim did not hold here"
	case agree == 0 && r.Needed.Decided:
		return fmt.Sprintf("Accuracy is not shown to follow CoSP, and a lead of %.0f points is ruled out",
			100*r.Needed.Effect)
	case agree == 0:
		return "Whether accuracy follows CoSP is undecided at this size"
	case agree == ordered:
		answer = "Accuracy follows CoSP, as the paper claims"
	}
	if MayBeNoise(r.Halves) {
		answer += ", but that is weak evidence, since the scores may be noise or only reflect the demos' lengths"
	}
	return answer
}
