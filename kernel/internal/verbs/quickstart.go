package verbs

import (
	"cmp"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// Below this accuracy, too few answers are right to tell expressions apart.
const weakAccuracy = 0.2

type quickstartVerb struct {
	Limit int   `group:"Problems" positive:"" placeholder:"40" help:"The most problems to use."`
	Seed  int64 `group:"Problems" placeholder:"0" help:"Seed of the shuffle."`
	modelFlags
	patienceFlags
	promptFlags
	priceFlag
	outputFlags
	Report string `group:"Output" placeholder:"FILE" default:"salamander-quickstart.html" help:"Where to write the HTML report. Default: ${default}."`
}

func (v *quickstartVerb) check() error { return cmp.Or(checkOutput(v.Report), v.outputFlags.check()) }

func (v *quickstartVerb) Run(c *call) error {
	in := inputs{
		demoArg:  demoArg{Demo: quickstartCase, playersFlag: playersFlag{Players: "expressions"}},
		dataFlag: dataFlag{Data: quickstartCase},
		labFlags: labFlags{
			modelFlags: v.modelFlags, patienceFlags: v.patienceFlags,
			promptFlags: v.promptFlags, priceFlag: v.priceFlag,
		},
	}
	lab, demo, problems, err := in.open(c)
	if err != nil {
		return err
	}
	c.screen.note(quickstartIntroduction)
	if hold, err := local.Hold(lab.Home); err == nil { // without it the model is only loaded twice
		defer hold.Close()
	}
	o := &salamander.AttributeOptions{Within: quickstartWithin, Limit: cmp.Or(v.Limit, quickstartProblems), Seed: v.Seed}
	a, err := lab.Attribute(c.ctx, demo, problems, o)
	if errors.Is(err, salamander.ErrNothingRight) || err == nil && a.Accuracy < weakAccuracy {
		o := &salamander.AttributeOptions{Reward: "likelihood", Estimator: "exact", Limit: o.Limit, Seed: v.Seed}
		if scored, failed := lab.Attribute(c.ctx, demo, problems, o); !errors.Is(failed, errors.ErrUnsupported) {
			c.screen.note("The model got too few problems right to tell by accuracy, so this uses likelihood.")
			a, err = scored, failed
		}
	}
	if a == nil {
		return err
	}
	if err := conclude(c, studyFlags{outputFlags: v.outputFlags, Name: "quickstart"}, lab, "", a, err); err != nil {
		return err
	}
	if err := writeReport(c, v.Report, a, v.Offline); err != nil {
		return err
	}
	c.screen.note("Wrote the report " + v.Report + ". " +
		"Next, try `salamander lab`, or `salamander attribute` on your own prompt.")
	return nil
}

// The demo has two expressions, so a problem takes four evaluations, and the first look comes after twelve problems.
const (
	quickstartCase     = "planted:first"
	quickstartWithin   = 0.25
	quickstartProblems = 40 // at most
)

const quickstartIntroduction = "This prompt has a planted part. Its problems ask about crates of pears, and only\n" +
	"its second calculation says how many pears a crate holds. The first is about something else.\n" +
	"SalaMAnder is not told that, and finds out by leaving them out.\n" +
	"Next, on your own prompt:  salamander attribute PROMPT.txt --data PROBLEMS.csv --plan\n" +
	"Or take the tour:          salamander lab"
