package verbs

import (
	"github.com/salamander-cot/gonb-salamander/salamander"
)

type suiteFlags struct {
	Shots []int  `group:"Suite" placeholder:"1,2,4" help:"Shot counts. Default: the scale's."`
	Size  int    `group:"Suite" positive:"" placeholder:"N" help:"Most demos for each shot count. Default: the scale's."`
	Pool  string `group:"Suite" placeholder:"DATA" help:"The file or data set that shots come from. Default: the paper's for the data, else starter:demos."`
}

type suiteVerb struct {
	Data string `placeholder:"gsm8k" help:"The problems that the demos are for."`
	Seed int64  `placeholder:"0" help:"Seed of the draw."`
	readingFlags
	scaleFlag
	suiteFlags
	Offline bool `help:"Download no data."`
	outputFlags
}

func (v *suiteVerb) Run(c *call) error {
	lab := salamander.Lab{Offline: v.Offline, IgnoreUse: true}
	data, err := v.loadIfGiven(c, lab, v.Data)
	if err != nil {
		return err
	}
	pool, err := v.loadPool(c, lab, v.Pool, v.Data)
	if err != nil {
		return err
	}
	suite, err := lab.Suite(c.ctx, &salamander.SuiteOptions{
		Data: data, Pool: pool,
		Shots: v.Shots, Size: v.Size, Seed: v.Seed, Scale: v.Scale,
	})
	if err != nil {
		return err
	}
	return v.emit(c, suite)
}

type splitFlags struct {
	HeldOut      int    `group:"Problems" positive:"" placeholder:"N" help:"How many other problems measure accuracy. Default: the scale's."`
	SameProblems bool   `group:"Problems" help:"Measure accuracy on the problems that gave the values."`
	Results      string `group:"Output" placeholder:"DIR" help:"The folder of per-demo results to resume from. Default: in SALAMANDER_HOME."`
}

type experimentFlags struct {
	scaleFlag
	windowFlags
	splitFlags
	labFlags
	rewardFlag
	estimatorFlags
	studyFlags
}

func (f experimentFlags) options() *salamander.ExperimentOptions {
	return &salamander.ExperimentOptions{
		Scale: f.Scale, Results: f.Results,
		Limit: f.Limit, Skip: f.Skip, Seed: f.Seed, HeldOut: f.HeldOut, SameProblems: f.SameProblems,
		Reward: f.Reward, Estimator: f.Estimator, Samples: f.Samples, Budget: f.Budget,
	}
}

type demosArg struct {
	Demos []string `arg:"" name:"demo" optional:"" help:"Files, saved names or rows. Default: from the suite."`
	playersFlag
}

func (a demosArg) load(c *call, lab salamander.Lab) (demos []*salamander.Demo, _ error) {
	if len(a.Demos) == 0 && a.playersFlag != (playersFlag{}) {
		return nil, usage("--players needs demos of your own")
	}
	for _, name := range a.Demos {
		demo, err := demoArg{name, a.playersFlag}.load(c, lab)
		if err != nil {
			return nil, err
		}
		demos = append(demos, demo)
	}
	return demos, nil
}

type correlateVerb struct {
	demosArg
	Data string `group:"Problems" placeholder:"A,B" help:"Files or names, joined by commas. Default: the scale's."`
	readingFlags
	suiteFlags
	experimentFlags
}

func (v *correlateVerb) Run(c *call) error {
	lab, err := v.lab(c)
	if err != nil {
		return err
	}
	grid := salamander.Grid{Shots: v.Shots, Size: v.Size}
	grid.Pool, err = v.loadPool(c, lab, v.Pool, v.Data)
	if err != nil {
		return err
	}
	grid.Demos, err = v.load(c, lab)
	if err != nil {
		return err
	}
	grid.Data, err = v.loadSets(c, lab, v.Data)
	if err != nil {
		return err
	}
	return perform(c, v.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Correlation, error) {
		return lab.Correlate(c.ctx, grid, v.options())
	})
}

type scaledDataFlag struct {
	Data string `group:"Problems" placeholder:"DATA" help:"A file or a name. Default: multiarith, or gsm8k at paper scale."`
	readingFlags
}

func (f scaledDataFlag) problems(c *call, lab salamander.Lab, _ ...*salamander.Demo) (salamander.Problems, error) {
	return f.loadIfGiven(c, lab, f.Data)
}

type rankVerb struct {
	demosArg
	scaledDataFlag
	experimentFlags
}

func (v *rankVerb) Run(c *call) error {
	lab, err := v.lab(c)
	if err != nil {
		return err
	}
	demos, err := v.load(c, lab)
	if err != nil {
		return err
	}
	problems, err := v.problems(c, lab)
	if err != nil {
		return err
	}
	return perform(c, v.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Ranking, error) {
		return lab.Rank(c.ctx, demos, problems, v.options())
	})
}

type perturbVerb struct {
	demoArg
	scaledDataFlag
	experimentFlags
	NoDeletions bool `group:"Method" help:"Only alter the highest and the lowest expression, and spend nothing on deleting several."`
}

func (v *perturbVerb) Run(c *call) error {
	lab, demo, problems, err := openInputs(c, v.labFlags, v.demoArg, v.problems)
	if err != nil {
		return err
	}
	o := v.options()
	o.NoDeletions = v.NoDeletions
	return perform(c, v.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Perturbation, error) {
		return lab.Perturb(c.ctx, demo, problems, o)
	})
}
