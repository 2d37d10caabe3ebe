package verbs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// Three expressions on 16 problems make 128 evaluations. The local model gets about half of this level right.
const (
	quickstartDemo     = "starter:demos:12"
	quickstartData     = "starter:level2"
	quickstartProblems = 16
)

type quickstartVerb struct {
	Limit int   `group:"Problems" positive:"" placeholder:"16" help:"How many problems to use."`
	Seed  int64 `group:"Problems" placeholder:"0" help:"Seed of the shuffle."`
	labFlags
	outputFlags
}

func (v *quickstartVerb) Run(c *call) error {
	lab, demo, problems, err := inputs{demoArg: demoArg{Demo: quickstartDemo}, dataFlag: dataFlag{quickstartData}, labFlags: v.labFlags}.open(c)
	if err != nil {
		return err
	}
	if hold, err := local.Hold(lab.Home); err == nil { // without it the model is only loaded twice
		defer hold.Close()
	}
	options := &salamander.AttributeOptions{Limit: cmp.Or(v.Limit, quickstartProblems), Seed: v.Seed}
	// The attribution reuses these replies.
	probe, err := lab.Evaluate(c.ctx, demo, problems, &salamander.EvaluateOptions{Limit: options.Limit, Seed: v.Seed})
	if err != nil {
		return err
	}
	c.screen.note(probe.Finding())

	var switched []salamander.Warning
	if best := max(probe.Accuracy, probe.Conditions[1].Accuracy); best < 0.2 {
		options.Reward = "likelihood"
		if _, err := lab.PlanAttribute(c.ctx, demo, problems, options); err != nil {
			options.Reward = "" // the endpoint cannot score a text
		} else {
			switched = append(switched, salamander.Warning{Code: "weak-model", Message: fmt.Sprintf(
				"The model got only %.0f%% right, too few for the confidence reward, so this uses likelihood.", 100*best)})
		}
	}
	a, err := lab.Attribute(c.ctx, demo, problems, options)
	if a != nil {
		a.Warnings = slices.Concat(switched, a.Warnings)
	}
	if err := conclude(c, studyFlags{outputFlags: v.outputFlags, Name: "quickstart"}, lab, "", a, err); err != nil {
		return err
	}
	c.screen.note("Next, try your own prompt: salamander demo prompt.txt, then salamander attribute prompt.txt --plan")
	return nil
}
