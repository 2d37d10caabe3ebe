package salamander

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// AttributeOptions set the size and method of an attribution. A nil pointer means the defaults.
type AttributeOptions struct {
	// Limit and Skip choose a window of the problems, shuffled by Seed. The default Limit is 50.
	Limit, Skip int
	// Seed fixes the shuffle and the estimator's draws.
	Seed int64
	// Shard, such as "2/8", keeps every eighth problem of the window, from the second, so that jobs can share a run.
	Shard string
	// Within, if not 0, is the size below which a player's mean value does not matter to you, such as 0.05 for five
	// points. The run then goes on until each player helps, hurts, or is shown to lie within ±Within, and the default
	// Limit is all the problems. Halving it takes about four times the evaluations.
	// It takes up to 512 players, and cannot go with Estimator, Samples, Budget or Scale.
	Within float64
	// Reward is "confidence", "logprob", "logit", "correct", "likelihood", or by default "auto":
	// confidence, or correct where the endpoint gives no log-probabilities. One that it cannot give is
	// [errors.ErrUnsupported].
	Reward string
	// Custom, if not nil, takes the place of Reward.
	Custom *CustomReward
	// Estimator is "exact", "paired", "salama", or by default "auto": exact if that fits the Budget, else paired.
	Estimator string
	// Samples is the paper's m, for salama. The default is 1, or the most that a given Budget allows.
	Samples int
	// Budget is the mean number of evaluations a problem. The default is 64.
	Budget int
	// Lambda is the penalty of CoSP-λ. CoSP-0 and CoSP-1 are always given too.
	Lambda float64
	// Scale, if set here or by `%salamander use`, gives Limit and the estimator the defaults that the experiments have.
	Scale string
}

// RewardNames lists what an option's Reward may be, besides "auto".
func RewardNames() []string { return slices.Sorted(slices.Values(reward.Names())) }

// EstimatorNames lists what an option's Estimator may be, besides "auto".
func EstimatorNames() []string { return estimator.Names() }

// Attribute finds each player's mean Shapley value, and decides whether it helps or hurts. The chance that any of its
// decisions is false is at most 5%. Players that stay [Open] come with a forecast of what would settle them.
//
// If the run stops early, the error comes with a result for what was finished, unless that is nothing.
func (l Lab) Attribute(
	ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions,
) (*Attribution, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Attribution], error) {
		return s.attribution(demo, problems, orDefault(options))
	})
}

// DecideOptions are those of [Lab.Decide].
type DecideOptions = AttributeOptions

// Decide is [Lab.Attribute] with a Within, which it requires.
func (l Lab) Decide(ctx context.Context, demo *Demo, problems Problems, options *DecideOptions) (*Decisions, error) {
	if orDefault(options).Within <= 0 {
		return nil, option.Bad("--within must be above 0; write 0.05 to settle effects of five points")
	}
	return l.Attribute(ctx, demo, problems, options)
}

func (s *session) attribution(demo *Demo, problems Problems, o AttributeOptions) (*attribute.Study, error) {
	scale, badScale := suite.ScaleNamed(o.Scale, suite.Scale{})
	method := estimator.Options{Name: o.Estimator, Samples: o.Samples, Budget: o.Budget}
	err := cmp.Or(badScale, checkWithin(o.Within, o.Reward, method, o.Scale),
		option.NotNegative("--lambda", o.Lambda), reward.Check(o.Reward), o.Custom.check(o.Reward))
	if err != nil {
		return nil, err
	}
	parsed, err := s.parse(demo)
	if err != nil {
		return nil, err
	}
	if o.Within > 0 {
		scale = suite.Scale{} // a notebook's has no bearing
		s.preferStandIn(parsed)
	}
	method = scale.Fill(method)
	study := &attribute.Study{Given: demo, Budget: method.Budget, Rules: attribute.Rules{
		Demo: parsed, Reward: reward.Named(o.Reward), Seed: o.Seed, Lambda: o.Lambda, Margin: o.Within,
	}}
	if o.Custom != nil {
		study.Custom = o.Custom.onTopOf
	}
	if err := study.Size(method); err != nil {
		return nil, err
	}
	s.asking.Seed, s.asking.Scoring, s.mayNeed = o.Seed, study.Reward.ScoresText, study.MayNeed
	s.ungraded = o.Custom != nil || study.Reward.ScoresText
	window := sample.Window{
		Limit: cmp.Or(o.Limit, scale.Limit), Skip: o.Skip, Seed: o.Seed, Shard: o.Shard, AnyAnswer: o.Custom != nil,
	}
	return study, study.Take(s.data(problems, demo), window, s.Warn)
}

// checkWithin refuses what a study with a margin cannot go with.
func checkWithin(within float64, rewardName string, method estimator.Options, scale string) error {
	switch {
	case within == 0:
		return nil
	case method != estimator.Options{} || scale != "":
		return option.Bad(
			"--within chooses its own evaluations, so it cannot go with --estimator, --samples, --budget or --scale")
	}
	return cmp.Or(option.NotNegative("--within", within), reward.CheckSign(rewardName))
}

// preferStandIn gives a study with a margin its default for absent expressions.
func (s *session) preferStandIn(d *prompt.Demo) {
	if s.lab.Absent == "" && d.PlaysExpressions() {
		s.lab.Absent = attribute.StandIn
	}
}
