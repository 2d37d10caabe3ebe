package salamander

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/result"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/compare"
)

// CompareOptions are those of [Lab.Compare]. A nil pointer means the defaults.
type CompareOptions struct {
	// Models, if any, take the place of the Lab's model. Each is asked with each demo, on the Lab's server.
	Models []string
	// Within is the difference in accuracy below which a variant is negligible. The default is 0.1.
	Within float64
	// FailIfWorse takes the place of Within, for a result that is to pass [result.Comparison.CheckLoss].
	// A variant that is less accurate then goes on while more problems may rule out that loss.
	FailIfWorse float64
	// These choose the problems, as in [AttributeOptions]. By default all of them may be used.
	Limit, Skip int
	Seed        int64
}

func (o CompareOptions) margin() (float64, error) {
	flag, margin := "--within", cmp.Or(o.FailIfWorse, o.Within, 0.1)
	if o.FailIfWorse != 0 {
		flag = "--fail-if-worse"
	}
	switch {
	case !(0 < margin && margin < 1):
		return 0, option.Bad("%s is %g, and must lie between 0 and 1; write 0.05 for five points", flag, margin)
	case o.Within != 0 && o.Within != margin:
		return 0, option.Bad("--fail-if-worse sets the margin, so it cannot go with --within")
	}
	return margin, nil
}

// Compare tells whether each of some demos is more accurate than the first. It puts them to the same problems, and
// stops with each once it helps, hurts or is negligible. The chance that any of those decisions is false is at most 5%.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Compare(
	ctx context.Context, demos []*Demo, problems Problems, options *CompareOptions,
) (*Comparison, error) {
	o := orDefault(options)
	var others []string
	if len(o.Models) > 0 {
		l.Model, others = o.Models[0], o.Models[1:]
	}
	return conduct(ctx, l, func(s *session) (_ run.Study[*Comparison], err error) {
		study := compare.Prompts{Demos: demos, Gate: o.FailIfWorse != 0}
		variants := len(demos) * (1 + len(others))
		if study.Margin, err = o.margin(); err != nil {
			return nil, err
		}
		switch {
		case variants < 2:
			return nil, option.Bad("compare needs two or more prompts, or --model more than once")
		case slices.Contains(o.Models, "") || len(slices.Compact(slices.Sorted(slices.Values(o.Models)))) < len(o.Models):
			return nil, option.Bad("each --model must name another model")
		}
		for _, d := range demos {
			parsed, err := result.PromptOf(d)
			if err != nil {
				return nil, err
			}
			study.Parsed = append(study.Parsed, parsed)
		}
		study.Others = func(ctx context.Context) (models []*run.Model, _ error) {
			for _, name := range others {
				m, err := s.another(ctx, name)
				if err != nil {
					return nil, err
				}
				models = append(models, m)
			}
			return models, nil
		}
		window := sample.Window{Limit: cmp.Or(o.Limit, len(problems.Rows)), Skip: o.Skip, Seed: o.Seed, Distinct: true}
		study.Sample, err = s.data(problems, demos...).Take(window, s.Warn, study.Parsed...)
		s.asking.Seed, s.mayNeed = o.Seed, func() int { return variants * study.Sample.Used }
		return study, cmp.Or(s.lab.checkRanges(), err)
	})
}

// Compare sets two attributions, or two evaluations, side by side: two models or rewards on one demo,
// or a demo before and after.
func Compare(first, second Result) (*Comparison, error) { return compare.Results(first, second) }
