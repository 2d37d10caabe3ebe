package verbs

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// Below this accuracy, too few answers are right for the confidence reward to tell expressions apart.
const weakAccuracy = 0.2

type quickstartVerb struct {
	Limit int   `group:"Problems" positive:"" placeholder:"40" help:"The most problems to use."`
	Seed  int64 `group:"Problems" placeholder:"0" help:"Seed of the shuffle."`
	modelFlags
	patienceFlags
	promptFlags
	priceFlag
	outputFlags
	Report string `group:"Output" default:"salamander-quickstart.html" help:"Where to write the HTML report."`
}

func (v *quickstartVerb) check() error { return cmp.Or(checkOutput(v.Report), v.outputFlags.check()) }

func (v *quickstartVerb) Run(c *call) error {
	in := inputs{
		demoArg:  demoArg{Demo: quickstartCase},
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
	if a == nil {
		return err
	}
	if err == nil && a.Accuracy < weakAccuracy {
		a, err = byLikelihood(c, lab, a, problems)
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

// byLikelihood attributes again for a model that is seldom right, if its server can score a text.
func byLikelihood(
	c *call, lab salamander.Lab, weak *salamander.Attribution, problems salamander.Problems,
) (*salamander.Attribution, error) {
	lab.Absent = weak.Decoding.Absent
	options := &salamander.AttributeOptions{Reward: "likelihood", Limit: weak.Data.Used, Seed: weak.Seed}
	a, err := lab.Attribute(c.ctx, weak.Demo, problems, options)
	if errors.Is(err, errors.ErrUnsupported) {
		return weak, nil
	}
	if a != nil {
		message := fmt.Sprintf("The model got only %.0f%% right, too few for the %s reward, so this uses likelihood.",
			100*weak.Accuracy, weak.Reward)
		c.screen.note(message)
	}
	return a, err
}

// The demo has two expressions, so a problem takes four evaluations, and the first look comes after twelve problems.
const (
	quickstartCase     = "planted:first"
	quickstartWithin   = 0.25
	quickstartProblems = 40 // at most
)

const quickstartIntroduction = "This demo has a planted part. Its problems ask about crates of pears, and only\n" +
	"expression 2 says how many pears a crate holds. Expression 1 is about something else.\n" +
	"SalaMAnder is not told that, and finds out by leaving them out.\n" +
	"Next, on your own prompt:  salamander attribute PROMPT.txt --data PROBLEMS.csv --within 0.1 --plan\n" +
	"Or take the tour:          salamander lab"
