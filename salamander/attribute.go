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
	// Reward is "confidence", "logprob", "logit", "correct", "likelihood", or by default "auto":
	// confidence, or correct where the endpoint gives no log-probabilities. One that it cannot give is [errors.ErrUnsupported].
	Reward string
	// Estimator is "exact", "salama", or by default "auto": exact if that fits the Budget, else salama.
	Estimator string
	// Samples is the paper's m, for salama. The default is 1, or the most that a given Budget allows.
	Samples int
	// Budget is the mean number of evaluations a problem. The default is 64.
	Budget int
	// Lambda is the penalty of CoSP-λ. CoSP-0 and CoSP-1 are always given too.
	Lambda float64
}

// Attribute computes each expression's Shapley value on each problem, and their means.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Attribute(ctx context.Context, demo *Demo, problems Problems, options *AttributeOptions) (*Attribution, error) {
	a := &Attribution{Header: newHeader("attribute")}
	s, st, err := l.attribution(ctx, a, demo, problems, orDefault(options), false)
	if err != nil {
		return nil, err
	}
	defer s.close()
	rows, leftOut, err := st.run(ctx, s)
	if len(rows) == 0 {
		return nil, err
	}
	a.Problems, a.Data.Used = rows, len(rows)
	a.summarise()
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
func (l Lab) attribution(ctx context.Context, a *Attribution, demo *Demo, problems Problems, o AttributeOptions, planning bool) (_ *session, st study[ProblemValues], err error) {
	parsed, err := demo.parsed()
	if err != nil {
		return nil, st, err
	}
	n := len(parsed.Players)
	if n == 0 {
		return nil, st, errNoExpressions
	}
	if err := cmp.Or(notNegative("--lambda", o.Lambda),
		oneOf("--reward", o.Reward, auto, answer.Confidence, answer.Logprob, answer.Logit, answer.Correct, answer.Likelihood)); err != nil {
		return nil, st, err
	}
	e, err := chooseEstimator(&a.Header, n, o)
	if err != nil {
		return nil, st, err
	}
	if st.problems, a.Data, err = problems.sample(&a.Header, o.Limit, o.Skip, o.Seed, demo); err != nil {
		return nil, st, err
	}
	s, err := l.begin(ctx, &a.Header, o.Seed, planning, o.Reward == answer.Likelihood)
	if err != nil {
		return nil, st, err
	}
	if a.Reward, err = s.chooseReward(withoutAuto(o.Reward)); err != nil {
		s.close()
		return nil, st, err
	}
	if a.Reward == answer.Likelihood && slices.ContainsFunc(st.problems, func(p problem) bool { return p.Solution == "" }) {
		s.warn("no-solutions", `Some problems have no written solution, so likelihood scores only "The answer is …" there.`)
	}
	a.Demo, a.Estimator, a.Samples, a.Budget, a.Lambda = demo, e.name, e.samples, o.Budget, o.Lambda

	st.step = "Attributing"
	st.draw = func(p problem) ([]trial, func([]outcome) ProblemValues) {
		design := e.design(shapley.NewSeed(o.Seed, p.ID))
		coalitions := design.Coalitions()
		trials := make([]trial, len(coalitions), len(coalitions)+1)
		for i, c := range coalitions {
			trials[i] = trial{parsed, c, a.Reward}
		}
		if a.Reward == answer.Likelihood { // accuracy still needs one reply
			trials = append(trials, trial{parsed, shapley.Full(n), answer.Correct})
		}
		return trials, func(outcomes []outcome) ProblemValues {
			rewards := make([]float64, len(coalitions))
			for i := range rewards {
				rewards[i] = outcomes[i].reward
			}
			whole := outcomes[len(outcomes)-1]
			values := ProblemValues{
				ID: p.ID, Values: design.Values(rewards), Empty: rewards[0], Full: rewards[len(rewards)-1],
				Varied: shapley.Clean(slices.Max(rewards)-slices.Min(rewards)) != 0,
				Gold:   p.gold.Text, Answer: whole.answer, Correct: whole.correct, Evaluations: len(rewards),
				Question: prompt.Question(p.Question, p.Choices),
			}
			values.addContrasts(coalitions, outcomes)
			return values
		}
	}
	return s, st, nil
}
