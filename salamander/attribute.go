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
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// DefaultWithin is the margin of an attribution that no option sizes.
const DefaultWithin = 0.1

// ErrNothingRight matches the error of an attribution that stopped because no prompt got any problem right.
var ErrNothingRight = run.ErrNothingRight

// AttributeOptions set the size and method of an attribution. A nil pointer means the defaults.
//
// With Estimator, Samples, Budget or Scale, each problem gets values of its own, for the demo's players alone, and
// there is no advice.
type AttributeOptions struct {
	// Limit and Skip choose a window of the problems, shuffled by Seed. The default Limit is all the problems,
	// or 50 if each gets its own values.
	Limit, Skip int
	// Seed fixes the shuffle and the estimator's draws.
	Seed int64
	// Shard, such as "2/8", keeps every eighth problem of the window, from the second, so that jobs can share a run.
	Shard string
	// Within is the size below which an effect does not matter to you, such as 0.05 for five points.
	// The run goes on until each effect has a sign or is shown to lie within ±Within. Halving it takes about four times
	// the evaluations. It takes up to 512 players, and cannot go with Estimator, Samples, Budget or Scale.
	Within float64
	// Reward is "correct" by default, or "confidence", "logprob", "logit", "likelihood", or "auto":
	// confidence, or correct where the endpoint gives no log-probabilities. One that it cannot give is
	// [errors.ErrUnsupported].
	Reward string
	// Custom, if not nil, takes the place of Reward.
	Custom *CustomReward
	// Estimator is "exact", "paired", "salama", or "auto": exact if that fits the Budget, else paired.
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

// Attribute finds each part's mean Shapley value, and advises on it by measuring its removal from the whole prompt.
// Unless the demo's players were chosen, the parts are its shots, its rules and its expressions. The chance that any
// decision or advice is false is at most 5%. Parts that stay [Open] come with a forecast of what would settle them.
//
// If the run stops early, the error comes with a result for what was finished, unless that is nothing.
func (l Lab) Attribute(
	ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions,
) (*Attribution, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Attribution], error) {
		parsed, err := result.PromptOf(demo)
		if err != nil {
			return nil, err
		}
		s.preferStandIn(parsed)
		return s.attribution(demo, problems, orDefault(options).withDefaults())
	})
}

// Margin is the Within that a run has, or 0 if each problem gets its own values.
func (o AttributeOptions) Margin() float64 {
	scale, _ := suite.ScaleNamed(o.Scale, suite.Scale{})
	isSized := o.Estimator != "" || o.Samples != 0 || o.Budget != 0 || o.Scale != "" || scale.Name != ""
	if o.Within != 0 || isSized || reward.Named(o.Reward).Inverted { // nothing can be decided by that reward
		return o.Within
	}
	return DefaultWithin
}

func (o AttributeOptions) withDefaults() AttributeOptions {
	o.Within = o.Margin()
	if o.Custom == nil {
		o.Reward = cmp.Or(o.Reward, reward.Correct.Name)
	}
	return o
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
	}
	method = scale.Fill(method)
	study := &attribute.Study{Given: demo, Budget: method.Budget, Rules: attribute.Rules{
		Demo: parsed, Reward: reward.Named(o.Reward), Seed: o.Seed, Lambda: o.Lambda, Margin: o.Within,
	}}
	if o.Custom != nil {
		study.Custom = o.Custom.onTopOf
	}
	if o.Within > 0 {
		study.Widen(s.lab.System)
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

// preferStandIn has an absent expression leave its result, if any of the demo's has one.
func (s *session) preferStandIn(d *prompt.Demo) {
	if ready, _ := d.WithStandIns(attribute.StandIn); s.lab.Absent == "" && d.PlaysExpressions() && ready.HasStandIns() {
		s.lab.Absent = attribute.StandIn
	}
}
