package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
)

// EvaluateOptions choose the problems, as in [AttributeOptions]. A nil pointer means the defaults.
type EvaluateOptions struct {
	Limit, Skip int
	Seed        int64
	Shard       string
}

// Evaluate measures accuracy with the demo, with its whiteboard alone, and with no shots at all.
// At three requests a problem, it tells whether there is anything to attribute; [Lab.Attribute] reuses two of them.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Evaluate(
	ctx context.Context, demo *Demo, problems Problems, options *EvaluateOptions,
) (*Evaluation, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Evaluation], error) {
		o := orDefault(options)
		parsed, err := s.parse(demo)
		if err != nil {
			return nil, err
		}
		window := sample.Window{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Shard: o.Shard}
		chosen, err := s.data(problems, demo).Take(window, s.Warn, parsed)
		s.asking.Seed, s.mayNeed = o.Seed, func() int { return 3 * chosen.Used }
		return accuracy.Evaluation{Demo: demo, Prompt: parsed, Sample: chosen}, err
	})
}
