package verbs

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// inputs are what a study of one demo starts from.
type inputs struct {
	demoArg
	dataFlag
	sampleFlags
	labFlags
}

func (in inputs) open(c *call) (salamander.Lab, *salamander.Demo, salamander.Problems, error) {
	return openInputs(c, in.labFlags, in.demoArg, in.problems)
}

// A problemLoader reads the problems that a verb's flags name.
type problemLoader func(*call, salamander.Lab) (salamander.Problems, error)

func openInputs(
	c *call, flags labFlags, arg demoArg, loadProblems problemLoader,
) (salamander.Lab, *salamander.Demo, salamander.Problems, error) {
	lab, err := flags.lab(c)
	if err != nil {
		return lab, nil, salamander.Problems{}, err
	}
	demo, err := arg.load(c, lab)
	if err != nil {
		return lab, nil, salamander.Problems{}, err
	}
	problems, err := loadProblems(c, lab)
	return lab, demo, problems, err
}

type attributeVerb struct {
	inputs
	methodFlags
	withinFlag
	studyFlags
}

// notWithin are the flags that size or sum up a run in another way than --within does.
var notWithin = []string{"budget", "samples", "estimator", "scale", "lambda"}

func checkWithin(c *call) error {
	if i := slices.IndexFunc(notWithin, c.gave); i >= 0 && c.gave("within") {
		return usage("--within chooses its own evaluations and gives decisions, so it cannot go with --%s", notWithin[i])
	}
	return nil
}

func (v *attributeVerb) Run(c *call) error {
	if err := checkWithin(c); err != nil {
		return err
	}
	lab, demo, problems, err := v.open(c)
	if err != nil {
		return err
	}
	// Of a notebook's defaults and the line's own flags, the line's count.
	if v.Within != 0 && !slices.ContainsFunc(notWithin, c.gave) {
		return v.decide(c, lab, demo, problems)
	}
	options := v.options(v.sampleFlags)
	if v.Plan {
		plan, err := lab.PlanAttribute(c.ctx, demo, problems, options)
		return conclude(c, v.studyFlags, lab, v.Demo, plan, err)
	}
	a, err := lab.Attribute(c.ctx, demo, problems, options)
	return conclude(c, v.studyFlags, lab, v.Demo, a, err)
}

func (v *attributeVerb) decide(c *call, lab salamander.Lab, demo *salamander.Demo, problems salamander.Problems) error {
	o := &salamander.DecideOptions{
		Within: v.Within, Reward: v.Reward,
		Limit: v.Limit, Skip: v.Skip, Seed: v.Seed, Shard: v.Shard,
	}
	return experiment(c, v.studyFlags, lab, v.Demo,
		func() (*salamander.Plan, error) { return lab.PlanDecide(c.ctx, demo, problems, o) },
		func() (*salamander.Decisions, error) { return lab.Decide(c.ctx, demo, problems, o) })
}

type evaluateVerb struct {
	inputs
	studyFlags
}

func (v *evaluateVerb) Run(c *call) error {
	lab, demo, problems, err := v.open(c)
	if err != nil {
		return err
	}
	options := v.evaluateOptions()
	if v.Plan {
		plan, err := lab.PlanEvaluate(c.ctx, demo, problems, options)
		return conclude(c, v.studyFlags, lab, "", plan, err)
	}
	e, err := lab.Evaluate(c.ctx, demo, problems, options)
	return conclude(c, v.studyFlags, lab, "", e, err)
}

type convergeVerb struct {
	demoArg
	dataFlag
	scaleFlag
	windowFlags
	labFlags
	rewardFlag
	studyFlags
}

func (v *convergeVerb) Run(c *call) error {
	lab, demo, problems, err := openInputs(c, v.labFlags, v.demoArg, v.problems)
	if err != nil {
		return err
	}
	options := &salamander.ConvergeOptions{Scale: v.Scale, Limit: v.Limit, Skip: v.Skip, Seed: v.Seed, Reward: v.Reward}
	if v.Plan {
		plan, err := lab.PlanConverge(c.ctx, demo, problems, options)
		return conclude(c, v.studyFlags, lab, "", plan, err)
	}
	r, err := lab.Converge(c.ctx, demo, problems, options)
	return conclude(c, v.studyFlags, lab, "", r, err)
}
