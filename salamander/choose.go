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
)

// ChooseOptions size [Lab.Choose]. A nil pointer means the defaults.
type ChooseOptions struct {
	// Shots is how many to choose, by default 2. Size is how many of the pool's are candidates, by default 12.
	Shots, Size int
	// Limit is the number of problems for each candidate's values, by default 20, and HeldOut that for the final check, by
	// default 300.
	Limit, HeldOut int
	// The rest of these are as in [AttributeOptions], but the default Budget is 8.
	Skip              int
	Seed              int64
	Reward, Estimator string
	Samples, Budget   int
	Lambda            float64
}

// Choose picks shots from a pool by the CoSP that each has on its own. On problems that nothing else has touched,
// it compares them with those picked by accuracy, at the same number of evaluations, and with random ones.
//
// If the run stops during that check, the error comes with a result for the problems that were finished.
func (l Lab) Choose(ctx context.Context, pool, problems Problems, options *ChooseOptions) (*Choice, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Choice], error) {
		return s.choice(pool, problems, orDefault(options))
	})
}

func (s *session) choice(pool, problems Problems, o ChooseOptions) (*refine.Choice, error) {
	design, window, err := s.design(ExperimentOptions{
		Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, HeldOut: cmp.Or(o.HeldOut, 300),
		Reward: o.Reward, Estimator: o.Estimator, Samples: o.Samples, Budget: o.Budget,
	}, suite.Scale{Limit: 20, Estimator: estimator.Options{Budget: 8}})
	err = cmp.Or(err, reward.CheckSign(o.Reward), option.NotNegative("--shots", o.Shots),
		option.NotNegative("--size", o.Size), option.NotNegative("--lambda", o.Lambda))
	if err != nil {
		return nil, err
	}
	c := &refine.Choice{
		Pool: sample.NewPool(pool.data()), Shots: cmp.Or(o.Shots, 2), Lambda: o.Lambda, Design: design, Seed: o.Seed,
	}
	if err := c.Draw(cmp.Or(o.Size, 12)); err != nil {
		return nil, err
	}
	if err := checkGradable(sample.Demos(c.Candidates)...); err != nil {
		return nil, err
	}
	sample.WarnIfFewer(s.Warn, "--size", o.Size, len(c.Candidates), c.Pool.Name)
	s.asking.Demos = prompt.Unnamed(sample.Demos(c.Candidates))
	all, err := s.data(problems).Deal(window, design.HeldOut, s.Warn, s.asking.Demos...)
	c.ForChoosing, c.Working, c.HeldOut = all.Working, all.Working.First(window.Limit), all.HeldOut.First(design.HeldOut)
	return c, err
}
