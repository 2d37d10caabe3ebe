package salamander

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Grid is the data sets and demos of [Lab.Correlate]. The zero value is the scale's.
type Grid struct {
	Data []Problems
	// Shots, Size and Pool choose each data set's suites, as in [SuiteOptions].
	Shots []int
	Size  int
	Pool  Problems
	// Demos, if any, take the suites' place.
	Demos []*Demo
}

// Correlate runs the paper's §4.2: how well CoSP-0, CoSP-1, SSV and NoE follow accuracy over suites of demos.
//
// It runs the Lab's model, and adds every other model that has results of the same design in the folder of results,
// so a grid can be filled one model at a time. An [Lab.Offline] Lab draws what is there.
// If the run stops early, the error comes with a result for the demos that were finished, unless there are none.
func (l Lab) Correlate(ctx context.Context, grid Grid, options *ExperimentOptions) (*Correlation, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Correlation], error) {
		e, columns, err := s.prepareGrid(ctx, grid, options)
		if err != nil {
			return nil, err
		}
		s.drawsOthers = true
		study := experiment.Correlation{Experiment: e.work, Columns: columns, Size: grid.Size, Given: grid.Demos}
		if !grid.Pool.isZero() {
			study.Pool = columns[0].Pool
		}
		return study, nil
	})
}

// prepareGrid checks everything, and returns the demos and problems of each data set and shot count.
func (s *session) prepareGrid(
	ctx context.Context, g Grid, options *ExperimentOptions,
) (*experimenter, []*experiment.Column, error) {
	e, err := s.experimenter(orDefault(options), func(s suite.Scale) int { return s.Correlating })
	if err := cmp.Or(err, refuseNoDeletions(options)); err != nil {
		return nil, nil, err
	}
	if len(g.Demos) > 0 && (len(g.Shots) > 0 || g.Size != 0 || !g.Pool.isZero()) {
		return nil, nil, option.Bad("--shots, --size and --pool choose suites, so they cannot go with demos of your own")
	}
	sets, err := e.dataSets(ctx, g.Data)
	if err != nil {
		return nil, nil, err
	}
	var columns []*experiment.Column
	byPool := map[string][]experiment.Column{} // data sets share pools, which are slow to draw from
	for _, problems := range sets {
		pool := cmp.Or(g.Pool.Name, suite.PoolFor(problems.Name))
		if byPool[pool] == nil {
			byPool[pool], err = e.demosFor(ctx, g, problems)
			if err != nil {
				return nil, nil, err
			}
		}
		data := s.data(problems, g.Demos...)
		for _, c := range byPool[pool] {
			c.Split, err = e.split(data, c.Demos...)
			if err != nil {
				return nil, nil, err
			}
			columns = append(columns, &c)
		}
	}
	slices.SortStableFunc(columns, func(a, b *experiment.Column) int { return a.Shots - b.Shots })
	return e, columns, nil
}

// dataSets returns the given ones, or else the scale's.
func (e *experimenter) dataSets(ctx context.Context, given []Problems) ([]Problems, error) {
	for i, problems := range given {
		if slices.ContainsFunc(given[:i], func(other Problems) bool { return other.Name == problems.Name }) {
			return nil, option.Bad("two data sets are named %q", problems.Name)
		}
	}
	if len(given) > 0 {
		return given, nil
	}
	var loaded []Problems
	for _, name := range e.scale.Grid {
		problems, err := e.lab.LoadProblems(ctx, name)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, problems)
	}
	return loaded, nil
}

// demosFor returns the grid's own demos, or else a suite for each shot count, as columns without problems.
func (e *experimenter) demosFor(ctx context.Context, g Grid, problems Problems) ([]experiment.Column, error) {
	if len(g.Demos) == 0 {
		o := SuiteOptions{Data: problems, Pool: g.Pool, Shots: g.Shots, Size: g.Size, Seed: e.work.Seed}
		suites, err := e.lab.drawSuites(ctx, o, e.scale, e.Inherit)
		return lists.Map(suites, func(s suite.Suite) experiment.Column {
			return experiment.Column{Shots: s.Shots, Pool: s.Pool, Demos: s.Named()}
		}), err
	}
	demos, err := distinctDemos(g.Demos)
	if err != nil {
		return nil, err
	}
	shots := len(demos[0].Shots)
	if slices.ContainsFunc(demos, func(d prompt.Named) bool { return len(d.Shots) != shots }) {
		shots = 0
	}
	return []experiment.Column{{Shots: shots, Demos: demos}}, nil
}
