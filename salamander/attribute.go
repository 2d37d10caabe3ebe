package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
)

// AttributeOptions set the size and method of an attribution. A nil pointer means the defaults.
type AttributeOptions struct {
	// Limit and Skip choose a window of the problems, shuffled by Seed. The default Limit is 50.
	Limit, Skip int
	// Seed fixes the shuffle and the estimator's draws.
	Seed int64
	// Shard, such as "2/8", keeps every eighth problem of the window, from the second, so that jobs can share a run.
	Shard string
	// Precision, if not 0, ends the run once every expression's interval is within ±Precision.
	// The default Limit is then all the problems.
	Precision float64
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

// Attribute computes each expression's Shapley value on each problem, and their means.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Attribute(
	ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions,
) (*Attribution, error) {
	ctx, s := l.startRun(ctx, "attribute")
	defer s.close()
	o := orDefault(options)
	p, err := s.play(ctx, demo, problems, o)
	if len(p.games) == 0 {
		return nil, err
	}
	a, summary := s.attributionWithText(ctx, demo, p.rules, p.games, o.Lambda)
	summary.WarnOfSignal(p.rules, s.warn)
	summary.WarnOfPrecision(o.Precision, p.data.Total, s.warn)
	a.CustomReward = o.Custom != nil
	a.Budget = cmp.Or(a.Budget, p.budget)
	a.Precision = o.Precision
	p.data.Used = len(p.games)
	a.Header, a.Run = s.record(p.data, words.Count(p.data.Used, "problem"), err)
	a.decide()
	return confirmed(ctx, s, a, err)
}

// attributionWithText sums up some games, and adds their questions and replies.
func (s *session) attributionWithText(
	ctx context.Context, demo *Demo, rules *attribution.Rules, games []attribution.Game, lambda float64,
) (*Attribution, *attribution.Summary) {
	summary := attribution.Summarise(attribution.Rows(games), rules.Reward.Bounded)
	a := attributionOf(demo, rules, summary, lambda)
	a.Interactions = lists.Map(summary.Interactions(games), interactionOf)
	a.addText(games, rules.Evidence(ctx, s.studies, games, summary.Rows))
	return a, summary
}

// PlanAttribute says what [Lab.Attribute] would cost, without generating anything.
func (l Lab) PlanAttribute(
	ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions,
) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	o := orDefault(options)
	p, err := s.play(ctx, demo, problems, o)
	if err != nil {
		return nil, err
	}
	if o.Precision > 0 {
		if err := s.expectPrecision(ctx, p, o.Precision); err != nil {
			return nil, err
		}
	}
	plan := Plan{Study: "attribute", Data: Sample(p.data), Estimator: p.rules.Estimator.Name, Reward: p.rules.Reward.Name}
	if p.rules.Reward.Bounded {
		plan.addForecasts(len(p.rules.Demo.Players), p.data.Total-p.data.Skip, p.rules.SmallestEffect(p.data.Used))
	}
	return s.price(ctx, plan, 1)
}

// played is a demo's games on a sample of problems.
type played struct {
	rules  *attribution.Rules
	study  study.Study[attribution.Game]
	budget int // as given, or the scale's
	data   sample.Record
	games  []attribution.Game // those that were finished
}

// play checks everything, connects, and plays the demo's game on each problem.
func (s *session) play(ctx context.Context, demo *Demo, problems Problems, o AttributeOptions) (played, error) {
	window, method, err := o.resolve(len(problems.Rows))
	if err != nil {
		return played{}, err
	}
	parsed, err := s.parse(demo)
	if err != nil {
		return played{}, err
	}
	rules := &attribution.Rules{Demo: parsed, Seed: o.Seed}
	rules.Estimator, err = estimator.New(len(parsed.Players), method)
	if err != nil {
		return played{}, err
	}
	chosen, err := s.data(problems, demo).Take(window, s.warn, parsed)
	if err != nil {
		return played{}, err
	}
	s.ungraded = o.Custom != nil || reward.Named(o.Reward).ScoresText
	if err := s.connect(ctx, o.Seed, o.Reward); err != nil {
		return played{}, err
	}
	rules.Reward, err = s.chooseReward(o.Reward, o.Custom, chosen.Problems)
	if err != nil {
		return played{}, err
	}
	if err := checkMargin("--precision", o.Precision, rules.Reward); err != nil {
		return played{}, err
	}
	st := rules.Study("Attributing", chosen.Problems)
	if o.Precision > 0 {
		st.Needs = func(games []attribution.Game) int {
			return attribution.Summarise(attribution.Rows(games), rules.Reward.Bounded).ProblemsNeeded(o.Precision)
		}
		if s.rehearsal == nil && s.studies.Cache.Ledger.Overrun(st.Size()) != "" {
			s.foresee(func(l Lab) (*Plan, error) { return l.PlanAttribute(ctx, demo, problems, &o) })
		}
	}
	found, err := st.Run(ctx, s.studies)
	return played{rules: rules, study: st, budget: method.Budget, data: chosen.Record, games: found.Conclusions}, err
}

// resolve checks the options, and gives them their scale's defaults. total is the number of problems in the data.
func (o AttributeOptions) resolve(total int) (sample.Window, estimator.Options, error) {
	defaults, badScale := suite.ScaleNamed(o.Scale, suite.Scale{})
	err := cmp.Or(
		badScale,
		option.NotNegative("--lambda", o.Lambda),
		option.NotNegative("--precision", o.Precision),
		reward.Check(o.Reward),
		o.Custom.check(o.Reward),
	)
	if o.Precision > 0 {
		defaults.Limit = total
	}
	if err == nil && o.Precision > 0 && o.Shard != "" {
		err = option.Bad("--precision depends on all the problems, so it cannot go with --shard; give the shards a --limit")
	}
	window := sample.Window{
		Limit:     cmp.Or(o.Limit, defaults.Limit),
		Skip:      o.Skip,
		Seed:      o.Seed,
		Shard:     o.Shard,
		AnyAnswer: o.Custom != nil,
	}
	return window, defaults.Fill(estimator.Options{Name: o.Estimator, Samples: o.Samples, Budget: o.Budget}), err
}

func (s *session) chooseReward(name string, custom *CustomReward, problems []sample.Problem) (*reward.Reward, error) {
	chosen, err := reward.Choose(name, s.conn.Abilities(), problems, s.warn)
	if err != nil || custom == nil {
		return chosen, err
	}
	return custom.onTopOf(chosen), nil
}

// checkMargin catches points that were meant as a share.
func checkMargin(flag string, margin float64, r *reward.Reward) error {
	if r.Bounded && margin >= 1 {
		return option.Bad("%s is %g, and values lie from -1 to 1; write 0.05 for five points", flag, margin)
	}
	return nil
}
