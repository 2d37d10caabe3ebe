package salamander

import (
	"cmp"
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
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
	// Given are the demos as they were passed, so that the run can be repeated. Those of a suite are only named.
	Given []*Demo `json:"given,omitempty"`
	// Halves has the agreement of the values and of the accuracies, and Needed is for the pairs that are not tied.
	// Older results lack both.
	Halves []Agreement `json:"halves,omitempty"`
	Needed *Needed     `json:"needed,omitempty"`
}

// A RankedDemo is a demo's metrics and its held-out accuracy.
type RankedDemo struct {
	DemoMetrics
	// Overall is its accuracy with the problems that gave the values included. At [Paper] scale that is the whole test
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

// A Gap is a paired difference in accuracy that the paper expects to be above 0.
type Gap struct {
	Difference float64 `json:"difference"`
	Interval
	Verdict string `json:"verdict"` // Agrees, Disagrees or Undecided; for a [RankedPair], also Tied
}

// Verdicts on a claim of the paper.
const (
	Agrees    = "agrees"
	Disagrees = "disagrees"
	Tied      = "tied" // two demos have the same pooled CoSP-0, so the paper expects nothing of them
)

func (g Gap) String() string { return finding.Points(g.plain()) }

func gapOf(e stats.Estimate) Gap {
	return Gap{e.Value, interval(e), e.Side(Agrees, Disagrees, Undecided)}
}

func (g Gap) plain() stats.Estimate { return g.around(g.Difference) }

// Rank runs the paper's §4.3: it ranks demos by pooled CoSP-0 on a sample, and then measures their accuracy on other
// problems. With no demos it takes the one-shot suite's first with 1, 3, 5 and 7 expressions.
// With zero problems it takes the scale's.
//
// If the run stops while it measures accuracy, the error comes with a result for the problems that were finished.
func (l Lab) Rank(ctx context.Context, demos []*Demo, problems Problems, options *ExperimentOptions) (*Ranking, error) {
	ctx, s := l.startRun(ctx, "rank")
	defer s.close()
	e, column, err := s.prepareRanking(ctx, demos, problems, options)
	if err != nil {
		return nil, err
	}
	s.foresee(func(l Lab) (*Plan, error) { return l.PlanRank(ctx, demos, problems, options) })
	found, err := e.work.Rank(ctx, column)
	if found == nil {
		return nil, experiment.NothingYet(err)
	}
	r := &Ranking{Design: e.design, Reward: e.work.Own.Reward.Name, Recorded: Recorded(e.work.Own.Recorded)}
	r.Given = demos
	for _, d := range found.Demos {
		r.Demos = append(r.Demos, RankedDemo{demoMetricsOf(d.Point()), d.Overall.Value, interval(d.Overall)})
	}
	for _, p := range found.Pairs {
		pair := RankedPair{p.Higher, p.Lower, gapOf(p.Gap)}
		if p.Tied {
			pair.Verdict = Tied
		}
		r.Pairs = append(r.Pairs, pair)
	}
	r.Halves = halvesOf(found.Values, found.Accuracies)
	r.Needed = new(Needed(found.Needed))
	r.Header, r.Run, r.HeldOut = e.recordHeldOut(column.Split, found.Problems, err)
	ordered := lists.Filter(r.Pairs, func(p RankedPair) bool { return !r.IsTied(p) })
	r.Needed.withhold(r.Run, lists.Map(ordered, func(p RankedPair) stats.Estimate { return p.plain() })...)
	return confirmed(ctx, s, r, err)
}

// PlanRank says what [Lab.Rank] would cost, without generating anything.
func (l Lab) PlanRank(
	ctx context.Context, demos []*Demo, problems Problems, options *ExperimentOptions,
) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	e, column, err := s.prepareRanking(ctx, demos, problems, options)
	if err != nil {
		return nil, err
	}
	if _, err := e.work.Rank(ctx, column); err != nil {
		return nil, err
	}
	return e.plan(ctx, "rank", column.Working.Record, planPart(column.Split, len(column.Demos), 0))
}

// prepareRanking checks everything and connects.
func (s *session) prepareRanking(
	ctx context.Context, demos []*Demo, problems Problems, options *ExperimentOptions,
) (*experimenter, *experiment.Column, error) {
	e, err := s.scaledExperimenter(options, func(s suite.Scale) int { return s.Ranking })
	if err := cmp.Or(err, refuseNoDeletions(options)); err != nil {
		return nil, nil, err
	}
	grid := Grid{Demos: demos}
	switch len(demos) {
	case 0:
		grid = Grid{Shots: []int{1}, Size: 7}
	case 1:
		return nil, nil, option.Bad("rank needs two demos or more, or none for four from the suite")
	}
	problems, err = s.lab.orLoad(ctx, problems, e.scale.Data)
	if err != nil {
		return nil, nil, err
	}
	columns, err := e.demosFor(ctx, grid, problems)
	if err != nil {
		return nil, nil, err
	}
	column := &columns[0]
	if len(demos) == 0 {
		column.Demos = lists.Filter(column.Demos, func(d prompt.Named) bool { return len(d.Players)%2 == 1 })
	}
	column.SameProblems = e.design.SameProblems
	column.Split, err = e.split(s.data(problems, demos...), column.Demos...)
	if err != nil {
		return nil, nil, err
	}
	return e, column, e.begin(ctx)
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
	f := finding.Ranking{Problems: r.HeldOut.Used, Excluded: r.Needed.decidedEffect()}
	f.Noisy = len(r.Halves) > 0 && !r.Halves[0].Clear
	for _, p := range r.Pairs {
		if r.IsTied(p) {
			f.Tied++
		} else {
			f.Gaps = append(f.Gaps, p.plain())
		}
	}
	return r.LeftOut.preface() + f.String()
}

// IsTied reports whether a pair's demos have the same pooled CoSP-0. Older results do not say so in its verdict.
func (r *Ranking) IsTied(p RankedPair) bool {
	scores := map[string]float64{}
	for _, d := range r.Demos {
		scores[d.Name] = d.PooledCoSP0
	}
	return scores[p.Higher] == scores[p.Lower]
}
