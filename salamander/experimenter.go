package salamander

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// An experimenter is a session that measures many demos.
type experimenter struct {
	*session
	work    *experiment.Experiment
	design  Design
	scale   suite.Scale
	window  sample.Window // of the problems for values
	results string        // the folder that keeps finished parts, or empty to keep none
}

// newExperimenter checks the options, and gives them a scale's defaults for the values.
func (s *session) newExperimenter(o ExperimentOptions, defaults suite.Scale) (*experimenter, error) {
	if err := cmp.Or(option.NotNegative("--held-out", o.HeldOut), reward.Check(o.Reward)); err != nil {
		return nil, err
	}
	method := defaults.Fill(estimator.Options{Name: o.Estimator, Samples: o.Samples, Budget: o.Budget})
	design := Design{
		Scale:        defaults.Name,
		Reward:       cmp.Or(o.Reward, option.Auto),
		Estimator:    cmp.Or(method.Name, option.Auto),
		Samples:      method.Samples,
		Budget:       method.Budget,
		HeldOut:      o.HeldOut,
		SameProblems: o.SameProblems,
		NoDeletions:  o.NoDeletions,
	}
	work := &experiment.Experiment{
		Method:  experiment.Method{Seed: o.Seed, Reward: o.Reward, Estimator: method},
		Version: Version,
	}
	return &experimenter{
		session: s,
		work:    work,
		design:  design,
		scale:   defaults,
		window:  sample.Window{Limit: cmp.Or(o.Limit, defaults.Limit), Skip: o.Skip, Seed: o.Seed},
	}, nil
}

// scaledExperimenter is for the paper's experiments, which resume from a folder of results.
// heldOut picks the scale's number of problems for accuracy.
func (s *session) scaledExperimenter(options *ExperimentOptions, heldOut func(suite.Scale) int) (*experimenter, error) {
	o := orDefault(options)
	defaults, err := suite.ScaleNamed(o.Scale, suite.Laptop)
	switch {
	case err != nil:
		return nil, err
	case o.SameProblems && o.HeldOut > 0:
		return nil, option.Bad("--same-problems holds none out, so it cannot go with --held-out")
	case !o.SameProblems:
		o.HeldOut = cmp.Or(o.HeldOut, heldOut(defaults))
	}
	home, noHome := s.lab.HomeDir()
	e, err := s.newExperimenter(o, defaults)
	if err := cmp.Or(noHome, err); err != nil {
		return nil, err
	}
	e.design.Results = cmp.Or(o.Results, notebook.Default("results"))
	e.results = cmp.Or(e.design.Results, filepath.Join(home, "experiments"))
	return e, nil
}

// refuseNoDeletions is for the experiments that delete nothing.
func refuseNoDeletions(options *ExperimentOptions) error {
	if orDefault(options).NoDeletions {
		return option.Bad("--no-deletions is for perturb alone")
	}
	return nil
}

// split gives all the demos the same problems. It also checks them, so that a bad one costs no requests.
func (e *experimenter) split(data sample.Data, demos ...prompt.Named) (sample.Split, error) {
	if err := e.work.Check(demos...); err != nil {
		return sample.Split{}, err
	}
	for _, d := range demos {
		if err := e.checkStandIn(d.Demo); err != nil {
			return sample.Split{}, err
		}
	}
	e.prompts = append(e.prompts, prompt.Unnamed(demos)...)
	if kind := demos[0].Kind; kind != prompt.Expressions && kind != prompt.Marked {
		e.design.Players = kind
	}
	if !e.design.SameProblems {
		return data.Consecutive(e.window, e.design.HeldOut, e.warn, prompt.Unnamed(demos)...)
	}
	only, err := data.Take(e.window, e.warn, prompt.Unnamed(demos)...)
	e.warn("same-problems", "Accuracy is from the problems that gave the values, so chance alone ties it to SSV and CoSP.")
	return sample.Split{Working: only, HeldOut: only}, err
}

// begin connects to the model, and finds any folder of results.
func (e *experimenter) begin(ctx context.Context) error {
	if err := e.work.Open(e.results); err != nil {
		return err
	}
	err := e.connect(ctx, e.work.Seed, e.work.Reward)
	e.work.Session = e.studies // an offline grid can do without a model
	if err != nil {
		return err
	}
	return e.work.Ask(e.results, e.conn.Endpoint(), e.decoding())
}

// recordHeldOut is [session.record] for a result that rests on so many held-out problems.
func (e *experimenter) recordHeldOut(split sample.Split, checked int, err error) (Header, Run, Sample) {
	h, run := e.record(split.Working.Record, words.Count(checked, "held-out problem"), err)
	split.HeldOut.Used = checked
	return h, run, Sample(split.HeldOut.Record)
}

// attribution returns a demo's saved values as a result of their own.
func (e *experimenter) attribution(demo *Demo, v *experiment.Values) *Attribution {
	a := attributionOf(demo, v.Rules, v.Summary, 0)
	a.Header = newHeader("attribute")
	v.WarnOfSignal(v.Rules, a.warn)
	a.Run = Run{
		Status:   statusOf(nil, len(v.Part.Failed) > 0),
		Version:  v.Part.Version,
		Seconds:  v.Part.Seconds,
		Endpoint: Endpoint(v.Part.Endpoint),
		Decoding: decodingOf(v.Part.Decoding),
		Data:     Sample(v.Sample),
		Seed:     e.work.Seed,
		Usage:    usageOf(replies.Usage{Requests: v.Part.Requests}, v.Part.Tally, Price{}),
	}
	a.decide()
	return a
}

// distinctDemos checks a user's demos, and gives each a name of its own.
func distinctDemos(demos []*Demo) ([]prompt.Named, error) {
	var named []prompt.Named
	for i, d := range demos {
		parsed, err := d.parsed()
		if err != nil {
			return nil, fmt.Errorf("demo %d: %w", i+1, err)
		}
		if j := slices.IndexFunc(named, func(other prompt.Named) bool { return other.Text == d.Text }); j >= 0 {
			return nil, option.Bad("demos %d and %d are the same", j+1, i+1)
		}
		name := d.Name
		if name == "" || slices.ContainsFunc(named, func(other prompt.Named) bool { return other.Name == name }) {
			name = fmt.Sprintf("%s (%d)", cmp.Or(name, "demo"), i+1)
		}
		named = append(named, prompt.Named{Demo: parsed, Name: name})
	}
	return named, nil
}
