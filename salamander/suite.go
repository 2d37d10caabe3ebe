package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// SuiteOptions choose a suite. A nil pointer means the defaults.
type SuiteOptions struct {
	// Data is the problems that the demos are for. The default is the Scale's.
	Data Problems
	// Pool is where shots come from. By default it is gsm8k:train for GSM8K, MultiArith
	// and SVAMP, the dev split for MathQA and AQuA, and else starter:demos.
	Pool Problems
	// Shots lists any of 1, 2 and 4. Size is the most demos for each. Their defaults are the Scale's.
	Shots []int
	Size  int
	Seed  int64
	// Scale is by default what `%salamander use` has set, else [Paper].
	Scale string
}

// Suite draws a suite. It asks no model.
func (l Lab) Suite(ctx context.Context, options *SuiteOptions) (*result.Suite, error) {
	o := orDefault(options)
	defaults, err := suite.ScaleNamed(o.Scale, suite.Paper)
	if err != nil {
		return nil, err
	}
	if o.Data.isZero() {
		o.Data.Name = defaults.Data
	}
	s := &result.Suite{Seed: o.Seed}
	drawn, err := l.drawSuites(ctx, o, defaults, func(w []result.Warning) { s.Header = result.NewHeader("suite", w...) })
	if err != nil {
		return nil, err
	}
	for _, one := range drawn {
		s.Pool = one.Pool
		for _, d := range one.Demos {
			s.Demos = append(s.Demos, result.SuiteDemo{Name: d.Name, Parts: d.Parts, Expressions: d.PlayerTexts()})
		}
	}
	return s, nil
}

// drawSuites returns one for each shot count. The pool's warnings go to inherit.
func (l Lab) drawSuites(
	ctx context.Context, o SuiteOptions, defaults suite.Scale, inherit func([]result.Warning),
) ([]suite.Suite, error) {
	size, err := suite.NewSize(o.Shots, o.Size, defaults)
	if err != nil {
		return nil, err
	}
	pool, err := l.orLoad(ctx, o.Pool, suite.PoolFor(o.Data.Name))
	if err != nil {
		return nil, err
	}
	inherit(pool.Warnings)
	return suite.Draw(sample.NewPool(pool.data()), size, o.Seed)
}
