package salamander

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// ExperimentOptions size [Lab.Correlate], [Lab.Rank] and [Lab.Perturb]. A nil pointer means the defaults.
type ExperimentOptions struct {
	// Scale is [Smoke], [Laptop], [GPU] or [Paper], and gives the defaults of the sizes and the data.
	// It is by default what `%salamander use` has set, else Laptop.
	Scale string
	// These are as in [AttributeOptions], and choose the problems and the method for the values.
	Limit, Skip       int
	Seed              int64
	Reward, Estimator string
	Samples, Budget   int
	// HeldOut is how many problems measure accuracy. They come next in the shuffle, so they gave no values.
	HeldOut int
	// SameProblems measures accuracy on the problems that gave the values instead, which flatters the metrics.
	SameProblems bool
	// NoDeletions has [Lab.Perturb] spend only on the highest expression against the lowest. The others refuse it.
	NoDeletions bool
	// Results is the folder of per-demo results, from which an experiment resumes even without the cache.
	// It is by default what `%salamander use` has set, else a folder in [Lab.Home].
	Results string
}

// Scales size the paper's experiments.
const (
	Smoke  = "smoke"  // minutes: it shows that everything runs, and nothing else
	Laptop = "laptop" // hours on the local model
	GPU    = "gpu"    // every cell of the paper's grid, in an afternoon on a GPU
	Paper  = "paper"  // the same with the paper's estimator, in days
)

// design checks the options that give values, and fills them in from a scale. It also returns their problems' window.
func (s *session) design(o ExperimentOptions, scale suite.Scale) (result.Design, sample.Window, error) {
	method := scale.Fill(estimator.Options{Name: o.Estimator, Samples: o.Samples, Budget: o.Budget})
	d := result.Design{
		Scale:        scale.Name,
		Reward:       cmp.Or(o.Reward, option.Auto),
		Estimator:    cmp.Or(method.Name, option.Auto),
		Samples:      method.Samples,
		Budget:       method.Budget,
		HeldOut:      o.HeldOut,
		SameProblems: o.SameProblems,
		NoDeletions:  o.NoDeletions,
	}
	s.asking.Seed, s.asking.Scoring = o.Seed, reward.Named(o.Reward).ScoresText
	return d, sample.Window{Limit: cmp.Or(o.Limit, scale.Limit), Skip: o.Skip, Seed: o.Seed}, cmp.Or(
		option.NotNegative("--limit", o.Limit), option.NotNegative("--held-out", o.HeldOut), reward.Check(o.Reward))
}

// An experimenter is a session that prepares one of the paper's experiments.
type experimenter struct {
	*session
	work   *experiment.Experiment
	scale  suite.Scale
	window sample.Window // of the problems for values

	usualHeldOut int // the scale's, which small data need not reach
}

// experimenter checks the options, and finds the folder of results.
// heldOut picks the scale's number of problems for accuracy.
func (s *session) experimenter(o ExperimentOptions, heldOut func(suite.Scale) int) (*experimenter, error) {
	scale, err := suite.ScaleNamed(o.Scale, suite.Laptop)
	switch {
	case err != nil:
		return nil, err
	case o.SameProblems && o.HeldOut > 0:
		return nil, option.Bad("--same-problems holds none out, so it cannot go with --held-out")
	case !o.SameProblems:
		o.HeldOut = cmp.Or(o.HeldOut, heldOut(scale))
	}
	home, noHome := s.lab.HomeDir()
	design, window, err := s.design(o, scale)
	design.Results, design.Blocks = cmp.Or(o.Results, notebook.Default("results")), scale.Blocks
	work := &experiment.Experiment{Design: design, Seed: o.Seed}
	work.Dir = cmp.Or(design.Results, filepath.Join(home, "experiments"))
	e := &experimenter{session: s, work: work, scale: scale, window: window, usualHeldOut: heldOut(scale)}
	return e, cmp.Or(noHome, err, work.Open())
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
	e.asking.Demos = append(e.asking.Demos, prompt.Unnamed(demos)...)
	if kind := demos[0].Kind; kind != prompt.Expressions && kind != prompt.Marked {
		e.work.Design.Players = kind
	}
	split, err := e.divide(data, prompt.Unnamed(demos))
	split.Working = split.Working.InBlocks(e.work.Design.Blocks)
	return split, err
}

// divide chooses the problems for values, and those for accuracy.
func (e *experimenter) divide(data sample.Data, demos []*prompt.Demo) (sample.Split, error) {
	if !e.work.Design.SameProblems {
		split, err := data.Consecutive(e.window, e.work.Design.HeldOut, e.Warn, demos...)
		if err == nil && e.work.Design.HeldOut != e.usualHeldOut {
			sample.WarnIfFewer(e.Warn, "--held-out", e.work.Design.HeldOut, split.HeldOut.Used, data.Name)
		}
		return split, err
	}
	only, err := data.Take(e.window, e.Warn, demos...)
	e.Warn("same-problems", "Accuracy is from the problems that gave the values, so chance alone ties it to SSV and CoSP.")
	return sample.Split{Working: only, HeldOut: only}, err
}

// distinctDemos checks a user's demos, and gives each a name of its own.
func distinctDemos(demos []*Demo) ([]prompt.Named, error) {
	var named []prompt.Named
	for i, d := range demos {
		parsed, err := result.PromptOf(d)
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
