package salamander

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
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
	// confidence, or correct where the endpoint gives no log-probabilities. One that it cannot give is [errors.ErrUnsupported].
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
func (l Lab) Attribute(ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions) (*Attribution, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	a := &Attribution{Header: newHeader("attribute")}
	s, st, err := l.attribution(ctx, a, demo, problems, orDefault(options), false)
	if err != nil {
		return nil, err
	}
	defer s.close()
	games, leftOut, err := st.run(ctx, s)
	if len(games) == 0 {
		return nil, err
	}
	a.Problems, a.Data.Used = valuesOf(games), len(games)
	recall := s.stored(nil)
	for k, g := range games[:min(len(games), contrastedProblems)] {
		a.Problems[k].addContrasts(g.design().Coalitions(), g.rewards, func(c shapley.Coalition) (outcome, string) {
			o, text, _ := s.evaluate(g.trial(c), *g.problem, recall) // a reply that has since been deleted shows as empty
			return o, text
		})
	}
	a.Problems = inDataOrder(a.Problems, st.problems, func(p ProblemValues) string { return p.ID })
	a.summarise()
	a.addInteractions(games)
	a.warnOfPrecision()
	a.Run = s.record(a.Data, leftOut, err)
	return a, err
}

// PlanAttribute says what [Lab.Attribute] would cost, without generating anything.
func (l Lab) PlanAttribute(ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions) (*Plan, error) {
	a := &Attribution{Header: newHeader("plan")}
	s, st, err := l.attribution(ctx, a, demo, problems, orDefault(options), true)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return st.plan(ctx, s, Plan{Study: "attribute", Data: a.Data, Estimator: a.Estimator, Reward: a.Reward})
}

// attribution checks everything, fills in a's settings, and returns the work to do.
func (l Lab) attribution(ctx context.Context, a *Attribution, demo *Demo, problems Problems, o AttributeOptions, planning bool) (_ *session, st study[game], err error) {
	scale, err := chooseScale(o.Scale, "")
	if err := cmp.Or(err, notNegative("--lambda", o.Lambda), notNegative("--precision", o.Precision), checkReward(o.Reward), o.Custom.check(o.Reward)); err != nil {
		return nil, st, err
	}
	o = scale.fill(o)
	if o.Precision > 0 && o.Shard != "" {
		return nil, st, badOption("--precision depends on all the problems, so it cannot go with --shard; give the shards a --limit")
	} else if o.Precision > 0 {
		o.Limit = cmp.Or(o.Limit, len(problems.Rows))
	}
	parsed, e, err := playersOf(demo, &a.Header, o)
	if err != nil {
		return nil, st, err
	}
	if st.problems, a.Data, err = problems.sample(&a.Header, selection{limit: o.Limit, skip: o.Skip, seed: o.Seed, shard: o.Shard, anyAnswer: o.Custom != nil}, demo); err != nil {
		return nil, st, err
	}
	s, err := l.begin(ctx, &a.Header, o.Seed, planning, o.Reward == answer.Likelihood)
	if err != nil {
		return nil, st, err
	}
	if a.Reward, err = s.chooseReward(withoutAuto(o.Reward)); err == nil && o.Custom == nil && a.bounded() && o.Precision >= 1 {
		err = badOption("--precision is %g, and values lie from -1 to 1; write 0.05 for five points", o.Precision)
	}
	if err != nil {
		s.close()
		return nil, st, err
	}
	if a.Reward == answer.Likelihood && slices.ContainsFunc(st.problems, func(p problem) bool { return p.Solution == "" }) {
		s.warn("no-solutions", `Some problems have no written solution, so likelihood scores only "The answer is …" there.`)
	}
	a.Demo, a.Estimator, a.Samples, a.Budget, a.Lambda, a.Precision = demo, e.name, e.samples, e.budget, o.Lambda, o.Precision

	st.step, st.draw = "Attributing", (&rules{parsed, a.Reward, e, o.Seed}).draw
	if s.custom = o.Custom; s.custom != nil {
		a.Reward, a.CustomReward = s.custom.Name, true
	}
	if o.Precision > 0 {
		st.needs = func(games []game) int {
			sofar := Attribution{Demo: demo, Reward: a.Reward, Problems: inDataOrder(valuesOf(games), st.problems, func(p ProblemValues) string { return p.ID })}
			sofar.summarise()
			return sofar.problemsNeeded(o.Precision)
		}
	}
	return s, st, nil
}

// playersOf checks that a demo can be attributed, and chooses its estimator.
func playersOf(demo *Demo, h *Header, o AttributeOptions) (*prompt.Demo, estimator, error) {
	parsed, err := demo.parsed()
	if err != nil {
		return nil, estimator{}, err
	} else if len(parsed.Players) == 0 {
		return nil, estimator{}, errNoExpressions
	}
	e, err := chooseEstimator(h, len(parsed.Players), o)
	return parsed, e, err
}
