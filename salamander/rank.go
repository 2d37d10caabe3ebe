package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// A Ranking is the result of [Lab.Rank].
type Ranking struct {
	Header
	Run
	Design   Design       `json:"design"`
	Reward   string       `json:"reward"`
	HeldOut  Sample       `json:"held_out"`
	Recorded Recorded     `json:"recorded"`
	Demos    []RankedDemo `json:"demos"` // by pooled CoSP-0, highest first; ties by SSV
	Pairs    []RankedPair `json:"pairs"`
}

// A RankedDemo is a demo's metrics and its held-out accuracy.
type RankedDemo struct {
	DemoMetrics
	// Overall is its accuracy with the problems that gave the values included. At [Paper] scale that is the whole test set.
	Overall         float64  `json:"overall"`
	OverallInterval Interval `json:"overall_interval"`
}

// A RankedPair compares two demos' accuracy on the same problems.
type RankedPair struct {
	Higher string `json:"higher"`
	Lower  string `json:"lower"`
	Gap           // the higher-ranked demo's accuracy less the other's
}

// A Gap is a paired difference in accuracy that the paper expects to be above 0.
type Gap struct {
	Difference float64 `json:"difference"`
	Interval
	Verdict string `json:"verdict"` // Agrees, Disagrees or Undecided
}

// Verdicts on a claim of the paper.
const (
	Agrees    = "agrees"
	Disagrees = "disagrees"
)

func (g Gap) String() string { return Estimate{Float(g.Difference), g.Interval}.points() }

// gapBetween is the mean accuracy of some conditions less that of others.
func gapBetween(rows []ProblemAnswers, more, less []int) Gap {
	share := func(p ProblemAnswers, conditions []int) float64 {
		right := 0.0
		for _, i := range conditions {
			right += oneIf(p.Correct[i])
		}
		return right / float64(len(conditions))
	}
	differences := make([]float64, len(rows))
	for k, p := range rows {
		differences[k] = share(p, more) - share(p, less)
	}
	e := stats.Mean(differences, 1).Within(-1, 1)
	return Gap{e.Value, interval(e), interval(e).side(Agrees, Disagrees)}
}

// Rank runs the paper's §4.3: it ranks demos by pooled CoSP-0 on a sample, and then measures their accuracy on other problems.
// With no demos it takes the one-shot suite's first with 1, 3, 5 and 7 expressions. With zero problems it takes the scale's.
//
// If the run stops while it measures accuracy, the error comes with a result for the problems that were finished.
func (l Lab) Rank(ctx context.Context, demos []*Demo, problems Problems, options *ExperimentOptions) (*Ranking, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	r := &Ranking{Header: newHeader("rank")}
	e, demos, s, err := l.ranking(ctx, &r.Header, demos, problems, options, false)
	if err != nil {
		return nil, err
	}
	defer e.close()
	attributions, rows, err := e.rank(ctx, demos, s)
	if len(rows) == 0 {
		return nil, nothingYet(err)
	}
	r.Design, r.Reward, r.HeldOut, r.Recorded = e.design, e.reward, s.rest, e.own.recorded
	r.HeldOut.Used = len(rows)
	r.summarise(attributions, rows)
	r.Run = e.recordAs(counted(len(rows), "held-out problem"), s.sample, e.leftOut, err)
	return r, err
}

// PlanRank says what [Lab.Rank] would cost, without generating anything.
func (l Lab) PlanRank(ctx context.Context, demos []*Demo, problems Problems, options *ExperimentOptions) (*Plan, error) {
	h := newHeader("plan")
	e, demos, s, err := l.ranking(ctx, &h, demos, problems, options, true)
	if err != nil {
		return nil, err
	}
	defer e.close()
	if _, _, err := e.rank(ctx, demos, s); err != nil {
		return nil, err
	}
	return e.plan(ctx, "rank", s.sample, s.planned(len(demos), 0))
}

func (l Lab) ranking(ctx context.Context, h *Header, demos []*Demo, problems Problems, options *ExperimentOptions, planning bool) (e *experiment, _ []*Demo, s split, err error) {
	if e, err = l.newExperiment(h, options, func(s scale) int { return s.ranking }); err != nil {
		return nil, nil, s, err
	} else if len(demos) == 1 {
		return nil, nil, s, badOption("rank needs two demos or more, or none for four from the suite")
	}
	if problems, err = l.orLoad(ctx, problems, e.scale.data); err != nil {
		return nil, nil, s, err
	}
	if len(demos) == 0 {
		suites, err := e.suites(ctx, Grid{Shots: []int{1}, Size: 7}, poolFor(problems.Name))
		if err != nil {
			return nil, nil, s, err
		}
		demos = slices.DeleteFunc(suites[0].demos, func(d *Demo) bool { return len(d.Expressions)%2 == 0 })
	}
	if demos, err = named(demos); err != nil {
		return nil, nil, s, err
	}
	if s, err = e.split(problems, demos); err != nil {
		return nil, nil, s, err
	}
	return e, demos, s, e.begin(ctx, planning)
}

func (e *experiment) rank(ctx context.Context, demos []*Demo, s split) (attributions []*Attribution, rows []ProblemAnswers, err error) {
	var variants []variant
	for i, demo := range demos {
		a, err := e.values(ctx, e.own, demo, s, fmt.Sprintf("Demo %d of %d, values", i+1, len(demos)))
		if err != nil {
			return nil, nil, err
		}
		parsed, _ := demo.parsed() // values has checked it
		attributions, variants = append(attributions, a), append(variants, variantOf(demo.Name, parsed, everyone))
	}
	rows, _, err = e.answers(ctx, e.own, variants, s.heldOut, s.rest, "Accuracy")
	return attributions, rows, err
}

func (r *Ranking) summarise(attributions []*Attribution, rows []ProblemAnswers) {
	order := sortedIndices(len(attributions), func(i, j int) int {
		return cmp.Or(cmp.Compare(attributions[j].PooledCoSP0, attributions[i].PooledCoSP0), cmp.Compare(attributions[j].SSV, attributions[i].SSV))
	})
	accuracies := compareConditions(rows, make([]string, len(attributions))...)
	for place, i := range order {
		a := attributions[i]
		right, total := accuracies[i].Accuracy*float64(len(rows)), len(rows)
		if !r.Design.SameProblems {
			right, total = right+a.Accuracy*float64(len(a.Problems)), total+len(a.Problems)
		}
		overall := stats.Proportion(int(right+0.5), total)
		r.Demos = append(r.Demos, RankedDemo{metricsOf(a, accuracies[i]), overall.Value, interval(overall)})
		for _, j := range order[place+1:] {
			r.Pairs = append(r.Pairs, RankedPair{a.Demo.Name, attributions[j].Demo.Name, gapBetween(rows, []int{i}, []int{j})})
		}
	}
	if r.Demos[0].PooledCoSP0 == r.Demos[len(r.Demos)-1].PooledCoSP0 {
		r.warn("tied", "All demos have the same pooled CoSP-0, so their order is that of SSV, or else the one given.")
	} else if slices.ContainsFunc(r.Demos, func(d RankedDemo) bool { return d.NoE != r.Demos[0].NoE }) {
		r.warn("unequal-sizes", "Pooled CoSP-0 is a count, so noise alone ranks a demo with more expressions higher. Demos of one size are a stricter test.")
	}
}

// Check reports a ranking without demos to compare.
func (r *Ranking) Check() error {
	if n := len(r.Demos); n < 2 || len(r.Pairs) != n*(n-1)/2 {
		return errors.New("the result does not have a comparison for each pair of demos")
	}
	return nil
}

// Finding states the result in plain sentences.
func (r *Ranking) Finding() string {
	if r.Check() != nil {
		return "There is no ranking."
	}
	verdicts, inOrder := map[string]int{}, 0
	for _, p := range r.Pairs {
		if verdicts[p.Verdict]++; p.Difference > 0 {
			inOrder++
		}
	}
	reading := "undecided at this size"
	if verdicts[Disagrees] > 0 {
		reading = "the paper's claim did not hold here"
	} else if verdicts[Agrees] == len(r.Pairs) {
		reading = "accuracy follows CoSP, as the paper claims"
	} else if verdicts[Agrees] > 0 {
		reading = "the paper's claim holds where it is decided"
	}
	return fmt.Sprintf("On %s, the demo with the higher CoSP is the more accurate in %d of %s. Their intervals put %d for the paper, %d against and %d undecided: %s. The first demo less the last is %v.",
		counted(r.HeldOut.Used, "problem"), inOrder, counted(len(r.Pairs), "pair"), verdicts[Agrees], verdicts[Disagrees], verdicts[Undecided], reading, r.Pairs[len(r.Demos)-2].Gap)
}
