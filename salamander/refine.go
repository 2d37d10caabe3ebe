package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// RefineOptions set the goal and size of [Lab.Refine]. A nil pointer means the defaults.
type RefineOptions struct {
	// Goal is [Accurate], the default, or [Shorter].
	Goal string
	// MaxLoss is the accuracy that a shorter prompt may lose, from 0 to 1. It implies that goal. The default is 0.05.
	MaxLoss float64
	// Limit is the number of problems in all. A third are for attributing and choosing, and the rest for the final check.
	// The default is 450. HeldOut, if not 0, sets the check's number alone.
	Limit, HeldOut int
	// The rest of these are as in [AttributeOptions], but the default Budget is 16.
	Skip              int
	Seed              int64
	Reward, Estimator string
	Samples, Budget   int
	// Within, if not 0, drives the edits by decisions, as in [DecideOptions]. It excludes Estimator, Samples and Budget.
	Within float64
	// Pool has shots to swap in. Their problems need written solutions.
	Pool Problems
}

// Goals of a refinement.
const (
	Accurate = "accuracy"
	Shorter  = "shorter"
)

// Refine edits a demo as its values suggest, chooses among the edits, and tests the winner against the original
// on problems that nothing else has touched. It recommends the winner only if that test bears it out.
//
// Under [Lab.MaxRequests] or [Lab.MaxCost] it takes fewer problems, so that it can finish.
// If it stops during the final check, the error comes with a result for the problems that were finished.
func (l Lab) Refine(ctx context.Context, demo *Demo, problems Problems, options *RefineOptions) (*Refinement, error) {
	ctx, s := l.startRun(ctx, "refine")
	defer s.close()
	r, err := s.prepareRefinement(ctx, demo, problems, orDefault(options))
	if err != nil {
		return nil, err
	}
	if r.FitCaps() { // stored replies are free, so the whole size may be there already
		if whole, err := l.uncappedOffline().Refine(ctx, demo, problems, options); err == nil {
			return whole, nil
		}
	}
	s.foresee(func(l Lab) (*Plan, error) { return l.PlanRefine(ctx, demo, problems, options) })
	winner, err := r.Run(ctx)
	if err != nil {
		return nil, experiment.NothingYet(err)
	}
	return r.check(ctx, winner)
}

func (l Lab) uncappedOffline() Lab {
	l.Offline = true
	l.MaxRequests = 0
	l.MaxCost = 0
	l.Progress = nil
	return l
}

// A refiner is one call's search, with what its result needs besides.
type refiner struct {
	*experiment.Refinement
	experimenter *experimenter
	demo         *Demo
	pool         string
}

// prepareRefinement checks everything and connects.
func (s *session) prepareRefinement(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions,
) (*refiner, error) {
	maxLoss, err := o.allowedLoss()
	if err != nil {
		return nil, err
	}
	e, err := o.experimenter(s)
	if err != nil {
		return nil, err
	}
	parsed, err := demo.parsed()
	if err != nil {
		return nil, err
	}
	search := &refine.Search{Original: parsed, MaxLoss: maxLoss, ByDecisions: o.Within > 0, Warn: s.warn}
	if err := cmp.Or(s.readyStandIn(search), e.work.CheckSearch(search)); err != nil {
		return nil, err
	}
	if parsed.HasSystem(s.lab.System) { // or it would come back once an edit has removed it
		s.lab.System = ""
	}
	r := &refiner{experimenter: e, demo: demo}
	if !o.Pool.isZero() {
		pool := sample.NewPool(o.Pool.data())
		r.pool = pool.Name
		if err := search.DrawPool(pool, o.Seed); err != nil {
			return nil, err
		}
	}
	shots := append(prompt.Unnamed(sample.Demos(search.Pool)), parsed)
	all, err := s.data(problems, demo).Deal(e.window, o.HeldOut, s.warn, shots...)
	if err != nil {
		return nil, err
	}
	r.Refinement, err = e.work.NewRefinement(search, demo.Name, all, e.window.Limit, o.HeldOut)
	if err != nil {
		return nil, err
	}
	r.Within = o.Within
	if err := e.begin(ctx); err != nil {
		return nil, err
	}
	return r, checkMargin("--within", o.Within, e.work.Own.Reward)
}

func (s *session) readyStandIn(search *refine.Search) error {
	if search.WantsShorter() && s.standIn() != "" {
		return option.Bad("--goal shorter deletes shots and steps, so it cannot go with --absent %s", s.lab.Absent)
	}
	err := s.checkStandIn(search.Original)
	if search.ByDecisions && !search.WantsShorter() {
		s.preferStandIn(search.Original)
	}
	return err
}

// allowedLoss checks the goal. It is 0 for [Accurate].
func (o RefineOptions) allowedLoss() (float64, error) {
	err := cmp.Or(option.OneOf("--goal", o.Goal, Accurate, Shorter), option.NotNegative("--max-loss", o.MaxLoss))
	switch {
	case err != nil:
		return 0, err
	case o.MaxLoss >= 1:
		return 0, option.Bad("--max-loss is %g, and accuracy lies from 0 to 1; write 0.05 for five points", o.MaxLoss)
	case o.MaxLoss > 0 && o.Goal == Accurate:
		return 0, option.Bad("--max-loss is for --goal shorter")
	case o.MaxLoss == 0 && o.Goal != Shorter:
		return 0, nil
	case !o.Pool.isZero():
		return 0, option.Bad("--goal shorter only deletes, so it cannot go with --pool")
	}
	return cmp.Or(o.MaxLoss, 0.05), nil
}

func (o RefineOptions) experimenter(s *session) (*experimenter, error) {
	err := cmp.Or(
		option.NotNegative("--limit", o.Limit), option.NotNegative("--within", o.Within), reward.CheckSign(o.Reward))
	if err != nil {
		return nil, err
	}
	defaults := suite.Scale{Limit: 450}
	if o.Within == 0 {
		defaults.Estimator.Budget = 16
	} else if o.Estimator != "" || o.Samples != 0 || o.Budget != 0 {
		return nil, option.Bad(
			"--within chooses its own evaluations, so it cannot go with --estimator, --samples or --budget")
	}
	return s.newExperimenter(ExperimentOptions{
		Limit:     o.Limit,
		Skip:      o.Skip,
		Seed:      o.Seed,
		Reward:    o.Reward,
		Estimator: o.Estimator,
		Samples:   o.Samples,
		Budget:    o.Budget,
		HeldOut:   o.HeldOut,
	}, defaults)
}

// check tests the winner on the held-out problems, and returns the result.
func (r *refiner) check(ctx context.Context, winner *refine.Candidate) (*Refinement, error) {
	e := r.experimenter
	checked, err := r.Check(ctx, winner.Demo)
	if len(checked.Problems) == 0 {
		return nil, experiment.NothingYet(err)
	}
	result := refinementOf(r.Search, r.demo, winner, checked)
	for _, v := range r.Attributions {
		demo := demoOf(prompt.Named{Demo: v.Rules.Demo, Name: v.Name})
		result.Attributions = append(result.Attributions, e.attribution(demo, v))
	}
	result.Design = e.design
	result.Design.Within = r.Within
	result.Reward = e.work.Own.Reward.Name
	result.Pool = r.pool
	result.Header, result.Run, result.HeldOut = e.recordHeldOut(r.Split, len(checked.Problems), err)
	result.allowForLeftOut()
	if r.ByDecisions {
		result.Decoding.spellOutAbsent()
	}
	for _, found := range r.Decisions {
		d := decisionsOf(demoOf(prompt.Named{Demo: found.Rules.Demo, Name: r.demo.Name}), found)
		d.Header = newHeader("decide")
		d.Run = result.Run
		d.Data.Used = found.Problems
		result.Decisions = append(result.Decisions, d)
	}
	return confirmed(ctx, e.session, result, err)
}
