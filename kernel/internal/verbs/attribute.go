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
type problemLoader func(*call, salamander.Lab, ...*salamander.Demo) (salamander.Problems, error)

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
	problems, err := loadProblems(c, lab, demo)
	return lab, demo, problems, err
}

type attributeVerb struct {
	inputs
	methodFlags
	withinFlag
	studyFlags
}

// notWithin are the flags that size a run in another way than --within does.
var notWithin = []string{"budget", "samples", "estimator", "scale"}

func checkWithin(c *call) error {
	if i := slices.IndexFunc(notWithin, c.gave); i >= 0 && c.gave("within") {
		return usage("--within chooses its own evaluations, so it cannot go with --%s", notWithin[i])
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
	options, flags := v.options(v.sampleFlags), v.studyFlags
	if options.Within = v.Within; options.Margin() != 0 {
		flags = flags.sayingCost()
	}
	return perform(c, flags, lab, v.Demo, func(lab salamander.Lab) (*salamander.Attribution, error) {
		return lab.Attribute(c.ctx, demo, problems, options)
	})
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
	return perform(c, v.studyFlags, lab, "", func(lab salamander.Lab) (*salamander.Evaluation, error) {
		return lab.Evaluate(c.ctx, demo, problems, options)
	})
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
	return perform(c, v.studyFlags, lab, "", func(lab salamander.Lab) (*salamander.Convergence, error) {
		return lab.Converge(c.ctx, demo, problems, options)
	})
}
