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
		} else if ready = append(ready, step.name); !v.JSON {
			err = errors.Join(err, c.screen.text("Ready: "+step.name+"\n"))
		}
		if c.ctx.Err() != nil {
			break
		}
	}
	if !v.JSON {
		return err
	}
	return errors.Join(err, outputFlags{JSON: true}.emit(c, &fetched{newHeader("fetch"), ready}))
}

type fetched struct {
	salamander.Header
	Ready []string `json:"ready"`
}

type fetchStep struct {
	name string
	run  func() error
}

func (v *fetchVerb) steps(c *call) (steps []fetchStep, err error) {
	var lab salamander.Lab
	what := v.What
	if len(what) == 0 {
		if what = []string{"data", "charts", "notebooks"}; v.Model != "" || lab.IsLocal() {
			what = append(what, "model")
		}
	}
	if v.Model != "" && !slices.Contains(what, "model") {
		return nil, usage("--model needs model among the things to fetch")
	}
	for _, word := range what {
		before := len(steps)
		for _, name := range salamander.DataNames() {
			if word == "data" && !strings.HasPrefix(name, "starter") && name != "paper:demos" || strings.HasPrefix(name+":", strings.ToLower(word)+":") {
				steps = append(steps, fetchStep{name, func() error {
					_, err := lab.LoadProblems(c.ctx, name)
					return err
				}})
			}
		}
		if run := map[string]func() error{
			"charts":    func() error { return installCharts(c.ctx) },
			"notebooks": func() error { return setup.PrepareLab(c.ctx, c.screen.note) },
			"model":     func() error { return v.fetchModel(c) },
		}[word]; run != nil {
			steps = append(steps, fetchStep{word, run})
		}
		if len(steps) == before {
			return nil, usage("%q is not data, charts, model or notebooks, or one of %s", word, strings.Join(salamander.DataNames(), ", "))
		}
	}
	return steps, nil
}

// Starting the model shows that it is whole.
func (v *fetchVerb) fetchModel(c *call) error {
	options := &local.Options{Model: v.Model, Progress: func(step string, done, total int64) {
		c.screen.progress(salamander.Progress{Step: step, Done: done, Total: total, Bytes: true})
	}}
	if v.Model == "" && (salamander.Lab{}).IsLocal() {
		options.Model = os.Getenv("SALAMANDER_MODEL")
	}
	server, err := local.Start(c.ctx, options)
	if err != nil {
		return err
	}
	return server.Close()
}
