package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Rank runs the paper's §4.3: it ranks demos by pooled CoSP-0 on a sample, and then measures their accuracy on other
// problems. With no demos it takes the one-shot suite's first with 1, 3, 5 and 7 expressions.
// With zero problems it takes the scale's.
//
// If the run stops while it measures accuracy, the error comes with a result for the problems that were finished.
func (l Lab) Rank(ctx context.Context, demos []*Demo, problems Problems, options *ExperimentOptions) (*Ranking, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Ranking], error) {
		e, err := s.experimenter(orDefault(options), func(s suite.Scale) int { return s.Ranking })
		if err := cmp.Or(err, refuseNoDeletions(options)); err != nil {
			return nil, err
		}
		grid := Grid{Demos: demos}
		switch len(demos) {
		case 0:
			grid = Grid{Shots: []int{1}, Size: 7}
		case 1:
			return nil, option.Bad("rank needs two demos or more, or none for four from the suite")
		}
		problems, err := s.lab.orLoad(ctx, problems, e.scale.Data)
		if err != nil {
			return nil, err
		}
		columns, err := e.demosFor(ctx, grid, problems)
		if err != nil {
			return nil, err
		}
		column := &columns[0]
		if len(demos) == 0 {
			column.Demos = lists.Filter(column.Demos, func(d prompt.Named) bool { return len(d.Players)%2 == 1 })
		}
		column.Split, err = e.split(s.data(problems, demos...), column.Demos...)
		return experiment.Ranking{Experiment: e.work, Column: column, Given: demos}, err
	})
}
