package verbs

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/setup"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type fetchVerb struct {
	What  []string `arg:"" optional:"" help:"Any of data, charts, model and notebooks, or a data set's name. Default: all four, less the model if SALAMANDER_URL is set."`
	Model string   `placeholder:"NAME" help:"Which local model."`
	JSON  bool     `help:"Print what is ready as JSON."`
}

func (v *fetchVerb) Run(c *call) error {
	steps, err := v.steps(c)
	if err != nil {
		return err
	}
	ready := []string{}
	for _, step := range steps {
		if failure := step.run(); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", step.name, failure))
		} else {
			ready = append(ready, step.name)
			err = errors.Join(err, v.sayReady(c, step.name))
		}
		if c.ctx.Err() != nil {
			break
		}
	}
	if !v.JSON {
		return err
	}
	return errors.Join(err, outputFlags{JSON: true}.emit(c, &fetched{result.NewHeader("fetch"), ready}))
}

func (v *fetchVerb) sayReady(c *call, name string) error {
	if v.JSON {
		return nil
	}
	return c.screen.text("Ready: " + name + "\n")
}

// fetched is what fetch prints as JSON.
type fetched struct {
	result.Header
	Ready []string `json:"ready"`
}

type fetchStep struct {
	name string
	run  func() error
}

func (v *fetchVerb) steps(c *call) ([]fetchStep, error) {
	what := v.What
	if len(what) == 0 {
		what = []string{"data", "charts", "notebooks"}
		if v.Model != "" || plainLab.IsLocal() {
			what = append(what, "model")
		}
	}
	if v.Model != "" && !slices.Contains(what, "model") {
		return nil, usage("--model needs model among the things to fetch")
	}
	var steps []fetchStep
	for _, word := range what {
		named := v.stepsFor(c, word)
		if len(named) == 0 {
			return nil, usage("%q is not data, charts, model or notebooks, or one of %s",
				word, strings.Join(salamander.DataNames(), ", "))
		}
		steps = append(steps, named...)
	}
	return steps, nil
}

// stepsFor returns what one argument stands for. A data set's name, such as gsm8k, stands for all its splits.
func (v *fetchVerb) stepsFor(c *call, word string) (steps []fetchStep) {
	switch word {
	case "charts":
		return []fetchStep{{word, func() error { return installCharts(c.ctx) }}}
	case "notebooks":
		return []fetchStep{{word, func() error { return setup.PrepareLab(c.ctx, c.screen.note) }}}
	case "model":
		return []fetchStep{{word, func() error { return v.fetchModel(c) }}}
	}
	for _, name := range salamander.DataNames() {
		builtIn := strings.HasPrefix(name, "starter") || name == "paper:demos"
		named := strings.HasPrefix(name+":", strings.ToLower(word)+":")
		if named || word == "data" && !builtIn {
			steps = append(steps, fetchStep{name, func() error {
				_, err := plainLab.LoadProblems(c.ctx, name)
				return err
			}})
		}
	}
	return steps
}

// fetchModel starts the model too, which shows that it is whole.
func (v *fetchVerb) fetchModel(c *call) error {
	options := &local.Options{Model: v.Model, Progress: func(step string, done, total int64) {
		c.screen.progress(salamander.Progress{Step: step, Done: done, Total: total, Bytes: true})
	}}
	if v.Model == "" && plainLab.IsLocal() {
		options.Model = os.Getenv("SALAMANDER_MODEL")
	}
	server, err := local.Start(c.ctx, options)
	if err != nil {
		return err
	}
	return server.Close()
}
