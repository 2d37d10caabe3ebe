package verbs

import (
	"cmp"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type selectionFlags struct {
	dataFlag
	Skip    int   `group:"Problems" placeholder:"0" help:"Pass over the problems that a run on this many would take."`
	Seed    int64 `group:"Problems" placeholder:"0" help:"Seed of the shuffle, the split and every draw."`
	HeldOut int   `group:"Problems" positive:"" placeholder:"N" help:"How many problems the final check takes. Default: 300, or in refine as many as it is likely to need."`
	labFlags
	studyFlags
}

type refineVerb struct {
	demoArg
	Original bool     `help:"If the prompt is a result of refine, start from its original, not from what it recommends."`
	Goal     string   `group:"Method" choices:"auto,accuracy,shorter" placeholder:"auto" help:"accuracy; shorter, which also drops idle rules; or auto: a more accurate prompt, or else one that saves a quarter of the tokens."`
	MaxLoss  float64  `group:"Method" positive:"" placeholder:"0.05" help:"The accuracy that a shorter prompt may lose."`
	Keep     []string `group:"Method" sep:"none" placeholder:"TEXT" help:"Leave each part that holds this text as it is. Repeatable."`
	Within   float64  `group:"Method" positive:"" placeholder:"0.1" help:"The size of effect that does not matter, as in attribute. The search ends early once it is unlikely to gain a tenth of that."`
	Budget   int      `group:"Method" positive:"" placeholder:"N" help:"The search's evaluations for each of its problems. Default: about 150 for each part, in all."`
	Pool     string   `group:"Method" placeholder:"DATA" help:"A file or data set of shots that may take the place of the prompt's own."`
	Limit    int      `group:"Problems" positive:"" placeholder:"1500" help:"The most problems in all: a third to search on, and the rest to check on."`
	selectionFlags
}

func (v *refineVerb) Run(c *call) error {
	lab, demo, problems, err := openInputs(c, v.labFlags, v.demoArg, v.problems)
	if err != nil {
		return err
	}
	loaded, _ := lab.Load(v.Demo) // a demo is fine too
	earlier, refinedBefore := loaded.(*salamander.Refinement)
	switch {
	case v.Original && (!refinedBefore || v.Players != ""):
		return usage("--original needs a result of refine, and keeps its parts")
	case v.Original:
		demo, lab.System = earlier.Original, cmp.Or(lab.System, earlier.Decoding.System)
	case refinedBefore && isFrom(earlier.Data, problems) && earlier.Data.Skip == v.Skip:
		// A run takes a third of its problems to choose on, and two thirds to check on.
		taken := max(3*earlier.Data.Used, 3*earlier.HeldOut.Used/2+1)
		c.screen.note(fmt.Sprintf("Warning: these problems have already served this prompt. --skip %d takes fresh ones.",
			v.Skip+taken))
	}
	pool, err := v.loadPool(c, lab, v.Pool, v.Data)
	if err != nil {
		return err
	}
	o := &salamander.RefineOptions{
		Goal: v.Goal, MaxLoss: v.MaxLoss, Keep: v.Keep, Within: v.Within, Budget: v.Budget, Pool: pool,
		Limit: v.Limit, HeldOut: v.HeldOut, Skip: v.Skip, Seed: v.Seed,
	}
	flags := v.studyFlags
	if flags.Name == "" && !flags.Plan {
		flags.Name = refinedName(v.Demo)
	}
	return perform(c, flags.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Refinement, error) {
		return lab.Refine(c.ctx, demo, problems, o)
	})
}

func isFrom(s result.Sample, problems salamander.Problems) bool {
	return s.Name == problems.Name && s.Where == problems.Options.Where
}

type chooseVerb struct {
	Prompt string  `arg:"" optional:"" help:"The prompt to put the shots in, in place of any that it has: a file or a saved name."`
	Labels string  `placeholder:"Q,A" help:"The labels of a shot's question and answer. Default: those that repeat."`
	Pool   string  `group:"Method" required:"" placeholder:"DATA" help:"A file or data set of worked examples, such as gsm8k:train."`
	Shots  int     `group:"Method" positive:"" placeholder:"2" help:"How many shots to choose."`
	Size   int     `group:"Method" positive:"" placeholder:"500" help:"The most rows of the pool to consider."`
	CoSP   bool    `group:"Method" name:"cosp" help:"Also compare the paper's choice: the shots with the highest CoSP. Implied by the flags below, which say how that is found."`
	Lambda float64 `group:"Method" placeholder:"0" help:"Penalty of the CoSP-λ to choose by."`
	rewardFlag
	estimatorFlags
	Limit int `group:"Problems" positive:"" placeholder:"500" help:"The most problems to search on."`
	selectionFlags
}

func (v *chooseVerb) Run(c *call) error {
	lab, err := v.lab(c)
	if err != nil {
		return err
	}
	pool, err := v.loadPool(c, lab, v.Pool, v.Data)
	if err != nil {
		return err
	}
	if v.Pool == starterDemos {
		v.Data = cmp.Or(v.Data, starter)
	}
	var prompt *salamander.Demo
	var problems salamander.Problems
	switch {
	case v.Prompt != "":
		lab, prompt, problems, err = openInputs(c, v.labFlags, demoArg{v.Prompt, playersFlag{Labels: v.Labels}}, v.problems)
	case v.Labels != "":
		err = usage("--labels is for a prompt, and none was given")
	default:
		problems, err = v.problems(c, lab)
	}
	if err != nil {
		return err
	}
	if earlier, _ := lab.Load(v.Prompt); prompt != nil && v.Labels == "" { // so that a repeat sends the same requests
		if choice, isChoice := earlier.(*salamander.Choice); isChoice && choice.Prompt != nil {
			prompt = choice.Prompt
			lab.System = cmp.Or(lab.System, choice.Decoding.System)
		}
	}
	o := &salamander.ChooseOptions{
		Prompt: prompt, Shots: v.Shots, Size: v.Size, CoSP: v.CoSP, Lambda: v.Lambda,
		Limit: v.Limit, HeldOut: v.HeldOut, Skip: v.Skip, Seed: v.Seed,
		Reward: v.Reward, Estimator: v.Estimator, Samples: v.Samples, Budget: v.Budget,
	}
	return perform(c, v.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Choice, error) {
		return lab.Choose(c.ctx, pool, problems, o)
	})
}
