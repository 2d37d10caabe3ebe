package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/converge"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
)

// ConvergeOptions choose the problems and the reward, as in [AttributeOptions]. A nil pointer means the defaults.
type ConvergeOptions struct {
	Scale       string
	Limit, Skip int
	Seed        int64
	Reward      string
}

// Converge shows how the estimators approach the exact values as their budget grows. It evaluates every coalition,
// as [Lab.Attribute] does with the exact estimator, and replays Algorithm 1 and paired on those rewards,
// which costs nothing more.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Converge(
	ctx context.Context, demo *Demo, problems Problems, options *ConvergeOptions,
) (*Convergence, error) {
	const fewest, most = 3, 10
	if err := demo.Check(); err != nil {
		return nil, err
	}
	if n := len(demo.Expressions); n < fewest || n > most {
		return nil, option.Bad("converge needs a demo of %d to %d expressions, and this has %d", fewest, most, n)
	}
	return conduct(ctx, l, func(s *session) (run.Study[*Convergence], error) {
		o := orDefault(options)
		exact, err := s.attribution(demo, problems, AttributeOptions{
			Scale: o.Scale, Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Reward: o.Reward, Estimator: estimator.Exact,
		})
		return converge.Study{Study: exact}, err
	})
}
