package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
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

// A Suite is a seeded set of demos whose numbers of expressions are spread evenly, as in the paper's §4.2.
// In full it has 35 one-shot demos, 14 two-shot and 13 four-shot. A smaller one is the start of a larger one.
type Suite struct {
	Header
	Pool  string      `json:"pool"`
	Seed  int64       `json:"seed"`
	Demos []SuiteDemo `json:"demos"`
}

// A SuiteDemo names rows of the pool. [Lab.LoadDemo] takes its Name.
type SuiteDemo struct {
	Name        string   `json:"name"`
	Parts       []int    `json:"parts"` // the number of expressions in each shot
	Expressions []string `json:"expressions"`
}

// Suite draws a suite. It asks no model.
func (l Lab) Suite(ctx context.Context, options *SuiteOptions) (*Suite, error) {
	o := orDefault(options)
	defaults, err := suite.ScaleNamed(o.Scale, suite.Paper)
	if err != nil {
		return nil, err
	}
	if o.Data.isZero() {
		o.Data.Name = defaults.Data
	}
	s := &Suite{Header: newHeader("suite"), Seed: o.Seed}
	drawn, err := l.drawSuites(ctx, o, defaults, &s.Header)
	if err != nil {
		return nil, err
	}
	for _, one := range drawn {
		s.Pool = one.Pool
		for _, d := range one.Demos {
			s.Demos = append(s.Demos, SuiteDemo{d.Name, d.Parts, d.PlayerTexts()})
		}
	}
	return s, nil
}

// drawSuites returns one for each shot count. The pool's warnings go to h.
func (l Lab) drawSuites(ctx context.Context, o SuiteOptions, defaults suite.Scale, h *Header) ([]suite.Suite, error) {
	size, err := suite.NewSize(o.Shots, o.Size, defaults)
	if err != nil {
		return nil, err
	}
	pool, err := l.orLoad(ctx, o.Pool, suite.PoolFor(o.Data.Name))
	if err != nil {
		return nil, err
	}
	h.inherit(pool.Warnings)
	return suite.Draw(sample.NewPool(pool.data()), size, o.Seed)
}
