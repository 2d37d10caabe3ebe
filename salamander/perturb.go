package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/experiment"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/suite"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Perturb runs the paper's §4.4. It finds a demo's highest and lowest expression, alters each in four ways,
// and measures accuracy on other problems. It also deletes the best k, the worst k and a random k.
// With zero problems it takes the scale's.
//
// If the run stops while it measures accuracy, the error comes with a result for the problems that were finished.
func (l Lab) Perturb(
	ctx context.Context, demo *Demo, problems Problems, options *ExperimentOptions,
) (*Perturbation, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Perturbation], error) {
		e, err := s.experimenter(orDefault(options), func(s suite.Scale) int { return s.Perturbing })
		if err != nil {
			return nil, err
		}
		problems, err := s.lab.orLoad(ctx, problems, e.scale.Data)
		if err != nil {
			return nil, err
		}
		parsed, err := result.PromptOf(demo)
		if err != nil {
			return nil, err
		}
		column := &experiment.Column{Demos: []prompt.Named{{Demo: parsed, Name: demo.Name}}}
		column.Split, err = e.split(s.data(problems, demo), column.Demos...)
		study := experiment.Perturbation{Experiment: e.work, Column: column, Given: demo}
		return study, cmp.Or(err, experiment.CheckPerturbable(parsed))
	})
}
