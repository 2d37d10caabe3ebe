package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// ExperimentOptions size [Lab.Correlate], [Lab.Rank] and [Lab.Perturb]. A nil pointer means the defaults.
type ExperimentOptions struct {
	// Scale is [Smoke], [Laptop] or [Paper], and gives the defaults of the sizes and the data.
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
	// Results is the folder of per-demo results, from which an experiment resumes even without the cache.
	// It is by default what `%salamander use` has set, else a folder in [Lab.Home].
	Results string
}

// A Design is how an experiment was sized.
type Design struct {
	Scale        string `json:"scale,omitempty"`
	Reward       string `json:"reward"`    // as asked for
	Estimator    string `json:"estimator"` // as asked for
	Samples      int    `json:"samples,omitempty"`
	Budget       int    `json:"budget,omitempty"`
	HeldOut      int    `json:"held_out,omitempty"` // 0 for all the other problems
	SameProblems bool   `json:"same_problems"`
	Players      string `json:"players,omitempty"` // of demos that are only named, unless they are expressions
	Results      string `json:"results,omitempty"` // the folder, if one was given
}

// Recorded is the work behind an experiment's numbers, in this run and in those that saved its per-demo results.
type Recorded struct {
	Evaluations int     `json:"evaluations"`
	Requests    int     `json:"requests"`
	Seconds     float64 `json:"seconds"`
}

// An experiment is the values and accuracies of many demos, under one set of caps.
type experiment struct {
	lab     Lab
	header  *Header
	scale   scale
	method  AttributeOptions
	design  Design
	results string

	*session
	reward   string
	shelves  map[string]*shelf
	own      *model // nil if there is no model to ask
	planning bool
	unsaved  []plannable // what a plan finds left to do
	saved    int         // evaluations that a plan finds saved
	leftOut  bool
	counted  map[[2]string]bool // by sheet and problem; nil but in refine, which comes back to its verdicts
}

// A model is a shelf, and what has been taken from it.
type model struct {
	*shelf
	endpoint Endpoint
	decoding Decoding
	reward   string
	recorded Recorded
}

// newExperiment checks the options. heldOut picks the scale's number of problems for accuracy.
func (l Lab) newExperiment(h *Header, options *ExperimentOptions, heldOut func(scale) int) (*experiment, error) {
	o := orDefault(options)
	scale, err := chooseScale(o.Scale, Laptop)
	if err != nil {
		return nil, err
	} else if o.SameProblems && o.HeldOut > 0 {
		return nil, badOption("--same-problems holds none out, so it cannot go with --held-out")
	} else if !o.SameProblems && heldOut(scale) != everything {
		o.HeldOut = cmp.Or(o.HeldOut, heldOut(scale))
	}
	e, err := l.unscaledExperiment(h, o.Results, o.HeldOut,
		scale.fill(AttributeOptions{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Reward: o.Reward, Estimator: o.Estimator, Samples: o.Samples, Budget: o.Budget}))
	if err != nil {
		return nil, err
	}
	e.scale, e.design.Scale, e.design.SameProblems = scale, scale.name, o.SameProblems
	return e, nil
}

func (l Lab) unscaledExperiment(h *Header, results string, heldOut int, m AttributeOptions) (*experiment, error) {
	home, err := l.HomeDir()
	if err := cmp.Or(err, notNegative("--held-out", heldOut), checkReward(m.Reward)); err != nil {
		return nil, err
	}
	results = cmp.Or(results, notebookDefault("results"))
	return &experiment{
		lab: l, header: h, method: m, results: cmp.Or(results, filepath.Join(home, "experiments")),
		design: Design{Reward: cmp.Or(m.Reward, auto), Estimator: cmp.Or(m.Estimator, auto), Samples: m.Samples, Budget: m.Budget, HeldOut: heldOut, Results: results},
	}, nil
}

// A split is the problems that give values, and those that measure accuracy.
type split struct {
	values, heldOut []problem // shuffled
	sample, rest    Sample
}

// split also checks the demos, so that a bad one costs no requests. All of them get the same problems.
func (e *experiment) split(problems Problems, demos []*Demo) (s split, err error) {
	for i, d := range demos {
		if _, _, err := playersOf(d, e.header, e.method); err != nil && len(demos) > 1 {
			return s, fmt.Errorf("demo %d: %w", i+1, err)
		} else if err != nil {
			return s, err
		}
	}
	if kind := demos[0].Players; kind != prompt.Expressions && kind != prompt.Marked {
		e.design.Players = kind
	}
	m := e.method
	if s.values, s.sample, err = problems.sample(e.header, selection{limit: m.Limit, skip: m.Skip, seed: m.Seed}, demos...); err != nil {
		return s, err
	}
	if s.sample.Used = len(s.values); e.design.SameProblems {
		s.heldOut, s.rest = s.values, s.sample
		e.header.warn("same-problems", "Accuracy is from the problems that gave the values, so chance alone ties it to SSV and CoSP.")
		return s, nil
	}
	if m.Skip+m.Limit < len(problems.Rows) {
		if s.heldOut, s.rest, err = problems.sample(e.header, selection{limit: everything, skip: m.Skip + m.Limit, seed: m.Seed, distinct: true}, demos...); err != nil {
			return s, err
		}
	}
	s.rest.Limit = cmp.Or(e.design.HeldOut, len(s.heldOut))
	if s.heldOut = firstOf(withoutRepeats(s.heldOut, s.values), s.rest.Limit); len(s.heldOut) == 0 {
		return s, badOption("the values take all %d problems of %s, which leaves none for accuracy; lower --limit, or give --same-problems", len(problems.Rows), problems.Name)
	}
	s.rest.Used = len(s.heldOut)
	e.warnIfFewer("--held-out", e.design.HeldOut, len(s.heldOut), problems.Name)
	return s, nil
}

func (e *experiment) warnIfFewer(flag string, asked, got int, source string) {
	if got < asked {
		e.header.warn("fewer", "%s is %d, and %s has only %d to give.", flag, asked, source, got)
	}
}

// begin finds the model and its shelf. The caller closes the experiment.
func (e *experiment) begin(ctx context.Context, planning bool) (err error) {
	if e.shelves, err = openShelves(e.results); err != nil {
		return fmt.Errorf("--results: %w", err)
	}
	if e.session, err = e.lab.begin(ctx, e.header, e.method.Seed, planning, e.method.Reward == answer.Likelihood); err != nil {
		return err
	}
	e.planning = planning
	if e.reward, err = e.chooseReward(withoutAuto(e.method.Reward)); err != nil {
		e.close()
		return err
	}
	e.own = &model{endpoint: e.endpoint(), decoding: e.decoding(), reward: e.reward}
	key := digest(e.identity(), e.profile.API, e.own.decoding)
	if e.own.shelf = e.shelves[key]; e.own.shelf == nil {
		e.own.shelf = &shelf{filepath.Join(e.results, fileName(e.profile.Model)+"-"+key), map[string][]string{}}
	}
	if delete(e.shelves, key); !planning && !e.lab.Offline {
		if err = os.MkdirAll(e.own.dir, 0o755); err != nil {
			e.close()
			return fmt.Errorf("--results: %w", err)
		}
	}
	return nil
}

// Looking up more requests than this would keep a user waiting for minutes.
const mostPlanned = 100_000

// plan prices what the experiment has found unsaved.
func (e *experiment) plan(ctx context.Context, name string, data Sample, parts ...PlanPart) (*Plan, error) {
	thinned := func(stride int) survey {
		return func(ctx context.Context, s *session, visit visitor) error {
			for _, st := range e.unsaved {
				if err := st.thinnedSurvey(ctx, s, stride, visit); err != nil {
					return err
				}
			}
			return nil
		}
	}
	requests := 0
	for _, st := range e.unsaved {
		requests += st.roughSize()
	}
	stride := 1 + requests/mostPlanned
	if stride > 1 {
		e.warn("estimated", "This plan is large, so its counts are scaled up from one problem in %d.", stride)
	}
	plan, err := e.price(ctx, thinned(stride), Plan{Study: name, Data: data, Estimator: e.design.Estimator, Reward: e.reward, Parts: parts, Saved: e.saved})
	if err == nil {
		plan.work.survey = thinned(1)
	}
	return plan, err
}

// nothingYet explains a run that ended before it had a result.
func nothingYet(err error) error {
	if errors.Is(err, ErrCapped) {
		return fmt.Errorf("too little was finished for a result: %w", err)
	}
	return cmp.Or(err, errNoAnswers)
}

var errNoAnswers = errors.New("no problem could be evaluated with every prompt")
