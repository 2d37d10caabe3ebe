package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// RefineWith checks another search's pick on the problems that Refine holds out.
func (l Lab) RefineWith(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions, search func(working []Problem) *Demo,
) (*Refinement, error) {
	return l.refineBy(ctx, demo, problems, o, func(_ context.Context, s *refine.Search) (*refine.Candidate, error) {
		working := lists.Map(s.Working.Problems, func(p sample.Problem) Problem { return problemOf(p.Problem) })
		picked, err := result.PromptOf(search(working))
		return &refine.Candidate{Demo: picked}, err
	})
}

// RefineAtRandom deletes random steps and shots, and spends the requests that values would take on more problems.
func (l Lab) RefineAtRandom(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions, requests int,
) (*Refinement, error) {
	o.Limit = 3 * len(problems.Rows)
	return l.refineBy(ctx, demo, problems, o, func(ctx context.Context, s *refine.Search) (*refine.Candidate, error) {
		return s.RunAtRandom(ctx, o.Seed, requests)
	})
}

func (l Lab) refineBy(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions,
	baseline func(context.Context, *refine.Search) (*refine.Candidate, error),
) (*Refinement, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Refinement], error) {
		search, err := s.refinement(demo, problems, o)
		if err == nil {
			search.Baseline = baseline
		}
		return search, err
	})
}
