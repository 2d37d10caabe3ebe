package verbs

import "github.com/salamander-cot/gonb-salamander/salamander"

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

func openInputs(c *call, f labFlags, arg demoArg, data func(*call, salamander.Lab) (salamander.Problems, error)) (
	lab salamander.Lab, demo *salamander.Demo, problems salamander.Problems, err error) {
	if lab, err = f.lab(c); err != nil {
		return
	}
	if demo, err = arg.load(c, lab); err != nil {
		return
	}
	problems, err = data(c, lab)
	return
}

type attributeVerb struct {
	inputs
	methodFlags
	precisionFlag
	studyFlags
}

func (v *attributeVerb) Run(c *call) error {
	lab, demo, problems, err := v.open(c)
	if err != nil {
		return err
	}
	options := v.options(v.sampleFlags)
	if options.Precision = v.Precision; v.Plan {
		plan, err := lab.PlanAttribute(c.ctx, demo, problems, options)
		return conclude(c, v.studyFlags, lab, v.Demo, plan, err)
	}
	a, err := lab.Attribute(c.ctx, demo, problems, options)
	return conclude(c, v.studyFlags, lab, v.Demo, a, err)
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
