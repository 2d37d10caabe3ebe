package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
)

// PlanRefine says what [Lab.Refine] would cost, with the dearest search as its estimate,
// and the smallest gain that it could detect, without generating anything.
func (l Lab) PlanRefine(ctx context.Context, demo *Demo, problems Problems, options *RefineOptions) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	r, err := s.prepareRefinement(ctx, demo, problems, orDefault(options))
	if err != nil {
		return nil, err
	}
	r.FitCaps()
	s.forecast, err = r.Rehearse(ctx)
	if err != nil {
		return nil, err
	}
	values := 0
	if games := r.Attributed(); len(games) > 0 && !r.ByDecisions {
		values = r.ValuesCost(games[0])
	}
	s.narrow = func(c *replies.Count) { expectSearch(c, values, 0.1) }
	plan, err := r.experimenter.plan(ctx, "refine", r.Working.Record, planPart(r.Split, 1, 0))
	if err != nil {
		return nil, err
	}
	plan.Within = r.Within
	plan.DetectableGain = r.DetectableGain()
	plan.rehearsed = nil // the edits are stand-ins
	return plan, nil
}

// PlanChoose says what [Lab.Choose] would cost, without generating anything.
func (l Lab) PlanChoose(ctx context.Context, pool, problems Problems, options *ChooseOptions) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	e, choice, err := s.prepareChoice(ctx, pool, problems, orDefault(options))
	if err != nil {
		return nil, err
	}
	if err := e.work.RehearseChoice(ctx, choice); err != nil {
		return nil, err
	}
	s.narrow = func(c *replies.Count) { expectSearch(c, c.Cached+c.Missing-3*choice.HeldOut.Used, 0.3) }
	plan, err := e.plan(ctx, "choose", choice.Working.Record, planPart(choice.Split, len(choice.Candidates), 0))
	if err == nil {
		plan.rehearsed = nil // the chosen shots are a guess
	}
	return plan, err
}

// expectSearch gives a range to the count of the dearest search, which starts with so many evaluations that are sure.
// It takes a share of the others at least, unless it has begun: stand-ins cannot show which of its replies are stored.
func expectSearch(c *replies.Count, sure int, share float64) {
	low := 0
	if c.Cached <= sure {
		low = min(c.Missing, sure-c.Cached)
		low += int(share * float64(c.Missing-low))
	}
	c.Widen(c.Missing-low, 0)
}

// plan prices what the experiment has found unsaved.
func (e *experimenter) plan(ctx context.Context, name string, data sample.Record, parts ...PlanPart) (*Plan, error) {
	const mostLookedUp = 100_000 // more would keep a user waiting for minutes
	stride := 1 + e.rehearsal.RoughSize()/mostLookedUp
	plan := Plan{
		Study:     name,
		Data:      Sample(data),
		Estimator: e.design.Estimator,
		Reward:    e.work.Own.Reward.Name,
		Parts:     parts,
		Saved:     e.work.Saved,
	}
	return e.price(ctx, plan, stride)
}

func planPart(split sample.Split, demos, shots int) PlanPart {
	return PlanPart{split.Working.Name, shots, demos, split.Working.Used, split.HeldOut.Used}
}
