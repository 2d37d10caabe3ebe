package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// RefineOptions set the goal and size of [Lab.Refine]. A nil pointer means the defaults.
type RefineOptions struct {
	// Goal is "accuracy", the default, or "shorter".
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
	// Within, if not 0, is as in [AttributeOptions], and has the edits follow the decisions alone.
	Within float64
	// Pool has shots to swap in. Their problems need written solutions.
	Pool Problems
}

// Refine edits a demo as its values suggest, chooses among the edits, and tests the winner against the original
// on problems that nothing else has touched. It recommends the winner only if that test bears it out.
//
// Under [Lab.MaxRequests] or [Lab.MaxCost] it takes fewer problems, so that it can finish.
// If it stops during the final check, the error comes with a result for the problems that were finished.
func (l Lab) Refine(ctx context.Context, demo *Demo, problems Problems, options *RefineOptions) (*Refinement, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Refinement], error) {
		return s.refinement(demo, problems, orDefault(options))
	})
}

func (s *session) refinement(demo *Demo, problems Problems, o RefineOptions) (*refine.Search, error) {
	defaults := suite.Scale{Limit: 450}
	if o.Within == 0 {
		defaults.Estimator.Budget = 16
	}
	design, window, badDesign := s.design(ExperimentOptions{
		Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, HeldOut: o.HeldOut,
		Reward: o.Reward, Estimator: o.Estimator, Samples: o.Samples, Budget: o.Budget,
	}, defaults)
	design.Within = o.Within
	maxLoss, badGoal := o.allowedLoss()
	method := estimator.Options{Name: o.Estimator, Samples: o.Samples, Budget: o.Budget}
	badWithin := checkWithin(o.Within, o.Reward, method, "")
	if err := cmp.Or(badGoal, badDesign, reward.CheckSign(o.Reward), badWithin); err != nil {
		return nil, err
	}
	if absent := s.lab.Absent; maxLoss > 0 && absent != "" && absent != prompt.Delete {
		return nil, option.Bad("--goal shorter deletes shots and steps, so it cannot go with --absent %s", absent)
	}
	parsed, err := s.parse(demo)
	if err != nil {
		return nil, err
	}
	search := &refine.Search{
		Given: demo, Original: parsed, MaxLoss: maxLoss, Design: design, Seed: o.Seed, Limit: window.Limit,
	}
	if err := search.CheckDemo(); err != nil {
		return nil, err
	}
	if o.Within > 0 && maxLoss == 0 {
		s.preferStandIn(parsed)
	}
	if parsed.HasSystem(s.lab.System) { // or it would come back once an edit has removed it
		s.lab.System = ""
	}
	if !o.Pool.isZero() {
		if err := search.DrawPool(sample.NewPool(o.Pool.data()), o.Seed); err != nil {
			return nil, err
		}
	}
	shots := append(prompt.Unnamed(sample.Demos(search.Pool)), parsed)
	if search.All, err = s.data(problems, demo).Deal(window, o.HeldOut, s.Warn, shots...); err != nil {
		return nil, err
	}
	return search, search.CheckSize()
}

// allowedLoss checks the goal. It is 0 for the goal of accuracy.
func (o RefineOptions) allowedLoss() (float64, error) {
	badGoal := option.OneOf("--goal", o.Goal, result.Accurate, result.Shorter)
	err := cmp.Or(badGoal, option.NotNegative("--max-loss", o.MaxLoss))
	switch {
	case err != nil:
		return 0, err
	case o.MaxLoss >= 1:
		return 0, option.Bad("--max-loss is %g, and accuracy lies from 0 to 1; write 0.05 for five points", o.MaxLoss)
	case o.MaxLoss > 0 && o.Goal == result.Accurate:
		return 0, option.Bad("--max-loss is for --goal shorter")
	case o.MaxLoss == 0 && o.Goal != result.Shorter:
		return 0, nil
	case !o.Pool.isZero():
		return 0, option.Bad("--goal shorter only deletes, so it cannot go with --pool")
	}
	return cmp.Or(o.MaxLoss, 0.05), nil
}
