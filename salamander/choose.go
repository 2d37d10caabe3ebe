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

// ChooseOptions size [Lab.Choose]. A nil pointer means the defaults.
type ChooseOptions struct {
	// Prompt, if not nil, is what the shots are for. They take the place of any that it has.
	Prompt *Demo
	// Shots is how many to choose, by default 2. Size is the most rows of the pool to consider, by default 500.
	Shots, Size int
	// Limit is the most problems for the search, by default 500, and HeldOut those for the final check, by default 300.
	Limit, HeldOut int
	// Skip and Seed are as in [AttributeOptions].
	Skip int
	Seed int64
	// CoSP asks to compare the shots that have the highest CoSP-λ alone, on 20 problems.
	CoSP bool
	// These imply CoSP, and say how its values are found, as in [AttributeOptions]. The default Budget is 8.
	Reward, Estimator string
	Samples, Budget   int
	Lambda            float64
}

// Choose is the search of [Lab.Refine] with a pool's shots as its parts. On problems that played no part in the search,
// it compares the shots that it found with random ones.
//
// If the run stops during that check, the error comes with a result for the problems that were finished.
func (l Lab) Choose(ctx context.Context, pool, problems Problems, options *ChooseOptions) (*Choice, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Choice], error) {
		return s.choice(pool, problems, orDefault(options))
	})
}

func (s *session) choice(pool, problems Problems, o ChooseOptions) (*refine.Choice, error) {
	c := &refine.Choice{Pool: sample.NewPool(pool.data()), Shots: cmp.Or(o.Shots, 2), Given: o.Prompt, Lambda: o.Lambda}
	c.Design, c.Seed = result.Design{Reward: reward.Correct.Name, HeldOut: o.HeldOut}, o.Seed
	err := cmp.Or(reward.CheckSign(o.Reward), option.NotNegative("--limit", o.Limit),
		option.NotNegative("--shots", o.Shots), option.NotNegative("--size", o.Size),
		option.NotNegative("--lambda", o.Lambda))
	method := ExperimentOptions{Reward: o.Reward, Estimator: o.Estimator, Samples: o.Samples, Budget: o.Budget}
	if c.CoSP = o.CoSP || o.Lambda != 0 || method != (ExperimentOptions{}); c.CoSP && err == nil {
		method.HeldOut = o.HeldOut
		c.Design, _, err = s.design(method, suite.Scale{Estimator: estimator.Options{Budget: 8}})
	}
	if err != nil {
		return nil, err
	}
	var given []*Demo
	var frames []*prompt.Demo
	if o.Prompt != nil {
		frame, err := result.PromptOf(o.Prompt)
		if err != nil {
			return nil, err
		}
		given, frames = append(given, o.Prompt), append(frames, frame.WithoutShots())
	}
	data := s.data(problems, given...)
	if c.Candidates, err = c.Pool.Draw(cmp.Or(o.Size, 500), o.Seed, data); err != nil {
		return nil, err
	}
	sample.WarnIfFewer(s.Warn, "--size", o.Size, len(c.Candidates), c.Pool.Name)
	if !s.lab.hasGrader() {
		err = checkGradable(sample.Demos(c.Candidates)...)
	}
	if err = cmp.Or(err, c.FindParts()); err != nil {
		return nil, err
	}
	if o.Prompt == nil { // by which the problems are checked
		s.asking.Demos = append(s.asking.Demos, c.Candidates[0].Demo)
	}
	window := sample.Window{Limit: cmp.Or(o.Limit, 500), Skip: o.Skip, Seed: o.Seed}
	return c, s.split(&c.Settings, data, window, cmp.Or(o.HeldOut, 300), c.Pool, c.Candidates, frames...)
}
