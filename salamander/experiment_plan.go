package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/sample"
)

// PlanRefine says the most that [Lab.Refine] would cost, and the smallest gain that it could detect,
// without generating anything.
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
	if !r.ByDecisions {
		s.warn("upper-bound",
			"The edits depend on the values, so this is the most that a run can send. Stored replies may make it less.")
	}
	plan, err := r.experimenter.plan(ctx, "refine", r.Working.Record, planPart(r.Split, 1, 0))
	if err != nil {
		return nil, err
	}
	plan.Within = r.Within
	plan.DetectableGain = r.DetectableGain()
	plan.rehearsed = nil // the edits are stand-ins
	return plan, nil
}

// PlanChoose says the most that [Lab.Choose] would cost, without generating anything.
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
	s.warn("upper-bound", "The methods may share prompts, so this is the most that a run can send.")
	plan, err := e.plan(ctx, "choose", choice.Working.Record, planPart(choice.Split, len(choice.Candidates), 0))
	if err == nil {
		plan.rehearsed = nil // the chosen shots are a guess
	}
	return plan, err
}

// plan prices what the experiment has found unsaved.
func (e *experimenter) plan(ctx context.Context, name string, data sample.Record, parts ...PlanPart) (*Plan, error) {
	const mostLookedUp = 100_000 // more would keep a user waiting for minutes
	stride := 1 + e.rehearsal.RoughSize()/mostLookedUp
	if stride > 1 {
		e.warn("estimated", "This plan is large, so its counts are scaled up from one problem in %d.", stride)
	}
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
