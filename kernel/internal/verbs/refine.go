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
	HeldOut int   `group:"Problems" positive:"" placeholder:"300" help:"How many problems the final check takes."`
	labFlags
	rewardFlag
	estimatorFlags
	studyFlags
}

type refineVerb struct {
	demoArg
	Original bool    `help:"If DEMO is a result of refine, start from its original, not from what it recommends."`
	Goal     string  `group:"Method" choices:"accuracy,shorter" placeholder:"accuracy" help:"accuracy, or shorter: the shortest prompt within --max-loss."`
	MaxLoss  float64 `group:"Method" positive:"" placeholder:"0.05" help:"The accuracy that a shorter prompt may lose. Implies --goal shorter."`
	Within   float64 `group:"Method" positive:"" placeholder:"0.1" help:"Decide on each player first, as attribute --within does, and edit only what the decisions call for."`
	Pool     string  `group:"Method" placeholder:"DATA" help:"A file or data set of shots to swap in."`
	Limit    int     `group:"Problems" positive:"" placeholder:"450" help:"Problems in all: a third to choose on, and the rest to check on."`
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
	case v.Players != "" && (v.Goal == result.Shorter || v.MaxLoss > 0):
		return usage("--goal shorter plays shots and then steps, so it cannot go with --players")
	case v.Original && (!refinedBefore || v.Players != ""):
		return usage("--original needs a result of refine, and keeps its players")
	case v.Original:
		demo, lab.System = earlier.Original, cmp.Or(lab.System, earlier.Decoding.System)
	case refinedBefore && isFrom(earlier.Data, problems) && earlier.Data.Skip == v.Skip:
		// A run takes a third of its problems to choose on, and two thirds to check on.
		taken := max(3*earlier.Data.Used, 3*earlier.HeldOut.Used/2+1)
		c.screen.note(fmt.Sprintf("Warning: these problems have already served this demo. --skip %d takes fresh ones.",
			v.Skip+taken))
	}
	pool, err := v.loadPool(c, lab, v.Pool, v.Data)
	if err != nil {
		return err
	}
	o := &salamander.RefineOptions{
		Goal: v.Goal, MaxLoss: v.MaxLoss, Within: v.Within, Pool: pool,
		Limit: v.Limit, HeldOut: v.HeldOut, Skip: v.Skip, Seed: v.Seed,
		Reward: v.Reward, Estimator: v.Estimator, Samples: v.Samples, Budget: v.Budget,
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
	Pool   string  `group:"Method" required:"" placeholder:"DATA" help:"A file or data set of worked examples, such as gsm8k:train."`
	Shots  int     `group:"Method" positive:"" placeholder:"2" help:"How many shots to choose."`
	Size   int     `group:"Method" positive:"" placeholder:"12" help:"How many of the pool's are candidates."`
	Lambda float64 `group:"Method" placeholder:"0" help:"Penalty of the CoSP-λ to choose by."`
	Limit  int     `group:"Problems" positive:"" placeholder:"20" help:"Problems for each candidate's values."`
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
	problems, err := v.problems(c, lab)
	if err != nil {
		return err
	}
	o := &salamander.ChooseOptions{
		Shots: v.Shots, Size: v.Size, Lambda: v.Lambda,
		Limit: v.Limit, HeldOut: v.HeldOut, Skip: v.Skip, Seed: v.Seed,
		Reward: v.Reward, Estimator: v.Estimator, Samples: v.Samples, Budget: v.Budget,
	}
	return perform(c, v.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Choice, error) {
		return lab.Choose(c.ctx, pool, problems, o)
	})
}
