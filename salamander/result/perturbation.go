package result

import (
	"errors"
	"fmt"
	"slices"
)

// A Perturbation is the result of Lab.Perturb. Each Condition's difference is from the Baseline.
type Perturbation struct {
	Header
	Run
	Design      Design       `json:"design"`
	HeldOut     Sample       `json:"held_out"`
	Recorded    Recorded     `json:"recorded"`
	Attribution *Attribution `json:"attribution"` // without the problems' text or replies
	// Order lists the expressions, counted from 0, by their positives, highest first; ties by mean.
	Order       []int        `json:"order"`
	Baseline    Condition    `json:"baseline"`
	Alterations []Alteration `json:"alterations"`
	Deletions   []Deletion   `json:"deletions"` // for k from 1 to all; none with NoDeletions
	// AlterationGap and DeletionGap are the means of those parts' gaps. Without deletions, the second has no interval.
	AlterationGap Gap `json:"alteration_gap"`
	DeletionGap   Gap `json:"deletion_gap"`
	// Halves has the agreement of the values. Needed is for the AlterationGap, and costs a run with NoDeletions.
	Halves []Agreement `json:"halves,omitempty"`
	Needed Needed      `json:"needed"`
}

// An Alteration is one change, made to the highest expression and to the lowest.
type Alteration struct {
	Kind    string  `json:"kind"` // remove, placeholder, wrong-result or unrelated
	Highest Altered `json:"highest"`
	Lowest  Altered `json:"lowest"`
	Gap     Gap     `json:"gap"` // Lowest's accuracy less Highest's
}

// Altered is the text that took an expression's place, and the accuracy with it.
type Altered struct {
	Text string `json:"text"`
	Condition
}

// A Deletion is the accuracy without K expressions. The random ones are drawn anew for each problem.
type Deletion struct {
	K      int       `json:"k"`
	Best   Condition `json:"best"`
	Worst  Condition `json:"worst"`
	Random Condition `json:"random"`
	Gap    Gap       `json:"gap"` // Worst's accuracy less Best's
}

// Check reports a perturbation whose parts do not fit each other.
func (p *Perturbation) Check() error {
	if p.Attribution == nil {
		return errors.New("the result has no attribution")
	}
	n := len(p.Attribution.Expressions)
	outside := func(i int) bool { return i < 0 || i >= n }
	if n < 2 || len(p.Order) != n || len(p.Alterations) == 0 || slices.ContainsFunc(p.Order, outside) {
		return errors.New("the result's order or alterations do not fit its expressions")
	}
	lacksPositives := func(e ExpressionValue) bool { return e.Positives == nil }
	if slices.ContainsFunc(p.Attribution.Expressions, lacksPositives) {
		return errors.New("the result has no values by problem")
	}
	return p.Attribution.Check()
}

func (p *Perturbation) held() []HeldDemo { return p.holding(p.Attribution.Demo) }

// Finding states the result in plain sentences.
func (p *Perturbation) Finding() string { return FindingOf(p).String() }

func (p *Perturbation) find() Finding {
	const highest, lowest = "the expression that helps on the most problems", "the one that helps on the fewest"
	const more = highest + " costs more accuracy than altering " + lowest
	neither := "Whether altering " + more + " is undecided at this size."
	if p.Needed.Decided {
		neither = fmt.Sprintf("Altering %s is not shown to cost more accuracy than altering %s, "+
			"and a gap of %.0f points is ruled out.", highest, lowest, 100*p.Needed.Effect)
	}
	lowered := count(p.Alterations, func(a Alteration) bool { return a.Highest.Decision == Hurts }) +
		count(p.Alterations, func(a Alteration) bool { return a.Lowest.Decision == Hurts })
	return Finding{
		Headline: p.AlterationGap.Side(
			"Altering "+more+", as the paper claims.",
			"Altering "+highest+" costs less accuracy than altering "+lowest+", against the paper's claim.",
			neither),
		Detail: fmt.Sprintf("On %s, the gap is %v, where the paper expects one above 0. "+
			"Of the %d alterations, %d clearly lowered accuracy.",
			problems(p.HeldOut.Used), p.AlterationGap, 2*len(p.Alterations), lowered),
	}
}
