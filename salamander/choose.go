package salamander

import (
	"cmp"
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// ChooseOptions size [Lab.Choose]. A nil pointer means the defaults.
type ChooseOptions struct {
	// Shots is how many to choose, by default 2. Size is how many of the pool's are candidates, by default 12.
	Shots, Size int
	// Limit is the number of problems for each candidate's values, by default 20, and HeldOut that for the final check, by
	// default 300.
	Limit, HeldOut int
	// The rest of these are as in [AttributeOptions], but the default Budget is 8.
	Skip              int
	Seed              int64
	Reward, Estimator string
	Samples, Budget   int
	Lambda            float64
}

// A Choice is the result of [Lab.Choose].
type Choice struct {
	Header
	Run
	Design  Design  `json:"design"`
	Reward  string  `json:"reward"`
	Lambda  float64 `json:"lambda"`
	Pool    string  `json:"pool"`
	HeldOut Sample  `json:"held_out"`
	// Methods are "cosp", "accuracy" and "random". Each one's difference is from the first.
	Methods []ChoiceMethod `json:"methods"`
	// Candidates are in the order of CoSP-λ, ties by SSV. Their accuracy is on the problems for choosing.
	Candidates []DemoMetrics    `json:"candidates"`
	Demo       *Demo            `json:"demo"`     // the shots that CoSP chose
	Problems   []ProblemAnswers `json:"problems"` // the held-out ones, by method
}

// A ChoiceMethod is a way to choose, and the held-out accuracy of its choice.
type ChoiceMethod struct {
	Condition
	DemoName    string `json:"demo_name"`   // its rows; empty for random, which draws anew for each problem
	Evaluations int    `json:"evaluations"` // spent on choosing
}

// Choose picks shots from a pool by the CoSP that each has on its own. On problems that nothing else has touched,
// it compares them with those picked by accuracy, at the same number of evaluations, and with random ones.
//
// If the run stops during that check, the error comes with a result for the problems that were finished.
func (l Lab) Choose(ctx context.Context, pool, problems Problems, options *ChooseOptions) (*Choice, error) {
	ctx, s := l.startRun(ctx, "choose")
	defer s.close()
	e, found, err := s.prepareChoice(ctx, pool, problems, orDefault(options))
	if err != nil {
		return nil, err
	}
	s.foresee(func(l Lab) (*Plan, error) { return l.PlanChoose(ctx, pool, problems, options) })
	err = e.work.Choose(ctx, found)
	if len(found.Checked) == 0 {
		return nil, experiment.NothingYet(err)
	}
	ours := found.ByCoSP.HeldOut
	c := &Choice{
		Design: e.design,
		Reward: e.work.Own.Reward.Name,
		Lambda: found.Lambda,
		Pool:   found.Pool.Name,
		Methods: []ChoiceMethod{
			methodOf(baselineOf("cosp", ours), found.ByCoSP),
			methodOf(conditionOf("accuracy", found.ByAccuracy.HeldOut, ours), found.ByAccuracy),
			methodOf(conditionOf("random", found.Random.HeldOut, ours), found.Random),
		},
		Candidates: lists.Map(found.Ranked, func(m experiment.Metrics) DemoMetrics { return demoMetricsOf(m.Point()) }),
		Demo:       demoOf(found.ByCoSP.Demo),
		Problems:   answersOf(found.Checked, ours, found.ByAccuracy.HeldOut, found.Random.HeldOut),
	}
	c.Header, c.Run, c.HeldOut = e.recordHeldOut(found.Split, len(found.Checked), err)
	c.LeftOut.allowFor(&c.Methods[0].Condition, &c.Methods[1].Condition, &c.Methods[2].Condition)
	return confirmed(ctx, s, c, err)
}

func methodOf(c Condition, p experiment.Pick) ChoiceMethod {
	return ChoiceMethod{c, p.Demo.Name, p.Evaluations}
}

// prepareChoice checks everything, draws the candidates and connects.
func (s *session) prepareChoice(
	ctx context.Context, pool, problems Problems, o ChooseOptions,
) (*experimenter, *experiment.Choice, error) {
	e, err := o.experimenter(s)
	if err != nil {
		return nil, nil, err
	}
	c := &experiment.Choice{Pool: sample.NewPool(pool.data()), Shots: cmp.Or(o.Shots, 2), Lambda: o.Lambda}
	if err := e.work.DrawCandidates(c, cmp.Or(o.Size, 12)); err != nil {
		return nil, nil, err
	}
	for _, shot := range c.Candidates {
		if err := checkGradable(demoOf(shot.Named)); err != nil {
			return nil, nil, err
		}
	}
	sample.WarnIfFewer(s.warn, "--size", o.Size, len(c.Candidates), c.Pool.Name)
	candidates := prompt.Unnamed(sample.Demos(c.Candidates))
	s.prompts = append(s.prompts, candidates...)
	all, err := s.data(problems).Deal(e.window, e.design.HeldOut, s.warn, candidates...)
	if err != nil {
		return nil, nil, err
	}
	c.ForChoosing = all.Working
	c.Working = all.Working.First(e.window.Limit)
	c.HeldOut = all.HeldOut.First(e.design.HeldOut)
	return e, c, e.begin(ctx)
}

func (o ChooseOptions) experimenter(s *session) (*experimenter, error) {
	err := cmp.Or(
		option.NotNegative("--shots", o.Shots),
		option.NotNegative("--size", o.Size),
		option.NotNegative("--limit", o.Limit),
		option.NotNegative("--lambda", o.Lambda),
		reward.CheckSign(o.Reward),
	)
	if err != nil {
		return nil, err
	}
	return s.newExperimenter(ExperimentOptions{
		Limit:     o.Limit,
		Skip:      o.Skip,
		Seed:      o.Seed,
		Reward:    o.Reward,
		Estimator: o.Estimator,
		Samples:   o.Samples,
		Budget:    o.Budget,
		HeldOut:   cmp.Or(o.HeldOut, 300),
	}, suite.Scale{Limit: 20, Estimator: estimator.Options{Budget: 8}})
}

// Check reports a choice whose parts do not fit each other.
func (c *Choice) Check() error {
	if len(c.Methods) != 3 || len(c.Candidates) == 0 || !allHave(c.Problems, 3) {
		return errors.New("the result does not have one answer for each method and problem")
	}
	return c.Demo.Check()
}

// Finding states the result in plain sentences.
func (c *Choice) Finding() string {
	if c.Check() != nil {
		return "Nothing was chosen."
	}
	byCoSP, byAccuracy, random := c.Methods[0], c.Methods[1], c.Methods[2]
	return c.LeftOut.preface() + finding.Choice{
		Problems:   len(c.Problems),
		Demo:       byCoSP.DemoName,
		Accuracy:   byCoSP.Accuracy,
		ByAccuracy: byAccuracy.change(),
		Random:     random.change(),
	}.String()
}
