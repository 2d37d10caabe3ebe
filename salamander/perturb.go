package salamander

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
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
	Deletions   []Deletion   `json:"deletions"` // for k from 1 to all; none with NoDeletions
	// AlterationGap and DeletionGap are the means of those parts' gaps. Without deletions, the second has no interval.
	AlterationGap Gap `json:"alteration_gap"`
	DeletionGap   Gap `json:"deletion_gap"`
	// Halves has the agreement of the values. Needed is for the AlterationGap, and costs a run with NoDeletions.
	// Older results lack both.
	Halves []Agreement `json:"halves,omitempty"`
	Needed *Needed     `json:"needed,omitempty"`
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

// Perturb runs the paper's §4.4. It finds a demo's highest and lowest expression, alters each in four ways,
// and measures accuracy on other problems. It also deletes the best k, the worst k and a random k.
// With zero problems it takes the scale's.
//
// If the run stops while it measures accuracy, the error comes with a result for the problems that were finished.
func (l Lab) Perturb(
	ctx context.Context, demo *Demo, problems Problems, options *ExperimentOptions,
) (*Perturbation, error) {
	ctx, s := l.startRun(ctx, "perturb")
	defer s.close()
	e, column, err := s.preparePerturbation(ctx, demo, problems, options)
	if err != nil {
		return nil, err
	}
	s.foresee(func(l Lab) (*Plan, error) { return l.PlanPerturb(ctx, demo, problems, options) })
	found, err := e.work.Perturb(ctx, column.Demos[0], column.Split, !e.design.NoDeletions)
	if found == nil || found.Problems == 0 {
		return nil, experiment.NothingYet(err)
	}
	found.WarnOfOrder(s.warn)
	p := perturbationOf(found)
	p.Design = e.design
	p.Recorded = Recorded(e.work.Own.Recorded)
	p.Attribution = e.attribution(demo, found.Values)
	p.Header, p.Run, p.HeldOut = e.recordHeldOut(column.Split, found.Problems, err)
	p.Needed.withhold(p.Run, p.AlterationGap.plain())
	return confirmed(ctx, s, p, err)
}

// PlanPerturb says what [Lab.Perturb] would cost, without generating anything.
func (l Lab) PlanPerturb(
	ctx context.Context, demo *Demo, problems Problems, options *ExperimentOptions,
) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	e, column, err := s.preparePerturbation(ctx, demo, problems, options)
	if err != nil {
		return nil, err
	}
	found, err := e.work.Perturb(ctx, column.Demos[0], column.Split, !e.design.NoDeletions)
	if err != nil {
		return nil, err
	}
	plan, err := e.plan(ctx, "perturb", column.Working.Record, planPart(column.Split, 1, 0))
	if err == nil && found.Values == nil {
		plan.rehearsed = nil // a batch of guessed prompts would be money lost
	}
	return plan, err
}

// preparePerturbation checks everything and connects.
func (s *session) preparePerturbation(
	ctx context.Context, demo *Demo, problems Problems, options *ExperimentOptions,
) (*experimenter, *experiment.Column, error) {
	e, err := s.scaledExperimenter(options, func(s suite.Scale) int { return s.Perturbing })
	if err != nil {
		return nil, nil, err
	}
	problems, err = s.lab.orLoad(ctx, problems, e.scale.Data)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := demo.parsed()
	if err != nil {
		return nil, nil, err
	}
	column := &experiment.Column{Demos: []prompt.Named{{Demo: parsed, Name: demo.Name}}}
	column.Split, err = e.split(s.data(problems, demo), column.Demos...)
	if err := cmp.Or(err, experiment.CheckPerturbable(parsed)); err != nil {
		return nil, nil, err
	}
	return e, column, e.begin(ctx)
}

func perturbationOf(found *experiment.Perturbation) *Perturbation {
	p := &Perturbation{
		Order:         found.Order,
		Baseline:      baselineOf("unaltered", found.Baseline),
		AlterationGap: gapOf(found.AlterationGap()),
		DeletionGap:   gapOf(found.DeletionGap()),
		Deletions:     []Deletion{},
		Halves:        []Agreement{valuesAgreement(found.Values.Rows)},
		Needed:        new(Needed(found.Needed())),
	}
	for _, a := range found.Alterations {
		p.Alterations = append(p.Alterations, Alteration{
			Kind:    a.Kind,
			Highest: Altered{a.HighestText, conditionOf("highest", a.Highest, found.Baseline)},
			Lowest:  Altered{a.LowestText, conditionOf("lowest", a.Lowest, found.Baseline)},
			Gap:     gapOf(a.Lowest.Less(a.Highest)),
		})
	}
	for _, d := range found.Deletions {
		gap := Gap{Verdict: Undecided} // without any expression, the prompts are the same
		if d.K < len(found.Order) {
			gap = gapOf(d.Worst.Less(d.Best))
		}
		p.Deletions = append(p.Deletions, Deletion{
			K:      d.K,
			Best:   conditionOf("best", d.Best, found.Baseline),
			Worst:  conditionOf("worst", d.Worst, found.Baseline),
			Random: conditionOf("random", d.Random, found.Baseline),
			Gap:    gap,
		})
	}
	return p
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
	return p.Attribution.Check()
}

// Finding states the result in plain sentences.
func (p *Perturbation) Finding() string {
	f := finding.Perturbation{
		Problems:      p.HeldOut.Used,
		AlterationGap: p.AlterationGap.plain(),
		Excluded:      p.Needed.decidedEffect(),
	}
	for _, a := range p.Alterations {
		f.Changes = append(f.Changes, a.Highest.change(), a.Lowest.change())
	}
	return p.LeftOut.preface() + f.String()
}
