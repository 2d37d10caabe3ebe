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
	// Lead is the mean difference of the pairs that are not tied. Its interval alone gives the Decision,
	// which is Agrees, Disagrees or Open.
	Lead     Estimate `json:"lead"`
	Decision string   `json:"decision"`
	// PartialLead is the same trend with the order of NoE held fixed. It is undefined if that is the order of CoSP.
	PartialLead Estimate `json:"partial_lead"`
	// Given are the demos as they were passed, so that the run can be repeated. Those of a suite are only named.
	Given []*Demo `json:"given,omitempty"`
	// Halves has the agreement of the values and of the accuracies, and Needed is for the Lead.
	Halves []Agreement `json:"halves,omitempty"`
	Needed Needed      `json:"needed"`
}

// SetLead sets the Lead and its Decision, and leaves the PartialLead undefined.
func (r *Ranking) SetLead(lead Estimate) {
	r.Lead, r.Decision, r.PartialLead = lead, lead.Side(Agrees, Disagrees, Open), Undefined()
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
	neither := "Whether demos with a higher CoSP are more accurate is undecided at this size."
	if r.Needed.Decided {
		neither = fmt.Sprintf("Demos with a higher CoSP are not shown to be more accurate, "+
			"and a lead of %.0f points is ruled out.", 100*r.Needed.Effect)
	}
	headline := trendWords("CoSP", r.Lead, r.PartialLead, neither)
	if r.Decision == Agrees && r.PartialLead.Above() && MayBeNoise(r.Halves) {
		headline = "Demos with a higher CoSP are more accurate, but their CoSP cannot be told from noise."
	}
	return Finding{Headline: headline, Detail: fmt.Sprintf("On %s, the higher demo leads by %s, on average over %s.",
		problems(r.HeldOut.Used), r.Lead.Points(), words.Count(len(ordered), "pair"))}
}
