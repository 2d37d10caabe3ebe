package verbs

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

type traceVerb struct {
	Demo   string `arg:"" name:"prompt" optional:"" help:"A file, a saved name, or rows such as starter:demos:11. Default: none, so the problem is asked on its own."`
	Labels string `placeholder:"Q,A" help:"The labels of a shot's question and answer. Default: those that repeat."`

	Problem   string  `group:"Problems" placeholder:"ID" help:"The problem to trace. Default: the wrong answers among --limit problems."`
	Text      string  `group:"Problems" placeholder:"FILE" help:"A file with a solution of --problem, to trace in place of the model's own."`
	Players   string  `group:"Method" choices:"steps,expressions" placeholder:"steps" help:"Cut the solution after each sentence (steps), or after each calculation (expressions)."`
	Within    float64 `group:"Method" positive:"" placeholder:"0.25" help:"Look for steps that change the chance of a right answer by this or more."`
	EveryStep bool    `group:"Method" help:"Continue equally often from every step, and do not search."`
	Rollouts  int     `group:"Method" positive:"" placeholder:"N" help:"Most continuations from one step. Default: 400, or 100 with --every-step; more for a smaller --within."`

	dataFlag
	sampleFlags
	labFlags
	studyFlags
}

func (v *traceVerb) Run(c *call) error {
	if err := v.checkGiven(c); err != nil {
		return err
	}
	lab, err := v.lab(c)
	if err != nil {
		return err
	}
	var demo *salamander.Demo
	if v.Demo != "" {
		demo, err = demoArg{v.Demo, playersFlag{Labels: v.Labels}}.load(c, lab)
		if err != nil {
			return err
		}
	} else {
		v.Data = cmp.Or(v.Data, starter) // there is no prompt that these could misjudge
	}
	problems, err := v.problems(c, lab, demo)
	if err != nil {
		return err
	}
	o := &salamander.TraceOptions{
		Problem: v.Problem, TextFile: v.Text, Players: v.Players,
		Within: v.Within, EveryStep: v.EveryStep, Rollouts: v.Rollouts,
		Limit: v.Limit, Skip: v.Skip, Seed: v.Seed, Shard: v.Shard,
	}
	return perform(c, v.studyFlags, lab, "", func(lab salamander.Lab) (*salamander.Trace, error) {
		return lab.Trace(c.ctx, demo, problems, o)
	})
}

func (v *traceVerb) checkGiven(c *call) error {
	switch {
	case c.gave("temperature") && v.Temperature == 0:
		return usage("at --temperature 0 every continuation is the same, so there is no chance to measure; " +
			"leave it out for a greedy solution and continuations at 0.7")
	case c.gave("text") && v.Text == "", c.gave("problem") && v.Problem == "":
		return usage("--text and --problem cannot be empty")
	case c.gave("absent"):
		return usage("trace leaves nothing out of the prompt, so --absent does not apply")
	case c.gave("labels") && v.Demo == "":
		return usage("--labels is for a prompt, and none was given")
	}
	return nil
}
