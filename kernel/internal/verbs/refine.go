package verbs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

type selectionFlags struct {
	dataFlag
	Skip    int   `group:"Problems" placeholder:"0" help:"Pass over the problems that a run on this many would take."`
	Seed    int64 `group:"Problems" placeholder:"0" help:"Seed of the shuffle, the split and every draw."`
	HeldOut int   `group:"Problems" positive:"" placeholder:"300" help:"How many problems the final check takes."`
	resultsFlag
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
	switch earlier, again := loaded.(*salamander.Refinement); {
	case v.Players != "" && (v.Goal == salamander.Shorter || v.MaxLoss > 0):
		return usage("--goal shorter plays shots and then steps, so it cannot go with --players")
	case v.Original && (!again || v.Players != ""):
		return usage("--original needs a result of refine, and keeps its players")
	case v.Original:
		lost := slices.DeleteFunc(demo.Warnings, func(w salamander.Warning) bool { return w.Code != "other-system" })
		demo = earlier.Original
		demo.Warnings = append(demo.Warnings, lost...)
	case again && earlier.Data.Name == problems.Name && earlier.Data.Skip == v.Skip:
		c.screen.note(fmt.Sprintf("Warning: these problems have already served this demo. --skip %d takes fresh ones.", v.Skip+max(3*earlier.Data.Used, 3*earlier.HeldOut.Used/2+1)))
	}
	o := &salamander.RefineOptions{Goal: v.Goal, MaxLoss: v.MaxLoss, Limit: v.Limit, HeldOut: v.HeldOut, Skip: v.Skip, Seed: v.Seed,
		Reward: v.Reward, Estimator: v.Estimator, Samples: v.Samples, Budget: v.Budget, Results: v.Results}
	if o.Pool, err = loadIfGiven(c, lab, v.Pool); err != nil {
		return err
	}
	return experiment(c, v.studyFlags, lab,
		func() (*salamander.Plan, error) { return lab.PlanRefine(c.ctx, demo, problems, o) },
		func() (*salamander.Refinement, error) { return lab.Refine(c.ctx, demo, problems, o) })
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
	pool, err := lab.LoadProblems(c.ctx, v.Pool)
	if err != nil {
		return err
	}
	problems, err := v.problems(c, lab)
	if err != nil {
		return err
	}
	o := &salamander.ChooseOptions{Shots: v.Shots, Size: v.Size, Limit: v.Limit, HeldOut: v.HeldOut, Skip: v.Skip, Seed: v.Seed,
		Reward: v.Reward, Estimator: v.Estimator, Samples: v.Samples, Budget: v.Budget, Lambda: v.Lambda, Results: v.Results}
	return experiment(c, v.studyFlags, lab,
		func() (*salamander.Plan, error) { return lab.PlanChoose(c.ctx, pool, problems, o) },
		func() (*salamander.Choice, error) { return lab.Choose(c.ctx, pool, problems, o) })
}

type exportVerb struct {
	Demo   string `arg:"" optional:"" help:"A demo, or a result for the demo that it recommends or for its numbers. Default: the last result."`
	Format string `choices:"text,chat,lm-eval,dspy,csv" placeholder:"text" help:"text, chat, lm-eval, dspy, or csv for a result's numbers. Default: by --out: .txt, .json, .yaml, .jsonl, .csv."`
	Out    string `placeholder:"FILE" help:"The file to write. Default: print the demo."`
	Data   string `placeholder:"DATA" help:"An lm-eval task's test set. Default: the result's, else starter."`
	JSON   bool   `help:"Print the result alone, as JSON."`
}

func (v *exportVerb) Run(c *call) error {
	lab, source := salamander.Lab{}, cmp.Or(v.Demo, lastResult)
	o := salamander.ExportOptions{Format: v.Format}
	format := o.ExportFormat(v.Out)
	if err := checkWritable(v.Out); err != nil {
		return err
	} else if format != "lm-eval" && c.gave("data") {
		return usage("--data is for an lm-eval task")
	} else if v.Format == "csv" || v.Format == "" && strings.EqualFold(filepath.Ext(v.Out), ".csv") {
		return v.numbers(c, source)
	}
	var run salamander.Run // a result's numbers depend on its system prompt and data too
	if demos, _ := lab.Names(); !slices.Contains(demos, source) {
		run = storedRun(lab, source)
	}
	demo, err := lab.LoadDemo(c.ctx, source, &salamander.DemoOptions{System: run.Decoding.System})
	if err == nil && format == "lm-eval" {
		o.Problems, err = dataFlag{cmp.Or(v.Data, run.Data.Name)}.problems(c, lab)
	}
	if err != nil {
		return err
	} else if v.Demo == "" {
		c.screen.note("This is " + demo.Name + ", from the last study that finished.")
	}
	e, err := salamander.Export(demo, v.Out, &o)
	if err != nil {
		return err
	} else if v.JSON || v.Out != "" {
		return outputFlags{JSON: v.JSON}.emit(c, e)
	}
	for _, w := range e.Warnings {
		c.screen.note("Warning (" + w.Code + "): " + w.Message)
	}
	return c.screen.text(plots.Printable(strings.TrimRight(e.Text, "\n")) + "\n")
}

// numbers writes the table that has a row for each observation.
func (v *exportVerb) numbers(c *call, source string) error {
	if !strings.EqualFold(filepath.Ext(v.Out), ".csv") {
		return usage("--format csv needs an --out that ends in .csv")
	}
	r, err := resultArg{source}.load()
	if err != nil {
		return err
	}
	tables, err := plots.Tables(r)
	if err != nil {
		return err
	}
	report := reportVerb{resultArg: resultArg{source}, Out: v.Out, JSON: v.JSON}
	if i := slices.IndexFunc(tables, func(t *plots.Table) bool {
		return slices.Contains([]string{"values", "answers", "demos", "alterations"}, t.Name)
	}); i >= 0 {
		report.Table = tables[i].Name
	}
	return report.Run(c)
}
