package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// A Perturbation is the result of [Lab.Perturb]. Each Condition's difference is from the Baseline.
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
	Deletions   []Deletion   `json:"deletions"` // for k from 1 to all
	// AlterationGap and DeletionGap are the means of those parts' gaps.
	AlterationGap Gap `json:"alteration_gap"`
	DeletionGap   Gap `json:"deletion_gap"`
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

// Perturb runs the paper's §4.4. It finds a demo's highest and lowest expression, alters each in four ways, and measures
// accuracy on other problems. It also deletes the best k, the worst k and a random k. With zero problems it takes the scale's.
//
// If the run stops while it measures accuracy, the error comes with a result for the problems that were finished.
func (l Lab) Perturb(ctx context.Context, demo *Demo, problems Problems, options *ExperimentOptions) (*Perturbation, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	p := &Perturbation{Header: newHeader("perturb")}
	e, s, err := l.perturbation(ctx, &p.Header, demo, problems, options, false)
	if err != nil {
		return nil, err
	}
	defer e.close()
	rows, err := p.run(ctx, e, demo, s)
	if len(rows) == 0 {
		return nil, nothingYet(err)
	}
	p.Design, p.HeldOut, p.Recorded = e.design, s.rest, e.own.recorded
	p.HeldOut.Used = len(rows)
	p.summarise(rows)
	p.Run = e.recordAs(counted(len(rows), "held-out problem"), s.sample, e.leftOut, err)
	return p, err
}

// PlanPerturb says what [Lab.Perturb] would cost, without generating anything.
func (l Lab) PlanPerturb(ctx context.Context, demo *Demo, problems Problems, options *ExperimentOptions) (*Plan, error) {
	p := &Perturbation{Header: newHeader("plan")}
	e, s, err := l.perturbation(ctx, &p.Header, demo, problems, options, true)
	if err != nil {
		return nil, err
	}
	defer e.close()
	if _, err := p.run(ctx, e, demo, s); err != nil {
		return nil, err
	}
	plan, err := e.plan(ctx, "perturb", s.sample, s.planned(1, 0))
	if err == nil && p.Attribution == nil {
		plan.work = nil // a batch of guessed prompts would be money lost
	}
	return plan, err
}

func (l Lab) perturbation(ctx context.Context, h *Header, demo *Demo, problems Problems, options *ExperimentOptions, planning bool) (e *experiment, s split, err error) {
	if e, err = l.newExperiment(h, options, func(s scale) int { return s.perturbing }); err != nil {
		return nil, s, err
	}
	if problems, err = l.orLoad(ctx, problems, e.scale.data); err != nil {
		return nil, s, err
	}
	if s, err = e.split(problems, []*Demo{demo}); err != nil {
		return nil, s, err
	} else if len(demo.Expressions) < 2 {
		return nil, s, errors.New("perturb compares the highest expression with the lowest, and the demo has only one")
	} else if !slices.Contains([]string{"", prompt.Expressions, prompt.Steps, prompt.Marked}, demo.Players) {
		return nil, s, badOption("perturb alters calculations, so its --players must be expressions, steps or marked, not %s", demo.Players)
	}
	return e, s, e.begin(ctx, planning)
}

// run asks for the baseline, then each alteration of the highest and the lowest, then each k's best, worst and random.
func (p *Perturbation) run(ctx context.Context, e *experiment, demo *Demo, s split) (rows []ProblemAnswers, err error) {
	if p.Attribution, err = e.values(ctx, e.own, demo, s, "Values"); err != nil {
		return nil, err
	}
	n := len(demo.Expressions)
	p.Order = sortedIndices(n, cmp.Compare)
	if a := p.Attribution; a != nil {
		slices.SortStableFunc(p.Order, func(i, j int) int {
			return cmp.Or(a.Expressions[j].Positives-a.Expressions[i].Positives, cmp.Compare(a.Expressions[j].Mean, a.Expressions[i].Mean))
		})
	} else {
		p.warn("order-unknown", "Which expressions are altered depends on the values, so this prices the first and the last.")
	}
	d, _ := demo.parsed() // values has checked it
	without := func(players []int) shapley.Coalition {
		c := shapley.Full(n)
		for _, i := range players {
			c &^= 1 << i
		}
		return c
	}
	label := func(format string, args ...any) string { return demo.Name + " " + fmt.Sprintf(format, args...) }

	variants := []variant{variantOf(demo.Name, d, everyone)}
	for _, kind := range alterations {
		ends := [2]int{p.Order[0], p.Order[n-1]}
		highest, possible := kind.text(d, ends[0])
		lowest, also := kind.text(d, ends[1])
		if !possible || !also {
			p.warn("no-number", "The highest or the lowest expression has no number to get wrong, so %s was left out.", kind.name)
			continue
		}
		p.Alterations = append(p.Alterations, Alteration{Kind: kind.name, Highest: Altered{Text: highest}, Lowest: Altered{Text: lowest}})
		for end, text := range []string{highest, lowest} {
			if name := label("%s %d", kind.name, ends[end]+1); text == "" {
				variants = append(variants, variantOf(name, d, without(ends[end:end+1])))
			} else {
				variants = append(variants, variantOf(name, d.Replace(ends[end], text), everyone))
			}
		}
	}
	for k := 1; k <= n; k++ {
		random := variant{label("random %d", k), []any{"random", k, d.Text, framing(d), d.Players}, func(q problem) trial {
			return trial{d, without(shapley.NewSeed(e.method.Seed, q.ID).Shuffle(n)[:k]), answer.Correct, true}
		}}
		best := variantOf(label("best %d", k), d, without(p.Order[:k]))
		if k == n {
			random = best
		}
		variants = append(variants, best, variantOf(label("worst %d", k), d, without(p.Order[n-k:])), random)
	}
	rows, _, err = e.answers(ctx, e.own, variants, s.heldOut, s.rest, "Accuracy")
	return rows, err
}

// alterations give an expression's new text, and whether there is one.
var alterations = []struct {
	name string
	text func(d *prompt.Demo, player int) (string, bool)
}{
	{"remove", func(*prompt.Demo, int) (string, bool) { return "", true }},
	{"placeholder", func(*prompt.Demo, int) (string, bool) { return "...", true }},
	{"wrong-result", func(d *prompt.Demo, i int) (string, bool) { return prompt.WrongResult(d.Slice(d.Players[i])) }},
	{"unrelated", func(d *prompt.Demo, i int) (string, bool) { return d.Unrelated(i), true }},
}

func (p *Perturbation) summarise(rows []ProblemAnswers) {
	conditions, at := compareConditions(rows, make([]string, len(rows[0].Correct))...), 0
	next := func(name string) Condition {
		conditions[at].Name = name
		at++
		return conditions[at-1]
	}
	p.Baseline = next("unaltered")
	var high, low []int
	for i := range p.Alterations {
		a := &p.Alterations[i]
		high, low, a.Gap = append(high, at), append(low, at+1), gapBetween(rows, []int{at + 1}, []int{at})
		a.Highest.Condition, a.Lowest.Condition = next("highest"), next("lowest")
	}
	p.AlterationGap, high, low = gapBetween(rows, low, high), nil, nil
	for k := 1; k <= len(p.Order); k++ {
		gap := Gap{Verdict: Undecided} // without any, the prompts are the same
		if k < len(p.Order) {
			high, low, gap = append(high, at), append(low, at+1), gapBetween(rows, []int{at + 1}, []int{at})
		}
		p.Deletions = append(p.Deletions, Deletion{k, next("best"), next("worst"), next("random"), gap})
	}
	p.DeletionGap = gapBetween(rows, low, high)

	a, first, last := p.Attribution, p.Order[0], p.Order[len(p.Order)-1]
	p.inheritCode(a.Warnings, "no-signal")
	if !(stats.Mean(a.column(func(v ProblemValues) float64 { return v.Values[first] - v.Values[last] }), a.scale()).Low > 0) {
		p.warn("unclear-order", "The highest expression's mean value is not clearly above the lowest's, so they may owe their places to chance. Raise --limit.")
	}
}

// Check reports a perturbation whose parts do not fit each other.
func (p *Perturbation) Check() error {
	if p.Attribution == nil {
		return errors.New("the result has no attribution")
	}
	n := len(p.Attribution.Expressions)
	if n < 2 || len(p.Order) != n || len(p.Alterations) == 0 || slices.ContainsFunc(p.Order, func(i int) bool { return i < 0 || i >= n }) {
		return errors.New("the result's order or alterations do not fit its expressions")
	}
	return p.Attribution.Check()
}

// Finding states the result in plain sentences.
func (p *Perturbation) Finding() string {
	reading := map[string]string{Agrees: "as the paper claims", Disagrees: "so the paper's claim did not hold here", Undecided: "which is undecided at this size"}
	harmful := 0
	for _, a := range p.Alterations {
		for _, c := range []Altered{a.Highest, a.Lowest} {
			if c.DifferenceInterval.verdict() == Harmful {
				harmful++
			}
		}
	}
	return fmt.Sprintf("On %s, accuracy with the lowest expression altered, less that with the highest altered, is %v, %s. "+
		"Of the %d alterations, %d clearly lowered accuracy. Without the worst k, less without the best k, it is %v.",
		counted(p.HeldOut.Used, "problem"), p.AlterationGap, reading[p.AlterationGap.Verdict], 2*len(p.Alterations), harmful, p.DeletionGap)
}
